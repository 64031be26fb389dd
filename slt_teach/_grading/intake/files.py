"""The files that were handed in. Archives are read in place, and never unpacked."""

import hashlib
import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ..record.database import STATE
from ..record.results import Failure
from . import names

MB = 2**20
LARGEST_FILE = 50 * MB  # a notebook, or a student's zip
LARGEST_STUDENT = 200 * MB, 1_000  # one student's zip, unpacked: bytes and files
LARGEST_CLASS = 10_000 * MB, 100_000
_BROKEN_ZIP = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]
    size: int
    age: tuple[int, ...]  # greater is newer
    _load: Callable[[], bytes]
    # What its name says, once the layout of the class is known:
    order: int = 0  # the LMS's upload number or time, or the 1 of "Ana (1)"
    late: bool = False
    handed_in: str = ""  # the part of its path that the LMS wrote

    @property
    def name(self) -> str:
        return "/".join(self.parts)

    def read(self) -> bytes:
        if self.size > LARGEST_FILE:
            sizes = f"{self.size / MB:,.0f} MB, and the limit is {LARGEST_FILE // MB} MB"
            raise Failure("too_large", f"{self.name} has {sizes}")
        try:
            return self._load()
        except _BROKEN_ZIP as error:
            cause = getattr(error, "strerror", None) or error
            raise Failure("unreadable", f"{self.name} cannot be read: {cause}") from None

    def digest(self) -> str:
        """The same for the same work, whatever it is called."""
        content = f"{self.parts[-1]} {self.size}".encode()
        if names.is_work(self.name):
            with suppress(Failure):
                content = self.read()
        return hashlib.sha256(content).hexdigest()[:32]

    def members(self) -> list["File"]:
        """The files inside a student's zip."""
        try:
            inside = _in_zip(zipfile.ZipFile(io.BytesIO(self.read())), self.name, *LARGEST_STUDENT)
        except _BROKEN_ZIP as error:
            raise Failure("unreadable", f"{self.name} is not a sound zip: {error}") from None
        return [replace(f, parts=self.parts + f.parts, age=self.age + f.age) for f in inside]


@contextmanager
def read_folder_or_zip(source: Path, out: Path) -> Iterator[list[File]]:
    """All that was handed in, which may be one notebook. It can be read until the block ends."""
    if not source.exists():
        raise ValueError(f"{source} does not exist")
    with ExitStack() as stack:
        if source.is_dir():
            files = _in_folder(source, out)
        elif names.is_notebook(source.name):
            files = [_on_disk(source.resolve(), (source.name,))]
        else:
            try:
                archive = stack.enter_context(zipfile.ZipFile(source, metadata_encoding="utf-8"))
                files = _in_zip(archive, str(source), *LARGEST_CLASS)
            except UnicodeDecodeError:
                advice = "unpack it, and give the folder"
                raise ValueError(f"the names in {source} are not in UTF-8: {advice}") from None
            except zipfile.BadZipFile as error:
                raise ValueError(f"{source} is not a folder or a sound zip: {error}") from None
            except Failure as failure:
                raise ValueError(str(failure)) from None
        if not files:
            raise ValueError(f"{source} holds no submissions")
        yield sorted(files, key=lambda file: file.parts)


def plain(name: str) -> str:
    """A name with its accents composed, as macOS does not, and with nothing invisible in it."""
    spaced = " ".join(unicodedata.normalize("NFC", name).split())
    return "".join(letter if letter.isprintable() else "?" for letter in spaced)


def _litter(name: str) -> bool:
    return name.startswith(".") or name in {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}


def _in_folder(source: Path, out: Path) -> list[File]:
    def stop(error: OSError) -> None:  # or else the students in that folder would be left out
        raise error

    files = []
    skipped = out.resolve()
    for folder, subfolders, entries in os.walk(source.resolve(), onerror=stop):
        here = Path(folder)
        subfolders[:] = [
            name
            for name in subfolders
            if not (_litter(name) or here / name == skipped or (here / name / STATE).exists())
        ]
        prefix = here.relative_to(source.resolve()).parts
        links = [name for name in subfolders if (here / name).is_symlink()]
        entries = [name for name in entries + links if not _litter(name)]
        files += [_on_disk(here / name, (*prefix, name)) for name in entries]
        if prefix and not (entries or subfolders):  # a student's empty folder still gets a row
            files.append(File((*prefix, ""), 0, (), bytes))
    return files


def _on_disk(path: Path, parts: tuple[str, ...]) -> File:
    def load() -> bytes:
        if path.is_symlink() or not path.is_file():  # a link could lead to the solutions
            raise OSError("it is a link, or not an ordinary file")
        return path.read_bytes()

    facts = path.lstat()
    return File(tuple(map(plain, parts)), facts.st_size, (facts.st_mtime_ns,), load)


def _in_zip(archive: zipfile.ZipFile, name: str, most_bytes: int, most_files: int) -> list[File]:
    def load(member: zipfile.ZipInfo) -> bytes:
        # With these two methods, a false size in the header cannot make us inflate more than that.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise OSError("its compression is not the ordinary kind, Deflate")
        with archive.open(member.filename) as stream:
            return stream.read(member.file_size + 1)

    members = [member for member in archive.infolist() if not member.is_dir()]
    if (size := sum(m.file_size for m in members)) > most_bytes or len(members) > most_files:
        has = f"{size / MB:,.0f} MB in {len(members):,} files"
        limit = f"{most_bytes // MB:,} MB in {most_files:,} files"
        raise Failure("too_large", f"{name} unpacks to {has}, and the limit is {limit}")
    files = []
    folders = set()
    for member in archive.infolist():
        parts = tuple(plain(p) for p in re.split(r"[/\\]", member.filename) if p.strip("."))
        if parts and not any(map(_litter, parts)):
            folders |= {parts[:depth] for depth in range(len(parts))}
            parts += ("",) * member.is_dir()
            files.append(File(parts, member.file_size, member.date_time, partial(load, member)))
    return [file for file in files if file.parts[-1] or file.parts[:-1] not in folders]

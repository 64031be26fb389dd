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
from . import file_names

MB = 2**20
LARGEST_FILE = 50 * MB  # a notebook, or a student's zip
LARGEST_STUDENT = 200 * MB, 1_000  # one student's zip, unpacked: bytes and files
LARGEST_CLASS = 10_000 * MB, 100_000  # the zip of a whole class, unpacked: bytes and files
_SYSTEM_FILES = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_BROKEN_ZIP = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError


@dataclass(frozen=True)
class File:
    """A file on disk or in a zip. An empty folder is a File whose last part is ""."""

    parts: tuple[str, ...]  # of its path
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
        """Return the content. Raise Failure if it is too large or cannot be read."""
        if self.size > LARGEST_FILE:
            sizes = f"{self.size / MB:,.0f} MB, and the limit is {LARGEST_FILE // MB} MB"
            raise Failure("too_large", f"{self.name} has {sizes}")
        try:
            return self._load()
        except _BROKEN_ZIP as error:
            cause = getattr(error, "strerror", None) or error
            raise Failure("unreadable", f"{self.name} cannot be read: {cause}") from None

    def digest(self) -> str:
        """Return a hash of a notebook's or a zip's content, or of another file's name and size."""
        content = f"{self.parts[-1]} {self.size}".encode()
        if file_names.is_work(self.name):
            with suppress(Failure):
                content = self.read()
        return hashlib.sha256(content).hexdigest()[:32]

    def members(self) -> list["File"]:
        """Return the files inside a student's zip. Their paths begin with the zip's own."""
        try:
            archive = zipfile.ZipFile(io.BytesIO(self.read()))
            inside = _list_zip(archive, self.name, *LARGEST_STUDENT)
        except _BROKEN_ZIP as error:
            raise Failure("unreadable", f"{self.name} is not a sound zip: {error}") from None
        return [replace(f, parts=self.parts + f.parts, age=self.age + f.age) for f in inside]


@contextmanager
def read_folder_or_zip(source: Path, out: Path) -> Iterator[list[File]]:
    """Give the files in a folder or a zip, or one notebook. They can be read until the block ends.

    The output folder `out` is skipped if it lies inside `source`.
    """
    if not source.exists():
        raise ValueError(f"{source} does not exist")
    with ExitStack() as stack:
        if source.is_dir():
            files = _list_folder(source, out)
        elif file_names.is_notebook(source.name):
            files = [_file_on_disk(source.resolve(), (source.name,))]
        else:
            try:
                archive = stack.enter_context(zipfile.ZipFile(source, metadata_encoding="utf-8"))
                files = _list_zip(archive, str(source), *LARGEST_CLASS)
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


def normalize_name(name: str) -> str:
    """Return the name with single spaces, composed accents, and ? for anything unprintable."""
    spaced = " ".join(unicodedata.normalize("NFC", name).split())
    return "".join(letter if letter.isprintable() else "?" for letter in spaced)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in _SYSTEM_FILES


def _list_folder(source: Path, out: Path) -> list[File]:
    def raise_error(error: OSError) -> None:
        raise error  # os.walk would silently leave out the students in an unreadable folder.

    def is_skipped(folder: Path) -> bool:
        return _is_hidden(folder.name) or folder == out.resolve() or (folder / STATE).exists()

    files = []
    for folder, subfolders, entries in os.walk(source.resolve(), onerror=raise_error):
        here = Path(folder)
        subfolders[:] = [name for name in subfolders if not is_skipped(here / name)]
        prefix = here.relative_to(source.resolve()).parts
        links = [name for name in subfolders if (here / name).is_symlink()]
        entries = [name for name in entries + links if not _is_hidden(name)]
        files += [_file_on_disk(here / name, (*prefix, name)) for name in entries]
        if prefix and not (entries or subfolders):  # A student's empty folder still gets a row.
            files.append(File((*prefix, ""), 0, (), bytes))
    return files


def _file_on_disk(path: Path, parts: tuple[str, ...]) -> File:
    def load() -> bytes:
        if path.is_symlink() or not path.is_file():  # a link could lead to the solutions
            raise OSError("it is a link, or not an ordinary file")
        return path.read_bytes()

    status = path.lstat()
    return File(tuple(map(normalize_name, parts)), status.st_size, (status.st_mtime_ns,), load)


def _list_zip(archive: zipfile.ZipFile, name: str, most_bytes: int, most_files: int) -> list[File]:
    def load(member: zipfile.ZipInfo) -> bytes:
        # With these two methods, a false size in the header cannot make us inflate more than that.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise OSError("its compression is not the ordinary kind, Deflate")
        with archive.open(member.filename) as stream:
            return stream.read(member.file_size + 1)

    members = [member for member in archive.infolist() if not member.is_dir()]
    size = sum(member.file_size for member in members)
    if size > most_bytes or len(members) > most_files:
        has = f"{size / MB:,.0f} MB in {len(members):,} files"
        limit = f"{most_bytes // MB:,} MB in {most_files:,} files"
        raise Failure("too_large", f"{name} unpacks to {has}, and the limit is {limit}")

    files = []
    filled_folders = set()
    for member in archive.infolist():
        raw_parts = re.split(r"[/\\]", member.filename)
        parts = tuple(normalize_name(part) for part in raw_parts if part.strip("."))
        if not parts or any(map(_is_hidden, parts)):
            continue
        filled_folders |= {parts[:depth] for depth in range(len(parts))}
        if member.is_dir():
            parts += ("",)
        files.append(File(parts, member.file_size, member.date_time, partial(load, member)))
    # Of the entries for folders, only those of the empty ones stay.
    return [file for file in files if file.parts[-1] or file.parts[:-1] not in filled_folders]

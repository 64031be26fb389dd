"""Digests of all that a figure or a page is made from. The cache is valid while they are equal."""

import hashlib
import json
import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import matplotlib

from .._sources import PACKAGE_ROOT

_PACKAGES = [PACKAGE_ROOT / "slt_helpers", PACKAGE_ROOT / "slt_teach/_site"]
_FOR_BROWSERS = [".js", ".css", ".html"]  # No figure is drawn with these.
_SYSTEM_FOLDERS = ["/dev", "/proc", "/sys"]
_IMPORTING_MODULES = ("importlib._bootstrap", "importlib.metadata", "importlib_metadata")
_READING_EVENTS = ["open", "os.listdir", "os.scandir", "sqlite3.connect"]


def digest(*parts: object) -> str:
    """Return a digest of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def digest_path(path: Path) -> str | None:
    """Return a digest of a file's content or of a folder's names, or None if it cannot be read."""
    try:
        if path.is_dir():
            return digest(sorted(child.name for child in path.iterdir()))
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def digest_software() -> tuple[str, str]:
    """Return a digest of the software that draws the figures, and one of all the software."""
    drawing: dict[str, str | None] = {}
    others: dict[str, str | None] = {}
    for package in _PACKAGES:
        for path in package.rglob("*"):
            if path.is_file() and "__pycache__" not in path.parts:
                group = others if path.suffix in _FOR_BROWSERS else drawing
                group[path.relative_to(PACKAGE_ROOT).as_posix()] = digest_path(path)
    libraries = sorted({f"{library.name} {library.version}" for library in distributions()})
    style = digest_path(Path(matplotlib.matplotlib_fname()))
    for_figures = digest(sys.version, sys.platform, libraries, style, drawing)
    return for_figures, digest(for_figures, others)


@contextmanager
def recording_reads(scratch: Path) -> Iterator[dict[Path, str | None]]:
    """Give a dict that gets the digest of each file, folder and module that the block reads.

    It leaves out `scratch`, what the block itself wrote, and what `digest_software` covers.
    """
    libraries = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    ignored = [scratch, *_PACKAGES, *map(Path, libraries + _SYSTEM_FOLDERS)]
    digests: dict[Path, str | None] = {}
    seen = set()
    is_recording = True

    def record(name: str | bytes | os.PathLike[str], is_written: bool = False) -> None:
        path = Path(os.fsdecode(name)).absolute()
        if path in seen:  # This also ends the recursion, since a digest opens the file.
            return
        seen.add(path)
        if not is_written and not any(path.is_relative_to(folder) for folder in ignored):
            digests[path] = digest_path(path)

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if not is_recording or event not in _READING_EVENTS or isinstance(arguments[0], int):
            return
        # An import lists every folder that it searches, and so does a look at a library's version.
        # Only the modules that are found count.
        if sys._getframe(1).f_globals.get("__name__", "").startswith(_IMPORTING_MODULES):
            return
        is_written = event == "open" and bool(arguments[2] & (os.O_TRUNC | os.O_EXCL))
        record(arguments[0] or ".", is_written)

    imported = set(sys.modules)
    sys.addaudithook(on_event)
    try:
        yield digests
        for name in sys.modules.keys() - imported:
            if file := getattr(sys.modules[name], "__file__", None):
                record(file)
    finally:
        is_recording = False  # A hook cannot be removed.

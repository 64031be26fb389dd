"""The instructor's own notebooks, and the data and pictures that they use."""

import os
import re
from pathlib import Path

from .contents import Entry
from .markdown import find_links

_FILE_IN_QUOTES = re.compile(r"""["']([^"'\n\0]{1,200}\.\w{1,8})["']""")
_IMPORT = re.compile(r"^\s*(?:from|import)\s+(\w+)", re.MULTILINE)


def name_in_edition(path: Path, root: Path) -> str:
    """Return a file's path inside `notebooks/` of a student edition, where all of them go."""
    return path.relative_to(root).as_posix().removeprefix("notebooks/")


def find_unlisted_file(entry: Entry, given: set[Path]) -> str | None:
    """Return the path of a file that the notebook seems to use and is not given, or None.

    Such a file is never released unasked, because it may hold answers or private data.
    """
    names = []
    for cell in entry.notebook.cells:
        if cell.cell_type == "code":
            names += _FILE_IN_QUOTES.findall(cell.source)
            names += [f"{module}.py" for module in _IMPORT.findall(cell.source)]
        else:
            names += [link.path for link in find_links(cell.source) if "docs/" not in link.path]
            names += re.findall(r"""<img\s[^>]*?src=["']([^"':]+)["']""", cell.source)
    for name in names:
        path = Path(os.path.normpath(entry.root / entry.folder_of_links / name))
        is_candidate = path.suffix != ".ipynb" and path.is_relative_to(entry.root)
        if is_candidate and path.is_file() and path.resolve() not in given:
            return path.relative_to(entry.root).as_posix()
    return None

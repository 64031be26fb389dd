"""The instructor's own notebooks, and the data and pictures that they use."""

import json
import os
import posixpath
import re
from pathlib import Path

from .contents import Entry
from .markdown import find_links

_FILE_IN_QUOTES = re.compile(r"""["']([^"'\n\0]{1,200}\.\w{1,8})["']""")
_HTML_PICTURE = re.compile(r"""<img\s[^>]*?src=["']([^"':]+)["']""")
_IMPORT = re.compile(r"^\s*(?:from|import)\s+(\w+)", re.MULTILINE)


def name_in_edition(path: Path, root: Path) -> str:
    """Return a file's path inside `notebooks/` of a student edition, where all of them go."""
    return path.relative_to(root).as_posix().removeprefix("notebooks/")


def find_file_problem(entry: Entry, given: set[Path], listed: list[str]) -> str | None:
    """Return why students' copies of the notebook would lack a file that it uses, or None.

    A file that is not given is never released unasked, because it may hold answers or private data.
    `listed` is what the notebook's week already has under `files`.
    """
    fixed = []  # paths that stay as they are typed, where a link is rewritten
    links = []
    for cell in entry.notebook.cells:
        if cell.cell_type == "code":
            fixed += _FILE_IN_QUOTES.findall(cell.source)
            fixed += [f"{module}.py" for module in _IMPORT.findall(cell.source)]
        else:
            fixed += _HTML_PICTURE.findall(cell.source)
            links += [link.path for link in find_links(cell.source) if "docs/" not in link.path]
    missing = []
    for typed in fixed + links:
        path = Path(os.path.normpath(entry.root / entry.folder_of_links / typed))
        if path.suffix == ".ipynb" or not (path.is_relative_to(entry.root) and path.is_file()):
            continue
        if path.resolve() not in given:
            missing.append(path.relative_to(entry.root).as_posix())
            continue
        reached = posixpath.normpath(posixpath.join(posixpath.dirname(entry.name), typed))
        if typed in fixed and reached != name_in_edition(path, entry.root):
            return f"students would not find {typed}: move that file beside {entry.key}"
    if not missing:
        return None
    names = json.dumps(list(dict.fromkeys([*listed, *missing])), ensure_ascii=False)
    return f"{entry.key} uses files that are not listed. Give this week the line files = {names}"

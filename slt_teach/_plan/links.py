"""A notebook's text, made to fit the notebooks that are released with it."""

import copy
import posixpath
import re
from dataclasses import dataclass
from urllib.parse import quote

import nbformat

from .contents import HOMEWORK, REFERENCE, Entry
from .markdown import Link, find_links, replace_links

LEFT_OUT = "not in this course"

_NEXT = re.compile(r"\s*^Next: \[.*\]\(.*\s*\Z", re.MULTILINE)
# A paragraph that only sends the reader to a lab, a homework or chapter 00.
_POINTER = re.compile(r"In \[lab \d+\]|You are ready for \[|Back to \[")
_REFERENCE_ENTRY = re.compile(r"(- )?\*\*")  # of the glossary, or of the sheet of results


@dataclass(frozen=True)
class Targets:
    """Where links may lead. A key is a path from the top of the instructor's edition."""

    released: dict[str, str]  # each one's path inside `notebooks/` of a student edition
    later: dict[str, str]  # when each one will come, such as "week 5"


def adapt(entry: Entry, targets: Targets, next_line: str | None) -> nbformat.NotebookNode:
    """Return a copy of the notebook with no link to anything that is not released.

    `next_line` replaces the closing link to the next chapter. With None that link stays.
    """
    notebook = copy.deepcopy(entry.notebook)
    if next_line is not None:
        notebook.cells[-1].source = _NEXT.sub("", notebook.cells[-1].source)
    for cell in list(notebook.cells):
        if cell.cell_type != "markdown" or not find_links(cell.source):
            continue
        if entry.kind == REFERENCE:
            cell.source = _keep_released_entries(cell.source, entry, targets)
        cell.source = _drop_pointers(cell.source, entry, targets)
        cell.source = replace_links(cell.source, lambda link: _relink(link, entry, targets))
        if not cell.source:
            notebook.cells.remove(cell)
    if next_line:
        _append_paragraph(notebook, next_line)
    return notebook


def address(name: str, start: str) -> str:
    """Return the address of one file from another. Both names start in `notebooks/`."""
    folder = posixpath.dirname(f"/notebooks/{start}")
    return quote(posixpath.relpath(f"/notebooks/{name}", folder))


def _append_paragraph(notebook: nbformat.NotebookNode, paragraph: str) -> None:
    if notebook.cells[-1].cell_type != "markdown":
        cell = nbformat.v4.new_markdown_cell(id="next-in-the-plan")
        if "id" not in notebook.cells[-1]:  # The notebook's format is older than ids.
            del cell["id"]
        notebook.cells.append(cell)
    notebook.cells[-1].source = f"{notebook.cells[-1].source}\n\n{paragraph}".strip()


def _relink(link: Link, entry: Entry, targets: Targets) -> str:
    path = link.resolve(entry.folder_of_links)
    if path in targets.released or not link.is_notebook:
        name = targets.released.get(path) or posixpath.relpath(path, "notebooks")
        new_address = address(name, entry.name) + link.anchor
        return f"{'!' if link.is_picture else ''}[{link.text}]({new_address})"
    # Grading knows a homework's own lines with or without their links, but with no other change.
    if entry.kind == HOMEWORK:
        return link.text
    return f"{link.text} ({targets.later.get(path, LEFT_OUT)})"


def _drop_pointers(source: str, entry: Entry, targets: Targets) -> str:
    """Remove the paragraphs that only point to a notebook which will never be released."""
    kept = []
    for paragraph in source.split("\n\n"):
        paths = {link.resolve(entry.folder_of_links) for link in find_links(paragraph)}
        is_in_course = any(path in targets.released or path in targets.later for path in paths)
        if is_in_course or not _POINTER.match(paragraph):
            kept.append(paragraph)
    return "\n\n".join(kept)


def _keep_released_entries(source: str, entry: Entry, targets: Targets) -> str:
    """Return a section of the glossary or of the results, or "" if none of its entries stays."""
    kept = []
    entries_before = 0
    entries_kept = 0
    for line in source.split("\n"):
        paths = {link.resolve(entry.folder_of_links) for link in find_links(line)}
        if paths and _REFERENCE_ENTRY.match(line):
            entries_before += 1
            if not paths & targets.released.keys():
                continue
            entries_kept += 1
        kept.append(line)
    if entries_before and not entries_kept:
        return ""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip()

"""A student's notebook, read as leniently as Jupyter and Colab write it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from slt_helpers.merging import NOTE

from ..record.results import Failure
from .pictures import BITMAPS, SVG, find_pictures

MOST_CELLS = 2_000
_INLINE = re.compile(r"data:(image/(?:png|jpeg));base64,([\w+/=]+)")  # how Colab pastes a picture
_DISPLAY_OBJECT = re.compile(r"<IPython\.core\.display\.\w+ object>")  # in place of its text
_DISPLAYED_KINDS = "text/markdown", "text/latex", "text/html"
_NAMED_GRADER = re.compile(r"otter\.Notebook\(\s*[\"'].{0,300}?[\"']\s*\)")


@dataclass(frozen=True)
class Cell:
    id: str
    kind: str
    source: str
    ignored: bool  # whether it has the tag otter_ignore
    printed: str
    displayed: str  # the text given to IPython's Markdown, Latex, Math or HTML
    pictures: list[tuple[str, str]]  # each one's type, and its base64


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    homework: str  # what its metadata call it, if anything
    fingerprint: str  # of the handout that it began as

    @property
    def code(self) -> list[str]:
        """The cells to run. Students rename files, so otter's grader is given no file name."""
        sources = [cell.source for cell in self.cells if cell.kind == "code" and not cell.ignored]
        return [_NAMED_GRADER.sub("otter.Notebook()", source) for source in sources]


def read(content: bytes, name: str) -> Notebook:
    """Parse a notebook. Raise Failure, which mentions the file's `name`, if it is not one."""
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Failure("unreadable", f"{name} is cut short, or is not a notebook: {error}") from None
    try:
        count = len(notebook["cells"])
        if count > MOST_CELLS:
            limit = f"{count:,} cells, and the limit is {MOST_CELLS:,}"
            raise Failure("too_large", f"{name} has {limit}")
        metadata = notebook.get("metadata", {})
        return Notebook(
            [_read_cell(cell) for cell in notebook["cells"]],
            str(metadata.get("otter", {}).get("assignment_name") or ""),
            str(metadata.get("slt", {}).get("fingerprint") or ""),
        )
    except (KeyError, TypeError, AttributeError):
        raise Failure("unreadable", f"{name} is JSON, but not a Jupyter notebook") from None


def read_stored(path: Path) -> Notebook:
    """Read a notebook that the output folder keeps."""
    try:
        return read(path.read_bytes(), str(path))
    except Failure as failure:
        raise ValueError(f"the record of the class is damaged: {failure}") from None


def _read_cell(cell: dict[str, Any]) -> Cell:
    source = _join_lines(cell["source"]).replace("\r\n", "\n")
    if source.startswith(NOTE):  # `slt update` added it, so its quoted lines are no answer.
        source = "\n".join(line for line in source.split("\n") if not line.startswith(">"))
    bundles = list((cell.get("attachments") or {}).values())  # Each maps a media type to content.
    printed = []
    displayed = []
    for output in cell.get("outputs") or []:
        bundle = output.get("data", {})
        bundles.append(bundle)
        printed.append(_join_lines(output.get("text") or bundle.get("text/plain")))
        if _DISPLAY_OBJECT.fullmatch(printed[-1]):
            displayed += [_join_lines(bundle[kind]) for kind in _DISPLAYED_KINDS if kind in bundle]
    pictures = []
    for bundle in bundles:
        kinds = [kind for kind in (*BITMAPS, SVG) if kind in bundle]
        pictures += find_pictures({kind: _join_lines(bundle[kind]) for kind in kinds})
    if cell["cell_type"] == "markdown":
        pictures += _INLINE.findall(source)
        source = _INLINE.sub("below", source)
    return Cell(
        id=str(cell.get("id")),
        kind=str(cell["cell_type"]),
        source=source,
        ignored="otter_ignore" in cell.get("metadata", {}).get("tags", []),
        printed="".join(printed),
        displayed="\n".join(displayed),
        pictures=pictures,
    )


def _join_lines(lines: str | list[str] | None) -> str:
    """Return a notebook's text as one string, without the lone surrogates that JSON allows."""
    return "".join(lines or "").encode(errors="replace").decode()

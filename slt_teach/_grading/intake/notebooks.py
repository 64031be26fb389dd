"""A student's notebook, read as leniently as Jupyter and Colab write it."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..record.results import Failure

MOST_CELLS = 2_000
_INLINE = re.compile(r"data:(image/(?:png|jpeg));base64,([\w+/=]+)")  # how Colab pastes a picture
_PICTURES = "image/png", "image/jpeg"


@dataclass(frozen=True)
class Cell:
    id: str
    kind: str
    source: str
    ignored: bool  # by otter, for its tag
    printed: str
    pictures: list[tuple[str, str]]  # each one's type, and its base64


@dataclass(frozen=True)
class Notebook:
    cells: list[Cell]
    homework: str  # what its metadata call it, if anything
    fingerprint: str  # of the handout that it began as

    @property
    def code(self) -> list[str]:
        """The cells to run. Otter's grader is told no file name, since students rename files."""
        sources = [cell.source for cell in self.cells if cell.kind == "code" and not cell.ignored]
        return [
            re.sub(r"otter\.Notebook\(\s*[\"'].{0,300}?[\"']\s*\)", "otter.Notebook()", s)
            for s in sources
        ]


def read(content: bytes, name: str) -> Notebook:
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise Failure("unreadable", f"{name} is cut short, or is not a notebook: {error}") from None
    try:
        if (count := len(notebook["cells"])) > MOST_CELLS:
            limit = f"{count:,} cells, and the limit is {MOST_CELLS:,}"
            raise Failure("too_large", f"{name} has {limit}")
        metadata = notebook.get("metadata", {})
        return Notebook(
            [_cell(cell) for cell in notebook["cells"]],
            str(metadata.get("otter", {}).get("assignment_name") or ""),
            str(metadata.get("slt", {}).get("fingerprint") or ""),
        )
    except (KeyError, TypeError, AttributeError):
        raise Failure("unreadable", f"{name} is JSON, but not a Jupyter notebook") from None


def stored(path: Path) -> Notebook:
    """One that the record keeps."""
    try:
        return read(path.read_bytes(), str(path))
    except Failure as failure:
        raise ValueError(f"the record of the class is damaged: {failure}") from None


def _cell(cell: dict[str, Any]) -> Cell:
    outputs = cell.get("outputs") or []
    bundles = [*(cell.get("attachments") or {}).values(), *(o.get("data", {}) for o in outputs)]
    source = _text(cell["source"]).replace("\r\n", "\n")
    pictures = [(kind, _text(b[kind])) for b in bundles for kind in _PICTURES if kind in b]
    if cell["cell_type"] == "markdown":
        pictures += _INLINE.findall(source)
        source = _INLINE.sub("below", source)
    return Cell(
        id=str(cell.get("id")),
        kind=str(cell["cell_type"]),
        source=source,
        ignored="otter_ignore" in cell.get("metadata", {}).get("tags", []),
        printed="".join(
            _text(o.get("text") or o.get("data", {}).get("text/plain")) for o in outputs
        ),
        pictures=pictures,
    )


def _text(lines: str | list[str] | None) -> str:
    return "".join(lines or "").encode(errors="replace").decode()  # JSON allows half an emoji

"""Ids for the cells of a students' copy, which stay when other cells come, go or are reworded.

An id is `<owner>-<suffix>`. The owner is the cell's question, or else `text`. The suffix comes from
the cell's id in the source, or says what otter made the cell for. Git merges an update into a
student's notebook line by line, so an id that moved to another cell would end up there twice.
"""

import hashlib
from collections import Counter

import nbformat

from .otter_internals import ANSWER_TAG

_LABEL = "slt_id"


def label_source_cell(cell: nbformat.NotebookNode, question: str | None) -> None:
    """Put the id that a source cell will have into its metadata, which otter copies."""
    cell.metadata[_LABEL] = f"{question or 'text'}-{_digest(cell.get('id', cell.source))}"


def set_ids(cells: list[nbformat.NotebookNode]) -> None:
    """Give each cell of the students' copy its id, and remove the labels from its metadata."""
    owner = "text"
    uses = Counter[str]()
    for cell in cells:
        if _LABEL in cell.metadata:
            id = cell.metadata.pop(_LABEL)
            owner = owner_in(id)
        elif ANSWER_TAG in cell.metadata.get("tags", []):
            id = f"{owner}-answer"
        elif cell.source.startswith("grader.check("):
            id = f"{owner}-check"
        else:
            id = f"text-{_digest(cell.source)}"
        uses[id] += 1
        cell.id = id if uses[id] == 1 else f"{id}_{uses[id]}"


def owner_in(cell_id: str) -> str:
    """Return the part of a cell's id that names its question."""
    return cell_id.rsplit("-", 1)[0]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]

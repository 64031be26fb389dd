"""Ids for the cells of a students' copy, which stay as other cells come, go or are reworded.

An id is `<owner>-<suffix>`. The owner is the cell's question, or else `text`. The suffix comes from
the cell's id in the source, or says what otter made the cell for. Git merges an update into a
student's notebook line by line, so an id that moved to another cell would end up there twice.
"""

import hashlib
import json
from collections import Counter
from pathlib import Path

import nbformat

from .otter_internals import ANSWER_TAG

# Students hold these cells under the ids that release 0.1.0 gave them, by their positions.
_RELEASED = Path(__file__).with_name("released_cell_ids.json")
_LABEL = "slt_id"


def label(cell: nbformat.NotebookNode, question: str | None) -> None:
    """Put a source cell's id in its metadata, which otter carries into the students' copy."""
    cell.metadata[_LABEL] = f"{question or 'text'}-{_digest(cell.get('id', cell.source))}"


def settle(cells: list[nbformat.NotebookNode], homework: str) -> None:
    """Give each cell of the students' copy its id, and take the labels away."""
    released = json.loads(_RELEASED.read_bytes()).get(homework, {})
    owner = "text"
    seen = Counter[str]()
    for cell in cells:
        if name := cell.metadata.pop(_LABEL, None):
            owner = name.rsplit("-", 1)[0]
        elif ANSWER_TAG in cell.metadata.get("tags", []):
            name = f"{owner}-answer"
        elif cell.source.startswith("grader.check("):
            name = f"{owner}-check"
        else:
            name = f"text-{_digest(cell.source)}"
        seen[name] += 1
        cell.id = released.get(name, name) if seen[name] == 1 else f"{name}_{seen[name]}"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]

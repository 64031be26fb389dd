"""The three-way merge of a notebook, cell by cell, and of a text, line by line.

`base` is the version that the user began with, `mine` is the user's, and `new` is the update.
"""

import copy
import hashlib
import json
from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell

from ._matching import Cells, is_answer, match_cells

__all__ = ["NOTE", "find_notes", "fingerprint", "merge_lines", "merge_notebooks"]

NOTE = "> **Update.**"  # begins a cell that the merge adds. All its lines begin with ">".
_BOTH_CHANGED = "Your cell above is kept as it was. The course now has this in its place:"
_REMOVED = "The course no longer has the cell above. It is kept because you changed it."
_FIRST_MINOR_WITH_IDS = 5


def merge_notebooks(base: NotebookNode, mine: NotebookNode, new: NotebookNode) -> NotebookNode:
    """Return a notebook with the changes of both sides. Where they clash, a note shows the new."""
    has_questions = "otter" in new.metadata
    base_cells, my_cells, new_cells = (dict(enumerate(each.cells)) for each in (base, mine, new))
    my_origins = match_cells(my_cells, base_cells, has_questions)
    successors = match_cells(base_cells, new_cells, has_questions)
    new_origins = {j: base_cells[b] for b, j in successors.items()}
    partners = {i: successors[b] for i, b in my_origins.items() if b in successors}
    my_order = [my_origins[i] for i in sorted(partners)]
    partners |= match_cells(_without(my_cells, my_origins), _without(new_cells, new_origins), False)

    # Each of the new cells gets a group: what stands for it, and then what the user put below it.
    groups: dict[int, list[NotebookNode]] = {-1: []}
    for j, cell in new_cells.items():
        is_unchanged = j in new_origins and _content(new_origins[j]) == _content(cell)
        groups[j] = [] if is_unchanged else [cell]  # It stays so if the user has deleted it.
    withdrawn_answers: list[NotebookNode] = []
    group = groups[-1]
    for i, cell in my_cells.items():
        if i in partners:
            j = partners[i]
            group = groups[j] = _merge_cell(new_origins.get(j), cell, new_cells[j])
        elif i not in my_origins:
            if not _is_repeated_note(cell, group):
                group.append(cell)
        elif _content(cell) != _content(base_cells[my_origins[i]]):
            # Left in its place, a written answer would be marked with the question above it.
            is_written = is_answer(cell) and cell.cell_type == "markdown"
            kept = withdrawn_answers if is_written else group
            kept += [_rename_cell(cell), _make_note(_REMOVED)]

    order = list(groups)
    if my_order != sorted(my_order):  # The user has moved cells.
        order = _keep_order([-1, *(partners[i] for i in sorted(partners))], order)
    cells = [cell for j in order for cell in groups[j]] + withdrawn_answers
    metadata = _merge_keys(base.metadata, mine.metadata, new.metadata)
    metadata |= {key: new.metadata[key] for key in ("otter", "slt") if key in new.metadata}
    merged = from_dict({"cells": cells, "metadata": metadata, "nbformat": 4})
    merged.nbformat_minor = max(mine.nbformat_minor, new.nbformat_minor)
    _settle_ids(merged)
    return merged


def merge_lines(base: str, mine: str, new: str) -> str | None:
    """Return the text with the changes of both sides, or None if both changed the same line."""
    lines = base.split("\n")
    edits = set()
    for text in mine, new:
        changed = text.split("\n")
        steps = SequenceMatcher(None, lines, changed, autojunk=False).get_opcodes()
        for step, start, end, first, last in steps:
            if step != "equal":
                edits.add((start, end, tuple(changed[first:last])))
    merged: list[str] = []
    last_start, last_end = -1, 0
    for start, end, replacement in sorted(edits):
        if start < last_end or start == last_start:
            return None
        merged += [*lines[last_end:start], *replacement]
        last_start, last_end = start, end
    return "\n".join(merged + lines[last_end:])


def find_notes(notebook: NotebookNode) -> list[int]:
    """Return the number, counted from 1, of each cell that is a note from a merge."""
    return [n for n, cell in enumerate(notebook.cells, 1) if cell.source.startswith(NOTE)]


def fingerprint(notebook: NotebookNode) -> str:
    """Return a hash of the cells' sources. Running the notebook does not change it."""
    sources = json.dumps([cell.source for cell in notebook.cells])
    return hashlib.sha256(sources.encode()).hexdigest()[:16]


def _merge_cell(
    base: NotebookNode | None, mine: NotebookNode, new: NotebookNode
) -> list[NotebookNode]:
    """Return the merged cell, and below it a note if the new source could not go into it."""
    source: str | None = None
    if base is not None and _text(mine) == _text(base):
        was_run = mine.get("outputs") != base.get("outputs")
        keeps_outputs = was_run and _text(mine) == _text(new)
        merged = copy.deepcopy(mine if keeps_outputs else new)
        source = new.source
    else:
        merged = copy.deepcopy(mine)
        if _text(mine) == _text(new) or (base is not None and _text(base) == _text(new)):
            source = mine.source
        elif base is not None and not is_answer(mine) and mine.cell_type == new.cell_type:
            source = merge_lines(base.source, mine.source, new.source)
    merged.source = mine.source if source is None else source
    merged.metadata = _merge_keys(base.metadata if base else {}, mine.metadata, new.metadata)
    attachments = new.get("attachments", {}) | mine.get("attachments", {})
    if attachments and merged.cell_type != "code":
        before = base.get("attachments", {}) if base else {}
        merged.attachments = attachments | _merge_keys(
            before, mine.get("attachments", {}), new.get("attachments", {})
        )
    if "id" in new:
        merged.id = new.id
    if source is not None:
        return [merged]
    shown = f"````python\n{new.source}\n````" if new.cell_type == "code" else new.source
    return [merged, _make_note(f"{_BOTH_CHANGED}\n\n{shown}")]


def _merge_keys(base: Mapping[str, Any], mine: Mapping[str, Any], new: Mapping[str, Any]) -> Any:
    """Return the user's value for each key that they changed, and the new one for the others."""
    merged = {}
    for key in {**new, **mine}:
        chosen = new if mine.get(key) == base.get(key) else mine
        if key in chosen:
            merged[key] = chosen[key]
    return merged


def _make_note(text: str) -> NotebookNode:
    source = f"{NOTE} {text}".replace("\n", "\n> ")
    return _rename_cell(new_markdown_cell(source))


def _is_repeated_note(cell: NotebookNode, group: list[NotebookNode]) -> bool:
    """An update that was interrupted may have added the same note already."""
    return cell.source.startswith(NOTE) and any(cell.source == other.source for other in group)


def _keep_order(my_order: list[int], new_order: list[int]) -> list[int]:
    """Return the user's order, with each other cell after the one that it follows in the new."""
    order = list(my_order)
    for above, place in pairwise(new_order):
        if place not in order:
            order.insert(order.index(above) + 1, place)
    return order


def _settle_ids(notebook: NotebookNode) -> None:
    """Give each cell an id of its own, or none if the notebook's format is older than ids."""
    seen = set()
    for place, cell in enumerate(notebook.cells):
        if notebook.nbformat_minor < _FIRST_MINOR_WITH_IDS:
            cell.pop("id", None)
            continue
        while "id" not in cell or cell.id in seen:
            cell = notebook.cells[place] = _rename_cell(cell, salt=cell.get("id", ""))
        seen.add(cell.id)


def _rename_cell(cell: NotebookNode, salt: str = "") -> NotebookNode:
    """Return the cell with an id that belongs to no question."""
    digest = hashlib.sha256(f"{salt}{cell.source}".encode()).hexdigest()
    return from_dict({**cell, "id": digest[:12]})


def _without(cells: Cells, places: Mapping[int, object]) -> Cells:
    return {place: cell for place, cell in cells.items() if place not in places}


def _text(cell: NotebookNode) -> tuple[str, str]:
    return cell.cell_type, cell.source


def _content(cell: NotebookNode) -> object:
    return _text(cell), cell.get("attachments") or {}

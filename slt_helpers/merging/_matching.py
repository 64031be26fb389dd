"""Which cell of one version of a notebook is which cell of another."""

import re
from collections.abc import Callable, Hashable
from difflib import SequenceMatcher
from functools import partial

from nbformat import NotebookNode

# In a lab or a homework, a cell's id is `<question>-<suffix>`. Renumbering changes the question.
_LASTING_SUFFIX = re.compile(r"[0-9a-f]{8}")  # names one cell for good
_COMMON_SUFFIX = re.compile(r".*-(answer|check)(_\d+)?")  # Any question may have these.
_REWORDED = 0.6  # Two prompts that share this much of their words are one prompt.

Cells = dict[int, NotebookNode]  # by their places in a notebook
_Key = Callable[[NotebookNode], Hashable]  # It gives None for a cell that it cannot tell.


def is_answer(cell: NotebookNode) -> bool:
    """Return whether this is a cell of a lab or a homework in which the student is to write."""
    return "otter_answer_cell" in cell.metadata.get("tags", [])


def match_cells(ones: Cells, others: Cells, has_questions: bool) -> dict[int, int]:
    """Return the place among `others` of each of `ones` that has a counterpart there.

    A cell is known by its id, or else by its text, since some editors renew ids.
    """
    pairs: dict[int, int] = {}

    def pair_by(key: _Key, other_key: _Key | None = None) -> None:
        taken = set(pairs.values())
        waiting: dict[Hashable, list[int]] = {}
        for place, cell in others.items():
            if place not in taken:
                waiting.setdefault((other_key or key)(cell), []).append(place)
        for place, cell in ones.items():
            if place not in pairs and key(cell) is not None and waiting.get(key(cell)):
                pairs[place] = waiting[key(cell)].pop(0)

    if not has_questions:
        pair_by(lambda cell: cell.get("id"))
        pair_by(_text)
        return pairs

    pair_by(_lasting_id)
    pair_by(lambda cell: None if _has_common_suffix(cell) else _text(cell))
    _pair_reworded(ones, others, pairs)
    new_names = {_split_id(ones[i])[0]: _split_id(others[j])[0] for i, j in pairs.items()}
    for role in _common_suffix, _type_of_answer:
        pair_by(
            partial(_role_in_question, role, new_names.get), partial(_role_in_question, role, str)
        )
    pair_by(_text)
    return pairs


def _pair_reworded(ones: Cells, others: Cells, pairs: dict[int, int]) -> None:
    """Add to `pairs` the prompts that have both a new id and new words."""
    for place, cell in ones.items():
        if place in pairs or not _is_prompt(cell):
            continue
        free = [j for j in others if j not in pairs.values() and _is_prompt(others[j])]
        words = cell.source.split()
        scores = {j: SequenceMatcher(None, words, others[j].source.split()).ratio() for j in free}
        if scores and max(scores.values()) >= _REWORDED:
            pairs[place] = max(scores, key=lambda j: scores[j])


def _is_prompt(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and cell.metadata.get("editable") is False


def _lasting_id(cell: NotebookNode) -> Hashable:
    """Return the part of the cell's id that stays when the questions are renumbered."""
    suffix = _split_id(cell)[1]
    if _LASTING_SUFFIX.fullmatch(suffix):
        return suffix
    return None if _has_common_suffix(cell) else cell.get("id")


def _split_id(cell: NotebookNode) -> tuple[str, str]:
    question, _, suffix = cell.get("id", "").rpartition("-")
    return question, suffix


def _has_common_suffix(cell: NotebookNode) -> bool:
    return bool(_COMMON_SUFFIX.fullmatch(cell.get("id", "")))


def _text(cell: NotebookNode) -> Hashable:
    """Return the cell's type and source. Blank answers are all alike, so an answer has none."""
    return None if is_answer(cell) else (cell.cell_type, cell.source)


def _common_suffix(cell: NotebookNode) -> Hashable:
    return _split_id(cell)[1] if _has_common_suffix(cell) else None


def _type_of_answer(cell: NotebookNode) -> Hashable:
    return cell.cell_type if is_answer(cell) else None


def _role_in_question(
    role: _Key, rename: Callable[[str], str | None], cell: NotebookNode
) -> Hashable:
    """Return the cell's question under its new name, and its role there. None if it lacks one."""
    question = rename(_split_id(cell)[0])
    return (question, role(cell)) if question and role(cell) else None

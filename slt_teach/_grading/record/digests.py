"""Digests of the work that each mark is about, by which a changed answer is noticed.

A mark is confirmed while it holds the digest that its student has for that item. An item gets a new
digest only if its work differs between the student's last copy and this one. Both copies are read
by today's rules for that. So neither an edit to the homework nor a new release makes work look
changed, and a stored digest need not have been computed as it is here.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from typing import Any

from ..intake.homework_editions import Reading
from ..intake.notebooks import Cell, Notebook
from .results import COMMENT, ELSEWHERE, TOTAL, Question

_LENGTH = 16  # characters in the digest of an item
# What a notebook prints differently each time that it is run, with the same results.
_ACCIDENTAL = re.compile(
    r"\bat 0x[0-9a-fA-F]+"  # an object's address
    r"|ipykernel_\d+[/\\]\d+|ipython-input-[\w-]+"  # a cell's file, in a warning
    r"|^(CPU times|Wall time): .*|^.* per loop \(mean .*",  # from %time and %timeit
    re.MULTILINE,
)


def digest(value: object) -> str:
    """Return a hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def digest_work(questions: list[Question], notebook: Notebook, reading: Reading) -> dict[str, str]:
    """Return a digest for each question's id, and for ELSEWHERE, TOTAL and COMMENT.

    What is under no question may answer any written one, so it is part of the digest of each.
    """
    elsewhere = _describe_cells(reading.answers[ELSEWHERE])
    code = [source.strip() for source in reading.code if source.strip()]
    work: dict[str, object] = {TOTAL: _describe_cells(notebook.cells), ELSEWHERE: elsewhere}
    work[COMMENT] = work[TOTAL]
    for question in questions:
        if question.automatic:
            work[question.id] = code
        else:
            work[question.id] = [_describe_cells(reading.answers[question.id]), elsewhere]
    return {item: digest(value)[:_LENGTH] for item, value in work.items()}


def without_accidents(printed: str) -> str:
    """Return a cell's output without the addresses and times that change from run to run."""
    return _ACCIDENTAL.sub("", printed).strip()


def _describe_cells(cells: Iterable[Cell]) -> list[Any]:
    """Return all that a marker sees of these cells: their text, their output and their pictures."""
    described = []
    for cell in cells:
        pictures = ["".join(encoded.split()) for _, encoded in cell.pictures]
        if cell.source.strip() or pictures:
            output = without_accidents(cell.printed), cell.displayed
            described.append([cell.source.strip(), output, pictures])
    return described

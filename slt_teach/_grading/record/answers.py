"""Put a student's written answers into the record, with a digest of the work under each mark."""

import base64
import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from slt_helpers.course.files import write

from ..intake.homework_editions import Reading
from ..intake.notebooks import Cell, Notebook
from .database import Record
from .results import ELSEWHERE, TOTAL, Student

_MOST_PRINTED = 3_000  # characters of one cell's output


def store(
    record: Record, student: Student, notebook: Notebook, reading: Reading, same_copy: bool
) -> None:
    """Store the student's answers, and set the digests by which a changed answer is noticed.

    With `same_copy` the old digests stay, so that an edit to the homework never makes the student's
    work look changed.
    """
    code_digest = digest(notebook.code)[:16]
    digests = {question.id: code_digest for question in record.questions if question.automatic}
    digests[TOTAL] = _digest_cells(notebook.cells)
    for item, cells in reading.answers.items():
        record.save_answer(student.key, item, [_store_cell(cell, record.out) for cell in cells])
        digests[item] = _digest_cells(cells)
    if same_copy:
        digests |= student.digests
    student.digests = digests
    student.lacks = reading.lacks
    empty = [item for item, cells in reading.answers.items() if not cells]
    student.blank = [item for item in empty if item not in (ELSEWHERE, *reading.lacks)]
    misplaced = student.blank and reading.answers[ELSEWHERE]
    student.notes = ["a missing answer may be under no question"] if misplaced else []


def digest(value: object) -> str:
    """Return a hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]


def _digest_cells(cells: list[Cell]) -> str:
    """Return a hash of the cells without their outputs, which may change with every run."""
    return digest([c.source if c.kind == "code" else [c.source, c.pictures] for c in cells])[:16]


def _store_cell(cell: Cell, out: Path) -> dict[str, Any]:
    """Write the cell's pictures as files. Return the cell in the form of `Record.answer`."""
    pictures = []
    for kind, encoded in cell.pictures:
        with suppress(ValueError):  # not base64
            picture = base64.b64decode(encoded)
            name = f"pictures/{hashlib.sha256(picture).hexdigest()[:20]}.{kind.split('/')[1]}"
            pictures.append(name)
            if not (out / "answers_files" / name).exists():
                write(out / "answers_files" / name, picture)
    printed = cell.printed
    if len(printed) > _MOST_PRINTED:
        printed = printed[:_MOST_PRINTED] + " …"
    return {"kind": cell.kind, "text": cell.source, "out": printed, "images": pictures}

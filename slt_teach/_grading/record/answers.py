"""Put a student's written answers into the record, with a digest of the work under each mark."""

import hashlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from slt_helpers.course.files import write

from ..intake.homework_editions import Reading
from ..intake.notebooks import Cell, Notebook
from ..intake.pictures import decode_picture
from .database import Record
from .digests import digest_work, without_accidents
from .results import ELSEWHERE, Student

_MOST_PRINTED = 3_000  # characters of one cell's output
_PICTURES_IN_FORMAT_1 = ".png", ".jpeg"


def store(
    record: Record,
    student: Student,
    notebook: Notebook,
    reading: Reading,
    earlier: tuple[Notebook, Reading] | None,
) -> None:
    """Store the student's answers, and give a new digest to each item whose work has changed.

    `earlier` is the copy that the student had before this run, if the output folder has one.
    """
    questions = record.questions
    digests = digest_work(questions, notebook, reading)
    answers = {}
    for item, cells in reading.answers.items():
        answers[item] = [_store_cell(cell, record.out) for cell in cells]
    if earlier is None:
        unchanged = _find_unchanged_answers(record, student, reading)
    elif earlier[0] is notebook:
        unchanged = set(student.digests)
    else:
        before = digest_work(questions, *earlier)
        unchanged = {item for item in digests if digests[item] == before[item]}
    kept = {item: value for item, value in student.digests.items() if item in unchanged}
    student.digests = digests | kept
    for item, answer in answers.items():
        record.save_answer(student.key, item, answer)

    student.lacks = reading.lacks
    empty = [item for item, cells in reading.answers.items() if not cells]
    student.blank = [item for item in empty if item not in (ELSEWHERE, *reading.lacks)]
    misplaced = student.blank and reading.answers[ELSEWHERE]
    student.notes = ["a missing answer may be under no question"] if misplaced else []


def _find_unchanged_answers(record: Record, student: Student, reading: Reading) -> set[str]:
    """Return the items whose answers are those in the record. Format 1 kept nothing else."""

    def describe(item: str, cells: list[dict[str, Any]]) -> list[Any]:
        if item == ELSEWHERE:  # Format 1 kept no code from there.
            cells = [cell for cell in cells if cell["kind"] != "code"]
        described = []
        for cell in cells:
            pictures = [path for path in cell["images"] if path.endswith(_PICTURES_IN_FORMAT_1)]
            if cell["text"] or pictures:
                described.append((cell["text"], without_accidents(cell["out"]), pictures))
        return described

    unchanged = set()
    for item, cells in reading.answers.items():
        # Format 1 kept no displayed text.
        answer = [_store_cell(replace(cell, displayed=""), record.out) for cell in cells]
        if describe(item, answer) == describe(item, record.answer(student.key, item)):
            unchanged.add(item)
    return unchanged if ELSEWHERE in unchanged else set()


def _store_cell(cell: Cell, out: Path) -> dict[str, Any]:
    """Write the cell's pictures as files. Return the cell in the form of `Record.answer`."""
    pictures = []
    for kind, encoded in cell.pictures:
        with suppress(ValueError):  # not base64
            suffix, picture = decode_picture(kind, encoded)
            name = f"pictures/{hashlib.sha256(picture).hexdigest()[:20]}.{suffix}"
            pictures.append(name)
            if not (out / "answers_files" / name).exists():
                write(out / "answers_files" / name, picture)
    printed = "\n".join(filter(None, [cell.printed, cell.displayed]))
    if len(printed) > _MOST_PRINTED:
        printed = printed[:_MOST_PRINTED] + " …"
    return {"kind": cell.kind, "text": cell.source, "out": printed, "images": pictures}

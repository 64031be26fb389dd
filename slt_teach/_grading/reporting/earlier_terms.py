"""The work of earlier terms, for the search for copies. Their folders are only read."""

import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..intake import notebooks
from ..intake.graded_copy import stored_copy_path
from ..intake.homework_editions import Edition
from ..record.database import FORMAT, STATE, Record
from ..record.results import ELSEWHERE
from .real_names import name_students
from .similarity import Work

_FACT = "earlier terms"


def remember(record: Record, folders: list[Path]) -> None:
    """Keep the work in these output folders in the record, in place of any that was kept before.

    Later runs then need neither the option nor the folders.
    """
    works = []
    given = []
    for folder in dict.fromkeys(folder.resolve() for folder in folders):
        try:
            their_works, their_handouts = _read_term(folder, record)
        except (ValueError, OSError, sqlite3.Error) as error:
            raise ValueError(f"--earlier-term {folder} cannot be used: {error}") from None
        works += their_works
        given += their_handouts
    record.set_fact(_FACT, {"works": list(map(asdict, works)), "given": given})


def recall(record: Record) -> tuple[list[Work], list[str]]:
    """Return the remembered works, each with a name as its key, and the cells of their handouts."""
    fact = record.fact(_FACT, {"works": [], "given": []})
    return [Work(**work) for work in fact["works"]], fact["given"]


def _read_term(folder: Path, record: Record) -> tuple[list[Work], list[str]]:
    """Return the works in the folder, and the cells of its handouts."""
    if folder == record.out.resolve():
        raise ValueError("it is this term's --out")
    label_path = folder / STATE / "class.json"
    if not label_path.is_file():
        raise ValueError(f"it has no {STATE}, so it was not the --out of slt grade")
    label = json.loads(label_path.read_bytes())
    if label["format"] > FORMAT:
        raise ValueError("it was written by a later release, so upgrade the course")
    if label["homework"] != record.homework:
        raise ValueError(f"it holds {label['homework']}, and not {record.homework}")
    if label["format"] == 1:
        return _read_format_1(folder), []
    address = f"{(folder / STATE / 'class.sqlite').as_uri()}?mode=ro"
    with closing(sqlite3.connect(address, uri=True)) as database:
        return _read_record(Record(folder, database))


def _read_format_1(folder: Path) -> list[Work]:
    """Format 1 kept no notebooks, so this gives only what was under the written questions."""
    cells: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for path in sorted((folder / STATE).glob("answers/*/*.json")):
        cells[path.stem] += json.loads(path.read_bytes())
    return [_make_work(f"{key} of {_name_term(folder)}", answers) for key, answers in cells.items()]


def _read_record(earlier: Record) -> tuple[list[Work], list[str]]:
    items = [ELSEWHERE, *(question.id for question in earlier.questions + earlier.retired)]
    works = []
    for key, student in name_students(earlier).items():
        answers = [cell for item in items for cell in earlier.answer(key, item)]
        work = _make_work(f"{student.label} of {_name_term(earlier.out)}", answers)
        if student.copy:
            notebook = notebooks.read_stored(stored_copy_path(earlier.out, student))
            work = Work(work.key, notebook.code, work.prose)
        works.append(work)
    editions = map(Edition.from_json, earlier.fact("editions", []))
    return works, [cell.source for edition in editions for cell in edition.cells]


def _name_term(folder: Path) -> str:
    """Name the folder with its parent, since every term's may be called hw1-grades."""
    return f"{folder.parent.name}/{folder.name}"


def _make_work(name: str, answers: list[dict[str, Any]]) -> Work:
    """Return the work that is in these cells, which have the form of `Record.answer`."""
    code = [cell["text"] for cell in answers if cell["kind"] == "code"]
    prose = [cell["text"] for cell in answers if cell["kind"] != "code"]
    return Work(name, code, prose)

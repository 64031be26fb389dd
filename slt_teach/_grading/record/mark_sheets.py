"""The sheets, such as marks.csv, on which written answers can be marked without `slt mark`.

The record remembers what each cell held when it was last read. Only a cell that has changed since
is taken in, so a sheet never undoes what a marker did in the browser, nor the other way round.

Two facts of the record belong to this module:

sheets  sheet's name -> {"columns": heading -> question's id, "rows": row's name -> student's key}
cells   student's key -> question's id -> (the points last read, the sheet that held them)
"""

import itertools
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..intake.files import normalize_name
from . import csv_files
from .database import Record
from .results import COMMENT, Mark, Question, Student

_SHEET = re.compile(r"marks(-\d+)?\.(csv|tsv)", re.IGNORECASE)
_WORKBOOK = re.compile(r"marks.*\.(xlsx|xlsm|xls|ods|fods|numbers|txt)", re.IGNORECASE)
_IDENTITY_COLUMNS = "student", "lms_id", "section"

_LastRead = dict[str, dict[str, Any]]  # the fact "cells"


@dataclass(frozen=True)
class _Cell:
    points: float
    sheet: str
    place: str  # for messages


@dataclass(frozen=True)
class _Row:
    key: str  # the student's
    place: str  # for messages
    cells: dict[str, str]


@dataclass
class Sheets:
    """What all the sheets say. Students are given by their keys, and questions by their ids."""

    marks: dict[tuple[str, str], _Cell] = field(default_factory=dict)  # by student and question
    empty: set[tuple[str, str, str]] = field(default_factory=set)  # student, question and sheet
    comments: dict[str, dict[str, str]] = field(default_factory=dict)  # student -> text -> sheet
    listed: set[str] = field(default_factory=set)  # the students who have a row
    meanings: dict[str, Any] = field(default_factory=dict)  # the fact "sheets"


def add_sheet(record: Record, listed: set[str]) -> Path | None:
    """Write a new sheet for the students who are not `listed` in any. Return its path, or None.

    No sheet is ever rewritten, since a marker may have it open.
    """
    students = [student for student in record.students() if student.key not in listed]
    if not students:
        return None
    used = {path.stem.lower() for path in record.out.iterdir()}
    stem = "marks"
    numbers = itertools.count(2)
    while stem in used:
        stem = f"marks-{next(numbers)}"
    path = record.out / f"{stem}.csv"

    written = [question for question in record.questions if not question.automatic]
    has_sections = any(student.section for student in students)
    identity_columns = _IDENTITY_COLUMNS if has_sections else ("student", "lms_id")
    columns = [question.name for question in written] + ["comment"]
    rows = [[*identity_columns, *columns]]
    for student in students:
        identity = _identity(student)[: len(identity_columns)]
        rows.append([*identity, *[""] * len(columns)])
    meaning = {
        "columns": {question.name.lower(): question.id for question in written},
        "rows": {_row_name(_identity(student)): student.key for student in students},
    }
    record.set_fact("sheets", record.fact("sheets", {}) | {path.name: meaning})
    csv_files.save(path, rows)
    return path


def read(record: Record, students: list[Student], questions: list[Question]) -> Sheets:
    """Read all the sheets. `questions` are today's, which may differ from those in the record."""
    sheets = Sheets(meanings=record.fact("sheets", {}))
    finder = _StudentFinder(students)
    for path in _find_sheets(record.out):
        header, lines = csv_files.read(path)
        keys = dict(sheets.meanings.get(path.name, {}).get("rows", {}))
        rows = []
        for place, cells in lines:
            identity = tuple(cells.get(column, "") for column in _IDENTITY_COLUMNS)
            key = keys.get(_row_name(identity)) or finder.find_key(identity)
            if key:
                keys[_row_name(identity)] = key
                rows.append(_Row(key, place, cells))
            elif _has_mark_or_comment(cells, questions):
                who = f"{identity[0]!r} with lms_id {identity[1] or 'blank'}"
                raise ValueError(f"{place}: no student is called {who}. See grades.csv.")
        columns = _identify_columns(path, header, rows, record, questions)
        sheets.meanings[path.name] = {"columns": columns, "rows": keys}
        for row in rows:
            _add_row(sheets, path.name, row, columns)
    return sheets


def take_in(
    record: Record,
    sheets: Sheets,
    old_questions: list[Question],
    old_digests: dict[str, dict[str, str]],
) -> list[str]:
    """Turn the cells that have changed into marks. Return messages to print.

    The marker typed them before this run, and so saw `old_questions`. For each student whose copy
    this run has replaced, `old_digests` has the digests of the answers that the marker saw.
    """
    last_read: _LastRead = defaultdict(dict, record.fact("cells", {}))
    changed = {}
    for (key, id), cell in sheets.marks.items():
        if _last_points(last_read, key, id) != cell.points:
            changed[key, id] = cell
    worth = _worth_seen_by_marker(record, old_questions, changed)
    for (key, id), cell in changed.items():
        if cell.points > worth[id]:
            problem = f"{cell.points:g} is more than the question's {worth[id]:g} points"
            raise ValueError(f"{cell.place}: {problem}")
        grade = record.grade(key)
        mark = grade.mark(id)
        if mark.points not in (None, cell.points, _last_points(last_read, key, id)):
            raise ValueError(
                f"{cell.place} gives {grade.student.label} {cell.points:g}, and `slt mark` has "
                f"{mark.points:g}. Empty the cell, or make the two agree."
            )
        if (mark.points, mark.out_of) != (cell.points, worth[id]):
            digest = old_digests.get(key, grade.student.digests).get(id, "")
            new = Mark(cell.points, mark.comment, "", worth[id], digest, mark.version + 1)
            record.add(key, id, new)

    messages = []
    if changed:
        noun = "mark" if len(changed) == 1 else "marks"
        messages.append(f"Took in {len(changed)} {noun} from the sheets.")
    messages += _take_back_emptied(record, sheets, last_read)
    for (key, id), cell in sheets.marks.items():
        last_read[key][id] = cell.points, cell.sheet
    for key, comments in sheets.comments.items():
        first_sheet = next(iter(comments.values()))
        last_read[key][COMMENT] = None, first_sheet
        record.save(replace(record.student(key), comment="\n".join(comments)))
    record.set_fact("cells", last_read)
    record.set_fact("sheets", sheets.meanings)
    return messages


def _add_row(sheets: Sheets, sheet: str, row: _Row, columns: dict[str, str]) -> None:
    """Add a row's comment, marks and empty cells to `sheets`."""
    sheets.listed.add(row.key)
    if row.cells.get("comment"):
        sheets.comments.setdefault(row.key, {})[row.cells["comment"]] = sheet
    elif "comment" in row.cells:
        sheets.empty.add((row.key, COMMENT, sheet))
    for heading, id in columns.items():
        if not row.cells[heading]:
            sheets.empty.add((row.key, id, sheet))
            continue
        place = f"{row.place}, column {heading}"
        cell = _Cell(_parse_points(row.cells[heading], place), sheet, place)
        first = sheets.marks.setdefault((row.key, id), cell)
        if first.points != cell.points:
            problem = f"give {row.cells['student']} two marks for {heading}"
            raise ValueError(f"{place} and {first.place} {problem}")


def _last_points(last_read: _LastRead, key: str, id: str) -> float | None:
    """Return what this student's cell for this question held when it was last read, or None."""
    points, _ = last_read.get(key, {}).get(id, (None, None))
    return points


def _worth_seen_by_marker(
    record: Record, old_questions: list[Question], changed: dict[tuple[str, str], _Cell]
) -> dict[str, float]:
    """Return what the marker took each question to be worth.

    That is its old worth, unless a mark is higher. Then the marker knew of the new worth.
    """
    today = {question.id: question.points for question in record.questions + record.retired}
    worth = today | {question.id: question.points for question in old_questions}
    for (_, id), cell in changed.items():
        worth.setdefault(id, cell.points)
        if cell.points > worth[id]:
            worth[id] = max(worth[id], today.get(id, 0))
    return worth


def _take_back_emptied(record: Record, sheets: Sheets, last_read: _LastRead) -> list[str]:
    """Take back the marks and comments whose cells were emptied. Return messages to print.

    A mark stays if its whole sheet, row or column has gone.
    """
    messages = []
    for key, cells in last_read.items():
        for id, (points, sheet) in list(cells.items()):
            if (key, id) in sheets.marks:
                continue
            if (key, id, sheet) not in sheets.empty:
                cells[id] = points, None  # A new sheet of the same name must not take it back.
                continue
            del cells[id]
            grade = record.grade(key)
            mark = grade.mark(id)
            if id == COMMENT:
                record.save(replace(grade.student, comment=""))
            elif mark.points == points:
                record.add(key, id, replace(mark, points=None, version=mark.version + 1))
                label = grade.student.label
                messages.append(f"{label}: a mark of {points:g} has gone from {sheet}.")
    return messages


def _find_sheets(out: Path) -> list[Path]:
    """Return the sheets in the folder. Raise an error for a workbook, whose marks would be lost."""
    paths = sorted(path for path in out.iterdir() if path.name.lower().startswith("marks"))
    for path in paths:
        if _WORKBOOK.fullmatch(path.name):
            raise ValueError(
                f'{path} may hold marks, and cannot be read. Save it as "CSV UTF-8" under the name '
                f"marks.csv, and move {path.name} out of this folder."
            )
        if not _SHEET.fullmatch(path.name):
            print(f"Not reading {path}: a sheet must be named marks.csv, marks-2.csv and so on.")
    return [path for path in paths if _SHEET.fullmatch(path.name)]


def _identify_columns(
    path: Path, header: list[str], rows: list[_Row], record: Record, questions: list[Question]
) -> dict[str, str]:
    """Return the id of the question under each heading that names one.

    A heading keeps the meaning that it had when the sheet was written, even if the questions have
    been renamed since.
    """
    today = {question.name.lower(): question.id for question in questions if not question.automatic}
    by_sheet = {name: meaning["columns"] for name, meaning in record.fact("sheets", {}).items()}
    own = by_sheet.get(path.name)
    earlier = list(by_sheet.values()) if own is None else [own]
    known = set(today).union(*earlier)
    headings = [name for name in header if name in known]
    for name in header:
        if header.count(name) > 1 or (name not in known and _looks_like_question(name, questions)):
            allowed = ", ".join(["student", "lms_id", *today, "comment"])
            raise ValueError(f"{path} has a column {name!r}: it may have {allowed}, once each")
        if name not in (*headings, *_IDENTITY_COLUMNS, "comment"):
            print(f"Not reading the column {name!r} of {path}.")
    if own is not None and headings == list(own):
        return own

    # The headings are new or were edited, so they may be today's names or earlier ones.
    candidates = []
    for ids in today, *(today | old for old in earlier):
        columns = {name: ids[name] for name in headings if name in ids}
        is_one_to_one = len(set(columns.values())) == len(headings)
        if is_one_to_one and columns not in candidates:
            candidates.append(columns)
    if len(candidates) > 1:  # Prefer the meaning under which most marks stay where they are.
        last_read = record.fact("cells", {})
        counts = [_count_unchanged(rows, columns, last_read) for columns in candidates]
        candidates = [
            c for c, count in zip(candidates, counts, strict=True) if count == max(counts)
        ]
    if len(candidates) != 1:
        raise ValueError(
            f"questions were renamed, and the headings of {path} could be the old names or the "
            "new. Undo the change to them, or move the sheet away and enter its marks in a new one."
        )
    return candidates[0]


def _count_unchanged(rows: list[_Row], columns: dict[str, str], last_read: _LastRead) -> int:
    """Return how many marks equal those last read, if the headings have this meaning."""
    count = 0
    for row in rows:
        for heading, id in columns.items():
            text = row.cells[heading]
            if text and _parse_points(text, row.place) == _last_points(last_read, row.key, id):
                count += 1
    return count


class _StudentFinder:
    """Finds a row's student by name. The id and the section are needed only if two share a name."""

    def __init__(self, students: list[Student]) -> None:
        self._by_name: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            for name in dict.fromkeys([student.name, *student.former_names]):
                self._by_name[_unquote(name)].append(student)

    def find_key(self, identity: tuple[str, ...]) -> str | None:
        """Return the key of the one student who fits this name, id and section, or None."""
        name, lms_id, section = map(_unquote, identity)
        possible = [
            student
            for student in self._by_name[name]
            if lms_id in ("", student.lms_id) and section in ("", _unquote(student.section))
        ]
        exact = [s for s in possible if _row_name(_identity(s)) == _row_name(identity)]
        found = exact or possible
        return found[0].key if len(found) == 1 else None


def _has_mark_or_comment(cells: dict[str, str], questions: list[Question]) -> bool:
    filled = [heading for heading, text in cells.items() if text]
    return "comment" in filled or any(_looks_like_question(name, questions) for name in filled)


def _looks_like_question(heading: str, questions: list[Question]) -> bool:
    return bool(re.match(r"q\d", heading)) or any(heading == q.name.lower() for q in questions)


def _identity(student: Student) -> tuple[str, ...]:
    return student.name, student.lms_id, student.section


def _row_name(identity: tuple[str, ...]) -> str:
    return "\t".join(map(_unquote, identity))


def _unquote(text: str) -> str:
    """Remove the apostrophe that we put before some names. A spreadsheet may keep it or drop it."""
    return normalize_name(text).lstrip("'")


def _parse_points(text: str, place: str) -> float:
    if not re.fullmatch(r"\+?(\d+[.,]?\d*|[.,]\d+)(E[-+]\d+)?", text):
        raise ValueError(f"{place}: {text!r} is not a mark. Give a number, from 0 up.")
    return float(text.replace(",", "."))

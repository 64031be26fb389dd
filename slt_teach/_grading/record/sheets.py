"""The sheets on which written answers can be marked, beside `slt mark`.

The record remembers what each cell held when it was last read. Only a cell that has changed since
is taken in, so a sheet never undoes what a marker did in the browser, nor the other way round.
"""

import itertools
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..intake.files import plain
from . import spreadsheets
from .database import Record
from .results import COMMENT, Mark, Question, Student

_SHEET = re.compile(r"marks(-\d+)?\.(csv|tsv)", re.IGNORECASE)
_WORKBOOK = re.compile(r"marks.*\.(xlsx|xlsm|xls|ods|fods|numbers|txt)", re.IGNORECASE)
_WHO = "student", "lms_id", "section"


@dataclass(frozen=True)
class _Cell:
    points: float
    sheet: str
    place: str  # for messages


@dataclass
class Sheets:
    """What all the sheets say. Students go by their keys, and questions by their ids."""

    marks: dict[tuple[str, str], _Cell] = field(default_factory=dict)
    empty: set[tuple[str, str, str]] = field(default_factory=set)  # key, id and sheet
    comments: dict[str, dict[str, str]] = field(default_factory=dict)  # key -> text -> sheet
    listed: set[str] = field(default_factory=set)  # all who have a row
    meanings: dict[str, Any] = field(default_factory=dict)  # of each sheet's columns and rows


def add_sheet(record: Record, listed: set[str]) -> Path | None:
    """Write empty rows, in a new file, for those in no sheet yet. No sheet is ever rewritten."""
    written = [question for question in record.questions if not question.automatic]
    students = [student for student in record.students() if student.key not in listed]
    if not students:
        return None
    used = {path.stem.lower() for path in record.out.iterdir()}
    stems = itertools.chain(["marks"], (f"marks-{i}" for i in itertools.count(2)))
    path = record.out / f"{next(stem for stem in stems if stem not in used)}.csv"
    who = _WHO[: 3 if any(student.section for student in students) else 2]
    columns = [*(question.name for question in written), "comment"]
    rows = [[*_identity(s)[: len(who)], *[""] * len(columns)] for s in students]
    meaning = {
        "columns": {question.name.lower(): question.id for question in written},
        "rows": {_row_name(_identity(student)): student.key for student in students},
    }
    record.set_fact("sheets", record.fact("sheets", {}) | {path.name: meaning})
    spreadsheets.save(path, [[*who, *columns], *rows])
    return path


def read(record: Record, students: list[Student], today: list[Question]) -> Sheets:
    """`today` has the homework's questions, which may differ from those in the record."""
    sheets = Sheets(meanings=record.fact("sheets", {}))
    owners = _Owners(students)
    for path in _paths(record.out):
        header, rows = spreadsheets.read(path)
        known = sheets.meanings.get(path.name, {})
        keys = dict(known.get("rows", {}))
        theirs = []
        for place, row in rows:
            identity = tuple(row.get(column, "") for column in _WHO)
            if key := keys.get(_row_name(identity)) or owners.find(identity):
                keys[_row_name(identity)] = key
                theirs.append((key, place, row))
            elif any(cell for c, cell in row.items() if c == "comment" or _is_question(c, today)):
                who = f"{identity[0]!r} with lms_id {identity[1] or 'blank'}"
                raise ValueError(f"{place}: no student is called {who}. See grades.csv.")
        columns = _columns(path, header, theirs, record, today)
        sheets.meanings[path.name] = {"columns": columns, "rows": keys}
        for key, place, row in theirs:
            sheets.listed.add(key)
            if comment := row.get("comment"):
                sheets.comments.setdefault(key, {})[comment] = path.name
            elif "comment" in row:
                sheets.empty.add((key, COMMENT, path.name))
            for name, id in columns.items():
                if not row[name]:
                    sheets.empty.add((key, id, path.name))
                    continue
                where = f"{place}, column {name}"
                cell = _Cell(_number(row[name], where), path.name, where)
                if (other := sheets.marks.setdefault((key, id), cell)).points != cell.points:
                    twice = f"give {row['student']} two marks for {name}"
                    raise ValueError(f"{where} and {other.place} {twice}")
    return sheets


def take_in(
    record: Record, sheets: Sheets, before: list[Question], seen: dict[str, dict[str, str]]
) -> list[str]:
    """Turn the cells that have changed into marks. Returns what the instructor is told.

    They were typed against the questions `before` this run. `seen` has the digests of the answers
    that the marker could see, for the students whose copy this run has replaced.
    """
    last: dict[str, dict[str, Any]] = defaultdict(dict, record.fact("cells", {}))
    changed = {
        (key, id): cell
        for (key, id), cell in sheets.marks.items()
        if last[key].get(id, [None])[0] != cell.points
    }
    today = {question.id: question.points for question in record.questions + record.retired}
    worth = today | {question.id: question.points for question in before}
    for (_, id), cell in changed.items():  # a mark above the old points shows a marker who knew
        if cell.points > worth.setdefault(id, cell.points):
            worth[id] = max(worth[id], today.get(id, 0))
    for (key, id), cell in changed.items():
        if cell.points > worth[id]:
            problem = f"{cell.points:g} is more than the question's {worth[id]:g} points"
            raise ValueError(f"{cell.place}: {problem}")
        grade = record.grade(key)
        mark = grade.mark(id)
        if mark.points not in (None, cell.points, last[key].get(id, [None])[0]):
            raise ValueError(
                f"{cell.place} gives {grade.student.label} {cell.points:g}, and `slt mark` has "
                f"{mark.points:g}. Empty the cell, or make the two agree."
            )
        if (mark.points, mark.out_of) != (cell.points, worth[id]):
            digest = seen.get(key, grade.student.digests).get(id, "")
            new = Mark(cell.points, mark.comment, "", worth[id], digest, mark.version + 1)
            record.add(key, id, new)
    said = _take_back(record, sheets, last)
    for (key, id), cell in sheets.marks.items():
        last[key][id] = cell.points, cell.sheet
    for key, comments in sheets.comments.items():
        last[key][COMMENT] = None, next(iter(comments.values()))
        record.save(replace(record.student(key), comment="\n".join(comments)))
    record.set_fact("cells", last)
    record.set_fact("sheets", sheets.meanings)
    return [f"Took in {len(changed)} mark{'s' * (len(changed) > 1)} from the sheets."] * bool(
        changed
    ) + said


def _take_back(record: Record, sheets: Sheets, last: dict[str, dict[str, Any]]) -> list[str]:
    """An emptied cell takes its mark back. A sheet, row or column that has gone takes nothing."""
    said = []
    for key, cells in last.items():
        for id, (points, sheet) in list(cells.items()):
            if (key, id) in sheets.marks:
                continue
            if sheet == "":  # format 1 did not say which
                sheet = next((s for s in sheets.meanings if (key, id, s) in sheets.empty), None)
            if (key, id, sheet) not in sheets.empty:
                cells[id] = points, None  # so that a fresh sheet of that name takes nothing either
                continue
            del cells[id]
            grade = record.grade(key)
            if id == COMMENT:
                record.save(replace(grade.student, comment=""))
            elif (mark := grade.mark(id)).points == points:
                record.add(key, id, replace(mark, points=None, version=mark.version + 1))
                said.append(f"{grade.student.label}: a mark of {points:g} has gone from {sheet}.")
    return said


def _paths(out: Path) -> list[Path]:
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


def _columns(
    path: Path,
    header: list[str],
    rows: list[tuple[str, str, dict[str, str]]],
    record: Record,
    today: list[Question],
) -> dict[str, str]:
    """Each column's question. A heading keeps the meaning it had when the sheet was written."""
    now = {question.name.lower(): question.id for question in today if not question.automatic}
    meanings = record.fact("sheets", {})
    own = [meanings[path.name]["columns"]] if path.name in meanings else []
    earlier = own or [meaning["columns"] for meaning in meanings.values()]
    named = [n for n in header if n in now or any(n in columns for columns in earlier)]
    for name in header:
        if header.count(name) > 1 or (name not in named and _is_question(name, today)):
            allowed = ", ".join(["student", "lms_id", *now, "comment"])
            raise ValueError(f"{path} has a column {name!r}: it may have {allowed}, once each")
        if name not in (*named, *_WHO, "comment"):
            print(f"Not reading the column {name!r} of {path}.")
    if own and named == list(own[0]):
        return own[0]
    # The headings are new or were edited. Of their readings, we want the one that moves no mark.
    readings = {tuple(map(each.get, named)) for each in [now, *(now | old for old in earlier)]}
    readings = {ids for ids in readings if None not in ids and len(set(ids)) == len(ids)}
    if len(readings) > 1:
        last = record.fact("cells", {})

        def agreement(ids: tuple[str | None, ...]) -> int:
            return sum(
                last.get(key, {}).get(id, [None])[0] == _number(row[name], place)
                for key, place, row in rows
                for name, id in zip(named, ids, strict=True)
                if row[name]
            )

        best = max(map(agreement, readings))
        readings = {ids for ids in readings if agreement(ids) == best}
    if len(readings) != 1:
        raise ValueError(
            f"questions were renamed, and the headings of {path} could be the old names or the "
            "new. Undo the change to them, or move the sheet away and enter its marks in a new one."
        )
    return dict(zip(named, map(str, readings.pop()), strict=True))


class _Owners:
    """Finds a row's student. The id and the section are needed only between namesakes."""

    def __init__(self, students: list[Student]) -> None:
        self._named: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            for name in dict.fromkeys([student.name, *student.former_names]):
                self._named[_bare(name)].append(student)

    def find(self, identity: tuple[str, ...]) -> str | None:
        name, lms_id, section = map(_bare, identity)
        possible = [
            student
            for student in self._named[name]
            if lms_id in ("", student.lms_id) and section in ("", _bare(student.section))
        ]
        exact = [s for s in possible if _row_name(_identity(s)) == _row_name(identity)]
        return found[0].key if len(found := exact or possible) == 1 else None


def _is_question(heading: str, questions: list[Question]) -> bool:
    return bool(re.match(r"q\d", heading)) or any(heading == q.name.lower() for q in questions)


def _identity(student: Student) -> tuple[str, ...]:
    return student.name, student.lms_id, student.section


def _row_name(identity: tuple[str, ...]) -> str:
    return "\t".join(map(_bare, identity))


def _bare(text: str) -> str:
    """A spreadsheet may keep the apostrophe that we put before some names, or drop it."""
    return plain(text).lstrip("'")


def _number(text: str, place: str) -> float:
    if not re.fullmatch(r"\+?(\d+[.,]?\d*|[.,]\d+)(E[-+]\d+)?", text):
        raise ValueError(f"{place}: {text!r} is not a mark. Give a number, from 0 up.")
    return float(text.replace(",", "."))

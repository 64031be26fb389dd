"""`upload.csv`: the final scores, in the form of the instructor's own export from the LMS."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from slt_helpers.course.files import write

from ..record.database import Record
from ..record.results import PENALTY, Grade
from . import lms_exports, moodle_uploads
from .gradebook_matching import Match, match_students
from .lms_csv import read_export
from .lms_exports import Export, Row
from .real_names import name_grades

UPLOAD = "upload.csv"
COMMENTS_UPLOAD = "upload-comments.csv"  # for Moodle only
_MOST_NAMED = 20  # students who are not final yet
_ROUNDING = 0.0051  # An export rounds to two decimal places.
# The delimiters that these systems import. They take only UTF-8.
_DELIMITERS = {"canvas": ",;", "moodle": ","}

# The lists of students that are printed after an upload is written.
_LISTS = {
    "provisional": "Not final yet, so left out: {}.",
    "late": "Late, and in the upload with no penalty: {}. Give one in `slt mark`, or 0 to excuse "
    "them, unless the LMS takes off its own.",
    "withdrawn": "An earlier upload.csv had a score for these, and this one has none. If you "
    "uploaded it, the LMS shows that old score until you upload a final one: {}.",
    "zero": f"These scored 0, which some releases of Moodle skip. So {UPLOAD} has "
    f"{moodle_uploads.ZERO}, which Moodle stores as 0: {{}}.",
    "replaced": "These get a score in place of another that is in the export: {}.",
    "exempt": "Excused or not assigned in Canvas, so left as they are: {}.",
    "absent": "In the gradebook, with no submission: {}.",
    "unknown": "Graded, but not found in the gradebook: {}. Export it again for the whole class, "
    "with names and logins, or enter their scores by hand. If a file's name misled, grade it with "
    "--student NAME, and --remove its old row, whose marks do not follow.",
    "anonymous": "Canvas hides who these are, and imports no grade while it does: {}. Enter their "
    "scores in SpeedGrader.",
    "ambiguous": "Left out, because a name fits more than one student or row: {}. Enter their "
    "scores by hand, or remove any student who is in the class twice.",
}


def remember(record: Record, file: Path, column: str) -> None:
    """Check the export, and keep it in the record for every later `write_upload`."""
    try:
        upload = record.out / UPLOAD
        may_be_ours = upload.exists() and (file.name == UPLOAD or file.samefile(upload))
        text, encoding = read_export(file)
        if may_be_ours and text.encode(encoding) == upload.read_bytes():
            raise ValueError("it is the upload that slt grade wrote. Give the LMS's own export.")
        export = lms_exports.read(text)
        title = export.table.header[export.column(column).index]
    except ValueError as error:
        raise ValueError(f"{file} cannot be the gradebook: {error}") from None
    saved = datetime.fromtimestamp(file.stat().st_mtime).strftime("%Y-%m-%d %H:%M")
    with record.together():
        before = record.fact("gradebook", {})
        if before.get("column") != title:
            record.set_fact("uploaded rows", [])
        elif before["text"] != text:
            _renumber_uploaded_rows(record, lms_exports.read(before["text"]), export)
        fact = {"text": text, "encoding": encoding, "column": title, "saved": saved}
        record.set_fact("gradebook", fact)


def _renumber_uploaded_rows(record: Record, old: Export, new: Export) -> None:
    """Find, in a new export, the rows to which an earlier upload gave a score."""
    uploaded = [old.rows[i] for i in record.fact("uploaded rows", [])]
    students = {row.lms_id or row.label for row in uploaded}
    numbers = [i for i, row in enumerate(new.rows) if (row.lms_id or row.label) in students]
    record.set_fact("uploaded rows", numbers)


def canvas_rows(record: Record) -> dict[str, Row]:
    """Return the rows of a Canvas export by user's id, or {}. They are shared: do not change them.

    They give the full name, where a file from Canvas says only "diazana".
    """
    fact = record.fact("gradebook")
    return _canvas_rows(fact["text"]) if fact else {}


@lru_cache(maxsize=1)
def _canvas_rows(text: str) -> dict[str, Row]:
    export = lms_exports.read(text)
    return {row.lms_id: row for row in export.rows if export.lms == "canvas"}


def shorten_list(labels: list[str]) -> list[str]:
    """Return the names of the students who are not final, or only their number if it is large."""
    if len(labels) <= _MOST_NAMED:
        return labels
    return [f"{len(labels)} students, whom grades.csv lists"]


def write_upload(record: Record) -> list[str]:
    """Write the upload if an export is remembered, and return messages on who is in it.

    An LMS takes every cell of an upload for today's value, and may clear a grade for an empty one.
    So the upload has only the rows with a final score, and no grade but ours.
    """
    with record.together():
        fact = record.fact("gradebook")
        if fact is None:
            return []
        export = lms_exports.read(fact["text"])
        column = export.column(fact["column"])
        lists: dict[str, list[str]] = defaultdict(list)
        scored = _fill_scores(export, column.index, record, lists)
        rows = [row for row, _ in scored]
        lists["withdrawn"] = [row.label for row in _track_withdrawn(record, export, rows)]
        write(record.out / UPLOAD, _encode(export, rows, [column.index], fact["encoding"]))
        on_comments = _write_comments(record, export, column.index, scored)

    most = sum(question.points for question in record.questions)
    messages = [
        f"{UPLOAD} has a score for {len(rows)} of the gradebook's {len(export.rows)} students, "
        f"in the column {fact['column']!r}."
    ]
    if column.most and _differs(column.most, most):
        messages.append(
            f"That column is out of {column.most}, but {record.homework} is out of {most:g}, and "
            "the scores are not rescaled. Change the maximum in the LMS before you upload."
        )
    for name, text in _LISTS.items():
        if lists[name]:
            messages.append(text.format("; ".join(lists[name])))
    messages += on_comments
    if _delimiter(export) == "\t":
        messages.append("When you upload it, choose Tab as the delimiter.")
    return [_printable(message) for message in messages]


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _track_withdrawn(record: Record, export: Export, uploaded: list[Row]) -> list[Row]:
    """Remember the rows of this upload. Return those that only an earlier upload had."""
    identities = {id(row) for row in uploaded}
    now = {i for i, row in enumerate(export.rows) if id(row) in identities}
    ever = now | set(record.fact("uploaded rows", []))
    record.set_fact("uploaded rows", sorted(ever))
    return [export.rows[i] for i in sorted(ever - now)]


def _write_comments(
    record: Record, export: Export, column: int, scored: list[tuple[Row, Grade]]
) -> list[str]:
    """Write the comments for Moodle, if there are any, and return a message about them.

    They have a file of their own, because Moodle replaces the comment of every row in a file that
    has the column. It needs the column of grades too, and skips an empty cell there.
    """
    path = record.out / COMMENTS_UPLOAD
    if export.comments is None:
        path.unlink(missing_ok=True)
        return []
    commented = set(record.fact("commented participants", []))
    rows = []
    for row, grade in scored:
        exported = row.cells[export.comments]
        merged = moodle_uploads.merge_comments(exported, grade, record.homework)
        if merged != exported or row.lms_id in commented:  # A comment may have been taken back.
            row.cells[export.comments] = merged
            row.cells[column] = ""
            rows.append(row)
            commented.add(row.lms_id)
    record.set_fact("commented participants", sorted(commented))
    if not rows:
        path.unlink(missing_ok=True)
        return []
    write(path, _encode(export, rows, [column, export.comments], "utf-8"))
    return [
        f"{COMMENTS_UPLOAD} has the comments for {len(rows)} of them. It replaces any comment that "
        f"was typed into Moodle for one of those after {record.fact('gradebook')['saved']}, when "
        "the export was saved."
    ]


def _encode(export: Export, rows: list[Row], columns: list[int], encoding: str) -> bytes:
    """Return a file with these rows and columns, and the columns that the LMS needs beside them.

    It is in a form that the LMS reads, even if a spreadsheet saved the export in another.
    """
    kept = sorted({*export.needed, *columns})
    table = replace(
        export.table,
        header=[export.table.header[i] for i in kept],
        rows=[[row.cells[i] for i in kept] for row in rows],
        delimiter=_delimiter(export),
    )
    return table.text().encode("utf-8" if export.lms in _DELIMITERS else encoding)


def _delimiter(export: Export) -> str:
    """Return the export's own delimiter, or a comma if its LMS cannot import that one."""
    own = export.table.delimiter
    return own if own in _DELIMITERS.get(export.lms, own) else ","


def _fill_scores(
    export: Export, column: int, record: Record, lists: dict[str, list[str]]
) -> list[tuple[Row, Grade]]:
    """Put the final scores into the column, and add to `lists`. Return the rows that got one."""
    grades = record.grades()
    decimal_mark = export.decimal_mark
    matches = match_students(export, [grade.student for grade in grades])
    filled: dict[int, Grade] = {}  # by the `id` of the row
    for grade in name_grades(record, grades):
        found = matches[grade.student.key]
        if not grade.final:
            lists["provisional"].append(grade.student.label)
        if not found.sure:
            reason, text = _explain_unmatched(grade, found)
            lists[reason].append(text)
        elif grade.final and grade.score is not None:
            score = _format_points(grade.score).replace(".", decimal_mark)
            for row in found.rows:
                old = row.cells[column].strip()
                if export.lms == "canvas" and old.upper() in ("EX", "N/A"):
                    lists["exempt"].append(f"{row.label}, who scored {score}")
                    continue
                if re.match(r"\d", old) and _differs(old, grade.score):
                    lists["replaced"].append(f"{row.label}, {score} for {old}")
                row.cells[column] = score
                if export.lms == "moodle" and grade.score == 0:
                    row.cells[column] = moodle_uploads.ZERO.replace(".", decimal_mark)
                    lists["zero"].append(row.label)
                moodle_uploads.set_time_of_grading(export, row)
                filled[id(row)] = grade
            unpenalized = grade.student.late and grade.mark(PENALTY).points is None
            if unpenalized and any(id(row) in filled for row in found.rows):
                lists["late"].append(grade.student.label)
    lists["provisional"] = shorten_list(lists["provisional"])
    claimed = {id(row) for found in matches.values() for row in found.rows}
    lists["absent"] = [row.label for row in export.rows if id(row) not in claimed]
    return [(row, filled[id(row)]) for row in export.rows if id(row) in filled]


def _explain_unmatched(grade: Grade, found: Match) -> tuple[str, str]:
    """Return the name of the list for a student who has no certain row, and their entry in it."""
    student = grade.student
    text = grade.student.label
    if grade.final and grade.score is not None:
        text += f", who scored {_format_points(grade.score)}"
    if found.rows:
        return "ambiguous", f"{text}, may be {' or '.join(row.label for row in found.rows[:5])}"
    hidden = student.lms == "canvas" and student.lms_id.startswith("anon")
    return "anonymous" if hidden else "unknown", text


def _format_points(score: float) -> str:
    return f"{score:.4f}".rstrip("0").rstrip(".")


def _differs(text: str, number: float) -> bool:
    """Return whether a cell is not this number. Its last point or comma is the decimal mark."""
    digits = re.sub(r"[.,](?=.*[.,])", "", text).replace(",", ".")
    return not re.fullmatch(r"\d+\.?\d*", digits) or abs(float(digits) - number) > _ROUNDING

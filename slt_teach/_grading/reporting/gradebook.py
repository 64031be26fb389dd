"""`upload.csv`: the instructor's own export from the LMS, with the final scores filled in."""

import html
import re
from collections import defaultdict
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from slt_helpers.course.files import write

from ..record.database import Record
from ..record.results import COMMENT, PENALTY, TOTAL, Grade
from . import lms_exports
from .gradebook_matching import Match, match_students
from .lms_csv import read_export
from .lms_exports import Export, Row

UPLOAD = "upload.csv"
_MOST_NAMED = 20  # students who are not final yet
_ROUNDING = 0.0051  # An export rounds to two decimal places.
# The delimiters that these systems import. They take only UTF-8.
_DELIMITERS = {"canvas": ",;", "moodle": ","}

# The lists of students that are printed after an upload is written.
_LISTS = {
    "provisional": "Not final yet, so left out: {}.",
    "late": "Late, and in the upload with no penalty: {}. Give one in `slt mark`, or 0 to excuse "
    "them, unless the LMS takes off its own.",
    "withdrawn": "An earlier upload.csv had a score for these, and this one has no row, so that "
    "the LMS keeps what it has: {}.",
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
        if (before.get("text"), before.get("column")) != (text, title):
            record.set_fact("uploaded rows", [])
        fact = {"text": text, "encoding": encoding, "column": title, "saved": saved}
        record.set_fact("gradebook", fact)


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

    An LMS may take an empty cell as an order to clear a grade. So a row with no final score stays
    as it was exported, unless an earlier upload may have changed it: then it is left out.
    """
    with record.together():
        fact = record.fact("gradebook")
        if fact is None:
            return []
        export = lms_exports.read(fact["text"])
        column = export.column(fact["column"])
        lists: dict[str, list[str]] = defaultdict(list)
        filled = _fill_scores(export, column.index, record, lists)

        now = {i for i, row in enumerate(export.rows) if id(row) in filled}
        ever = now | set(record.fact("uploaded rows", []))
        record.set_fact("uploaded rows", sorted(ever))
        withdrawn = [export.rows[i] for i in sorted(ever - now)]
        lists["withdrawn"] = [row.label for row in withdrawn]
        dropped = {id(row.cells) for row in withdrawn}
        export.table.rows = [cells for cells in export.table.rows if id(cells) not in dropped]
        write(record.out / UPLOAD, _encode(export, fact["encoding"]))

    most = sum(question.points for question in record.questions)
    messages = [
        f"{UPLOAD} has a score for {len(now)} of the gradebook's {len(export.rows)} students, "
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
    messages.append(
        f"Its other cells are those of the export saved on {fact['saved']}. If any grade has "
        "changed in the LMS since then, give a new export, or the upload may undo that change."
    )
    if export.table.delimiter == "\t":
        messages.append("When you upload it, choose Tab as the delimiter.")
    return [_printable(message) for message in messages]


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _encode(export: Export, encoding: str) -> bytes:
    """Return the file in a form that its LMS reads, even if a spreadsheet saved it in another."""
    if export.lms in _DELIMITERS:
        encoding = "utf-8"
        if export.table.delimiter not in _DELIMITERS[export.lms]:
            export.table.delimiter = ","
    return export.table.text().encode(encoding)


def _fill_scores(
    export: Export, column: int, record: Record, lists: dict[str, list[str]]
) -> set[int]:
    """Put the final scores into the column, and add to `lists`. Return each filled row's `id`."""
    grades = record.grades()
    decimal_mark = export.decimal_mark
    homework = record.homework
    matches = match_students(export, [grade.student for grade in grades])
    filled = set()
    for grade in grades:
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
                _fill_moodle_cells(export, row, grade, homework)
                filled.add(id(row))
            unpenalized = grade.student.late and grade.mark(PENALTY).points is None
            if unpenalized and any(id(row) in filled for row in found.rows):
                lists["late"].append(grade.student.label)
    lists["provisional"] = shorten_list(lists["provisional"])
    claimed = {id(row) for found in matches.values() for row in found.rows}
    lists["absent"] = [row.label for row in export.rows if id(row) not in claimed]
    return filled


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


def _fill_moodle_cells(export: Export, row: Row, grade: Grade, homework: str) -> None:
    """Fill in the row's time of grading and its feedback comments, if the export has them."""
    if export.modified is not None:
        # Moodle skips a row whose grade is newer than this time. It reads "-", and a date in any
        # language but English, as 1970, so without this it would skip whoever has a grade already.
        row.cells[export.modified] = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S +0000")
    if export.comments is not None:
        # Moodle shows the cell as HTML. The heading keeps a comment from being read as a formula,
        # and tells our earlier text in a later export from what was typed into Moodle.
        heading = f"Comments on {html.escape(homework)}:"
        typed = row.cells[export.comments].partition(heading)[0].rstrip().removesuffix("<br>")
        ours = _comment_lines(grade)
        if ours or heading in row.cells[export.comments]:
            lines = [typed] if typed else []
            if ours:
                lines += [heading, *ours]
            row.cells[export.comments] = "<br>".join(lines)


def _comment_lines(grade: Grade) -> list[str]:
    """Return the lines of all the comments to a student, as HTML. A repeated one is given once."""
    comments = [(f"{q.name}: ", grade.mark(q.id).comment) for q in grade.questions]
    comments += [("", grade.mark(item).comment) for item in (TOTAL, PENALTY, COMMENT)]
    comments.append(("", grade.student.comment))
    texts = [prefix + text for prefix, text in dict.fromkeys(comments) if text.strip()]
    return html.escape("\n".join(texts)).splitlines()


def _format_points(score: float) -> str:
    return f"{score:.4f}".rstrip("0").rstrip(".")


def _differs(text: str, number: float) -> bool:
    """Return whether a cell is not this number. Its last point or comma is the decimal mark."""
    digits = re.sub(r"[.,](?=.*[.,])", "", text).replace(",", ".")
    return not re.fullmatch(r"\d+\.?\d*", digits) or abs(float(digits) - number) > _ROUNDING

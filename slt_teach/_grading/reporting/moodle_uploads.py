"""What Moodle needs beyond a score in a cell: a time of grading, a form for zero, and comments."""

import html
from datetime import UTC, datetime

from ..record.results import COMMENT, PENALTY, TOTAL, Grade
from .lms_exports import Export, Row

# The releases that allow several markers take a grade of 0 for no grade, and silently skip it.
# Every release stores five decimal places, so this number is imported, and is stored as 0.
ZERO = "0.000001"


def set_time_of_grading(export: Export, row: Row) -> None:
    """Set the row's "Last modified (grade)" to now, if the export has that column.

    Moodle skips a row whose grade is newer than this time. It reads "-", and a date in any
    language but English, as 1970, so without this it would skip whoever has a grade already.
    """
    if export.modified is not None:
        row.cells[export.modified] = datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%S +0000")


def merge_comments(exported: str, grade: Grade, homework: str) -> str:
    """Return a cell of feedback comments: what was typed into Moodle, and then the marker's.

    Moodle shows the cell as HTML. The heading keeps a comment from being read as a formula, and
    tells our earlier text in a later export from what was typed into Moodle.
    """
    heading = f"Comments on {html.escape(homework)}:"
    ours = _comment_lines(grade)
    if not ours and heading not in exported:
        return exported
    typed = exported.partition(heading)[0].rstrip().removesuffix("<br>")
    lines = [typed] if typed else []
    if ours:
        lines += [heading, *ours]
    return "<br>".join(lines)


def _comment_lines(grade: Grade) -> list[str]:
    """Return the lines of all the comments to a student, as HTML. A repeated one is given once."""
    comments = [(f"{q.name}: ", grade.mark(q.id).comment) for q in grade.questions]
    comments += [("", grade.mark(item).comment) for item in (TOTAL, PENALTY, COMMENT)]
    comments.append(("", grade.student.comment))
    texts = [prefix + text for prefix, text in dict.fromkeys(comments) if text.strip()]
    return html.escape("\n".join(texts)).splitlines()

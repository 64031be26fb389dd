"""The requests that write: marks, one at a time or many at once, and the reports.

The arguments after `record` and `names` come from the page, under the same names.
"""

import re
from collections.abc import Callable
from contextlib import suppress

from .._grading.record.database import Conflict, Record
from .._grading.record.results import ELSEWHERE, PENALTY, Grade
from .names import MASK, Names
from .progress import has_old_comment, was_read
from .views import HIDING, Json, describe_mark

Reports = Callable[[], list[str]]  # writes them, and returns what the instructor is told


def print_lines(*lines: str) -> None:
    with suppress(OSError):  # the terminal may be closed
        print(*lines, sep="\n", flush=True)


def write_reports(reports: Reports, _: Record, names: Names) -> Json:
    """Write the reports. With names hidden, the messages go only to the terminal."""
    try:
        lines = reports()
        written = True
    except (ValueError, OSError) as error:
        written = False
        lines = [str(error)]
    if names.hidden:
        print_lines(*lines)
        lines = ["The details are in the terminal, since they may name students."]
    return {"written": written, "lines": lines}


def remember_hiding(record: Record, names: Names) -> Json:
    """Store whether names are hidden, for the tabs that are opened later."""
    record.set_fact(HIDING, names.hidden)
    return {}


def save_mark(
    record: Record,
    names: Names,
    student: str,
    item: str,
    points: str,
    comment: str,
    reason: str,
    seen: Json,
) -> Json:
    """Save a mark, unless it or the work has changed since the marker saw it.

    `seen` is what `describe_mark` sent to the page. Return whether the mark is `saved`, and as
    `entry` the mark as it now stands.
    """
    number = _parse_points(points) if points.strip() else None
    with record.together():
        students = record.cached_students()
        grade = record.grade(students[names.index_of(students, student)].key)
        mark = grade.mark(item)
        now = describe_mark(names, grade, item)
        comment = _unmask(names, grade, comment, mark.comment)
        reason = _unmask(names, grade, reason, mark.reason)
        if seen["worth"] != now["worth"] or seen.get("late", False) != now["seen"]["late"]:
            return {"saved": False, "entry": now}
        # There is nothing to store if this very mark is already given for this very work.
        stored_points = None if now["in_doubt"] else now["points"]
        is_same_mark = (number, comment, reason) == (stored_points, mark.comment, mark.reason)
        is_same_work = seen["digest"] == mark.digest == now["seen"]["digest"]
        if is_same_mark and is_same_work and not now["unconfirmed"]:
            return {"saved": True, "entry": now}
        try:
            _put(record, grade, item, number, comment, reason, seen)
        except Conflict:
            return {"saved": False, "entry": now}
        return {"saved": True, "entry": describe_mark(names, record.grade(grade.student.key), item)}


def mark_blanks(record: Record, names: Names, agreed: list[list[str]] | None = None) -> Json:
    """List the answers that are surely blank and have no mark, or give 0 to those `agreed` on."""
    sure = []
    doubtful = 0
    with record.together():
        for grade in record.grades():
            student = grade.student
            for question in grade.unmarked:
                if question.automatic or record.answer(student.key, question.id):
                    continue
                blank = question.id in student.blank and question.id not in student.lacks
                may_be_elsewhere = not was_read(student) or record.answer(student.key, ELSEWHERE)
                if blank and not may_be_elsewhere and not has_old_comment(grade, question.id):
                    sure.append((grade, question.id))
                else:
                    doubtful += 1
        return _mark_many(record, names, sure, agreed, lambda _: 0) | {"doubtful": doubtful}


def penalize_late(
    record: Record,
    names: Names,
    agreed: list[list[str]] | None = None,
    amount: str = "",
    comment: str = "",
) -> Json:
    """List the late students who have no penalty, not even 0, or give one to those `agreed` on."""

    def penalty(grade: Grade) -> float:
        if not amount.strip().endswith("%"):
            return _parse_points(amount)
        return round(_parse_points(amount.strip()[:-1]) * grade.most / 100, 4)

    with record.together():
        grades = [g for g in record.grades() if g.student.late and g.mark(PENALTY).points is None]
        return _mark_many(record, names, [(g, PENALTY) for g in grades], agreed, penalty, comment)


def _mark_many(
    record: Record,
    names: Names,
    places: list[tuple[Grade, str]],
    agreed: list[list[str]] | None,
    points: Callable[[Grade], float],
    comment: str = "",
) -> Json:
    """Give `points` to those of `places` that the marker has `agreed` to, and return those.

    A place is a student and an item. If `agreed` is None, return them all and change nothing.
    """
    wanted = {tuple(place) for place in agreed or []}
    found = []
    for grade, item in places:
        now = describe_mark(names, grade, item)
        mark = grade.mark(item)
        if (now["student"], item) in wanted:
            text = mark.comment or comment.strip()
            _put(record, grade, item, points(grade), text, mark.reason, now["seen"])
        elif agreed is not None:
            continue
        found.append(now)
    return {"entries": found}


def _put(
    record: Record,
    grade: Grade,
    item: str,
    points: float | None,
    comment: str,
    reason: str,
    seen: Json,
) -> None:
    key = grade.student.key
    record.put(key, item, points, comment, reason, version=seen["version"], digest=seen["digest"])


def _parse_points(typed: str) -> float:
    typed = typed.strip()[:100]
    if not re.fullmatch(r"\d+[.,]?\d*|[.,]\d+", typed):
        raise ValueError(f'"{typed}" is not a number of points: type one such as 4, 2.5 or 2,5')
    return float(typed.replace(",", "."))


def _unmask(names: Names, grade: Grade, typed: str, stored: str) -> str:
    """Return the text to store. If it came back with a hidden name, that is the stored text."""
    if MASK not in typed:
        return typed.strip()
    if typed.strip() != names.masked(grade.student, stored).strip():
        raise ValueError(f"{MASK} stands for a hidden name: take it out, or show names to edit")
    return stored

"""Marks, one at a time or many at once, and the reports that follow from them."""

import re
from collections.abc import Callable
from contextlib import suppress

from .._grading.record.database import Conflict, Record
from .._grading.record.results import ELSEWHERE, PENALTY, Grade
from .names import MASK, Names
from .views import HIDING, Json, entry, was_read

Reports = Callable[[], list[str]]  # writes them, and returns what the instructor is told


def say(*lines: str) -> None:
    with suppress(OSError):  # the terminal may be closed
        print(*lines, sep="\n", flush=True)


def report(reports: Reports, _: Record, names: Names) -> Json:
    """What the writer says may name students, so with names hidden it goes to the terminal."""
    try:
        written = True
        lines = reports()
    except (ValueError, OSError) as error:
        written = False
        lines = [str(error)]
    if names.hidden:
        say(*lines)
        lines = ["The details are in the terminal, since they may name students."]
    return {"written": written, "lines": lines}


def hide(record: Record, names: Names) -> Json:
    record.set_fact(HIDING, names.hidden)
    return {}


def save(
    record: Record,
    names: Names,
    student: str,
    item: str,
    points: str,
    comment: str,
    reason: str,
    seen: Json,
) -> Json:
    """The mark as it now stands, which is somebody else's if it was not `saved`."""
    number = _number(points) if points.strip() else None
    with record.together():
        students = record.roll()
        grade = record.grade(students[names.place(students, student)].key)
        mark = grade.mark(item)
        now = entry(names, grade, item)
        comment = _whole(names, grade, comment, mark.comment)
        reason = _whole(names, grade, reason, mark.reason)
        if seen["worth"] != now["worth"]:
            return {"saved": False, "entry": now}
        try:
            _put(record, grade, item, number, comment, reason, seen)
        except Conflict:
            agreed = (number, comment, reason) == (now["points"], mark.comment, mark.reason)
            return {
                "saved": agreed and seen["digest"] == mark.digest == now["seen"]["digest"],
                "entry": now,
            }
        return {"saved": True, "entry": entry(names, record.grade(grade.student.key), item)}


def blanks(record: Record, names: Names, agreed: list[list[str]] | None = None) -> Json:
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
                if blank and was_read(student) and not record.answer(student.key, ELSEWHERE):
                    sure.append((grade, question.id))
                else:
                    doubtful += 1
        return _many(record, names, sure, agreed, lambda _: 0) | {"doubtful": doubtful}


def late(
    record: Record,
    names: Names,
    agreed: list[list[str]] | None = None,
    amount: str = "",
    comment: str = "",
) -> Json:
    """List the late students who have no penalty, not even 0, or give one to those `agreed` on."""

    def penalty(grade: Grade) -> float:
        if not amount.strip().endswith("%"):
            return _number(amount)
        return round(_number(amount.strip()[:-1]) * grade.most / 100, 4)

    with record.together():
        grades = [g for g in record.grades() if g.student.late and g.mark(PENALTY).points is None]
        return _many(record, names, [(g, PENALTY) for g in grades], agreed, penalty, comment)


def _many(
    record: Record,
    names: Names,
    places: list[tuple[Grade, str]],
    agreed: list[list[str]] | None,
    points: Callable[[Grade], float],
    comment: str = "",
) -> Json:
    """Only what the marker agreed to, and still qualifies, is changed."""
    wanted = {tuple(place) for place in agreed or []}
    found = []
    for grade, item in places:
        now = entry(names, grade, item)
        mark = grade.mark(item)
        if (now["student"], item) in wanted:
            said = mark.comment or comment.strip()
            _put(record, grade, item, points(grade), said, mark.reason, now["seen"])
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


def _number(typed: str) -> float:
    if not re.fullmatch(r"\d+[.,]?\d*|[.,]\d+", typed := typed.strip()[:100]):
        raise ValueError(f'"{typed}" is not a number of points: type one such as 4, 2.5 or 2,5')
    return float(typed.replace(",", "."))


def _whole(names: Names, grade: Grade, typed: str, stored: str) -> str:
    """A text that was shown with its student's name hidden is never stored so."""
    if MASK not in typed:
        return typed.strip()
    if typed.strip() != names.masked(grade.student, stored).strip():
        raise ValueError(f"{MASK} stands for a hidden name: take it out, or show names to edit")
    return stored

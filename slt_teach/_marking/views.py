"""What the page shows. With names hidden, none is sent to it."""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import Any

from .._grading.record.database import Record
from .._grading.record.results import (
    COMMENT,
    ELSEWHERE,
    GRADED,
    PENALTY,
    TOTAL,
    Grade,
    Question,
    Student,
)
from .._grading.reporting.markup import our_markdown
from . import seats
from .answers import answer, code
from .names import Names

Json = dict[str, Any]

HIDING = "marking hides names"  # a fact: whether a new tab starts with the names hidden
_UNREAD = "no_notebook", "too_large", "unreadable", "wrong_assignment"
_TITLES = {TOTAL: "Total", PENALTY: "Penalty", COMMENT: "Overall"}


def start(record: Record, _: Names) -> Json:
    return {
        "homework": record.homework,
        "hidden": record.fact(HIDING, False),
        "progress": _progress(record, record.grades()),
    }


def question(
    record: Record,
    names: Names,
    seat: str,
    item: str = "",
    student: str = "",
    onward: bool = False,
    likely: str = "",
) -> Json:
    """This student's answer, or if there is none or `onward`, the next that is still to do.

    Reading everybody's marks is slow, so the page asks for the `tally` afterwards. That tells it
    who is `likely` to be next, and here we need only check that this still holds.
    """
    if not item:
        item = next((row["item"] for row in _progress(record, record.grades()) if row["left"]), "")
    asked = next((q for q in record.questions if q.id == item and not q.automatic), None)
    students = names.in_order(record)
    if asked is None or not students:
        return whole_class(record, names, seat)

    handles = list(map(names.handle, students))
    taken = seats.taken(record.out, seat)
    view = {"view": "question", "item": item, "guide": _guide(asked)}
    if onward or not student:
        free = likely in handles and f"{likely} {item}" not in taken
        if not (free and _to_do(record.grade(students[handles.index(likely)].key), asked)):
            grades = names.grades(record)
            if not (likely := _following(names, grades, asked, student, taken)):
                seats.sit(record.out, seat, "")
                ends = {"previous": student or handles[-1], "next": handles[0]}
                return view | ends | {"progress": _progress(record, grades)}
        student = likely
    here = names.place(students, student)
    grade = record.grade(students[here].key)
    seats.sit(record.out, seat, f"{student} {item}")
    view |= _neighbours(handles, here)
    return view | {
        "student": _card(names, grade),
        "entry": entry(names, grade, item),
        "work": _work(record, names, grade, asked, {}),
        "elsewhere": answer(record, names, grade, ELSEWHERE),
    }


def tally(record: Record, names: Names, seat: str, item: str, student: str) -> Json:
    """What the rest of the class, and the other markers, mean for the answer that is open."""
    grades = names.grades(record)
    taken = seats.taken(record.out, seat)
    grade = grades[names.place([each.student for each in grades], student)]
    version = entry(names, grade, item)["seen"]["version"]
    asked = next(question for question in grade.questions if question.id == item)
    seats.sit(record.out, seat, f"{student} {item}")
    return {
        "progress": _progress(record, grades),
        "comments": _comments(names, grades, asked),
        "likely": _following(names, grades, asked, student, taken),
        "shared": f"{student} {item}" in taken,
        "version": version,
    }


def ahead(record: Record, names: Names, item: str, students: list[str]) -> Json:
    """Answers that may be wanted next, for the page to typeset while the marker reads."""
    keys = [each.key for each in record.roll() if names.handle(each) in students]
    return {"answers": [answer(record, names, record.grade(key), item) for key in keys]}


def student(
    record: Record, names: Names, seat: str, student: str, item: str = "", onward: bool = False
) -> Json:
    """All of one student's marks, or if `onward`, those of the next who needs attention."""
    grades = names.grades(record)
    here = names.place([grade.student for grade in grades], student)
    if onward:
        around = [(here + step) % len(grades) for step in range(1, len(grades) + 1)]
        here = next((i for i in around if _needs(grades[i])), here)
    grade = grades[here]
    seats.sit(record.out, seat, "")
    coded = code(record, names, grade)
    rows: list[Json] = [
        {"entry": entry(names, grade, q.id), "work": _work(record, names, grade, q, coded)}
        | {"guide": _guide(q), "automatic": q.automatic, "earned": grade.student.points.get(q.id)}
        for q in grade.questions
    ]
    return _neighbours([names.handle(each.student) for each in grades], here) | {
        "view": "student",
        "progress": _progress(record, grades),
        "item": item,
        "student": _card(names, grade),
        "notes": _notes(names, grade.student),
        "sum": round(sum(grade.points.values()), 4),
        "rows": rows + [{"entry": entry(names, grade, each)} for each in _TITLES],
        "elsewhere": answer(record, names, grade, ELSEWHERE),
    }


def whole_class(record: Record, names: Names, seat: str, student: str = "") -> Json:
    grades = names.grades(record)
    seats.sit(record.out, seat, "")
    return {
        "view": "class",
        "progress": _progress(record, grades),
        "chosen": student,
        "questions": [question.name for question in record.questions],
        "students": [
            _card(names, grade) | {"points": list(map(grade.points.get, _ids(grade)))}
            for grade in grades
        ],
    }


def leave(record: Record, _: Names, seat: str) -> Json:
    seats.sit(record.out, seat, "")
    return {}


def entry(names: Names, grade: Grade, item: str) -> Json:
    """A mark as the page edits it, with all that must still hold when it comes back."""
    mark = grade.mark(item)
    student = grade.student
    titles = _TITLES | {q.id: q.name for q in grade.questions}
    if item not in titles:
        raise ValueError(f"the homework no longer has the question {item!r}")
    worth = next((q.points for q in grade.questions if q.id == item), grade.most)
    return {
        "student": names.handle(student),
        "item": item,
        "title": titles[item],
        "worth": worth,
        "points": mark.points if item == PENALTY else mark.scaled(worth),
        "comment": names.shown(student, mark.comment),
        "reason": names.shown(student, mark.reason),
        "seen": {
            "version": mark.version,
            "digest": student.digests.get(item, ""),
            "worth": worth,
        },
        "unconfirmed": item in grade.unconfirmed,
        "unmarked": any(question.id == item for question in grade.unmarked),
    }


def was_read(student: Student) -> bool:
    return bool(student.file) and student.status not in _UNREAD


def _ids(grade: Grade) -> list[str]:
    return [question.id for question in grade.questions]


def _to_do(grade: Grade, question: Question) -> bool:
    """A notebook that could not be read has no answers: it waits for a total instead."""
    if grade.total is not None:
        return False
    mark = grade.mark(question.id)
    if mark.points is None:
        return was_read(grade.student) and question.id not in grade.student.points
    return question.id in grade.unconfirmed


def _following(
    names: Names, grades: list[Grade], question: Question, after: str, taken: set[str]
) -> str:
    """Who is next to do, or "". An answer that another marker has open comes last of all."""
    start = names.place([grade.student for grade in grades], after) + 1 if after else 0
    around = grades[start:] + grades[:start]
    waiting = [names.handle(grade.student) for grade in around if _to_do(grade, question)]
    return min(waiting, key=lambda handle: f"{handle} {question.id}" in taken, default="")


def _progress(record: Record, grades: list[Grade]) -> list[Json]:
    return [
        {"item": q.id, "title": q.name, "of": len(grades)}
        | {"left": sum(_to_do(grade, q) for grade in grades)}
        for q in record.questions
        if not q.automatic
    ]


def _neighbours(handles: list[str], here: int) -> Json:
    after = handles[(here + 1) % len(handles)]
    return {"place": here + 1, "of": len(handles), "previous": handles[here - 1], "next": after}


@lru_cache(maxsize=100)
def _guide(question: Question) -> dict[str, str]:
    solution, _, rubric = question.guide.partition("**Rubric.**")
    solution = solution.replace("**Solution.**", "", 1)
    parts = {"prompt": question.prompt, "solution": solution, "rubric": rubric}
    return {name: our_markdown(text.strip()) for name, text in parts.items()}


def _card(names: Names, grade: Grade) -> Json:
    student = grade.student
    return {
        "handle": names.handle(student),
        "label": names.label(student),
        "detail": names.detail(student),
        "late": student.late,
        "score": grade.score,
        "most": grade.most,
        "final": grade.final,
        "penalty": grade.mark(PENALTY).points,
        "needs": _needs(grade),
        "unmarked": [question.name for question in grade.unmarked if not question.automatic],
        "noted": bool(student.history or student.notes),
    }


def _needs(grade: Grade) -> list[str]:
    """What stands in the way of a right score, beyond the answers that wait their turn."""
    student = grade.student
    titles = _TITLES | {q.id: q.name for q in grade.questions}
    needs = [f"{student.status.replace('_', ' ')}: needs a score"] * (grade.score is None)
    needs += [f"confirm {titles[item]}" for item in grade.unconfirmed]
    for question in grade.unmarked:
        if question.id in student.lacks:
            needs.append(f"lacks {question.name}")
        elif question.automatic and grade.score is not None:
            needs.append(f"{question.name} not reached")
    return needs + ["late, no penalty yet"] * (student.late and grade.mark(PENALTY).points is None)


def _notes(names: Names, student: Student) -> list[str]:
    """These may name files, and files name students."""
    notes = [f"Not graded: {student.reason}"] * (student.status != GRADED)
    notes += student.history + student.notes
    notes += [f"{error} in the cell that begins: {line}" for line, error in student.errors[:20]]
    notes += [f"Comment from the sheet of marks: {student.comment}"] * bool(student.comment)
    if names.hidden:
        return ["There are notes, which may name the student. Show names to read them."][
            : len(notes)
        ]
    return [f"File: {student.file}"] * bool(student.file) + notes


def _work(
    record: Record, names: Names, grade: Grade, question: Question, coded: dict[str, str]
) -> Json:
    student = grade.student
    html = coded.get(question.id) or answer(record, names, grade, question.id)
    notices = []
    if not was_read(student):
        notices.append(f"No notebook could be read ({student.status.replace('_', ' ')}).")
    elif question.id in student.lacks:
        notices.append("This question is not in the student's copy of the homework.")
    elif question.automatic and question.id not in student.points:
        notices.append("The notebook stopped before this was checked.")
    elif not (html or question.automatic):
        notices.append("The answer is blank.")
    if question.id in grade.unconfirmed:
        notices.append("The work has changed since it was marked. Enter confirms the mark.")
    if grade.total is not None:
        notices.append(f"This student has a total of {grade.total:g}, so this mark does not count.")
    return {"html": html, "notices": notices + student.hints.get(question.id, [])}


def _comments(names: Names, grades: list[Grade], question: Question) -> list[Json]:
    """Commonest first, each with its usual mark. One that names its student is not for reuse."""
    given = defaultdict(list)
    for grade in grades:
        if text := grade.mark(question.id).comment:
            given[text].append(grade)
    comments = []
    for text, those in sorted(given.items(), key=lambda pair: (-len(pair[1]), pair[0])):
        if names.masked(those[0].student, text) == text:
            marks = Counter(grade.mark(question.id).scaled(question.points) for grade in those)
            comments.append(
                {"text": text, "count": len(those), "points": max(marks, key=marks.__getitem__)}
            )
    return comments

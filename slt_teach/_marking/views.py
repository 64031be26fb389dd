"""The requests that read: what the page shows. With names hidden, no name is sent to it.

The arguments after `record` and `names` come from the page, under the same names. `student` is a
handle from `Names`, `item` is what a mark is for, and `seat` is the id of the browser's tab.
"""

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
from . import open_answers
from .answers import render_answer, render_code
from .names import Names

Json = dict[str, Any]

HIDING = "marking hides names"  # a fact: whether a new tab starts with the names hidden
_UNREAD = "no_notebook", "too_large", "unreadable", "wrong_assignment"
_MOST_ERRORS_SHOWN = 20
_TITLES = {TOTAL: "Total", PENALTY: "Penalty", COMMENT: "Overall"}


def show_start(record: Record, _: Names) -> Json:
    """Return what a new tab needs first."""
    return {
        "homework": record.homework,
        "hidden": record.fact(HIDING, False),
        "progress": _count_progress(record, record.grades()),
    }


def show_question(
    record: Record,
    names: Names,
    seat: str,
    item: str = "",
    student: str = "",
    onward: bool = False,
    likely: str = "",
) -> Json:
    """Return this student's answer. With no student, or with `onward`, return the next to mark.

    Reading everybody's marks is slow, so the page asks for `show_tally` afterwards. That tells it
    who is `likely` to be next, and here we need only check that this still holds.
    """
    if not item:
        unfinished = [row for row in _count_progress(record, record.grades()) if row["left"]]
        item = unfinished[0]["item"] if unfinished else ""
    asked = next((q for q in record.questions if q.id == item and not q.automatic), None)
    students = names.in_order(record)
    if asked is None or not students:
        return show_class(record, names, seat)

    handles = list(map(names.handle, students))
    taken = open_answers.open_in_other_tabs(record.out, seat)
    view = {"view": "question", "item": item, "guide": _render_guide(asked)}
    if onward or not student:
        is_still_next = False
        if likely in handles and f"{likely} {item}" not in taken:
            key = students[handles.index(likely)].key
            is_still_next = _needs_marking(record.grade(key), asked)
        if not is_still_next:
            grades = names.grades(record)
            likely = _next_to_mark(names, grades, asked, student, taken)
            if not likely:  # The question is finished.
                open_answers.set_open(record.out, seat, "")
                ends = {"previous": student or handles[-1], "next": handles[0]}
                return view | ends | {"progress": _count_progress(record, grades)}
        student = likely
    here = names.index_of(students, student)
    grade = record.grade(students[here].key)
    open_answers.set_open(record.out, seat, f"{student} {item}")
    view |= _neighbours(handles, here)
    return view | {
        "student": _describe_student(names, grade),
        "entry": describe_mark(names, grade, item),
        "work": _describe_work(record, names, grade, asked, {}),
        "elsewhere": render_answer(record, names, grade, ELSEWHERE),
    }


def show_tally(record: Record, names: Names, seat: str, item: str, student: str) -> Json:
    """Return the progress, the comments used so far, and whether another tab has this answer."""
    grades = names.grades(record)
    taken = open_answers.open_in_other_tabs(record.out, seat)
    grade = grades[names.index_of([each.student for each in grades], student)]
    version = describe_mark(names, grade, item)["seen"]["version"]
    asked = next(question for question in grade.questions if question.id == item)
    open_answers.set_open(record.out, seat, f"{student} {item}")
    return {
        "progress": _count_progress(record, grades),
        "comments": _list_used_comments(names, grades, asked),
        "likely": _next_to_mark(names, grades, asked, student, taken),
        "shared": f"{student} {item}" in taken,
        "version": version,
    }


def show_ahead(record: Record, names: Names, item: str, students: list[str]) -> Json:
    """Return answers that may be wanted next, for the page to typeset while the marker reads."""
    keys = [each.key for each in record.cached_students() if names.handle(each) in students]
    return {"answers": [render_answer(record, names, record.grade(key), item) for key in keys]}


def show_student(
    record: Record, names: Names, seat: str, student: str, item: str = "", onward: bool = False
) -> Json:
    """Return all of one student's marks, or with `onward`, those of the next who has a problem."""
    grades = names.grades(record)
    here = names.index_of([grade.student for grade in grades], student)
    if onward:
        around = [(here + step) % len(grades) for step in range(1, len(grades) + 1)]
        here = next((i for i in around if _list_problems(grades[i])), here)
    grade = grades[here]
    open_answers.set_open(record.out, seat, "")
    code = render_code(record, names, grade)
    rows: list[Json] = []
    for question in grade.questions:
        row = {
            "entry": describe_mark(names, grade, question.id),
            "work": _describe_work(record, names, grade, question, code),
            "guide": _render_guide(question),
            "automatic": question.automatic,
            "earned": grade.student.points.get(question.id),
        }
        rows.append(row)
    return _neighbours([names.handle(each.student) for each in grades], here) | {
        "view": "student",
        "progress": _count_progress(record, grades),
        "item": item,
        "student": _describe_student(names, grade),
        "notes": _list_notes(names, grade.student),
        "sum": round(sum(grade.points.values()), 4),
        "rows": rows + [{"entry": describe_mark(names, grade, each)} for each in _TITLES],
        "elsewhere": render_answer(record, names, grade, ELSEWHERE),
    }


def show_class(record: Record, names: Names, seat: str, student: str = "") -> Json:
    """Return a row for each student. `student` is the one to select."""
    grades = names.grades(record)
    open_answers.set_open(record.out, seat, "")
    rows = []
    for grade in grades:
        earned = grade.points
        points = [earned.get(question.id) for question in grade.questions]
        rows.append(_describe_student(names, grade) | {"points": points})
    return {
        "view": "class",
        "progress": _count_progress(record, grades),
        "chosen": student,
        "questions": [question.name for question in record.questions],
        "students": rows,
    }


def close_tab(record: Record, _: Names, seat: str) -> Json:
    open_answers.set_open(record.out, seat, "")
    return {}


def describe_mark(names: Names, grade: Grade, item: str) -> Json:
    """Return a mark as the page edits it. `seen` comes back with it, to detect a conflict."""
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
    """Return whether the student handed in a notebook that could be read."""
    return bool(student.file) and student.status not in _UNREAD


def _needs_marking(grade: Grade, question: Question) -> bool:
    """Return whether this answer needs a mark, or needs its mark confirmed.

    A notebook that could not be read has no answers. It waits for a total instead.
    """
    if grade.total is not None:
        return False
    mark = grade.mark(question.id)
    if mark.points is None:
        return was_read(grade.student) and question.id not in grade.student.points
    return question.id in grade.unconfirmed


def _next_to_mark(
    names: Names, grades: list[Grade], question: Question, after: str, taken: set[str]
) -> str:
    """Return the handle of the next student to mark, or "" if no answer needs marking.

    The search starts after the student whose handle is `after`, and goes on from the top of the
    list when it reaches the end. `taken` holds the answers that are open in other tabs, each as
    "<handle> <question id>". One of those is chosen only if no other answer needs marking.
    """
    students = [grade.student for grade in grades]
    start = names.index_of(students, after) + 1 if after else 0
    rotated = grades[start:] + grades[:start]
    waiting = [names.handle(grade.student) for grade in rotated if _needs_marking(grade, question)]
    # False is less than True, so this is the first that is not taken, or else the first of all.
    return min(waiting, key=lambda handle: f"{handle} {question.id}" in taken, default="")


def _count_progress(record: Record, grades: list[Grade]) -> list[Json]:
    return [
        {
            "item": q.id,
            "title": q.name,
            "of": len(grades),
            "left": sum(_needs_marking(grade, q) for grade in grades),
        }
        for q in record.questions
        if not q.automatic
    ]


def _neighbours(handles: list[str], here: int) -> Json:
    after = handles[(here + 1) % len(handles)]
    return {"place": here + 1, "of": len(handles), "previous": handles[here - 1], "next": after}


@lru_cache(maxsize=100)
def _render_guide(question: Question) -> dict[str, str]:
    solution, _, rubric = question.guide.partition("**Rubric.**")
    solution = solution.replace("**Solution.**", "", 1)
    parts = {"prompt": question.prompt, "solution": solution, "rubric": rubric}
    return {name: our_markdown(text.strip()) for name, text in parts.items()}


def _describe_student(names: Names, grade: Grade) -> Json:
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
        "needs": _list_problems(grade),
        "unmarked": [question.name for question in grade.unmarked if not question.automatic],
        "noted": bool(student.history or student.notes),
    }


def _list_problems(grade: Grade) -> list[str]:
    """Return what keeps the score from being right, apart from answers that wait to be marked."""
    student = grade.student
    titles = _TITLES | {q.id: q.name for q in grade.questions}
    problems = []
    if grade.score is None:
        problems.append(f"{student.status.replace('_', ' ')}: needs a score")
    problems += [f"confirm {titles[item]}" for item in grade.unconfirmed]
    for question in grade.unmarked:
        if question.id in student.lacks:
            problems.append(f"lacks {question.name}")
        elif question.automatic and grade.score is not None:
            problems.append(f"{question.name} not reached")
    if student.late and grade.mark(PENALTY).points is None:
        problems.append("late, no penalty yet")
    return problems


def _list_notes(names: Names, student: Student) -> list[str]:
    """Return the notes for the marker. They may name files, so they are hidden with the names."""
    notes = []
    if student.status != GRADED:
        notes.append(f"Not graded: {student.reason}")
    notes += student.history + student.notes
    for line, error in student.errors[:_MOST_ERRORS_SHOWN]:
        notes.append(f"{error} in the cell that begins: {line}")
    if student.comment:
        notes.append(f"Comment from the sheet of marks: {student.comment}")
    if names.hidden and notes:
        return ["There are notes, which may name the student. Show names to read them."]
    if student.file and not names.hidden:
        notes.insert(0, f"File: {student.file}")
    return notes


def _describe_work(
    record: Record, names: Names, grade: Grade, question: Question, code: dict[str, str]
) -> Json:
    """Return the answer as HTML, with notices for the marker. `code` is from `render_code`."""
    student = grade.student
    html = code.get(question.id) or render_answer(record, names, grade, question.id)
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


def _list_used_comments(names: Names, grades: list[Grade], question: Question) -> list[Json]:
    """Return the comments given so far, commonest first, each with its most usual points.

    A comment that names its student is left out.
    """
    given = defaultdict(list)
    for grade in grades:
        text = grade.mark(question.id).comment
        if text:
            given[text].append(grade)
    comments = []
    for text in sorted(given, key=lambda text: (-len(given[text]), text)):
        recipients = given[text]
        if names.masked(recipients[0].student, text) == text:
            marks = Counter(grade.mark(question.id).scaled(question.points) for grade in recipients)
            usual_points, _ = marks.most_common(1)[0]
            comments.append({"text": text, "count": len(recipients), "points": usual_points})
    return comments

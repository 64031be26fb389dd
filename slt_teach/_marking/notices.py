"""What the page tells the marker about a student, and about one answer."""

from .._grading.record.results import (
    COMMENT,
    GRADED,
    MISTAKE,
    PENALTY,
    TOTAL,
    WRONG,
    Grade,
    Question,
    Student,
)
from .._grading.reporting.remarks import SLIPS
from .names import Names
from .progress import has_old_comment, is_in_doubt, was_read

TITLES = {TOTAL: "Total", PENALTY: "Penalty", COMMENT: "Overall"}  # of what is not a question
_MOST_ERRORS_SHOWN = 20
_TO_CONFIRM = {
    TOTAL: "The notebook has changed since this total was given. Enter confirms the total. To "
    "score the new copy by its questions, empty the total first.",
    PENALTY: "This penalty was for an earlier copy, and the new one may not be late. Enter "
    "confirms the penalty. If the new copy was on time, type 0 first.",
}


def name_items(grade: Grade) -> dict[str, str]:
    """Return what the page calls each item that can have a mark."""
    return {question.id: question.name for question in grade.questions} | TITLES


def list_problems(grade: Grade) -> list[str]:
    """Return what keeps the score from being right, apart from answers that wait to be marked."""
    student = grade.student
    unconfirmed = grade.unconfirmed
    problems = []
    if grade.score is None:
        problems.append(f"{student.status.replace('_', ' ')}: needs a score")
    for item, title in name_items(grade).items():
        if item in unconfirmed:
            problems.append(f"confirm {title}")
        elif item in grade.marks and has_old_comment(grade, item):
            problems.append(f"confirm the comment in {title}")
    for question in grade.unmarked:
        if question.id in student.lacks:
            problems.append(f"lacks {question.name}")
        elif question.id in student.doubts:
            problems.append(f"decide {question.name}")
        elif question.automatic and grade.score is not None:
            problems.append(f"{question.name} not reached")
    if student.late and grade.mark(PENALTY).points is None:
        problems.append("late, no penalty yet")
    return problems


def list_notes(names: Names, student: Student) -> list[str]:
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


def list_notices(names: Names, grade: Grade, question: Question, is_blank: bool) -> list[str]:
    """Return what the marker should read before this answer."""
    student = grade.student
    notices = []
    if not was_read(student):
        notices.append(f"No notebook could be read ({student.status.replace('_', ' ')}).")
    elif question.id in student.lacks:
        notices.append("This question is not in the student's copy of the homework.")
    elif question.automatic and question.id not in student.points:
        notices.append("The notebook stopped before this was checked.")
    elif is_blank and not question.automatic:
        notices.append("The answer is blank.")
    if question.id in student.doubts:
        notices.append(_describe_doubt(names, grade, question))
    if question.id in student.causes:
        notices.append(f"Why it lost points: {_describe_cause(names, student, question)}.")
    notices += list_changes(grade, question.id)
    if grade.total is not None:
        notices.append(f"This student has a total of {grade.total:g}, so this mark does not count.")
    return notices + _list_hints(student, question)


def _list_hints(student: Student, question: Question) -> list[str]:
    """Return the hints of the visible checks that fail. They do not apply to a slip in the code."""
    kind, _ = student.causes.get(question.id, ["", ""])
    if kind in SLIPS:
        return []
    hints = student.hints.get(question.id, [])
    return [f"The visible check fails. {hint}".strip() for hint in hints]


def list_changes(grade: Grade, item: str) -> list[str]:
    """Return a notice of what Enter confirms, if the work has changed since it was marked."""
    is_unconfirmed = item in grade.unconfirmed
    if is_unconfirmed and item in _TO_CONFIRM:
        return [_TO_CONFIRM[item]]
    if has_old_comment(grade, item):
        what = "the mark and its comment" if is_unconfirmed else "the comment"
    elif is_unconfirmed:
        what = "the mark"
    else:
        return []
    return [f"The work has changed since it was marked. Enter confirms {what}."]


def _describe_cause(names: Names, student: Student, question: Question) -> str:
    kind, detail = student.causes[question.id]
    if kind == MISTAKE:
        return f"it gives the same results as the plausible mistake {detail}"
    if kind == WRONG:
        return "it gives a wrong value"
    return SLIPS[kind].for_instructor.format(names.shown(student, detail))


def _describe_doubt(names: Names, grade: Grade, question: Question) -> str:
    student = grade.student
    reason = names.shown(student, student.doubts[question.id]).rstrip(".")
    text = f"The grader could not decide this: {reason}."
    if question.id not in student.points:
        return text
    text += f" It earned {student.points[question.id]:g} of {question.points:g}."
    if is_in_doubt(grade, question.id):
        text += " Enter accepts that, or type other points."
    return text

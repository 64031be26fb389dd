"""What a student is told about each question: why it has the points that it has."""

from dataclasses import dataclass

from markupsafe import Markup

from ..record import results
from ..record.results import Grade, Question
from .markup import typeset_markdown, typeset_text


@dataclass(frozen=True)
class Wording:
    """How a cause of lost points is put. `{}` stands for the cause's detail."""

    for_student: str
    for_instructor: str


# The causes that say nothing about the mathematics.
SLIPS = {
    results.BLANK: Wording(
        "No answer was found: the cell is as it was handed out. If you did write one, check that "
        "you saved the notebook before you handed it in.",
        "left blank",
    ),
    results.SYNTAX: Wording(
        "The cell with your answer is not valid Python, so it could not be checked. Run that cell, "
        "and Python will point to the place.",
        "not valid Python",
    ),
    results.NOT_DEFINED: Wording(
        "When your notebook is run from the top, it does not define {}. Keep the name that the "
        "question gives, and check that its cell runs without an error.",
        "{} not defined",
    ),
    results.UNKNOWN_NAME: Wording(
        "Your answer uses the name {}, which is not defined when your notebook is run from the "
        "top. An import may be missing, the name may be misspelt, or the cell that defined it may "
        "have been deleted. To see this, restart the kernel and run all cells.",
        "uses {}, which is not defined",
    ),
    results.NO_LIBRARY: Wording(
        "Your answer needs the library {}, which the grader does not have. The top of the homework "
        "says which libraries you may use.",
        "needs the library {}",
    ),
    results.NO_ACCESS: Wording(
        "Your answer needs a file, the network or the keyboard. Your notebook is graded by itself, "
        "without any of these.",
        "needs a file, the network or the keyboard",
    ),
    results.RETURNS_NONE: Wording(
        "Your function returns nothing. The checks see only what it gives back with a return "
        "statement, and not what it prints.",
        "returns nothing",
    ),
    results.RAISED: Wording(
        "Your function raised {} on an input that the question allows, so it gave no answer there. "
        "Try it on inputs of other sizes, and on the extreme cases that the question mentions.",
        "raises {}",
    ),
    results.WRONG_FORM: Wording(
        "Your answer has the wrong type or shape, so its values could not be compared. Read again "
        "what the question asks you to return.",
        "wrong type or shape",
    ),
}


def write_remarks(grade: Grade, question: Question) -> list[str]:
    """Return the paragraphs for the student, without the marker's comment. Some are Markup."""
    student = grade.student
    by_hand = grade.mark(question.id).points is not None
    points = grade.points.get(question.id)
    if question.id in grade.unconfirmed:
        return ["This mark was for an earlier copy, and is still to be confirmed."]
    if question.id in student.lacks and question.id not in student.points:
        return ["This question is not in your copy of the homework."]
    if not question.automatic:
        return _remark_on_written(grade, question)
    if awaits_marker(grade, question):
        return ["The automatic checks could not settle this question, so a marker will look at it."]
    if points is None:
        return ["Your notebook stopped before this was checked."] if student.file else []

    remarks = []
    if has_automatic_loss(grade, question):
        remarks = _explain_loss(grade, question)
    if by_hand:
        remarks.append("Your marker set these points, in place of the automatic checks.")
    return remarks or ["Correct."]


def awaits_marker(grade: Grade, question: Question) -> bool:
    """Return whether the question's automatic points are in doubt, and no marker has decided."""
    return question.id in grade.student.doubts and question in grade.unmarked


def has_automatic_loss(grade: Grade, question: Question) -> bool:
    """Return whether the checks took off points, and no marker has given them all back."""
    checked = grade.student.points.get(question.id)
    return checked is not None and max(checked, grade.points[question.id]) < question.points


def _remark_on_written(grade: Grade, question: Question) -> list[str]:
    mark = grade.mark(question.id)
    points = mark.scaled(question.points)
    remarks = []
    # A marker who gave points for a blank has found the answer somewhere else.
    if question.id in grade.student.blank and not points:
        remarks.append("No answer was found under this question.")
    if points is None:
        if grade.total is None:
            remarks.append("Not marked yet.")
    elif not remarks and not mark.comment:
        is_full = points >= question.points
        remarks.append("Full points." if is_full else "Your marker left no comment on this answer.")
    return remarks


def _explain_loss(grade: Grade, question: Question) -> list[str]:
    """Return why the checks took off points. A hint is given only if the mathematics is wrong."""
    student = grade.student
    kind, detail = student.causes.get(question.id, ["", ""])
    if kind in SLIPS:
        code = Markup("<code>{}</code>").format(detail)
        return [Markup(SLIPS[kind].for_student).format(code)]
    if kind == results.MISTAKE and question.advice.get(detail):
        return [
            "Your answer gives the same results as a common mistake.",
            typeset_markdown(question.advice[detail]),
        ]
    if not kind and student.errors:  # An older release graded it, and stored no cause.
        return ["A check fails. The cause may be one of the errors that are listed below."]
    hints = student.hints.get(question.id)
    if hints:
        return ["The check in your notebook fails.", *map(typeset_text, hints)]
    return [
        "The check in your notebook passes, but a further case fails. Read the question again, for "
        "cases that the check does not try."
    ]

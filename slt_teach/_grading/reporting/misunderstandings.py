"""Why a class lost its points, counted for the instructor."""

from collections import defaultdict
from dataclasses import dataclass

from ..record import results
from ..record.results import Grade, Question, Student
from .markup import typeset_markdown, typeset_text
from .remarks import SLIPS, awaits_marker, has_automatic_loss


@dataclass(frozen=True)
class Count:
    """The students who lost points on one question for one reason."""

    question: Question
    reason: str  # Markup, or plain text
    students: list[Student]


def count_misunderstandings(grades: list[Grade], questions: list[Question]) -> list[Count]:
    """Return the plausible mistakes that were made and the reused comments, commonest first."""
    counts = []
    for question in questions:
        if question.automatic:
            for (kind, name), students in _group_by_cause(grades, question).items():
                if kind == results.MISTAKE:
                    counts.append(Count(question, typeset_markdown(f"{name}."), students))
        else:
            counts += _count_reused_comments(grades, question)
    return sorted(counts, key=lambda count: -len(count.students))


def count_other_losses(grades: list[Grade], questions: list[Question]) -> list[Count]:
    """Return the blanks, the slips in code and the wrong answers that nobody foresaw."""
    counts = []
    for question in questions:
        for (kind, detail), students in _group_by_cause(grades, question).items():
            if kind in SLIPS:
                counts.append(Count(question, SLIPS[kind].for_instructor.format(detail), students))
            elif kind == results.WRONG:
                counts.append(Count(question, "wrong in a way that was not foreseen", students))
    return sorted(counts, key=lambda count: -len(count.students))


def _group_by_cause(
    grades: list[Grade], question: Question
) -> dict[tuple[str, str], list[Student]]:
    """Return the students who lost points on the question, by the kind and detail of the cause."""
    groups = defaultdict(list)
    for grade in grades:
        student = grade.student
        if question.id in student.blank and not grade.points.get(question.id):
            groups[results.BLANK, ""].append(student)
        elif question.id in student.causes:
            kind, detail = student.causes[question.id]
            if has_automatic_loss(grade, question) and not awaits_marker(grade, question):
                groups[kind, detail].append(student)
    return groups


def _count_reused_comments(grades: list[Grade], question: Question) -> list[Count]:
    """Return the comments that were given, with less than full points, to several answers."""
    groups = defaultdict(list)
    for grade in grades:
        words = grade.mark(question.id).comment.split()
        points = grade.points.get(question.id)
        has_loss = points is not None and points < question.points
        is_answered = question.id not in grade.student.blank
        if words and has_loss and is_answered and question.id not in grade.unconfirmed:
            groups[" ".join(words)].append(grade.student)
    return [
        Count(question, typeset_text(f"“{comment}”"), students)
        for comment, students in groups.items()
        if len(students) > 1
    ]

"""The pages of a graded class. Jinja escapes all that students and markers wrote."""

from collections import Counter
from pathlib import Path
from statistics import mean, median
from typing import Any

import jinja2

from slt_helpers.course.files import replacing, write

from ..record.database import Record
from ..record.results import COMMENT, ELSEWHERE, GRADED, PENALTY, TOTAL, Grade, Student
from .markup import mathjax_files, our_markdown, students_markdown, typeset_markdown, typeset_text
from .misunderstandings import count_misunderstandings, count_other_losses
from .real_names import name_grades, name_students
from .remarks import awaits_marker, write_remarks

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters |= {"ours": our_markdown, "theirs": students_markdown}
_templates.filters |= {"typeset_markdown": typeset_markdown, "typeset_text": typeset_text}
_templates.filters["number"] = lambda value: f"{round(value, 2):g}"


def write_feedback(record: Record, grades: list[Grade]) -> None:
    """Write a page for each student. It is given no marker's note, and no override's reason."""
    name = record.homework
    for grade in name_grades(record, grades):
        student = grade.student
        points = grade.points
        rows = [
            {
                "question": question,
                "points": None if awaits_marker(grade, question) else points.get(question.id),
                "by_hand": grade.mark(question.id).points is not None,
                "remarks": write_remarks(grade, question),
                "comment": grade.mark(question.id).comment,
            }
            for question in grade.questions
        ]
        comments = [student.comment, *(grade.mark(i).comment for i in (COMMENT, TOTAL, PENALTY))]
        _render(
            record.out / "feedback" / f"{student.key}.html",
            "feedback.html",
            homework=name,
            name=student.name,
            file=student.file,
            status=student.status,
            reason=student.reason,
            errors=student.errors,
            score=grade.score,
            most=grade.most,
            final=grade.final,
            total=grade.total,
            penalty=grade.mark(PENALTY).points,
            rows=rows,
            comments=list(filter(None, comments)),
        )
    for student in record.students(removed_too=True):
        if student.removed:
            (record.out / "feedback" / f"{student.key}.html").unlink(missing_ok=True)


def write_answers(record: Record, grades: list[Grade]) -> None:
    """Write answers.html, which has every written answer, grouped by question."""
    for name, content in mathjax_files().items():
        write(record.out / "answers_files" / name, content)
    written = [question for question in record.questions if not question.automatic]
    _render(
        record.out / "answers.html",
        "answers.html",
        homework=record.homework,
        grades=name_grades(record, grades),
        written=written,
        answer=record.answer,
        other=ELSEWHERE,
    )


def write_summary(
    record: Record, grades: list[Grade], lacking: list[str], returned: list[str]
) -> None:
    """Write summary.html. Notebooks that failed to run are counted apart, and lower no average.

    `lacking` and `returned` are messages: on missing questions, and on the files for the LMS.
    """
    grades = name_grades(record, grades)
    graded = [grade.points for grade in grades if grade.student.status == GRADED]
    rows = []
    for question in record.questions:
        points = [each[question.id] for each in graded if question.id in each]
        rows.append(
            {
                "question": question,
                "count": len(points),
                "mean": mean(points) if points else None,
                "median": median(points) if points else None,
                "full": sum(p >= question.points for p in points),
                "none": points.count(0),
            }
        )
    _render(
        record.out / "summary.html",
        "summary.html",
        homework=record.homework,
        grades=grades,
        rows=rows,
        misunderstandings=count_misunderstandings(grades, record.questions),
        other_losses=count_other_losses(grades, record.questions),
        attention=_needing_attention(grades),
        statuses=Counter(grade.student.status for grade in grades),
        students=name_students(record),
        lacking=lacking,
        returned=returned,
        copies=record.fact("copies", []),
        changes=record.fact("changes", []),
        strays=record.fact("strays", []),
    )


def _needing_attention(grades: list[Grade]) -> list[tuple[Student, list[str]]]:
    """Return students with their notes: first those with no score, last those who are only late."""
    found = []
    for grade in sorted(grades, key=lambda g: (g.score is not None, g.notes == ["late"])):
        student = grade.student
        notes = grade.notes
        written = {question.id for question in grade.questions if not question.automatic}
        empty = written <= set(student.blank) and not any(student.points.values())
        if student.status == GRADED and empty:
            notes.append("no written answer and no automatic point, so it may be the wrong file")
        if grade.score is None or notes:
            found.append((student, notes))
    return found


def _render(path: Path, template: str, **values: Any) -> None:
    page = _templates.get_template(template).stream(**values)
    with replacing(path) as draft:
        page.dump(str(draft), encoding="utf-8", errors="replace")

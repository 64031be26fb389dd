"""All that is written from the record: the tables, the pages, and what goes back into the LMS."""

from collections import Counter
from collections.abc import Iterator

from ..record import spreadsheets
from ..record.changes import some
from ..record.database import Record
from ..record.results import PENALTY, Grade
from . import gradebook, pages, returns


def write(record: Record) -> list[str]:
    """Returns what the instructor is told."""
    grades = record.grades()
    out = record.out
    spreadsheets.save(out / "grades.csv", _grades(record, grades))
    spreadsheets.save(out / "files.csv", _files(record))
    pages.write_feedback(record, grades)
    pages.write_answers(record, grades)
    returned = gradebook.write_upload(record) + returns.write_feedback_zip(record)
    lacking = list(_lacking(record, grades))
    pages.write_summary(record, grades, lacking, returned)

    statuses = Counter(grade.student.status for grade in grades)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    final = sum(grade.final for grade in grades)
    provisional = sum(grade.score is not None for grade in grades) - final
    leads = len(record.fact("copies", []))
    return [
        f"{counts or 'Nobody is left'}. Scores: {final} final, {provisional} provisional.",
        *lacking,
        *[f"Sets of submissions that are alike: {leads}. See summary.html."] * bool(leads),
        f"Wrote grades.csv, files.csv, summary.html, answers.html and feedback/ in {out}",
        *returned,
    ]


def _grades(record: Record, grades: list[Grade]) -> Iterator[list[str | float | None]]:
    """The columns of the first release keep their places, and the newer ones follow."""
    questions = record.questions
    yield [
        *("student", "lms_id", "status", "score", "max_score"),
        *(question.name for question in questions),
        *("unmarked", "reason", "notes", "file", "score_is", "penalty", "section"),
    ]
    for grade in grades:
        student = grade.student
        points = grade.points
        yield [
            *(student.name, student.lms_id, student.status, grade.score, grade.most),
            *(points.get(question.id) for question in questions),
            sum(not question.automatic for question in grade.unmarked),
            *(student.reason, "; ".join(grade.notes), student.file),
            "final" if grade.final else "" if grade.score is None else "provisional",
            *(grade.mark(PENALTY).points, student.section),
        ]


def _files(record: Record) -> Iterator[list[str]]:
    yield ["file", "student", "lms_id", "outcome"]
    for student in record.students(removed_too=True):
        for digest, paths in student.seen.items():
            used = "graded" if digest == student.source else "not graded"
            outcome = "student removed" if student.removed else used
            yield from ([path, student.name, student.lms_id, outcome] for path in paths)
    yield from ([path, "", "", "nobody's"] for path in record.fact("strays", []))


def _lacking(record: Record, grades: list[Grade]) -> Iterator[str]:
    for question in record.questions:
        without = [g for g in grades if question.id in g.student.lacks and question in g.unmarked]
        if without:
            yield (
                f"{question.name} is not in the copy that was handed in by {some(without)}. Their "
                "scores are provisional until they resubmit, or you give it points in `slt mark`."
            )

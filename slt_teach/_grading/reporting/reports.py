"""All that is written from the record: the tables, the pages, and what goes back into the LMS."""

from collections import Counter
from collections.abc import Iterator

from ..record import csv_files, locks
from ..record.database import Record
from ..record.question_changes import list_students
from ..record.results import PENALTY, Grade
from . import feedback_zip, gradebook, pages
from .real_names import name_grades

# The columns of grades.csv, before and after those of the questions.
_FIRST_COLUMNS = ["student", "lms_id", "status", "score", "max_score"]
_LAST_COLUMNS = ["unmarked", "reason", "notes", "file", "score_is", "penalty", "section"]


def write(record: Record) -> list[str]:
    """Write every report into the output folder. Return messages to print."""
    with locks.taking_turn(record.out, "reporting"):  # or older reports might replace newer ones
        return _write_all(record)


def _write_all(record: Record) -> list[str]:
    grades = record.grades()
    out = record.out
    csv_files.save(out / "grades.csv", _grade_rows(record, grades))
    csv_files.save(out / "files.csv", _file_rows(record))
    pages.write_feedback(record, grades)
    pages.write_answers(record, grades)
    named = name_grades(record, grades)
    for_lms = gradebook.write_upload(record) + feedback_zip.write_feedback_zip(record, named)
    missing_questions = _describe_missing_questions(record, named)
    pages.write_summary(record, grades, missing_questions, for_lms)

    messages = [_describe_counts(grades), *missing_questions]
    alike = record.fact("copies", [])
    if alike:
        messages.append(f"Sets of submissions that are alike: {len(alike)}. See summary.html.")
    messages.append(
        f"Wrote grades.csv, files.csv, summary.html, answers.html and feedback/ in {out}"
    )
    return messages + for_lms


def _grade_rows(record: Record, grades: list[Grade]) -> Iterator[list[str | float | None]]:
    """Yield the lines of grades.csv."""
    questions = record.questions
    header = [*_FIRST_COLUMNS, *(question.name for question in questions), *_LAST_COLUMNS]
    yield list(header)
    for grade in grades:
        student = grade.student
        cells: dict[str, str | float | None] = {
            "student": student.name,
            "lms_id": student.lms_id,
            "status": student.status,
            "score": grade.score,
            "max_score": grade.most,
            "unmarked": sum(not question.automatic for question in grade.unmarked),
            "reason": student.reason,
            "notes": "; ".join(grade.notes),
            "file": student.file,
            "score_is": _kind_of_score(grade),
            "penalty": grade.mark(PENALTY).points,
            "section": student.section,
        }
        points = grade.points
        for question in questions:
            cells[question.name] = points.get(question.id)
        yield [cells[column] for column in header]


def _kind_of_score(grade: Grade) -> str:
    if grade.score is None:
        return ""
    return "final" if grade.final else "provisional"


def _file_rows(record: Record) -> Iterator[list[str]]:
    """Yield the lines of files.csv, which says what became of every file that was handed in."""
    yield ["file", "student", "lms_id", "outcome"]
    for student in record.students(removed_too=True):
        for digest, paths in student.seen.items():
            if student.removed:
                outcome = "student removed"
            elif digest == student.source:
                outcome = "graded"
            else:
                outcome = "not graded"
            for path in paths:
                yield [path, student.name, student.lms_id, outcome]
    for path in record.fact("strays", []):
        yield [path, "", "", "nobody's"]


def _describe_counts(grades: list[Grade]) -> str:
    statuses = Counter(grade.student.status for grade in grades)
    counts = ", ".join(f"{count} {status}" for status, count in statuses.most_common())
    kinds = Counter(map(_kind_of_score, grades))
    scores = f"{kinds['final']} final, {kinds['provisional']} provisional"
    return f"{counts or 'Nobody is left'}. Scores: {scores}."


def _describe_missing_questions(record: Record, grades: list[Grade]) -> list[str]:
    """Return a message for each question that some students' copies do not have."""
    messages = []
    for question in record.questions:
        without = [g for g in grades if question.id in g.student.lacks and question in g.unmarked]
        if without:
            messages.append(
                f"{question.name} is not in the copy that was handed in by "
                f"{list_students(without)}. Their scores are provisional until they resubmit, or "
                "you give it points in `slt mark`."
            )
    return messages

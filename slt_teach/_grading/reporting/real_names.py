"""Students under the names that the gradebook gives them. A file may say only "diazana"."""

from dataclasses import replace

from ..record.database import Record
from ..record.results import Grade, Student
from . import lms_exports
from .gradebook_matching import match_students


def name_students(record: Record) -> dict[str, Student]:
    """Return every student by key, with the name on their row of the gradebook, if that is sure.

    These are for showing, and not for saving. A group, which has several rows, keeps its name.
    """
    students = {student.key: student for student in record.students(removed_too=True)}
    gradebook = record.fact("gradebook")
    if gradebook is None:
        return students
    present = [student for student in students.values() if not student.removed]
    for key, match in match_students(lms_exports.read(gradebook["text"]), present).items():
        if match.sure and len(match.rows) == 1 and match.rows[0].name:
            students[key] = replace(students[key], name=match.rows[0].name)
    return students


def name_grades(record: Record, grades: list[Grade]) -> list[Grade]:
    """Return the same grades, with their students named as by `name_students`."""
    students = name_students(record)
    return [
        replace(grade, student=replace(grade.student, name=students[grade.student.key].name))
        for grade in grades
    ]

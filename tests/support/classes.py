"""A made-up class, written straight into a record, with no notebook run."""

from dataclasses import asdict

from slt_teach._grading.record.question_changes import identify_questions
from slt_teach._grading.record.results import GRADED, TOTAL, Student


def enrol(record, homework, students):
    """Each student, a dict of Student's fields, gets full automatic points and typed answers."""
    questions = identify_questions(record, homework)
    with record.together():
        record.set_fact("homework", homework.name)
        record.set_fact("questions", list(map(asdict, questions)))
        for i, fields in enumerate(students):
            usual = {
                "key": f"s{i}",
                "file": f"s{i}.ipynb",
                "status": GRADED,
                "reason": "",
                "points": {q.id: q.points for q in questions if q.automatic},
                "digests": dict.fromkeys([TOTAL, *(q.id for q in questions)], "first"),
            }
            record.save(student := Student(**usual | fields))
            for question in questions:
                if not question.automatic and question.id not in student.blank:
                    text = f"Answer {i}: by Theorem 1.2, $\\hat y = \\mathbf H y$."
                    cell = {"kind": "markdown", "text": text, "out": "", "images": []}
                    record.save_answer(student.key, question.id, [cell])

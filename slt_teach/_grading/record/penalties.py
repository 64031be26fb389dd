"""What becomes of a late student's penalty when their work is no longer late."""

from .database import Record
from .results import PENALTY, Mark, Student


def review_penalty(record: Record, student: Student, surely_on_time: bool) -> list[str]:
    """Deal with the penalty of a student who was late until this run. Return messages to print.

    If the work is `surely_on_time`, the penalty is taken back. Otherwise a new copy has come that
    nobody has called late or on time, and the score is provisional until the penalty is confirmed.
    The student is changed, and not saved.
    """
    penalty = record.grade(student.key).mark(PENALTY)
    if not penalty.points:
        return []
    if surely_on_time:
        record.add(student.key, PENALTY, Mark(version=penalty.version + 1))
        note = f"no longer late, so the penalty of {penalty.points:g} was taken back"
        student.history.append(note)
        return [f"{student.label}: {note}."]
    student.doubted_penalty = penalty.version
    problem = f"the penalty of {penalty.points:g} was for an earlier copy"
    advice = "Confirm it in `slt mark`, or make it 0 if this copy was on time"
    return [f"{student.label}: {problem}. {advice}."]

"""From a notebook's run to its student's points, and to the questions that a marker must decide."""

from ..._assigning.homework import Homework
from ..._assigning.otter_internals import Case, test_cases
from ..record.results import NO_ACCESS, NO_LIBRARY, Question, Run, Student


class Scorer:
    """Scores the runs of one homework."""

    def __init__(self, homework: Homework, questions: list[Question]) -> None:
        self._cases = {each.name: test_cases(each.tests or "") for each in homework.automatic}
        self._ids = {question.name: question.id for question in questions}

    def score(self, student: Student, run: Run, shown_passing: list[str]) -> None:
        """Set the student's status, points, hints, causes and doubts from this run.

        `shown_passing` names the questions whose check shows as passed in the saved notebook.
        """
        student.status = run.status
        student.reason = run.reason
        student.errors = run.errors
        student.points = {}
        student.hints = {}
        student.causes = {}
        student.doubts = {}
        for name, passes in run.checks.items():
            id = self._ids[name]
            if id in student.lacks and not all(passes):
                continue  # The question is not in their copy.
            results = list(zip(self._cases[name], passes, strict=True))
            failed_visibly = [case for case, passed in results if not (passed or case.hidden)]
            student.points[id] = sum(case.points for case, passed in results if passed)
            student.hints[id] = [_hint(case) for case in failed_visibly]
            if not all(passes):
                student.causes[id] = run.causes[name]
                doubt = _find_doubt(run.causes[name], name in shown_passing and any(failed_visibly))
                if doubt:
                    student.doubts[id] = doubt
        if run.errors and not any(student.points.values()):
            raised = ", ".join(sorted({error for _, error in run.errors}))
            student.notes.append(f"cells raised {raised}, which may have cost points")


def _hint(case: Case) -> str:
    return case.failure_message or "A check that you can run yourself failed."


def _find_doubt(cause: list[str], passed_for_student: bool) -> str:
    """Return why an answer that lost points may be right all the same, or ""."""
    kind, detail = cause
    if kind == NO_LIBRARY:
        return f"it needs the library {detail}, which could not be imported here"
    if kind == NO_ACCESS:
        return "it needs a file, the network or the keyboard"
    if passed_for_student:
        return "its visible check fails here, but shows as passed in the saved notebook"
    return ""

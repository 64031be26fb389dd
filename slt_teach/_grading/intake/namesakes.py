"""A file has only a name to say whose it is, and the class has a student of that name already.

It may be that student's resubmission, or the work of another student with the same name. A *batch*
is the folder or zip that one run is given. Within one batch a name is taken for one student. Across
batches the instructor is asked, and answers with --same-name.
"""

from collections import defaultdict

from ..record.results import Student
from . import file_names
from .submissions import Submission

RESUBMISSION = "resubmission"
NEW_STUDENT = "new-student"
_MOST_SHOWN = 20


class Namesakes:
    """Decides such cases for one run, and collects those that it cannot decide."""

    def __init__(
        self, known: list[Student], submissions: list[Submission], batch: str, answer: str | None
    ) -> None:
        """`batch` is the path of this run's batch, and `answer` is the value of --same-name."""
        self._answer = answer
        self._doubts: list[str] = []
        self._known = {student.key for student in known}
        self._numbered = defaultdict(list)  # "Ana" gives the student "Ana #2"
        for student in known:
            name, _, number = student.name.rpartition(" #")
            if number.isdigit():
                self._numbered[name].append(student)
        self._repeated = _find_repeated_batches(known, submissions, batch)

    def choose_owner(self, student: Student, new: Submission) -> Student | None:
        """Return who handed in a submission with this student's name, or None for a new student."""
        if student.key not in self._known or new.lms or new.owner or new.nameless:
            return student
        if student.section and new.section:  # A name is one student's within a section.
            return student
        candidates = [student, *self._numbered[new.name]]
        digests = _digest_work(new)
        holders = [other for other in candidates if digests & other.seen.keys()]
        if holders or not digests:
            return (holders or candidates)[0]
        from_this_batch = [other for other in candidates if other.batch in self._repeated]
        if len(from_this_batch) == 1:
            return from_this_batch[0]
        if self._answer == NEW_STUDENT:
            return None
        is_numbered_copy = all(file.order for file in new.files)  # as in "Ana (1).ipynb"
        if len(candidates) > 1 or not (is_numbered_copy or self._answer == RESUBMISSION):
            labels = " or ".join(other.label for other in candidates)
            self._doubts.append(f"  {new.files[0].name} may be from {labels}, or from a namesake")
        return student

    def raise_if_in_doubt(self) -> None:
        """Raise the error that asks the instructor about the cases that were not decided."""
        if not self._doubts:
            return
        lines = ["the class has other work under these names.", "", *self._doubts[:_MOST_SHOWN]]
        if len(self._doubts) > _MOST_SHOWN:
            lines.append(f"  ... and {len(self._doubts) - _MOST_SHOWN} more.")
        lines += [
            "",
            f"  --same-name {RESUBMISSION}:  each replaces the work of the student of that name",
            f"  --same-name {NEW_STUDENT}:   each is another student, who gets a row of their own",
            "",
            "Nothing was graded. Add the option that is right. If a name fits two students, or "
            "neither is right for all, first grade that file by itself, with --student NAME.",
        ]
        raise ValueError("\n".join(lines))


def _find_repeated_batches(
    known: list[Student], submissions: list[Submission], batch: str
) -> set[str]:
    """Return the earlier batches of which this one is a newer version.

    Either it has a student's file from that batch, unchanged, or it has the same path and still
    has all of that batch's students. The path is not enough: a second download may be saved over
    the first.
    """
    digests_by_name: dict[str, set[str]] = defaultdict(set)
    for submission in submissions:
        digests_by_name[submission.name] |= _digest_work(submission)
    repeated = set()
    has_everybody = True
    for student in known:
        digests = digests_by_name.get(student.name.partition(" #")[0])
        if digests is None:
            if student.batch == batch and not student.removed:
                has_everybody = False
        elif digests & student.seen.keys():
            repeated.add(student.batch)
    if has_everybody:
        repeated.add(batch)
    return repeated


def _digest_work(submission: Submission) -> set[str]:
    return {file.digest() for file in submission.files if file_names.is_work(file.name)}

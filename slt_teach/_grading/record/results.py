"""What is known of a question, a student and a mark, and how a score follows from them."""

from dataclasses import dataclass, field

GRADED = "graded"
NOT_RUN = "not_run"
# Beside the questions, a student may have a mark for each of these. No question's id has a space.
TOTAL = "the total"
PENALTY = "the penalty"
COMMENT = "the comment"
ELSEWHERE = "elsewhere"  # stands for a question, for prose that is under no written one

# Why an automatic question lost points. A cause is stored as [kind, detail]. These are the kinds,
# each with what its detail holds. No detail can hold text that a student's code made up.
BLANK = "blank"  # The answer is as it was handed out.
SYNTAX = "syntax"  # The answer's cell is not valid Python.
NOT_DEFINED = "not_defined"  # The notebook does not define the answer. The detail is its name.
UNKNOWN_NAME = "unknown_name"  # The answer uses a name that is not defined, which is the detail.
NO_LIBRARY = "no_library"  # The answer needs a library that the grader lacks, which is the detail.
NO_ACCESS = "no_access"  # The answer needs a file, the network or the keyboard.
RETURNS_NONE = "returns_none"  # The function returns nothing.
RAISED = "raised"  # The function raised an exception. The detail is its class.
WRONG_FORM = "wrong_form"  # What the function returns has the wrong type or shape.
MISTAKE = "mistake"  # It behaves as a plausible mistake does. The detail is that mistake's name.
WRONG = "wrong"  # It returns a wrong value, for a reason that is not known.


class Failure(Exception):
    """A submission that cannot be run, with its status and the reason."""

    def __init__(self, status: str, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass
class Run:
    """The outcome of the automatic questions. It is stored as JSON.

    `checks` has the questions that were reached: for each, whether each test case passed.
    `errors` has the cells that raised: each one's first line, and the class of its exception.
    `causes` has the same questions as `checks`: for each, why it lost points, or an empty list.
    """

    status: str
    reason: str = ""
    checks: dict[str, list[bool]] = field(default_factory=dict)
    errors: list[list[str]] = field(default_factory=list)
    causes: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Question:
    """A question of the homework. Its `id` stays the same when it is renamed.

    Its texts are our own Markdown. The guide is the solution, with any rubric.
    """

    id: str
    name: str
    points: float
    prompt: str
    guide: str
    automatic: bool
    title: str = ""  # the heading of its problem
    # What to tell a student who made a plausible mistake, by that mistake's name.
    advice: dict[str, str] = field(default_factory=dict, hash=False)


@dataclass
class Student:
    """One row of the class. Questions are named by their ids."""

    key: str  # never changes, and is a safe file name that is this student's alone
    name: str
    lms: str = ""  # canvas, moodle, blackboard or brightspace, if the files came from one
    lms_id: str = ""
    former_names: list[str] = field(default_factory=list)
    section: str = ""  # the folder around this student and others
    removed: bool = False

    file: str = ""  # the copy that is graded, as its path in what was handed in
    copy: str = ""  # its digest, under which the record keeps it
    source: str = ""  # the digest of what was handed in, which may be a zip around it
    handed_in: str = ""  # the LMS's name for that file, or for the folder or zip around it
    order: int = 0  # the LMS's upload number or time, if it has one
    late: bool = False
    doubted_penalty: int = 0  # the version of a penalty that was for an earlier, late copy
    batch: str = ""  # the path of the folder or zip in which the student's files last came
    seen: dict[str, list[str]] = field(default_factory=dict)  # every file so far: digest -> paths
    history: list[str] = field(default_factory=list)  # about other copies; for the marker only

    limits: list[float] = field(default_factory=list)  # the seconds and gigabytes allowed
    status: str = NOT_RUN
    reason: str = "it has not been run yet"
    errors: list[list[str]] = field(default_factory=list)
    points: dict[str, float] = field(default_factory=dict)  # of the automatic questions reached
    hints: dict[str, list[str]] = field(default_factory=dict)  # from visible checks that failed
    causes: dict[str, list[str]] = field(default_factory=dict)  # of lost points: [kind, detail]
    # The automatic questions that a marker must decide, each with the reason, for the marker only.
    doubts: dict[str, str] = field(default_factory=dict)
    lacks: list[str] = field(default_factory=list)  # questions that are not in the student's copy
    blank: list[str] = field(default_factory=list)  # written questions with no answer
    digests: dict[str, str] = field(default_factory=dict)  # of the work that each mark is about
    notes: list[str] = field(default_factory=list)  # for the marker only
    comment: str = ""  # from the sheets of marks

    @property
    def label(self) -> str:
        """The name, with the id or the section, which distinguish students of the same name."""
        more = self.lms_id if self.lms_id not in ("", self.name) else self.section
        return f"{self.name} ({more})" if more else self.name


@dataclass(frozen=True)
class Mark:
    """Points for a written answer, or an override, or a penalty, and what was said with them."""

    points: float | None = None
    comment: str = ""  # for the student
    reason: str = ""  # for the marker only
    out_of: float = 0  # what the question was worth then
    digest: str = ""  # of the work that the marker saw
    version: int = 0  # 0 if there has never been a mark

    def scaled(self, worth: float) -> float | None:
        """Return the points, rescaled for a question that is now worth `worth`."""
        if self.points is None or self.out_of in (0, worth):
            return self.points
        return round(self.points * worth / self.out_of, 4)


@dataclass(frozen=True)
class Grade:
    """A student with all their marks, which are indexed by question id, TOTAL and so on."""

    student: Student
    questions: list[Question]
    marks: dict[str, Mark]

    def mark(self, item: str) -> Mark:
        """Return the mark for this item, or an empty one."""
        return self.marks.get(item, Mark())

    @property
    def most(self) -> float:
        """The highest possible score."""
        return sum(question.points for question in self.questions)

    @property
    def points(self) -> dict[str, float]:
        """The points by question id, without the questions that have none yet."""
        points = dict(self.student.points)
        for question in self.questions:
            by_hand = self.mark(question.id).scaled(question.points)
            if by_hand is not None:
                points[question.id] = by_hand
        return points

    @property
    def total(self) -> float | None:
        """A marker's own figure for the whole homework, before any penalty."""
        return self.mark(TOTAL).scaled(self.most)

    @property
    def unmarked(self) -> list[Question]:
        """The questions that have no points yet, or whose automatic points are in doubt."""
        if self.total is not None:
            return []
        settled = self.student.points.keys() - self.student.doubts.keys()
        return [q for q in self.questions if q.id not in settled and self.mark(q.id).points is None]

    @property
    def unconfirmed(self) -> list[str]:
        """The items whose work has changed since they were given points."""
        items = [TOTAL] if self.total is not None else [q.id for q in self.questions]
        changed = [
            item
            for item in items
            if self.mark(item).points is not None
            and self.mark(item).digest != self.student.digests.get(item, "")
        ]
        penalty = self.mark(PENALTY)
        if penalty.version == self.student.doubted_penalty > 0 and not self.student.late:
            changed.append(PENALTY)
        return changed

    @property
    def score(self) -> float | None:
        """The points less any penalty.

        For a notebook that failed it is None, and not 0, until a marker gives the points.
        """
        total = self.total
        if total is None:
            automatic = [q for q in self.questions if q.automatic]
            overridden = any(self.mark(q.id).points is not None for q in automatic)
            settled = overridden and all(q.id in self.points for q in automatic)
            if self.student.status != GRADED and not settled:
                return None
            total = sum(self.points.values())
        return round(max(total - (self.mark(PENALTY).points or 0), 0), 4)

    @property
    def final(self) -> bool:
        """Whether nothing is left to mark or confirm. Only a final score goes into the LMS."""
        return self.score is not None and not self.unmarked and not self.unconfirmed

    @property
    def notes(self) -> list[str]:
        """What a marker should know. None of it is for the student."""
        student = self.student
        names = {q.id: q.name for q in self.questions}
        notes = ["late"] if student.late else []
        notes += student.history + student.notes
        for question in self.unmarked:
            if question.id in student.lacks:
                notes.append(f"{question.name} is not in this copy of the homework")
            elif question.id in student.doubts:
                notes.append(f"{question.name} needs your decision: {student.doubts[question.id]}")
        for item in self.unconfirmed:
            if item == PENALTY:
                notes.append("the penalty was for an earlier copy, and this one may not be late")
                continue
            work = f"the answer to {names[item]}" if item in names else "the notebook"
            notes.append(f"{work} has changed since it was marked")
        for item, mark in self.marks.items():
            if mark.points is not None and mark.reason:
                notes.append(f"{names.get(item, item)} is {mark.points:g}: {mark.reason}")
        return notes

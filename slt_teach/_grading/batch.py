"""`slt grade`: add what was handed in to the class, and bring all of the class up to date."""

import io
import math
import sys
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from .._assigning.homework import Homework, build
from .._sources import homework_sources
from .intake import notebooks
from .intake.editions import Editions
from .intake.files import File, plain, read_folder_or_zip
from .intake.roster import Roster, is_nameless
from .intake.submissions import all_of_one, by_student
from .intake.versions import receive, stored_copy
from .record import answers, changes, folder, sheets
from .record.database import Record, opened
from .record.results import GRADED, NOT_RUN, Run, Student
from .reporting import copies, gradebook, reports
from .running import supervisor
from .running.runs import Runs


@dataclass(frozen=True)
class Options:
    """Those of the command line."""

    timeout: float
    memory: float
    jobs: int | None
    students: list[str]
    student: str | None
    late: bool
    remove: list[str]
    gradebook: Path | None
    column: str | None


def grade(name: str, source: Path, out: Path, options: Options) -> None:
    _check(source, out, options)
    prepare_to_print()
    homework = build(*homework_sources([name]))
    with read_folder_or_zip(source, out) as files, opened(out) as record:
        with folder.changing(record, name, lambda: homework):
            batch = _Batch(record, homework, options)
            batch.take_in(files, plain(source.resolve().name))
            if options.gradebook and options.column:
                gradebook.remember(record, options.gradebook, options.column)
        print(*batch.said, sep="\n", end="\n" * bool(batch.said))
        batch.run()
        sheet = sheets.add_sheet(record, batch.sheets.listed)
        print(*reports.write(record), sep="\n")
        if any(not grade.final for grade in record.grades()):
            print(f"To mark the rest: slt mark {out}" + f", or fill in {sheet}" * bool(sheet))


def prepare_to_print() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that it cannot print must not stop us
        sys.stdout.reconfigure(errors="backslashreplace")


def _check(source: Path, out: Path, options: Options) -> None:
    for option in "timeout", "memory", "jobs":
        if (value := getattr(options, option)) is not None and not 0 < value < math.inf:
            raise ValueError(f"--{option} is {value:g}: it must be a positive number")
    if source.resolve() == out.resolve():
        raise ValueError("--out is the folder of submissions: give it a folder of its own")
    if (options.gradebook is None) != (options.column is None):
        raise ValueError("--gradebook FILE and --column NAME go together")
    if {"files", "folders"} <= set(options.students):
        raise ValueError("--students is either files or folders")
    if options.student is not None and not plain(options.student):
        raise ValueError("--student needs a name or an id")
    folder.label(out)


class _Batch:
    """One run of the command. `said` is what the instructor is told before the notebooks run."""

    def __init__(self, record: Record, homework: Homework, options: Options) -> None:
        self.record = record
        self.homework = homework
        self.options = options
        self.before = record.questions
        self.today = changes.todays_questions(record, homework)
        self.roster = Roster(record.students(removed_too=True))
        self.earlier = {student.key: student for student in record.students(removed_too=True)}
        self.runs = Runs(homework, self.today, record.out)
        self.said: list[str] = []
        self.placed: dict[str, list[File]] = {}
        self.waiting: dict[str, tuple[list[str], supervisor.Limits]] = {}
        self.works: list[copies.Work] = []
        self.sheets = sheets.Sheets()

    def take_in(self, files: list[File], source: str) -> None:
        """All but running the notebooks. Any mistake in the input comes to light here."""
        record = self.record
        students = self.roster.students
        self._place(files, source)
        self.sheets = sheets.read(record, list(students.values()), self.today)
        editions = changes.adopt(record, self.homework, self.today)
        for key, theirs in self.placed.items():
            student = students[key]
            student.limits = [self.options.timeout, self.options.memory]
            told = receive(student, theirs, editions, record.out, bool(self.options.student))
            student.late |= self.options.late and (self._has_new_copy(student) or not student.file)
            self.said += [f"{student.label}: {line}." for line in told]
        self._remove()
        for student in students.values():
            self._read(student, editions)
            record.save(student)
        replaced = [s for key, s in self.earlier.items() if self._has_new_copy(students[key])]
        seen = {student.key: student.digests for student in replaced}
        self.said += sheets.take_in(record, self.sheets, self.before, seen)
        leads = copies.find_copies(self.works, [cell.source for cell in editions.given])
        record.set_fact("copies", [[list(lead.keys), lead.description] for lead in leads])
        self.said += self._log(changes.describe(self.before, self.today, record.grades()))

    def run(self) -> None:
        students = self.roster.students
        known = [
            key for key in self.placed if key not in self.waiting and not students[key].removed
        ]
        counts = iter(range(1, (size := len(known) + len(self.waiting)) + 1))

        def announce(student: Student, more: str = "") -> None:
            print(f"[{next(counts)}/{size}] {student.name}: {student.status}{more}", flush=True)

        def finished(key: str, run: Run) -> None:
            with self.record.together():
                student = self.record.student(key)
                if student.copy == students[key].copy:  # unless a second grader has replaced it
                    self.runs.score(student, run)
                    self.record.save(student)
            announce(student)

        for key in known:
            why = "this code has run before" if self._has_new_copy(students[key]) else "unchanged"
            announce(students[key], f" ({why})" * bool(students[key].copy))
        jobs = self.options.jobs or supervisor.default_jobs(self.options.memory)
        self.runs.run_all(self.waiting, jobs, finished)
        moved = [g for g in self.record.grades() if self._has_new_points(g.student)]
        for line in self._log(
            [f"The automatic points have changed for {changes.some(moved)}."] * bool(moved)
        ):
            print(line)

    def _place(self, files: list[File], source: str) -> None:
        roster = self.roster
        settled = set(self.options.students)
        known = list(self.earlier.values())
        strays: list[File] = []
        if name := self.options.student:
            student, doubles = roster.owner(name, files)
            self.placed = {student.key: all_of_one(files)}
            for label in sorted({row.label for row in doubles}):
                advice = f'Its marks do not move. To drop it, give --remove "{label}"'
                self.said.append(f"The row {label} holds this file too. {advice}.")
        else:
            submissions, strays = by_student(files, source, settled, known)
            if not submissions:
                raise ValueError(f"{source} holds no notebook, and nothing else of a student's")
            self.placed = roster.place(submissions, settled)
            for key, (file, *_) in self.placed.items():
                if is_nameless(student := roster.students[key]) and not student.removed:
                    advice = "so it has a row of its own. To name its owner, use --student"
                    self.said.append(f"{file.name} does not say whose it is, {advice}.")
        new = [roster.students[key].label for key in self.placed if key not in self.earlier]
        if new and self.earlier:
            self.said.append(f"New in the class: {', '.join(new)}.")
        for key, was in self.earlier.items():
            if (now := roster.students[key]).name != was.name:
                self.said.append(f"{was.label} is now called {now.name}.")
        if names := [file.name for file in strays]:
            self.said.append(f"Not taken for anybody's work: {', '.join(names)}.")
            self.record.set_fact("strays", sorted({*self.record.fact("strays", []), *names}))

    def _remove(self) -> None:
        for name in self.options.remove:
            if (student := self.roster.called(name)) is None:
                raise ValueError(f"--remove: the class has no student {name!r}. See grades.csv.")
            student.removed = True
            self.said.append(f"Removed {student.label}, whose marks would return with a new file.")

    def _read(self, student: Student, editions: Editions) -> None:
        """Read the student's copy against today's homework, and score it if it has been run."""
        if student.copy and not student.removed:
            notebook = notebooks.stored(stored_copy(self.record.out, student))
            reading = editions.read(notebook)
            answers.store(self.record, student, notebook, reading, not self._has_new_copy(student))
            limits = supervisor.Limits(*student.limits)
            run = self.runs.stored(reading.code, limits)
            self.runs.score(student, run or Run(NOT_RUN, "it has not been run yet"))
            if run is None:
                self.waiting[student.key] = reading.code, limits
            prose = [
                c.source for cells in reading.answers.values() for c in cells if c.kind != "code"
            ]
            self.works.append(copies.Work(student.key, notebook.code, prose))
        elif not student.copy:  # points from the first release, which kept no notebook to run again
            then = {question.id: question.points for question in self.before}
            now = {question.id: question.points for question in self.today}
            kept = {id: points for id, points in student.points.items() if id in now}
            student.points = {id: points * now[id] / then[id] for id, points in kept.items()}

    def _has_new_copy(self, student: Student) -> bool:
        return student.key not in self.earlier or student.copy != self.earlier[student.key].copy

    def _has_new_points(self, student: Student) -> bool:
        if self._has_new_copy(student) or (was := self.earlier[student.key]).status != GRADED:
            return False
        return student.points != was.points

    def _log(self, lines: list[str]) -> list[str]:
        """Keep these for the summary, since they are said only once."""
        dated = [f"{date.today()}: {line}" for line in lines]
        self.record.set_fact("changes", self.record.fact("changes", []) + dated)
        return lines

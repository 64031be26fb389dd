"""`slt grade`: add what was handed in to the class, and bring all of the class up to date."""

import itertools
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from .._assigning.homework import Homework, build
from .._sources import homework_sources
from .intake import notebooks
from .intake.files import File, normalize_name, read_folder_or_zip
from .intake.graded_copy import stored_copy_path, update_graded_copy
from .intake.homework_editions import Editions, Reading
from .intake.roster import Roster, is_nameless
from .intake.submissions import group_by_student, read_as_one_student
from .record import (
    answers,
    locks,
    mark_sheets,
    migration,
    output_folder,
    penalties,
    question_changes,
)
from .record.database import STATE, Record, opened
from .record.results import GRADED, NOT_RUN, Run, Student
from .reporting import earlier_terms, gradebook, reports, similarity
from .reporting.real_names import name_grades
from .running import job_count, self_test
from .running.job import Isolation, Limits
from .running.runs import Runs
from .running.scoring import Scorer
from .running.workers import Workers


@dataclass(frozen=True)
class Options:
    """The options of `slt grade`, under the names that they have on the command line."""

    timeout: float
    memory: float
    jobs: int | None
    unconfined: bool
    students: list[str]
    student: str | None
    same_name: str | None
    late: bool
    remove: list[str]
    earlier_term: list[Path]
    gradebook: Path | None
    column: str | None


def grade(name: str, source: Path, out: Path, options: Options) -> None:
    """Grade the submissions in `source` for the homework `name`, into the folder `out`."""
    _check_arguments(source, out, options)
    homework = build(*homework_sources([name]))
    workers = Workers(Isolation.NONE if options.unconfined else Isolation.CONFINED)
    with (
        read_folder_or_zip(source, out) as files,
        locks.taking_turn(out, "grading"),
        opened(out) as record,
        workers,
    ):
        with output_folder.updating(record, name, lambda: homework):
            batch = _Batch(record, homework, options, workers)
            batch.take_in(files, source.resolve())
            if options.gradebook and options.column:
                gradebook.remember(record, options.gradebook, options.column)
            batch.prepare_to_run([*homework_sources([name]), source, out])
        for message in batch.messages:
            print(message)
        batch.run_notebooks()
        new_sheet = mark_sheets.add_sheet(record, batch.sheets.listed)
        for message in reports.write(record):
            print(message)
        if not all(grade.final for grade in record.grades()):
            advice = f"To mark the rest: slt mark {out}"
            if new_sheet:
                advice += f", or fill in {new_sheet}"
            print(advice)


def _check_arguments(source: Path, out: Path, options: Options) -> None:
    for option in "timeout", "memory", "jobs":
        value = getattr(options, option)
        if value is not None and not 0 < value < math.inf:
            raise ValueError(f"--{option} is {value:g}: it must be a positive number")
    if source.resolve() == out.resolve():
        raise ValueError("--out is the folder of submissions: give it a folder of its own")
    if (options.gradebook is None) != (options.column is None):
        raise ValueError("--gradebook FILE and --column NAME go together")
    if {"files", "folders"} <= set(options.students):
        raise ValueError("--students is either files or folders")
    if options.student is not None and not normalize_name(options.student):
        raise ValueError("--student needs a name or an id")
    output_folder.read_label(out)  # This raises an error if the folder cannot be used.


class _Batch:
    """One run of the command. Its dictionaries are indexed by the students' keys."""

    def __init__(
        self, record: Record, homework: Homework, options: Options, workers: Workers
    ) -> None:
        self.record = record
        self.homework = homework
        self.options = options
        self.old_questions = record.questions
        self.questions = question_changes.identify_questions(record, homework)
        self.roster = Roster(record.students(removed_too=True))
        # The roster's students are changed by this run. These stay as they were before it.
        self.earlier = {student.key: student for student in record.students(removed_too=True)}
        self.workers = workers
        self.jobs = options.jobs or job_count.default_jobs(options.memory)
        self.runs = Runs(homework, workers, record.out / STATE / "runs")
        self.scorer = Scorer(homework, self.questions)
        self.shown_passing: dict[str, list[str]] = {}
        self.messages: list[str] = []  # printed before the notebooks run
        self.received: dict[str, list[File]] = {}
        self.to_run: dict[str, tuple[list[str], Limits]] = {}
        self.works: list[similarity.Work] = []
        self.sheets = mark_sheets.Sheets()

    def take_in(self, files: list[File], source: Path) -> None:
        """Do everything but run the notebooks. Any mistake in the input raises an error here."""
        record = self.record
        students = self.roster.students
        if self.options.student:
            self._give_files_to(self.options.student, files, source)
            strays = []
        else:
            strays = self._find_owners(files, source)
        self._report_roster_changes(strays)
        self.sheets = mark_sheets.read(record, list(students.values()), self.questions)
        editions = question_changes.save_questions(record, self.homework, self.questions)
        migration.rescale_points(students.values(), self.old_questions, self.questions)
        for key, their_files in self.received.items():
            self._receive_files(students[key], their_files, editions)
        self._remove_students()
        for student in students.values():
            if student.copy and not student.removed:
                self._read_copy(student, editions)
            record.save(student)

        old_digests = {}
        for key, earlier in self.earlier.items():
            if self._has_new_copy(students[key]):
                old_digests[key] = earlier.digests
        self.messages += mark_sheets.take_in(record, self.sheets, self.old_questions, old_digests)

        self._find_copies(editions)

        grades = name_grades(record, record.grades())
        changes = question_changes.describe(self.old_questions, self.questions, grades)
        self._log_changes(changes)
        self.messages += changes

    def prepare_to_run(self, private_paths: list[Path]) -> None:
        """Raise an error if notebooks cannot be run safely here, or judged rightly."""
        if not self.to_run:
            return
        seconds = max(self.options.timeout, Limits.seconds)
        gigabytes = max(self.options.memory, Limits.gigabytes)
        with ThreadPoolExecutor(self.jobs) as pool:  # Each test waits for a process to start.
            tests = []
            if not self.options.unconfined:
                tests.append(
                    pool.submit(self_test.require_confinement, self.workers, private_paths)
                )
            tests.append(
                pool.submit(self.runs.require_solution_to_pass, Limits(seconds, gigabytes))
            )
            for test in tests:
                test.result()

    def run_notebooks(self) -> None:
        """Run the notebooks that have no stored result, and print a line for each student."""
        students = self.roster.students
        done = []
        for key in self.received:
            if key not in self.to_run and not students[key].removed:
                done.append(students[key])
        total = len(done) + len(self.to_run)
        counter = itertools.count(1)

        def print_progress(student: Student, remark: str = "") -> None:
            print(f"[{next(counter)}/{total}] {student.name}: {student.status}{remark}", flush=True)

        def save_run(key: str, run: Run) -> None:
            with self.record.together():
                student = self.record.student(key)
                self.scorer.score(student, run, self.shown_passing[key])
                self.record.save(student)
            print_progress(student)

        for student in done:
            if not student.copy:
                print_progress(student)
            elif self._has_new_copy(student):
                print_progress(student, " (this code has run before)")
            else:
                print_progress(student, " (unchanged)")
        self.runs.run_all(self.to_run, self.jobs, save_run)

        changed = [grade for grade in self.record.grades() if self._has_new_points(grade.student)]
        if changed:
            names = question_changes.list_students(name_grades(self.record, changed))
            message = f"The automatic points have changed for {names}."
            self._log_changes([message])
            print(message)

    def _give_files_to(self, name: str, files: list[File], source: Path) -> None:
        """Treat all the files as the work of the student whom --student names."""
        student, other_rows = self.roster.find_or_enrol(name, files)
        self.received = {student.key: read_as_one_student(files)}
        student.batch = student.batch or str(source)
        self.roster.adopt_moodle_id(student, self.received[student.key])
        for label in sorted({row.label for row in other_rows}):
            advice = f'Its marks do not move. To drop it, give --remove "{label}"'
            self.messages.append(f"The row {label} holds this file too. {advice}.")

    def _find_owners(self, files: list[File], source: Path) -> list[File]:
        """Work out whose each file is. Return the files that are nobody's."""
        source_name = normalize_name(source.name)
        choices = set(self.options.students)
        known = list(self.earlier.values())
        submissions, strays = group_by_student(files, source_name, choices, known)
        if not submissions:
            raise ValueError(f"{source_name} holds no notebook, and nothing else of a student's")
        migration.link_submissions(submissions, known)
        same_name = self.options.same_name
        self.received = self.roster.place(submissions, choices, str(source), same_name)
        for key, their_files in self.received.items():
            student = self.roster.students[key]
            if is_nameless(student) and not student.removed:
                advice = "so it has a row of its own. To name its owner, use --student"
                self.messages.append(f"{their_files[0].name} does not say whose it is, {advice}.")
        return strays

    def _report_roster_changes(self, strays: list[File]) -> None:
        """Say who is new, who has a new name, and which files are nobody's."""
        students = self.roster.students
        new = [students[key].label for key in self.received if key not in self.earlier]
        if new and self.earlier:
            self.messages.append(f"New in the class: {', '.join(new)}.")
        for key, earlier in self.earlier.items():
            if students[key].name != earlier.name:
                self.messages.append(f"{earlier.label} is now called {students[key].name}.")
        if strays:
            names = [file.name for file in strays]
            self.messages.append(f"Not taken for anybody's work: {', '.join(names)}.")
            self.record.set_fact("strays", sorted({*self.record.fact("strays", []), *names}))

    def _receive_files(self, student: Student, files: list[File], editions: Editions) -> None:
        """Choose which of the student's copies is graded, and note whether it is late."""
        out = self.record.out
        student.limits = [self.options.timeout, self.options.memory]
        was_late = student.late
        migration.store_missing_copy(student, files, editions, out)
        force = bool(self.options.student)
        for line in update_graded_copy(student, files, editions, out, force):
            self.messages.append(f"{student.label}: {line}.")
        is_first_or_chosen = self._has_new_copy(student) or not student.file or force
        if self.options.late and (is_first_or_chosen or was_late):
            student.late = True
        if was_late and not student.late:
            has_on_time_label = any(file.handed_in and not file.late for file in files)
            is_sure = force or (student.lms == "canvas" and has_on_time_label)
            self.messages += penalties.review_penalty(self.record, student, is_sure)

    def _remove_students(self) -> None:
        for name in self.options.remove:
            student = self.roster.find(name)
            if student is None:
                raise ValueError(f"--remove: the class has no student {name!r}. See grades.csv.")
            student.removed = True
            message = f"Removed {student.label}, whose marks would return with a new file."
            self.messages.append(message)

    def _read_copy(self, student: Student, editions: Editions) -> None:
        """Store the written answers of the student's copy, and score it or queue it to be run."""
        notebook = notebooks.read_stored(stored_copy_path(self.record.out, student))
        reading = editions.read(notebook)
        if self._has_new_copy(student):
            earlier = self._read_earlier_copy(student, editions)
        else:
            earlier = notebook, reading
        answers.store(self.record, student, notebook, reading, earlier)

        limits = Limits(*student.limits)
        run = self.runs.stored(reading.code, limits)
        if run is None:
            run = Run(NOT_RUN, "it has not been run yet")
            self.to_run[student.key] = reading.code, limits
            self.shown_passing[student.key] = reading.shown_passing
        self.scorer.score(student, run, reading.shown_passing)

        prose = []
        for cells in reading.answers.values():
            prose += [cell.source for cell in cells if cell.kind != "code"]
        self.works.append(similarity.Work(student.key, notebook.code, prose))

    def _read_earlier_copy(
        self, student: Student, editions: Editions
    ) -> tuple[notebooks.Notebook, Reading] | None:
        """Read the copy that the student had before this run, if the output folder has one."""
        earlier = self.earlier.get(student.key)
        if earlier is None or not earlier.copy:
            return None
        notebook = notebooks.read_stored(stored_copy_path(self.record.out, earlier))
        return notebook, editions.read(notebook)

    def _find_copies(self, editions: Editions) -> None:
        """Compare the students with each other, with the solutions and with any earlier terms."""
        if self.options.earlier_term:
            earlier_terms.remember(self.record, self.options.earlier_term)
        earlier_works, earlier_handouts = earlier_terms.recall(self.record)
        homework = self.homework
        solutions = similarity.Work(
            "the solutions", homework.solution_code, homework.solution_prose
        )
        given = [cell.source for cell in editions.cells] + earlier_handouts
        leads = similarity.find_copies(self.works, given, [solutions, *earlier_works])
        self.record.set_fact("copies", [[list(lead.keys), lead.description] for lead in leads])

    def _has_new_copy(self, student: Student) -> bool:
        return student.key not in self.earlier or student.copy != self.earlier[student.key].copy

    def _has_new_points(self, student: Student) -> bool:
        """Return whether the same copy, graded before, now has other automatic points."""
        if self._has_new_copy(student):
            return False
        earlier = self.earlier[student.key]
        return earlier.status == GRADED and student.points != earlier.points

    def _log_changes(self, messages: list[str]) -> None:
        """Keep these messages, with today's date, for the summary page."""
        dated = [f"{date.today()}: {message}" for message in messages]
        self.record.set_fact("changes", self.record.fact("changes", []) + dated)

"""Grade a class on every core, remembering each run so that it is never repeated."""

import hashlib
import io
import json
import math
import signal
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path
from typing import Any

from .._files import write
from .._folders import homework_sources, package_files
from .._homework import Homework, build
from . import notebooks, pages, running, sheets
from .results import GRADED, Failure, Grade, Run
from .submissions import STATE, Submission, find

_FORMAT = 1


def grade(
    name: str, source: Path, out: Path, seconds: float, gigabytes: float, jobs: int | None
) -> None:
    """Write the grades and the reports for everybody in `source`."""
    if jobs is None:
        jobs = running.default_jobs(gigabytes)
    for option, value in ("--timeout", seconds), ("--memory", gigabytes), ("--jobs", jobs):
        if not 0 < value < math.inf:
            raise ValueError(f"{option} is {value:g}: it must be a positive number")
    if source.resolve() == out.resolve():
        raise ValueError("--out is the folder of submissions: give it a folder of its own")
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that it cannot print must not stop us
        sys.stdout.reconfigure(errors="backslashreplace")
    homework = build(*homework_sources([name]))
    with find(source, out) as submissions:
        batch = _Batch(homework, submissions, out, running.Limits(seconds, gigabytes))
        grades = batch.grade_all(jobs)
    sheets.write_grades(out / "grades.csv", homework, grades)
    pages.write_pages(out, homework, grades)

    statuses = Counter(grade.run.status for grade in grades)
    print(", ".join(f"{count} {status}" for status, count in statuses.most_common()) + ".")
    print(f"Wrote grades.csv, summary.html, answers.html and feedback/ in {out}")
    if new := [s for s in submissions if (s.student, s.lms_id) not in batch.marks]:
        sheet = sheets.add_marks_sheet(out, homework, new)
        print(f"Enter the marks for the written answers in {sheet}, and run this again.")
    if absent := batch.known - {(s.student, s.lms_id) for s in submissions}:
        print(
            f"Left out, because they are not in {source}: {len(absent)} from an earlier run, such "
            f"as {min(absent)[0]}. Their marks and results are kept, and return with their files."
        )


class _Batch:
    def __init__(
        self, homework: Homework, submissions: list[Submission], out: Path, limits: running.Limits
    ) -> None:
        self.homework, self.submissions, self.out, self.limits = homework, submissions, out, limits
        self.tests = {question.name: question.tests or "" for question in homework.automatic}
        self.worth = {q.name: [c.points for c in pages.test_cases(q)] for q in homework.automatic}
        self.version = _digest([self.tests, package_digest(Path(__file__).parents[3])])
        self.known = self._claim_folder()
        self.marks = sheets.read_marks(out, homework, self.known)
        self.stop = threading.Event()

    def grade_all(self, jobs: int) -> list[Grade]:
        usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
            signal.signal(signal.SIGHUP, signal.default_int_handler)  # nohup's choice stands
        with ThreadPoolExecutor(jobs) as pool:
            try:
                futures = [pool.submit(self._grade, each) for each in self.submissions]
                for count, future in enumerate(as_completed(futures), 1):
                    grade, reused = future.result()
                    said = f"{grade.student}: {grade.run.status}" + " (unchanged)" * reused
                    print(f"[{count}/{len(futures)}] {said}", flush=True)
            finally:
                self.stop.set()
                pool.shutdown(cancel_futures=True)
                signal.signal(signal.SIGTERM, usual)
        return [future.result()[0] for future in futures]

    def _claim_folder(self) -> set[sheets.Key]:
        """Make sure that the output folder is this homework's. Returns everybody it has seen."""
        path, name = self.out / STATE / "class.json", self.homework.name
        state: dict[str, Any] = {"format": _FORMAT, "homework": name, "students": []}
        if self.out.is_file():
            raise ValueError(f"--out {self.out} is a file: it must be a folder")
        if path.exists():
            state = json.loads(path.read_bytes())
        else:
            for ours in "grades.csv", "summary.html", "answers.html", "feedback":
                if (self.out / ours).exists():
                    raise ValueError(f"{self.out / ours} would be overwritten: move it first")
        if state["format"] != _FORMAT:
            raise ValueError(f"{self.out} was written by a later release: upgrade the course")
        if state["homework"] != name:
            raise ValueError(f"{self.out} holds {state['homework']}: give {name} its own --out")
        known = {(student, lms_id) for student, lms_id in state["students"]}
        known |= {(submission.student, submission.lms_id) for submission in self.submissions}
        write(path, json.dumps(state | {"students": sorted(known)}).encode())
        return known

    def _grade(self, submission: Submission) -> tuple[Grade, bool]:
        cells: list[notebooks.Cell] = []
        notes: list[str] = []
        submitted, reused = "", False
        try:
            file, cells, notes = notebooks.choose(submission, self.homework)
            submitted = file.name
            run, reused = self._run(notebooks.code(cells))
        except Failure as failure:
            run = Run(failure.status, str(failure))
        marks = self.marks.get((submission.student, submission.lms_id), sheets.Marks(""))
        notes = ["late"] * submission.late + notes + self._store_answers(submission, cells, marks)
        points = {
            name: sum(worth for worth, ok in zip(self.worth[name], passed, strict=True) if ok)
            for name, passed in run.checks.items()
        }
        errors = {error for _, error in run.errors}
        if errors & {"ImportError", "ModuleNotFoundError"} or (errors and not any(points.values())):
            notes.append(f"cells raised {', '.join(sorted(errors))}, which may have cost points")
        who = submission.student, submission.lms_id, submission.file_stem
        comment = "\n".join(marks.comments)
        return Grade(*who, submitted, run, points | marks.points, comment, notes), reused

    def _run(self, code: list[str]) -> tuple[Run, bool]:
        """A finished run is final. One that failed is tried again when the limits change."""
        runs, limits = self.out / STATE / "runs", asdict(self.limits)
        finished = runs / f"{_digest([self.version, code])}.json"
        failed = runs / f"{_digest([self.version, code, limits])}.json"
        for path in finished, failed:
            if path.exists():
                return Run(**json.loads(path.read_bytes())), True
        run = running.run(code, self.tests, self.limits, self.stop)
        sizes = {name: len(worth) for name, worth in self.worth.items()}
        run.checks = {n: passed for n, passed in run.checks.items() if len(passed) == sizes.get(n)}
        if run.status == GRADED and len(run.checks) < len(sizes):
            run = Run("crashed", "its code kept otter from running all the checks", run.checks)
        if run.status != "grader_error":
            write(finished if run.status == GRADED else failed, json.dumps(asdict(run)).encode())
        return run, False

    def _store_answers(
        self, submission: Submission, cells: list[notebooks.Cell], marks: sheets.Marks
    ) -> list[str]:
        """Put the written answers aside, and note any that changed after it was given its mark."""
        path = self.out / STATE / "marked" / f"{submission.file_stem}.json"
        seen = json.loads(path.read_bytes()) if path.exists() else {}
        answers = notebooks.written_answers(cells, self.homework)
        misplaced = answers[notebooks.ELSEWHERE] and not all(answers.values())
        notes = ["a missing answer may be at the end of answers.html"] if misplaced else []
        for name, answer in answers.items():
            digest = pages.store_answer(self.out, submission.file_stem, name, answer)
            mark = marks.points.get(name)
            earlier_mark, earlier = seen.get(name, (None, digest))
            if mark is not None and earlier != digest and earlier_mark in (None, mark):
                notes.append(f"the answer to {name} has changed since it was marked")
                digest = earlier
            seen[name] = mark, digest
        write(path, json.dumps(seen).encode())
        return notes


def package_digest(root: Path) -> str:
    """Changes with any code or data that students can call, which can change their results."""
    files = package_files(root).items()
    return _digest({n: path.read_text("utf-8") for n, path in files if "/course/" not in n})


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]

"""Run notebooks on every core, and remember each run so that it is never repeated."""

import json
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path

from slt_helpers.course.files import write

from ..._assigning.homework import Homework
from ..._assigning.otter_internals import test_cases
from ..._sources import package_files
from ..record.answers import digest
from ..record.database import STATE
from ..record.results import GRADED, Question, Run, Student
from . import supervisor

_ENDINGS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Runs:
    def __init__(self, homework: Homework, questions: list[Question], out: Path) -> None:
        self._tests = {question.name: question.tests or "" for question in homework.automatic}
        self._cases = {name: test_cases(tests) for name, tests in self._tests.items()}
        self._ids = {question.name: question.id for question in questions}
        self._version = digest([self._tests, package_digest(Path(__file__).parents[3])])
        self._folder = out / STATE / "runs"

    def stored(self, code: list[str], limits: supervisor.Limits) -> Run | None:
        """A finished run is final. One that failed is tried again when the limits change."""
        paths = filter(Path.exists, [self._path(code), self._path(code, asdict(limits))])
        return next((Run(**json.loads(path.read_bytes())) for path in paths), None)

    def run_all(
        self,
        waiting: dict[str, tuple[list[str], supervisor.Limits]],
        jobs: int,
        finished: Callable[[str, Run], None],
    ) -> None:
        """Call `finished`, in this thread, with each key of `waiting` as its run ends."""
        stop = threading.Event()
        usual = {s: signal.getsignal(s) for s in _ENDINGS if signal.getsignal(s) != signal.SIG_IGN}
        with ThreadPoolExecutor(jobs) as pool:
            try:
                for ending in usual:
                    signal.signal(ending, signal.default_int_handler)
                keys = {pool.submit(self._run, *job, stop): key for key, job in waiting.items()}
                for future in as_completed(keys):
                    finished(keys[future], future.result())
            finally:
                stop.set()
                pool.shutdown(cancel_futures=True)
                for ending, handler in usual.items():
                    signal.signal(ending, handler)

    def score(self, student: Student, run: Run) -> None:
        """Give the student the outcome of this run."""
        student.status = run.status
        student.reason = run.reason
        student.errors = run.errors
        student.points = {}
        student.hints = {}
        for name, passes in run.checks.items():
            id = self._ids[name]
            results = list(zip(self._cases[name], passes, strict=True))
            if id in student.lacks and not all(passes):
                continue  # they were never asked
            student.points[id] = sum(case.points for case, passed in results if passed)
            student.hints[id] = [
                case.failure_message or "A check that you can run yourself failed."
                for case, passed in results
                if not (passed or case.hidden)
            ]
        errors = {error for _, error in run.errors}
        nothing = errors and not any(student.points.values())
        if errors & {"ImportError", "ModuleNotFoundError"} or nothing:
            raised = ", ".join(sorted(errors))
            student.notes.append(f"cells raised {raised}, which may have cost points")

    def _run(self, code: list[str], limits: supervisor.Limits, stop: threading.Event) -> Run:
        if run := self.stored(code, limits):  # somebody earlier in the class had the same code
            return run
        run = supervisor.run(code, self._tests, limits, stop)
        sizes = {name: len(cases) for name, cases in self._cases.items()}
        run.checks = {n: passed for n, passed in run.checks.items() if len(passed) == sizes.get(n)}
        if run.status == GRADED and len(run.checks) < len(sizes):
            run = Run("crashed", "its code kept otter from running all the checks", run.checks)
        if run.status != "grader_error":
            path = self._path(code) if run.status == GRADED else self._path(code, asdict(limits))
            write(path, json.dumps(asdict(run)).encode())
        return run

    def _path(self, *key: object) -> Path:
        return self._folder / f"{digest([self._version, *key])}.json"


def package_digest(root: Path) -> str:
    """Changes with any code or data that students can call, which can change their results."""
    files = {n: path for n, path in package_files(root).items() if "/course/" not in n}
    return digest({name: path.read_text("utf-8", "replace") for name, path in files.items()})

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
from ..._sources import PACKAGE_ROOT, package_files
from ..record.database import STATE
from ..record.digests import digest
from ..record.results import GRADED, Question, Run, Student
from . import supervisor

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Runs:
    """The runs of one homework. Each is stored under a hash of the code, tests and package."""

    def __init__(self, homework: Homework, questions: list[Question], out: Path) -> None:
        self._tests = {question.name: question.tests or "" for question in homework.automatic}
        self._cases = {name: test_cases(tests) for name, tests in self._tests.items()}
        self._ids = {question.name: question.id for question in questions}
        self._version = digest([self._tests, package_digest(PACKAGE_ROOT)])
        self._folder = out / STATE / "runs"

    def stored(self, code: list[str], limits: supervisor.Limits) -> Run | None:
        """Return the stored run of this code, or None. A failure counts only under these limits."""
        for path in self._path(code), self._path(code, asdict(limits)):
            if path.exists():
                return Run(**json.loads(path.read_bytes()))
        return None

    def run_all(
        self,
        waiting: dict[str, tuple[list[str], supervisor.Limits]],
        jobs: int,
        finished: Callable[[str, Run], None],
    ) -> None:
        """Run each code in `waiting`. As one ends, call `finished` with its key, in this thread."""
        stop = threading.Event()
        old_handlers = {}
        with ThreadPoolExecutor(jobs) as pool:
            try:
                for number in _STOP_SIGNALS:  # They act as Ctrl+C does, unless nohup ignores them.
                    if signal.getsignal(number) != signal.SIG_IGN:
                        old_handlers[number] = signal.signal(number, signal.default_int_handler)
                keys = {}
                for key, (code, limits) in waiting.items():
                    keys[pool.submit(self._run, code, limits, stop)] = key
                for future in as_completed(keys):
                    finished(keys[future], future.result())
            finally:
                stop.set()
                pool.shutdown(cancel_futures=True)
                for number, handler in old_handlers.items():
                    signal.signal(number, handler)

    def score(self, student: Student, run: Run) -> None:
        """Set the student's status, points and hints from this run."""
        student.status = run.status
        student.reason = run.reason
        student.errors = run.errors
        student.points = {}
        student.hints = {}
        for name, passes in run.checks.items():
            id = self._ids[name]
            results = list(zip(self._cases[name], passes, strict=True))
            if id in student.lacks and not all(passes):
                continue  # The question is not in their copy.
            student.points[id] = sum(case.points for case, passed in results if passed)
            student.hints[id] = [
                case.failure_message or "A check that you can run yourself failed."
                for case, passed in results
                if not (passed or case.hidden)
            ]
        errors = {error for _, error in run.errors}
        import_failed = errors & {"ImportError", "ModuleNotFoundError"}
        if import_failed or (errors and not any(student.points.values())):
            raised = ", ".join(sorted(errors))
            student.notes.append(f"cells raised {raised}, which may have cost points")

    def _run(self, code: list[str], limits: supervisor.Limits, stop: threading.Event) -> Run:
        run = self.stored(code, limits)
        if run is not None:  # Somebody earlier in the class had the same code.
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
    """Return a hash of all the code and data that students can call, on which results depend."""
    texts = {}
    for name, path in package_files(root).items():
        if not name.startswith("slt_helpers/course/"):
            texts[name] = path.read_text("utf-8", "replace")
    return digest(texts)

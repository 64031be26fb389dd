"""Run notebooks on every core, and remember each run so that it is never repeated."""

import signal
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from slt_helpers.course.files import write

from ..._assigning.homework import Homework
from ..._sources import PACKAGE_ROOT, package_files
from ..intake.code_cells import defined_names
from ..record.digests import digest
from ..record.results import GRADED, NO_ACCESS, NO_LIBRARY, Run
from .job import Job, Limits, encode_run, read_run
from .question_checks import read_checks
from .workers import Workers

_STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Runs:
    """The runs of one homework. Each is stored under a hash of all that it depends on."""

    def __init__(self, homework: Homework, workers: Workers, folder: Path) -> None:
        self._homework = homework
        self._checks = read_checks(homework)
        self._workers = workers
        self._folder = folder
        checks = [asdict(each) for each in self._checks]
        self._version = digest([checks, package_digest(PACKAGE_ROOT), workers.isolation])

    def stored(self, code: list[str], limits: Limits) -> Run | None:
        """Return the stored run of this code, or None. A failure counts only under these limits."""
        for path in self._path(code), self._path(code, asdict(limits)):
            if path.exists():
                return read_run(path)
        return None

    def run(self, code: list[str], limits: Limits) -> Run:
        """Return the run of this code. Somebody earlier in the class may have had the same."""
        run = self.stored(code, limits)
        if run is not None:
            return run
        run = self._workers.run(Job(code, self._checks, self._homework.code), limits)
        # The instructor may install a library or free the disk, so such a run is not kept.
        kinds = {cause[0] for cause in run.causes.values() if cause}
        if run.status != "grader_error" and not kinds & {NO_LIBRARY, NO_ACCESS}:
            path = self._path(code) if run.status == GRADED else self._path(code, asdict(limits))
            write(path, encode_run(run))
        return run

    def require_solution_to_pass(self, limits: Limits) -> None:
        """Raise an error unless the homework's own solution passes every check on this machine."""
        path = self._path("solution", self._homework.code)
        if path.exists():
            return
        # The experiments take most of the time, and a check seldom depends on one.
        for code in self._code_without_experiments(), self._homework.code:
            run = self._workers.run(Job(code, self._checks, solution=[]), limits)
            if run.status == GRADED and all(map(all, run.checks.values())):
                break
        problem = f"nobody was graded, because the solution in {self._homework.file_name}"
        if run.status != GRADED:
            raise ValueError(f"{problem} did not run: {run.reason}")
        for name, passed in run.checks.items():
            if not all(passed):
                cause = " ".join(run.causes[name]).replace("_", " ").strip()
                check = f"check {passed.index(False) + 1} of {name}"
                raise ValueError(f"{problem} fails {check} ({cause}). See docs/autograding.md.")
        write(path, encode_run(run))

    def run_all(
        self,
        waiting: dict[str, tuple[list[str], Limits]],
        jobs: int,
        finished: Callable[[str, Run], None],
    ) -> None:
        """Run each code in `waiting`. As one ends, call `finished` with its key, in this thread."""
        with ThreadPoolExecutor(jobs) as pool, _interrupted_by_signals():
            try:
                keys = {}
                for key, (code, limits) in waiting.items():
                    keys[pool.submit(self.run, code, limits)] = key
                for future in as_completed(keys):
                    finished(keys[future], future.result())
            finally:
                self._workers.stop()
                pool.shutdown(cancel_futures=True)

    def _code_without_experiments(self) -> list[str]:
        """Return the source's cells, without the solutions that answer no automatic question."""
        answers = defined_names(stub for checks in self._checks for stub in checks.stubs)
        code = []
        for cell in self._homework.code:
            if cell not in self._homework.solution_code or defined_names([cell]) & answers:
                code.append(cell)
        return code

    def _path(self, *key: object) -> Path:
        return self._folder / f"{digest([self._version, *key])}.json"


@contextmanager
def _interrupted_by_signals() -> Iterator[None]:
    """Make `kill` and a closed terminal act as Ctrl+C does, unless nohup ignores them."""
    old_handlers = {}
    try:
        for number in _STOP_SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                old_handlers[number] = signal.signal(number, signal.default_int_handler)
        yield
    finally:
        for number, handler in old_handlers.items():
            signal.signal(number, handler)


def package_digest(root: Path) -> str:
    """Return a hash of the code and data that students can call, and of the code that judges."""
    paths = package_files(root)
    for path in sorted(root.glob("slt_teach/_grading/running/*.py")):
        paths[path.name] = path
    texts = {}
    for name, path in paths.items():
        if not name.startswith("slt_helpers/course/"):
            texts[name] = path.read_text("utf-8", "replace")
    return digest(texts)

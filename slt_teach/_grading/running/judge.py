"""The judge: it has a notebook's cells run, and tries the checks on what they define.

A question is judged after the last cell that calls `grader.check` for it. If it loses points there,
it is judged again at the end of the notebook, and the better of the two results counts. So an
answer may stand below its check, and a later cell may use the answer's name for something else.
"""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np

from slt_helpers.course.files import write

from ..intake.code_cells import checked_questions
from ..record.results import BLANK, GRADED, NOT_DEFINED, WRONG, WRONG_FORM, Run
from . import mistakes, stand_ins
from .causes import Causes
from .job import RUN_FILE, Checks, Job, encode_run
from .remote import Call, Disconnected, Notebook

_LONGEST_FIRST_LINE = 100


@dataclass(frozen=True)
class _Attempt:
    """One try of all the checks of a question."""

    passed: list[bool]
    cause: list[str]  # [kind, detail] for the first check that failed, or empty
    calls: list[Call]


def main(student: Connection, folder: Path) -> None:
    """Judge the job in this folder. Keep the run's file up to date, in case a limit ends it."""
    warnings.simplefilter("ignore")
    _refuse_empty_arrays()
    stand_ins.replace_otter()  # The solution imports it, which is slow.
    judge(Job.load(folder), student, lambda run: write(folder / RUN_FILE, encode_run(run)))


def judge(job: Job, student: Connection, save: Callable[[Run], None]) -> None:
    """Run and judge a notebook. Call `save` with the run so far, whenever it has changed."""
    notebook = Notebook(student)
    causes = Causes(job.code)
    run = Run("crashed", "its process ended before the last cell")
    best: dict[str, _Attempt] = {}

    def try_question(checks: Checks) -> None:
        earlier = best.get(checks.question)
        if earlier and all(earlier.passed):
            return
        attempt = _try_checks(checks, notebook, causes)
        if earlier is None or _replaces(attempt, earlier, checks):
            best[checks.question] = attempt
            run.checks[checks.question] = attempt.passed
            run.causes[checks.question] = attempt.cause
            save(run)

    last_check: dict[str, int] = {}  # the index of a cell, by the name of a question
    for i, source in enumerate(job.code):
        last_check |= dict.fromkeys(checked_questions(source), i)
    save(run)
    try:
        for i, source in enumerate(job.code):
            errors = notebook.run_cell(source)
            causes.note_errors(source, errors)
            if errors:
                first_line = source.strip().split("\n")[0][:_LONGEST_FIRST_LINE]
                run.errors.append([first_line, errors[0][0].kind.__name__])
            for checks in job.checks:
                if last_check.get(checks.question) == i:
                    try_question(checks)
        for checks in job.checks:
            try_question(checks)
    except Disconnected:
        return
    run.status = GRADED
    run.reason = ""
    save(run)

    for checks in job.checks:
        attempt = best[checks.question]
        if attempt.cause[:1] == [WRONG]:
            recognised = mistakes.recognise(checks, attempt.calls, job.solution)
            run.causes[checks.question] = recognised or attempt.cause
    save(run)


def _replaces(later: _Attempt, earlier: _Attempt, checks: Checks) -> bool:
    """Return whether the attempt at the end of the notebook counts, in place of a failed one."""
    gain = checks.total(later.passed) - checks.total(earlier.passed)
    if gain or not later.cause:
        return gain >= 0
    # The points are the same, so only the cause is at stake.
    was_answered = earlier.cause[0] not in (BLANK, NOT_DEFINED)
    name_was_reused = later.cause[0] in (WRONG_FORM, NOT_DEFINED)
    return not (was_answered and name_was_reused)


def _try_checks(checks: Checks, notebook: Notebook, causes: Causes) -> _Attempt:
    functions: dict[str, Any] = {}
    exec(checks.source, functions)
    notebook.calls = []
    passed = []
    cause: list[str] = []
    for name in checks.functions:
        first_call = len(notebook.calls)
        arguments: dict[str, Any] = {}
        try:
            for parameter in inspect.signature(functions[name]).parameters:
                # As in otter: `env` is all the variables, and one that is not defined is None.
                if parameter == "env":
                    arguments[parameter] = notebook
                else:
                    arguments[parameter] = notebook.get(parameter)
            functions[name](**arguments)
            passed.append(True)
        except Disconnected:
            raise
        except BaseException as failure:  # A failed `pytest.raises` is no Exception.
            passed.append(False)
            cause = cause or causes.explain(checks, failure, arguments, notebook.calls[first_call:])
    return _Attempt(passed, cause, notebook.calls)


def _refuse_empty_arrays() -> None:
    """Mend `assert_allclose` in this process: NumPy finds an empty array close to any number."""
    numpys_own = np.testing.assert_allclose

    def assert_allclose(actual: Any, desired: Any, *args: Any, **kwargs: Any) -> None:
        assert (np.size(actual) == 0) == (np.size(desired) == 0), "the shapes differ"
        numpys_own(actual, desired, *args, **kwargs)

    np.testing.assert_allclose = assert_allclose

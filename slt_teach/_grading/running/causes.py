"""Why a check failed, so that the student is told the true cause.

A student's function sees the inputs of hidden checks, and could put them into an error's text.
So a cause quotes only words that stand in the notebook itself, and the names of Python's classes.
"""

import re
from itertools import takewhile
from typing import Any

from ..intake.code_cells import defined_names
from ..record import results
from .job import Checks
from .remote import Call, Error, find_error

_ANY_NAME = "*"  # what `from module import *` defines


class Causes:
    """Explains the failures of one notebook. A cause is [kind, detail], as in `results`."""

    def __init__(self, code: list[str]) -> None:
        self._code = code
        self._words = set(re.findall(r"\w+", "\n".join(code)))
        self._invalid_cells: set[str] = set()
        # The names that are undefined because of the grader's machine, each with its cause.
        self._hindered: dict[str, list[str]] = {}

    def note_errors(self, source: str, errors: list[tuple[Error, list[str]]]) -> None:
        """Remember the errors of a cell, each with the names that it left undefined."""
        for error, names in errors:
            if issubclass(error.kind, SyntaxError):
                self._invalid_cells.add(source)
            cause = self._blame_machine(error)
            if cause:
                self._hindered |= dict.fromkeys(names, cause)

    def explain(
        self, checks: Checks, failure: BaseException, arguments: dict[str, Any], calls: list[Call]
    ) -> list[str]:
        """Return the cause of a check's failure, given the check's arguments and calls."""
        error = find_error(failure)
        if error:
            return self._explain_error(error)
        missing = [name for name, value in arguments.items() if value is None]
        silent = [call.name for call in calls if call.result is None or call.result is ...]
        if missing:
            return self._explain_no_answer(checks, missing[0]) or [results.NOT_DEFINED, missing[0]]
        if silent:
            return self._explain_no_answer(checks, silent[0]) or [results.RETURNS_NONE, ""]
        # A check that cannot even compare a value raises some error other than an assertion's.
        compared = isinstance(failure, AssertionError) or not isinstance(failure, Exception)
        if not compared or "shapes" in str(failure):
            return [results.WRONG_FORM, ""]
        return [results.WRONG, ""]

    def _explain_error(self, error: Error) -> list[str]:
        cause = self._blame_machine(error)
        if cause:
            return cause
        if error.kind is NameError and error.missing in self._words:
            return [results.UNKNOWN_NAME, error.missing]
        return [results.RAISED, error.kind.__name__]

    def _explain_no_answer(self, checks: Checks, name: str) -> list[str] | None:
        """Return why the answer called `name` is missing or empty, if its cells show why."""
        if name in self._hindered:
            return self._hindered[name]
        cells = [source.strip() for source in self._code if name in defined_names([source])]
        written = [source for source in cells if source not in checks.stubs]
        if any(source.strip() in written for source in self._invalid_cells):
            return [results.SYNTAX, ""]
        if cells and not written:
            return [results.BLANK, ""]
        return None

    def _blame_machine(self, error: Error) -> list[str] | None:
        """Return the cause if this error may not happen on the student's own machine, or None."""
        if issubclass(error.kind, ImportError):
            parts = takewhile(self._words.__contains__, error.missing.split("."))
            return [results.NO_LIBRARY, ".".join(parts) or "(unnamed)"]
        if issubclass(error.kind, OSError | EOFError):
            return [results.NO_ACCESS, ""]
        if error.kind is NameError:
            return self._hindered.get(error.missing) or self._hindered.get(_ANY_NAME)
        return None

"""Recognise a plausible mistake by its values: the student's answer gives what the mistake does."""

import ast
import copy
from contextlib import suppress
from typing import Any

import numpy as np

from ..record.results import MISTAKE
from .job import Checks
from .remote import Call

# Loose enough for another numerical method, such as quadrature in place of a formula.
_RELATIVE_TOLERANCE = 1e-3
_ABSOLUTE_TOLERANCE = 1e-5


def recognise(checks: Checks, calls: list[Call], solution: list[str]) -> list[str] | None:
    """Return the cause for the first mistake that agrees with all these calls, or None."""
    if not (calls and checks.mistakes):
        return None
    definitions = _run_definitions(solution)
    for name, code in checks.mistakes.items():
        variables = dict(definitions)
        with suppress(Exception):  # The mistake fails on these inputs, or a value is not numbers.
            exec(code, variables)
            if all(_agree(call.result, _repeat(call, variables)) for call in calls):
                return [MISTAKE, name]
    return None


def _run_definitions(solution: list[str]) -> dict[str, Any]:
    """Return the imports, functions, classes and constants of the solution. Run no experiment."""
    variables: dict[str, Any] = {}
    for source in solution:
        with suppress(SyntaxError):  # It has one of IPython's magics.
            for statement in filter(_is_definition, ast.parse(source).body):
                with suppress(Exception):
                    exec(ast.unparse(statement), variables)
    return variables


def _is_definition(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign):
        return not any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return isinstance(statement, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)


def _repeat(call: Call, variables: dict[str, Any]) -> Any:
    if call.args is None:
        return variables[call.name]
    return variables[call.name](*copy.deepcopy(call.args), **copy.deepcopy(call.kwargs))


def _agree(one: Any, other: Any) -> bool:
    """Return whether two values hold the same numbers. Many questions leave the order free."""
    ones = np.sort(_flatten(one))
    others = np.sort(_flatten(other))
    if len(ones) != len(others):
        return False
    return np.allclose(ones, others, _RELATIVE_TOLERANCE, _ABSOLUTE_TOLERANCE, equal_nan=True)


def _flatten(value: Any) -> list[float]:
    if isinstance(value, list | tuple | set):
        return [number for part in value for number in _flatten(part)]
    return np.asarray(value, dtype=float).ravel().tolist()

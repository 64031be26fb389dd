"""A student's process: it runs cells and calls functions when the judge asks, and decides nothing.

The student's code may change any of this, so the judge trusts nothing that it is told. Requests
come as pickles, because the judge is trusted. Replies go as JSON (see `plain_data`).
"""

import ast
import builtins
import io
import json
import pickle
import re
import warnings
from contextlib import nullcontext
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell
from scipy import special
from traitlets.config import Config

from . import plain_data

# Requests that apply one of Python's own functions to an object.
_OPERATIONS: dict[str, Any] = {
    "attribute": getattr,
    "item": lambda container, key: container[key],
    "length": len,
    "truth": bool,
    "iterate": iter,
    "next": next,
    "call": lambda function, args, kwargs: function(*args, **kwargs),
}
_KNOWN_ERRORS = [np.linalg.LinAlgError, *vars(builtins).values()]
# These magics only watch their cell run, and would stop it at its first error.
_WATCHING_MAGIC = re.compile(r"\A\s*%%(time|capture)\b.*")


class Shell(InteractiveShell):
    """IPython, for its magics, with no screen and no terminal."""

    system = InteractiveShell.system_raw

    def enable_gui(self, gui: str | None = None) -> None:
        """Do nothing, so that `%matplotlib inline` works."""

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Do nothing. Formatting a traceback is slow, and nobody would read it."""

    def _tee(self, channel: str) -> Any:
        """Keep no copy of what is printed. IPython's would count towards the limit on memory."""
        return nullcontext()


def start_shell() -> InteractiveShell:
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.ast_node_interactivity = "none"
    return Shell.instance(config=config)


class Server:
    """Answers the judge's requests, until the judge closes the connection."""

    def __init__(self, judge: Connection, shell: InteractiveShell) -> None:
        self._judge = judge
        self._shell = shell
        self._objects: list[Any] = []  # those that the judge has references to

    def serve(self) -> Any:
        """Answer requests, until the judge sends the outcome of one of its own functions."""
        while True:
            unpickler = _Unpickler(io.BytesIO(self._judge.recv_bytes()), self)
            operation, *arguments = unpickler.load()
            if operation == "result":
                return arguments[0]
            if operation == "failure":
                raise arguments[0]
            try:
                reply = json.dumps(["value", self._encode(self._perform(operation, arguments))])
            except BaseException as error:
                reply = json.dumps(["error", *_describe_error(error)])
            if len(reply) > plain_data.MOST_BYTES:
                reply = json.dumps(["value", "a value that is too large to be an answer"])
            self._judge.send_bytes(reply.encode())

    def _perform(self, operation: str, arguments: list[Any]) -> Any:
        if operation == "run":
            return self._run_cell(*arguments)
        if operation == "look up":
            return self._shell.user_ns[arguments[0]]
        # A notebook may have made every underflow an error. A right answer stays right.
        with np.errstate(all="ignore"), special.errstate(all="ignore"), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _OPERATIONS[operation](*arguments)

    def _run_cell(self, source: str) -> list[tuple[str, str, list[str]]]:
        """Run each statement, even after one that fails. Return the errors.

        A statement may fail only here: it imports a library of the student's, or asks for input.
        Each error comes with the names that its statement would have defined.
        """
        errors = []
        python = self._shell.transform_cell(_WATCHING_MAGIC.sub("", source))
        for statement in ast.parse(python).body:
            # Without a second line, IPython would take `precision: int = 3` for its %precision.
            result = self._shell.run_cell(f"{ast.unparse(statement)}\npass")
            error = result.error_before_exec or result.error_in_exec
            if error:
                errors.append((*_describe_error(error), _names_defined_by(statement)))
        return errors

    def _encode(self, value: Any) -> Any:
        return plain_data.encode(value, self._refer)

    def _refer(self, value: Any) -> int:
        self._objects.append(value)
        return len(self._objects) - 1

    def find_object(self, side: str, number: int) -> Any:
        """Return an object of this process, or a stand-in for a function of the judge's."""
        if side == "student":
            return self._objects[number]
        return partial(self._call_judge, number)

    def _call_judge(self, number: int, /, *args: Any, **kwargs: Any) -> Any:
        request = ["call", number, self._encode(args), self._encode(kwargs)]
        self._judge.send_bytes(json.dumps(request).encode())
        return self.serve()


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, server: Server) -> None:
        super().__init__(file)
        self._server = server

    def persistent_load(self, reference: tuple[str, int]) -> Any:
        return self._server.find_object(*reference)


def _describe_error(error: BaseException) -> tuple[str, str]:
    """Return the nearest class that the judge knows, and the name or module that was missing."""
    kind = next(kind for kind in type(error).__mro__ if kind in _KNOWN_ERRORS)
    if not isinstance(error, NameError | ImportError):
        return kind.__name__, ""
    missing = str(error.name or "")
    lacking = re.match(r"cannot import name '(\w+)'", str(error))
    if lacking:  # The module is there, but this version of it has no such name.
        missing += f".{lacking[1]}"
    return kind.__name__, missing


def _names_defined_by(statement: ast.stmt) -> list[str]:
    """Return the names that a statement defines. `from module import *` defines "*"."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    names = []
    for node in ast.walk(statement):
        if isinstance(node, ast.alias):
            names.append(node.asname or node.name.split(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
    return names

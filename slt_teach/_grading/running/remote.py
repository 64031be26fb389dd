"""The judge's side of the connection to a student's process."""

import builtins
import copy
import io
import json
import pickle
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from multiprocessing.connection import Connection
from types import FunctionType
from typing import Any

import numpy as np

from . import plain_data


class Disconnected(BaseException):
    """The student's process has ended, or sent nonsense. No check's `except Exception` hides it."""


@dataclass(frozen=True)
class Error:
    """An exception in the student's process."""

    kind: type[Exception]
    missing: str  # the name or module that was not found, as the student's process claims


@dataclass(frozen=True)
class Call:
    """What a check got from one of the student's functions, or from a variable."""

    name: str
    args: tuple[Any, ...] | None  # None for a variable
    kwargs: dict[str, Any]
    result: Any


class Notebook(Mapping[str, Any]):
    """A student's running notebook. As a mapping, it gives the notebook's global variables.

    An exception in the student's code is raised here too, with the same class and no message.
    Its `Error` is its only argument.
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._functions: list[Callable[..., Any]] = []  # ours, that the student has been given
        self.calls: list[Call] = []

    def run_cell(self, source: str) -> list[tuple[Error, list[str]]]:
        """Run a cell. Return each statement's error, with the names that it left undefined."""
        try:
            reply = self.request("run", source)
        except Exception as error:
            return [(error.args[0], [])]  # The cell is not valid Python.
        errors = []
        for entry in reply if isinstance(reply, list) else [reply]:
            match entry:
                case (str(kind), str(missing), list(names)):
                    errors.append((_read_error(kind, missing), [str(name) for name in names]))
                case _:
                    raise Disconnected
        return errors

    def __getitem__(self, name: str) -> Any:
        value = self.request("look up", name)
        if isinstance(value, Reference):
            value._name = name
        else:
            self.calls.append(Call(name, None, {}, copy.deepcopy(value)))
        return value

    def __iter__(self) -> Iterator[str]:
        raise TypeError("a check must ask for each of the student's variables by its name")

    def __len__(self) -> int:
        raise TypeError("a check must ask for each of the student's variables by its name")

    def request(self, *request: Any) -> Any:
        """Send a request, and return its value. Meanwhile the student may call our functions."""
        self._send(request)
        while True:
            match self._receive():
                case ["value", value]:
                    return self._decode(value)
                case ["error", str(kind), str(missing)]:
                    error = _read_error(kind, missing)
                    raise error.kind(error)
                case ["call", int(number), args, kwargs] if 0 <= number < len(self._functions):
                    self._answer_call(self._functions[number], args, kwargs)
                case _:
                    raise Disconnected

    def _answer_call(self, function: Callable[..., Any], args: Any, kwargs: Any) -> None:
        """Call a check's function for the student's code, which may catch what it raises."""
        try:
            self._send(("result", function(*self._decode(args), **self._decode(kwargs))))
        except Exception as error:
            self._send(("failure", _read_error(type(error).__name__, "").kind))

    def _send(self, message: tuple[Any, ...]) -> None:
        buffer = io.BytesIO()
        _Pickler(buffer, self._functions).dump(message)
        try:
            self._connection.send_bytes(buffer.getvalue())
        except OSError:
            raise Disconnected from None

    def _receive(self) -> Any:
        try:
            return json.loads(self._connection.recv_bytes(plain_data.MOST_BYTES))
        except (OSError, EOFError, ValueError, RecursionError):
            raise Disconnected from None

    def _decode(self, encoded: Any) -> Any:
        try:
            return plain_data.decode(encoded, lambda number: Reference(self, number))
        except Exception:
            raise Disconnected from None


class Reference:
    """An object in the student's process, such as a function or a fitted learner.

    It has no comparison and no arithmetic, so the student's code never decides what is equal.
    """

    def __init__(self, notebook: Notebook, number: int) -> None:
        self._notebook = notebook
        self._number = number
        self._name = ""  # if it is a global variable

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        result = self._notebook.request("call", self, args, kwargs)
        if self._name:
            # The check may go on to change any of these in place.
            self._notebook.calls.append(Call(self._name, *copy.deepcopy((args, kwargs, result))))
        return result

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # NumPy would take `__array_interface__` for an address here.
            raise AttributeError(name)
        return self._notebook.request("attribute", self, name)

    def __getitem__(self, key: Any) -> Any:
        return self._notebook.request("item", self, key)

    def __len__(self) -> int:
        return self._notebook.request("length", self)

    def __bool__(self) -> bool:
        return self._notebook.request("truth", self)

    def __iter__(self) -> Iterator[Any]:
        return self._notebook.request("iterate", self)

    def __next__(self) -> Any:
        return self._notebook.request("next", self)

    def __deepcopy__(self, memo: Any) -> "Reference":
        return self


class _Pickler(pickle.Pickler):
    """Sends copies of a check's arguments. A function that the check defines stays here."""

    def __init__(self, file: io.BytesIO, functions: list[Callable[..., Any]]) -> None:
        super().__init__(file)
        self._functions = functions

    def persistent_id(self, value: Any) -> tuple[str, int] | None:
        if isinstance(value, Reference):
            return "student", value._number
        if isinstance(value, FunctionType) and not _can_be_imported(value):
            self._functions.append(value)
            return "judge", len(self._functions) - 1
        return None


def _can_be_imported(function: FunctionType) -> bool:
    """Return whether the student's process can find this function by its module and name."""
    module = sys.modules.get(function.__module__)
    return getattr(module, function.__qualname__, None) is function


def find_error(exception: BaseException) -> Error | None:
    """Return the student's error that this exception stands for, or None if a check raised it."""
    if exception.args and isinstance(exception.args[0], Error):
        return exception.args[0]
    return None


def _read_error(name: str, missing: str) -> Error:
    kind = np.linalg.LinAlgError if name == "LinAlgError" else vars(builtins).get(name)
    if not (isinstance(kind, type) and issubclass(kind, Exception)):
        return Error(RuntimeError, missing)  # such as SystemExit
    if issubclass(kind, UnicodeError | ExceptionGroup):  # These need several arguments.
        return Error(ValueError, missing)
    return Error(kind, missing)

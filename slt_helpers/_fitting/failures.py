"""When a learner fails, say where in the user's own code it happened."""

import inspect
import linecache
import sysconfig
import traceback
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .._input.labels import is_text

_LIBRARIES = (
    Path(__file__).parents[1],
    *(Path(sysconfig.get_path(kind)) for kind in ("stdlib", "purelib", "platlib")),
)


class WrongAnswer(ValueError):
    """`predict` returned, but not one usable answer for each point."""

    def __init__(self, model: Any, problem: str) -> None:
        code = getattr(inspect.unwrap(model.predict), "__code__", None)
        where = ""
        if code and is_the_users(code):
            where = _describe_place(code, _last_return(code))
        super().__init__(f"{type(model).__name__}.predict {problem}.{where}")


def predictions(model: Any, X: Any) -> NDArray[Any]:
    """Return the model's predictions as a vector, or raise `WrongAnswer`. It gets a copy of X."""
    returned = model.predict(X.copy())
    N = X.shape[0]
    if returned is None:
        raise WrongAnswer(model, "returned nothing: end it with a return statement")
    predicted = np.asarray(returned)
    if predicted.shape not in ((N,), (N, 1)):
        raise WrongAnswer(
            model,
            f"gave shape {predicted.shape} for {N:,} points: it must give one answer a row, ({N},)",
        )
    if predicted.dtype == object:
        if any(answer is None for answer in predicted.flat):
            raise WrongAnswer(model, "gave None for a point: look for a missing return")
        if not is_text(predicted):
            predicted = np.array(predicted.tolist())
    if pd.isna(predicted).any() or (predicted.dtype.kind == "f" and np.isinf(predicted).any()):
        raise WrongAnswer(
            model, "gave a NaN or an infinity: look for a division by zero, or a fit that diverged"
        )
    return predicted.ravel()


def explained(error: BaseException) -> str:
    """Return the error's first line, and the last line of the user's code in its traceback."""
    if isinstance(error, WrongAnswer):
        return str(error)
    place = ""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if is_the_users(frame.f_code):
            place = _describe_place(frame.f_code, line)
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}{place}"


def is_the_users(code: CodeType) -> bool:
    """Return whether this code is neither the course's nor an installed library's."""
    return _is_the_users_file(code.co_filename)


@lru_cache(maxsize=1000)
def _is_the_users_file(name: str) -> bool:
    path = Path(name)
    compiled = path.suffix in (".pyx", ".pxd", ".pxi", ".tp") or path.name.startswith("<frozen")
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return not (compiled or installed or any(map(path.is_relative_to, _LIBRARIES)))


def _last_return(code: CodeType) -> int:
    """Return the number of a function's last line that starts with `return`, or its last line."""
    lines = sorted({line for _, _, line in code.co_lines() if line})
    for line in reversed(lines):
        if linecache.getline(code.co_filename, line).strip().startswith("return"):
            return line
    return lines[-1]


def _describe_place(code: CodeType, line: int) -> str:
    """Return a new line that names this line of code, and quotes it if its source is known."""
    name = code.co_qualname.rpartition("<locals>.")[2]
    if name.startswith("<"):  # a comprehension or a lambda is known by the function around it
        name = code.co_qualname.split(".<locals>.")[-2:][0]
    source = linecache.getline(code.co_filename, line).strip()
    return f"\nSee line {line}, in {name}" + (f":\n    {source}" if source else ".")

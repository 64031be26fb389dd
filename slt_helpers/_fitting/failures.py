"""When a learner fails, say where in the user's own code it happened."""

import inspect
import linecache
import sysconfig
import traceback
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
        where = _place(code, _last_return(code)) if code and is_the_users(code) else ""
        super().__init__(f"{type(model).__name__}.predict {problem}.{where}")


def predictions(model: Any, X: Any) -> NDArray[Any]:
    """One answer for each row of X, which the model is not allowed to change."""
    returned = model.predict(X.copy())
    N = X.shape[0]
    if returned is None:
        raise WrongAnswer(model, "returned nothing: end it with a return statement")
    said = np.asarray(returned)
    if said.shape not in ((N,), (N, 1)):
        raise WrongAnswer(
            model,
            f"gave shape {said.shape} for {N:,} points: it must give one answer a row, ({N},)",
        )
    if said.dtype == object:
        if any(answer is None for answer in said.flat):
            raise WrongAnswer(model, "gave None for a point: look for a missing return")
        said = np.array(said.tolist()) if not is_text(said) else said
    if pd.isna(said).any() or (said.dtype.kind == "f" and np.isinf(said).any()):
        raise WrongAnswer(
            model, "gave a NaN or an infinity: look for a division by zero, or a fit that diverged"
        )
    return said.ravel()


def explained(error: BaseException) -> str:
    """The error, and the last line of the user's own code on the way to it."""
    if isinstance(error, WrongAnswer):
        return str(error)
    steps = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [step for step in steps if is_the_users(step[0])]
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line}{_place(*own[-1]) if own else ''}"


def is_the_users(code: CodeType) -> bool:
    """Whether this code is neither the course's nor an installed library's."""
    path = Path(code.co_filename)
    compiled = path.suffix in (".pyx", ".pxd", ".pxi", ".tp") or path.name.startswith("<frozen")
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    return not (compiled or installed or any(map(path.is_relative_to, _LIBRARIES)))


def _last_return(code: CodeType) -> int:
    lines = sorted({line for _, _, line in code.co_lines() if line})
    returns = [n for n in lines if linecache.getline(code.co_filename, n).strip()[:6] == "return"]
    return (returns or lines)[-1]


def _place(code: CodeType, line: int) -> str:
    name = code.co_qualname.rpartition("<locals>.")[2]
    if name.startswith("<"):  # a comprehension or a lambda is known by the function around it
        name = code.co_qualname.split(".<locals>.")[-2:][0]
    source = linecache.getline(code.co_filename, line).strip()
    return f"\nSee line {line}, in {name}" + (f":\n    {source}" if source else ".")

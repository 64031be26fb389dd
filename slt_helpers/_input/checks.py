"""Turn what a user passes into clean arrays and numbers, or say what is wrong with it."""

import functools
import inspect
import itertools
import numbers
from collections.abc import Callable, Collection
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

LARGEST = 1e150  # the square of anything much larger overflows


def floats(name: str, values: ArrayLike) -> Floats:
    """A copy of `values` as an array of finite floats."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries: drop those rows, or fill them in")
    if issparse(values):
        raise ValueError(
            f"{name} is a sparse matrix: pass {name}.toarray(), or in a pipeline give the step "
            "before sparse_output=False"
        )
    try:
        given = np.asarray(values)
        # NumPy would turn these into floats, and lose their meaning.
        if given.dtype.kind == "c":
            raise TypeError(f"Complex data not supported: found {given.dtype} values")
        if given.dtype.kind in "mM":
            raise TypeError(f"found {given.dtype} values")
        array = given.astype(float, order="C")
    except OverflowError:
        raise ValueError(f"{name} is too large: it must be at most {LARGEST:g} in size") from None
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{name} must be real numbers in rows of equal length, with none missing. "
            f"Leave out or convert any text and dates ({error})"
        ) from None
    bad = ~(np.abs(array) <= LARGEST)
    if bad.any():
        index = np.argwhere(bad)[0].tolist()
        place = f"{name}{index or ''}"
        value = array[tuple(index)]
        if np.isnan(value):
            raise ValueError(f"{place} is NaN: drop the rows with missing values, or fill them in")
        raise ValueError(f"{place} is {value}: it must be finite, and at most {LARGEST:g} in size")
    return array


def precision(X: ArrayLike) -> Floats:
    """For each column as it was given: how coarsely float32 or float16 has rounded it, or 0."""
    dtypes: Any = getattr(X, "dtypes", getattr(X, "dtype", None))
    listed = list(dtypes) if hasattr(dtypes, "iloc") else [dtypes]
    coarse = {"float32": np.finfo(np.float32).eps, "float16": np.finfo(np.float16).eps}
    return np.array([coarse.get(str(dtype).lower(), 0) for dtype in listed], float)


def inputs(X: ArrayLike, p: int | None = None, name: str = "X", fitted: str = "") -> Floats:
    """A table with one point a row. A flat list is read as many points with one input.

    Some messages end in scikit-learn's own words, which its users and its checks look for.
    """
    table = floats(name, X)
    shape = table.shape
    if table.ndim == 1:
        table = table[:, np.newaxis]
    if table.ndim != 2:
        raise ValueError(f"{name} has shape {shape}: it must be a table of points by inputs")
    if table.shape[1] == 0:
        raise ValueError(
            f"{name} has 0 feature(s) (shape={shape}) while a minimum of 1 is required."
        )
    if p is not None and table.shape[1] != p:
        problem = f"{name} has shape {shape}: it must have {p} columns"
        if shape == (p,):
            problem += ". Reshape your data: write a single point as [[x1, x2, ...]]"
        elif fitted:
            found = f"X has {table.shape[1]} features"
            problem += f" ({found}, but {fitted} is expecting {p} features as input)"
        raise ValueError(problem)
    return table


def points(X: ArrayLike, p: int | None = None) -> Floats:
    """`inputs`, with at least one row."""
    if len(table := inputs(X, p)) == 0:
        raise ValueError("X is empty: it must have at least one row")
    return table


def not_none(y: Any) -> Any:
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None")
    return y


def sample(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Inputs of shape (N, p) and responses of shape (N,) or (N, K), with N at least 1."""
    table = points(X)
    responses = floats("y", not_none(y))
    same_order(X=X, y=y)
    if responses.ndim not in (1, 2) or len(responses) != len(table):
        raise ValueError(
            f"X has {len(table)} rows but y has shape {responses.shape}: "
            "y must have one response for each row of X"
        )
    return table, responses


def same_order(**arrays: Any) -> None:
    """Entries are paired by position, so refuse pandas objects of which only one was shuffled."""
    labelled = [(name, array) for name, array in arrays.items() if hasattr(array, "iloc")]
    for (a, first), (b, second) in itertools.combinations(labelled, 2):
        if _shuffled(first.index, second.index):
            raise ValueError(
                f"{a} and {b} have the same index in different orders: pass {b}.loc[{a}.index] to "
                f"pair them by index, or {b}.to_numpy() to pair them by position"
            )
        if _thinned_apart(first.index, second.index):
            raise ValueError(
                f"{a} and {b} seem to have lost different rows: drop rows from one table that "
                f"holds both, or pass {b}.to_numpy() to pair them by position"
            )
        if first.ndim == second.ndim == 2:
            same_columns(a, first, b, second.columns)


def same_columns(name: str, table: Any, other: str, labels: Any) -> None:
    """Likewise, where a data frame's columns are paired with the `labels` of another argument."""
    if hasattr(table, "iloc") and table.ndim == 2 and _shuffled(table.columns, labels):
        raise ValueError(
            f"the columns of {name} and the labels of {other} are the same in different orders: "
            f"put them in one order, or pass {other}.to_numpy() to pair them by position"
        )


def index(array: Any) -> Any:
    """The labels of a pandas object's rows, and otherwise none."""
    return array.index if hasattr(array, "iloc") else []


def _shuffled(first: Any, second: Any) -> bool:
    return len(first) == len(second) > 1 and not first.equals(second) and set(first) == set(second)


def _thinned_apart(first: Any, second: Any) -> bool:
    """Whether each is a run of row numbers with a few gaps, but the gaps are not the same."""
    if len(first) != len(second) or first.equals(second):
        return False
    steps = (np.diff(rows) if rows.dtype.kind == "i" else [1] for rows in (first, second))
    return all(len(set(each)) > 1 and min(each) == 1 for each in steps)


def paired(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """For a function whose arrays go together entry by entry: apply `same_order` to them."""
    names = list(inspect.signature(function).parameters)

    @functools.wraps(function)
    def checked(*values: Arguments.args, **named: Arguments.kwargs) -> Result:
        same_order(**dict(zip(names, values, strict=False)) | named)
        return function(*values, **named)

    return checked


def whole(name: str, value: Any, least: int, most: float = np.inf) -> int:
    """An integer from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} = {value!r}: it must be an integer, at least {least}")
    if int(value) < least:
        raise ValueError(f"{name} = {value}: it must be at least {least}")
    if int(value) > most:
        raise ValueError(f"{name} = {value}: it must be at most {most:,}")
    return int(value)


def within(name: str, values: ArrayLike, low: float, high: float = np.inf) -> Floats:
    """Finite numbers from `low` to `high`, the ends included. Rounding past an end is undone."""
    array = floats(name, values)
    lowest = low - _rounding(low)
    highest = high + _rounding(high)
    if (outside := array[(array < lowest) | (array > highest)]).size:
        raise ValueError(f"{name} = {outside[0]:g}: it must be {_range(low, high)}")
    return np.clip(array, low, high, out=array)


def _range(low: float, high: float) -> str:
    return f"at least {low:g}" if high == np.inf else f"from {low:g} to {high:g}"


def _rounding(size: float) -> float:
    return 1e-14 * abs(size) if size else 1e-12


def mended(values: Floats, size: Floats | float) -> Floats:
    """Whole numbers where only rounding was in the way, in arithmetic on numbers of this size.

    (1 - 0.93) * 100 is 6.999999999999995.
    """
    nearest = np.rint(values)
    return np.where(np.abs(values - nearest) <= 1e-15 * np.maximum(size, nearest), nearest, values)


def number(name: str, value: Any, low: float = 0, high: float = np.inf) -> float:
    """One finite number from `low` to `high`, the ends included."""
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} = {value!r}: it must be a single number")
    if not np.isfinite(float(value)):
        raise ValueError(f"{name} = {value}: it must be a finite number")
    if not low <= float(value) <= high:  # callers keep the value itself, so none is forgiven
        raise ValueError(f"{name} = {float(value):g}: it must be {_range(low, high)}")
    return float(value)


def counts(name: str, values: ArrayLike, least: int = 1) -> Floats:
    """Whole numbers from `least` to 1e12, as floats. So 1e9 may be written as such."""
    array = floats(name, values)
    array = within(name, mended(array, 1e6), least, 1e12)
    if (fractions := array[array % 1 != 0]).size:
        raise ValueError(f"{name} = {fractions[0]}: it must be a whole number")
    return array


def broadcast(**arrays: Floats) -> tuple[Floats, ...]:
    """The arrays, in one shape."""
    try:
        return tuple(np.broadcast_arrays(*arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {np.shape(array)}" for name, array in arrays.items())
        raise ValueError(f"the shapes must broadcast together, but they are: {shapes}") from None


def one_of(name: str, value: Any, options: Collection[str], other: str = "") -> str:
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} = {value!r}: it must be {other}one of {', '.join(options)}")
    return value


def vector(y: Floats) -> Floats:
    """For the learners that take one response a point."""
    if y.ndim != 1:
        raise ValueError(f"y has shape {y.shape}: it must be a vector, with one number a point")
    return y


def between(name: str, value: Any, low: float, high: float) -> float:
    """A number strictly between `low` and `high`."""
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} = {value!r}: it must be a number")
    if not low < float(value) < high:
        raise ValueError(f"{name} = {value}: it must lie strictly between {low:g} and {high:g}")
    return float(value)


def one_each(name: str, values: ArrayLike, count: int, of: str) -> Floats:
    array = np.atleast_1d(floats(name, values))
    if array.shape != (count,):
        raise ValueError(f"{name} has shape {array.shape}: it needs {count} numbers, one a {of}")
    return array


def generators(seed: int, count: int) -> list[np.random.Generator]:
    """One stream for each ingredient of a sample, so that none depends on the sample's size."""
    return np.random.default_rng(whole("seed", seed, least=0)).spawn(count)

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
_LARGEST_COUNT = 1e12
_SIZE_BEHIND_A_COUNT = 1e6  # A count is assumed to be computed from numbers of about this size.


def floats(name: str, values: ArrayLike) -> Floats:
    """Return a copy of `values` as an array of finite floats. Errors call it `name`."""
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
        place = f"{name}{index}" if index else name
        value = array[tuple(index)]
        if np.isnan(value):
            raise ValueError(f"{place} is NaN: drop the rows with missing values, or fill them in")
        raise ValueError(f"{place} is {value}: it must be finite, and at most {LARGEST:g} in size")
    return array


def precision(X: ArrayLike) -> Floats:
    """Return the machine epsilon of each float32 or float16 column of X, and 0 for the others."""
    dtypes: Any = getattr(X, "dtypes", getattr(X, "dtype", None))
    listed = list(dtypes) if hasattr(dtypes, "iloc") else [dtypes]
    coarse = {"float32": np.finfo(np.float32).eps, "float16": np.finfo(np.float16).eps}
    return np.array([coarse.get(str(dtype).lower(), 0) for dtype in listed], float)


def inputs(X: ArrayLike, p: int | None = None, name: str = "X", fitted: str = "") -> Floats:
    """Return X as a table with one point a row. A flat list is many points with one input.

    `p` is the number of columns required, and `fitted` names the learner that requires them.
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
    """Return X as `inputs` does, and refuse a table with no rows."""
    table = inputs(X, p)
    if len(table) == 0:
        raise ValueError("X is empty: it must have at least one row")
    return table


def not_none(y: Any) -> Any:
    """Return y, and refuse None in the words that scikit-learn's checks look for."""
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None")
    return y


def sample(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Return inputs of shape (N, p) and responses of shape (N,) or (N, K), with N at least 1."""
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
    """Refuse pandas objects whose indexes show that their rows do not match by position."""
    labelled = [(name, array) for name, array in arrays.items() if hasattr(array, "iloc")]
    for (a, first), (b, second) in itertools.combinations(labelled, 2):
        if _is_reordered(first.index, second.index):
            raise ValueError(
                f"{a} and {b} have the same index in different orders: pass {b}.loc[{a}.index] to "
                f"pair them by index, or {b}.to_numpy() to pair them by position"
            )
        if _lost_different_rows(first.index, second.index):
            raise ValueError(
                f"{a} and {b} seem to have lost different rows: drop rows from one table that "
                f"holds both, or pass {b}.to_numpy() to pair them by position"
            )
        if first.ndim == second.ndim == 2:
            same_columns(a, first, b, second.columns)


def same_columns(name: str, table: Any, other: str, labels: Any) -> None:
    """Refuse a data frame whose columns are the `labels` of `other` in a different order."""
    if hasattr(table, "iloc") and table.ndim == 2 and _is_reordered(table.columns, labels):
        raise ValueError(
            f"the columns of {name} and the labels of {other} are the same in different orders: "
            f"put them in one order, or pass {other}.to_numpy() to pair them by position"
        )


def index(array: Any) -> Any:
    """Return the index of a pandas object, and an empty list for anything else."""
    return array.index if hasattr(array, "iloc") else []


def _is_reordered(first: Any, second: Any) -> bool:
    """Return whether two indexes hold the same labels in different orders."""
    return len(first) == len(second) > 1 and not first.equals(second) and set(first) == set(second)


def _lost_different_rows(first: Any, second: Any) -> bool:
    """Return whether two indexes are both row numbers with gaps, and the gaps differ."""
    if len(first) != len(second) or first.equals(second):
        return False
    return _has_gaps(first) and _has_gaps(second)


def _has_gaps(rows: Any) -> bool:
    """Return whether an index counts upwards by 1 in some places, and by more in others."""
    if rows.dtype.kind != "i":
        return False
    steps = set(np.diff(rows))
    return len(steps) > 1 and min(steps) == 1


def paired(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Decorate a function whose arrays match by position, so that it calls `same_order` first."""
    names = list(inspect.signature(function).parameters)

    @functools.wraps(function)
    def checked(*values: Arguments.args, **named: Arguments.kwargs) -> Result:
        positional = dict(zip(names, values, strict=False))
        same_order(**(positional | named))
        return function(*values, **named)

    return checked


def whole(name: str, value: Any, least: int, most: float = np.inf) -> int:
    """Return `value`, which must be one integer from `least` to `most`."""
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(f"{name} = {value!r}: it must be an integer, at least {least}")
    if int(value) < least:
        raise ValueError(f"{name} = {value}: it must be at least {least}")
    if int(value) > most:
        raise ValueError(f"{name} = {value}: it must be at most {most:,}")
    return int(value)


def within(name: str, values: ArrayLike, low: float, high: float = np.inf) -> Floats:
    """Return `values` as floats, which must be from `low` to `high`, the ends included.

    A value that is outside only by a rounding error is moved to the end.
    """
    array = floats(name, values)
    lowest = low - _rounding_error(low)
    highest = high + _rounding_error(high)
    outside = array[(array < lowest) | (array > highest)]
    if outside.size:
        raise ValueError(f"{name} = {outside[0]:g}: it must be {_describe_range(low, high)}")
    return np.clip(array, low, high, out=array)


def _describe_range(low: float, high: float) -> str:
    return f"at least {low:g}" if high == np.inf else f"from {low:g} to {high:g}"


def _rounding_error(size: float) -> float:
    """Return how far arithmetic may miss a number of this size."""
    return 1e-14 * abs(size) if size else 1e-12


def mended(values: Floats, size: Floats | float) -> Floats:
    """Round the values that differ from a whole number only by a rounding error.

    For example, (1 - 0.93) * 100 is 6.999999999999995, and becomes 7. `size` is the size of the
    numbers that the values were computed from.
    """
    nearest = np.rint(values)
    tolerance = 1e-15 * np.maximum(size, nearest)
    return np.where(np.abs(values - nearest) <= tolerance, nearest, values)


def number(name: str, value: Any, low: float = 0, high: float = np.inf) -> float:
    """Return `value`, which must be one finite number from `low` to `high`, the ends included."""
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} = {value!r}: it must be a single number")
    if not np.isfinite(float(value)):
        raise ValueError(f"{name} = {value}: it must be a finite number")
    # No rounding error is allowed here, since some callers go on to use their own value.
    if not low <= float(value) <= high:
        raise ValueError(f"{name} = {float(value):g}: it must be {_describe_range(low, high)}")
    return float(value)


def counts(name: str, values: ArrayLike, least: int = 1) -> Floats:
    """Return `values` as floats, which must be whole numbers from `least` to 1e12.

    Floats are accepted, so that a user may write 1e9.
    """
    array = floats(name, values)
    array = mended(array, _SIZE_BEHIND_A_COUNT)
    array = within(name, array, least, _LARGEST_COUNT)
    fractions = array[array % 1 != 0]
    if fractions.size:
        raise ValueError(f"{name} = {fractions[0]}: it must be a whole number")
    return array


def broadcast(**arrays: Floats) -> tuple[Floats, ...]:
    """Return the arrays broadcast to one shape, or raise an error that lists their shapes."""
    try:
        return tuple(np.broadcast_arrays(*arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {np.shape(array)}" for name, array in arrays.items())
        raise ValueError(f"the shapes must broadcast together, but they are: {shapes}") from None


def one_of(name: str, value: Any, options: Collection[str], other: str = "") -> str:
    """Return `value`, which must be among the `options`. `other` words any further choice."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} = {value!r}: it must be {other}one of {', '.join(options)}")
    return value


def vector(y: Floats) -> Floats:
    """Return y, which must have one response for each point."""
    if y.ndim != 1:
        raise ValueError(f"y has shape {y.shape}: it must be a vector, with one number a point")
    return y


def between(name: str, value: Any, low: float, high: float) -> float:
    """Return `value`, which must be one number strictly between `low` and `high`."""
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} = {value!r}: it must be a number")
    if not low < float(value) < high:
        raise ValueError(f"{name} = {value}: it must lie strictly between {low:g} and {high:g}")
    return float(value)


def one_each(name: str, values: ArrayLike, count: int, of: str) -> Floats:
    """Return `values` as a vector of `count` floats. `of` is what each belongs to, as "class"."""
    array = np.atleast_1d(floats(name, values))
    if array.shape != (count,):
        raise ValueError(f"{name} has shape {array.shape}: it needs {count} numbers, one a {of}")
    return array


def generators(seed: int, count: int) -> list[np.random.Generator]:
    """Return `count` independent random generators, all made from one seed.

    Give each random part of a sample its own, and a larger sample will extend a smaller one.
    """
    return np.random.default_rng(whole("seed", seed, least=0)).spawn(count)

"""Turn what a user passes into clean arrays and numbers, or say what is wrong with it."""

import numbers
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

LARGEST = 1e150  # the square of anything much larger overflows


def floats(name: str, values: ArrayLike) -> Floats:
    """A copy of `values` as an array of finite floats."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} has masked entries: drop those rows, or fill them in")
    try:
        given = np.asarray(values)
        if given.dtype.kind in "cmM":  # NumPy would turn these into floats, and lose their meaning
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
        place, value = f"{name}{index or ''}", array[tuple(index)]
        if np.isnan(value):
            raise ValueError(f"{place} is NaN: drop the rows with missing values, or fill them in")
        raise ValueError(f"{place} is {value}: it must be finite, and at most {LARGEST:g} in size")
    return array


def inputs(X: ArrayLike, p: int | None = None, name: str = "X") -> Floats:
    """A table with one point a row. A flat list is read as many points with one input."""
    table = floats(name, X)
    shape = table.shape
    if table.ndim == 1:
        table = table[:, np.newaxis]
    if table.ndim != 2 or table.shape[1] == 0:
        raise ValueError(f"{name} has shape {shape}: it must be a table of points by inputs")
    if p is not None and table.shape[1] != p:
        hint = "; write a single point as [[x1, x2, ...]]" if shape == (p,) else ""
        raise ValueError(f"{name} has shape {shape}: it must have {p} columns{hint}")
    return table


def sample(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Inputs of shape (N, p) and responses of shape (N,) or (N, K), with N at least 1."""
    table, responses = inputs(X), floats("y", y)
    same_order(X, y)
    if responses.ndim not in (1, 2) or len(responses) != len(table):
        raise ValueError(
            f"X has {len(table)} rows but y has shape {responses.shape}: "
            "y must have one response for each row of X"
        )
    if len(table) == 0:
        raise ValueError("X is empty: it must have at least one row")
    return table, responses


def same_order(X: Any, y: Any) -> None:
    """Rows are paired by position, so refuse pandas objects of which only one was shuffled."""
    if hasattr(X, "iloc") and hasattr(y, "iloc"):
        rows, labels = list(X.index), list(y.index)
        if rows != labels and len(rows) == len(labels) and set(rows) == set(labels):
            raise ValueError(
                "X and y have the same index in different orders: pass y.loc[X.index] to pair "
                "them by index, or y.to_numpy() to pair them by position"
            )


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
    """Finite numbers from `low` to `high`, the ends included."""
    array = floats(name, values)
    if (outside := array[(array < low) | (array > high)]).size:
        allowed = f"at least {low:g}" if high == np.inf else f"from {low:g} to {high:g}"
        raise ValueError(f"{name} = {outside[0]:g}: it must be {allowed}")
    return array


def number(name: str, value: Any, low: float = 0, high: float = np.inf) -> float:
    """One finite number from `low` to `high`, the ends included."""
    if not isinstance(value, numbers.Real):
        raise TypeError(f"{name} = {value!r}: it must be a single number")
    if not np.isfinite(float(value)):
        raise ValueError(f"{name} = {value}: it must be a finite number")
    return float(within(name, float(value), low, high))


def counts(name: str, values: ArrayLike, least: int = 1) -> Floats:
    """Whole numbers from `least` to 1e12, as floats. So 1e9 may be written as such."""
    array = within(name, values, least, 1e12)
    if (fractions := array[array % 1 != 0]).size:
        raise ValueError(f"{name} = {fractions[0]:.17g}: it must be a whole number")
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


class Learner:
    """Remembers the columns a learner was fitted on, and holds new points to them."""

    _p: int | None = None
    _columns: list[Any]

    def _training_sample(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        table, responses = sample(X, y)
        self._p, self._columns = table.shape[1], list(getattr(X, "columns", []))
        return table, responses

    def _require_fit(self) -> None:
        if self._p is None:
            raise ValueError(f"this {type(self).__name__} is not fitted: call fit(X, y) first")

    def _new_points(self, X: ArrayLike) -> Floats:
        self._require_fit()
        columns = list(getattr(X, "columns", []))
        if columns and self._columns and columns != self._columns:
            raise ValueError(f"X has the columns {columns}, but the fit used {self._columns}")
        return inputs(X, self._p)

"""How many ways a class of classifiers can label a set of points (chapter 14).

A class is seen only through its *labellings* of the points: a table of True and False, with a
row for each distinct labelling and a column for each point. Such a table may be your own.
"""

import itertools
import math

import numpy as np
from numpy.typing import ArrayLike

from ._numerics import checks
from ._numerics.checks import Bools, Floats
from ._numerics.inversion import surprise

__all__ = ["CLASSES", "dimension", "gap_bound", "labellings", "rademacher", "sauer", "shatters"]

# For each class: the inputs that it reads, and the most points that we enumerate it on.
_SIZES = {
    "one function": (1, 5000),
    "constants": (1, 5000),
    "thresholds": (1, 5000),
    "two-way thresholds": (1, 5000),
    "intervals": (1, 400),
    "half-planes": (2, 100),
    "rectangles": (2, 40),
}
CLASSES = tuple(_SIZES)


def labellings(name: str, points: ArrayLike) -> Bools:
    """Every labelling of the points that some member of the named class makes.

    On a line: "one function" (always False), "constants", "thresholds" (True above a cut),
    "two-way thresholds" (above or below) and "intervals" (inside). In the plane: "half-planes",
    and "rectangles" with sides along the axes. Points within 1e-9 of a line, relative to the
    spread of the set, count as on it.
    """
    inputs, most = _SIZES[checks.one_of("name", name, CLASSES)]
    X = checks.inputs(points, p=inputs, name="points")
    if not 1 <= len(X) <= most:
        raise ValueError(f"points has {len(X)} rows: for {name} it must have from 1 to {most:,}")
    above = _thresholds(X[:, 0])
    match name:
        case "one function":
            table = above[-1:]
        case "constants":
            table = above[[0, -1]]
        case "thresholds":
            table = above
        case "two-way thresholds":
            table = np.vstack([above, ~above])
        case "intervals":
            table = _intersections(above, ~above)
        case "rectangles":
            table = _intersections(*(labellings("intervals", x) for x in X.T))
        case _:
            table = _half_planes(X)
    return _distinct(table)


def shatters(table: ArrayLike) -> bool:
    """Whether these labellings include every possible one."""
    rows = _distinct(_checked(table))
    return len(rows) == 2 ** rows.shape[1]


def dimension(table: ArrayLike) -> int:
    """The size of the largest subset of these points, at most 20 of them, that is shattered.

    The class's VC dimension is the largest value of this over all sets of points.
    The table may have up to 10,000 different rows.
    """
    rows = _distinct(_checked(table))
    N = checks.whole("the number of points", rows.shape[1], 1, 20)
    checks.whole("the number of labellings", len(rows), 1, 10_000)
    bits = [1 << i for i in range(N)]
    codes = (rows @ bits).astype(np.int32)  # a labelling, and a subset, is the bits of a number

    def shattered(subset: tuple[int, ...]) -> bool:
        seen = codes & sum(subset)
        return bool(seen.max() == sum(subset)) and len(np.unique(seen)) == 2 ** len(subset)

    for size in range(1, N + 1):
        if len(rows) < 2**size or not any(map(shattered, itertools.combinations(bits, size))):
            return size - 1
    return N


def sauer(n: int, d: int) -> int:
    """C(n, 0) + ... + C(n, d): the most labellings of n points by a class of dimension d."""
    n, d = checks.whole("n", n, 0), checks.whole("d", d, 0, 2000)
    return sum(math.comb(n, j) for j in range(min(d, n) + 1))


def rademacher(table: ArrayLike, draws: int = 2000, seed: int = 0) -> float:
    """The mean, over random signs, of their best correlation with any labelling written as ±1.

    It is exact if there are at most `draws` patterns of signs, and otherwise simulated.
    """
    signed, draws = 2.0 * _checked(table) - 1, checks.whole("draws", draws, 1, 1_000_000)
    N, rng, best = signed.shape[1], np.random.default_rng(checks.whole("seed", seed, 0)), []
    count, block = min(2**N, draws), max(1, 1_000_000 // max(signed.shape))
    for start in range(0, count, block):
        numbers = np.arange(start, min(start + block, count))[:, np.newaxis]
        bits = (
            numbers >> np.arange(N) & 1
            if count == 2**N
            else rng.integers(2, size=(len(numbers), N))
        )
        best.append(((2 * bits - 1) @ signed.T).max(axis=1))
    return float(np.concatenate(best).mean() / N)


def gap_bound(
    n: ArrayLike,
    d: ArrayLike,
    delta: ArrayLike | None = None,
    *,
    log_delta: ArrayLike | None = None,
) -> Floats:
    """√(2d ln(en/d)/n) + √(t/2n), for a class of VC dimension d, with t = ln(1/δ).

    With probability at least 1 − δ, no member's risk exceeds its training error by more.
    For d > n we put d = n, which gives a true bound above 1. It is not cut off at 1.
    """
    n, d = checks.counts("n", n), checks.counts("d", d, 0)
    n, d, t = checks.broadcast(n=n, d=d, delta=surprise(delta, log_delta))
    d = np.minimum(d, n)
    return np.sqrt(2 * d * (1 + np.log(n / np.maximum(d, 1))) / n) + np.sqrt(t / (2 * n))


def _thresholds(x: Floats) -> Bools:
    """From all True to all False."""
    return x > np.append(-np.inf, np.unique(x))[:, np.newaxis]


def _intersections(first: Bools, second: Bools) -> Bools:
    return (first[:, np.newaxis] & second).reshape(-1, first.shape[1])


def _half_planes(X: Floats) -> Bools:
    """Any cut can be moved until it passes through two points, and then be tilted a little."""
    spread = np.ptp(X, axis=0)
    z = (X - X[0]) / np.where(spread > 1e-13 * np.abs(X).max(axis=0), spread, np.inf) @ [1, 1j]
    tables = [np.ones((1, len(z)), bool)]
    for a, b in itertools.combinations(np.unique(z), 2):
        turned = (z - a) * abs(b - a) / (b - a)  # the line through a and b is now the real axis
        on_line = np.abs(turned.imag) <= 1e-9
        along = _thresholds(turned.real[on_line])
        tables.append(np.tile(turned.imag > 0, (2 * len(along), 1)))
        tables[-1][:, on_line] = np.vstack([along, ~along])
    return np.vstack([*tables, ~np.vstack(tables)])


def _distinct(table: Bools) -> Bools:
    packed = np.ascontiguousarray(np.packbits(table, axis=1))
    return table[np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)[1]]


def _checked(table: ArrayLike) -> Bools:
    rows = np.asarray(table)
    if rows.ndim != 2 or rows.size == 0 or not (rows.dtype == bool or np.isin(rows, (0, 1)).all()):
        raise ValueError("table must hold 0 and 1 only: a row a labelling, and a column a point")
    return rows.astype(bool, copy=False)

"""How many ways a class of classifiers can label a set of points (chapter 14).

A class is seen only through its *labellings* of the points: a table of True and False, with a
row for each distinct labelling and a column for each point. Such a table may be your own.
"""

import itertools
import math

import numpy as np
from numpy.typing import ArrayLike

from ._input import checks
from ._input.checks import Bools, Floats
from ._solvers.bound_inversion import log_one_over
from ._solvers.vc_labellings import (
    checked,
    distinct,
    half_planes,
    shattering_test,
    signs,
    thresholds,
)

__all__ = [
    "CLASSES",
    "dimension",
    "gap_bound",
    "grid_vote",
    "labellings",
    "rademacher",
    "sauer",
    "shatters",
    "threshold_rademacher",
    "uniform_gap",
]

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
    above = thresholds(X[:, 0])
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
            table = half_planes(X)
    return distinct(table)


def shatters(table: ArrayLike) -> bool:
    """Whether these labellings include every possible one."""
    rows = distinct(checked(table))
    return len(rows) == 2 ** rows.shape[1]


def dimension(table: ArrayLike) -> int:
    """The size of the largest subset of these points, at most 20 of them, that is shattered.

    The class's VC dimension is the largest value of this over all sets of points.
    The table may have up to 10,000 different rows.
    """
    rows = distinct(checked(table))
    N = checks.whole("the number of points", rows.shape[1], 1, 20)
    checks.whole("the number of labellings", len(rows), 1, 10_000)
    shattered = shattering_test(rows)
    for size in range(1, N + 1):
        if len(rows) < 2**size or not any(map(shattered, itertools.combinations(range(N), size))):
            return size - 1
    return N


def sauer(n: int, d: int) -> int:
    """C(n, 0) + ... + C(n, d): the most labellings of n points by a class of dimension d."""
    n = checks.whole("n", n, 0)
    d = checks.whole("d", d, 0, 2000)
    return sum(math.comb(n, j) for j in range(min(d, n) + 1))


def rademacher(table: ArrayLike, draws: int = 2000, seed: int = 0) -> float:
    """The mean, over random signs, of their best correlation with any labelling written as ±1.

    It is exact if there are at most `draws` patterns of signs, and otherwise simulated.
    """
    f = 2.0 * checked(table) - 1
    N = f.shape[1]
    best = [(sigma @ f.T).max(axis=1) / N for sigma in signs(N, draws, seed, max(f.shape))]
    return float(np.concatenate(best).mean())


def threshold_rademacher(n: int, draws: int = 2000, seed: int = 0) -> float:
    """`rademacher` for two-way thresholds on n distinct points, with no table of labellings."""
    n = checks.whole("n", n, 1, 1_000_000)
    best = []
    for sigma in signs(n, draws, seed, n):
        below = sigma.cumsum(axis=1)
        above = below[:, -1:] - below
        best.append(np.abs(above - below).max(axis=1) / n)
    return float(np.concatenate(best).mean())


def uniform_gap(x: ArrayLike, y: ArrayLike, cuts: ArrayLike, risks: ArrayLike) -> float:
    """The largest |risk − training error| among all thresholds, on inputs x with labels 0 and 1.

    `risks` holds the risk of "say 1 above the cut" at increasing `cuts`, close enough together to
    interpolate. The opposite rule has the same gap.
    """
    checks.same_order(x=x, y=y)
    checks.same_order(cuts=cuts, risks=risks)
    X, y = checks.sample(checks.inputs(x, p=1, name="x"), y)
    x = X[:, 0]
    y = checks.counts("y", checks.within("y", checks.vector(y), 0, 1), 0)
    cuts = checks.floats("cuts", cuts)
    if cuts.ndim != 1 or cuts.size == 0 or (np.diff(cuts) <= 0).any():
        raise ValueError("cuts must be a vector of increasing numbers")
    risks = checks.one_each("risks", checks.within("risks", risks, 0, 1), len(cuts), "cut")
    # Training error jumps at each point, so also try a cut on it and one just below it.
    tried = np.sort(np.concatenate([cuts, x, np.nextafter(x, -np.inf)]))
    zeros_below, ones_below = (np.sort(x[y == g]).searchsorted(tried, "right") for g in (0, 1))
    training_error = (np.sum(y == 0) - zeros_below + ones_below) / len(y)
    return float(np.abs(np.interp(tried, cuts, risks) - training_error).max())


@checks.paired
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
    n = checks.counts("n", n)
    d = checks.counts("d", d, 0)
    n, d, t = checks.broadcast(n=n, d=d, delta=log_one_over(delta, log_delta))
    d = np.minimum(d, n)
    return np.sqrt(2 * d * (1 + np.log(n / np.maximum(d, 1))) / n) + np.sqrt(t / (2 * n))


def grid_vote(X: ArrayLike, y: ArrayLike, g: int) -> tuple[Floats, Floats, Bools]:
    """Empirical risk minimisation over the classifiers that are constant on each of g x g cells.

    The cells divide the square from −2 to 4, and the outer ones reach to infinity. Returns their
    lower corners, their upper corners, and whether each says 1. A tied or empty cell says 0.
    """
    X, y = checks.sample(checks.inputs(X, p=2), y)
    y = checks.counts("y", checks.within("y", checks.vector(y), 0, 1), 0)
    g = checks.whole("g", g, 1, 1000)
    walls = np.concatenate([[-np.inf], np.linspace(-2, 4, g + 1)[1:-1], [np.inf]])
    across, up = walls.searchsorted(X.T, "right") - 1
    lead = np.bincount(across * g + up, weights=2 * y - 1, minlength=g * g)  # of class 1
    cells = np.column_stack(np.divmod(np.arange(g * g), g))
    return walls[cells], walls[cells + 1], lead > 0


def _intersections(first: Bools, second: Bools) -> Bools:
    return (first[:, np.newaxis] & second).reshape(-1, first.shape[1])

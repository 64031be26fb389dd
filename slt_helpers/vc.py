"""How many ways a class of classifiers can label a set of points (chapter 14).

A class is seen only through its *labellings* of the points: a table of True and False, with a
row for each distinct labelling and a column for each point. Such a table may be your own.
"""

import itertools
import math

import numpy as np
from numpy.typing import ArrayLike

from ._input import checks, sizes
from ._input.checks import Bools, Floats
from ._solvers import vc_labellings
from ._solvers.bound_inversion import log_one_over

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
_MOST_SIGN_PATTERNS = 1_000_000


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
    above = vc_labellings.label_by_thresholds(X[:, 0])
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
            across = labellings("intervals", X[:, 0])
            up = labellings("intervals", X[:, 1])
            table = _intersections(across, up)
        case _:
            table = vc_labellings.label_by_half_planes(X)
    return vc_labellings.distinct_rows(table)


def shatters(table: ArrayLike) -> bool:
    """Whether these labellings include every possible one."""
    rows = vc_labellings.distinct_rows(_check_table(table))
    return len(rows) == 2 ** rows.shape[1]


def dimension(table: ArrayLike) -> int:
    """The size of the largest subset of these points, at most 20 of them, that is shattered.

    The class's VC dimension is the largest value of this over all sets of points.
    The table may have up to 10,000 different rows.
    """
    rows = vc_labellings.distinct_rows(_check_table(table))
    N = checks.whole("the number of points", rows.shape[1], 1, 20)
    checks.whole("the number of labellings", len(rows), 1, 10_000)
    is_shattered = vc_labellings.make_shattering_test(rows)
    for size in range(1, N + 1):
        if len(rows) < 2**size:
            return size - 1
        subsets = itertools.combinations(range(N), size)
        if not any(is_shattered(subset) for subset in subsets):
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
    f = np.where(_check_table(table), 1.0, -1.0)
    N = f.shape[1]
    draws = _count_sign_patterns(N, draws)
    sizes.check_operations(draws * f.size, "use fewer draws")
    best = []
    for sigma in vc_labellings.sign_blocks(N, draws, seed, width=max(f.shape)):
        correlations = sigma @ f.T
        best.append(correlations.max(axis=1) / N)
    return float(np.concatenate(best).mean())


def threshold_rademacher(n: int, draws: int = 2000, seed: int = 0) -> float:
    """`rademacher` for two-way thresholds on n distinct points, with no table of labellings."""
    n = checks.whole("n", n, 1, 1_000_000)
    draws = _count_sign_patterns(n, draws)
    best = []
    for sigma in vc_labellings.sign_blocks(n, draws, seed, width=n):
        below = sigma.cumsum(axis=1)  # the sum of the signs below each cut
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
    y = _check_labels(y)
    cuts = checks.floats("cuts", cuts)
    if cuts.ndim != 1 or cuts.size == 0 or (np.diff(cuts) <= 0).any():
        raise ValueError("cuts must be a vector of increasing numbers")
    risks = checks.one_each("risks", checks.within("risks", risks, 0, 1), len(cuts), "cut")
    # Training error jumps at each point, so also try a cut on it and one just below it.
    tried = np.sort(np.concatenate([cuts, x, np.nextafter(x, -np.inf)]))
    zeros_above = np.sum(y == 0) - np.sort(x[y == 0]).searchsorted(tried, "right")
    ones_below = np.sort(x[y == 1]).searchsorted(tried, "right")
    training_error = (zeros_above + ones_below) / len(y)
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
    log_labellings = d * (1 + np.log(n / np.maximum(d, 1)))  # d ln(en/d), or 0 if d is 0
    return np.sqrt(2 * log_labellings / n) + np.sqrt(t / (2 * n))


def grid_vote(X: ArrayLike, y: ArrayLike, g: int) -> tuple[Floats, Floats, Bools]:
    """Empirical risk minimisation over the classifiers that are constant on each of g x g cells.

    The cells divide the square from −2 to 4, and the outer ones reach to infinity. Returns their
    lower corners, their upper corners, and whether each says 1. A tied or empty cell says 0.
    """
    X, y = checks.sample(checks.inputs(X, p=2), y)
    y = _check_labels(y)
    g = checks.whole("g", g, 1, 1000)
    walls = np.concatenate([[-np.inf], np.linspace(-2, 4, g + 1)[1:-1], [np.inf]])
    across, up = walls.searchsorted(X.T, "right") - 1
    cell_of_point = across * g + up
    ones_minus_zeros = np.bincount(cell_of_point, weights=2 * y - 1, minlength=g * g)
    cells = np.column_stack(np.divmod(np.arange(g * g), g))  # each cell's place across and up
    return walls[cells], walls[cells + 1], ones_minus_zeros > 0


def _intersections(first: Bools, second: Bools) -> Bools:
    """Return the logical AND of each labelling in `first` with each in `second`."""
    return (first[:, np.newaxis] & second).reshape(-1, first.shape[1])


def _count_sign_patterns(N: int, draws: int) -> int:
    """Return how many patterns of N signs to average over: `draws`, or all 2^N if that is fewer."""
    count = min(2**N, checks.whole("draws", draws, 1, _MOST_SIGN_PATTERNS))
    sizes.check_draws(count * N, "use fewer draws")
    return count


def _check_table(table: ArrayLike) -> Bools:
    """Return a table of labellings as booleans."""
    rows = np.asarray(table)
    is_binary = rows.dtype == bool or np.isin(rows, (0, 1)).all()
    if rows.ndim != 2 or rows.size == 0 or not is_binary:
        raise ValueError("table must hold 0 and 1 only: a row a labelling, and a column a point")
    return rows.astype(bool, copy=False)


def _check_labels(y: Floats) -> Floats:
    """Return y, if it is a vector of 0s and 1s."""
    y = checks.within("y", checks.vector(y), 0, 1)
    return checks.counts("y", y, 0)

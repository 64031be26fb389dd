"""How often a bound is right under 0-1 loss (chapters 10 to 12). Also in `bounds`."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlog1py
from scipy.stats import binom

from ._input import checks
from ._input.checks import Floats
from ._solvers.bound_inversion import least_count, log_one_over


def coverage(bound: Callable[..., Floats], n: int, rate: ArrayLike, delta: float = 0.05) -> Floats:
    """The exact chance that bound(errors, n, delta) is at least the true rate, for each rate.

    The bound may be your own. It is given an array of errors, and must not fall as they grow.
    """
    rate = checks.within("rate", rate, 0, 1)
    too_few = np.searchsorted(_for_every_count(bound, n, delta), rate)  # counts whose bound fails
    return binom.sf(too_few - 1, n, rate)


def worst_coverage(bound: Callable[..., Floats], n: int, delta: float = 0.05) -> float:
    """The infimum of `coverage` over all true rates. A valid bound has at least 1 − δ."""
    # Between two values of the bound, coverage rises with the rate. So look just past each value.
    values = _for_every_count(bound, n, delta)
    rates = np.maximum(values[values < 1], 0)
    return float(binom.sf(np.searchsorted(values, rates, "right") - 1, n, rates).min(initial=1))


@checks.paired
def winners_coverage(models: ArrayLike, n: int, rate: float, delta: ArrayLike = 0.05) -> Floats:
    """The chance that Clopper-Pearson at level δ is right about the best of M models.

    Each has the true risk `rate`, and they err independently on the n test points. The winner has
    the lowest bound, so it is covered only if all M are. For the union bound, pass δ/M.
    """
    n = checks.whole("n", n, 1, 1_000_000)
    rate = checks.number("rate", rate, 0, 1)
    M, t = checks.broadcast(models=checks.counts("models", models), delta=log_one_over(delta, None))
    # A model's bound fails when its tail P[Binomial(n, rate) ≤ errors] is below δ.
    tail = np.append(0, binom.cdf(np.arange(n + 1), n, rate))
    fails = tail[np.searchsorted(tail, np.exp(-t)) - 1]
    return np.exp(xlog1py(M, -fails))  # (1 − fails)^M


def failure_while_peeking(
    interval: Callable[[Floats, Floats], tuple[ArrayLike, ArrayLike]], n: int, rate: float
) -> Floats:
    """For each m up to n, the exact chance that one of the first m intervals misses the rate.

    `interval(errors, m)` takes arrays, and gives two ends that do not fall as the errors grow.
    """
    m = np.arange(1.0, checks.whole("n", n, 1, 100_000) + 1)
    rate = checks.number("rate", rate, 0, 1)
    below = np.full(n, -1.0)
    if np.asarray(interval(0 * m, m)).shape != (2, n):
        raise ValueError("interval must return two arrays, the lower ends and the upper ends")
    # For each m, the interval holds the rate if fewest ≤ errors < too_many.
    fewest = least_count(lambda errors: np.asarray(interval(errors, m)[1]) >= rate, below, m + 1)
    too_many = least_count(lambda errors: np.asarray(interval(errors, m)[0]) > rate, below, m + 1)
    alive = np.ones(1)
    lost = []  # the chance of each count of errors, with no miss so far
    for start, stop in zip(fewest.astype(int), too_many.astype(int), strict=True):
        alive = np.convolve(alive, [1 - rate, rate])
        lost.append(alive[:start].sum() + alive[max(start, stop) :].sum())
        alive[:start] = alive[stop:] = 0
    return np.cumsum(lost)


def _for_every_count(bound: Callable[..., Floats], n: int, delta: float) -> Floats:
    errors = np.arange(checks.whole("n", n, 1, 1_000_000) + 1)
    values = checks.floats(
        "bound(errors, n, delta)", bound(errors, n, checks.between("delta", delta, 0, 1))
    )
    if values.shape != errors.shape or (np.diff(np.minimum(values, 1)) < -1e-12).any():
        raise ValueError("bound must give one value for each count of errors, and never fall")
    return np.maximum.accumulate(values)

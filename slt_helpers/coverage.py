"""How often a bound is right under 0-1 loss (chapters 10 to 12). Also in `bounds`."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import xlog1py
from scipy.stats import binom

from ._input import checks
from ._input.checks import Bools, Floats
from ._solvers.bound_inversion import least_count, log_one_over

_MOST_POINTS = 1_000_000
_MOST_POINTS_WHILE_PEEKING = 100_000


def coverage(bound: Callable[..., Floats], n: int, rate: ArrayLike, delta: float = 0.05) -> Floats:
    """The exact chance that bound(errors, n, delta) is at least the true rate, for each rate.

    The bound may be your own. It is given an array of errors, and must not fall as they grow.
    """
    rate = checks.within("rate", rate, 0, 1)
    values = _evaluate_at_every_count(bound, n, delta)
    fewest_errors = np.searchsorted(values, rate)  # with which the bound reaches the rate
    return binom.sf(fewest_errors - 1, n, rate)


def worst_coverage(bound: Callable[..., Floats], n: int, delta: float = 0.05) -> float:
    """The infimum of `coverage` over all true rates. A valid bound has at least 1 − δ."""
    # Between two values of the bound, coverage rises with the rate. So look just past each value.
    values = _evaluate_at_every_count(bound, n, delta)
    rates = np.maximum(values[values < 1], 0)
    fewest_errors = np.searchsorted(values, rates, "right")  # with which the bound exceeds the rate
    coverages = binom.sf(fewest_errors - 1, n, rates)
    return float(coverages.min(initial=1))


@checks.paired
def winners_coverage(models: ArrayLike, n: int, rate: float, delta: ArrayLike = 0.05) -> Floats:
    """The chance that Clopper-Pearson at level δ is right about the best of M models.

    Each has the true risk `rate`, and they err independently on the n test points. The winner has
    the lowest bound, so it is covered only if all M are. For the union bound, pass δ/M.
    """
    n = checks.whole("n", n, 1, _MOST_POINTS)
    rate = checks.number("rate", rate, 0, 1)
    models = checks.counts("models", models)
    M, t = checks.broadcast(models=models, delta=log_one_over(delta, None))
    # A model's bound fails when its tail P[Binomial(n, rate) ≤ errors] is below δ.
    tail = np.append(0, binom.cdf(np.arange(n + 1), n, rate))
    fails = tail[np.searchsorted(tail, np.exp(-t)) - 1]  # the largest tail below δ
    return np.exp(xlog1py(M, -fails))  # (1 − fails)^M


def failure_while_peeking(
    interval: Callable[[Floats, Floats], tuple[ArrayLike, ArrayLike]], n: int, rate: float
) -> Floats:
    """For each m up to n, the exact chance that one of the first m intervals misses the rate.

    `interval(errors, m)` takes arrays, and gives two ends that do not fall as the errors grow.
    """
    n = checks.whole("n", n, 1, _MOST_POINTS_WHILE_PEEKING)
    rate = checks.number("rate", rate, 0, 1)
    m = np.arange(1.0, n + 1)
    if np.asarray(interval(np.zeros(n), m)).shape != (2, n):
        raise ValueError("interval must return two arrays, the lower ends and the upper ends")

    def reaches_rate(errors: Floats) -> Bools:
        _, upper = interval(errors, m)
        return np.asarray(upper) >= rate

    def is_above_rate(errors: Floats) -> Bools:
        lower, _ = interval(errors, m)
        return np.asarray(lower) > rate

    # For each m, the interval holds the rate if fewest ≤ errors < too_many.
    below_zero = np.full(n, -1.0)
    fewest = least_count(reaches_rate, below_zero, m + 1).astype(int)
    too_many = least_count(is_above_rate, below_zero, m + 1).astype(int)

    no_miss = np.ones(1)  # the chance of each count of errors, with no miss so far
    first_miss = []  # for each m, the chance that the first miss happens there
    for start, stop in zip(fewest, too_many, strict=True):
        no_miss = np.convolve(no_miss, [1 - rate, rate])  # one more test point
        first_miss.append(no_miss[:start].sum() + no_miss[max(start, stop) :].sum())
        no_miss[:start] = 0
        no_miss[stop:] = 0
    return np.cumsum(first_miss)


def _evaluate_at_every_count(bound: Callable[..., Floats], n: int, delta: float) -> Floats:
    """Return the bound at 0, 1, ..., n errors. Raises ValueError if it ever falls."""
    errors = np.arange(checks.whole("n", n, 1, _MOST_POINTS) + 1)
    delta = checks.between("delta", delta, 0, 1)
    values = checks.floats("bound(errors, n, delta)", bound(errors, n, delta))
    if values.shape != errors.shape or (np.diff(np.minimum(values, 1)) < -1e-12).any():
        raise ValueError("bound must give one value for each count of errors, and never fall")
    return np.maximum.accumulate(values)

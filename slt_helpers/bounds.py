"""Guarantees on a risk, from a count of errors (chapters 10 to 14).

The upper bounds share one form. `errors` is the sum of n independent losses in [0, 1], all with
the same mean, the risk. With probability at least 1 − δ, that risk is at most

    bound(errors, n, delta)     or     bound(errors, n, log_delta=ln δ)

For a test set, n is the chapters' m. δ is 0.05 unless given. `log_delta` reaches values of δ too
small for a float. All the numbers broadcast, n may be up to 1e12, and no result exceeds 1.
docs/bounds.md compares the bounds.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri_exp
from scipy.stats import binom

from ._input import checks
from ._input.checks import Bools, Floats, Ints
from ._solvers.bound_inversion import (
    Summed,
    binomial_inverse,
    counts,
    kl_inverse,
    least_count,
    log_one_over,
)
from .comparison import Comparison, compare, difference_coverage, difference_interval, mcnemar
from .coverage import coverage, failure_while_peeking, winners_coverage, worst_coverage
from .tails import (
    bennett_tail,
    bernstein_tail,
    binomial_tail,
    chernoff_tail,
    exact_tail,
    hoeffding_tail,
    kl,
)

__all__ = [
    "Comparison",
    "bennett_tail",
    "bernstein",
    "bernstein_tail",
    "binomial_tail",
    "chernoff",
    "chernoff_tail",
    "clopper_pearson",
    "compare",
    "confidence_sequence",
    "coverage",
    "difference_coverage",
    "difference_interval",
    "empirical_bernstein",
    "exact_tail",
    "explicit_bernstein",
    "failure_while_peeking",
    "from_losses",
    "hoeffding",
    "hoeffding_tail",
    "interval",
    "invalid_strict_tail",
    "invalid_wald",
    "kl",
    "mcnemar",
    "occam",
    "pac_bayes",
    "round_up",
    "sample_size",
    "summed",
    "union",
    "winners_coverage",
    "worst_coverage",
]

_Bound = Callable[..., Floats]
_Maybe = ArrayLike | None

_LARGEST_N = 1e12


def summed(errors: ArrayLike) -> Floats:
    """Mark `errors` as a sum of losses. Without that, a bound refuses 0.3 as a likely rate."""
    return checks.floats("errors", errors).view(Summed)


def round_up(bound: ArrayLike, decimals: int = 3) -> Floats:
    """An upper bound with so many decimals. It is rounded up, so that it is still true."""
    scale = 10.0 ** checks.whole("decimals", decimals, 0, 15)
    scaled = checks.mended(checks.floats("bound", bound) * scale, 0)
    return np.ceil(scaled) / scale


@checks.paired
def clopper_pearson(
    errors: ArrayLike, n: ArrayLike, delta: _Maybe = None, *, log_delta: _Maybe = None
) -> Floats:
    """The largest r with P[Binomial(n, r) ≤ errors] ≥ δ. It needs whole errors: 0-1 loss.

    That is the 1 − δ quantile of the distribution Beta(errors + 1, n − errors).
    """
    errors, n, t = counts(errors, n, log_one_over(delta, log_delta), whole=True)
    return binomial_inverse(errors, n, t)


@checks.paired
def chernoff(
    errors: ArrayLike, n: ArrayLike, delta: _Maybe = None, *, log_delta: _Maybe = None
) -> Floats:
    """The largest r with kl(r̂, r) ≤ t/n, where r̂ = errors/n and t = ln(1/δ)."""
    errors, n, t = counts(errors, n, log_one_over(delta, log_delta))
    return kl_inverse(errors / n, t / n)


@checks.paired
def hoeffding(
    errors: ArrayLike, n: ArrayLike, delta: _Maybe = None, *, log_delta: _Maybe = None
) -> Floats:
    """r̂ + √(t/2n)."""
    errors, n, t = counts(errors, n, log_one_over(delta, log_delta))
    return np.minimum(errors / n + np.sqrt(t / (2 * n)), 1)


@checks.paired
def bernstein(
    errors: ArrayLike, n: ArrayLike, delta: _Maybe = None, *, log_delta: _Maybe = None
) -> Floats:
    """The largest r with r ≤ r̂ + √(2r(1 − r)t/n) + t/3n: the larger root of a quadratic."""
    errors, n, t = counts(errors, n, log_one_over(delta, log_delta))
    c = np.minimum((errors + t / 3) / n, 1)
    u = t / n
    # The quadratic is (r − c)² = 2u r(1 − r).
    root = np.sqrt(u**2 + 2 * u * c * (1 - c))
    margin = (u * (1 - 2 * c) + root) / (1 + 2 * u)
    return np.minimum(c + margin, 1)


@checks.paired
def explicit_bernstein(
    errors: ArrayLike, n: ArrayLike, delta: _Maybe = None, *, log_delta: _Maybe = None
) -> Floats:
    """r̂ + √(2r̂t/n) + 3t/n, which is never below `bernstein`."""
    errors, n, t = counts(errors, n, log_one_over(delta, log_delta))
    return np.minimum((errors + np.sqrt(2 * errors * t) + 3 * t) / n, 1)


@checks.paired
def empirical_bernstein(
    errors: ArrayLike,
    n: ArrayLike,
    delta: _Maybe = None,
    *,
    log_delta: _Maybe = None,
    variance: _Maybe = None,
) -> Floats:
    """Maurer and Pontil's r̂ + √(2V ln(2/δ)/n) + 7 ln(2/δ)/(3(n − 1)), for n ≥ 2.

    r̂ is errors/n. V is `variance`, the losses' unbiased sample variance. If it is not given we
    take the largest that their mean allows, which is the true one for 0-1 loss.
    """
    t = log_one_over(delta, log_delta) + np.log(2)  # ln(2/δ)
    errors, n, t = counts(errors, n, t, least=2)
    if variance is None:
        V = errors * (n - errors) / (n * (n - 1))
    else:
        largest_variance = 0.5  # for any n: it is that of the two losses 0 and 1
        V = checks.within("variance", variance, 0, largest_variance)
    return np.minimum(errors / n + np.sqrt(2 * V * t / n) + 7 * t / (3 * (n - 1)), 1)


@checks.paired
def from_losses(
    bound: _Bound,
    losses: ArrayLike,
    delta: _Maybe = None,
    *,
    log_delta: _Maybe = None,
    loss_range: tuple[float, float] = (0, 1),
) -> Floats:
    """Apply an upper bound to a list of losses, and return it in the units of the losses.

    A table of losses gives a bound for each row. `loss_range` must hold every loss that *could*
    occur, and not only those that did. For the best of M models, pass δ/M.
    """
    scaled, low, high = _scale_losses(losses, loss_range)
    needs_zero_one = bound in (clopper_pearson, invalid_strict_tail)
    if needs_zero_one and (scaled % 1).any():
        raise ValueError("losses must all be at one end of loss_range or the other, for this bound")
    n = scaled.shape[-1]
    options = {}
    if bound is empirical_bernstein and n > 1:
        options["variance"] = scaled.var(axis=-1, ddof=1)
    scaled_bound = bound(summed(scaled.sum(axis=-1)), n, delta, log_delta=log_delta, **options)
    return low + (high - low) * np.asarray(scaled_bound)


def _scale_losses(
    losses: ArrayLike, loss_range: tuple[float, float]
) -> tuple[Floats, float, float]:
    """Check the losses. Return them rescaled to [0, 1], and the two ends of their range."""
    ends = checks.floats("loss_range", loss_range)
    if ends.shape != (2,) or ends[0] >= ends[1]:
        raise ValueError(f"loss_range = {loss_range}: it must be (low, high), with low < high")
    if isinstance(losses, tuple) and any(hasattr(part, "predict") for part in losses):
        raise ValueError("hold_out gives the losses and a model: pass the losses alone")
    low, high = ends
    values = np.atleast_1d(checks.within("losses", losses, low, high))
    scaled = (values - low) / (high - low)
    scaled = checks.mended(scaled, np.abs(ends).max() / (high - low))
    if scaled.ndim > 1 and scaled.shape[-1] == 1:
        raise ValueError(f"losses has shape {scaled.shape}, which is a column: give a flat list")
    return scaled, low, high


@checks.paired
def interval(
    bound: _Bound,
    errors: ArrayLike,
    n: ArrayLike,
    delta: _Maybe = None,
    *,
    log_delta: _Maybe = None,
) -> tuple[Floats, Floats]:
    """Return the low and the high end of a confidence interval for the risk, with δ/2 for each.

    The low end comes from an upper bound on the rate of successes.
    """
    errors, n, t = counts(errors, n, log_one_over(delta, log_delta) + np.log(2))
    high = np.asarray(bound(summed(errors), n, log_delta=-t))
    low = 1 - np.asarray(bound(summed(n - errors), n, log_delta=-t))
    return low, high[()]


@checks.paired
def confidence_sequence(
    errors: ArrayLike, n: ArrayLike, delta: _Maybe = None, *, log_delta: _Maybe = None
) -> tuple[Floats, Floats]:
    """The ends of {r : (n + 1) P[Binomial(n, r) = errors] > δ}, for 0-1 loss.

    With probability at least 1 − δ these intervals hold the risk for all n at once, so you may
    look after every point, and stop when you like.
    """
    errors, n, t = counts(errors, n, log_one_over(delta, log_delta), whole=True)
    # The probability at r is that at r̂, times exp(−n kl(r̂, r)).
    allowed = (t + np.log((n + 1) * binom.pmf(errors, n, errors / n))) / n
    low = 1 - kl_inverse((n - errors) / n, allowed)
    high = kl_inverse(errors / n, allowed)
    return low, high


@checks.paired
def union(
    bound: _Bound,
    errors: ArrayLike,
    n: ArrayLike,
    delta: _Maybe = None,
    *,
    models: ArrayLike,
    log_delta: _Maybe = None,
) -> Floats:
    """The bound at level δ/M, which holds at once for M models listed before the data were seen."""
    log_prior = -np.log(checks.within("models", models, 1))
    return occam(bound, errors, n, delta, log_prior=log_prior, log_delta=log_delta)


@checks.paired
def occam(
    bound: _Bound,
    errors: ArrayLike,
    n: ArrayLike,
    delta: _Maybe = None,
    *,
    log_prior: ArrayLike,
    log_delta: _Maybe = None,
) -> Floats:
    """The bound at level δπ(f), which holds at once for all f, given ln π(f).

    The weights π must be fixed before the data are seen, and add up to at most 1.
    For a prefix code, ln π(f) is −ln 2 times the number of bits.
    """
    log_prior = checks.within("log_prior", log_prior, -np.inf, 0)
    return bound(errors, n, log_delta=log_prior - log_one_over(delta, log_delta))


@checks.paired
def pac_bayes(
    errors: ArrayLike,
    n: ArrayLike,
    delta: _Maybe = None,
    *,
    divergence: ArrayLike,
    log_delta: _Maybe = None,
) -> Floats:
    """The largest r with kl(r̂, r) ≤ (KL(Q‖π) + ln(2√n/δ))/n, where KL(Q‖π) is `divergence`.

    It bounds the average risk of a predictor drawn from Q. `errors` is averaged over Q too.
    Q may depend on the data, and π may not.
    """
    t = log_one_over(delta, log_delta) + checks.within("divergence", divergence, 0)
    errors, n, t = counts(errors, n, t)
    return kl_inverse(errors / n, (t + np.log(2 * np.sqrt(n))) / n)


@checks.paired
def sample_size(
    bound: _Bound,
    width: ArrayLike,
    rate: ArrayLike,
    delta: _Maybe = None,
    *,
    log_delta: _Maybe = None,
) -> Ints:
    """The least n at which an observed error rate of `rate` gives a bound of rate + width.

    Clopper-Pearson needs whole errors, so rate · n is rounded up. Its bound then does not fall
    steadily with n: the n returned is enough and n − 1 is not, but other sizes close by may go
    either way. To plan for M models, pass δ/M.
    """
    width = checks.within("width", width, 1e-12, 1)
    rate = checks.within("rate", rate, 0, 1)
    width, rate, t = checks.broadcast(width=width, rate=rate, delta=log_one_over(delta, log_delta))

    def is_enough(n: Floats) -> Bools:
        errors = rate * n
        if bound is clopper_pearson:
            errors = np.ceil(np.round(errors, 6))
        return np.asarray(bound(summed(errors), n, log_delta=-t)) <= rate + width

    too_few = np.zeros(t.shape)
    if bound is empirical_bernstein:
        too_few = np.ones(t.shape)  # it needs two points
    most = np.full(t.shape, _LARGEST_N)
    if not is_enough(most).all():
        raise ValueError(f"width = {width.min():g} would take more than 1e12 test points")
    return least_count(is_enough, too_few, most).astype(np.int64)[()]


@checks.paired
def invalid_wald(
    errors: ArrayLike, n: ArrayLike, delta: _Maybe = None, *, log_delta: _Maybe = None
) -> Floats:
    """NOT a guarantee: the normal approximation, with r̂(1 − r̂) put in for the variance."""
    errors, n, t = counts(errors, n, log_one_over(delta, log_delta))
    rate = errors / n
    return np.clip(rate - ndtri_exp(-t) * np.sqrt(rate * (1 - rate) / n), 0, 1)


@checks.paired
def invalid_strict_tail(
    errors: ArrayLike, n: ArrayLike, delta: _Maybe = None, *, log_delta: _Maybe = None
) -> Floats:
    """NOT a guarantee: Clopper-Pearson with < written in place of ≤."""
    errors, n, t = counts(errors, n, log_one_over(delta, log_delta), whole=True)
    with_one_error_fewer = clopper_pearson(np.maximum(errors - 1, 0), n, log_delta=-t)
    return np.where(errors > 0, with_one_error_fewer, 0.0)[()]

"""The chance that an average of n independent variables is far from its mean (chapter 11).

These functions are also in `bounds`.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import rel_entr, xlog1py
from scipy.stats import binom

from ._input import checks
from ._input.checks import Floats
from ._solvers.bound_inversion import counts, tails_term


@checks.paired
def kl(q: ArrayLike, r: ArrayLike) -> Floats:
    """q ln(q/r) + (1 − q) ln((1 − q)/(1 − r)): the divergence of a q-coin from an r-coin."""
    q = checks.within("q", q, 0, 1)
    r = checks.within("r", r, 0, 1)
    q, r = checks.broadcast(q=q, r=r)
    return np.maximum(rel_entr(q, r) + tails_term(q, r), 0)  # rel_entr is q ln(q/r)


@checks.paired
def binomial_tail(errors: ArrayLike, n: ArrayLike, rate: ArrayLike) -> Floats:
    """Exactly, the chance of at most this many errors when the true rate is `rate`."""
    rate = checks.within("rate", rate, 0, 1)
    errors, n, rate = counts(errors, n, rate, whole=True)
    return binom.cdf(errors, n, rate)


@checks.paired
def exact_tail(deviation: ArrayLike, n: ArrayLike, rate: ArrayLike, below: bool = False) -> Floats:
    """Exactly, the chance that the average of n 0-1 losses is at least this far above its mean.

    With `below`, at least this far below it. The other tails here are bounds on this chance.
    """
    deviation, n = _check_arguments(deviation, n)
    rate = checks.within("rate", rate, 0, 1)
    deviation, n, r = checks.broadcast(deviation=deviation, n=n, rate=rate)
    rounding = 4e-15 * n  # a count that is reached exactly must not be lost to it
    if below:
        return binom.cdf(np.floor(n * (r - deviation) + rounding), n, r)
    return binom.sf(np.ceil(n * (r + deviation) - rounding) - 1, n, r)


@checks.paired
def chernoff_tail(errors: ArrayLike, n: ArrayLike, rate: ArrayLike) -> Floats:
    """exp(−n kl(errors/n, rate)), or 1 if errors/n is above the rate.

    It bounds the chance that n losses in [0, 1], of mean `rate`, add up to at most `errors`.
    """
    rate = checks.within("rate", rate, 0, 1)
    errors, n, rate = counts(errors, n, rate)
    return np.exp(-n * kl(np.minimum(errors / n, rate), rate))


@checks.paired
def hoeffding_tail(deviation: ArrayLike, n: ArrayLike, width: ArrayLike = 1) -> Floats:
    """exp(−2n deviation²/width²) bounds the chance that the average is this far above its mean.

    Each variable lies in an interval of that width. For unequal widths, give their root mean
    square. The same bound holds below the mean.
    """
    deviation, n, width = _check_arguments(deviation, n, width=width)
    return np.exp(-2 * n * (deviation / width) ** 2)


@checks.paired
def bennett_tail(
    deviation: ArrayLike, n: ArrayLike, second_moment: ArrayLike, ceiling: ArrayLike = 1
) -> Floats:
    """Bennett's bound on the chance that the average is this far above its mean.

    No variable exceeds `ceiling`, and `second_moment` is the average of their E[X²]. It may be
    their variance only if `ceiling` bounds X − EX. For the lower tail, apply it to −X.
    """
    deviation, n, v, b = _check_arguments(
        deviation, n, second_moment=second_moment, ceiling=ceiling
    )
    u = b * deviation / v
    h = xlog1py(1 + u, u) - u  # (1 + u) ln(1 + u) − u
    h = np.where(u < 1e-4, u**2 / 2 * (1 - u / 3), h)  # near 0, its Taylor series keeps more digits
    return np.exp(-n * v / b**2 * h)


@checks.paired
def bernstein_tail(
    deviation: ArrayLike, n: ArrayLike, second_moment: ArrayLike, ceiling: ArrayLike = 1
) -> Floats:
    """exp(−t), where deviation = √(2 second_moment t/n) + ceiling t/3n. See `bennett_tail`."""
    deviation, n, v, b = _check_arguments(
        deviation, n, second_moment=second_moment, ceiling=ceiling
    )
    t = n * 2 * deviation**2 / (np.sqrt(v) + np.sqrt(v + 2 * b * deviation / 3)) ** 2
    return np.exp(-t)


def _check_arguments(
    deviation: ArrayLike, n: ArrayLike, **positive: ArrayLike
) -> tuple[Floats, ...]:
    """Return the deviation, n and the other, positive arguments, all in one shape."""
    checked = {}
    for name, value in positive.items():
        checked[name] = checks.within(name, value, 1e-30, 1e30)
    deviation = checks.within("deviation", deviation, 0, 1e30)
    return checks.broadcast(deviation=deviation, n=checks.counts("n", n), **checked)

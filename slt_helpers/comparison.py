"""Is classifier A better than B, on one test set? (chapter 12). Also in `bounds`.

Only the points on which they differ can tell them apart. `only_a` counts the points that A gets
wrong and B gets right, `only_b` the reverse, and n counts all the test points.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.stats import binom

from ._fitting.trial import Trial, require_same_test
from ._input import checks, labels
from ._input.checks import Floats
from ._input.sentences import Sentence, percent
from ._solvers.bound_inversion import binomial_inverse, kl_inverse, log_one_over
from .tails import kl

_MOST_RATE_PAIRS = 100_000  # in one call of difference_coverage


@checks.paired
def mcnemar(only_a: ArrayLike, only_b: ArrayLike) -> Floats:
    """The two-sided p-value of McNemar's exact test, for the hypothesis that the risks are equal.

    If they are, each point on which the two differ is A's mistake with probability one half.
    """
    a, b = checks.broadcast(
        only_a=checks.counts("only_a", only_a, 0), only_b=checks.counts("only_b", only_b, 0)
    )
    return np.minimum(2 * binom.cdf(np.minimum(a, b), a + b, 0.5), 1)


@checks.paired
def difference_interval(
    only_a: ArrayLike, only_b: ArrayLike, n: ArrayLike, delta: ArrayLike = 0.05
) -> tuple[Floats, Floats]:
    """Two ends that hold R(A) − R(B), with probability at least 1 − δ.

    The difference is s(2θ − 1), where s is the chance that just one of the two errs, and θ is the
    chance that it is then A. Each gets a Clopper-Pearson interval that fails with chance δ/2.
    """
    a, b, n, t = checks.broadcast(
        only_a=checks.counts("only_a", only_a, 0),
        only_b=checks.counts("only_b", only_b, 0),
        n=checks.counts("n", n),
        delta=log_one_over(delta, None),
    )
    if (a + b > n).any():
        raise ValueError("only_a + only_b exceeds n: they count different points among the n")

    def interval(count: Floats, out_of: Floats) -> Floats:
        each_end = t + np.log(4)  # δ/4
        low = 1 - binomial_inverse(out_of - count, out_of, each_end)
        high = binomial_inverse(count, out_of, each_end)
        return np.array([low, high])

    s = interval(a + b, n)
    theta = interval(a, a + b)
    corners = s[:, np.newaxis] * (2 * theta - 1)  # each end of s with each end of θ
    return corners.min(axis=(0, 1)), corners.max(axis=(0, 1))


@checks.paired
def difference_coverage(
    n: int, rate_a: ArrayLike, rate_b: ArrayLike, delta: float = 0.05
) -> Floats:
    """The exact chance that `difference_interval` holds the true difference, for n up to 500.

    `rate_a` is the true chance that A alone errs on a point, and `rate_b` that B alone does.
    """
    n = checks.whole("n", n, 1, 500)
    delta = checks.between("delta", delta, 0, 1)
    rate_a = checks.within("rate_a", rate_a, 0, 1)
    rate_b = checks.within("rate_b", rate_b, 0, 1)
    rate_a, rate_b = checks.broadcast(rate_a=rate_a, rate_b=rate_b)
    checks.whole("the number of pairs of rates", rate_a.size, 0, _MOST_RATE_PAIRS)
    if (rate_a + rate_b > 1 + 1e-12).any():
        raise ValueError("rate_a + rate_b exceeds 1: at most one of the two errs alone")
    d, a = np.tril_indices(n + 1)  # every outcome: they differ on d points, and A errs on a of them
    low, high = difference_interval(a, d - a, n, delta)

    def coverage(p: float, q: float) -> float:
        s = min(p + q, 1)
        theta = p / (p + q) if s > 0 else 0
        chance_of_d = binom.pmf(np.arange(n + 1), n, s)
        chance = chance_of_d[d] * binom.pmf(a, d, theta)
        is_covered = (low <= p - q) & (p - q <= high)
        return chance[is_covered].sum()

    return np.vectorize(coverage, otypes=[float])(rate_a, rate_b)[()]


@dataclass(frozen=True, repr=False)
class Comparison(Sentence):
    """`low` and `high` bound R(A) − R(B), so negative values favour A."""

    only_a: int
    only_b: int
    n: int
    delta: float
    p_value: float
    low: float
    high: float

    def _words(self) -> str:
        verdict = "This test set cannot tell them apart"
        if self.p_value <= self.delta:
            winner = "A" if self.only_a < self.only_b else "B"
            verdict = f"{winner} has the lower risk"
        p = f"= {self.p_value:.2g}" if self.p_value > 1e-300 else "< 1e-300"
        text = (
            f"On {self.n:,} test points, A alone errs on {self.only_a:,} and B alone on "
            f"{self.only_b:,}. {verdict} (McNemar's exact test, p {p}). With "
            f"{percent(1 - self.delta)} confidence, A's risk minus B's is between "
            f"{percent(self.low, np.floor)} and {percent(self.high, np.ceil)}."
        )
        if self.p_value <= self.delta and self.low <= 0 <= self.high:
            text += " The interval is more cautious than the test, and still includes 0."
        return text


@dataclass(frozen=True, repr=False)
class LossComparison(Comparison):
    """A comparison by groups or with costs, where a test unit's loss need not be 0 or 1."""

    units: int
    unit: str
    are_costs: bool
    average_a: float
    average_b: float

    def _words(self) -> str:
        measure = "expected cost" if self.are_costs else "expected error rate"
        if self.unit == "group":
            measure += " in a new group"
        verdict = "This test set cannot tell them apart"
        if self.high < 0 or self.low > 0:
            winner = "A" if self.high < 0 else "B"
            verdict = f"{winner} has the lower {measure}"
        if self.are_costs:
            loss = "cost"
            low = _format_cost(np.floor(1000 * self.low) / 1000)
            high = _format_cost(np.ceil(1000 * self.high) / 1000)
            average_a = f"{self.average_a:,.4g}"
            average_b = f"{self.average_b:,.4g}"
        else:
            loss = "error rate"
            low = percent(self.low, np.floor)
            high = percent(self.high, np.ceil)
            average_a = percent(self.average_a, np.round)
            average_b = percent(self.average_b, np.round)
        return (
            f"Averaged over {self.units:,} test {self.unit}s, A's {loss} is {average_a} and B's is "
            f"{average_b}. {verdict}. With {percent(1 - self.delta)} confidence, A's "
            f"{measure} minus B's is between {low} and {high} (Chernoff)."
        )


def _format_cost(cost: float) -> str:
    return f"{cost:z,.3f}"


def _compare_losses(a: Trial, b: Trial, delta: float) -> LossComparison:
    """Compare two classifiers by their losses on each test group, or by their costs.

    With D for A's loss minus B's, R(A) − R(B) = E max(D, 0) − E max(−D, 0). Each of those two
    terms is an expected loss, and gets a Chernoff bound of level δ/4 on each side.
    """
    differences = (a.unit_losses() - b.unit_losses()) / a.largest_loss
    n = len(differences)
    excess = np.clip([differences, -differences], 0, 1).mean(axis=1)  # of A, and of B

    allowed = np.full(2, np.log(4 / delta) / n)
    upper = kl_inverse(excess, allowed)
    lower = 1 - kl_inverse(1 - excess, allowed)

    return LossComparison(
        only_a=int(np.sum(a.wrong & ~b.wrong)),
        only_b=int(np.sum(b.wrong & ~a.wrong)),
        n=len(a.wrong),
        delta=delta,
        p_value=_chernoff_p_value(excess, n),
        low=float(lower[0] - upper[1]) * a.largest_loss,
        high=float(upper[0] - lower[1]) * a.largest_loss,
        units=n,
        unit="group" if a.units.grouped else "row",
        are_costs=a.costs is not None,
        average_a=float(a.unit_losses().mean()),
        average_b=float(b.unit_losses().mean()),
    )


def _chernoff_p_value(averages: Floats, n: int) -> float:
    """Return the least δ at which the Chernoff intervals around two averages do not overlap."""
    if abs(averages[0] - averages[1]) <= 1e-9:
        return 1.0
    smaller, larger = np.clip(np.sort(averages), 1e-12, 1 - 1e-12)
    meeting_point = brentq(lambda r: kl(smaller, r) - kl(larger, r), smaller, larger)
    return float(min(1.0, 4 * np.exp(-n * float(kl(smaller, meeting_point)))))


def _compare_certificates(a: Any, b: Any, delta: float) -> Comparison:
    """Compare two results of `selection.certify`, which must share their test rows."""
    if not np.array_equal(a.test, b.test):
        raise ValueError("these certificates have different test rows: use one table and seed")
    trial_a = a._trial
    trial_b = b._trial
    require_same_test(trial_a, trial_b)
    if trial_a.units.grouped or trial_a.costs is not None:
        return _compare_losses(trial_a, trial_b, delta)
    return compare(trial_a.wrong, trial_b.wrong, delta)


@checks.paired
def compare(wrong_a: Any, wrong_b: Any, delta: float = 0.05) -> Comparison:
    """Compare two classifiers, from whether each is wrong at each of the same test points.

    Both must have been fixed before those points were seen, and the points must be independent.
    Two results of `selection.certify` will do too, and they may have groups or costs.
    """
    delta = checks.between("delta", delta, 0, 1)
    if hasattr(wrong_a, "_trial") and hasattr(wrong_b, "_trial"):
        return _compare_certificates(wrong_a, wrong_b, delta)
    if hasattr(wrong_a, "_trial") or hasattr(wrong_b, "_trial"):
        raise ValueError("give two certificates, or two lists of booleans, and not one of each")
    a = labels.mistakes("wrong_a", wrong_a)
    b = labels.mistakes("wrong_b", wrong_b)
    if len(a) != len(b):
        raise ValueError(
            f"wrong_a has {len(a):,} points and wrong_b has {len(b):,}: "
            "test both classifiers on the same points, in the same order"
        )
    only_a = int(np.sum(a & ~b))
    only_b = int(np.sum(b & ~a))
    low, high = difference_interval(only_a, only_b, len(a), delta)
    p_value = float(mcnemar(only_a, only_b))
    return Comparison(only_a, only_b, len(a), delta, p_value, float(low), float(high))

"""That the guarantees hold, by exact sums, and that the same checks reject the false ones."""

import itertools
from functools import partial

import numpy as np
import pytest
from pytest import approx
from scipy.stats import beta, binom, multinomial, poisson

from slt_helpers import bounds, figures
from slt_helpers.figures._11_hoeffding_bennett_bernstein import _tail_curves
from slt_helpers.live._controls import stops

from .test_bounds import UPPER

SEQUENCE_TOP = [lambda *arguments: bounds.confidence_sequence(*arguments)[1]]
SIZES, DELTAS = [2, 3, 10, 37, 100, 1000], [0.9, 0.5, 0.05, 1e-4]


def worst_by_hand(bound, n, delta):
    """Coverage can dip only just past a value of the bound. Sum the binomial law there."""
    errors = np.arange(n + 1)
    values = bound(errors, n, delta)
    rates = np.minimum(np.nextafter(values, 2), 1)[:, np.newaxis]
    return np.sum(binom.pmf(errors, n, np.maximum(rates, 1e-200)) * (values >= rates), axis=1).min()


@pytest.mark.parametrize("bound", UPPER + SEQUENCE_TOP)
def test_every_bound_covers_at_every_rate(bound):
    for n, delta in itertools.product(SIZES, DELTAS):
        worst = worst_by_hand(bound, n, delta)
        assert worst >= 1 - delta * (1 + 1e-7)
        assert bounds.worst_coverage(bound, n, delta) == approx(worst, abs=1e-8)
        if bound is bounds.clopper_pearson:
            assert worst == approx(1 - delta)


@pytest.mark.parametrize("bound", [bounds.invalid_wald, bounds.invalid_strict_tail])
def test_the_same_check_rejects_the_known_mistakes(bound):
    assert worst_by_hand(bound, 100, 0.05) < 1e-9 and bounds.worst_coverage(bound, 100) == 0
    assert bounds.coverage(bound, 100, 0.01) == approx(0.634, abs=5e-4)


def test_coverage_is_the_binomial_sum():
    rates, errors = np.linspace(0, 1, 41), np.arange(21)[:, np.newaxis]
    covers = bounds.bernstein(errors, 20, 0.5) >= rates
    expected = np.sum(binom.pmf(errors, 20, rates) * covers, axis=0)
    assert bounds.coverage(bounds.bernstein, 20, rates, 0.5) == approx(expected)


@pytest.mark.parametrize("bound", UPPER)
def test_two_sided_intervals_cover(bound):
    for n in 2, 25, 200:
        errors = np.arange(n + 1)
        low, high = bounds.interval(bound, errors, n, 0.1)
        rates = np.clip(np.append(low - 1e-12, high + 1e-12), 0, 1)[:, np.newaxis]
        inside = (low <= rates) & (rates <= high)
        assert np.sum(binom.pmf(errors, n, rates) * inside, axis=1).min() >= 0.9 - 1e-9


@pytest.mark.parametrize("bound", UPPER[1:])
def test_bounds_cover_for_losses_with_three_values(bound):
    n, values = 60, np.array([0, 0.3, 1])
    tallies = np.array([(a, b, n - a - b) for a in range(n + 1) for b in range(n + 1 - a)])
    tops = bounds.from_losses(bound, [np.repeat(values, tally) for tally in tallies], 0.3)
    for law in np.random.default_rng(0).dirichlet([0.5] * 3, 40):
        assert multinomial.pmf(tallies, n, law) @ (tops >= law @ values) >= 0.7


@pytest.mark.parametrize("n", [1, 7, 100, 2000])
@pytest.mark.parametrize("rate", [0.001, 0.05, 0.5, 0.93])
def test_every_tail_bound_is_above_the_exact_tail(n, rate):
    errors = np.arange(int(n * rate) + 1)
    exact, short = bounds.binomial_tail(errors, n, rate), np.maximum(rate - errors / n, 0)
    assert exact == approx(binom.pmf(errors, n, rate).cumsum(), rel=1e-9, abs=1e-290)
    chernoff = bounds.chernoff_tail(errors, n, rate)
    bennett, bernstein = (
        tail(short, n, rate * (1 - rate), rate)
        for tail in (bounds.bennett_tail, bounds.bernstein_tail)
    )
    for lower, higher in itertools.pairwise([exact, chernoff, bennett, bernstein]):
        assert (lower <= higher * (1 + 1e-9) + 1e-300).all()
    assert (chernoff <= bounds.hoeffding_tail(short, n) * (1 + 1e-9)).all()


@pytest.mark.slow
def test_the_drawn_bounds_are_above_the_exact_tail_at_every_slider_setting():
    controls = figures.tails().controls
    for rate, m, loss, side in itertools.product(*map(stops, controls.values())):
        _, (exact, *drawn) = _tail_curves(round(m), rate, loss, side)
        assert (exact <= np.min(drawn, axis=0) * (1 + 1e-9) + 1e-300).all(), (rate, m, loss, side)


def test_bennett_is_the_poisson_chernoff_bound_and_bernstein_inverts():
    assert bounds.bennett_tail(6, 1, 4) == approx(np.exp(6) * (4 / 10) ** 10)
    assert bounds.bennett_tail(6, 1, 4) > poisson.sf(9, 4)
    assert bounds.bennett_tail(1e-6, 10**12, 1) == approx(np.exp(-0.5))
    assert bounds.bernstein_tail(np.sqrt(2 * 0.1 * 3 / 50) + 2 * 3 / 150, 50, 0.1, 2) == approx(
        np.exp(-3)
    )
    assert bounds.hoeffding_tail(2, 5, width=10) == approx(np.exp(-0.4))


def test_peeking():
    two_sided = partial(bounds.interval, bounds.clopper_pearson)

    def one_sided(errors, n):
        return 0 * n, bounds.clopper_pearson(errors, n)

    for interval, expected in (
        (two_sided, 0.408),
        (one_sided, 0.339),
        (bounds.confidence_sequence, 0.036),
    ):
        assert bounds.failure_while_peeking(interval, 1000, 0.5)[-1] == approx(expected, abs=5e-4)
    for rate in 0, 0.003, 0.2, 0.9, 1:
        assert bounds.failure_while_peeking(bounds.confidence_sequence, 1000, rate)[-1] <= 0.05


def test_peeking_against_every_sequence_of_flips():
    flips, interval = (
        np.array(list(itertools.product([0, 1], repeat=10))),
        partial(bounds.interval, bounds.clopper_pearson, delta=0.4),
    )
    low, high = interval(flips.cumsum(axis=1), np.arange(1, 11))
    missed = np.logical_or.accumulate((low > 0.3) | (high < 0.3), axis=1)
    chances = np.where(flips, 0.3, 0.7).prod(axis=1)
    assert bounds.failure_while_peeking(interval, 10, 0.3) == approx(chances @ missed)


@pytest.mark.parametrize("n", [1, 2, 7, 8, 200, 5000])
def test_the_moment_behind_pac_bayes(n):
    """E exp(n kl(r̂, r)) ≤ 2√n. The sum does not depend on r."""
    errors = np.arange(n + 1)
    assert binom.pmf(errors, n, errors / n).sum() <= 2 * np.sqrt(n)
    covered = bounds.worst_coverage(partial(bounds.pac_bayes, divergence=0), n)
    assert covered >= 0.95


@pytest.mark.parametrize(("n", "rate"), [(10, 0.3), (100, 0.05), (70, 0.5)])
def test_the_exact_tail_counts_a_deviation_that_is_reached_exactly(n, rate):
    assert bounds.exact_tail(1e-10, n, 0) == 0
    law, mean = binom.pmf(np.arange(n + 1), n, rate), round(n * rate)
    for steps in range(mean + 2):
        for deviation in steps / n, max(steps - 0.5, 0) / n:
            assert bounds.exact_tail(deviation, n, rate) == approx(law[mean + steps :].sum())
            below = law[: mean - steps + 1].sum()
            assert bounds.exact_tail(deviation, n, rate, below=True) == approx(below)


def test_the_winners_coverage_against_simulated_winners():
    best = np.random.default_rng(0).binomial(40, 0.3, (20_000, 8)).min(axis=1)
    for delta in 0.1, 0.1 / 8:
        covered = np.mean(beta.isf(delta, best + 1, 40 - best) >= 0.3)
        assert bounds.winners_coverage(8, 40, 0.3, delta) == approx(covered, abs=0.01)
    assert bounds.winners_coverage(100, 100, 0.5) == approx(0.011, abs=5e-4)
    models = np.array([1, 10, 10**6])
    assert (bounds.winners_coverage(models, 500, 0.2, 0.05 / models) >= 0.95).all()
    assert list(bounds.winners_coverage(9, 5, 1) + bounds.winners_coverage([9], 5, 0)) == [2]

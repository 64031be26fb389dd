"""The values of the bounds. Their validity is in test_validity.py."""

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from slt_helpers import bounds

from ..conftest import read_reference

CASES = read_reference("bounds")["cases"]
FIXED = ["clopper_pearson", "chernoff", "hoeffding", "bernstein"]
UPPER = [getattr(bounds, name) for name in (*FIXED, "explicit_bernstein", "empirical_bernstein")]


@pytest.mark.parametrize("name", FIXED)
def test_reference_values(name):
    errors, n, delta, expected = (
        [case[key] for case in CASES] for key in ("errors", "n", "delta", name)
    )
    bound = getattr(bounds, name)
    assert bound(errors, n, delta) == approx(expected, rel=1e-11, abs=0)
    assert bound(errors, n, log_delta=np.log(delta)) == approx(expected, rel=1e-11, abs=0)
    assert list(map(bound, errors, n, delta)) == approx(expected, rel=1e-11, abs=0)


def test_ten_errors_in_a_thousand():
    found = [bound(10, 1000) for bound in UPPER]
    assert found == approx([0.0169, 0.0198, 0.0487, 0.0225, 0.0267, 0.0272], abs=5e-5)
    assert all(isinstance(value, float) for value in found)


def log_tail(errors, n, r):
    """ln P[Binomial(n, r) ≤ errors], term by term."""
    if r >= 1:
        return -mpmath.inf
    if n - errors <= 1000 < errors and errors > (n + 1) * r:  # the other tail is the short sum
        return mpmath.log1p(-mpmath.exp(log_tail(n - errors - 1, n, 1 - r)))
    total, term = 0, mpmath.mpf(1)
    for j in range(errors, -1, -1):
        total, term = total + term, term * j / (n - j + 1) * (1 - r) / r
        if term < 1e-25 * total:
            break
    return mpmath.log(total * mpmath.binomial(n, errors) * r**errors * (1 - r) ** (n - errors))


def log_chernoff(errors, n, r):
    q = mpmath.mpf(errors) / n
    if r >= 1 or r <= q:
        return -mpmath.inf if r >= 1 else 0
    return -(errors and errors * mpmath.log(q / r)) - (n - errors) * mpmath.log((1 - q) / (1 - r))


@pytest.mark.parametrize("log_delta", [-0.01, -0.7, -3, -230, -5000 * np.log(2), -1e6])
@pytest.mark.parametrize("n", [1, 3, 50, 20_000, 10**9, 10**12])
def test_the_root_is_bracketed_in_high_precision(n, log_delta):
    counts = {0, 1, 2, 7, 1000, min(n // 2, 10_000), n - 1000, n - 2, n - 1}
    with mpmath.workdps(50):
        for errors in (count for count in counts if 0 <= count < n):
            for bound, f in (bounds.clopper_pearson, log_tail), (bounds.chernoff, log_chernoff):
                r = mpmath.mpf(float(bound(errors, n, log_delta=log_delta)))
                low, high = (f(errors, n, r * (1 + side * 1e-9)) for side in (-1, 1))
                assert low > log_delta > high


@given(st.integers(2, 10**6), st.floats(0, 1), st.floats(0.7, 300))
def test_the_order_of_the_bounds(n, share, t):
    errors = round(share * n)
    exact, chernoff, hoeffding, bernstein, explicit, empirical = (
        bound(errors, n, log_delta=-t) for bound in UPPER
    )
    slack = 1 + 1e-12
    assert errors / n <= exact * slack and exact <= chernoff * slack
    assert (
        chernoff <= min(hoeffding, bernstein, empirical) * slack and bernstein <= explicit * slack
    )
    assert exact <= bounds.clopper_pearson(errors, n, log_delta=-t - 1) * slack


def test_two_sided_clopper_pearson_is_scipys():
    for errors in 0, 3, 40:
        theirs = stats.binomtest(errors, 40).proportion_ci(0.9)
        assert bounds.interval(bounds.clopper_pearson, errors, 40, 0.1) == approx(tuple(theirs))


def test_the_confidence_sequence_has_its_defining_ends():
    low, high = bounds.confidence_sequence([0, 7, 30], 30, 0.1)
    assert (low[0], high[2]) == (0, 1)
    ends = stats.binom.pmf([7, 30, 0, 7], 30, [*low[1:], *high[:2]])
    assert 31 * ends == approx(0.1)


@pytest.mark.parametrize("bound", UPPER)
def test_union_and_occam_only_move_delta(bound):
    assert bounds.union(bound, [3, 9], 500, 0.1, models=20) == approx(bound([3, 9], 500, 0.005))
    tiny = bounds.occam(bound, 2000, 20_000, log_prior=-5000 * np.log(2))
    assert tiny == approx(bound(2000, 20_000, log_delta=np.log(0.05) - 5000 * np.log(2)))
    assert 0.35 < tiny < 0.9


def test_pac_bayes():
    r = bounds.pac_bayes(20.5, 100, 0.1, divergence=3)
    assert stats.entropy([0.205, 0.795], [r, 1 - r]) == approx((3 + np.log(200)) / 100)
    assert r > 0.205


def test_losses_in_their_own_units():
    losses = np.array([[2, 3, 7, 2] * 50, [12] * 200])
    found = bounds.from_losses(bounds.hoeffding, losses, loss_range=(2, 12))
    assert found == approx([3.5 + 10 * np.sqrt(np.log(20) / 400), 12])
    t = np.log(40)
    expected = 3.5 + np.sqrt(2 * losses[0].var(ddof=1) * t / 200) + 10 * 7 * t / (3 * 199)
    assert bounds.from_losses(bounds.empirical_bernstein, losses[0], loss_range=(2, 12)) == approx(
        expected
    )
    assert bounds.from_losses(bounds.clopper_pearson, [True, False]) == approx(np.sqrt(0.95))


def test_sample_sizes():
    widths = np.array([0.1, 0.01, 1e-4])
    assert list(bounds.sample_size(bounds.hoeffding, widths, 0.2)) == list(
        np.ceil(np.log(20) / 2 / widths**2)
    )
    assert bounds.sample_size(bounds.clopper_pearson, 0.01, 0) == 299
    n = bounds.sample_size(bounds.clopper_pearson, 0.02, 0.25)
    tails = stats.binom.cdf(np.ceil([n / 4, (n - 1) / 4]), [n, n - 1], 0.27)
    assert tails[0] <= 0.05 < tails[1]
    assert bounds.sample_size(bounds.empirical_bernstein, 1, 0.5) == 2


def test_kl_at_its_corners():
    found = bounds.kl([0, 1, 0, 1, 0.5, 0.3], [0, 1, 1, 0, 0, 0.6])
    assert found == approx([0, 0, np.inf, np.inf, np.inf, stats.entropy([0.3, 0.7], [0.6, 0.4])])
    assert bounds.kl(0, 1e-20) == approx(1e-20, abs=0)


@pytest.mark.parametrize("bound", [*UPPER, bounds.confidence_sequence])
@pytest.mark.parametrize(
    ("arguments", "more", "message"),
    [
        ((1, 10, 95), {}, "delta = 95.*0.05 for 95%"),
        ((1, 10, 2.0**-5000), {}, "delta = 0.*log_delta"),
        ((11, 10), {}, "errors = 11 with n = 10"),
        ((-1, 10), {}, "errors = -1"),
        ((0, 0), {}, "n = 0"),
        ((0, 2.5), {}, "n = 2.5.*whole"),
        ((0, 1e13), {}, r"n = 1e\+13"),
        ((np.nan, 10), {}, "errors is NaN"),
        ((1, 10, np.nan), {}, "delta is NaN"),
        (([1, 2], [5, 6, 7]), {}, "broadcast"),
        ((1, 10), {"log_delta": 3}, "log_delta = 3.*negative"),
        ((1, 10, 0.1), {"log_delta": -3}, "not both"),
    ],
)
def test_bad_arguments_are_named(bound, arguments, more, message):
    with pytest.raises(ValueError, match=message):
        bound(*arguments, **more)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bounds.clopper_pearson(0.25, 100), "whole number of errors, and not a rate"),
        (lambda: bounds.from_losses(bounds.chernoff, [0, 1.5]), "losses = 1.5.*from 0 to 1"),
        (lambda: bounds.from_losses(bounds.chernoff, []), "n = 0"),
        (lambda: bounds.from_losses(bounds.clopper_pearson, [0.5, 0.5]), "at one end"),
        (lambda: bounds.from_losses(bounds.chernoff, [1], loss_range=(1, 1)), "low < high"),
        (lambda: bounds.from_losses(bounds.chernoff, [1], loss_range=5), "loss_range = 5"),
        (lambda: bounds.from_losses(bounds.chernoff, [[0], [1]]), "a column"),
        (lambda: bounds.failure_while_peeking(bounds.chernoff, 9, 0.5), "two arrays"),
        (lambda: bounds.union(bounds.chernoff, 1, 9, models=2**2000), "models is too large"),
        (lambda: bounds.empirical_bernstein(0, 1), "n = 1.*from 2"),
        (lambda: bounds.occam(bounds.chernoff, 1, 9, log_prior=0.5), "log_prior = 0.5"),
        (lambda: bounds.union(bounds.chernoff, 1, 9, models=0), "models = 0"),
        (lambda: bounds.sample_size(bounds.hoeffding, 1e-9, 0.1), "more than 1e12"),
        (lambda: bounds.bennett_tail(0.1, 9, 0.1, ceiling=0), "ceiling = 0"),
        (lambda: bounds.worst_coverage(lambda e, n, d: 1 - e / n, 9), "never fall"),
    ],
)
def test_other_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_pac_bayes_takes_a_divergence_that_rounding_made_negative():
    at_zero = bounds.pac_bayes(5, 100, divergence=0)
    assert bounds.pac_bayes(5, 100, divergence=-1e-16) == pytest.approx(at_zero)
    with pytest.raises(ValueError, match="divergence"):
        bounds.pac_bayes(5, 100, divergence=-1e-3)

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from slt_helpers import bounds

from ..oracles.selection import difference

counts = st.integers(0, 200)


@given(counts, counts, counts, st.integers(1, 3000), st.sampled_from([0.5, 0.05, 1e-4]))
def test_against_scipy(a, b, both, neither, delta):
    A, B = np.repeat([[1, 0, 1, 0], [0, 1, 1, 0]], [a, b, both, neither], axis=1)
    found, swapped = bounds.compare(A == 1, B.tolist(), delta), bounds.compare(B, A, delta)
    assert found.p_value == approx(stats.binomtest(a, a + b).pvalue if a + b else 1)
    assert (found.low, found.high) == approx(difference(a, b, len(A), delta), abs=1e-9)
    assert (found.low, found.high) == approx((-swapped.high, -swapped.low), abs=1e-12)
    assert found.low <= A.mean() - B.mean() <= found.high
    if found.p_value != approx(delta / 2):
        assert (found.low > 0 or found.high < 0) == (found.p_value < delta / 2)


def test_coverage_is_the_sum_over_every_outcome():
    n, p, q = 12, 0.35, 0.1
    total = 0
    for a, b in (pair for pair in np.ndindex(n + 1, n + 1) if sum(pair) <= n):
        low, high = difference(a, b, n, 0.5)
        total += (low <= p - q <= high) * stats.multinomial.pmf([a, b, n - a - b], n, [p, q, 0.55])
    assert bounds.difference_coverage(n, p, q, 0.5) == approx(total) and total < 0.99


@pytest.mark.parametrize("n", [1, 2, 7, 30, 100])
@pytest.mark.parametrize("delta", [0.05, 0.4])
def test_the_interval_covers_and_the_test_keeps_its_level(n, delta):
    rates = np.r_[np.random.default_rng(n).dirichlet([0.5] * 3, 150), np.eye(3), [[0.5, 0.5, 0]]]
    assert bounds.difference_coverage(n, rates[:, 0], rates[:, 1], delta).min() >= 1 - delta
    a = np.arange(n + 1)
    assert stats.binom.pmf(a, n, 0.5) @ (bounds.mcnemar(a, n - a) <= delta) <= delta


def test_the_sentence_names_the_winner_and_rounds_outwards():
    found = bounds.compare([0] * 24 + [1] * 4 + [0] * 972, [1] * 24 + [0] * 976)
    assert (found.low, found.high) == approx((-0.03933, -0.00516), abs=1e-5)
    assert "A has the lower risk" in repr(found) and "between -4.0% and -0.51%" in repr(found)
    assert repr(found).isascii()  # It can be printed on any console.
    assert "cannot tell them apart" in repr(bounds.compare([0, 1], [1, 0]))


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        ([0, 1], [0, 1, 1], "2 points and wrong_b has 3"),
        ([0, 0.5], [0, 1], "wrong_a holds 0.5"),
        ([0, 1], ["yes", "no"], "wrong_b holds text"),
        ([0, np.nan], [0, 1], "NaN"),
        (3, 5, "one entry for each test point"),
        ([], [], "one entry for each test point"),
        (pd.Series([0, 1]), pd.Series([0, 1], [1, 0]), "different orders"),
    ],
)
def test_mistakes_are_named(a, b, message):
    with pytest.raises(ValueError, match=message):
        bounds.compare(a, b)

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import binom
from sklearn.neighbors import KNeighborsClassifier

from slt_helpers import bounds, rates

chance = st.floats(0.01, 0.99)


@given(st.integers(1, 300), chance, chance)
def test_two_coins_by_total_variation(n, a, b):
    overlap = np.minimum(*binom.pmf(np.arange(n + 1), n, [[a], [b]])).sum()
    assert rates.two_coins(n, a, b) == approx(overlap / 2, rel=1e-8)
    assert rates.two_coins(n, a, b) >= np.exp(-n * bounds.kl(a, b)) / 4


def test_classification_excess_against_test_errors(book):
    mixture, found = book.mixture, {1: [], 15: []}
    for seed, k in np.ndindex(30, 2):
        data, test = mixture.sample(300, seed), mixture.sample(3000, 99 + seed)
        found[1 + 14 * k].append(
            1 - KNeighborsClassifier(1 + 14 * k).fit(data.X, data.y).score(test.X, test.y)
        )
    ours = 0.2076 + rates.classification_excess(mixture, 300, samples=150).mean(axis=0)
    assert ours[[0, 14]] == approx([np.mean(found[1]), np.mean(found[15])], abs=0.008)


def test_the_limit_of_one_nearest_neighbour(book):
    eta = book.mixture.posterior(book.mixture.sample(200_000, seed=0).X)
    assert book.mixture.nearest_neighbor_limit() == approx(np.mean(2 * eta * (1 - eta)), abs=0.002)


def test_regression_excess_where_it_is_known():
    flat = rates.regression_excess(lambda X: 0 * X[:, 0], 3, 20, noise=2, samples=1500).mean(axis=0)
    assert flat == approx(4 / np.arange(1, 21), rel=0.1)
    sloping = rates.regression_excess(lambda X: X[:, 0], 2, 20, noise=0, samples=500).mean(axis=0)
    assert sloping[-1] == approx((1 + 1 / 20) / 12, rel=0.04)


def test_slope():
    assert rates.slope([10, 1000], [3, 0.3]) == approx(-0.5)
    with pytest.raises(ValueError, match="two or more sizes"):
        rates.slope([10], [1])

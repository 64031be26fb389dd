import numpy as np
import pytest
from pytest import approx
from sklearn.neighbors import KNeighborsRegressor

from slt_helpers import datasets, linear, neighbors, smoothing, tradeoff

X, POINTS = np.linspace(0, 1, 15), np.array([0.03, 0.52, 1.2])
SIGNAL, TRUTH = datasets.chirp_mean(X), datasets.chirp_mean(POINTS)


@pytest.mark.parametrize(
    "learner",
    [
        neighbors.KNN(4),
        linear.LeastSquares(),
        linear.LeastSquares(intercept=False),
        smoothing.KernelRegression(0.1),
    ],
)
def test_weights_and_many_fits_agree(learner):
    Y = SIGNAL[:, np.newaxis] + 0.5 * np.random.default_rng(0).standard_normal((15, 20_000))
    fits, S = learner.fit(X, Y).predict(POINTS).T, learner.weights(POINTS)
    assert fits[0] == approx(S @ Y[:, 0])
    bias2, variance = tradeoff.from_fits(fits, TRUTH)
    assert bias2 + variance == approx(np.mean((fits - TRUTH) ** 2, axis=0))
    exact_bias2, exact_variance = tradeoff.from_weights(S, SIGNAL, TRUTH, 0.25)
    assert np.sqrt(bias2) == approx(np.sqrt(exact_bias2), abs=0.01)
    assert variance == approx(exact_variance, rel=0.04)


def test_mismatched_shapes_are_named():
    with pytest.raises(ValueError, match=r"truth has shape.*one a column of fits"):
        tradeoff.from_fits(np.ones((5, 3)), np.ones(5))
    with pytest.raises(ValueError, match="signal has shape"):
        tradeoff.from_weights(np.ones((3, 15)), TRUTH, SIGNAL, 1)


def test_the_bias_and_variance_of_every_k_against_simulated_fits():
    Y = SIGNAL[:, np.newaxis] + 0.5 * np.random.default_rng(0).standard_normal((15, 40_000))
    bias2 = tradeoff._knn_squared_bias(X, SIGNAL, POINTS, TRUTH, most=6)
    for k in 1, 3, 6:
        fits = KNeighborsRegressor(k).fit(X[:, np.newaxis], Y).predict(POINTS[:, np.newaxis])
        assert bias2[k - 1] == approx(np.mean((fits.mean(axis=1) - TRUTH) ** 2), abs=0.005)
        assert tradeoff._knn_variance(k, 0.25) == approx(fits.var(axis=1).mean(), rel=0.02)


def test_nested_least_squares_against_polyfit():
    Y = SIGNAL[:, np.newaxis] + 0.5 * np.random.default_rng(0).standard_normal((15, 3))
    H = np.vander(X, 4, increasing=True)
    H_new = np.vander(POINTS, 4, increasing=True)
    training, test, first = tradeoff._nested_least_squares(H, Y, H_new, TRUTH, 0.25)
    for degree in range(4):
        for sample in range(3):
            fit = np.polynomial.Polynomial.fit(X, Y[:, sample], degree)
            assert training[degree, sample] == approx(np.mean((fit(X) - Y[:, sample]) ** 2))
            assert test[degree, sample] == approx(0.25 + np.mean((fit(POINTS) - TRUTH) ** 2))
            if sample == 0:
                assert first[degree] == approx(fit(POINTS))


def test_the_errors_of_a_gaussian_estimate_against_simulation():
    rng = np.random.default_rng(0)
    estimates = rng.normal(0.4, 0.3, 400_000)
    labels = rng.random(400_000) < 0.7
    squared_error = np.mean((estimates - 0.7) ** 2)
    expected = (squared_error, np.mean(estimates < 0.5), np.mean((estimates > 0.5) != labels))
    assert tradeoff._gaussian_estimate_errors(0.4, 0.3, eta=0.7) == approx(expected, abs=0.003)


def test_too_many_refits_are_refused():
    with pytest.raises(ValueError, match="limit is 500,000,000"):
        tradeoff.refits(neighbors.KNN(1), [0, 1], np.zeros((10_001, 2)), np.zeros(50_000))

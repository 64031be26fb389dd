import numpy as np
import pytest
from pytest import approx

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

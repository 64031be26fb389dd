"""The squared bias and the variance of a fit, point by point (chapter 07)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr

from . import linear, neighbors
from ._fitting.table_fits import fitted_values
from ._input import checks, sizes
from ._input.checks import Floats

__all__ = ["averages", "from_fits", "from_weights", "refits"]


def refits(learner: Any, X: ArrayLike, responses: ArrayLike, at: ArrayLike) -> Floats:
    """Fit a copy of the learner to each row of `responses`, and predict at the points `at`.

    Return a table with a row for each fit, and a column for each of those points.
    """
    X = checks.points(X)
    at = checks.inputs(at, name="at")
    samples = checks.inputs(responses, len(X), "responses")
    advice = "use fewer samples, or fewer points at a time"
    sizes.check_array("the fits", (len(samples), len(at)), advice)
    return np.array([fitted_values(learner, X, y, at) for y in samples])


def from_fits(fits: ArrayLike, truth: ArrayLike) -> tuple[Floats, Floats]:
    """Squared bias and variance, estimated from many fits: one sample a row, one point a column.

    The two add up exactly to the mean squared error of these fits. With B fits, the first is
    too large by variance/B on average, and the second too small by as much.
    """
    checks.same_columns("fits", fits, "truth", checks.index(truth))
    table = checks.inputs(fits, name="fits")
    if len(table) == 0:
        raise ValueError("fits is empty: it must have a row for each sample")
    true = checks.one_each("truth", truth, table.shape[1], "column of fits")
    bias = table.mean(axis=0) - true
    return bias**2, table.var(axis=0)


def averages(fits: ArrayLike, truth: ArrayLike) -> tuple[float, float]:
    """Return the two results of `from_fits`, averaged over the points and corrected for B fits.

    The mean of B fits has a variance of its own, which `from_fits` counts as bias. That part is
    moved to the variance, but the squared bias is never made negative. The sum stays the same.
    """
    bias2, variance = np.mean(from_fits(fits, truth), axis=1)
    B = np.shape(fits)[0]
    if B < 2:
        raise ValueError("fits has one row: a variance needs two or more")
    correction = min(variance / (B - 1), bias2)
    return float(bias2 - correction), float(variance + correction)


def from_weights(
    weights: ArrayLike, signal: ArrayLike, truth: ArrayLike, noise_variance: float
) -> tuple[Floats, Floats]:
    """Squared bias and variance of the fit S y, exactly, with the training inputs held fixed.

    `weights` is S, with a row for each point of prediction. `signal` is the true mean at the
    training inputs, and `truth` is the true mean at the points of prediction.
    """
    checks.same_columns("weights", weights, "signal", checks.index(signal))
    checks.same_order(weights=weights, truth=truth)
    S = checks.inputs(np.atleast_2d(checks.floats("weights", weights)), name="weights")
    mean = S @ checks.one_each("signal", signal, S.shape[1], "column of weights")
    bias = mean - checks.one_each("truth", truth, len(S), "row of weights")
    noise_variance = checks.number("noise_variance", noise_variance)
    return bias**2, noise_variance * np.sum(S**2, axis=1)


def _knn_squared_bias(x: Floats, signal: Floats, at: Floats, truth: Floats, most: int) -> Floats:
    """Return the squared bias of k-NN, averaged over the points `at`, for k from 1 to `most`.

    `signal` and `truth` are as in `from_weights`. The expected fit is the fit to the signal.
    """
    expected_fits = neighbors.KNN(most).fit(x, signal).predict_each_k(at).T
    return np.mean((expected_fits - truth) ** 2, axis=1)


def _knn_variance(k: ArrayLike, noise_variance: float) -> Floats:
    """Return the variance σ²/k of k-NN, at any point, for each k."""
    return noise_variance / np.asarray(k)


def _nested_least_squares(
    H: Floats, Y: Floats, H_new: Floats, truth: Floats, noise_variance: float
) -> tuple[Floats, Floats, Floats]:
    """Fit the first 1, 2, ... columns of the features H to each column of responses in Y.

    `H_new` holds the features of the test points, and `truth` the true mean at them. Return the
    training errors and the expected test errors, with a row for each number of features and a
    column for each sample. Also return the fits to the first sample, at the test points.
    """
    training_errors = []
    test_errors = []
    first_fits = []
    for size in range(1, H.shape[1] + 1):
        beta = linear.LeastSquares(intercept=False).fit(H[:, :size], Y).coefficients
        residuals = Y - H[:, :size] @ beta
        fits = (H_new[:, :size] @ beta).T
        training_errors.append(np.mean(residuals**2, axis=0))
        test_errors.append(noise_variance + np.mean((fits - truth) ** 2, axis=1))
        first_fits.append(fits[0])
    return np.array(training_errors), np.array(test_errors), np.array(first_fits)


def _gaussian_estimate_errors(
    mean: float, sd: ArrayLike, eta: float
) -> tuple[Floats, Floats, Floats]:
    """Judge an estimate of η > 1/2 that is distributed as N(mean, sd²), for each sd.

    Return its mean squared error, the probability that it falls below 1/2, and the expected error
    rate of the rule that predicts class 1 when the estimate is above 1/2.
    """
    sd = np.asarray(sd)
    squared_error = (mean - eta) ** 2 + sd**2
    wrong_side = ndtr((0.5 - mean) / sd)
    error_rate = 1 - eta + (2 * eta - 1) * wrong_side
    return squared_error, wrong_side, error_rate

"""The squared bias and the variance of a fit, point by point (chapter 07)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._fitting.table_fits import fitted_values
from ._input import checks
from ._input.checks import Floats

__all__ = ["averages", "from_fits", "from_weights", "refits"]


def refits(learner: Any, X: ArrayLike, responses: ArrayLike, at: ArrayLike) -> Floats:
    """A copy of the learner is fitted to each row of `responses`, and gives a row of fits `at`."""
    X = checks.points(X)
    at = checks.inputs(at, name="at")
    samples = checks.inputs(responses, len(X), "responses")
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
    return (table.mean(axis=0) - true) ** 2, table.var(axis=0)


def averages(fits: ArrayLike, truth: ArrayLike) -> tuple[float, float]:
    """`from_fits`, averaged over the points and corrected for the number of fits, B.

    The mean of B fits has a variance of its own, which passes for bias. That share is moved back
    to the variance, but the squared bias is never made negative. So the sum stays the same.
    """
    bias2, variance = np.mean(from_fits(fits, truth), axis=1)
    if (B := np.shape(fits)[0]) < 2:
        raise ValueError("fits has one row: a variance needs two or more")
    share = min(variance / (B - 1), bias2)
    return float(bias2 - share), float(variance + share)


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
    return bias**2, checks.number("noise_variance", noise_variance) * np.sum(S**2, axis=1)

"""The squared bias and the variance of a fit, point by point (chapter 07)."""

import numpy as np
from numpy.typing import ArrayLike

from ._numerics import checks
from ._numerics.checks import Floats

__all__ = ["from_fits", "from_weights"]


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

"""Loss functions, and the decisions that make their expected value smallest (chapter 03)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from ._input import checks, loss_arguments
from ._input.checks import Floats, Ints

__all__ = [
    "absolute",
    "bayes_decision",
    "best_constants",
    "classify",
    "error_rate",
    "power",
    "risk",
    "squared",
    "zero_one",
]

_MOST_TRIALS = 10_000_000_000  # in best_constants with q < 1: distinct values times responses


def power(y: ArrayLike, prediction: ArrayLike, q: float) -> Floats:
    """|y − prediction|^q, entry by entry, for any q > 0."""
    y, prediction = loss_arguments.number_pair(y, prediction)
    q = checks.between("q", q, 0, np.inf)
    return np.abs(y - prediction) ** q


def squared(y: ArrayLike, prediction: ArrayLike) -> Floats:
    """(y − prediction)², entry by entry. For vector responses, sum over the last axis."""
    y, prediction = loss_arguments.number_pair(y, prediction)
    return (y - prediction) ** 2


def absolute(y: ArrayLike, prediction: ArrayLike) -> Floats:
    """|y − prediction|, entry by entry."""
    y, prediction = loss_arguments.number_pair(y, prediction)
    return np.abs(y - prediction)


def zero_one(y: ArrayLike, prediction: ArrayLike) -> Floats:
    """1 where the predicted class is wrong and 0 where it is right.

    Classes are whole numbers or text, and both arguments must write them in the same way.
    """
    truth, predicted = loss_arguments.label_pair(y, prediction)
    return (truth != predicted).astype(float)


def error_rate(y: ArrayLike, prediction: ArrayLike) -> float:
    """The fraction of classes predicted wrongly: the average 0-1 loss."""
    loss = zero_one(y, prediction)
    loss_arguments.check_one_loss_a_point(y, loss)
    return float(loss.mean())


def classify(fit: ArrayLike, threshold: float = 0.5) -> Ints:
    """Class 1 where the fit exceeds the threshold, else class 0. So a tied vote is class 0."""
    threshold = checks.between("threshold", threshold, -np.inf, np.inf)
    return (checks.floats("fit", fit) > threshold).astype(np.int64)


def bayes_decision(probabilities: ArrayLike, cost: ArrayLike | None = None) -> Ints:
    """The decision with the least expected cost; of several such, the lowest-numbered.

    probabilities[..., g] is P(Y = g | x), and cost[g, d] is the cost of deciding d when the
    truth is g. Without `cost` every mistake costs 1, and the most probable class wins.
    """
    P = loss_arguments.class_probabilities(probabilities, cost)
    if cost is None:
        return P.argmax(axis=-1)
    C = loss_arguments.cost_matrix(cost, classes=P.shape[-1])
    expected_cost = P @ C  # for each decision d, Σ P(Y = g | x) cost[g, d] over the classes g
    least = expected_cost.min(axis=-1, keepdims=True)
    rounding = 1e-12 * (P @ np.abs(C))  # it must not break a tie
    is_best = expected_cost - rounding <= least
    return is_best.argmax(axis=-1)


def risk(joint: ArrayLike, decision: ArrayLike, cost: ArrayLike | None = None) -> float:
    """The expected cost of a rule when X takes finitely many values, such as those of a grid.

    joint[i, g] is P(X = xᵢ, Y = g), and the rule decides decision[i] at xᵢ. `cost` is as for
    `bayes_decision`: without it, this is the probability of a mistake.
    """
    P = loss_arguments.joint_probabilities(joint, decision, cost)
    C = loss_arguments.cost_matrix(cost, classes=P.shape[1])
    d = loss_arguments.decisions(decision, points=len(P), choices=C.shape[1])
    costs = C.T.take(d, axis=0)  # costs[i, g] is cost[g, d(xᵢ)]
    return float(np.sum(P * costs))


def best_constants(y: ArrayLike, q: float) -> Floats:
    """The numbers c that make the average of |y − c|^q smallest, in increasing order.

    For q > 1 there is one. For q = 1 these are the lower and upper medians, and everything
    between them is as good. For q < 1 they are data values, found by trying each in turn.
    """
    y = checks.floats("y", y)
    q = checks.between("q", q, 0, np.inf)
    if y.ndim != 1 or y.size == 0:
        raise ValueError(f"y has shape {y.shape}: it must be a vector of at least one response")
    values = np.unique(y)
    if q == 1 or len(values) == 1:
        ordered = np.sort(y)
        lower_median = ordered[(len(y) - 1) // 2]
        upper_median = ordered[len(y) // 2]
        return np.unique([lower_median, upper_median])
    if q < 1:
        return _best_data_values(y, values, q)
    return np.array([_zero_of_derivative(y, q)])


def _best_data_values(y: Floats, values: Floats, q: float) -> Floats:
    """Return those of the `values` c at which the average of |y − c|^q is smallest."""
    if len(values) * len(y) > _MOST_TRIALS:
        raise ValueError(
            f"with q < 1, each of {len(values):,} values is tried on all {len(y):,} responses. "
            f"The limit is {_MOST_TRIALS:,} pairs: round y, or use a part of it"
        )
    loss = np.array([np.mean(np.abs(y - c) ** q) for c in values])
    return values[loss <= loss.min() * (1 + 1e-12)]


def _zero_of_derivative(y: Floats, q: float) -> float:
    """For q > 1, return the c at which the average of |y − c|^q has the derivative 0."""

    def derivative(c: float) -> float:  # up to a positive factor, which prevents overflow
        distance = np.abs(c - y)
        return np.sum(np.sign(c - y) * (distance / distance.max()) ** (q - 1))

    return brentq(derivative, y.min(), y.max(), xtol=1e-14 * np.ptp(y), maxiter=500)

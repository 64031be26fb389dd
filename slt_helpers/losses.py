"""Loss functions, and the decisions that make their expected value smallest (chapter 03)."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from ._input import checks, labels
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


@checks.paired
def power(y: ArrayLike, prediction: ArrayLike, q: float) -> Floats:
    """|y − prediction|^q, entry by entry, for any q > 0."""
    y, prediction = _pair(checks.floats("y", y), checks.floats("prediction", prediction))
    return np.abs(y - prediction) ** checks.between("q", q, 0, np.inf)


def squared(y: ArrayLike, prediction: ArrayLike) -> Floats:
    """(y − prediction)², entry by entry. For vector responses, sum over the last axis."""
    return power(y, prediction, 2)


def absolute(y: ArrayLike, prediction: ArrayLike) -> Floats:
    """|y − prediction|, entry by entry."""
    return power(y, prediction, 1)


@checks.paired
def zero_one(y: ArrayLike, prediction: ArrayLike) -> Floats:
    """1 where the predicted class is wrong and 0 where it is right.

    Classes are whole numbers or text, and both arguments must write them in the same way.
    """
    advice = "for the labels 0 and 1 use losses.classify(fit), and for others classifiers.PlugIn"
    y, prediction = _pair(
        labels.read("y", y, advice), labels.read("prediction", prediction, advice)
    )
    y, prediction = labels.comparable(y, prediction)
    return (y != prediction).astype(float)


def error_rate(y: ArrayLike, prediction: ArrayLike) -> float:
    """The fraction of classes predicted wrongly: the average 0-1 loss."""
    loss = zero_one(y, prediction)
    if loss.size == 0:
        raise ValueError("y is empty: an error rate needs at least one point")
    if loss.ndim == 2 and 2 < loss.shape[1] < len(loss) and labels.are_indicators(np.asarray(y)):
        raise ValueError(
            "y has an indicator column for each class, and each entry would count as a point: "
            "pass y.argmax(axis=1) and prediction.argmax(axis=1)"
        )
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
    checks.same_columns("probabilities", probabilities, "cost", checks.index(cost))
    if np.ndim(probabilities) == 1:
        checks.same_order(probabilities=probabilities, cost=cost)
    P = np.atleast_1d(checks.floats("probabilities", probabilities))
    if (P < 0).any() or not np.allclose(P.sum(axis=-1), 1):
        raise ValueError(
            f"probabilities (shape {P.shape}) must have one entry a class along the last axis, "
            "none negative and summing to 1"
        )
    if cost is None:
        return P.argmax(axis=-1)
    C = _cost(cost, P.shape[-1])
    expected = P @ C
    slack = 1e-12 * (P @ np.abs(C))  # so that rounding does not break a tie
    return (expected - slack <= expected.min(axis=-1, keepdims=True)).argmax(axis=-1)


def risk(joint: ArrayLike, decision: ArrayLike, cost: ArrayLike | None = None) -> float:
    """The expected cost of a rule when X takes finitely many values, such as those of a grid.

    joint[i, g] is P(X = xᵢ, Y = g), and the rule decides decision[i] at xᵢ. `cost` is as for
    `bayes_decision`: without it, this is the probability of a mistake.
    """
    checks.same_order(joint=joint, decision=decision)
    checks.same_columns("joint", joint, "cost", checks.index(cost))
    P = checks.within("joint", joint, 0, 1)
    if P.ndim != 2 or abs(P.sum() - 1) > 0.01:
        raise ValueError("joint must have a row a point and a column a class, and sum to 1")
    C = 1 - np.eye(P.shape[1]) if cost is None else _cost(cost, P.shape[1])
    d = checks.one_each("decision", decision, len(P), "row of joint")
    made = np.array([d == each for each in range(C.shape[1])])
    if not made.any(axis=0).all():
        raise ValueError(f"decision must hold whole numbers from 0 to {C.shape[1] - 1}")
    return float(np.sum(C.T * (made @ P)))  # made @ P holds P(decide d, Y = g)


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
        return np.unique(np.sort(y)[[(len(y) - 1) // 2, len(y) // 2]])
    if q < 1:
        loss = np.array([np.mean(np.abs(y - c) ** q) for c in values])
        return values[loss <= loss.min() * (1 + 1e-12)]

    def slope(c: float) -> float:  # the derivative, up to a positive factor that stops overflow
        u = c - y
        return np.sum(np.sign(u) * (np.abs(u) / np.abs(u).max()) ** (q - 1))

    return np.array([brentq(slope, values[0], values[-1], xtol=1e-14 * np.ptp(y), maxiter=500)])


def _cost(cost: ArrayLike, classes: int) -> Floats:
    C = checks.floats("cost", cost)
    if C.ndim != 2 or len(C) != classes:
        raise ValueError(
            f"cost has shape {C.shape}: it must have a row for each of the {classes} classes"
        )
    return C


def _pair(y: Floats, prediction: Floats) -> tuple[Floats, Floats]:
    """Refuses to broadcast: shapes (N,) and (N, 1) would quietly compare every pair of points."""
    if y.shape != prediction.shape and y.ndim and prediction.ndim:
        raise ValueError(
            f"y has shape {y.shape} but prediction has shape {prediction.shape}: "
            "they must match, or one must be a single number"
        )
    return y, prediction

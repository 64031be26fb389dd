"""The checks on the arguments of losses.py."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks, labels
from .checks import Floats, Ints


def number_pair(y: ArrayLike, prediction: ArrayLike) -> tuple[Floats, Floats]:
    """Return responses and their predictions as arrays of floats."""
    checks.same_order(y=y, prediction=prediction)
    responses = checks.floats("y", y)
    predictions = checks.floats("prediction", prediction)
    _check_shapes(responses, predictions)
    return responses, predictions


def label_pair(y: ArrayLike, prediction: ArrayLike) -> tuple[Any, Any]:
    """Return true and predicted classes as arrays that can be compared with each other."""
    checks.same_order(y=y, prediction=prediction)
    advice = "for the labels 0 and 1 use losses.classify(fit), and for others classifiers.PlugIn"
    true_classes = labels.read("y", y, advice)
    predicted_classes = labels.read("prediction", prediction, advice)
    _check_shapes(true_classes, predicted_classes)
    return labels.comparable(true_classes, predicted_classes)


def check_one_loss_a_point(y: ArrayLike, loss: Floats) -> None:
    """Raise ValueError if the average of these 0-1 losses would not be an error rate."""
    if loss.size == 0:
        raise ValueError("y is empty: an error rate needs at least one point")
    if loss.ndim == 2 and 2 < loss.shape[1] < len(loss) and labels.are_indicators(np.asarray(y)):
        raise ValueError(
            "y has an indicator column for each class, and each entry would count as a point: "
            "pass y.argmax(axis=1) and prediction.argmax(axis=1)"
        )


def class_probabilities(probabilities: ArrayLike, cost: ArrayLike | None) -> Floats:
    """Return P(Y = g | x) as an array. In pandas, its classes must be in the order of `cost`."""
    checks.same_columns("probabilities", probabilities, "cost", checks.index(cost))
    if np.ndim(probabilities) == 1:
        checks.same_order(probabilities=probabilities, cost=cost)
    P = np.atleast_1d(checks.floats("probabilities", probabilities))
    if (P < 0).any() or not np.allclose(P.sum(axis=-1), 1):
        raise ValueError(
            f"probabilities (shape {P.shape}) must have one entry a class along the last axis, "
            "none negative and summing to 1"
        )
    return P


def joint_probabilities(joint: ArrayLike, decision: ArrayLike, cost: ArrayLike | None) -> Floats:
    """Return P(X = xᵢ, Y = g) as a table. In pandas, the other two must be in its order."""
    checks.same_order(joint=joint, decision=decision)
    checks.same_columns("joint", joint, "cost", checks.index(cost))
    P = checks.within("joint", joint, 0, 1)
    if P.ndim != 2 or abs(P.sum() - 1) > 0.01:
        raise ValueError("joint must have a row a point and a column a class, and sum to 1")
    return P


def cost_matrix(cost: ArrayLike | None, classes: int) -> Floats:
    """Return the costs, with a row a class and a column a decision. None gives the 0-1 loss."""
    if cost is None:
        return 1 - np.eye(classes)
    C = checks.floats("cost", cost)
    if C.ndim != 2 or len(C) != classes:
        raise ValueError(
            f"cost has shape {C.shape}: it must have a row for each of the {classes} classes"
        )
    return C


def decisions(decision: ArrayLike, points: int, choices: int) -> Ints:
    """Return the decision at each of so many points, as whole numbers below `choices`."""
    d = checks.one_each("decision", decision, points, "row of joint")
    if ((d < 0) | (d >= choices) | (d != np.floor(d))).any():
        raise ValueError(f"decision must hold whole numbers from 0 to {choices - 1}")
    return d.astype(np.int64)


def _check_shapes(y: Any, prediction: Any) -> None:
    """Refuse to broadcast, since shapes (N,) and (N, 1) would compare every pair of points."""
    if y.shape != prediction.shape and y.ndim > 0 and prediction.ndim > 0:
        raise ValueError(
            f"y has shape {y.shape} but prediction has shape {prediction.shape}: "
            "they must match, or one must be a single number"
        )

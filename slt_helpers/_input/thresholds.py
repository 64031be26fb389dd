"""Noticing a fit for which 1/2 is the wrong threshold, when the mixture's risk is asked for."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks, labels
from .checks import Floats

# For a fit, the lopsidedness is P(fit < 0) − P(fit > 1), averaged over the two classes.
_LOPSIDEDNESS_OF_A_SCORE = 0.1  # or more
_LOPSIDEDNESS_OF_ONES_AND_TWOS = -0.45  # or less
_CLEAR_GAIN = 0.015  # in risk, from another threshold
_ROUNDING = 1e-9


def evaluate(
    fit: Callable[[Floats], ArrayLike], points: Floats, joint: Floats, threshold: float
) -> Floats:
    """Return fit(points) as a vector. Refuse a fit that does not suit the default threshold.

    `joint` has a row for each point, with the probability of that point and each class.
    """
    if not callable(fit):
        raise TypeError(f"fit is a {type(fit).__name__}: pass a function, like model.predict")
    values = fit(points.copy())
    if labels.is_text(values):
        raise ValueError(
            f"fit answers {labels.listed(values)}, but the mixture's classes are 0 and 1: "
            "pass something like lambda X: model.predict(X) == the label of class 1"
        )
    values = checks.floats("fit", values)
    if values.shape not in ((len(points),), (len(points), 1)):
        raise ValueError(
            f"fit returned shape {values.shape} for {len(points)} points: "
            "it must return one number a point"
        )
    values = values.ravel()
    priors = joint.sum(axis=0)
    if threshold is labels.HALF:
        # If `fit` is a method of one of our learners, that knows the two labels it was fitted to.
        learner = getattr(fit, "__self__", None)
        fitted_labels = getattr(learner, "_labels", None)
        other = _known_threshold(fit, fitted_labels, values)
        if other is not None:
            raise ValueError(_advice(other))
        if fitted_labels is None and priors.all():
            question(lambda t: (values > t) @ joint / priors, priors[1])
    return values


def _known_threshold(
    fit: Any, fitted_labels: tuple[float, float] | None, values: Floats
) -> float | None:
    """Return the right threshold for a fit that is clearly not a fit to the labels 0 and 1.

    Return None if that is not clear, or if 0.5 would classify every point in the same way.
    """
    low = values.min()
    high = values.max()
    is_a_score = getattr(fit, "__name__", "") == "decision_function"
    names_used = getattr(getattr(fit, "__code__", None), "co_names", ())
    calls_a_score = "decision_function" in names_used
    all_whole = not (values % 1).any()
    if is_a_score or (calls_a_score and low < 0):
        other = 0.0
    elif fitted_labels is not None and fitted_labels[0] < fitted_labels[1]:
        other = np.mean(fitted_labels).item()
    elif high - low >= 1 and (low >= 1 or (high <= 0 and all_whole)):
        other = (low + high) / 2
    else:
        return None
    return other if np.any((values > other) != (values > 0.5)) else None


def question(above: Callable[[float], Floats], prior: float) -> None:
    """Raise an error if a fit looks like a score, or like a fit to the labels 1 and 2.

    above(t) gives P(fit > t) in each class, and `prior` is the probability of class 1. A fit to
    0s and 1s is usually below 0 about as often as it is above 1. A score is more often below 0,
    and a fit to 1s and 2s more often above 1. Each has a clearly lower risk at its own threshold.
    """

    def risk(threshold: float) -> float:
        false_alarms, hits = above(threshold)
        return (1 - prior) * false_alarms + prior * (1 - hits)

    below_zero = 1 - above(-_ROUNDING)
    above_one = above(1 + _ROUNDING)
    lopsidedness = np.mean(below_zero - above_one)
    if lopsidedness > _LOPSIDEDNESS_OF_A_SCORE:
        other = 0.0
    elif lopsidedness < _LOPSIDEDNESS_OF_ONES_AND_TWOS:
        other = 1.5
    else:
        return
    if risk(other) < risk(0.5) - _CLEAR_GAIN:
        raise ValueError(_advice(other))


def _advice(other: float) -> str:
    looks = "a score, whose sign is the class" if other == 0 else "a fit to other labels"
    return (
        f"the fit looks like {looks}, but the mixture's classes are 0 and 1, and are told apart "
        f"at 0.5. Give threshold={other:g}, or threshold=0.5 if you do mean that"
    )

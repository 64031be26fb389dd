"""Noticing a fit for which 1/2 is the wrong threshold, when the mixture's risk is asked for."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import checks, labels
from .checks import Floats


def evaluate(
    fit: Callable[[Floats], ArrayLike], points: Floats, joint: Floats, threshold: float
) -> Floats:
    """fit(points), which must suit the threshold if the caller did not choose that."""
    if not callable(fit):
        raise TypeError(f"fit is a {type(fit).__name__}: pass a function, like model.predict")
    if labels.is_text(values := fit(points.copy())):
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
    classes = joint.sum(axis=0)
    if threshold is labels.HALF:
        seen = getattr(getattr(fit, "__self__", None), "_labels", None)  # if it is our learner's
        if (other := _known_threshold(fit, seen, values)) is not None:
            raise ValueError(_advice(other))
        if seen is None and classes.all():
            question(lambda t: (values > t) @ joint / classes, classes[1])
    return values


def _known_threshold(fit: Any, seen: tuple[float, float] | None, values: Floats) -> float | None:
    """The threshold of what is plainly no fit to 0s and 1s, if 0.5 would decide otherwise."""
    low = values.min()
    high = values.max()
    names = getattr(fit, "__name__", ""), *getattr(getattr(fit, "__code__", None), "co_names", ())
    if names[0] == "decision_function" or ("decision_function" in names and low < 0):
        other = 0.0
    elif seen is not None and seen[0] < seen[1]:
        other = np.mean(seen).item()
    elif high - low >= 1 and (low >= 1 or (high <= 0 and not (values % 1).any())):
        other = (low + high) / 2
    else:
        return None
    return other if np.any((values > other) != (values > 0.5)) else None


def question(above: Callable[[float], Floats], prior: float) -> None:
    """Raise if a fit looks like a score, or like a fit to the labels 1 and 2.

    above(t) is P(fit > t) in each class. A fit to 0s and 1s, however wild, mostly strays as often
    below 0 as above 1. Those others are lopsided, and do clearly better at their own threshold.
    """

    def risk(threshold: float) -> float:
        false_alarms, hits = above(threshold)
        return (1 - prior) * false_alarms + prior * (1 - hits)

    lopsided = np.mean(1 - above(-1e-9) - above(1 + 1e-9))
    other = 0 if lopsided > 0.1 else 1.5 if lopsided < -0.45 else 0.5
    if risk(other) < risk(0.5) - 0.015:
        raise ValueError(_advice(other))


def _advice(other: float) -> str:
    looks = "a score, whose sign is the class" if other == 0 else "a fit to other labels"
    return (
        f"the fit looks like {looks}, but the mixture's classes are 0 and 1, and are told apart "
        f"at 0.5. Give threshold={other:g}, or threshold=0.5 if you do mean that"
    )

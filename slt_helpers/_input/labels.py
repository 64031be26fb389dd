"""Reading class labels, and noticing when labels and predictions do not mean the same thing."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import checks
from .checks import Floats

Labels = NDArray[Any]


class _Number(float):
    pass


class _Word(str):
    pass


# Defaults that can be told from the same value given on purpose, which is never questioned.
HALF = _Number(0.5)
ZERO_ONE = _Word("zero_one")


def is_text(values: Any) -> bool:
    """Whether there are words among the values. Numerals count as numbers."""
    try:
        np.asarray(values, complex)
    except (TypeError, ValueError, OverflowError):
        return any(isinstance(value, str) for value in np.asarray(values, object).flat)
    return False


def read(name: str, values: ArrayLike, advice: str) -> Labels:
    """Whole numbers, booleans or text, with none missing. `advice` is for fractions."""
    array = np.asarray(values)
    if array.dtype.kind == "S":
        return array.astype(str)
    if array.dtype.kind in "OU":
        given = np.asarray(values, object)  # NumPy would write a list's NaN as text
        if (missing := np.asarray(pd.isna(given))).any():
            place = np.argwhere(missing)[0].tolist() or ""
            raise ValueError(f"{name}{place} is missing or NaN: drop the rows that have no label")
        if len(kinds := {isinstance(value, str) for value in given.flat}) > 1:
            raise ValueError(f"{name} mixes text and numbers: labels must all be of one kind")
        if kinds == {True}:
            return array
        if (array := np.array(given.tolist())).dtype == object:
            raise ValueError(
                f"{name} holds {given.flat[0]!r}: labels must be whole numbers or text. "
                f"For other kinds, pass {name}.astype(str)"
            )
    numbers = checks.floats(name, values if np.ma.is_masked(values) else array)
    if (fractions := numbers[numbers % 1 != 0]).size:
        raise ValueError(
            f"{name} holds {fractions[0]:g}, a continuous value: classes must be whole numbers or "
            f"text ({advice})"
        )
    return array


def mistakes(name: str, wrong: Any) -> checks.Bools:
    """Whether a classifier errs at each point, given as booleans or as 0 and 1."""
    advice = "give True where the classifier errs, as in model.predict(X) != y"
    if isinstance(wrong, tuple) and any(hasattr(part, "predict") for part in wrong):
        raise ValueError(f"hold_out gives the losses and a model: as {name}, pass the losses alone")
    if is_text(wrong):
        raise ValueError(f"{name} holds text: {advice}")
    values = checks.floats(name, wrong)
    if values.shape[1:] not in ((), (1,)) or not values.ndim or not values.size:
        raise ValueError(f"{name} has shape {values.shape}: it needs one entry for each test point")
    if (others := values[(values != 0) & (values != 1)]).size:
        raise ValueError(f"{name} holds {others[0]:g}: {advice}")
    return values.ravel() == 1


def numbered(y: ArrayLike, most: int) -> tuple[Labels, Labels]:
    """Each label's number from 0, and each number's label. Labels that count from 0 keep theirs."""
    y = read("y", checks.not_none(y), "this learner is a classifier")
    names, numbers = np.unique(y, return_inverse=True)
    if y.size and y.dtype.kind in "biuf" and names[0] >= 0 and (names[0] == 0 or names[-1] < most):
        if names[-1] >= most:
            raise ValueError(
                f"y = {names[-1]:g}: labels that start at 0 number the classes, so must be from 0 "
                f"to {most - 1}. Give classes={names[-1] + 1:g}, or write the labels as text"
            )
        return y, np.arange(most)
    if len(names) > most:
        raise ValueError(f"y has the {len(names)} labels {listed(y)}, but classes = {most}")
    return numbers.reshape(y.shape), names


def listed(labels: Any) -> str:
    found = sorted(set(np.asarray(labels).ravel().tolist()), key=lambda v: (isinstance(v, str), v))
    shown = [repr(v) if isinstance(v, str | bool) else f"{v:.6g}" for v in found[:6]]
    return "{" + ", ".join(shown + ["..."] * (len(found) > 6)) + "}"


def comparable(y: Labels, prediction: Labels) -> tuple[Labels, Labels]:
    """Refuses two ways of writing the same classes, such as ±1 beside False and True.

    A small sample may lack a class, so different sets of labels are not enough for that.
    """
    if not (is_text(y) or is_text(prediction)):
        y, prediction = (a if a.dtype.kind in "biu" else a.astype(float) for a in (y, prediction))
    truth, said = (set(pd.unique(array.ravel()).tolist()) for array in (y, prediction))
    kinds = {isinstance(label, str) for label in truth | said}
    apart = not (truth <= said or said <= truth)
    certain = (
        len(kinds) > 1
        or (bool in (y.dtype, prediction.dtype) and not truth | said <= {0, 1})
        or (apart and len(truth) == 2 and truth | said == {-1, 0, 1})
    )
    likely = (
        (apart and len(truth) == 2 and said <= {0, 1})
        or (min(len(truth), len(said)) > 1 and not truth & said)
        or (len(truth) > 1 and _shifted(truth, said))
    )
    if prediction.ndim == 0 and len(kinds) == 1:  # one class for all points
        return y, prediction
    if certain or (likely and (y.size >= 10 or _better_in_order(y, prediction))):
        raise ValueError(
            f"y has the labels {listed(y)} but prediction has {listed(prediction)}: write the "
            "classes in the same way in both. classifiers.PlugIn predicts the labels that it was "
            "fitted on. If these really are different classes, compare them with y != prediction"
        )
    return y, prediction


def _better_in_order(y: Labels, prediction: Labels) -> bool:
    """Whether matching up the two lists of labels, in sorted order, makes fewer mistakes."""
    (first, i), (second, j) = (np.unique(each, return_inverse=True) for each in (y, prediction))
    return len(first) == len(second) and bool(np.sum(i != j) < np.sum(y != prediction))


def _shifted(truth: set[Any], said: set[Any]) -> bool:
    """One counts from 0 and the other from 1."""
    counted = set(range(len(truth))), set(range(1, len(truth) + 1))
    return (truth, said) in (counted, counted[::-1])


def are_indicators(y: Labels) -> bool:
    """Whether y has a column for each class, and a single 1 in each row."""
    table = y.ndim == 2 and y.shape[1] > 1 and y.dtype.kind in "biuf"
    return table and bool(((y == 0) | (y == 1)).all() and (y.sum(axis=1) == 1).all())


def levelled(fits: Floats) -> Floats:
    """The fits, with those that only rounding keeps from the largest in their row raised to it."""
    largest = fits.max(axis=1, keepdims=True)
    return np.where(fits >= largest - 1e-12 * np.abs(largest), largest, fits)

"""Reading class labels, and noticing when labels and predictions do not mean the same thing."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from . import checks
from .checks import Floats

Labels = NDArray[Any]

_MOST_LISTED = 6  # labels in a message
_ENOUGH_POINTS = 10  # In fewer points than this, a class may be absent by chance.


class _Number(float):
    """A float that `is` can tell from an equal float."""


class _Word(str):
    """A string that `is` can tell from an equal string."""


# Default arguments. `threshold is HALF` shows that the caller gave no threshold. Only then do we
# check that the default suits the data.
HALF = _Number(0.5)
ZERO_ONE = _Word("zero_one")


def is_text(values: Any) -> bool:
    """Return whether any of the values is text. A string such as "3" counts as a number."""
    try:
        np.asarray(values, complex)
    except (TypeError, ValueError, OverflowError):
        return any(isinstance(value, str) for value in np.asarray(values, object).flat)
    return False


def read(name: str, values: ArrayLike, advice: str) -> Labels:
    """Return `values` as an array of whole numbers, booleans or text, with none missing.

    `advice` ends the error message if a value is a fraction.
    """
    array = np.asarray(values)
    if array.dtype.kind == "S":
        return array.astype(str)
    if array.dtype.kind in "OU":
        given = np.asarray(values, object)  # NumPy would write a list's NaN as text
        _require_none_missing(name, given)
        is_string = {isinstance(value, str) for value in given.flat}
        if is_string == {True, False}:
            raise ValueError(f"{name} mixes text and numbers: labels must all be of one kind")
        if is_string == {True}:
            return array
        array = np.array(given.tolist())
        if array.dtype == object:
            raise ValueError(
                f"{name} holds {given.flat[0]!r}: labels must be whole numbers or text. "
                f"For other kinds, pass {name}.astype(str)"
            )
    numbers = checks.floats(name, values if np.ma.is_masked(values) else array)
    fractions = numbers[numbers % 1 != 0]
    if fractions.size:
        raise ValueError(
            f"{name} holds {fractions[0]:g}, a continuous value: classes must be whole numbers or "
            f"text ({advice})"
        )
    return array


def _require_none_missing(name: str, given: Labels) -> None:
    missing = np.asarray(pd.isna(given))
    if missing.any():
        index = np.argwhere(missing)[0].tolist()
        place = f"{name}{index}" if index else name
        raise ValueError(f"{place} is missing or NaN: drop the rows that have no label")


def mistakes(name: str, wrong: Any) -> checks.Bools:
    """Return `wrong` as a vector of booleans. It may be given as booleans, or as 0 and 1."""
    advice = "give True where the classifier errs, as in model.predict(X) != y"
    if isinstance(wrong, tuple) and any(hasattr(part, "predict") for part in wrong):
        raise ValueError(f"hold_out gives the losses and a model: as {name}, pass the losses alone")
    if is_text(wrong):
        raise ValueError(f"{name} holds text: {advice}")
    values = checks.floats(name, wrong)
    if values.shape[1:] not in ((), (1,)) or not values.ndim or not values.size:
        raise ValueError(f"{name} has shape {values.shape}: it needs one entry for each test point")
    others = values[(values != 0) & (values != 1)]
    if others.size:
        raise ValueError(f"{name} holds {others[0]:g}: {advice}")
    return values.ravel() == 1


def numbered(y: ArrayLike, most: int) -> tuple[Labels, Labels]:
    """Number the classes from 0. Return the number of each entry of y, and the label of each class.

    There may be `most` classes. Labels that are already such numbers are kept as they are.
    """
    y = read("y", checks.not_none(y), "this learner is a classifier")
    names, numbers = np.unique(y, return_inverse=True)
    are_natural_numbers = y.size > 0 and y.dtype.kind in "biuf" and names[0] >= 0
    if are_natural_numbers and (names[0] == 0 or names[-1] < most):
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
    """Write the first few different labels as a set, for a message. Numbers come before text."""
    distinct = set(np.asarray(labels).ravel().tolist())
    ordered = sorted(distinct, key=lambda label: (isinstance(label, str), label))
    shown = []
    for label in ordered[:_MOST_LISTED]:
        shown.append(repr(label) if isinstance(label, str | bool) else f"{label:.6g}")
    if len(ordered) > _MOST_LISTED:
        shown.append("...")
    return "{" + ", ".join(shown) + "}"


def comparable(y: Labels, prediction: Labels) -> tuple[Labels, Labels]:
    """Return y and the prediction in a form in which `!=` finds the mistakes.

    Refuse two ways of writing the same classes, such as ±1 beside False and True. A small sample
    may lack a class, so different sets of labels do not prove that.
    """
    if not (is_text(y) or is_text(prediction)):
        y = _as_numbers(y)
        prediction = _as_numbers(prediction)
    truth = set(pd.unique(y.ravel()).tolist())
    predicted = set(pd.unique(prediction.ravel()).tolist())
    both = truth | predicted
    mixes_text_and_numbers = len({isinstance(label, str) for label in both}) > 1
    if prediction.ndim == 0 and not mixes_text_and_numbers:  # one class for all points
        return y, prediction

    nested = truth <= predicted or predicted <= truth
    another_pair = len(truth) == 2 and not nested
    certain = (
        mixes_text_and_numbers
        or (bool in (y.dtype, prediction.dtype) and not both <= {0, 1})
        or (another_pair and both == {-1, 0, 1})
    )
    likely = (
        (another_pair and predicted <= {0, 1})
        or (len(truth) > 1 and len(predicted) > 1 and truth.isdisjoint(predicted))
        or (len(truth) > 1 and _are_off_by_one(truth, predicted))
    )
    if certain or (likely and (y.size >= _ENOUGH_POINTS or _better_in_order(y, prediction))):
        raise ValueError(
            f"y has the labels {listed(y)} but prediction has {listed(prediction)}: write the "
            "classes in the same way in both. classifiers.PlugIn predicts the labels that it was "
            "fitted on. If these really are different classes, compare them with y != prediction"
        )
    return y, prediction


def _as_numbers(labels: Labels) -> Labels:
    return labels if labels.dtype.kind in "biu" else labels.astype(float)


def _better_in_order(y: Labels, prediction: Labels) -> bool:
    """Return whether there are fewer mistakes if each label is replaced by its rank."""
    true_labels, true_ranks = np.unique(y, return_inverse=True)
    predicted_labels, predicted_ranks = np.unique(prediction, return_inverse=True)
    if len(true_labels) != len(predicted_labels):
        return False
    return bool(np.sum(true_ranks != predicted_ranks) < np.sum(y != prediction))


def _are_off_by_one(truth: set[Any], predicted: set[Any]) -> bool:
    """Return whether one set numbers the classes from 0, and the other from 1."""
    from_zero = set(range(len(truth)))
    from_one = set(range(1, len(truth) + 1))
    return (truth, predicted) in ((from_zero, from_one), (from_one, from_zero))


def are_indicators(y: Labels) -> bool:
    """Return whether y has a column for each class, and a single 1 in each row."""
    if y.ndim != 2 or y.shape[1] < 2 or y.dtype.kind not in "biuf":
        return False
    only_zeros_and_ones = ((y == 0) | (y == 1)).all()
    return bool(only_zeros_and_ones and (y.sum(axis=1) == 1).all())


def levelled(fits: Floats) -> Floats:
    """Return the fits, with exact ties where a fit is within rounding of its row's largest.

    Then `argmax` gives a tie to the first class, whatever the rounding errors are.
    """
    largest = fits.max(axis=1, keepdims=True)
    return np.where(fits >= largest - 1e-12 * np.abs(largest), largest, fits)

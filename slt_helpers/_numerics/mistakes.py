"""What counts as a mistake when `selection` uses the 0-1 loss. y is the whole sample's."""

from typing import Any

import numpy as np
import pandas as pd

from . import checks, labels
from .checks import Floats
from .labels import Labels
from .learner import is_a


def as_classes(said: Labels, y: Labels, learner: Any) -> Labels:
    """A learner's predictions, written as y writes its classes."""
    classes, answers = (set(pd.unique(array.ravel())) for array in (y, said))
    if answers <= classes:
        return said
    other_labels = labels.is_text(said) or (said.dtype.kind in "iu" and said.max() > 1)
    if labels.are_indicators(y):
        largest = labels.levelled(checks.floats("prediction", said)).argmax(axis=1)
        return np.eye(y.shape[1])[largest]
    if classes <= {0, 1} and not other_labels:
        return checks.floats("prediction", said) > 0.5
    raise ValueError(
        f"y has the labels {labels.listed(y)}, but {learner!r} predicts {labels.listed(said)}. To "
        "classify with a regressor, wrap it as classifiers.PlugIn(learner). For regression use "
        'loss="squared"'
    )


def unless_regression(wrong: Floats, learner: Any, y: Labels, loss: object) -> Floats:
    """Refuses the default loss for responses that only happen to be whole numbers."""
    if loss is labels.ZERO_ONE and y.dtype.kind in "iuf" and wrong.mean() > 0.5:
        values, N = len(np.unique(y)), len(y)
        if values > min(20, max(10, N / 2)) and (is_a("regressor", learner) or values > N / 4):
            raise ValueError(
                f"y has {values} different values in {N} points, and most are missed: "
                'for regression use loss="squared". If they really are classes, say loss="zero_one"'
            )
    return wrong

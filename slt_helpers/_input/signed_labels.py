"""Any labels for the learners of Part IV, whose mathematics is written for the labels ±1."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import column_or_1d

from .._fitting.learner import Classifier, Learner
from . import checks, labels
from .checks import Floats
from .labels import Labels

MOST_CLASSES = 100


def read(X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Return X and y as arrays. Raises ValueError unless every label is −1 or +1."""
    table, signs = checks.sample(X, y)
    if not np.isin(checks.vector(signs), (-1, 1)).all():
        raise ValueError(
            f"y has the values {labels.listed(signs)}: the labels must be -1 and +1. "
            "For labels 0 and 1, pass 2 * y - 1"
        )
    return table, signs


class SignClassifier(Classifier, Learner):
    """Predicts by the sign of a score. Of two labels, the one that sorts last stands for +1.

    With more classes, each has a score of its own against the rest, and the largest wins.
    A subclass gives `_scores`, and a `fit` that begins with `_signed_sample` and sets `classes_`.
    """

    classes_: Labels

    def decision_function(self, X: ArrayLike) -> Floats:
        """The score f(x) at each row of X. With more than two classes, a column a class."""
        scores = self._scores(self._new_points(X))
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> Labels:
        """The label at each row of X. A score of exactly 0 gives the label that sorts first."""
        scores = self.decision_function(X)
        if len(self.classes_) == 2:
            return self.classes_[np.where(scores > 0, 1, 0)]
        return self.classes_[scores.argmax(axis=1)]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def _signed_sample(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats, Labels]:
        """Begin a fit. Return the inputs, a column of ±1 for each score, and the sorted classes."""
        checks.same_order(X=X, y=checks.not_none(y))
        given = column_or_1d(labels.read("y", y, "this learner is a classifier"), warn=True)
        classes, class_numbers = np.unique(given, return_inverse=True)
        self.__dict__.pop("classes_", None)  # a fit that fails leaves the learner unfitted
        table, _ = self._training_sample(X, class_numbers)
        if not 2 <= len(classes) <= MOST_CLASSES:
            found = "one class" if len(classes) == 1 else f"{len(classes):,} classes"
            raise ValueError(f"y has {found}: it must have 2 to {MOST_CLASSES}")
        positive_classes = classes[1:] if len(classes) == 2 else classes
        signs = np.where(given[:, np.newaxis] == positive_classes, 1.0, -1.0)
        return table, signs, classes

    def _scores(self, X: Floats) -> Floats:
        """Return the scores at each row of X, with a column for each column of the signs."""
        raise NotImplementedError

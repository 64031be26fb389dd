"""From regression to classification, for any labels and any number of classes (chapter 03)."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import column_or_1d

from ._fitting.learner import Classifier, Estimator, IndicatorFits, is_a, require_learner
from ._input import checks, labels, sizes
from ._input.checks import Floats
from ._input.labels import Labels

__all__ = ["PlugIn"]

_MOST_CLASSES = 1000


class PlugIn(Classifier, Estimator):
    """The Bayes rule, with an estimate plugged in for each P(Y = g | x).

    That probability is the mean of the indicator of class g, so any regressor can estimate it:
    `PlugIn(KNN(5))` is a vote among five neighbours. The class with the largest fit wins, and a
    tie goes to the label that sorts first. `learner` itself is never fitted, and X goes to its
    copies as it is. Labels are whole numbers or text, of at most 1,000 kinds.

    After `fit`, `classes_` holds the labels in order.
    """

    def __init__(self, learner: Any) -> None:
        self.learner = learner
        require_learner(learner)

    def fit(self, X: Any, y: ArrayLike) -> Self:
        """Fit the learner to the indicator of each class."""
        y, classes = self._read_labels(X, y)
        sizes.check_array("the indicators", (len(y), len(classes)), "use fewer rows or classes")
        indicators = (y[:, np.newaxis] == classes).astype(float)
        self._eta = IndicatorFits(self.learner, X, indicators)
        self.classes_ = classes
        return self

    def predict(self, X: Any) -> Labels:
        """At each row of X, the label with the largest fit."""
        largest = self._fits(X).argmax(axis=1)
        return self.classes_[largest]

    def decision_function(self, X: Any) -> Floats:
        """The fits, a column a class. For two classes, the second's fit minus the first's.

        For `Logistic`, the fits here are log odds.
        """
        fits = self._fits(X)
        return fits[:, 1] - fits[:, 0] if len(self.classes_) == 2 else fits

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    @property
    def n_features_in_(self) -> int:
        """The number of inputs, if the learner keeps it."""
        return self._eta.models[0].n_features_in_

    def _fits(self, X: Any) -> Floats:
        """Return the estimate of P(Y = g | x) at each row of X, with a column a class."""
        self._require_fit()
        return self._eta(X)

    def _read_labels(self, X: Any, y: ArrayLike) -> tuple[Labels, Labels]:
        """Return y as a vector, and its classes in order."""
        checks.same_order(X=X, y=checks.not_none(y))
        vector = column_or_1d(labels.read("y", y, "for regression, use no PlugIn"), warn=True)
        classes = np.unique(vector)
        if not 1 <= len(classes) <= _MOST_CLASSES:
            raise ValueError(f"y has {len(classes):,} labels: it must have 1 to {_MOST_CLASSES:,}")
        if len(classes) > 2 and is_a("classifier", self.learner):
            raise ValueError(
                f"{self.learner!r} predicts classes, whose indicators would often tie: "
                "use it as it is, without PlugIn"
            )
        return vector, classes

"""How `selection` reads its data, and turns predictions into one loss for each point."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from .._input import checks, labels
from .._input.checks import Bools, Floats
from .._input.costs import Costs, loss_matrix
from .._input.dependence.columns import Columns
from .._input.labels import Labels
from .._input.quantities import require_classes
from .learner import Learner, is_a, require_learner

Loss = str | Callable[[Any, Any], ArrayLike]
_LOSSES = "zero_one", "squared", "absolute"
_MOST_CLASSES = 20  # A y with more different values is more likely to be a quantity.


class Sample:
    """X and y, checked, with the loss by which predictions of y are scored."""

    def __init__(self, X: Any, y: Any, loss: Loss, costs: Costs | None = None) -> None:
        checks.same_order(X=X, y=y)
        if sparse.issparse(X):
            X = X.tocsr()
        elif not hasattr(X, "iloc"):
            X = np.asanyarray(X)
        are_classes = not callable(loss) and checks.one_of("loss", loss, _LOSSES) == "zero_one"
        if are_classes:
            y = labels.read("y", y, 'for regression use loss="squared"')
        y = np.asanyarray(y)
        if X.shape[:1] != y.shape[:1] or y.ndim == 0:
            raise ValueError(
                f"X has shape {X.shape} and y {y.shape}: they need one row for each point"
            )
        if y.dtype.kind == "f":
            checks.floats("y", y)
        if callable(loss):  # A user's loss does not say whether y holds classes, so guess.
            are_classes = len(pd.unique(y.ravel())) <= _MOST_CLASSES
        self.X = X
        self.y = y
        self.columns = Columns(X, y, are_classes)
        self._loss = loss
        self._costs = costs

    def scorer(self, learner: Any) -> "Scorer":
        """Return the learner's `Scorer`. Refuse the default loss if y looks like a quantity."""
        require_learner(learner)
        by_default = self._loss is labels.ZERO_ONE and self._costs is None
        if by_default and not is_a("classifier", learner):
            require_classes(self.columns, self.y)
        return Scorer(learner, self.X, self.y, self._loss, self._costs)


def rows(X: Any, chosen: Bools) -> Any:
    """Return the rows of an array, data frame or sparse matrix where `chosen` is True."""
    by_position = X.iloc if hasattr(X, "iloc") else X
    return by_position[np.flatnonzero(chosen)]


class Scorer:
    """Scores one learner's predictions. With `costs`, the loss is the cost of each mistake."""

    def __init__(self, learner: Any, X: Any, y: Labels, loss: Loss, costs: Costs | None) -> None:
        self._learner = learner
        self._y = y
        self._loss = loss
        self._matrix = None
        if costs is not None:
            if loss != "zero_one" or y.ndim != 1:
                raise ValueError("costs are for one column of classes: give no loss with them")
            self._classes = np.unique(y)
            self._matrix = loss_matrix(costs, self._classes)
        if isinstance(getattr(learner, "learner", learner), Learner):
            checks.floats("X", X)  # now, while a bad entry still has its own row number

    def losses(self, prediction: ArrayLike, held: Bools) -> Floats:
        """Return the loss of the prediction at each row where `held` is True."""
        truth = self._y[held]
        predicted = np.asarray(prediction)
        loss = self._loss
        if predicted.size == truth.size:
            predicted = predicted.reshape(truth.shape)
        elif not callable(loss):
            raise ValueError(
                f"predict gave shape {predicted.shape} for responses of shape {truth.shape}"
            )
        if callable(loss):
            found = checks.floats("loss(y, prediction)", loss(truth, predicted))
        elif self._matrix is not None:
            predicted = _as_classes(predicted, self._y, self._learner)
            true_class = np.searchsorted(self._classes, truth)
            predicted_class = np.searchsorted(self._classes, predicted)
            found = self._matrix[true_class, predicted_class]
        elif loss == "zero_one":
            wrong = _as_classes(predicted, self._y, self._learner) != truth
            found = wrong.reshape(len(truth), -1).any(axis=1).astype(float)
        else:
            miss = checks.floats("y", truth) - checks.floats("prediction", predicted)
            found = miss**2 if loss == "squared" else np.abs(miss)
        if found.shape not in (truth.shape[:1], truth.shape):
            raise ValueError(
                f"loss gave shape {found.shape}: it must give one number for each point"
            )
        return found.reshape(len(truth), -1).sum(axis=1)

    def checked(self, found: Floats) -> Floats:
        """Return the losses `found`, but refuse the default loss if y seems to be a whole quantity.

        The signs are that y has many different values, and that most predictions count as wrong.
        """
        by_default = self._loss is labels.ZERO_ONE and self._matrix is None
        if by_default and self._y.dtype.kind in "iuf" and found.mean() > 0.5:
            values = len(np.unique(self._y))
            N = len(self._y)
            many = values > min(_MOST_CLASSES, max(10, N / 2))
            if many and (is_a("regressor", self._learner) or values > N / 4):
                raise ValueError(
                    f"y has {values} different values in {N} points, and most are missed: for "
                    'regression use loss="squared". If they really are classes, say loss="zero_one"'
                )
        return found


def _as_classes(predicted: Labels, y: Labels, learner: Any) -> Labels:
    """Return the predictions in the labels of y. A fit to 0s and 1s is thresholded at 1/2."""
    classes = set(pd.unique(y.ravel()))
    answers = set(pd.unique(predicted.ravel()))
    if answers <= classes:
        return predicted
    other_labels = labels.is_text(predicted) or (predicted.size >= 5 and answers <= {1, 2})
    if labels.are_indicators(y):
        largest = labels.levelled(checks.floats("prediction", predicted)).argmax(axis=1)
        return np.eye(y.shape[1])[largest]
    if classes <= {0, 1} and not other_labels:
        return checks.floats("prediction", predicted) > 0.5
    raise ValueError(
        f"y has the labels {labels.listed(y)}, but {learner!r} predicts "
        f"{labels.listed(predicted)}. To classify with a regressor, wrap it as "
        'classifiers.PlugIn(learner). For regression use loss="squared"'
    )

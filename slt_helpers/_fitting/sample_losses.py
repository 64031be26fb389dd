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


class Sample:
    """X and y, checked, with the loss by which predictions of y are scored."""

    def __init__(self, X: Any, y: Any, loss: Loss, costs: Costs | None = None) -> None:
        checks.same_order(X=X, y=y)
        X = X if hasattr(X, "iloc") else X.tocsr() if sparse.issparse(X) else np.asanyarray(X)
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
        if callable(loss):  # It does not say which y is.
            are_classes = len(pd.unique(y.ravel())) <= 20
        self.X = X
        self.y = y
        self.columns = Columns(X, y, are_classes)
        self._loss = loss
        self._costs = costs

    def scorer(self, learner: Any) -> "Scorer":
        """Raises if nothing says that y holds classes, and it looks like a quantity."""
        require_learner(learner)
        by_default = self._loss is labels.ZERO_ONE and self._costs is None
        if by_default and not is_a("classifier", learner):
            require_classes(self.columns, self.y)
        return Scorer(learner, self.X, self.y, self._loss, self._costs)


def rows(X: Any, chosen: Bools) -> Any:
    return (X.iloc if hasattr(X, "iloc") else X)[np.flatnonzero(chosen)]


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
        """The loss at each point that was held out."""
        truth = self._y[held]
        said = np.asarray(prediction)
        loss = self._loss
        if said.size == truth.size:
            said = said.reshape(truth.shape)
        elif not callable(loss):
            raise ValueError(
                f"predict gave shape {said.shape} for responses of shape {truth.shape}"
            )
        if callable(loss):
            found = checks.floats("loss(y, prediction)", loss(truth, said))
        elif self._matrix is not None:
            said = _as_classes(said, self._y, self._learner)
            true, predicted = (np.searchsorted(self._classes, each) for each in (truth, said))
            found = self._matrix[true, predicted]
        elif loss == "zero_one":
            wrong = _as_classes(said, self._y, self._learner) != truth
            found = wrong.reshape(len(truth), -1).any(axis=1).astype(float)
        else:
            miss = checks.floats("y", truth) - checks.floats("prediction", said)
            found = miss**2 if loss == "squared" else np.abs(miss)
        if found.shape not in (truth.shape[:1], truth.shape):
            raise ValueError(
                f"loss gave shape {found.shape}: it must give one number for each point"
            )
        return found.reshape(len(truth), -1).sum(axis=1)

    def checked(self, found: Floats) -> Floats:
        """Refuses the default loss for responses that only happen to be whole numbers."""
        by_default = self._loss is labels.ZERO_ONE and self._matrix is None
        if by_default and self._y.dtype.kind in "iuf" and found.mean() > 0.5:
            values = len(np.unique(self._y))
            N = len(self._y)
            many = values > min(20, max(10, N / 2))
            if many and (is_a("regressor", self._learner) or values > N / 4):
                raise ValueError(
                    f"y has {values} different values in {N} points, and most are missed: for "
                    'regression use loss="squared". If they really are classes, say loss="zero_one"'
                )
        return found


def _as_classes(said: Labels, y: Labels, learner: Any) -> Labels:
    """A learner's predictions, written as y writes its classes."""
    classes, answers = (set(pd.unique(array.ravel())) for array in (y, said))
    if answers <= classes:
        return said
    other_labels = labels.is_text(said) or (said.size >= 5 and answers <= {1, 2})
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

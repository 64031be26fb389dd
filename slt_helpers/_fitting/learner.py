"""What every learner shares: scikit-learn's protocol, and the checks on its data."""

import copy
import inspect
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags, column_or_1d

from .._input import checks, labels
from .._input.checks import Floats
from .failures import is_the_users


class Estimator(BaseEstimator):
    """The base of our estimators. Settings are attributes, checked in `__init__` and in `fit`."""

    _repr_html_ = _repr_mimebundle_ = None  # a notebook shows the repr, not a diagram

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        try:
            return super().__repr__(N_CHAR_MAX)
        except (AttributeError, RuntimeError):  # a subclass that does not keep its arguments
            return f"{type(self).__name__}(...)"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def _check_settings(self) -> None:
        """Raise an error for a bad setting. A subclass that has settings overrides this."""

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted: call fit(X, y) first")


class Learner(Estimator):
    """An estimator for tables of numbers. New points must have the training columns."""

    _many_responses = False  # whether y may have several columns

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = self._many_responses
        return tags

    def _training_sample(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        """Check the settings and sample, and return X and y as floats. Call it first in `fit`."""
        self._check_settings()
        if labels.is_text(y):
            raise ValueError(
                f"y must be real numbers, but it holds text. To classify, use "
                f"classifiers.PlugIn({self!r}), which takes any labels"
            )
        table, responses = checks.sample(X, y)
        if responses.ndim == 2 and not self._many_responses:
            if responses.shape[1] == 1:
                responses = column_or_1d(responses, warn=True)
            else:
                responses = checks.vector(responses)
        self.n_features_in_ = table.shape[1]
        self._columns = list(getattr(X, "columns", []))
        self.__dict__.pop("feature_names_in_", None)
        if self._columns and all(isinstance(name, str) for name in self._columns):
            self.feature_names_in_ = np.array(self._columns, object)
        # If y takes at most two values, keep them. `_input/thresholds.py` reads them.
        low = responses.min(initial=np.inf)
        high = responses.max(initial=-np.inf)
        two_valued = ((responses == low) | (responses == high)).all()
        self._labels = (low, high) if two_valued else None
        return table, responses

    def _new_points(self, X: ArrayLike) -> Floats:
        """Return X as floats, checked against the training columns. Call it first in `predict`."""
        self._require_fit()
        columns = list(getattr(X, "columns", []))
        if columns and self._columns and columns != self._columns:
            raise ValueError(f"X has the columns {columns}, but the fit used {self._columns}")
        return checks.inputs(X, self.n_features_in_, fitted=type(self).__name__)


class Regressor(RegressorMixin, Learner):
    """`predict` gives fitted values, and `score` is R²."""

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """R², as in scikit-learn."""
        checks.same_order(X=X, y=y, sample_weight=sample_weight)
        return super().score(X, y, sample_weight)


class Classifier(ClassifierMixin):
    """`predict` gives labels, and `score` is accuracy."""

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of labels predicted rightly."""
        checks.same_order(X=X, y=y, sample_weight=sample_weight)
        return super().score(X, y, sample_weight)


def require_learner(learner: Any) -> None:
    """Refuse anything but an object with `fit` and `predict` methods."""
    # Some of scikit-learn's objects show their class's predict only once they are fitted.
    can_predict = hasattr(learner, "predict") or hasattr(type(learner), "predict")
    if isinstance(learner, type) or not (hasattr(learner, "fit") and can_predict):
        hint = f", so write {learner.__name__}(...)" if isinstance(learner, type) else ""
        raise TypeError(
            f"learner = {learner!r}: it must be an object with fit and predict methods{hint}"
        )


def is_a(kind: str, learner: Any) -> bool:
    """Return whether the learner's scikit-learn tags say `kind`: "classifier" or "regressor".

    A class that does not derive from `BaseEstimator` is neither.
    """
    return isinstance(learner, BaseEstimator) and learner.__sklearn_tags__().estimator_type == kind


def is_hand_written(learner: Any) -> bool:
    """Return whether the learner lacks scikit-learn's protocol, as a student's class does."""
    return not hasattr(learner, "get_params")


def innermost(learner: Any) -> Any:
    """Return the learner inside a PlugIn or at the end of a pipeline, or else the learner."""
    if hasattr(learner, "steps") and hasattr(learner, "named_steps"):
        return innermost(learner.steps[-1][1])
    if hasattr(learner, "learner"):
        return innermost(learner.learner)
    return learner


def is_cloned(learner: Any) -> bool:
    """Return whether `unfitted_copy` copies this learner with scikit-learn's `clone`.

    `clone` calls `__init__`, and so forgets any fit. Our own estimators do not need that, since
    their `fit` starts afresh, and a subclass of one may not keep its arguments as `clone` requires.
    """
    if not hasattr(learner, "__sklearn_clone__") or isinstance(learner, Estimator | type):
        return False
    return keeps_its_arguments(learner)


def keeps_its_arguments(learner: Any) -> bool:
    """Return whether every argument of `__init__` is an attribute, as `get_params` needs."""
    init = type(learner).__init__
    if not inspect.isfunction(init) or not is_the_users(init.__code__):
        return True
    arguments = list(inspect.signature(init).parameters)[1:]  # without self
    return all(hasattr(learner, name) for name in arguments)


def unfitted_copy(learner: Any) -> Any:
    """Return a copy to fit: a clone if the learner allows that, and otherwise a deep copy."""
    return clone(learner) if is_cloned(learner) else copy.deepcopy(learner)


def fitted_copy(learner: Any, X: Any, y: Any) -> Any:
    """Return a copy of the learner, fitted to X and y. The learner itself is not changed."""
    require_learner(learner)
    model = unfitted_copy(learner)
    returned = model.fit(X, y)  # A student's fit may return None, self, or a new fitted object.
    return returned if type(returned) is type(model) else model


class IndicatorFits:
    """A learner fitted to each class's indicator. Calling it gives a column for each class."""

    def __init__(self, learner: Any, X: Any, indicators: Floats) -> None:
        fits_all_at_once = isinstance(learner, Learner) and learner._many_responses
        responses = [indicators] if fits_all_at_once else indicators.T
        self.models = [
            fitted_copy(learner, _protect_inputs(learner, X), each) for each in responses
        ]

    def __call__(self, X: Any) -> Floats:
        fits = []
        for model in self.models:
            # Far from the data, several of Logistic's probabilities round to 1. Log odds differ.
            predict = getattr(model, "_log_odds", model.predict)
            fits.append(checks.floats("a fit", predict(_protect_inputs(model, X))))
        return labels.levelled(np.column_stack(fits))


def _protect_inputs(learner: Any, X: Any) -> Any:
    """Return X, or a copy for a hand-written learner, which might change it in place."""
    return copy.deepcopy(X) if is_hand_written(learner) else X

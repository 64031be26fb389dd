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
    """Its settings are plain attributes. A bad one raises at construction, and again at `fit`."""

    _repr_html_ = _repr_mimebundle_ = None  # a notebook shows the repr, not a diagram

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        try:
            return super().__repr__(N_CHAR_MAX)
        except (AttributeError, RuntimeError):  # a subclass that does not keep its arguments
            return f"{type(self).__name__}(...)"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "n_features_in_")

    def _check_settings(self) -> None:
        pass

    def _require_fit(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted: call fit(X, y) first")


class Learner(Estimator):
    """Takes tables of numbers. It remembers its columns, and holds new points to them."""

    _many_responses = False  # whether y may have several columns

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = self._many_responses
        return tags

    def _training_sample(self, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        self._check_settings()
        if labels.is_text(y):
            raise ValueError(
                f"y must be real numbers, but it holds text. To classify, use "
                f"classifiers.PlugIn({self!r}), which takes any labels"
            )
        table, responses = checks.sample(X, y)
        if responses.ndim == 2 and not self._many_responses:
            one_column = responses.shape[1] == 1
            responses = (
                column_or_1d(responses, warn=True) if one_column else checks.vector(responses)
            )
        self.n_features_in_ = table.shape[1]
        self._columns = list(getattr(X, "columns", []))
        self.__dict__.pop("feature_names_in_", None)
        if self._columns and all(isinstance(name, str) for name in self._columns):
            self.feature_names_in_ = np.array(self._columns, object)
        ends = responses.min(initial=np.inf), responses.max(initial=-np.inf)
        self._labels = ends if ((responses == ends[0]) | (responses == ends[1])).all() else None
        return table, responses

    def _new_points(self, X: ArrayLike) -> Floats:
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
    # Some of scikit-learn's objects show their class's predict only once they are fitted.
    can_predict = hasattr(learner, "predict") or hasattr(type(learner), "predict")
    if isinstance(learner, type) or not (hasattr(learner, "fit") and can_predict):
        hint = f", so write {learner.__name__}(...)" if isinstance(learner, type) else ""
        raise TypeError(
            f"learner = {learner!r}: it must be an object with fit and predict methods{hint}"
        )


def is_a(kind: str, learner: Any) -> bool:
    """Whether it declares itself a "classifier" or a "regressor". A student's class is neither."""
    return isinstance(learner, BaseEstimator) and learner.__sklearn_tags__().estimator_type == kind


def is_hand_written(learner: Any) -> bool:
    """Whether it has only `fit` and `predict`, and not scikit-learn's protocol."""
    return not hasattr(learner, "get_params")


def innermost(learner: Any) -> Any:
    """The learner inside a PlugIn, or at the end of a pipeline."""
    if hasattr(learner, "steps") and hasattr(learner, "named_steps"):
        return innermost(learner.steps[-1][1])
    return innermost(learner.learner) if hasattr(learner, "learner") else learner


def is_cloned(learner: Any) -> bool:
    """Whether scikit-learn's `clone` copies it, which calls `__init__` and so forgets any fit.

    Ours have no warm start, and a subclass of one need not keep its arguments as `clone` requires.
    """
    if not hasattr(learner, "__sklearn_clone__") or isinstance(learner, Estimator | type):
        return False
    return keeps_its_arguments(learner)


def keeps_its_arguments(learner: Any) -> bool:
    """False if `get_params` would fail, or would miss settings that came as **kwargs."""
    init = type(learner).__init__
    if not inspect.isfunction(init) or not is_the_users(init.__code__):
        return True
    return all(hasattr(learner, name) for name in list(inspect.signature(init).parameters)[1:])


def unfitted_copy(learner: Any) -> Any:
    return clone(learner) if is_cloned(learner) else copy.deepcopy(learner)


def fitted_copy(learner: Any, X: Any, y: Any) -> Any:
    """Fit a copy, and leave the learner as it is."""
    require_learner(learner)
    model = unfitted_copy(learner)
    returned = model.fit(X, y)  # a student's may return nothing, itself, or a fitted twin
    return returned if type(returned) is type(model) else model


class IndicatorFits:
    """A learner fitted to each column of indicators. Call it for their fits, a column a class."""

    def __init__(self, learner: Any, X: Any, indicators: Floats) -> None:
        together = isinstance(learner, Learner) and learner._many_responses  # for the price of one
        responses = [indicators] if together else indicators.T
        self.models = [fitted_copy(learner, _for(learner, X), each) for each in responses]

    def __call__(self, X: Any) -> Floats:
        # Far from the data, several of Logistic's probabilities round to 1. Its log odds differ.
        fits = [getattr(model, "_log_odds", model.predict)(_for(model, X)) for model in self.models]
        return labels.levelled(np.column_stack([checks.floats("a fit", fit) for fit in fits]))


def _for(learner: Any, X: Any) -> Any:
    """A hand-written learner may change X in place, and the next class needs it as it was."""
    return copy.deepcopy(X) if is_hand_written(learner) else X

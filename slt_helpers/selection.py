"""Hold-out and cross-validation, for any learner with `fit` and `predict` (chapter 12).

The learner that you pass is never fitted itself: each fit is made on a copy. X goes to it as it
is, a few rows at a time, so it may be an array, a data frame or a sparse matrix.

`loss` is "zero_one", "squared", "absolute", or a function of (y, prediction) that gives one
number a point. Under "zero_one", y holds labels of any number of classes, as text or as whole
numbers, and the learner must predict them. Fitted values are turned into classes in two cases:
with the labels 0 and 1 a fit above 1/2 is class 1, and with an indicator column for each class the
largest fit wins. For anything else, wrap a regressor in `classifiers.PlugIn`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from . import losses
from ._numerics import checks, labels, mistakes
from ._numerics.checks import Floats, Ints
from ._numerics.labels import ZERO_ONE
from ._numerics.learner import fitted_copy

__all__ = ["Choice", "assign_folds", "choose", "cross_validate", "hold_out"]

_Loss = str | Callable[[Any, Any], ArrayLike]
_LOSSES = "zero_one", "squared", "absolute"


def assign_folds(n: int, folds: int, seed: int = 0) -> Ints:
    """A fold for each of n points, at random. The folds' sizes differ by at most one."""
    n = checks.whole("n", n, 2)
    return _shuffled(n, seed) % checks.whole("folds", folds, 2, n)


def hold_out(
    learner: Any, X: Any, y: Any, *, fraction: float = 0.25, loss: _Loss = ZERO_ONE, seed: int = 0
) -> tuple[Floats, Any]:
    """Keep a random `fraction` of the points out of one fit. Returns their losses, and that fit.

    The losses are independent of the fit, so a bound from `bounds` certifies it.
    """
    X, y = _table(X, y, loss)
    m = round(len(y) * checks.between("fraction", fraction, 0, 1))
    if not 0 < m < len(y):
        raise ValueError(f"fraction = {fraction} of {len(y)} points leaves one of the parts empty")
    found, model = _test(learner, X, y, _shuffled(len(y), seed) < m, loss)
    return mistakes.unless_regression(found, learner, y, loss), model


def cross_validate(
    learner: Any, X: Any, y: Any, *, folds: int = 10, loss: _Loss = ZERO_ONE, seed: int = 0
) -> Floats:
    """Each point's loss under a fit to the other folds. `folds=len(y)` is leave-one-out.

    Their mean is the score. They are dependent, so no bound from `bounds` applies to them.
    """
    X, y = _table(X, y, loss)
    fold, found = assign_folds(len(y), folds, seed), np.empty(len(y))
    for held in range(folds):
        found[fold == held], _ = _test(learner, X, y, fold == held, loss)
    return mistakes.unless_regression(found, learner, y, loss)


@dataclass(frozen=True)
class Choice:
    """The winner's name, every candidate's score, and the winner refitted to all the data."""

    name: Any
    scores: dict[Any, float]
    model: Any


def choose(
    candidates: Mapping[Any, Any],
    X: Any,
    y: Any,
    *,
    folds: int = 10,
    loss: _Loss = ZERO_ONE,
    seed: int = 0,
) -> Choice:
    """Cross-validate named learners on the same folds. Of several best, the first listed wins."""
    if not isinstance(candidates, Mapping) or not candidates:
        raise ValueError("candidates must be a dict of one or more learners, like {7: KNN(7)}")
    scores = {
        name: float(cross_validate(learner, X, y, folds=folds, loss=loss, seed=seed).mean())
        for name, learner in candidates.items()
    }
    name = min(scores, key=scores.__getitem__)
    return Choice(name, scores, fitted_copy(candidates[name], *_table(X, y, loss)))


def _shuffled(n: int, seed: int) -> Ints:
    return np.random.default_rng(checks.whole("seed", seed, 0)).permutation(n)


def _table(X: Any, y: Any, loss: _Loss) -> tuple[Any, NDArray[Any]]:
    checks.same_order(X=X, y=y)
    X = X if hasattr(X, "iloc") else X.tocsr() if sparse.issparse(X) else np.asanyarray(X)
    if not callable(loss) and checks.one_of("loss", loss, _LOSSES) == "zero_one":
        y = labels.read("y", y, 'for regression use loss="squared"')
    y = np.asanyarray(y)
    if X.shape[:1] != y.shape[:1] or y.ndim == 0:
        raise ValueError(f"X has shape {X.shape} and y {y.shape}: they need one row for each point")
    if y.dtype.kind == "f":
        checks.floats("y", y)
    return X, y


def _test(learner: Any, X: Any, y: Any, held: NDArray[np.bool_], loss: _Loss) -> tuple[Floats, Any]:
    rows = X.iloc if hasattr(X, "iloc") else X
    model = fitted_copy(learner, rows[np.flatnonzero(~held)], y[~held])
    truth, said = y[held], np.asarray(model.predict(rows[np.flatnonzero(held)]))
    if callable(loss):
        found = checks.floats("loss(y, prediction)", loss(truth, said))
    elif said.size != truth.size:
        raise ValueError(f"predict gave shape {said.shape} for responses of shape {truth.shape}")
    elif loss == "zero_one":
        wrong = mistakes.as_classes(said.reshape(truth.shape), y, learner) != truth
        found = wrong.reshape(len(truth), -1).any(axis=1).astype(float)
    else:
        found = losses.power(truth, said.reshape(truth.shape), 2 if loss == "squared" else 1)
    if found.shape not in (truth.shape[:1], truth.shape):
        raise ValueError(f"loss gave shape {found.shape}: it must give one number for each point")
    return found.reshape(len(truth), -1).sum(axis=1), model

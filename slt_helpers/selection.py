"""Hold-out and cross-validation, for any learner with `fit` and `predict` (chapter 12).

The learner that you pass is never fitted itself: each fit is made on a copy. X goes to it as it
is, a few rows at a time, so it may be an array, a data frame or a sparse matrix.

`loss` is "zero_one", "squared", "absolute", or a function of (y, prediction) that gives one
number a point. Under "zero_one", y holds labels of any number of classes, as text or as whole
numbers, and the learner must predict them. Fitted values are turned into classes in two cases:
with the labels 0 and 1 a fit above 1/2 is class 1, and with an indicator column for each class the
largest fit wins. For anything else, wrap a regressor in `classifiers.PlugIn`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._numerics import checks
from ._numerics.checks import Floats, Ints
from ._numerics.labels import ZERO_ONE
from ._numerics.learner import fitted_copy
from ._numerics.scoring import Loss, Scorer, rows, table

__all__ = ["Choice", "assign_folds", "choose", "cross_validate", "hold_out"]


def assign_folds(n: int, folds: int, seed: int = 0) -> Ints:
    """A fold for each of n points, at random. The folds' sizes differ by at most one."""
    n = checks.whole("n", n, 2)
    return _shuffled(n, seed) % checks.whole("folds", folds, 2, n)


def hold_out(
    learner: Any, X: Any, y: Any, *, fraction: float = 0.25, loss: Loss = ZERO_ONE, seed: int = 0
) -> tuple[Floats, Any]:
    """Keep a random `fraction` of the points out of one fit. Returns their losses, and that fit.

    The losses are independent of the fit, so a bound from `bounds` certifies it.
    """
    X, y = table(X, y, loss)
    score = Scorer(learner, X, y, loss)
    m = round(len(y) * checks.between("fraction", fraction, 0, 1))
    if not 0 < m < len(y):
        raise ValueError(f"fraction = {fraction} of {len(y)} points leaves one of the parts empty")
    held = _shuffled(len(y), seed) < m
    model = fitted_copy(learner, rows(X, ~held), y[~held])
    found = score.losses(model.predict(rows(X, held)), held)
    return score.checked(found), model


def cross_validate(
    learner: Any, X: Any, y: Any, *, folds: int = 10, loss: Loss = ZERO_ONE, seed: int = 0
) -> Floats:
    """Each point's loss under a fit to the other folds. `folds=len(y)` is leave-one-out.

    Their mean is the score. They are dependent, so no bound from `bounds` applies to them.
    """
    X, y = table(X, y, loss)
    score = Scorer(learner, X, y, loss)
    fold, found = assign_folds(len(y), folds, seed), np.empty(len(y))
    for v in range(folds):
        held = fold == v
        model = fitted_copy(learner, rows(X, ~held), y[~held])
        found[held] = score.losses(model.predict(rows(X, held)), held)
    return score.checked(found)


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
    loss: Loss = ZERO_ONE,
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
    return Choice(name, scores, fitted_copy(candidates[name], *table(X, y, loss)))


def _shuffled(n: int, seed: int) -> Ints:
    return np.random.default_rng(checks.whole("seed", seed, 0)).permutation(n)

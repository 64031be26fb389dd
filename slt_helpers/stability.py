"""How much a fit depends on one point, and what that says of its risk (chapter 17)."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit

from ._fitting.learner import fitted_copy
from ._input import checks, sample_pairs, signed_labels
from ._input.checks import Floats
from ._solvers import gradient_steps, penalized_fits
from ._solvers.least_squares import thin_svd

__all__ = ["logistic_fit", "replace_one", "stability_bound"]


def logistic_fit(X: ArrayLike, y: ArrayLike, penalty: float) -> Floats:
    """The w that minimises the mean of ln(1 + exp(−y w·x)), plus penalty · ‖w‖², for labels ±1.

    There is no intercept, since `stability_bound` needs every weight to be penalised. The loss is
    a mean, whereas `penalized.Logistic` takes a sum: its penalty is N times this one.
    """
    X, y = signed_labels.read(X, y)
    lam = checks.between("penalty", penalty, 0, checks.LARGEST)
    U, d, V, _ = thin_svd(X)  # w is a combination of the rows, so at most N numbers are unknown
    Z = y[:, np.newaxis] * U * d

    def objective(c: Floats) -> float:
        return -log_expit(Z @ c).mean() + lam * c @ c

    def newton_step(c: Floats) -> Floats:
        wrong = expit(-Z @ c)  # the probability that the fit gives to each point's wrong label
        right = expit(Z @ c)
        hessian = Z.T * (wrong * right) @ Z / len(Z) + 2 * lam * np.eye(len(c))
        downhill = Z.T @ wrong / len(Z) - 2 * lam * c
        return gradient_steps.solve_newton_step(hessian, downhill)

    return V @ penalized_fits.descend(objective, newton_step, len(d))


def stability_bound(G: float, penalty: ArrayLike, N: ArrayLike) -> Floats:
    """G²/(λN): the most that replacing one of N training points can change the loss anywhere.

    It is for the minimiser of a mean loss plus λ‖w‖², where the loss is convex and G-Lipschitz
    in w. It also bounds the mean, over samples, of the risk minus the training error.
    """
    lam = checks.within("penalty", penalty, 0)
    lam, N = checks.broadcast(penalty=lam, N=checks.counts("N", N))
    if not lam.all():
        raise ValueError("penalty = 0: with no penalty there is no bound, so it must be above 0")
    return checks.number("G", G) ** 2 / (lam * N)


def replace_one(
    learner: Any,
    X: ArrayLike,
    y: ArrayLike,
    X_new: ArrayLike,
    y_new: ArrayLike,
    loss: Callable[[Any, Any], ArrayLike],
    points: int | None = None,
) -> dict[str, Floats]:
    """Return a learner's gap and effect on one sample. Their expected values are equal.

    "gap" is the mean loss on the new points, minus that on the training points. "effect" is the
    rise in the loss at training point i when it is replaced by new point i and the learner is
    fitted again, averaged over the first `points` rows, or over all of them.

    loss(y, predictions) gives a loss for each point. If it gives a row of losses for each, say
    one for every setting of the learner, then the gap and the effect are rows too.
    """
    X, y, X_new, y_new, points = sample_pairs.read(X, y, X_new, y_new, points)
    losses = sample_pairs.read_loss(loss)
    model = fitted_copy(learner, X.copy(), y.copy())
    before = losses(model, X, y)
    rises = []
    for i in range(points):
        X_other = X.copy()
        y_other = y.copy()
        X_other[i] = X_new[i]
        y_other[i] = y_new[i]
        other = fitted_copy(learner, X_other, y_other)
        after = losses(other, X[[i]], y[[i]])[0]
        rises.append(after - before[i])
    gap = losses(model, X_new, y_new).mean(axis=0) - before.mean(axis=0)
    return {"gap": gap, "effect": np.mean(rises, axis=0)}


def _replace_one_in_each(
    learner: Any,
    samples: Iterable[tuple[Floats, Any]],
    N: int,
    loss: Callable[[Any, Any], ArrayLike],
    points: int,
) -> tuple[Floats, Floats]:
    """Run `replace_one` on each sample (X, y), with its first N rows as the training points.

    Return the gaps and the effects, with a row for each sample. By Theorem 17.7, the averages of
    the two estimate the same number.
    """
    gaps = []
    effects = []
    for X, y in samples:
        found = replace_one(learner, X[:N], y[:N], X[N:], y[N:], loss, points)
        gaps.append(found["gap"])
        effects.append(found["effect"])
    return np.array(gaps), np.array(effects)

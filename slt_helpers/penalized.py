"""Linear models that pay a penalty for large slopes (chapters 06 and 08).

The intercept is never penalised, and the columns are used in the units they come in.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import nnls
from scipy.special import expit

from ._numerics import checks
from ._numerics.checks import Floats
from .linear import LeastSquares

__all__ = ["Lasso", "Logistic", "Ridge", "ridge_path"]


def ridge_path(X: ArrayLike, y: ArrayLike, penalties: ArrayLike) -> tuple[Floats, Floats]:
    """For each penalty λ, the β that minimises ‖y − Xβ‖² + λ‖β‖²; and X's singular values.

    One decomposition X = U diag(s) Vᵀ serves every λ. At λ = 0 the result is the shortest
    least squares solution. XᵀX is never formed, which would lose twice as many digits, and a
    singular value is dropped only if it is as small as the rounding error of the largest.
    There is no intercept. y has shape (N,) or (N, K), and β has shape (p,) or (p, K).
    """
    X, y = checks.sample(X, y)
    penalty = checks.within("penalties", penalties, 0)[..., np.newaxis]
    if X.shape[0] >= X.shape[1]:
        U, s, Vt = np.linalg.svd(X, full_matrices=False)
    else:  # the same, but LAPACK is twice as fast on a tall matrix
        Vt, s, U = (factor.T for factor in np.linalg.svd(X.T, full_matrices=False))
    real = s > s[0] * max(X.shape) * np.finfo(float).eps
    gain = real / np.where(real, s + penalty / np.where(real, s, 1), 1)  # s / (s² + λ)
    beta = Vt.T @ (gain[..., np.newaxis] * (U.T @ y.reshape(len(y), -1)))
    return beta.reshape(*beta.shape[:-1], *y.shape[1:]), s


class _Penalized(checks.Learner):
    """After `fit`, `coefficients` holds the intercept and then a slope for each column."""

    coefficients: Floats

    def __init__(self, penalty: float) -> None:
        self.penalty = checks.number("penalty", penalty)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to inputs X of shape (N, p) and responses y of shape (N,)."""
        X, y = self._training_sample(X, y)
        self._x0 = X.mean(axis=0)
        self._y0, self._slopes = self._solve(X, checks.vector(y))
        self.coefficients = np.append(self._y0 - self._x0 @ self._slopes, self._slopes)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The fitted value at each row of X."""
        return (self._new_points(X) - self._x0) @ self._slopes + self._y0

    def _solve(self, X: Floats, y: Floats) -> tuple[float, Floats]:
        """The fit at the mean of the inputs, and the slopes."""
        raise NotImplementedError


class Ridge(_Penalized):
    """Minimises RSS + penalty · Σ βⱼ². `coefficients` holds the intercept and the slopes."""

    def _solve(self, X: Floats, y: Floats) -> tuple[float, Floats]:
        if self.penalty == 0:  # LeastSquares can tell the rounding left by centring from data
            return y.mean(), LeastSquares().fit(X, y).coefficients[1:]
        return y.mean(), ridge_path(X - self._x0, y - y.mean(), self.penalty)[0]


class Lasso(_Penalized):
    """Minimises RSS + penalty · Σ |βⱼ|. `coefficients` holds the intercept and the slopes."""

    def _solve(self, X: Floats, y: Floats) -> tuple[float, Floats]:
        if self.penalty == 0:
            return y.mean(), LeastSquares().fit(X, y).coefficients[1:]
        # The lasso's fitted vector z is the shortest with |Xᵀ(y − z)| ≤ penalty/2, and the slopes
        # are the multipliers of those constraints. Non-negative least squares solves that
        # exactly (Lawson and Hanson's "least distance programming"), so the zeros are true zeros.
        scale, both = np.linalg.norm(y - y.mean()) or 1, np.hstack([X - self._x0, self._x0 - X])
        pull = both.T @ (y - y.mean())
        if self.penalty < 2e-10 * pull.max():
            raise ValueError(
                f"penalty = {self.penalty:g} is lost in rounding at the scale of this X and y: "
                f"it must be 0, or at least {2e-10 * pull.max():.2g}"
            )
        limit = (pull - self.penalty / 2) / scale
        system = np.vstack([both, limit])
        units = np.linalg.norm(system, axis=0)
        u = nnls(system / units, np.append(np.zeros(len(y)), 1), maxiter=100 * len(units))[0]
        positive, negative = np.split(scale * u / units / (1 - limit / units @ u), 2)
        return y.mean(), positive - negative


class Logistic(_Penalized):
    """For labels 0 and 1, maximises the log-likelihood minus penalty · Σ βⱼ².

    `coefficients` holds the intercept and the slopes of the log odds. With no penalty and
    classes that a plane separates, there is no maximum, and `fit` says so. If the classes
    touch that plane, `fit` returns large slopes whose probabilities are near their limits.
    """

    def __init__(self, penalty: float = 0) -> None:
        super().__init__(penalty)

    def predict(self, X: ArrayLike) -> Floats:
        """The fitted probability of class 1 at each row of X."""
        return expit(super().predict(X))

    def _solve(self, X: Floats, y: Floats) -> tuple[float, Floats]:
        if set(y) != {0, 1}:
            raise ValueError(
                f"y has the values {np.unique(y)[:5]}: it needs both 0s and 1s, and no other"
            )
        unit = np.hypot(X.std(axis=0), np.sqrt(self.penalty))  # so that no column dwarfs another
        unit[unit <= 1e-14 * np.abs(self._x0)] = np.inf  # a constant column, up to rounding
        design, sign = np.column_stack([np.ones(len(y)), (X - self._x0) / unit]), 2 * y - 1
        price = np.append(0, self.penalty / unit**2)

        def cost(beta: Floats) -> float:
            return np.logaddexp(0, -sign * (design @ beta)).sum() + price @ beta**2

        beta, gain = np.zeros(design.shape[1]), np.inf
        while gain > 1e-12 * cost(beta):
            margin = sign * (design @ beta)
            if self.penalty == 0 and (margin > 0).all():
                raise ValueError(
                    "a plane separates the classes, so the likelihood has no maximum: "
                    "use a penalty above 0"
                )
            # Take a step of Newton's method, halved until it helps.
            downhill = design.T @ (sign * expit(-margin)) - 2 * price * beta
            curvature = design.T * (expit(margin) * expit(-margin)) @ design + np.diag(2 * price)
            step = np.linalg.lstsq(curvature, downhill)[0]
            while (gain := cost(beta) - cost(beta + step)) < 0:
                step /= 2
            beta = beta + step
        return beta[0], beta[1:] / unit

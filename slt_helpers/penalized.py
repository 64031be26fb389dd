"""Linear models that pay a penalty for large slopes (chapters 06 and 08).

The intercept is never penalised, and the columns are used in the units they come in.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit

from ._fitting.learner import Regressor
from ._input import checks, sizes
from ._input.checks import Floats
from ._input.labels import listed
from ._solvers.least_squares import thin_svd
from ._solvers.penalized_fits import descend, lasso_slopes, require_no_lost_column, well_scaled
from .linear import LeastSquares

__all__ = ["Lasso", "Logistic", "Ridge", "ridge_path"]


def ridge_path(X: ArrayLike, y: ArrayLike, penalties: ArrayLike) -> tuple[Floats, Floats]:
    """Return the β that minimises ‖y − Xβ‖² + λ‖β‖² for each penalty λ, and X's singular values.

    One decomposition X = U diag(s) Vᵀ serves every λ. At λ = 0 the result is the shortest
    least squares solution. XᵀX is never formed, which would lose twice as many digits, and a
    singular value is dropped only if it is as small as the rounding error of the largest.
    There is no intercept. y has shape (N,) or (N, K), and β has shape (p,) or (p, K).
    """
    X, y = checks.sample(X, y)
    penalty = checks.within("penalties", penalties, 0)[..., np.newaxis]
    Y = y.reshape(len(y), -1)
    shape = penalty.size, X.shape[1], Y.shape[1]
    sizes.check_array("the table of coefficients", shape, "use fewer penalties at a time")
    require_no_lost_column(X, penalty)
    U, s, V, singular_values = thin_svd(X)
    gain = 1 / (s + penalty / s)  # s/(s² + λ), in a form that cannot overflow
    beta = V @ (gain[..., np.newaxis] * (U.T @ Y))
    if y.ndim == 1:
        beta = beta[..., 0]
    return beta, singular_values


class _Penalized(Regressor):
    """After `fit`, `coefficients` holds the intercept and then a slope for each column."""

    coefficients: Floats

    def __init__(self, penalty: float) -> None:
        self.penalty = penalty
        self._check_settings()

    def predict(self, X: ArrayLike) -> Floats:
        """The fitted value at each row of X."""
        return (self._new_points(X) - self._x_mean) @ self._slopes + self._at_mean

    def _check_settings(self) -> None:
        checks.number("penalty", self.penalty)

    def _store_fit(self, x_mean: Floats, at_mean: float, slopes: Floats) -> Self:
        """Store the linear function that has these slopes, and this value at the mean of X."""
        self._x_mean = x_mean
        self._at_mean = at_mean
        self._slopes = slopes
        self.coefficients = np.append(at_mean - x_mean @ slopes, slopes)
        return self


class Ridge(_Penalized):
    """Minimises RSS + penalty · Σ βⱼ². `coefficients` holds the intercept and the slopes."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """β = (XᵀX + λI)⁻¹Xᵀy, once X of shape (N, p) and y of shape (N,) are centred."""
        X, y = self._training_sample(X, y)
        x_mean = X.mean(axis=0)
        y_mean = y.mean()
        if self.penalty == 0:  # LeastSquares can tell the rounding left by centring from data
            beta = LeastSquares().fit(X, y).coefficients[1:]
        else:
            beta, _ = ridge_path(X - x_mean, y - y_mean, self.penalty)
        return self._store_fit(x_mean, y_mean, beta)


class Lasso(_Penalized):
    """Minimises RSS + penalty · Σ |βⱼ|. `coefficients` holds the intercept and the slopes."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to X of shape (N, p) and y of shape (N,). The lasso has no closed form."""
        X, y = self._training_sample(X, y)
        x_mean = X.mean(axis=0)
        y_mean = y.mean()
        if self.penalty == 0:
            beta = LeastSquares().fit(X, y).coefficients[1:]
        else:
            beta = lasso_slopes(X - x_mean, y - y_mean, float(self.penalty))
        return self._store_fit(x_mean, y_mean, beta)


class Logistic(_Penalized):
    """For labels 0 and 1, maximises the log-likelihood minus penalty · Σ βⱼ².

    `coefficients` holds the intercept and the slopes of the log odds. With no penalty and
    classes that a plane separates, there is no maximum, and `fit` says so. If the classes
    touch that plane, `fit` returns large slopes whose probabilities are near their limits.
    """

    def __init__(self, penalty: float = 0) -> None:
        super().__init__(penalty)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Newton's method, for X of shape (N, p) and y of shape (N,). Here η = expit(Zβ)."""
        X, y = self._training_sample(X, y)
        if set(y) != {0, 1}:
            raise ValueError(
                f"y has the values {listed(y)}: it needs both 0s and 1s, and no other. With one "
                f"class there is nothing to fit. For other labels, use classifiers.PlugIn({self!r})"
            )
        # Z is X with a column of ones, rescaled, so each coefficient has a penalty of its own.
        Z, lam, to_slopes = well_scaled(X, float(self.penalty))
        sign = 2 * y - 1

        def loss(beta: Floats) -> float:  # the cross-entropy, plus the penalty
            return -log_expit(sign * (Z @ beta)).sum() + lam @ beta**2

        def newton_step(beta: Floats) -> Floats:
            log_odds = Z @ beta
            if self.penalty == 0 and (sign * log_odds > 0).all():
                raise ValueError(
                    "a plane separates the classes, so the likelihood has no maximum: "
                    "use a penalty above 0"
                )
            residual = sign * expit(-sign * log_odds)  # y − η, which keeps its digits as η nears y
            variance = expit(log_odds) * expit(-log_odds)  # η(1 − η)
            hessian = Z.T * variance @ Z + 2 * np.diag(lam)
            gradient = Z.T @ residual - 2 * lam * beta  # of the penalised log-likelihood
            return np.linalg.lstsq(hessian, gradient)[0]

        beta = descend(loss, newton_step, len(lam))
        return self._store_fit(X.mean(axis=0), beta[0], to_slopes(beta))

    def predict(self, X: ArrayLike) -> Floats:
        """The fitted probability of class 1 at each row of X."""
        return expit(self._log_odds(X))

    def _log_odds(self, X: ArrayLike) -> Floats:
        return super().predict(X)

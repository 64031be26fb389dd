"""Least squares (chapter 01)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._fitting.learner import Regressor
from ._input import checks, sizes
from ._input.checks import Floats
from ._solvers.least_squares import PseudoInverse

__all__ = ["LeastSquares", "hat_matrix"]


class LeastSquares(Regressor):
    """The linear function with the smallest residual sum of squares.

    Where several fit equally well (collinear columns, p > N), this is the one with the
    shortest vector of slopes. The intercept does not count towards that length, so moving
    the origin never changes a prediction. Columns count as collinear if they are so to about
    twelve digits, or to within rounding if they are given as float32.

    After `fit`:
        coefficients  the intercept, if there is one, and then a slope for each column
        rank          the dimension of the column space, the column of ones included
    """

    coefficients: Floats
    rank: int
    _many_responses = True

    def __init__(self, *, intercept: bool = True) -> None:
        self.intercept = intercept

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to inputs X of shape (N, p) and responses y of shape (N,) or (N, K).

        β = X⁺y, where the pseudo-inverse X⁺ is (XᵀX)⁻¹Xᵀ whenever that inverse exists.
        """
        precision = checks.precision(X)
        X, y = self._training_sample(X, y)
        # With an intercept the fit passes through the point of means, so measure from there.
        x_mean = X.mean(axis=0) if self.intercept else np.zeros(X.shape[1])
        y_mean = y.mean(axis=0) if self.intercept else np.zeros(y.shape[1:])

        X_plus = PseudoInverse(X, self.intercept, precision)
        beta = X_plus @ (y - y_mean)
        beta_0 = y_mean - x_mean @ beta

        if self.intercept:
            self.coefficients = np.array([beta_0, *beta])
            self.rank = X_plus.rank + 1
        else:
            self.coefficients = beta.copy()
            self.rank = X_plus.rank
        self._x_mean = x_mean
        self._y_mean = y_mean
        self._beta = beta
        self._X_plus = X_plus
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The fitted value at each row of X."""
        return (self._new_points(X) - self._x_mean) @ self._beta + self._y_mean

    def weights(self, X: ArrayLike) -> Floats:
        """The matrix S with predict(X) = S y. At the training inputs, the hat matrix."""
        points = self._new_points(X)
        N = len(self._X_plus.U)
        sizes.check_array("the matrix", (len(points), N), "use fewer rows of X at a time")
        S = (points - self._x_mean) @ self._X_plus
        if self.intercept:
            S += 1 / N  # the weights of the mean of y
        return S


def hat_matrix(X: ArrayLike, *, intercept: bool = True) -> Floats:
    """The N x N matrix H = XX⁺ with ŷ = Hy: the orthogonal projection onto the column space."""
    precision = checks.precision(X)
    X = checks.points(X)
    N = len(X)
    sizes.check_array("the hat matrix", (N, N), "for Hy, use LeastSquares().fit(X, y).predict(X)")
    U = PseudoInverse(X, intercept, precision).U  # an orthonormal basis of the columns
    H = U @ U.T
    if intercept:
        H += 1 / N  # the projection onto the column of ones
    return H

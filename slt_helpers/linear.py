"""Least squares (chapter 01)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import qr, solve_triangular

from ._numerics import checks
from ._numerics.checks import Floats

__all__ = ["LeastSquares", "hat_matrix"]


class LeastSquares(checks.Learner):
    """The linear function with the smallest residual sum of squares.

    Where several fit equally well (collinear columns, p > N), this is the one with the
    shortest vector of slopes. The intercept does not count towards that length, so moving
    the origin never changes a prediction. Columns count as collinear if they are so to about
    twelve digits, which columns that were once stored as float32 may not be.

    After `fit`:
        coefficients  the intercept, if there is one, and then a slope for each column
        rank          the dimension of the column space, the column of ones included
    """

    coefficients: Floats
    rank: int

    def __init__(self, *, intercept: bool = True) -> None:
        self.intercept = intercept

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to inputs X of shape (N, p) and responses y of shape (N,) or (N, K)."""
        X, y = self._training_sample(X, y)
        # With an intercept the fit passes through the point of means, so measure from there.
        self._x0 = X.mean(axis=0) if self.intercept else np.zeros(X.shape[1])
        self._y0 = y.mean(axis=0) if self.intercept else np.zeros(y.shape[1:])

        self._U, self._W = U, W = _pseudo_inverse(X, centre=self.intercept)
        self._slopes = W @ (U.T @ (y - self._y0))  # β = X⁺y

        self.rank = U.shape[1] + bool(self.intercept)
        beta0 = [self._y0 - self._x0 @ self._slopes] if self.intercept else []
        self.coefficients = np.array([*beta0, *self._slopes])
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The fitted value at each row of X."""
        return (self._new_points(X) - self._x0) @ self._slopes + self._y0

    def weights(self, X: ArrayLike) -> Floats:
        """The matrix S with predict(X) = S y. At the training inputs, the hat matrix."""
        tilt = (self._new_points(X) - self._x0) @ self._W @ self._U.T
        return tilt + (1 / len(self._U) if self.intercept else 0)


def hat_matrix(X: ArrayLike, *, intercept: bool = True) -> Floats:
    """The N x N matrix H with ŷ = Hy: the orthogonal projection onto the column space."""
    X, _ = checks.sample(X, X)
    U, _ = _pseudo_inverse(X, centre=intercept)
    return U @ U.T + (1 / len(X) if intercept else 0)


def _pseudo_inverse(X: Floats, centre: bool) -> tuple[Floats, Floats]:
    """U and W with X⁺ = W Uᵀ, where U is an orthonormal basis of X's column space.

    The delicate step is telling a small direction from rounding error. Each column is
    measured in units of its own uncertainty: the rounding of numbers of its size, plus a
    part in 1e12 of its spread. A direction shorter than 1 is then noise, whatever the
    units were and however far the data lie from the origin.
    """
    rounding = 2 * np.finfo(float).eps * np.sqrt(X.size) * np.abs(X).max(axis=0)
    if centre:
        X = X - X[0]  # first, so that a constant column becomes exactly zero
        X = X - X.mean(axis=0)
    unit = rounding + 1e-12 * np.linalg.norm(X, axis=0)
    unit[unit == 0] = 1

    # Pivoting puts independent columns first. Those alone give one solution.
    Q, R, order = qr(X / unit, mode="economic", pivoting=True)
    rank = int(np.sum(np.abs(np.diag(R)) > 1))
    basis, rest = order[:rank], order[rank:]
    inverse = np.linalg.inv(R[:rank, :rank])
    W = np.zeros((X.shape[1], rank))
    W[basis] = inverse / unit[basis, np.newaxis]
    if rank and len(rest):
        # The rest are X[:, basis] @ T, so the solutions of [I T] β = W[basis] all fit alike.
        T = inverse @ R[:rank, rank:]
        T[np.abs(T) < np.linalg.norm(inverse, axis=1, keepdims=True) / 100] = 0  # only noise
        T *= unit[rest] / unit[basis, np.newaxis]
        Q2, R2 = np.linalg.qr(np.vstack([T.T, np.eye(rank)]))
        W[rest] = Q2[: len(rest)] @ solve_triangular(R2, W[basis], trans="T")  # the shortest
        W[basis] -= T @ W[rest]
    return Q[:, :rank], W

"""Solving linear systems whose columns may be dependent, or nearly so."""

import numpy as np
from scipy.linalg import qr, solve_triangular

from .._input.checks import Floats


class PseudoInverse:
    """X⁺, for use with @. With `centre`, each column's mean is first taken off X.

    `precision` is the relative rounding error of each column, if it is coarser than float64's.
    It is kept as two factors W Uᵀ, since multiplying them out would lose digits.
    """

    __array_ufunc__ = None  # so that NumPy leaves `array @ self` to us

    def __init__(self, X: Floats, centre: bool, precision: Floats | float = 0) -> None:
        self.U, self.W = _factorise(X, centre, precision)
        self.rank = self.U.shape[1]

    def __matmul__(self, y: Floats) -> Floats:
        return self.W @ (self.U.T @ y)

    def __rmatmul__(self, X: Floats) -> Floats:
        return X @ self.W @ self.U.T


def thin_svd(X: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Return U, s and V with X = U diag(s) Vᵀ, and then all the singular values.

    The first three leave out every singular value that is as small as the rounding error.
    """
    if X.shape[0] < X.shape[1]:  # LAPACK is twice as fast on a tall matrix
        V, s, U, singular_values = thin_svd(X.T)
        return U, s, V, singular_values
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    rank = np.sum(s > s[0] * max(X.shape) * np.finfo(float).eps)
    return U[:, :rank], s[:rank], Vt[:rank].T, s


def shortest_fits(X: Floats, y: Floats) -> Floats:
    """Return X⁺y for each of a stack of Gaussian matrices, by the normal equations.

    Such matrices have full rank, and are conditioned well enough for that.
    """
    n, p = X.shape[-2:]
    if p > n:
        return X.mT @ np.linalg.solve(X @ X.mT, y)
    if p == n:
        return np.asarray(np.linalg.solve(X, y))
    return np.asarray(np.linalg.solve(X.mT @ X, X.mT @ y))


def _factorise(X: Floats, centre: bool, precision: Floats | float) -> tuple[Floats, Floats]:
    """Return U and W with X⁺ = W Uᵀ, where U is an orthonormal basis of X's column space.

    The delicate step is telling a small direction from rounding error. Each column is
    measured in units of its own uncertainty: the rounding of numbers of its size, plus a
    part in 1e12 of its spread. A direction shorter than 1 is then noise, whatever the
    units were and however far the data lie from the origin.
    """
    rounding = 2 * np.finfo(float).eps * np.sqrt(X.size) * np.abs(X).max(axis=0)
    rounding += 2 * precision * np.linalg.norm(X, axis=0)
    if centre:
        X = X - X[0]  # first, so that a constant column becomes exactly zero
        X = X - X.mean(axis=0)
    unit = rounding + 1e-12 * np.linalg.norm(X, axis=0)
    unit[unit == 0] = 1

    # Pivoting puts independent columns first. Those alone give one solution.
    Q, R, order = qr(X / unit, mode="economic", pivoting=True)
    rank = int(np.sum(np.abs(np.diag(R)) > 1))
    basis = order[:rank]
    rest = order[rank:]
    inverse = np.linalg.inv(R[:rank, :rank])
    W = np.zeros((X.shape[1], rank))
    W[basis] = inverse / unit[basis, np.newaxis]
    if rank > 0 and len(rest) > 0:
        # The rest are X[:, basis] @ T, so the solutions of [I T] β = W[basis] all fit alike.
        T = inverse @ R[:rank, rank:]
        noise = np.linalg.norm(inverse, axis=1, keepdims=True) / 100
        T[np.abs(T) < noise] = 0
        T *= unit[rest] / unit[basis, np.newaxis]
        # The shortest of those solutions lies in the row space of [I T].
        Q2, R2 = np.linalg.qr(np.vstack([T.T, np.eye(rank)]))
        W[rest] = Q2[: len(rest)] @ solve_triangular(R2, W[basis], trans="T")
        W[basis] -= T @ W[rest]
    return Q[:, :rank], W

"""The distances and the linear system behind kernels.py, computed quickly where that is safe."""

import itertools

import numpy as np
from scipy.linalg import cho_factor, cho_solve
from scipy.spatial.distance import cdist

from .._input.checks import Floats

_FEWEST_INPUTS_FOR_PRODUCT = 16  # with fewer, a matrix product saves no time
_MOST_BANDWIDTHS = 10  # how far from their mean the points may lie, for a matrix product
_TILE_SIDE = 200
_LEAST_PENALTY_FOR_CHOLESKY = 1e-10  # as a share of N times the largest entry of K


def squared_distances(X: Floats, Z: Floats, bandwidth: float) -> Floats:
    """Return ‖x − z‖² for each row x of X and z of Z, accurately enough for a Gaussian kernel.

    With many inputs, ‖x‖² + ‖z‖² − 2x·z is several times faster than taking differences. Its
    rounding error grows with ‖x‖², so it is used only if the points lie within a few bandwidths.
    """
    if X.shape[1] < _FEWEST_INPUTS_FOR_PRODUCT or len(X) == 0 or len(Z) == 0:
        return cdist(X, Z, "sqeuclidean")
    centre = Z.mean(axis=0)
    centred_Z = Z - centre
    centred_X = X - centre
    x_squared = np.vecdot(centred_X, centred_X)
    z_squared = np.vecdot(centred_Z, centred_Z)
    if max(x_squared.max(), z_squared.max()) > (_MOST_BANDWIDTHS * bandwidth) ** 2:
        return cdist(X, Z, "sqeuclidean")

    # A row (x, ‖x‖², 1) times a row (−2z, 1, ‖z‖²) is the whole sum.
    left = np.column_stack([centred_X, x_squared, np.ones(len(X))])
    right = np.column_stack([-2 * centred_Z, np.ones(len(Z)), z_squared])
    if X is not Z:
        result = left @ right.T
        return np.maximum(result, 0, out=result)

    return _symmetric_product(left, right)


def _symmetric_product(left: Floats, right: Floats) -> Floats:
    """Return the squared distances left @ rightᵀ, exactly symmetric and 0 on the diagonal.

    One triangle is computed and mirrored, in square tiles that fit in the processor's cache.
    """
    N = len(left)
    result = np.empty((N, N))
    blocks = [slice(start, start + _TILE_SIDE) for start in range(0, N, _TILE_SIDE)]
    for rows, columns in itertools.combinations_with_replacement(blocks, 2):
        tile = left[rows] @ right[columns].T
        tile[tile < 0] = 0
        if rows == columns:
            tile = np.triu(tile, 1)
            tile = tile + tile.T
        result[rows, columns] = tile
        result[columns, rows] = tile.T
    return result


def solve_ridge(K: Floats, penalty: float, y: Floats) -> tuple[Floats, Floats]:
    """Return c = (K + penalty · I)⁻¹y and cᵀKc. With no penalty, the pseudo-inverse is used."""
    if penalty > _LEAST_PENALTY_FOR_CHOLESKY * len(K) * K.diagonal().max():
        matrix = K.copy()
        matrix[np.diag_indices(len(K))] += penalty
        factor = cho_factor(matrix.T, lower=True, overwrite_a=True, check_finite=False)
        c = cho_solve(factor, y, check_finite=False)
        return c, np.maximum(np.sum(c * (K @ c), axis=0), 0)

    # The eigenvalues take ten times as long, but they show which directions are only rounding.
    s, U = eigendecompose(K, penalty)
    coordinates = (y.T @ U) / (s + penalty)
    return U @ coordinates.T, coordinates**2 @ s


def eigendecompose(K: Floats, penalty: float) -> tuple[Floats, Floats]:
    """Return s and U with K = U diag(s) Uᵀ.

    With no penalty, eigenvalues as small as the rounding error are left out. A positive penalty
    that is so small raises ValueError.
    """
    s, U = np.linalg.eigh(K)
    rounding = max(len(K) * np.finfo(float).eps * s[-1], -2 * s[0])
    if penalty == 0:
        return s[s > rounding], U[:, s > rounding]
    if max(s[0], 0) + penalty <= rounding:
        raise ValueError(
            f"penalty = {penalty:g} is lost in rounding at the scale of this Gram matrix: it must "
            f"be 0, or above {rounding:.2g}. If the inputs are large, standardise them"
        )
    return np.maximum(s, 0), U

"""The solvers of penalized.py that have no closed form."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import qr
from scipy.optimize import nnls

from .._input.checks import Floats


def require_no_lost_column(X: Floats, penalties: Floats) -> None:
    """Refuses a column that ridge should use, but that is below the rounding error of another."""
    lengths = np.sqrt(np.einsum("ij,ij->j", X, X))
    least_penalty = penalties[penalties > 0].min(initial=np.inf)
    lost = (lengths < 1e-11 * lengths.max()) & (lengths**2 > 1e-4 * least_penalty)
    if lost.any():
        raise ValueError(
            f"column {lengths.argmax()} of X is over 1e11 times the size of column "
            f"{lost.argmax()}, which would be lost in rounding: standardise the columns first"
        )


def lasso_slopes(X: Floats, y: Floats, penalty: float) -> Floats:
    """The β that minimises ‖y − Xβ‖² + penalty · Σ |βⱼ|, with true zeros, for centred X and y.

    The fitted vector z is the shortest with |Xᵀ(y − z)| ≤ penalty/2, and the slopes are the
    multipliers of those constraints. Non-negative least squares solves that exactly (Lawson and
    Hanson's "least distance programming"), where coordinate descent would only come close.
    """
    scale = np.linalg.norm(y) or 1
    both = np.hstack([X, -X])
    correlation = both.T @ y
    if penalty < 2e-10 * correlation.max():
        raise ValueError(
            f"penalty = {penalty:g} is lost in rounding at the scale of this X and y: "
            f"it must be 0, or at least {2e-10 * correlation.max():.2g}"
        )
    limit = (correlation - penalty / 2) / scale
    system = np.vstack([both, limit])
    units = np.linalg.norm(system, axis=0)
    u = nnls(system / units, np.append(np.zeros(len(y)), 1), maxiter=100 * len(units))[0]
    positive, negative = np.split(scale * u / units / (1 - limit / units @ u), 2)
    return positive - negative


def well_scaled(X: Floats, penalty: float) -> tuple[Floats, Floats, Callable[[Floats], Floats]]:
    """The same penalised problem, in at most N coordinates of which none dwarfs another.

    Returns the centred design with a column of ones, the penalty on each of its coefficients,
    and the function that turns those back into a slope for each column of X.
    """
    mean = X.mean(axis=0)
    spread = X.std(axis=0)
    unit = np.hypot(spread, np.sqrt(penalty))
    unit[unit <= 1e-14 * np.abs(mean)] = np.inf  # a constant column, up to rounding
    if X.shape[1] <= len(X):
        design = np.column_stack([np.ones(len(X)), (X - mean) / unit])
        return design, np.append(0, penalty / unit**2), lambda beta: beta[1:] / unit

    # The best slopes lie in the span of the rows, and an orthonormal basis keeps their length.
    # With the largest columns first, a pivoted QR finds one without losing the smallest.
    scale = np.isfinite(unit) if penalty else 1 / unit
    order = np.argsort(-spread * scale)
    Q, R, rows = qr(((X - mean) * scale).T[order], mode="economic", pivoting=True)
    rank = len(R) - 1 if penalty else np.sum(np.abs(np.diag(R)) > 1e-12 * abs(R[0, 0]))
    basis = Q[order.argsort(), :rank] * scale[:, np.newaxis]
    design, penalties, slopes = well_scaled(R[:rank, rows.argsort()].T, penalty)
    return design, penalties, lambda beta: basis @ slopes(beta)


def descend(loss: Callable[[Floats], float], step: Callable[[Floats], Floats], p: int) -> Floats:
    """From β = 0, take steps until they gain nothing. A step that overshoots is halved."""
    beta = np.zeros(p)
    gain = np.inf
    while gain > 1e-12 * loss(beta):
        change = step(beta)
        while (gain := loss(beta) - loss(beta + change)) < 0:
            change /= 2
        beta = beta + change
    return beta

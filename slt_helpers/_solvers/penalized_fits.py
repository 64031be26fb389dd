"""The solvers and the numerical checks of penalized.py."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import qr
from scipy.optimize import nnls

from .._input.checks import Floats


def require_no_lost_column(X: Floats, penalties: Floats) -> None:
    """Raise ValueError if a column matters to ridge, but is below another's rounding error."""
    lengths = np.sqrt(np.einsum("ij,ij->j", X, X))
    least_penalty = penalties[penalties > 0].min(initial=np.inf)
    is_tiny = lengths < 1e-11 * lengths.max()
    matters = lengths**2 > 1e-4 * least_penalty
    lost = is_tiny & matters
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
    signed_columns = np.hstack([X, -X])  # one for each side of each constraint
    correlation = signed_columns.T @ y
    least_penalty = 2e-10 * correlation.max()
    if penalty < least_penalty:
        raise ValueError(
            f"penalty = {penalty:g} is lost in rounding at the scale of this X and y: "
            f"it must be 0, or at least {least_penalty:.2g}"
        )
    # The constraints are signed_columnsᵀ z ≥ limit, with z in units of ‖y‖.
    limit = (correlation - penalty / 2) / scale
    system = np.vstack([signed_columns, limit])
    target = np.append(np.zeros(len(y)), 1)
    lengths = np.linalg.norm(system, axis=0)
    u, _ = nnls(system / lengths, target, maxiter=100 * len(lengths))
    last_residual = 1 - limit / lengths @ u
    multipliers = scale * u / lengths / last_residual
    positive, negative = np.split(multipliers, 2)
    return positive - negative


def well_scaled(X: Floats, penalty: float) -> tuple[Floats, Floats, Callable[[Floats], Floats]]:
    """Rewrite a penalised linear fit in at most N coordinates, all of a similar scale.

    Returns the centred design with a column of ones, the penalty on each of its coefficients,
    and the function that turns those back into a slope for each column of X.
    """
    mean = X.mean(axis=0)
    spread = X.std(axis=0)
    unit = np.hypot(spread, np.sqrt(penalty))
    unit[unit <= 1e-14 * np.abs(mean)] = np.inf  # a constant column, up to rounding
    if X.shape[1] <= len(X):
        design = np.column_stack([np.ones(len(X)), (X - mean) / unit])
        penalties = np.append(0, penalty / unit**2)  # the intercept has none
        return design, penalties, lambda beta: beta[1:] / unit

    # The best slopes lie in the span of the rows, and an orthonormal basis keeps their length.
    # With the largest columns first, a pivoted QR finds one without losing the smallest.
    # A penalty depends on the units, so with one we only drop the constant columns.
    scale = np.where(np.isfinite(unit), 1.0, 0.0) if penalty > 0 else 1 / unit
    order = np.argsort(-spread * scale)
    scaled = (X - mean) * scale
    Q, R, rows = qr(scaled.T[order], mode="economic", pivoting=True)
    rank = len(R) - 1  # centring takes away one dimension
    if penalty == 0:
        rank = int(np.sum(np.abs(np.diag(R)) > 1e-12 * abs(R[0, 0])))
    basis = Q[order.argsort(), :rank] * scale[:, np.newaxis]
    coordinates = R[:rank, rows.argsort()].T  # of each row of X in that basis
    design, penalties, slopes = well_scaled(coordinates, penalty)
    return design, penalties, lambda beta: basis @ slopes(beta)


def descend(loss: Callable[[Floats], float], step: Callable[[Floats], Floats], p: int) -> Floats:
    """Return the β of p numbers that minimises `loss`, by adding step(β) again and again from 0.

    A step that would raise the loss is halved. The search stops when a step gains almost nothing.
    """
    beta = np.zeros(p)
    gain = np.inf
    while gain > 1e-12 * loss(beta):
        change = step(beta)
        current_loss = loss(beta)
        gain = current_loss - loss(beta + change)
        while gain < 0:
            change /= 2
            gain = current_loss - loss(beta + change)
        beta = beta + change
    return beta

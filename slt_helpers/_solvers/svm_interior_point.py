"""The dual problem of the SVM, by Mehrotra's predictor-corrector interior-point method.

It takes a few dozen Cholesky factorisations of an N x N matrix, whatever the data and C.
"""

import numpy as np

from .._input.checks import Floats, Ints
from .svm_problem import NewtonSystem, Problem

THINNEST_MARGIN = 1e-6  # the least hard margin that we look for, as a share of the points' radius
_MOST_STEPS = 200
_REFINEMENTS = 3  # how often a damped linear system is solved again for the error that is left
_SHARE_OF_STEP = 0.995  # a step goes at most this share of the way to where a variable is zero


class NotSeparableError(Exception):
    """No hard margin of THINNEST_MARGIN or more exists."""


def find_candidates(problem: Problem, hard: bool) -> list[tuple[Floats, float]]:
    """Return two estimates of α and b, the more exact one first.

    With `hard`, raise NotSeparableError as soon as α proves that there is no hard margin.
    """
    alpha, b, excess = _follow_central_path(problem, hard)
    largest = alpha.max()

    # The method never quite reaches 0 or C. Put each α there whose margin shows that it belongs.
    at_zero = alpha / largest < excess
    at_C = (problem.C - alpha) / largest < -excess
    rounded = alpha.copy()
    rounded[at_C] = problem.C
    rounded[at_zero] = 0
    exact = _solve_for_unit_margins(problem, rounded, b, np.flatnonzero(~at_zero & ~at_C))

    # If the margins are all nearly equal, rounding can spoil that. The method's own α then serves.
    unrounded = np.where(alpha > 1e-12 * largest, alpha, 0)
    return [exact, (unrounded, b)]


def _follow_central_path(problem: Problem, hard: bool) -> tuple[Floats, float, Floats]:
    """Return α, b, and each point's margin minus 1.

    The two rows of x are α and C − α. The rows of z are their Lagrange multipliers: how far each
    margin is above 1, and how far below. All stay positive while the products xz go to zero.
    """
    Q = problem.K * problem.y
    Q *= problem.y[:, np.newaxis]
    y = problem.constraint

    class_size = np.where(y > 0, np.sum(y > 0), np.sum(y <= 0))
    alpha = problem.C / 2 * class_size.min() / class_size  # so that y·α = 0 from the start
    b = 0.0
    excess = Q @ alpha - 1
    x = np.array([alpha, problem.C - alpha])
    z = np.maximum([excess, -excess], 0) + 1 + np.abs(excess).mean()

    for _ in range(_MOST_STEPS):
        alpha = x[0]
        Q_alpha = Q @ alpha
        products = np.sum(x * z)
        # No unit vector gives every point a margin above ‖Σ αᵢyᵢxᵢ‖/Σα.
        if hard and alpha @ Q_alpha < (THINNEST_MARGIN * alpha.sum()) ** 2:
            raise NotSeparableError
        if products < 1e-14 * alpha.sum():
            break
        system = NewtonSystem(Q, (z / x).sum(axis=0) + 1e-15, y)
        residual = 1 - Q_alpha - b * y + z[0] - z[1]
        imbalance = float(y @ alpha)

        # The predictor aims to make every product zero.
        dx, dz, db = _newton_step(system, x, z, residual, imbalance, -x * z)
        length = _step_length(x, z, dx, dz)
        share_left = np.sum((x + length * dx) * (z + length * dz)) / products

        # The corrector allows for the predictor's error. It aims higher if that step gained little.
        change = -x * z - length * dx * dz + share_left**3 * products / x.size
        dx, dz, db = _newton_step(system, x, z, residual, imbalance, change)
        length = _step_length(x, z, dx, dz)
        x = x + length * dx
        z = z + length * dz
        b = b + length * db
    return np.minimum(x[0], problem.C), b, z[0] - z[1]


def _newton_step(
    system: NewtonSystem, x: Floats, z: Floats, residual: Floats, imbalance: float, change: Floats
) -> tuple[Floats, Floats, float]:
    """Return the steps in x, z and b that remove the residual and y·α, and add `change` to xz."""
    d_alpha, db = system.solve(residual + change[0] / x[0] - change[1] / x[1], -imbalance)
    dx = np.array([d_alpha, -d_alpha])
    dz = (change - z * dx) / x
    return dx, dz, db


def _step_length(x: Floats, z: Floats, dx: Floats, dz: Floats) -> float:
    """Return the share of the step, at most 1, that keeps x and z positive."""
    fastest_fall = max(np.max(-dx / x), np.max(-dz / z))
    return 1 / max(1, fastest_fall / _SHARE_OF_STEP)


def _solve_for_unit_margins(
    problem: Problem, alpha: Floats, b: float, free: Ints
) -> tuple[Floats, float]:
    """Return the α and b that give a margin of exactly 1 to the points numbered in `free`.

    Only their α change. Every other α must already be 0 or C. If a free α reaches 0 or C, it
    stays there, and the others are solved for again.
    """
    alpha = alpha.copy()
    y = problem.y
    constraint = problem.constraint
    slack = 1e-9 * min(alpha.max(), 1)
    while len(free):
        rows = problem.K[free]
        system = problem.newton_system(free, alpha)
        for _ in range(_REFINEMENTS):
            margins = y[free] * (rows @ (alpha * y) + b)
            alpha_change, b_change = system.solve(1 - margins, float(-constraint @ alpha))
            alpha[free] += alpha_change
            b += b_change
        at_zero = alpha[free] < slack
        at_C = alpha[free] > problem.C - slack
        if not at_zero.any() and not at_C.any():
            return alpha, b
        alpha[free[at_zero]] = 0
        alpha[free[at_C]] = problem.C
        free = free[~at_zero & ~at_C]
    return alpha, problem.middle_intercept(alpha, b)

"""The dual problem of the support vector machine, by an interior-point method.

With Q = K ∘ yyᵀ, maximise Σα − αᵀQα/2 over 0 ≤ α ≤ C, with y·α = 0 if there is an intercept.
The margins are Qα + by. Methods that move one or two α at a time, like scikit-learn's, slow down
without limit as C or the inputs grow, and never stop on a hard margin that does not exist. This
one takes a few dozen Cholesky factorisations, whatever the data.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from .._input.checks import Floats

_THINNEST = 1e-6  # the least hard margin that we look for, as a share of the points' radius
_MOST_STEPS = 200
_GAP = 1e-4  # the largest duality gap that we accept, as a share of the objective


class Solution(NamedTuple):
    alpha: Floats
    b: float
    norm: float
    objective: float


def solve(K: Floats, y: Floats, C: float, intercept: bool) -> Solution:
    """For a positive semi-definite K, labels ±1 of both kinds, and C above 0 or infinite."""
    unit = K.diagonal().max() or 1.0
    hard = np.isinf(C)  # we work where the radius is 1
    Q = K / unit * y * y[:, np.newaxis]
    tied = y * intercept
    # A hard margin γ has Σα = 1/γ², so under this cap it is also the best soft margin.
    cap = 2 / _THINNEST**2 if hard else min(C * unit, 2 / _THINNEST**2)
    found = _interior_point(Q, tied, cap, hard or cap < C * unit)
    if found is None and hard:
        raise ValueError(
            "the classes cannot be separated with this kernel"
            + ("" if intercept else " and no intercept")
            + ", or only by less than a millionth of the points' radius, so there is no hard "
            "margin: use a finite C. If the inputs differ greatly in scale, standardise them"
        )
    if found is not None:
        # If the margins all but coincide, rounding can defeat the polish. The raw α then serves.
        raw = np.where(found[0] > 1e-12 * found[0].max(), found[0], 0), found[1]
        for alpha, b in _polished(Q, tied, cap, *found), raw:
            if _gap(Q, tied, cap, alpha, b) <= _GAP:
                squared = max(float(alpha @ Q @ alpha), 0)
                objective = (alpha.sum() - squared / 2) / unit
                alpha = np.where(alpha == cap, C, np.minimum(alpha / unit, C))
                return Solution(alpha, b, np.sqrt(squared / unit), objective)
    raise ValueError(
        f"rounding keeps the duality gap from closing, since C = {C:g} is too large for a kernel "
        f"whose values reach {unit:.3g}: standardise the inputs, or lower C"
    )


def _interior_point(
    Q: Floats, y: Floats, C: float, hard: bool
) -> tuple[Floats, float, Floats] | None:
    """Mehrotra's predictor and corrector. Returns α, b, and each margin less 1.

    The rows of x are α and C − α. Those of z are their multipliers: how far each margin is above
    1, and how far below. All stay positive while their products are driven to zero together.
    With `hard`, it returns None once α proves that no margin of _THINNEST exists.
    """
    N = len(Q)
    alike = np.where(y > 0, np.sum(y > 0), np.sum(y <= 0))  # so that y·α = 0 from the start
    alpha = C / 2 * alike.min() / alike
    x = np.array([alpha, C - alpha])
    b = 0.0
    excess = Q @ alpha - 1
    z = np.maximum([excess, -excess], 0) + 1 + np.abs(excess).mean()
    for _ in range(_MOST_STEPS):
        pull = Q @ x[0]
        total = x[0].sum()
        products = np.sum(x * z)
        # No unit vector gives every point a margin above ‖Σ αᵢyᵢxᵢ‖/Σα.
        if hard and x[0] @ pull < (_THINNEST * total) ** 2:
            return None
        if products < 1e-14 * total:
            break
        solver = _solver(Q, (z / x).sum(axis=0) + 1e-15, y)
        residual = 1 - pull - b * y + z[0] - z[1]
        target = -x * z
        for corrector in False, True:
            step, db = solver(residual + target[0] / x[0] - target[1] / x[1], -y @ x[0])
            dx = np.array([step, -step])
            dz = (target - z * dx) / x
            reach = 1 / max(1, np.max(-dx / x) / 0.995, np.max(-dz / z) / 0.995)
            if not corrector:
                left = np.sum((x + reach * dx) * (z + reach * dz)) / products
                target = target - reach * dx * dz + left**3 * products / (2 * N)
        x = x + reach * dx
        z = z + reach * dz
        b = b + reach * db
    return np.minimum(x[0], C), b, z[0] - z[1]


def _solver(
    Q: Floats, diagonal: Floats, y: Floats
) -> Callable[[Floats, float], tuple[Floats, float]]:
    """From r and e, the d and b with (Q + diagonal) d + by = r and y·d = e. If y is 0, so is b."""
    for nudge in 0, *np.logspace(-14, 0, 15):  # rounding can leave Q a little indefinite
        matrix = Q.copy()
        matrix.flat[:: len(Q) + 1] += diagonal + nudge
        factor, failed = dpotrf(matrix.T, lower=True, overwrite_a=True, clean=False)
        if not failed:
            break
    along_y = dpotrs(factor, y, lower=True)[0]

    def solver(r: Floats, e: float) -> tuple[Floats, float]:
        d = dpotrs(factor, r, lower=True)[0]
        b = (y @ d - e) / (y @ along_y) if y.any() else 0.0
        return d - b * along_y, b

    return solver


def _polished(
    Q: Floats, y: Floats, C: float, alpha: Floats, b: float, excess: Floats
) -> tuple[Floats, float]:
    """Put each α that is bound for 0 or C exactly there, and solve for margins of 1 at the rest."""
    largest = alpha.max()
    low = alpha / largest < excess
    high = (C - alpha) / largest < -excess
    alpha = np.where(low, 0, np.where(high, C, alpha))
    free = np.flatnonzero(~low & ~high)
    while len(free):
        damping = np.full(len(free), 1e-3 / max(largest, 1e6))  # these rows may be dependent
        solver = _solver(Q[np.ix_(free, free)], damping, y[free])
        for _ in range(3):
            step, db = solver(1 - Q[free] @ alpha - b * y[free], float(-y @ alpha))
            alpha[free] = alpha[free] + step
            b = b + db
        # A point may have a margin of 1 and yet no weight, or the full weight.
        slack = 1e-9 * min(largest, 1)
        low = alpha[free] < slack
        high = alpha[free] > C - slack
        if not (low | high).any():
            return alpha, b
        alpha[free[low]] = 0
        alpha[free[high]] = C
        free = free[~low & ~high]
    if y.any():  # no point pins b down
        to_one = y * (1 - Q @ alpha)
        at_least = (alpha == 0) == (y > 0)
        if at_least.any() and not at_least.all():
            b = (to_one[at_least].max() + to_one[~at_least].min()) / 2
    return alpha, b


def _gap(Q: Floats, y: Floats, C: float, alpha: Floats, b: float) -> float:
    """The primal objective less the dual, as a share of it. The optimum lies between them."""
    if abs(y @ alpha) > 1e-9 * alpha.sum():
        return np.inf
    pull = Q @ alpha
    margins = pull + b * y
    squared = alpha @ pull
    # A large C magnifies a margin that rounding left just below 1, so try a longer w as well.
    stretches = 1, (1 + 1e-15) / margins[alpha < C].min(initial=1).clip(0.5)
    primal = min(s**2 * squared / 2 + C * np.maximum(0, 1 - s * margins).sum() for s in stretches)
    return abs(primal - alpha.sum() + squared / 2) / primal

"""The smoothing spline. SciPy's needs five distinct inputs, and fails on stiff or crowded fits."""

import numpy as np
from scipy import sparse
from scipy.interpolate import PPoly
from scipy.sparse.linalg import spsolve

from .._input.checks import Floats


class NaturalSpline:
    """The function f that minimises Σ (yᵢ − f(xᵢ))² + penalty · ∫ f″(x)² dx."""

    def __init__(self, x: Floats, y: Floats, penalty: float) -> None:
        knots, group, count = np.unique(x, return_inverse=True, return_counts=True)
        if len(knots) < 2:
            raise ValueError(
                f"X has only one distinct value in {len(x)} sample(s): a spline needs two"
            )
        self._start = knots[0]
        self._width = np.ptp(knots)  # we work on [0, 1]
        knots = (knots - self._start) / self._width
        lam = penalty / self._width**3

        # The unknowns are f, f′, cf″ and cf‴ just after each knot. Taylor's formula carries the
        # first three to the next knot, and there λf‴ jumps by the sum of the residuals.
        # With c = 1 + λ, and no division by a gap, this is accurate at any penalty and spacing.
        n = len(knots)
        c = 1 + lam
        here = sparse.eye_array(n - 1, n)  # picks the knot at the left of each gap
        eye = sparse.eye_array(n)
        gap = sparse.diags_array(np.diff(knots))
        change = here - sparse.eye_array(n - 1, n, k=1)  # the left value minus the right one
        h = gap @ here
        h2 = gap**2 @ here / 2
        h3 = gap**3 @ here / 6
        first = sparse.eye_array(1, n)
        last = sparse.eye_array(1, n, k=n - 1)
        jump = lam / c * (eye - sparse.eye_array(n, k=-1))
        equations = [  # a block of columns for each of the four kinds of unknown
            [sparse.diags_array(count.astype(float)), None, None, jump],  # the jumps
            [change, h, h2 / c, h3 / c],  # f is continuous
            [None, change, h / c, h2 / c],  # so is f′
            [None, None, change, h],  # so is f″
            [None, None, sparse.vstack([first, last]), None],  # straight beyond both ends
            [None, None, None, last],
        ]
        sums = np.pad(np.bincount(group, y), (0, 3 * n))  # of y at each knot, and then zeros
        solution = spsolve(sparse.block_array(equations, format="csc"), sums).reshape(4, n)
        taylor = solution / [[1], [1], [2 * c], [6 * c]]  # the coefficients of each cubic
        self._spline = PPoly(taylor[::-1], np.append(knots, 2))

    def __call__(self, x: Floats) -> Floats:
        """Return f(x). Beyond the first and the last knot, f is a straight line."""
        x = (x - self._start) / self._width
        inside = np.clip(x, 0, 1)
        return self._spline(inside) + (x - inside) * self._spline(inside, nu=1)

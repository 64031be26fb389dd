"""The dual problem of a support vector machine, and the steps that both of its solvers use.

With Q = K ∘ yyᵀ, the problem is to maximise Σα − αᵀQα/2 over 0 ≤ α ≤ C. If there is an intercept,
α must also have y·α = 0. The margins of the training points are Qα + by.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from .._input.checks import Floats, Ints


@dataclass(frozen=True)
class Problem:
    """A Gram matrix K whose largest entry is 1, labels y of ±1, and a finite C.

    Training points with equal inputs have equal `point_ids`.
    """

    K: Floats
    y: Floats
    C: float
    intercept: bool
    point_ids: Ints

    @property
    def constraint(self) -> Floats:
        """The vector to which α must be orthogonal: y with an intercept, and otherwise zero."""
        return self.y if self.intercept else np.zeros(len(self.y))

    def margins(self, alpha: Floats, b: float) -> Floats:
        """yᵢ f(xᵢ) at every training point."""
        support = np.flatnonzero(alpha)
        c = alpha[support] * self.y[support]
        return self.y * (c @ self.K[support] + b)

    def newton_system(self, free: Ints, alpha: Floats) -> "NewtonSystem":
        """The equations for the change in the α of the points `free` that changes their margins."""
        y = self.y[free]
        Q = self.K[np.ix_(free, free)] * np.outer(y, y)
        damping = 1e-3 / max(alpha.max(), 1e6)  # the rows of Q may be dependent
        return NewtonSystem(Q, np.full(len(free), damping), self.constraint[free])

    def middle_intercept(self, alpha: Floats, b: float) -> float:
        """When every α is 0 or C, a whole interval of intercepts is best. Return its middle.

        If there is no intercept, or the interval has only one end, return the given b.
        """
        is_lower_limit = (alpha == 0) == (self.y > 0)
        if not self.intercept or is_lower_limit.all() or not is_lower_limit.any():
            return b
        b_for_unit_margin = self.y * (1 - self.margins(alpha, 0))
        lowest = b_for_unit_margin[is_lower_limit].max()
        highest = b_for_unit_margin[~is_lower_limit].min()
        return (lowest + highest) / 2

    def share_among_repeats(self, alpha: Floats) -> Floats:
        """Average α within each group of points that have the same input and the same label."""
        groups = np.unique_all(np.where(self.y > 0, 2 * self.point_ids + 1, 2 * self.point_ids))
        group = groups.inverse_indices
        # Average the differences from the group's first α, so that a group at C stays exactly at C.
        first = alpha[groups.indices][group]
        return first + (np.bincount(group, alpha - first) / groups.counts)[group]

    def duality_gap(self, alpha: Floats, b: float, margins: Floats) -> float:
        """The primal objective minus the dual, as a share of the primal. It is 0 at the optimum."""
        if abs(self.constraint @ alpha) > 1e-9 * alpha.sum():
            return np.inf
        squared_norm = alpha @ (margins - b * self.y)
        dual = alpha.sum() - squared_norm / 2

        def primal_objective(scale: float) -> float:
            hinge = np.maximum(0, 1 - scale * margins)
            return scale**2 * squared_norm / 2 + self.C * hinge.sum()

        # A large C magnifies a margin that rounding left just below 1, so try a longer w as well.
        least_margin = margins[alpha < self.C].min(initial=1)
        longer = (1 + 1e-15) / max(least_margin, 0.5)
        primal = min(primal_objective(1), primal_objective(longer))
        return abs(primal - dual) / primal


class NewtonSystem:
    """The equations (Q + diag(diagonal)) d + by = r and y·d = e, factorised once for many r and e.

    If y is zero, the second equation is left out, and b is 0.
    """

    def __init__(self, Q: Floats, diagonal: Floats, y: Floats) -> None:
        # Rounding can leave Q a little indefinite. Add to its diagonal until Cholesky succeeds.
        for extra in 0, *np.logspace(-14, 0, 15):
            matrix = Q.copy()
            matrix[np.diag_indices(len(Q))] += diagonal + extra
            self._factor, failed = dpotrf(matrix.T, lower=True, overwrite_a=True, clean=False)
            if not failed:
                break
        self._y = y
        self._solution_for_y = self._solve_first_equation(y)

    def solve(self, r: Floats, e: float) -> tuple[Floats, float]:
        """Return d and b."""
        d = self._solve_first_equation(r)
        if not self._y.any():
            return d, 0.0
        b = float((self._y @ d - e) / (self._y @ self._solution_for_y))
        return d - b * self._solution_for_y, b

    def _solve_first_equation(self, right_side: Floats) -> Floats:
        solution, _ = dpotrs(self._factor, right_side, lower=True)
        return solution

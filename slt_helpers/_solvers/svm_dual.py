"""Solve the dual problem of the support vector machine, which `svm_problem` states.

LIBSVM is tried first, since it is usually much faster. The interior-point method solves what is
left: small samples, no intercept, a very large C, and classes that have no hard margin.
"""

import numpy as np

from .._input.checks import Floats, Ints
from . import svm_interior_point, svm_libsvm
from .svm_interior_point import THINNEST_MARGIN, NotSeparableError
from .svm_problem import Problem

_FEWEST_FOR_LIBSVM = 100  # with fewer points, it saves no time
_LARGEST_GAP = 1e-4  # the largest duality gap that we accept, as a share of the objective

# A hard margin γ has Σα = 1/γ². So with this C, the best soft margin is the hard margin.
_HARD_C = 2 / THINNEST_MARGIN**2


def solve(K: Floats, X: Floats, signs: Floats, C: float, intercept: bool) -> tuple[Floats, Floats]:
    """Return α, with a column for each column of `signs`, and the intercept b of each.

    K is the Gram matrix of the inputs X. Each column of `signs` holds both −1 and +1. C is above
    0, and may be infinite. Raises ValueError if there is no solution, or rounding hides it.
    """
    # The solvers work in units in which the longest feature vector has length 1.
    unit = K.diagonal().max() or 1.0
    if unit != 1:
        K = K / unit
    hard = C * unit > _HARD_C
    scaled_C = min(C * unit, _HARD_C)
    point_ids = _number_distinct_rows(X)

    alphas = []
    intercepts = []
    for y in signs.T:
        try:
            solution = _solve_one(Problem(K, y, scaled_C, intercept, point_ids), hard)
        except NotSeparableError:
            if np.isinf(C):
                raise ValueError(_no_hard_margin_message(intercept)) from None
            solution = None
        if solution is None:
            raise ValueError(
                f"rounding keeps the duality gap from closing, since C = {C:g} is too large for a "
                f"kernel whose values reach {unit:.3g}: standardise the inputs, or lower C"
            )
        alpha, b = solution
        alphas.append(np.where(alpha == scaled_C, C, np.minimum(alpha / unit, C)))
        intercepts.append(b)
    return np.column_stack(alphas), np.array(intercepts)


def _solve_one(problem: Problem, hard: bool) -> tuple[Floats, float] | None:
    """Return α and b, or None if no method closes the duality gap."""
    if problem.intercept and len(problem.y) >= _FEWEST_FOR_LIBSVM:
        solution = svm_libsvm.try_to_solve(problem)
        if solution is not None:
            alpha, _ = solution
            if not hard or alpha.sum() < _HARD_C / 2:  # otherwise the margin is too thin
                return solution
    for alpha, b in svm_interior_point.find_candidates(problem, hard):
        if problem.duality_gap(alpha, b, problem.margins(alpha, b)) <= _LARGEST_GAP:
            return problem.share_among_repeats(alpha), b
    return None


def _number_distinct_rows(X: Floats) -> Ints:
    """Return a number for each row of X. Equal rows get the same number."""
    numbers: dict[bytes, int] = {}
    rows = X + 0.0  # this turns −0.0 into 0.0
    return np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in rows])


def _no_hard_margin_message(intercept: bool) -> str:
    model = "this kernel" if intercept else "this kernel and no intercept"
    return (
        f"the classes cannot be separated with {model}, or only by less than a millionth of the "
        "points' radius, so there is no hard margin: use a finite C. If the inputs differ greatly "
        "in scale, standardise them"
    )

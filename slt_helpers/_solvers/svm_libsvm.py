"""The dual problem of the SVM, by scikit-learn's LIBSVM and then an active-set method.

LIBSVM moves two α at a time. That is very fast on most problems, but it slows down without limit
as C grows, and it holds the kernel in float32. So it gets a limited number of steps, and its answer
is the start for the active-set method, which makes it exact.
"""

import warnings

import numpy as np
import sklearn
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import SVC

from .._input.checks import Floats
from .svm_problem import Problem

_LIBSVM_TOLERANCE = 1e-4
_MARGIN_TOLERANCE = 1e-8  # a margin this close to 1 counts as 1
_LARGEST_GAP = 1e-7  # as a share of the objective
_MOST_WORK = 5  # of the active-set method, in factorisations of an N x N matrix


def try_to_solve(problem: Problem) -> tuple[Floats, float] | None:
    """Return the optimal α and b of a problem with an intercept, or None if they were not found."""
    alpha, b = _run_libsvm(problem)
    refined = _refine(problem, alpha, b)
    if refined is None:
        return None
    alpha, b, margins = refined
    alpha = problem.share_among_repeats(alpha)

    # If a point has a margin of 1 while its α is 0 or C, several α may be optimal. LIBSVM picks
    # one by the order of the rows, whereas the interior-point method shares the weight.
    at_bound = (alpha == 0) | (alpha == problem.C)
    if (np.abs(margins[at_bound] - 1) <= _MARGIN_TOLERANCE).any():
        return None
    if problem.duality_gap(alpha, b, margins) > _LARGEST_GAP:
        return None
    return alpha, b


def _run_libsvm(problem: Problem) -> tuple[Floats, float]:
    """Return LIBSVM's estimate of α and b, whether or not it has converged."""
    N = len(problem.y)
    most_steps = N**2 // 16  # these take much less time than the interior-point method would
    machine = SVC(
        C=problem.C,
        kernel="precomputed",
        tol=_LIBSVM_TOLERANCE,
        max_iter=most_steps,
        random_state=0,  # otherwise it draws a number from NumPy's global generator
    )
    already_checked = sklearn.config_context(assume_finite=True, skip_parameter_validation=True)
    with already_checked, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solver terminated early", ConvergenceWarning)
        machine.fit(problem.K, problem.y)
    alpha = np.zeros(N)
    alpha[machine.support_] = np.abs(machine.dual_coef_[0])
    return alpha, float(machine.intercept_[0])


def _refine(problem: Problem, alpha: Floats, b: float) -> tuple[Floats, float, Floats] | None:
    """From a feasible α, return the optimal α, b and margins, or None if that takes too long.

    The free α move towards the values that give their points a margin of 1. The others are held at
    0 or C. An α that reaches 0 or C is held there, and one whose margin is wrong is set free.
    """
    y = problem.y
    C = problem.C
    N = len(y)
    alpha = alpha.copy()
    margins = problem.margins(alpha, b)
    is_free = (alpha > 0) & (alpha < C)
    work = 0
    for _ in range(N):
        free = np.flatnonzero(is_free)
        work += len(free) ** 3
        if work > _MOST_WORK * N**3:
            break
        if len(free) == 0:
            b = problem.middle_intercept(alpha, b)
            margins = problem.margins(alpha, b)
        else:
            system = problem.newton_system(free, alpha)
            step, b_step = system.solve(1 - margins[free], float(-y @ alpha))
            lengths = _lengths_to_bounds(alpha[free], step, C)
            length = min(lengths.min(), 1)
            alpha[free] = np.clip(alpha[free] + length * step, 0, C)
            b += length * b_step
            margins += length * y * ((step * y[free]) @ problem.K[free] + b_step)
            blocked = lengths <= length
            if blocked.any():
                alpha[free[blocked]] = np.where(step[blocked] > 0, C, 0)
                is_free[free[blocked]] = False
                continue

        # The Karush-Kuhn-Tucker conditions: α = 0 above a margin of 1, and α = C below it.
        too_low = (alpha < C) & (margins < 1 - _MARGIN_TOLERANCE)
        too_high = (alpha > 0) & (margins > 1 + _MARGIN_TOLERANCE)
        if not too_low.any() and not too_high.any():
            return alpha, b, margins
        is_free |= too_low | too_high
    return None


def _lengths_to_bounds(alpha: Floats, step: Floats, C: float) -> Floats:
    """For each α, return the multiple of its step that takes it to 0 or C."""
    room = np.where(step > 0, C - alpha, alpha)
    return np.divide(room, np.abs(step), out=np.full(len(step), np.inf), where=step != 0)

"""Checks and numerical details for gradients.py: arguments, divergence and rounding."""

import numpy as np
from numpy.typing import ArrayLike

from .._input import checks
from .._input.checks import Floats

MOST_STEPS = 10_000_000
MOST_KEPT = 100_000_000  # numbers in a returned path
_MOST_GROWTH = 1e12  # times the size of the first two points, or times 1 if they are smaller


def read_steps(steps: ArrayLike, size: int) -> list[int]:
    """Check one number of steps or an increasing list of them, and return a list.

    A point of `size` numbers will be kept for each entry, so they must all fit in memory.
    """
    wanted = np.atleast_1d(checks.counts("steps", steps, least=0))
    if wanted.ndim != 1 or len(wanted) == 0 or (np.diff(wanted) <= 0).any():
        raise ValueError("steps must be a whole number, or an increasing list of whole numbers")
    checks.whole("steps", int(wanted[-1]), 0, MOST_STEPS)
    require_room_for_path(len(wanted), size)
    return [int(each) for each in wanted]


def require_room_for_path(points: int, size: int) -> None:
    """Refuse to return so many points of a descent, each of `size` numbers, if they are too big."""
    if points * size > MOST_KEPT:
        raise ValueError(
            f"steps asks for {points:,} points of {size:,} numbers: "
            f"at most {MOST_KEPT:,} numbers can be kept, so ask for fewer points"
        )


def read_gradient(w: Floats, slope: ArrayLike) -> Floats:
    """Check what a gradient function returned at w, and return it as an array of floats."""
    array = np.asarray(slope)
    if array.dtype.kind not in "fiub" or array.shape != w.shape:
        found = "None" if slope is None else f"{array.dtype} values of shape {array.shape}"
        raise ValueError(
            f"gradient returned {found}: it must return real numbers in the shape of start, "
            f"{w.shape}"
        )
    return array.astype(float, copy=False)


class DivergenceCheck:
    """Follows the size of the weights during one descent."""

    def __init__(self, start: Floats, step: float) -> None:
        self._step = step
        self._first_size = np.abs(start).max(initial=1)

    def check_step(self, t: int, w: Floats, slope: Floats) -> None:
        """Raise a ValueError if the descent has diverged. Step t led to w, along `slope`."""
        size = np.abs(w).max(initial=0)
        if t == 1:
            if not np.isfinite(slope).all():
                raise ValueError("the gradient at start is NaN or infinite: it must be finite")
            self._first_size = max(self._first_size, size)
        if size <= min(_MOST_GROWTH * self._first_size, checks.LARGEST):  # false for NaN
            return
        if np.isfinite(slope).all():
            symptom = f"a weight is {size:.0e} in size"
        else:
            symptom = "the gradient is NaN or infinite"
        raise ValueError(
            f"the descent diverges: at step {t:,}, {symptom}. The likely cause is that "
            f"step = {self._step:g} is too large. Keep it below 2/L, where L is the greatest "
            "curvature"
        )


def require_function(name: str, value: object, of: str) -> None:
    """Raise a TypeError unless `value` can be called. `of` names its arguments."""
    if not callable(value):
        raise TypeError(f"{name} is of type {type(value).__name__}: it must be a function of {of}")


def read_weights(w: ArrayLike, X: Floats) -> Floats:
    """Check that w has a weight for each column of X, or several rows of them, and return it."""
    array = checks.floats("w", w)
    if array.shape[-1:] != X.shape[1:]:
        raise ValueError(
            f"w has shape {array.shape}: it needs {X.shape[1]} numbers, one a column of X"
        )
    return array


def multiply_by_step(curvature: Floats, step: float) -> Floats:
    """Return each curvature times the step. A product above 2 diverges, and is refused."""
    a = checks.between("step", step, 0, np.inf)
    L = float(curvature.max(initial=0))
    if a * L > 2 + 1e-12:
        raise ValueError(
            f"the descent diverges: step = {a:g} is above 2/L = {2 / L:g}, where L = {L:g} is the "
            "greatest curvature. Take a smaller step, or scale the inputs down"
        )
    return np.minimum(a * curvature, 2)


def one_minus_power(x: Floats, T: Floats) -> Floats:
    """1 − (1 − x)^T for x from 0 to 2. It keeps its digits where 1 − x would round to 1."""
    small = -np.expm1(T * np.log1p(-np.minimum(x, 0.5)))
    return np.where(x < 0.5, small, 1 - (1 - x) ** T)[()]


def centre_columns(X: Floats) -> Floats:
    """Return X minus its column means. A constant column becomes exactly zero."""
    shifted = X - X[0]
    return shifted - shifted.mean(axis=0)


def solve_newton_step(hessian: Floats, slope: Floats) -> Floats:
    """Return the step d with hessian · d = slope.

    The matrix is scaled to a unit diagonal first, so that a small direction is not taken for 0.
    """
    unit = np.sqrt(np.diag(hessian))
    return np.linalg.lstsq(hessian / np.outer(unit, unit), slope / unit)[0] / unit

"""What gradients.py needs at the edges: when a descent has run away, and shares near zero."""

import numpy as np
from numpy.typing import ArrayLike

from .._input import checks
from .._input.checks import Floats

MOST_STEPS = 10_000_000
MOST_KEPT = 100_000_000  # numbers in a returned path
RUNAWAY = 1e12  # times the size of the first two points, or times 1 if they are smaller


def stops(steps: ArrayLike, size: int) -> list[int]:
    """The numbers of steps after which a point of this size is wanted."""
    wanted = np.atleast_1d(checks.counts("steps", steps, least=0))
    if wanted.ndim != 1 or len(wanted) == 0 or (np.diff(wanted) <= 0).any():
        raise ValueError("steps must be a whole number, or an increasing list of whole numbers")
    checks.whole("steps", int(wanted[-1]), 0, MOST_STEPS)
    if len(wanted) * size > MOST_KEPT:
        raise ValueError(
            f"steps asks for {len(wanted):,} points of {size:,} numbers: "
            f"at most {MOST_KEPT:,} numbers can be kept, so ask for fewer points"
        )
    return [int(each) for each in wanted]


def shaped_like(w: Floats, slope: ArrayLike) -> Floats:
    """What a gradient function returned at w, as an array."""
    array = np.asarray(slope)
    if array.dtype.kind not in "fiub" or array.shape != w.shape:
        found = "None" if slope is None else f"{array.dtype} values of shape {array.shape}"
        raise ValueError(
            f"gradient returned {found}: it must return real numbers in the shape of start, "
            f"{w.shape}"
        )
    return array.astype(float, copy=False)


class Watch:
    """Call it with each new point, and the gradient that led there. It raises on divergence."""

    def __init__(self, start: Floats, step: float) -> None:
        self.step = step
        self.taken = 0
        self.scale = np.abs(start).max(initial=1)

    def __call__(self, w: Floats, slope: Floats) -> None:
        self.taken += 1
        size = np.abs(w).max(initial=0)
        if self.taken == 1:
            if not np.isfinite(slope).all():
                raise ValueError("the gradient at start is NaN or infinite: it must be finite")
            self.scale = max(self.scale, size)
        if not size <= min(RUNAWAY * self.scale, checks.LARGEST):
            sign = f"a weight is {size:.0e} in size"
            if not np.isfinite(slope).all():
                sign = "the gradient is NaN or infinite"
            raise ValueError(
                f"the descent diverges: at step {self.taken:,}, {sign}. The likely cause is that "
                f"step = {self.step:g} is too large. Keep it below 2/L, where L is the greatest "
                "curvature"
            )


def require_function(name: str, value: object, of: str) -> None:
    if not callable(value):
        raise TypeError(f"{name} is of type {type(value).__name__}: it must be a function of {of}")


def weights(w: ArrayLike, X: Floats) -> Floats:
    """A weight for each column of X, or several rows of them."""
    array = checks.floats("w", w)
    if array.shape[-1:] != X.shape[1:]:
        raise ValueError(
            f"w has shape {array.shape}: it needs {X.shape[1]} numbers, one a column of X"
        )
    return array


def times_step(curvature: Floats, step: float) -> Floats:
    """Each curvature times the step, which must leave none above 2."""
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


def centred(X: Floats) -> Floats:
    """X less its mean. A constant column becomes exactly zero, and so has no curvature."""
    shifted = X - X[0]
    return shifted - shifted.mean(axis=0)

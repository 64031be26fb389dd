"""Scaling inputs to [0, 1], where the basis functions lie, and refusing inputs far from there."""

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Floats

_LARGEST_INPUT = 10  # in size, after scaling
_FEWEST_POINTS = 3  # Fewer points outside [0, 1] are taken to be extrapolation on purpose.
_FAR = 0.25  # from the nearer end of [0, 1]
_LARGE_SHARE = 0.3  # of the points


def _looks_unscaled(X: Floats) -> bool:
    """Return whether some column is often far from [0, 1], or is narrow and centred near 0."""
    distance_outside = np.abs(X - 0.5) - 0.5
    often_far = np.mean(distance_outside > _FAR, axis=0) > _LARGE_SHARE
    narrow = np.ptp(X, axis=0) < 0.5
    around_zero = (np.mean(X < 0, axis=0) > _LARGE_SHARE) & (X > 0).any(axis=0)
    return bool(often_far.any() or (narrow & around_zero).any())


def on_unit_interval(X: Floats, span: ArrayLike | None, local: bool) -> Floats:
    """Return X, scaled so that `span` becomes [0, 1]. With no span, X is only checked.

    `local` says that the basis functions vanish far from [0, 1], so that the check is stricter.
    """
    if span is not None:
        ends = checks.floats("span", span)
        if ends.shape != (2,) or ends[0] >= ends[1]:
            raise ValueError(f"span = {span}: it must be two numbers (low, high), with low < high")
        X = (X - ends[0]) / (ends[1] - ends[0])
    if (np.abs(X) > _LARGEST_INPUT).any():
        raise ValueError(
            f"X reaches {np.abs(X).max():g} in size: scale it to [0, 1], where the basis lies, or "
            f"give a span=(low, high) that holds it (up to {_LARGEST_INPUT} is allowed, to "
            "extrapolate)"
        )
    if span is None and local and len(X) >= _FEWEST_POINTS and _looks_unscaled(X):
        raise ValueError(
            f"X runs from {X.min():g} to {X.max():g}, but the basis lies on [0, 1]: scale it, "
            "or give span=(low, high). To extrapolate on purpose, give span=(0, 1)"
        )
    return X

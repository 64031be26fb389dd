"""Putting inputs where a basis lies, and noticing when they are somewhere else."""

import numpy as np
from numpy.typing import ArrayLike

from . import checks
from .checks import Floats


def on_unit_interval(X: Floats, span: ArrayLike | None, local: bool) -> Floats:
    """X, with `span` moved to [0, 1]. A `local` basis is of no use far from there."""
    if span is not None:
        ends = checks.floats("span", span)
        if ends.shape != (2,) or ends[0] >= ends[1]:
            raise ValueError(f"span = {span}: it must be two numbers (low, high), with low < high")
        X = (X - ends[0]) / (ends[1] - ends[0])
    if (np.abs(X) > 10).any():
        raise ValueError(
            f"X reaches {np.abs(X).max():g} in size: scale it to [0, 1], where the basis lies, or "
            "give a span=(low, high) that holds it (up to 10 is allowed, to extrapolate)"
        )
    if span is None and local and len(X) >= 3:  # fewer points are taken to be extrapolation
        outside = np.abs(X - 0.5) - 0.5
        mostly_far = np.mean(outside > 0.25, axis=0) > 0.3
        crowded_at_0 = (
            (np.ptp(X, axis=0) < 0.5) & (np.mean(X < 0, axis=0) > 0.3) & (X > 0).any(axis=0)
        )
        if mostly_far.any() or crowded_at_0.any():
            raise ValueError(
                f"X runs from {X.min():g} to {X.max():g}, but the basis lies on [0, 1]: scale it, "
                "or give span=(low, high). To extrapolate on purpose, give span=(0, 1)"
            )
    return X

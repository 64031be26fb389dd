"""Averages over a standard normal variable, for an activation that may have kinks and jumps."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .._input.checks import Floats

_BOOLE_WEIGHTS = np.array([7, 32, 12, 32, 7])  # over 90, for five evenly spaced points
_MOST_PANELS = 1_000_000
_NARROWEST_PANEL = 1e-16


def on_arrays(activation: Callable[[Any], Any]) -> Callable[[Floats], Floats]:
    """The activation as a function that acts on each entry of an array."""

    def function(z: Floats) -> Floats:
        with np.errstate(all="ignore"):
            try:
                values = np.asarray(activation(z.flatten()))
            except (TypeError, ValueError):  # such as math.tanh, or max(z, 0)
                values = np.empty(0)
            if values.shape != (z.size,):
                values = np.array([activation(entry) for entry in z.flat])
        are_numbers = values.dtype.kind in "biuf"  # booleans, integers or floats
        if values.size != z.size or not are_numbers or not np.isfinite(values).all():
            raise ValueError("activation must return one finite number for each z from −12 to 12")
        return values.astype(float).reshape(z.shape)

    return function


def normal_quadrature(function: Callable[[Floats], Floats]) -> Floats:
    """Return three rows: points z, their weights under N(0, 1), and the function's values there.

    This is Boole's rule, on panels that are halved until the function is a cubic on each. The rule
    includes the ends of its panel, so a jump cannot hide in a gap, as it can from SciPy's `quad`.
    """
    left = np.arange(-1200, 1200) / 100  # the left ends of the panels still to do
    width = 0.01
    size = None  # the root mean square of the function
    done = []
    while 0 < len(left) < _MOST_PANELS and width > _NARROWEST_PANEL:
        z = left[:, np.newaxis] + width * np.linspace(0, 1, 5)
        value = function(z)
        density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi)
        weight = width * density * _BOOLE_WEIGHTS / 90
        if size is None:
            size = np.sqrt(np.sum(weight * value**2))
            in_outermost_panels = np.sum((weight * value**2)[[0, -1]])
            if in_outermost_panels > 1e-12 * size**2:  # the function grows too fast
                break
        fourth_difference = np.diff(value, 4)[:, 0]  # it is 0 for a cubic
        rough = np.abs(fourth_difference) * width * density[:, 2] > 1e-13 * size
        done.append(np.reshape([z[~rough], weight[~rough], value[~rough]], (3, -1)))
        width /= 2
        left = np.append(left[rough], left[rough] + width)
    if len(left):
        raise ValueError(
            "the variance of activation(G) does not settle: the function has a pole, grows too "
            "fast, or is too rough"
        )
    return np.hstack(done)

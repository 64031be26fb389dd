"""Densities of a mixture of round Gaussians in the plane, and a lattice to integrate them on."""

from functools import lru_cache

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from .._input.checks import Floats
from .blocks import in_blocks


def log_densities(X: Floats, centres: Floats, variance: float) -> Floats:
    """The log density of each class at each row of X. Far out, the densities would underflow."""
    per_class = len(centres) // 2

    def log_sums(some: Floats) -> Floats:
        exponent = -cdist(some, centres, "sqeuclidean") / (2 * variance)
        return logsumexp(exponent.reshape(len(some), 2, per_class), axis=2)

    return in_blocks(log_sums, X, len(centres)) - np.log(per_class * 2 * np.pi * variance)


@lru_cache(maxsize=4)
def squares(centres: tuple[float, ...], variance: float) -> tuple[Floats, Floats]:
    """The midpoints of small squares, and the probability of each square given each class.

    The squares have side σ/20 and reach 5σ from every centre, which leaves out less than
    1e-5 of the probability. Their number does not depend on how far apart the centres are.
    """
    # Points are complex numbers here. The lattice is turned by an awkward angle, or a
    # boundary parallel to an axis would cut a whole row of squares in the same way.
    side = np.sqrt(variance) / 20 * np.exp(0.5536j)
    steps = np.arange(-100, 101)
    disc = (steps[:, np.newaxis] + 1j * steps).ravel()  # a square's address is column + i·row
    table = np.reshape(centres, (-1, 2))
    middles = side * np.unique(np.rint(table @ [[1], [1j]] / side) + disc[np.abs(disc) <= 100])
    points = np.column_stack([middles.real, middles.imag])
    return points, np.exp(log_densities(points, table, variance)) * abs(side) ** 2

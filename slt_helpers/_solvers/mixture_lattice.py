"""Densities of a mixture of round Gaussians in the plane, and a lattice to integrate them on."""

from functools import lru_cache

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import logsumexp

from .._input import sizes
from .._input.checks import Floats
from .blocks import in_blocks

SQUARES_PER_SIGMA = 20
_RADIUS = 5 * SQUARES_PER_SIGMA  # the lattice reaches this many squares from each centre
_ANGLE = 0.5536  # in radians. No simple boundary is parallel to a lattice that is turned by this.


def log_densities(X: Floats, centres: Floats, variance: float) -> Floats:
    """The log density of each class at each row of X. Far out, the densities would underflow."""
    sizes.check_pairs(len(X), len(centres))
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
    # Points are complex numbers here. The lattice is rotated, since otherwise a
    # boundary parallel to an axis would cut a whole row of squares in the same way.
    side = np.sqrt(variance) / SQUARES_PER_SIGMA * np.exp(1j * _ANGLE)
    steps = np.arange(-_RADIUS, _RADIUS + 1)
    offsets = (steps[:, np.newaxis] + 1j * steps).ravel()  # a square's address is column + i·row
    disc = offsets[np.abs(offsets) <= _RADIUS]
    table = np.reshape(centres, (-1, 2))
    sizes.check_array("the lattice", (len(table), len(disc), 2), "use fewer centres")
    central_squares = np.rint(table @ [[1], [1j]] / side)
    middles = side * np.unique(central_squares + disc)
    points = np.column_stack([middles.real, middles.imag])
    return points, np.exp(log_densities(points, table, variance)) * abs(side) ** 2

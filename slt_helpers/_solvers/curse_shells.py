"""The cube [-1, 1]^p, cut into thin shells around the origin."""

from functools import lru_cache

import numpy as np

from .._input.checks import Floats

_STEP = 1 / 300.5  # of the lattice for ‖x‖². The value 1 lies midway between two of its nodes.


@lru_cache(maxsize=32)
def shells(p: int, ball_volume: float) -> Floats:
    """For each shell from the inside out: its probability, radius, and means of x₁², x₁⁴, x₁⁶."""
    # Inside the unit ball a shell is a whole sphere, and all is known in closed form. The radii
    # grow geometrically, because for small p and large n the nearest point is very near.
    edges = np.geomspace(1e-10, 1, 4000)
    in_ball = ball_volume / 2**p
    r = np.convolve(edges, [0.5, 0.5], "valid")
    moments = np.cumprod([(2 * j + 1) * r**2 / (p + 2 * j) for j in range(3)], axis=0)
    inner = np.array([in_ball * np.diff(edges**p), r, *moments])
    if p == 1:
        return inner

    # Further out the cube cuts the spheres. There ‖x‖² = x₁² + (the other p − 1 squares).
    # np.convolve adds only positive terms; the round-off of an FFT would swamp the left tail.
    mass, *sums = (np.convolve(square, _sum_of_squares(p - 1)) for square in _one_square())
    r = np.sqrt(_STEP * np.arange(len(mass)))
    keep = (r > 1) & (mass > 1e-30)
    outer = mass[keep] * (1 - in_ball) / mass[keep].sum()
    return np.hstack([inner, [outer, r[keep], *(total[keep] / mass[keep] for total in sums)]])


@lru_cache(maxsize=1)
def _one_square() -> Floats:
    """The law of x₁² on the lattice, and that law weighted by x₁², x₁⁴ and x₁⁶."""
    x = (np.arange(20_000) + 0.5) / 20_000
    part, node = np.modf(x**2 / _STEP)  # sharing a value between two nodes keeps its mean
    nodes = np.append(node, node + 1).astype(int)
    shares = np.append(1 - part, part) / len(x)
    return np.array([np.bincount(nodes, shares * np.tile(x, 2) ** j) for j in (0, 2, 4, 6)])


@lru_cache(maxsize=128)
def _sum_of_squares(count: int) -> Floats:
    """The law of a sum of that many squared uniforms, on the lattice."""
    return np.convolve(_one_square()[0], _sum_of_squares(count - 1)) if count else np.ones(1)

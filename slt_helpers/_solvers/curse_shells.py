"""The cube [-1, 1]^p, cut into thin shells around the origin."""

from functools import lru_cache

import numpy as np

from .._input.checks import Floats

_STEP = 1 / 300.5  # of the lattice for ‖x‖². The value 1 lies midway between two of its nodes.
_INNER_EDGES = 4000
_VALUES_OF_X = 20_000  # that stand for the uniform distribution of |x₁|


@lru_cache(maxsize=32)
def shells(p: int, ball_volume: float) -> Floats:
    """Return a table with a column for each shell, from the inside out.

    Its five rows are the shell's probability, its radius, and its means of x₁², x₁⁴ and x₁⁶.
    `ball_volume` is the volume of the unit ball in p dimensions.
    """
    in_ball = ball_volume / 2**p  # the probability of the unit ball
    inner = _shells_inside_ball(p, in_ball)
    if p == 1:
        return inner
    return np.hstack([inner, _shells_outside_ball(p, in_ball)])


def _shells_inside_ball(p: int, in_ball: float) -> Floats:
    """Here each shell is a whole sphere, and everything has a closed form."""
    # The radii grow geometrically, because for small p and large n the nearest point is very near.
    edges = np.geomspace(1e-10, 1, _INNER_EDGES)
    mass = in_ball * np.diff(edges**p)
    r = (edges[:-1] + edges[1:]) / 2
    x2 = r**2 / p
    x4 = x2 * (3 * r**2 / (p + 2))
    x6 = x4 * (5 * r**2 / (p + 4))
    return np.array([mass, r, x2, x4, x6])


def _shells_outside_ball(p: int, in_ball: float) -> Floats:
    """Here the cube cuts the spheres. We convolve x₁² with the sum of the other p − 1 squares."""
    # np.convolve adds only positive terms. The rounding error of an FFT would hide the left tail.
    others = _sum_of_squares(p - 1)
    mass, *weighted = [np.convolve(row, others) for row in _one_square()]
    r = np.sqrt(_STEP * np.arange(len(mass)))
    keep = (r > 1) & (mass > 1e-30)
    probability = mass[keep] * (1 - in_ball) / mass[keep].sum()
    means = [total[keep] / mass[keep] for total in weighted]
    return np.array([probability, r[keep], *means])


@lru_cache(maxsize=1)
def _one_square() -> Floats:
    """Four rows: the distribution of x₁² on the lattice, then weighted by x₁², x₁⁴ and x₁⁶."""
    x = (np.arange(_VALUES_OF_X) + 0.5) / _VALUES_OF_X
    part, node = np.modf(x**2 / _STEP)  # sharing a value between two nodes keeps its mean
    nodes = np.append(node, node + 1).astype(int)
    shares = np.append(1 - part, part) / len(x)
    values = np.tile(x, 2)
    return np.array([np.bincount(nodes, shares * values**power) for power in (0, 2, 4, 6)])


@lru_cache(maxsize=128)
def _sum_of_squares(count: int) -> Floats:
    """The distribution on the lattice of the sum of `count` squares of uniform variables."""
    if count == 0:
        return np.ones(1)
    return np.convolve(_one_square()[0], _sum_of_squares(count - 1))

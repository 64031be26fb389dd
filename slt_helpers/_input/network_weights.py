"""The checks on a network's weights and data, and the batches that it is trained on."""

import functools
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import checks, signed_labels
from .checks import Floats

MOST_UNITS = 100_000
_MOST_NUMBERS = 100_000_000  # in one table: 800 MB
_BLOCK = 50_000  # outputs of hidden units that are held at a time

_Mean = Callable[[Floats, Floats, Floats], Floats]


def require_room(numbers: int, what: str) -> None:
    if numbers > _MOST_NUMBERS:
        raise ValueError(
            f"{what} would take {numbers:,} numbers, and the limit is {_MOST_NUMBERS:,}: "
            "use fewer units, or fewer points at a time"
        )


def shape(P: int, p: int) -> tuple[int, int]:
    """The shape of the weights of P units on p inputs."""
    rows = checks.whole("P", P, 1, MOST_UNITS)
    columns = checks.whole("p", p, 1) + 2
    require_room(rows * columns, "the weights")
    return rows, columns


def read(theta: ArrayLike, X: ArrayLike) -> tuple[Floats, Floats]:
    """The weights, and X with a last column of ones."""
    theta = checks.floats("theta", theta)
    X = checks.inputs(X)
    if theta.ndim != 2 or len(theta) == 0 or theta.shape[1] != X.shape[1] + 2:
        raise ValueError(
            f"the weights have shape {theta.shape}, and X has shape {X.shape}: each unit needs a "
            f"row of {X.shape[1] + 2} weights, which are one for each input, then b, then v"
        )
    return theta, np.column_stack([X, np.ones(len(X))])


def read_sample(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """`read`, and the labels ±1."""
    X, y = signed_labels.read(X, y)
    return *read(theta, X), y


def batches(
    Z: Floats, y: Floats, batch: int | None, seed: int
) -> Callable[[], tuple[Floats, Floats]]:
    """A function that gives the points for the next step."""
    _, rng = checks.generators(seed, 2)  # the first stream gives the random start
    if batch is None or checks.whole("batch", batch, 1) >= len(y):
        return lambda: (Z, y)

    def draw() -> tuple[Floats, Floats]:
        rows = rng.integers(len(y), size=batch)
        return Z[rows], y[rows]

    return draw


def mean_in_blocks(mean: _Mean) -> _Mean:
    """A mean over the points, taken a few at a time. That bounds its memory, and is quicker."""

    @functools.wraps(mean)
    def blocked(theta: Floats, Z: Floats, y: Floats) -> Floats:
        total = np.zeros_like(theta)
        rows = max(16, _BLOCK // len(theta))
        for i in range(0, len(y), rows):
            part = y[i : i + rows]
            total += len(part) / len(y) * mean(theta, Z[i : i + rows], part)
        return total

    return blocked

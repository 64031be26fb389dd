"""The checks on a network's weights and data, and the batches that it is trained on."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from . import checks, signed_labels, sizes
from .checks import Floats

MOST_UNITS = 100_000
_MOST_NUMBERS = 100_000_000  # in one table: 800 MB
_MOST_PRODUCTS = 10**12  # of a weight and a point, in one call
_LEAST_POINTS_COUNTED = 200  # updating the weights costs about as much as this many points


def require_room(numbers: int, what: str) -> None:
    """Refuse to make a table of so many numbers for a network, if it is too large."""
    advice = "use fewer units, or fewer points at a time"
    sizes.check_at_most(_MOST_NUMBERS, numbers, f"the count of numbers in {what}", advice)


def require_short_training(steps: int, points: int, weights: int) -> None:
    """Refuse a descent that would take too long. `points` is the number that one step uses."""
    products = steps * max(points, _LEAST_POINTS_COUNTED) * weights
    advice = "use fewer steps, fewer points or fewer units"
    sizes.check_at_most(_MOST_PRODUCTS, products, "steps × points × weights", advice)


def shape(P: int, p: int) -> tuple[int, int]:
    """Return the shape of the table of weights for P units on p inputs."""
    rows = checks.whole("P", P, 1, MOST_UNITS)
    columns = checks.whole("p", p, 1) + 2
    require_room(rows * columns, "the weights")
    return rows, columns


def read(theta: ArrayLike, X: ArrayLike) -> tuple[Floats, Floats]:
    """Check that the weights fit X. Return them, and X with a last column of ones."""
    theta = checks.floats("theta", theta)
    X = checks.inputs(X)
    if theta.ndim != 2 or len(theta) == 0 or theta.shape[1] != X.shape[1] + 2:
        raise ValueError(
            f"the weights have shape {theta.shape}, and X has shape {X.shape}: each unit needs a "
            f"row of {X.shape[1] + 2} weights, which are one for each input, then b, then v"
        )
    advice = "use fewer units, or fewer points at a time"
    sizes.check_at_most(_MOST_PRODUCTS, len(X) * theta.size, "points × weights", advice)
    return theta, np.column_stack([X, np.ones(len(X))])


def read_sample(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats, Floats]:
    """Check a training sample. Return the weights, X with a column of ones, and the labels ±1."""
    X, y = signed_labels.read(X, y)
    theta, Z = read(theta, X)
    return theta, Z, y


def batch_size(batch: int | None, N: int) -> int:
    """Return the number of points that one step uses, out of N. None means all of them."""
    if batch is None:
        return N
    return min(checks.whole("batch", batch, 1), N)


def batches(Z: Floats, y: Floats, size: int, seed: int) -> Callable[[], tuple[Floats, Floats]]:
    """Return a function that draws `size` rows of Z and y, with replacement, at each call.

    If the sample has no more rows than that, the function returns the whole sample.
    """
    _, rng = checks.generators(seed, 2)  # the first stream gives the random start

    def draw_batch() -> tuple[Floats, Floats]:
        if size >= len(y):
            return Z, y
        rows = rng.integers(len(y), size=size)
        return Z.take(rows, axis=0), y[rows]

    return draw_batch

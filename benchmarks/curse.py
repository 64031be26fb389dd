"""Time the exact Figure 2.7 against a vectorised simulation that is as accurate."""

from statistics import median

import numpy as np

from slt_helpers import curse
from slt_helpers._input.checks import Floats
from slt_helpers._solvers import curse_shells

from .kernel import milliseconds

N = 1000
INPUTS = 10
ACCURACY = 5e-4


def exact() -> Floats:
    """Mean distance, MSE, squared bias and variance for each p, starting from empty caches."""
    for cache in curse_shells.shells, curse_shells._one_square, curse_shells._sum_of_squares:
        cache.cache_clear()
    errors = [curse.nearest_neighbor_error("bump", p, N) for p in range(1, INPUTS + 1)]
    return np.transpose([(e.mean_distance, e.mse, e.bias2, e.variance) for e in errors])


def simulated() -> tuple[Floats, int]:
    """The same table, from enough trials that two standard errors are within ACCURACY.

    It is as quick as we could make it: single precision, blocks that fit the processor's
    cache, and one sample for all ten values of p.
    """
    rng = np.random.default_rng(0)
    blocks = []
    while True:
        for _ in range(2000):
            squares = rng.random((INPUTS, 20, N), np.float32) ** 2
            for p in range(1, INPUTS):
                squares[p] += squares[p - 1]
            blocks.append(squares.min(axis=2))
        nearest = np.hstack(blocks, dtype=float)
        distance = np.sqrt(nearest)
        error = np.expm1(-8 * nearest)
        bias = error.mean(axis=1, keepdims=True)
        # Each estimate is, to first order, the mean of one of these.
        terms = np.array([distance, error**2, bias * (2 * error - bias), (error - bias) ** 2])
        if 2 * terms.std(axis=2).max() <= ACCURACY * np.sqrt(nearest.shape[1]):
            return terms.mean(axis=2), nearest.shape[1]


def measure() -> tuple[float, float, int, float]:
    """Milliseconds for each way, the number of trials, and the largest difference in results."""
    runs: list[tuple[Floats, int]] = []
    slow = milliseconds(lambda: runs.append(simulated()))
    ((table, trials),) = runs
    quick = median(milliseconds(exact) for _ in range(5))
    return quick, slow, trials, float(np.abs(table - exact()).max())

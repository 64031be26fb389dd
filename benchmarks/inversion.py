"""Time 100,000 Chernoff bounds at once against a loop of SciPy root finders."""

from math import log
from statistics import median

import numpy as np
from scipy.optimize import brentq

from slt_helpers import bounds

from .kernel import milliseconds


def _one(errors: int, n: int) -> float:
    """Written with plain floats, which is the quickest that the loop can be."""
    q = errors / n
    allowed = log(20) / n

    def excess(r: float) -> float:
        return q * log(q / r) + (1 - q) * log((1 - q) / (1 - r)) - allowed

    return brentq(excess, q, 1 - 1e-15, xtol=1e-15)


def measure() -> tuple[float, float, float]:
    """Milliseconds for each way, and the largest relative difference in their results."""
    rng = np.random.default_rng(0)
    looped = []
    n = np.rint(10 ** rng.uniform(1, 6, 100_000)).astype(int)
    errors = rng.integers(1, n)
    slow = milliseconds(lambda: looped.append(list(map(_one, errors.tolist(), n.tolist()))))
    quick = median(milliseconds(lambda: bounds.chernoff(errors, n)) for _ in range(5))
    return quick, slow, float(np.abs(looped[0] / bounds.chernoff(errors, n) - 1).max())

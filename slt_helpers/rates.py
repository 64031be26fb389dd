"""How fast k-NN learns, and how fast anything can (chapter 15)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binom

from . import losses
from ._input import checks, sizes
from ._input.checks import Floats
from .datasets import Mixture
from .neighbors import KNN

__all__ = ["classification_excess", "regression_excess", "slope", "two_coins"]

_MOST_POINTS = 100_000
_NEW_INPUTS_TO_CLASSIFY = 100
_NEW_INPUTS_TO_PREDICT = 50


def classification_excess(mixture: Mixture, n: int, *, samples: int = 10, seed: int = 0) -> Floats:
    """The excess risk of k-NN fitted to n points: a row a sample, and a column for each k.

    Each fit is tested at 100 new inputs, by the true probability there and not by a noisy label.
    """
    n = checks.whole("n", n, 1, _MOST_POINTS)
    samples = _check_samples(samples, n)
    (rng,) = checks.generators(seed, 1)
    rows = []
    for training_seed, test_seed in rng.integers(2**62, size=(samples, 2)):
        data = mixture.sample(n, training_seed)
        new = mixture.sample(_NEW_INPUTS_TO_CLASSIFY, test_seed).X
        eta = mixture.posterior(new)
        votes = KNN(n).fit(data.X, data.y).predict_each_k(new)
        bayes_says_1 = losses.classify(eta) == 1
        disagrees = (votes > 0.5) != bayes_says_1[:, np.newaxis]
        # To disagree with the Bayes rule at x costs |2η(x) − 1|.
        rows.append(np.abs(2 * eta - 1) @ disagrees / len(new))
    return np.array(rows, float)


def regression_excess(
    f: Callable[[Floats], ArrayLike],
    p: int,
    n: int,
    *,
    noise: float = 0.5,
    samples: int = 10,
    seed: int = 0,
) -> Floats:
    """Like `classification_excess`, under squared loss.

    The inputs are uniform on [0, 1]^p, and y = f(X) + Gaussian noise of that standard deviation.
    Each fit is tested at 50 new inputs. f takes a table of points, and gives a number for each.
    """
    p = checks.whole("p", p, 1, 100)
    n = checks.whole("n", n, 1, _MOST_POINTS)
    samples = _check_samples(samples, n)
    noise = checks.number("noise", noise)
    sizes.check_draws(samples * n * p, "use fewer samples")
    (rng,) = checks.generators(seed, 1)
    rows = []
    for _ in range(samples):
        X = rng.random((n + _NEW_INPUTS_TO_PREDICT, p))  # the first n are for training
        X, truth = checks.sample(X, f(X))
        y = checks.vector(truth)[:n] + noise * rng.standard_normal(n)
        fits = KNN(n).fit(X[:n], y).predict_each_k(X[n:])
        rows.append(np.mean((fits - truth[n:, np.newaxis]) ** 2, axis=0))
    return np.array(rows)


@checks.paired
def slope(n: ArrayLike, excess: ArrayLike) -> float:
    """The slope of the least squares line through ln(excess) against ln(n)."""
    x = np.log(checks.within("n", n, 1))
    y = np.log(checks.within("excess", excess, 1e-300))
    if x.ndim != 1 or x.shape != y.shape or len(np.unique(x)) < 2:
        raise ValueError("n and excess must be vectors of one length, with two or more sizes")
    return float(np.polyfit(x, y, 1)[0])


def two_coins(n: ArrayLike, a: float, b: float) -> Floats:
    """(1 − TV)/2: the least average error of any test between two coins, given n flips.

    The coins show heads with the chances a and b. TV is the total variation distance.
    """
    n = checks.counts("n", n)
    a = checks.between("a", a, 0, 1)
    b = checks.between("b", b, 0, 1)
    a, b = sorted([a, b])
    if a == b:
        return np.full(n.shape, 0.5)[()]
    # The best test names the coin with the greater likelihood. That is b above `cut` heads.
    per_head = np.log1p((b - a) / a)  # what a head adds to the log likelihood ratio
    per_tail = np.log1p((b - a) / (1 - b))  # what a tail takes from it
    cut = np.floor(n * per_tail / (per_head + per_tail))
    return (binom.sf(cut, n, a) + binom.cdf(cut, n, b)) / 2


def _check_samples(samples: int, n: int) -> int:
    """Return the number of samples, if a table with that many rows and n columns is allowed."""
    samples = checks.whole("samples", samples, 1, sizes.MOST_REPEATS)
    sizes.check_array("the table of risks", (samples, n), "use fewer samples")
    return samples

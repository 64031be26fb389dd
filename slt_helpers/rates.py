"""How fast k-NN learns, and how fast anything can (chapter 15)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binom

from . import losses
from ._input import checks
from ._input.checks import Floats
from .datasets import Mixture
from .neighbors import KNN

__all__ = ["classification_excess", "regression_excess", "slope", "two_coins"]


def classification_excess(mixture: Mixture, n: int, *, samples: int = 10, seed: int = 0) -> Floats:
    """The excess risk of k-NN fitted to n points: a row a sample, and a column for each k.

    Each fit is judged at 100 new inputs, by the true probability there and not by a noisy label.
    """
    n = checks.whole("n", n, 1, 100_000)
    (rng,) = checks.generators(seed, 1)
    rows = []
    for first, second in rng.integers(2**62, size=(checks.whole("samples", samples, 1), 2)):
        data = mixture.sample(n, first)
        new = mixture.sample(100, second).X
        eta = mixture.posterior(new)
        votes = KNN(n).fit(data.X, data.y).predict_each_k(new)
        wrong = (votes > 0.5) != losses.classify(eta).astype(bool)[:, np.newaxis]
        rows.append(np.abs(2 * eta - 1) @ wrong / len(new))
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
    Each fit is judged at 50 new inputs. f takes a table of points, and gives a number for each.
    """
    p = checks.whole("p", p, 1, 100)
    n = checks.whole("n", n, 1, 100_000)
    (rng,) = checks.generators(seed, 1)
    rows = []
    for _ in range(checks.whole("samples", samples, 1)):
        X = rng.random((n + 50, p))
        X, truth = checks.sample(X, f(X))
        y = checks.vector(truth)[:n] + checks.number("noise", noise) * rng.standard_normal(n)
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
    """(1 − TV)/2: the least average error of any test between two coins, given n flips."""
    n = checks.counts("n", n)
    a, b = sorted([checks.between("a", a, 0, 1), checks.between("b", b, 0, 1)])
    if a == b:
        return 0.5 + 0 * n
    # The best test says b when that is the likelier, which is for more heads than the cut.
    per_head = np.log1p((b - a) / a)
    per_tail = np.log1p((b - a) / (1 - b))  # log ratios
    cut = np.floor(n * per_tail / (per_head + per_tail))
    return (binom.sf(cut, n, a) + binom.cdf(cut, n, b)) / 2

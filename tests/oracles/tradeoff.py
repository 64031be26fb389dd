"""Oracles for bias and variance."""

import numpy as np
from numpy.polynomial import Legendre
from scipy import stats
from scipy.integrate import quad

from .datasets import GRID, excess, truth


def many_fits(k, N, sigma):
    x = (np.arange(N) + 0.5) / N
    ranked = truth(x)[np.abs(GRID[:, None] - x).argsort(axis=1)]
    bias2 = [excess(ranked[:, :j].mean(axis=1)) for j in range(1, min(N, 50) + 1)]
    total = [b + sigma**2 / j for j, b in enumerate(bias2, 1)]
    numbers = {"bias2": bias2[k - 1], "variance": sigma**2 / k, "excess": total[k - 1]}
    return numbers | {"best_k": np.argmin(total) + 1}, None


def complexity(degree, N, sigma):
    x = (np.arange(N) + 0.5) / N
    Y = truth(x)[:, None] + sigma * np.random.default_rng(0).standard_normal((N, 100))
    fits = [np.polynomial.legendre.legfit(2 * x - 1, Y, d) for d in range(21)]
    test = [sigma**2 + excess(np.polynomial.legendre.legval(2 * GRID - 1, c)).mean() for c in fits]
    training = np.mean(
        [(Legendre(c, [0, 1])(x) - y) ** 2 for c, y in zip(fits[degree].T, Y.T, strict=True)]
    )
    numbers = {"training_error": training, "test_error": test[degree]}
    return numbers | {"best_degree": np.argmin(test)}, None


def variance_helps(sd, mean):
    law = stats.norm(mean, sd)
    squared = quad(lambda u: (law.ppf(u) - 0.8) ** 2, 0, 1)[0]
    return {"squared_error": squared, "risk": 0.8 * law.cdf(0.5) + 0.2 * law.sf(0.5)}, None

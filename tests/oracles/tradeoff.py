"""Oracles for bias and variance."""

import numpy as np
from numpy.polynomial.legendre import legfit, legval
from scipy import stats
from scipy.integrate import quad

from .datasets import GRID, excess, truth


def samples(N, sigma, count):
    """Evenly spaced inputs, and a column of responses for each draw of the noise."""
    x = (np.arange(N) + 0.5) / N
    return x, truth(x)[:, None] + sigma * np.random.default_rng(0).standard_normal((N, count))


def knn_squared_bias(N):
    """For k = 1, 2, ... up to 50."""
    x = (np.arange(N) + 0.5) / N
    ranked = truth(x)[np.abs(GRID[:, None] - x).argsort(axis=1)]
    return np.array([excess(ranked[:, :k].mean(axis=1)) for k in range(1, min(N, 50) + 1)])


def many_fits(k, N, sigma):
    bias2 = knn_squared_bias(N)
    total = [b + sigma**2 / j for j, b in enumerate(bias2, 1)]
    numbers = {"bias2": bias2[k - 1], "variance": sigma**2 / k, "excess": total[k - 1]}
    return numbers | {"best_k": np.argmin(total) + 1}, None


def polynomial_errors(N, sigma):
    """Training and test errors, with a row for each degree and a column for each sample."""
    (x, Y), training, test = samples(N, sigma, 100), [], []
    for degree in range(21):
        coefficients = legfit(2 * x - 1, Y, degree)
        training.append(np.mean((legval(2 * x - 1, coefficients) - Y.T) ** 2, axis=1))
        test.append(sigma**2 + excess(legval(2 * GRID - 1, coefficients)))
    return np.array(training), np.array(test)


def complexity(degree, N, sigma):
    training, test = np.mean(polynomial_errors(N, sigma), axis=2)
    numbers = {"training_error": training[degree], "test_error": test[degree]}
    return numbers | {"best_degree": np.argmin(test)}, None


def variance_helps(sd, mean):
    law = stats.norm(mean, sd)
    squared = quad(lambda u: (law.ppf(u) - 0.8) ** 2, 0, 1)[0]
    return {"squared_error": squared, "risk": 0.8 * law.cdf(0.5) + 0.2 * law.sf(0.5)}, None

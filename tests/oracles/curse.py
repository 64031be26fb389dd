"""Oracles for the curse of dimensionality."""

import math
from functools import cache

import numpy as np
from pytest import approx
from scipy import stats

from slt_helpers import curse

TARGETS = {
    "bump": lambda X: np.exp(-8 * np.sum(X**2, axis=-1)),
    "cubic": lambda X: (X[..., 0] + 1) ** 3 / 2,
    "linear": lambda X: X[..., 0],
}


@cache
def nearest_points(N, most):
    """For each p up to `most`, the point nearest to the origin in each of 10,000 samples."""
    X = np.random.default_rng(4).uniform(-1, 1, (10_000, N, most))
    nearest = np.cumsum(X**2, axis=2).argmin(axis=1)
    return [X[np.arange(len(X)), nearest[:, p - 1], :p] for p in range(1, most + 1)]


def simulated_nearest_neighbor(target, N, most):
    """The squared bias and the variance of 1-NN at the origin, for each p up to `most`."""
    f, bias2, variance = TARGETS[target], [], []
    for p, X in enumerate(nearest_points(N, most), 1):
        # A point is as likely with its inputs rotated or its sign changed, so use those too.
        fits = np.array([f(sign * np.roll(X, j, axis=1)) for j in range(p) for sign in (1, -1)])
        bias2.append((fits.mean() - f(np.zeros(p))) ** 2)
        variance.append(fits.var())
    return np.array(bias2), np.array(variance)


def subcube(p, r):
    return {"side": math.exp(math.log(r) / p)}, None


def distances_in_cube(p, N, seed):
    X = np.random.default_rng(seed).uniform(-1, 1, (N + 1, 200))[:, :p]
    return np.linalg.norm(X[1:] - X[0], axis=1)


def distances(p, N, seed):
    apart = distances_in_cube(p, N, seed)
    median = stats.beta(1, N).median() ** (1 / p)
    return {"median_distance": median, "nearest_over_farthest": apart.min() / apart.max()}, None


def nearest_neighbor(target):
    # tests/topics/test_curse.py checks the quadrature. This checks which of its numbers is shown.
    return lambda p, N, seed: (vars(curse.nearest_neighbor_error(target, p, N)), None)


def error_ratio(p, N, sigma, target):
    rng, designs = np.random.default_rng(9), 200_000 // N + 100
    X = rng.uniform(-1, 1, (designs, N, p))
    f = curse.target_values(target, X.reshape(-1, p)).reshape(designs, N)
    f0 = curse.target_values(target, np.zeros((1, p)))
    ell = np.linalg.pinv(np.dstack([np.ones((designs, N)), X]))[:, 0]
    line = sigma**2 * (1 + np.sum(ell**2) / designs) + np.mean((np.sum(ell * f, axis=1) - f0) ** 2)
    nearest = 2 * sigma**2 + curse.nearest_neighbor_error(target, p, N).mse
    return {
        "nearest_neighbor": nearest,
        "least_squares": approx(line, rel=0.015),
        "ratio": approx(nearest / line, rel=0.015),
    }, None

"""Oracles for the curse of dimensionality."""

import math

import numpy as np
from pytest import approx
from scipy import stats

from slt_helpers import curse


def subcube(p, r):
    return {"side": math.exp(math.log(r) / p)}, None


def distances(p, N, seed):
    X = np.random.default_rng(seed).uniform(-1, 1, (N + 1, 200))[:, :p]
    apart = np.linalg.norm(X[1:] - X[0], axis=1)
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

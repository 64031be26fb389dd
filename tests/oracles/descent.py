"""Oracles for double descent."""

import math
from functools import cache

import numpy as np
from sklearn import linear_model
from sklearn.datasets import load_digits

from slt_helpers import datasets, descent

from .datasets import GRID, excess


def threshold(P, N, sigma, ridge, features, seed):
    (x, y), power = datasets.chirp(N, seed, sigma), {"j": 1, "²": 2, ")": 0}[features[-1]]
    Z = np.cos(np.pi * np.outer(np.append(x, GRID), range(P))) / np.maximum(range(P), 1) ** power
    beta = np.linalg.lstsq(np.vstack([Z[:N], ridge**0.5 * np.eye(P)]), np.pad(y, (0, P)))[0]
    training = np.mean((Z[:N] @ beta - y) ** 2)
    return {
        "training_error": training,
        "excess": excess(Z[N:] @ beta),
        "norm": math.hypot(*beta),
    }, None


@cache
def digit_fit(P, N, ridge, wrong):
    (X, y), rng = load_digits(return_X_y=True), np.random.default_rng(0)
    order, spoilt, shift = rng.permutation(1797), rng.random(400) < wrong, rng.integers(1, 10, 400)
    Z, y = descent.fourier_features(X[order] / 16, P, length=3, seed=0) / P**0.5, y[order]
    Y = np.eye(10)[(y[:400] + spoilt * shift) % 10][:N]
    if ridge:
        beta = linear_model.Ridge(ridge, fit_intercept=False).fit(Z[:N], Y).coef_.T
    else:
        beta = np.linalg.lstsq(Z[:N], Y)[0]
    missed = (Z @ beta).argmax(axis=1) != y
    return missed[400:797].mean(), {
        "test_error": missed[797:].mean(),
        "training_error": np.sum((Z[:N] @ beta - Y) ** 2) / N,
        "norm": np.linalg.norm(beta),
        "singular_value": np.linalg.norm(Z[:N], -2),
    }


def digits(P, N, ridge, wrong):
    tried = [digit_fit(P, N, each, wrong) for each in (10, 1, 0.1, 0.01, 1e-3, 1e-4, 1e-6, 0)]
    tuned = min(tried, key=lambda fit: fit[0])[1]["test_error"]
    return digit_fit(P, N, ridge, wrong)[1] | {"tuned": tuned}, None


def gaussian(p, N, sigma, signal):
    squares = np.arange(1.0, 101) ** (0 if signal == "spread evenly" else -2)

    def formula(p):
        a = squares[:p].sum() / squares.sum()
        b = 1 - a + sigma**2
        if p <= N - 2:
            return b * (1 + p / (N - p - 1))
        return a * (1 - N / p) + b * (1 + N / (p - N - 1)) if p >= N + 2 else np.inf

    return {"exact_risk": formula(p), "best_p": min(range(101), key=formula)}, None

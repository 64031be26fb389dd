"""Oracles for double descent."""

import math
from functools import cache, lru_cache

import numpy as np
from sklearn import linear_model
from sklearn.datasets import load_digits

from slt_helpers import datasets, descent

from .datasets import GRID, excess


def cosine_fit(P, N, sigma, ridge, features, seed):
    """The coefficients, and the fit as a function."""
    (x, y), power = datasets.chirp(N, seed, sigma), {"j": 1, "²": 2, ")": 0}[features[-1]]

    def expand(x):
        return np.cos(np.pi * np.outer(x, range(P))) / np.maximum(range(P), 1) ** power

    beta = np.linalg.lstsq(np.vstack([expand(x), ridge**0.5 * np.eye(P)]), np.pad(y, (0, P)))[0]
    return beta, lambda x: expand(x) @ beta


def threshold(P, N, sigma, ridge, features, seed):
    x, y = datasets.chirp(N, seed, sigma)
    beta, fit = cosine_fit(P, N, sigma, ridge, features, seed)
    return {
        "training_error": np.mean((fit(x) - y) ** 2),
        "excess": excess(fit(GRID)),
        "norm": math.hypot(*beta),
    }, None


@cache
def pictures():
    return load_digits(return_X_y=True)


@lru_cache(maxsize=1)
def digit_features(P):
    return descent.fourier_features(pictures()[0] / 16, P, length=3, seed=0) / P**0.5


@cache
def digit_fit(P, N, ridge, wrong):
    rng = np.random.default_rng(0)
    order, spoilt, shift = rng.permutation(1797), rng.random(400) < wrong, rng.integers(1, 10, 400)
    Z, y = digit_features(P), pictures()[1][order]
    seen, Y = Z[order[:N]], np.eye(10)[(y[:400] + spoilt * shift) % 10][:N]
    if ridge:
        beta = linear_model.Ridge(ridge, fit_intercept=False).fit(seen, Y).coef_.T
    else:
        beta = np.linalg.lstsq(seen, Y)[0]
    missed = (Z @ beta).argmax(axis=1)[order] != y
    return missed[400:797].mean(), {
        "test_error": missed[797:].mean(),
        "training_error": np.sum((seen @ beta - Y) ** 2) / N,
        "norm": np.linalg.norm(beta),
    }


def digits(P, N, ridge, wrong):
    tried = [digit_fit(P, N, each, wrong) for each in (10, 1, 0.1, 0.01, 1e-3, 1e-4, 1e-6, 0)]
    tuned = min(tried, key=lambda fit: fit[0])[1]["test_error"]
    singular = np.linalg.norm(digit_features(P)[np.random.default_rng(0).permutation(1797)[:N]], -2)
    return digit_fit(P, N, ridge, wrong)[1] | {"tuned": tuned, "singular_value": singular}, None


def seen_and_unseen(p, sigma, signal):
    """The variance of y that the first p inputs explain, and the rest of it."""
    squares = np.arange(1.0, 101) ** (0 if signal == "spread evenly" else -2)
    seen = squares[:p].sum() / squares.sum()
    return seen, 1 - seen + sigma**2


def gaussian_risk(p, N, sigma, signal):
    a, b = seen_and_unseen(p, sigma, signal)
    if p <= N - 2:
        return b * (1 + p / (N - p - 1))
    return a * (1 - N / p) + b * (1 + N / (p - N - 1)) if p >= N + 2 else np.inf


def gaussian(p, N, sigma, signal):
    risks = [gaussian_risk(each, N, sigma, signal) for each in range(101)]
    return {"exact_risk": risks[p], "best_p": np.argmin(risks)}, None

"""Oracles for losses and the Bayes rule."""

import numpy as np
from pytest import approx
from scipy.optimize import minimize_scalar
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor

from slt_helpers import datasets

from .datasets import BAYES_ERROR, densities, lattice
from .neighbors import knn


def best_constant(q, outlier):
    y = np.array([1, 2, 3, 5, 6, outlier])

    def loss(c):
        return np.sum(np.abs(y - c) ** q)

    if q > 1:
        best = [minimize_scalar(loss).x]
    else:
        best = [c for c in np.arange(2500) / 100 if loss(c) < min(map(loss, y)) + 1e-9]
    return {"lowest_best": best[0], "highest_best": best[-1], "mean": y.mean()}, None


def bayes(prior, cost):
    def rule(X):
        g0, g1 = densities(X)
        return cost * prior * g1 > (1 - prior) * g0

    X, g0, g1 = lattice()
    alarms, misses = g0[rule(X)].sum(), g1[~rule(X)].sum()
    numbers = {
        "error_rate": (1 - prior) * alarms + prior * misses,
        "risk": (1 - prior) * alarms + cost * prior * misses,
        "false_alarm_rate": alarms,
        "miss_rate": misses,
    }
    close = {name: approx(value, abs=0.003) for name, value in numbers.items()}
    return close | {"threshold": 1 / (1 + cost)}, rule


def bayes_and_knn(k, N, seed):
    numbers, rule = knn(k, N, seed=seed)
    excess = approx(numbers["risk"].expected - 0.2076, abs=0.003)
    return {"risk": numbers["risk"], "bayes_error": BAYES_ERROR, "excess": excess}, rule


def two_aims(N, k, seed):
    X, y = datasets.wave(N, seed)
    x = np.linspace(0, 1, 20_001)
    models = {"least_squares_excess": LinearRegression(), "knn_excess": KNeighborsRegressor(k)}
    fits = {name: model.fit(X[:, None], y).predict(x[:, None]) for name, model in models.items()}
    excess = {name: np.mean((fit - np.sin(2 * np.pi * x)) ** 2) for name, fit in fits.items()}
    return {name: approx(value, rel=0.05) for name, value in excess.items()}, None

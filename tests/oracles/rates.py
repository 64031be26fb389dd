"""Oracles for rates of convergence."""

import numpy as np
from pytest import approx
from scipy import stats
from sklearn.neighbors import KNeighborsRegressor

from slt_helpers import neighbors

from .bounds import kl
from .datasets import BOOK, densities


def consistency(alpha, N):
    k, risks = round(N**alpha), []
    for seed in range(100 if N < 100 else 10):
        data, new = BOOK.mixture.sample(N, seed), BOOK.mixture.sample(600, 500 + seed).X
        said = (
            np.full(600, data.y.mean())
            if k == N
            else KNeighborsRegressor(k).fit(data.X, data.y).predict(new)
        )
        g0, g1 = densities(new)
        risks.append(np.mean(np.where(said > 0.5, g0, g1) / (g0 + g1)))
    return {"k": k, "risk": approx(np.mean(risks), abs=0.02)}, None


def rates_of_knn(alpha, p, target):
    rng, sizes, ours, least = np.random.default_rng(5), 32 * 4 ** np.arange(5), [], []
    for N in sizes:
        frequency, total = (N / 2) ** (1 / (p + 2)) if target.startswith("hard") else 1, 0
        for X in rng.random((12, N + 30, p)):
            f = np.cos(2 * np.pi * frequency * X[:, 0]) / frequency
            means = neighbors.KNN(int(N)).fit(X[:N], f[:N]).predict_each_k(X[N:])
            total = total + np.mean((means - f[N:, None]) ** 2, axis=0) + 0.25 / np.arange(1, N + 1)
        ours.append(total[round(N**alpha) - 1])
        least.append(total.min())
    slopes = [
        approx(stats.linregress(np.log([sizes, y])[0], np.log(y)).slope, abs=0.09)
        for y in (ours, least)
    ]
    return {"slope": slopes[0], "best_slope": slopes[1], "minimax_slope": -2 / (p + 2)}, None


def two_coins(N, gap):
    overlap = stats.binom.pmf(np.arange(N + 1), N, [[0.5 - gap], [0.5 + gap]]).min(axis=0).sum()
    return {
        "least_error": overlap / 2,
        "lower_bound": np.exp(-N * kl(0.5 - gap, 0.5 + gap)) / 4,
    }, None

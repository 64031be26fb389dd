"""Oracles for bases and kernels."""

import numpy as np
from scipy import stats
from sklearn.neighbors import KernelDensity, KNeighborsRegressor

from slt_helpers import datasets, smoothing

from .datasets import GRID, excess, truth


def basis_fit(P, basis, N, seed):
    x, y = datasets.chirp(N, seed)
    H, on_grid = (smoothing.expand(at, basis, P) for at in (x, GRID))
    beta = np.linalg.lstsq(H, y)[0]
    return {"training_error": np.mean((H @ beta - y) ** 2), "excess": excess(on_grid @ beta)}, None


def surface(view, basis, size, N):
    X, y = datasets.hills(N, 0)
    middles = (np.mgrid[:20, :20].reshape(2, -1).T + 0.5) / 20
    beta, (rss,), rank, _ = np.linalg.lstsq(smoothing.expand(X, basis, size), y)
    error = smoothing.expand(middles, basis, size) @ beta - datasets.hills_mean(middles)
    return {"features": rank, "rss": rss, "excess": np.mean(error**2)}, None


def kernel_curves(bandwidth, N, seed):
    """The sample, and on GRID the true density, its estimate and the regression."""
    draws = np.random.default_rng(seed).standard_normal((N, 2))
    x = np.resize([0.3, 0.75], N) + np.resize([0.12, 0.06], N) * draws[:, 0]
    density = (stats.norm.pdf(GRID, 0.3, 0.12) + stats.norm.pdf(GRID, 0.75, 0.06)) / 2
    guess = np.exp(KernelDensity(bandwidth=bandwidth).fit(x[:, None]).score_samples(GRID[:, None]))

    def gaussian(d):
        return np.exp((d[:, :1] ** 2 - d**2) / (2 * bandwidth**2))

    y = truth(x) + 0.3 * draws[:, 1]
    model = KNeighborsRegressor(N, weights=gaussian).fit(x[:, None], y)
    return x, y, density, guess, model.predict(GRID[:, None])


def kernels(bandwidth, N, seed):
    _, _, density, guess, fit = kernel_curves(bandwidth, N, seed)
    error = (fit - truth(GRID)) ** 2
    return {
        "density_error": np.mean((guess - density) ** 2),
        "excess": error @ density / density.sum(),
    }, None

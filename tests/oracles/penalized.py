"""Oracles for penalised fits."""

import numpy as np
from pytest import approx
from scipy.interpolate import make_smoothing_spline
from sklearn import linear_model
from sklearn.metrics.pairwise import rbf_kernel

from slt_helpers import datasets

from .datasets import BOOK, GRID, densities, excess, risk


def penalized_fit(penalty, method, x, y):
    """The fit at x, and on GRID."""
    at, N = np.append(x, GRID), len(x)
    if method == "smoothing spline":
        spline, inside = (
            make_smoothing_spline(np.sort(x), y[x.argsort()], lam=penalty),
            at.clip(x.min(), x.max()),
        )
        fit = spline(inside) + (at - inside) * spline.derivative()(inside)
    else:
        H = np.cos(np.pi * np.outer(at, np.arange(1, 41)))
        model = linear_model.Ridge(penalty, solver="svd")
        if method == "lasso":
            model = linear_model.Lasso(penalty / (2 * N), tol=1e-12, max_iter=10**7)
        fit = model.fit(H[:N], y).predict(H)
    return fit[:N], fit[N:]


def penalties(penalty, method, N, seed):
    x, y = datasets.chirp(N, seed)
    fitted, fit = penalized_fit(penalty, method, x, y)
    numbers = {"training_error": np.mean((fitted - y) ** 2), "excess": excess(fit)}
    return {name: approx(value, rel=1e-4) for name, value in numbers.items()}, None


def log_odds(penalty, size, N):
    """The fitted log odds of class 1, as a function of the points."""
    centres = np.mgrid[0 : 1 : size * 1j, 0 : 1 : size * 1j].reshape(2, -1).T

    def features(X):
        return rbf_kernel((X - [-3.2, -2.55]) / [8.05, 6.35], centres, gamma=size**2 / 2)

    data = datasets.esl_mixture(N)
    model = linear_model.LogisticRegression(
        C=1 / (2 * penalty), solver="newton-cholesky", tol=1e-10
    )
    model.fit(features(data.X), data.y)
    return lambda X: model.decision_function(features(X))


def logistic_map(penalty, size, N):
    fit, new = log_odds(penalty, size, N), BOOK.mixture.sample(400, seed=1000).X
    odds, g = fit(new), np.transpose(densities(new))
    entropy = np.mean(np.sum(g * np.logaddexp(0, np.outer(odds, [1, -1])), axis=1) / g.sum(axis=1))

    def rule(X):
        return fit(X) > 0

    return {"risk": approx(risk(rule), abs=0.003), "cross_entropy": approx(entropy, rel=1e-4)}, rule

"""Oracles for least squares."""

import numpy as np
from pytest import approx
from scipy import stats
from sklearn.linear_model import LinearRegression

from slt_helpers import datasets

from .datasets import judged


def least_squares(N, threshold, seed):
    data = datasets.esl_mixture(N, seed)
    model = LinearRegression().fit(data.X, data.y)

    def rule(X):
        return model.predict(X) > threshold

    betas = {f"beta_{j}": beta for j, beta in enumerate([model.intercept_, *model.coef_])}
    return betas | judged(rule, data), rule


def projection(intercept, slope, view):
    rss = sum((y - intercept - slope * x) ** 2 for x, y in [(0, 2), (1, 0), (2, 4)])
    return {"rss": rss, "least_rss": 6, "excess": rss - 6}, None


def collinear(angle):
    # Theory: the errors have covariances H and (XᵀX)⁻¹, and 60 draws come within a fifth of that.
    rank = 2 if angle else 1
    slope_error = 1 / np.sqrt(12) / np.sin(np.radians(angle)) if angle else np.sqrt(1 + 1 / 48)
    return {
        "rank": rank,
        "fit_error": approx(np.sqrt(rank / 24), rel=0.2),
        "slope_error": approx(slope_error, rel=0.2),
    }, None


def thirteen_points(x, y):
    xs = np.linspace(0, 4, 12)
    ys = np.append(1 + xs / 2 + 0.3 * np.random.default_rng(1).standard_normal(12), y)
    return np.append(xs, x), ys


def outlier(x, y):
    xs, ys = thirteen_points(x, y)
    slope, intercept = np.polyfit(xs, ys, 1)
    leverage = (1 + (x - xs.mean()) ** 2 / xs.var()) / 13
    return {"slope": slope, "leverage": leverage, "residual": y - intercept - slope * x}, None


def weights(x0, N, k):
    x = np.random.default_rng(0).uniform(-1, 1, N)
    gain = (1 + (x0 - x.mean()) ** 2 / x.var()) / N
    return {"least_squares_gain": gain, "knn_gain": 1 / k}, None


def price(p, N):
    exact = 1 + p * stats.invgamma((N - p + 1) / 2, scale=0.5).mean()  # p / χ² with N − p + 1
    return {"exact_risk": exact, "approximation": 1 + p / N}, None

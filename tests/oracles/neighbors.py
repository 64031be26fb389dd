"""Oracles for k nearest neighbours."""

from fractions import Fraction

import numpy as np
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsRegressor

from slt_helpers import datasets

from .datasets import BAYES_ERROR, BOOK, judged, risk
from .linear import least_squares


def knn_model(X, y, k, metric="euclidean"):
    if metric == "mahalanobis":
        white = np.linalg.cholesky(np.linalg.inv(np.cov(X.T)))
        model, to = KNeighborsRegressor(k), lambda Z: Z @ white
    else:
        model, to = KNeighborsRegressor(k, metric=metric.replace("max", "chebyshev")), np.asarray
    return model.fit(to(X), y), to


def error_for_each_k(X, y, at, labels, threshold, metric, skip=0):
    """By sorting all distances. With skip=1 at the sample's own points, each is left out."""
    ranked = y[cdist(at, X, metric).argsort(axis=1)[:, skip:]]
    averages = ranked.cumsum(axis=1) / np.arange(1, ranked.shape[1] + 1)
    return np.mean((averages > threshold) != labels[:, None], axis=0)


def knn(k, N=200, threshold=0.5, seed=0, metric="euclidean"):
    data = datasets.esl_mixture(N, seed)
    model, to = knn_model(data.X, data.y, k, metric)

    def rule(X):
        return model.predict(to(X)) > threshold

    return judged(rule, data), rule


def explorer(k, N, threshold, metric, seed):
    test = BOOK.mixture.sample(10_000, seed=1000)
    numbers, rule = knn(k, N, threshold, seed, metric)
    line_numbers, line = least_squares(N, threshold, seed)
    return numbers | {
        "test_error": np.mean(rule(test.X) != test.y),
        "bayes_error": BAYES_ERROR,
        "least_squares_training_error": line_numbers["training_error"],
        "least_squares_test_error": np.mean(line(test.X) != test.y),
    }, rule


def fifty_test_errors(m):
    new = BOOK.mixture.sample(100_000, seed=2000)
    X, y = new.X.reshape(50, -1, 2)[:, :m].reshape(-1, 2), new.y.reshape(50, -1)[:, :m]
    return np.mean(knn(15)[1](X).reshape(50, m) != y, axis=1)


def luck(m):
    errors = fifty_test_errors(m)
    return {
        "risk": approx(0.2499, abs=1e-3),
        "lowest": errors.min(),
        "highest": errors.max(),
        "sd": approx(np.sqrt(0.25 * 0.75 / m), rel=1e-3),
    }, None


def shared_vote(X, y, k, x):
    """The k-NN average at one place, filling the places group by group of equally far points."""
    distance, places, total = np.round(np.hypot(*(X - x).T), 9), k, 0
    for each in np.unique(distance):
        group = y[distance == each]
        taken = min(places, len(group))
        places, total = places - taken, total + Fraction(taken * int(group.sum()), len(group))
    return total / k


def your_points(k, points):
    X, y = points
    training = [shared_vote(X, y, k, x) > 0.5 for x in X]
    left_out = [
        shared_vote(np.delete(X, i, 0), np.delete(y, i), k, x) > 0.5 for i, x in enumerate(X)
    ]
    model, _ = knn_model(X, y, k)
    return {
        "training_error": np.mean(training != y),
        "leave_one_out_error": np.mean(left_out != y),
    }, lambda at: model.predict(at) > 0.5


def neighbourhoods(metric, stretch, k, x1=1, x2=0.5):
    units = np.array([1, stretch])
    model, to = knn_model(BOOK.X * units, BOOK.y, k, metric)
    query = to([[x1, x2]] * units)

    def rule(X):
        return model.predict(to(X * units)) > 0.5

    return {
        "average": model.predict(query)[0],
        "radius": model.kneighbors(query)[0].max(),
        "risk": approx(risk(rule), abs=0.003),
    }, rule

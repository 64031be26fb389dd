"""Oracles for the mixture and the chirp."""

from functools import cache

import numpy as np
from pytest import approx
from scipy.stats import multivariate_normal

from slt_helpers import datasets

BOOK = datasets.esl_mixture()


BAYES_ERROR = approx(0.2076, abs=1e-4)


GRID = (np.arange(512) + 0.5) / 512


def densities(X):
    each = np.array([multivariate_normal(c, 1 / 5).pdf(X) for c in BOOK.mixture.centres])
    return each[:10].mean(axis=0), each[10:].mean(axis=0)


def posterior(X):
    g0, g1 = densities(X)
    return g1 / (g0 + g1)


@cache
def lattice():
    """Points in steps of 0.04 wherever the mixture has mass, and each class's mass at them."""
    X = np.mgrid[-4:5.6:0.04, -3.4:4.6:0.04].reshape(2, -1).T
    g0, g1 = densities(X)
    keep = g0 + g1 > 1e-4
    return X[keep], g0[keep] * 0.04**2, g1[keep] * 0.04**2


def risk(rule):
    X, g0, g1 = lattice()
    return np.where(rule(X), g0, g1).sum() / 2


def judged(rule, data):
    training_error = np.mean(rule(data.X) != data.y)
    return {"training_error": training_error, "risk": approx(risk(rule), abs=0.003)}


def truth(x):
    return np.sin(3 * np.pi * x**2)


def excess(fit):
    return np.mean((fit - truth(GRID)) ** 2, axis=-1)


def labels(N):
    return {"in_class_1": np.count_nonzero(datasets.esl_mixture(N).y)}, None

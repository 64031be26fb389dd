"""How the cost of three jobs grows, beside scikit-learn doing the same."""

import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsRegressor

from slt_helpers import datasets, neighbors, penalized

from .kernel import milliseconds


def _medians(*works: Callable[[], object]) -> list[float]:
    """Milliseconds for each, over five rounds in which they take turns."""
    return np.median([[milliseconds(work) for work in works] for _ in range(5)], axis=0).tolist()


def _fit_and_predict(learner: Any, X: Any, y: Any, new: Any) -> None:
    learner.fit(X, y).predict(new)


def neighbours(digits: int) -> list[float]:
    """Our time and scikit-learn's, to fit 100,000 points of the mixture and predict as many."""
    data, new = (datasets.esl_mixture(100_000, seed) for seed in (1, 2))
    job = data.X.round(digits), data.y, new.X.round(digits)
    learners = neighbors.KNN(15), KNeighborsRegressor(15)
    return _medians(*(partial(_fit_and_predict, each, *job) for each in learners))


def logistic() -> list[list[float]]:
    """For ours and then scikit-learn's, at one penalty: the time with 200 and 2,000 inputs."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((200, 2000))
    y = rng.integers(2, size=200)
    return [
        _medians(partial(learner.fit, X[:, :200], y), partial(learner.fit, X, y))
        for learner in (penalized.Logistic(1), LogisticRegression(C=0.5, tol=1e-10, max_iter=1000))
    ]


def posterior() -> tuple[float, float]:
    """The most megabytes held at once by ours, and by scikit-learn's mixture of 20 Gaussians."""
    data = datasets.esl_mixture(1_000_000)
    theirs = GaussianMixture(20, covariance_type="spherical", random_state=0).fit(data.X[:2000])

    def peak(work: Callable[[Any], object]) -> float:
        tracemalloc.start()
        work(data.X)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most / 1e6

    return peak(data.mixture.posterior), peak(theirs.predict_proba)

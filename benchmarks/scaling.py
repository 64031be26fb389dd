"""The cost of large fits, beside scikit-learn doing the same jobs."""

import tracemalloc
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVC

from slt_helpers import datasets, kernels, neighbors, penalized, svm

from .kernel import milliseconds


def _medians(*works: Callable[[], object]) -> list[float]:
    """The median milliseconds of each job, over five rounds in which they take turns."""
    rounds = []
    for _ in range(5):
        rounds.append([milliseconds(work) for work in works])
    return np.median(rounds, axis=0).tolist()


def _fit_and_predict(learner: Any, X: Any, y: Any, new: Any) -> None:
    learner.fit(X, y).predict(new)


def neighbours(digits: int) -> list[float]:
    """Our time and scikit-learn's, to fit 100,000 points of the mixture and predict as many."""
    data = datasets.esl_mixture(100_000, seed=1)
    X = data.X.round(digits)
    new = datasets.esl_mixture(100_000, seed=2).X.round(digits)
    return _medians(
        partial(_fit_and_predict, neighbors.KNN(15), X, data.y, new),
        partial(_fit_and_predict, KNeighborsRegressor(15), X, data.y, new),
    )


def _fit_times(ours: Any, theirs: Any, X: Any, y: Any) -> list[float]:
    return _medians(partial(ours.fit, X, y), partial(theirs.fit, X, y))


def svm_on_digits() -> list[float]:
    """Our time and scikit-learn's, to fit a Gaussian kernel of bandwidth 3 to the ten digits."""
    X, y = datasets.digits()
    return _fit_times(svm.SVM(1, "gaussian", 3), SVC(gamma=1 / 18), X, y)


def svm_on_mixture() -> list[float]:
    """Our time and scikit-learn's, to fit a Gaussian kernel to 3,000 points of the mixture."""
    data = datasets.esl_mixture(3000, seed=1)
    return _fit_times(svm.SVM(1, "gaussian", 1), SVC(gamma=1 / 2), data.X, data.y)


def kernel_ridge() -> list[float]:
    """Our time and scikit-learn's, for kernel ridge regression on 3,000 points of the mixture."""
    data = datasets.esl_mixture(3000, seed=1)
    theirs = KernelRidge(1, kernel="rbf", gamma=1 / 2)
    return _fit_times(kernels.KernelRidge(1), theirs, data.X, data.y)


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

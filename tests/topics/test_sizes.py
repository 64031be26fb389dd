"""A job that cannot finish is refused before it takes memory or time."""

import tracemalloc

import numpy as np
import pytest

from slt_helpers import (
    bounds,
    curse,
    datasets,
    descent,
    kernels,
    linear,
    losses,
    neighbors,
    penalized,
    rates,
    smoothing,
    svm,
    vc,
)
from slt_helpers._input import sizes
from slt_helpers.classifiers import PlugIn

X = np.linspace(0, 1, 40_000)
LONG = np.linspace(0, 1, 600_000)
MIXTURE = datasets.Mixture(np.zeros((20_000, 2)))
ENTRIES = "The limit is 500,000,000 entries"
PAIRS = "The limit is 100,000,000,000 pairs"
DRAWS = "random numbers. The limit is 10,000,000,000"
REPEATS = "at most 1,000,000$"
POINTS = "at most 100,000,000$"

JOBS = {
    "gram": (lambda: kernels.gram(X), r"40,000 x 40,000 entries, and take 12\.8 GB"),
    "gram of two": (lambda: kernels.gram(X[:1000], LONG, kernel="linear"), ENTRIES),
    "gram of a function": (lambda: kernels.gram(X[:10_001], kernel=np.outer), "at most 10,000"),
    "hat_matrix": (lambda: linear.hat_matrix(X), ENTRIES),
    "LeastSquares.weights": (lambda: linear.LeastSquares().fit(X, X).weights(X), ENTRIES),
    "KNN.distances": (lambda: neighbors.KNN(1).fit(X, X).distances(X), ENTRIES),
    "KNN.weights": (lambda: neighbors.KNN(1).fit(X, X).weights(X), ENTRIES),
    "KNN.predict_each_k": (lambda: neighbors.KNN(20_000).fit(X, X).predict_each_k(X), ENTRIES),
    "KNN.predict": (lambda: neighbors.KNN(1, "hamming").fit(LONG, LONG).predict(LONG), PAIRS),
    "smoother weights": (lambda: smoothing.KernelRegression(1).fit(X, X).weights(X), ENTRIES),
    "smoother": (lambda: smoothing.KernelRegression(1).fit(LONG, LONG).predict(LONG), PAIRS),
    "kernel_density": (lambda: smoothing.kernel_density(LONG, LONG, 1), PAIRS),
    "expand": (lambda: smoothing.expand(X, "cosine", 20_000), ENTRIES),
    "ridge_path": (lambda: penalized.ridge_path([X], [1], X), ENTRIES),
    "PlugIn": (lambda: PlugIn(neighbors.KNN(1)).fit(LONG, np.arange(600_000) % 1000), ENTRIES),
    "best_constants": (lambda: losses.best_constants(LONG, 0.5), "10,000,000,000 pairs"),
    "fourier rows": (lambda: descent.fourier_features(X, 50_000, length=1, seed=0), ENTRIES),
    "fourier inputs": (lambda: descent.fourier_features([X], 50_000, length=1, seed=0), ENTRIES),
    "random features": (lambda: descent.simulate_random_features(1, 1, ridge=LONG + 1), ENTRIES),
    "gaussian risk": (
        lambda: descent.simulate_gaussian_risk(X, 2000, 2000, noise_variance=1, trials=10**4),
        DRAWS,
    ),
    "designs": (lambda: curse.least_squares_errors("bump", 100, 10**5, designs=10**4), DRAWS),
    "large samples": (lambda: curse.simulate(None, "bump", 100, 10**5, samples=10**4), DRAWS),
    "many samples": (lambda: curse.simulate(None, "bump", 1, 1, samples=10**9), REPEATS),
    "excess": (lambda: rates.classification_excess(MIXTURE, 10**5, samples=10**4), ENTRIES),
    "regression": (lambda: rates.regression_excess(np.sin, 100, 10**5, samples=2000), DRAWS),
    "signs": (lambda: vc.threshold_rademacher(10**6, 10**6), DRAWS),
    "rates": (lambda: bounds.difference_coverage(500, LONG, 0), "at most 100,000$"),
    "mixture": (lambda: datasets.esl_mixture(10**10), POINTS),
    "wave": (lambda: datasets.wave(10**10, 0), POINTS),
    "chirp": (lambda: datasets.chirp(10**10, 0), POINTS),
    "hills": (lambda: datasets.hills(10**10, 0), POINTS),
    "people": (lambda: datasets.people(10**5, 10**5), POINTS),
    "lattice": (MIXTURE.bayes_error, ENTRIES),
    "thresholds": (lambda: MIXTURE.linear_risk([0, 1, 1], X), ENTRIES),
    "boxes": (lambda: MIXTURE.box_probabilities(MIXTURE.centres, MIXTURE.centres), ENTRIES),
}


@pytest.mark.parametrize(("job", "message"), JOBS.values(), ids=JOBS)
def test_a_job_past_a_limit_is_refused_before_it_takes_memory(job, message):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=message):
            job()
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 100e6


@pytest.mark.parametrize(
    ("limit", "size", "job"),
    [
        ("MOST_ENTRIES", 6, lambda: kernels.gram([0, 1], [0, 1, 2])),
        ("MOST_PAIRS", 6, lambda: kernels.KernelRidge(1).fit([0, 1], [0, 1]).predict([0, 1, 2])),
        ("MOST_PAIRS", 6, lambda: svm.SVM(1, "gaussian").fit([0, 1], [0, 1]).predict([0, 1, 2])),
        ("MOST_DRAWS", 500, lambda: vc.threshold_rademacher(50, 10)),
        ("MOST_OPERATIONS", 8 * 9, lambda: vc.rademacher(np.eye(3))),
    ],
)
def test_a_job_exactly_at_a_limit_is_done(monkeypatch, limit, size, job):
    monkeypatch.setattr(sizes, limit, size)
    job()
    monkeypatch.setattr(sizes, limit, size - 1)
    with pytest.raises(ValueError, match="The limit is"):
        job()

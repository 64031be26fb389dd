"""Fits with as many parameters as points, and more (chapters 08 and 09).

The solver is `penalized.ridge_path`. Chapter 09's functions are written in `random_features`.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ._input import checks
from ._input.checks import Floats
from ._solvers.least_squares import shortest_fits
from .datasets import digits
from .penalized import ridge_path
from .random_features import (
    ACTIVATIONS,
    activation_moments,
    random_features_risk,
    random_features_spectrum,
    simulate_random_features,
)

__all__ = [
    "ACTIVATIONS",
    "DigitsExperiment",
    "activation_moments",
    "fourier_features",
    "gaussian_risk",
    "random_features_risk",
    "random_features_spectrum",
    "simulate_gaussian_risk",
    "simulate_random_features",
]


def fourier_features(X: ArrayLike, count: int, *, length: float, seed: int) -> Floats:
    """`count` features √2 cos(w·x + b) of each row of X, with w ~ N(0, I/length²) and b uniform.

    The average product of the features of x and z tends to exp(−‖x − z‖²/2 length²). With the
    same seed every X gets the same features, and a larger count adds columns to a smaller one.
    """
    X = checks.inputs(X)
    count = checks.whole("count", count, 1, 100_000)
    for_frequency, for_phase = checks.generators(seed, 2)
    w = for_frequency.standard_normal((count, X.shape[1]))
    angle = X @ w.T / checks.between("length", length, 0, np.inf)
    return np.sqrt(2) * np.cos(angle + 2 * np.pi * for_phase.random(count))


class DigitsExperiment:
    """Ridge regression on random features of the digits, fitted to each class's indicator.

    The seed picks the features, and 400 pictures for training, 397 for tuning, 1,000 for testing.
    """

    def __init__(self, seed: int = 0) -> None:
        (X, y) = digits()
        rng = np.random.default_rng(checks.whole("seed", seed, 0))
        order = rng.permutation(len(y))
        self._features = fourier_features(X[order], 4000, length=3, seed=seed)
        self._y = y[order]
        self._luck = rng.random((400, 1))
        self._shift = rng.integers(1, 10, (400, 1))

    def run(self, P: int, N: int, ridge: ArrayLike = 0, wrong: ArrayLike = 0) -> dict[str, Floats]:
        """Fit P features to N pictures. Each table has a row a ridge, and a column for each
        chance that a training label is `wrong`. The training error is squared; the others are
        error rates. `norm` is the length of β, and `singular_value` the least of the features'.
        """
        P = checks.whole("P", P, 1, 4000)
        N = checks.whole("N", N, 1, 400)
        ridge = checks.within("ridge", ridge, 0)
        wrong = checks.within("wrong", wrong, 0, 1)
        Z = self._features[:, :P] / np.sqrt(P)
        y = self._y[:, np.newaxis]
        given = (y[:N] + (self._luck[:N] < wrong.ravel()) * self._shift[:N]) % 10
        Y = np.eye(10)[given]

        beta, singular_values = ridge_path(Z[:N], Y.reshape(N, -1), ridge.ravel())
        beta = beta.transpose(1, 0, 2).reshape(P, ridge.size, wrong.size, 10)
        fits = np.tensordot(Z, beta, 1)  # by picture, ridge, chance and class
        missed = fits.argmax(axis=-1) != y[..., np.newaxis]
        squared = np.sum((fits[:N] - Y[:, np.newaxis]) ** 2, axis=-1).round(12)
        return {
            "training_error": squared.mean(axis=0),
            "tuning_error": missed[400:-1000].mean(axis=0),
            "test_error": missed[-1000:].mean(axis=0),
            "norm": np.linalg.norm(beta, axis=(0, 3)),
            "singular_value": np.full(missed.shape[1:], singular_values[-1]),
        }


def gaussian_risk(beta: ArrayLike, p: int, n: int, *, noise_variance: float) -> float:
    """The mean squared prediction error, noise included, of the shortest least squares fit.

    The inputs are x ~ N(0, I) and y = β·x + Gaussian noise. The fit has n points and no
    intercept, and sees only the first p inputs. Near p = n the mean is infinite.
    """
    a, b = _seen_and_unseen(beta, p, noise_variance)
    n = checks.whole("n", n, least=1)
    if b == 0 or p == 0:  # no noise to amplify, or no fit to amplify it
        return a * (1 - n / max(p, n)) + b
    if p <= n - 2:
        return b * (1 + p / (n - p - 1))
    if p >= n + 2:
        return a * (1 - n / p) + b * (1 + n / (p - n - 1))
    return np.inf


def simulate_gaussian_risk(
    beta: ArrayLike, p: int, n: int, *, noise_variance: float, trials: int = 200, seed: int = 0
) -> Floats:
    """The risks of `trials` fits to fresh samples. Their expectation is `gaussian_risk`."""
    seen, unseen = _seen_and_unseen(beta, p, noise_variance)
    sizes = checks.whole("p", p, 1, 2000), checks.whole("n", n, 1, 2000)
    draws = checks.whole("trials", trials, 1), checks.whole("seed", seed, 0)
    missed, amplified = _gaussian_trials(*sizes, *draws)
    return seen * missed + unseen * (1 + amplified)


def _seen_and_unseen(beta: ArrayLike, p: int, noise_variance: float) -> tuple[float, float]:
    """The variance of y that comes from the first p inputs, and all the rest of it."""
    squares = checks.floats("beta", beta) ** 2
    if squares.ndim != 1:
        raise ValueError(f"beta has shape {squares.shape}: it must be a vector, one slope an input")
    p = checks.whole("p", p, 0, len(squares))
    noise = checks.number("noise_variance", noise_variance)
    return float(squares[:p].sum()), float(squares[p:].sum() + noise)


@lru_cache(maxsize=256)
def _gaussian_trials(p: int, n: int, trials: int, seed: int) -> Floats:
    """The squared errors of β̂ in two fits to each sample: to unit signal, and to unit noise.

    The two errors are perpendicular, so they add for any mixture of signal and noise. The law
    of x is the same in every direction, so the signal may as well be the first input.
    """
    (rng,) = checks.generators(seed, 1)
    block = max(1, 200_000 // (n * p))
    errors = []
    for start in range(0, trials, block):
        table = rng.standard_normal((min(block, trials - start), n, p + 1))
        beta = shortest_fits(table[..., :p], table[..., [0, p]])
        beta[:, 0, 0] -= 1
        errors.append(np.sum(beta**2, axis=1))
    return np.vstack(errors).T

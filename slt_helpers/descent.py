"""Fits with as many parameters as points, and more (chapters 08 and 09).

The solver is `penalized.ridge_path`. The functions for chapter 09 are written in two private
files, _activations.py and _triple_descent.py.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ._numerics import checks
from ._numerics.activations import ACTIVATIONS, activation_moments
from ._numerics.checks import Floats
from .datasets import _generators
from .random_features import (
    random_features_risk,
    random_features_spectrum,
    simulate_random_features,
)

__all__ = [
    "ACTIVATIONS",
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
    X, count = checks.inputs(X), checks.whole("count", count, 1, 100_000)
    for_frequency, for_phase = _generators(seed, 2)
    w = for_frequency.standard_normal((count, X.shape[1]))
    angle = X @ w.T / checks.between("length", length, 0, np.inf)
    return np.sqrt(2) * np.cos(angle + 2 * np.pi * for_phase.random(count))


def gaussian_risk(beta: ArrayLike, p: int, n: int, *, noise_variance: float) -> float:
    """The mean squared prediction error, noise included, of the shortest least squares fit.

    The inputs are x ~ N(0, I) and y = β·x + Gaussian noise. The fit has n points and no
    intercept, and sees only the first p inputs. Near p = n the mean is infinite.
    """
    seen, unseen = _seen_and_unseen(beta, p, noise_variance)
    n = checks.whole("n", n, least=1)
    missed = max(1 - n / p, 0) if p else 0
    if unseen == 0 or p == 0:  # no noise to amplify, or no fit to amplify it
        return seen * missed + unseen
    amplified = min(p, n) / (abs(n - p) - 1) if abs(n - p) > 1 else np.inf
    return seen * missed + unseen * (1 + amplified)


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
    (rng,), block, errors = _generators(seed, 1), max(1, 200_000 // (n * p)), []
    for start in range(0, trials, block):
        table = rng.standard_normal((min(block, trials - start), n, p + 1))
        X, y = table[..., :p], table[..., [0, p]]
        # Gaussian matrices of this size are conditioned well enough for the normal equations.
        if p == n:
            beta = np.linalg.solve(X, y)
        elif p < n:
            beta = np.linalg.solve(X.mT @ X, X.mT @ y)
        else:
            beta = X.mT @ np.linalg.solve(X @ X.mT, y)
        beta[:, 0, 0] -= 1
        errors.append(np.sum(beta**2, axis=1))
    return np.vstack(errors).T

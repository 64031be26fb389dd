"""Fits with as many parameters as points, and more (chapters 08 and 09).

The solver is `penalized.ridge_path`. Chapter 09's functions are written in `random_features`.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ._input import checks, sizes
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

# The sizes of DigitsExperiment.
_FEATURES = 4000
_TRAINING_PICTURES = 400
_TEST_PICTURES = 1000
_CLASSES = 10

_NUMBERS_PER_BLOCK = 200_000  # of simulated inputs, held at a time


def fourier_features(X: ArrayLike, count: int, *, length: float, seed: int) -> Floats:
    """`count` features √2 cos(w·x + b) of each row of X, with w ~ N(0, I/length²) and b uniform.

    The average product of the features of x and z tends to exp(−‖x − z‖²/2 length²). With the
    same seed every X gets the same features, and a larger count adds columns to a smaller one.
    """
    X = checks.inputs(X)
    count = checks.whole("count", count, 1, 100_000)
    length = checks.between("length", length, 0, np.inf)
    sizes.check_array("the features", (len(X), count), "use a smaller count, or fewer rows")
    sizes.check_array("the frequencies", (count, X.shape[1]), "use a smaller count")
    for_frequency, for_phase = checks.generators(seed, 2)
    w = for_frequency.standard_normal((count, X.shape[1]))
    b = 2 * np.pi * for_phase.random(count)
    return np.sqrt(2) * np.cos(X @ w.T / length + b)


class DigitsExperiment:
    """Ridge regression on random features of the digits, fitted to each class's indicator.

    The seed picks the features, and 400 pictures for training, 397 for tuning, 1,000 for testing.
    """

    def __init__(self, seed: int = 0) -> None:
        X, y = digits()
        rng = np.random.default_rng(checks.whole("seed", seed, 0))
        order = rng.permutation(len(y))
        self._features = fourier_features(X[order], _FEATURES, length=3, seed=seed)
        self._y = y[order]
        # A training label is wrong if its uniform number is below the chance of a wrong label.
        self._uniform = rng.random((_TRAINING_PICTURES, 1))
        shift = rng.integers(1, _CLASSES, (_TRAINING_PICTURES, 1))
        self._wrong_label = (self._y[:_TRAINING_PICTURES, np.newaxis] + shift) % _CLASSES

    def run(self, P: int, N: int, ridge: ArrayLike = 0, wrong: ArrayLike = 0) -> dict[str, Floats]:
        """Fit P features to N pictures, whose labels are each wrong with the chance `wrong`.

        Returns five tables, each with a row for each `ridge` and a column for each `wrong`:
            training_error  the average squared error on the N pictures
            tuning_error    the error rate on the tuning pictures
            test_error      the error rate on the test pictures
            norm            the length of β
            singular_value  the least singular value of the training features
        """
        P = checks.whole("P", P, 1, _FEATURES)
        N = checks.whole("N", N, 1, _TRAINING_PICTURES)
        ridge = checks.within("ridge", ridge, 0).ravel()
        wrong = checks.within("wrong", wrong, 0, 1).ravel()
        shape = len(self._y), len(ridge), len(wrong), _CLASSES
        sizes.check_array("the table of fits", shape, "give fewer values of ridge and wrong")
        Z = self._features[:, :P] / np.sqrt(P)
        y = self._y[:, np.newaxis]
        training_labels = np.where(self._uniform[:N] < wrong, self._wrong_label[:N], y[:N])
        Y = np.eye(_CLASSES)[training_labels]  # indicators, by picture, chance and class

        beta, singular_values = ridge_path(Z[:N], Y.reshape(N, -1), ridge)
        beta = beta.transpose(1, 0, 2).reshape(P, len(ridge), len(wrong), _CLASSES)
        fits = np.tensordot(Z, beta, 1)  # by picture, ridge, chance and class
        missed = fits.argmax(axis=-1) != y[..., np.newaxis]
        squared = np.sum((fits[:N] - Y[:, np.newaxis]) ** 2, axis=-1).round(12)
        return {
            "training_error": squared.mean(axis=0),
            "tuning_error": missed[_TRAINING_PICTURES:-_TEST_PICTURES].mean(axis=0),
            "test_error": missed[-_TEST_PICTURES:].mean(axis=0),
            "norm": np.linalg.norm(beta, axis=(0, 3)),
            "singular_value": np.full(missed.shape[1:], singular_values[-1]),
        }


def gaussian_risk(beta: ArrayLike, p: int, n: int, *, noise_variance: float) -> float:
    """The mean squared prediction error, noise included, of the shortest least squares fit.

    The inputs are x ~ N(0, I) and y = β·x + Gaussian noise. The fit has n points and no
    intercept, and sees only the first p inputs. Near p = n the mean is infinite.
    """
    seen, unseen = _split_variance(beta, p, noise_variance)
    n = checks.whole("n", n, least=1)
    if unseen == 0 or p == 0:  # there is no noise to amplify, or no fit to amplify it
        return seen * (1 - n / max(p, n)) + unseen
    if p <= n - 2:
        return unseen * (1 + p / (n - p - 1))
    if p >= n + 2:
        return seen * (1 - n / p) + unseen * (1 + n / (p - n - 1))
    return np.inf


def simulate_gaussian_risk(
    beta: ArrayLike, p: int, n: int, *, noise_variance: float, trials: int = 200, seed: int = 0
) -> Floats:
    """The risks of `trials` fits to fresh samples. Their expectation is `gaussian_risk`."""
    seen, unseen = _split_variance(beta, p, noise_variance)
    p = checks.whole("p", p, 1, 2000)
    n = checks.whole("n", n, 1, 2000)
    trials = checks.whole("trials", trials, 1, sizes.MOST_REPEATS)
    seed = checks.whole("seed", seed, 0)
    sizes.check_draws(trials * n * p, "use fewer trials")
    from_signal, from_noise = _simulate_errors(p, n, trials, seed)
    return seen * from_signal + unseen * (1 + from_noise)


def _split_variance(beta: ArrayLike, p: int, noise_variance: float) -> tuple[float, float]:
    """Return the variance of y that comes from the first p inputs, and the rest of it."""
    squares = checks.floats("beta", beta) ** 2
    if squares.ndim != 1:
        raise ValueError(f"beta has shape {squares.shape}: it must be a vector, one slope an input")
    p = checks.whole("p", p, 0, len(squares))
    noise = checks.number("noise_variance", noise_variance)
    return float(squares[:p].sum()), float(squares[p:].sum() + noise)


@lru_cache(maxsize=256)
def _simulate_errors(p: int, n: int, trials: int, seed: int) -> Floats:
    """The squared errors of β̂ in two fits to each sample: to unit signal, and to unit noise.

    The two errors are perpendicular, so they add for any mixture of signal and noise. The
    distribution of x is the same in every direction, so the signal may as well be the first input.
    """
    (rng,) = checks.generators(seed, 1)
    block = max(1, _NUMBERS_PER_BLOCK // (n * p))
    errors = []
    for start in range(0, trials, block):
        table = rng.standard_normal((min(block, trials - start), n, p + 1))
        X = table[..., :p]
        signal_and_noise = table[..., [0, p]]
        beta = shortest_fits(X, signal_and_noise)
        beta[:, 0, 0] -= 1  # subtract the true β, which is 1 here and 0 everywhere else
        errors.append(np.sum(beta**2, axis=1))
    return np.vstack(errors).T

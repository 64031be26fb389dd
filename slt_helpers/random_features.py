"""Ridge regression on random features of Gaussian inputs (chapter 09). Also in `descent`."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._input import checks, sizes
from ._input.checks import Floats
from ._solvers import random_features_limit
from ._solvers.gaussian_averages import normal_quadrature, on_arrays
from .penalized import ridge_path

_Activation = str | Callable[[Any], Any]
_FUNCTIONS: dict[str, Callable[[Floats], Floats]] = {
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "abs": np.abs,
    "linear": np.positive,
}
ACTIVATIONS = tuple(_FUNCTIONS)
_RATIOS = 1e-4, 1e6  # the least and the greatest P/D and N/D
_MOST_SIMULATED = 10_000  # features, and training points
_TEST_POINTS = 1000


def activation_moments(activation: _Activation) -> tuple[float, float, float]:
    """For a standard normal G, split activation(G) into μ₀ + μ₁G + a rest uncorrelated with G.

    Returns the mean μ₀, the variance μ₁² of the linear part, and the variance μ*² of the rest.
    The activation is a name in ACTIVATIONS, or a function of a number or of an array. It may
    have kinks and jumps, but a spike narrower than 0.0025 can go unseen.
    """
    quadrature = normal_quadrature if callable(activation) else _named_quadrature
    G, weight, value = quadrature(_as_function(activation))  # weight @ f(G) is the mean of f(G)
    mu0 = weight @ value
    mu1 = weight @ (G * (value - mu0))
    rest = weight @ (value - mu0 - mu1 * G) ** 2
    rounding = 1e-24 * (weight @ value**2)
    linear = float(mu1**2) if mu1**2 > rounding else 0.0
    nonlinear = float(rest) if rest > rounding else 0.0
    return float(mu0), linear, nonlinear


@checks.paired
def random_features_risk(
    features_per_input: ArrayLike,
    samples_per_input: ArrayLike,
    *,
    ridge: ArrayLike = 1e-4,
    activation: _Activation = "relu",
    noise_variance: ArrayLike = 0.0,
) -> Floats:
    """The excess risk in the limit where P, N and D grow, with P/D and N/D as given.

    The model: x ~ N(0, I) has D inputs, and y = β·x + noise with ‖β‖ = 1. The P features are
    activation(w·x) less its mean, for random unit vectors w. Their coefficients a minimise
    ‖y − Za‖²/N + ridge (P/D) ‖a‖². The activation is as for `activation_moments`.

    All the numbers broadcast. The ratios may be from 1e-4 to 1e6, and ridge from 1e-12 to 1e12.

    This is Theorem 9.1, the limit of Mei and Montanari. Every term is positive, so nothing cancels
    near a peak, and a purely linear or nonlinear activation is no special case.
    """
    psi1 = checks.within("features_per_input", features_per_input, *_RATIOS)
    psi2 = checks.within("samples_per_input", samples_per_input, *_RATIOS)
    lam, noise = _check_ridge_and_noise(ridge, noise_variance)
    checks.broadcast(
        features_per_input=psi1, samples_per_input=psi2, ridge=lam, noise_variance=noise
    )
    _, linear, nonlinear = activation_moments(activation)

    u, A, B = random_features_limit.solve(psi1, psi2, lam, linear, nonlinear)
    t = linear * u / (1 + linear * u)
    one_minus_t = 1 / (1 + linear * u)
    d = nonlinear * u + t * one_minus_t  # g − t²
    from_signal = psi2 * one_minus_t * (one_minus_t * A + d)
    from_noise = d**2 + t**2 * (A + d)
    return (from_signal + noise * from_noise) / (A * B + d * (A + B))


def random_features_spectrum(
    eigenvalues: ArrayLike,
    features_per_input: float,
    samples_per_input: float,
    *,
    activation: _Activation = "relu",
) -> Floats:
    """The density of the eigenvalues s of ZᵀZ·D/(NP): their number per unit of ln s, divided by D.

    This is the same limit as `random_features_risk`. On this scale, a fit adds `ridge` to each s.
    """
    s = checks.within("eigenvalues", eigenvalues, 1e-12, 1e12)
    psi1 = checks.number("features_per_input", features_per_input, *_RATIOS)
    psi2 = checks.number("samples_per_input", samples_per_input, *_RATIOS)
    _, linear, nonlinear = activation_moments(activation)
    return random_features_limit.eigenvalue_density(s, psi1, psi2, linear, nonlinear)


@checks.paired
def simulate_random_features(
    features_per_input: float,
    samples_per_input: float,
    *,
    ridge: ArrayLike = 1e-4,
    activation: _Activation = "relu",
    noise_variance: ArrayLike = 0.0,
    inputs: int = 100,
    seed: int = 0,
) -> Floats:
    """The excess risk of one real fit in the model of `random_features_risk`, with D = `inputs`.

    It is measured on 1,000 new points. `ridge` and `noise_variance` broadcast, and share one
    sample. P and N are rounded to whole numbers, which must be from 1 to 10,000.
    """
    D = checks.whole("inputs", inputs, 1, 2000)
    ratios = 1 / D, _MOST_SIMULATED / D
    P = round(D * checks.number("features_per_input", features_per_input, *ratios))
    N = round(D * checks.number("samples_per_input", samples_per_input, *ratios))
    lam, noise = _check_ridge_and_noise(ridge, noise_variance)
    cases, _ = checks.broadcast(ridge=lam, noise_variance=noise)
    shape = cases.size, _TEST_POINTS, 2
    sizes.check_array("the table of fits", shape, "give fewer values of ridge and noise_variance")
    mean, _, _ = activation_moments(activation)

    for_weights, for_inputs, for_noise = checks.generators(seed, 3)
    W = for_weights.standard_normal((P, D))
    X = for_inputs.standard_normal((_TEST_POINTS + N, D))
    Z = _as_function(activation)(X @ W.T / np.linalg.norm(W, axis=1)) - mean
    test_Z, training_Z = np.split(Z, [_TEST_POINTS])
    test_signal, training_signal = np.split(X[:, 0], [_TEST_POINTS])  # β is the first axis

    # The fit is linear in y, so fit the signal and noise of variance 1 separately.
    y = np.column_stack([training_signal, for_noise.standard_normal(N)])
    a, _ = ridge_path(training_Z, y, lam * N * P / D)
    fits = test_Z @ a
    signal_error = fits[..., 0] - test_signal
    noise_error = np.sqrt(noise)[..., np.newaxis] * fits[..., 1]
    error = signal_error + noise_error
    return np.mean(error**2, axis=-1)


_named_quadrature = lru_cache(maxsize=len(_FUNCTIONS))(normal_quadrature)


def _as_function(activation: _Activation) -> Callable[[Floats], Floats]:
    """Return the activation, given by name or as a function, as a function of arrays."""
    if callable(activation):
        return on_arrays(activation)
    return _FUNCTIONS[checks.one_of("activation", activation, ACTIVATIONS, "a function, or ")]


def _check_ridge_and_noise(ridge: ArrayLike, noise_variance: ArrayLike) -> tuple[Floats, Floats]:
    return (
        checks.within("ridge", ridge, 1e-12, 1e12),
        checks.within("noise_variance", noise_variance, 0),
    )

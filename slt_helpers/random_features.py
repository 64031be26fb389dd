"""Ridge regression on random features of Gaussian inputs (chapter 09). Also in `descent`."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._input import checks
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
_RATIOS = 1e-4, 1e6


def activation_moments(activation: _Activation) -> tuple[float, float, float]:
    """For a standard normal G, split activation(G) into μ₀ + μ₁G + a rest uncorrelated with G.

    Returns the mean μ₀, the variance μ₁² of the linear part, and the variance μ*² of the rest.
    The activation is a name in ACTIVATIONS, or a function of a number or of an array. It may
    have kinks and jumps, but a spike narrower than 0.0025 can go unseen.
    """
    quadrature = normal_quadrature if callable(activation) else _named_quadrature
    G, weight, value = quadrature(_function(activation))  # weight @ f(G) is the mean of f(G)
    mu0 = weight @ value
    mu1 = weight @ (G * (value - mu0))
    rest = weight @ (value - mu0 - mu1 * G) ** 2
    rounding = 1e-24 * (weight @ value**2)
    return float(mu0), float(mu1**2 * (mu1**2 > rounding)), float(rest * (rest > rounding))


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
    lam, noise = _ridge_and_noise(ridge, noise_variance)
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
    """How densely the eigenvalues s of ZᵀZ·D/(NP) lie: their number per unit of ln s, over D.

    This is the same limit as `random_features_risk`. On this scale ridge adds itself to each s.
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
    P = round(D * checks.number("features_per_input", features_per_input, 1 / D, 10_000 / D))
    N = round(D * checks.number("samples_per_input", samples_per_input, 1 / D, 10_000 / D))
    lam, noise = _ridge_and_noise(ridge, noise_variance)
    checks.broadcast(ridge=lam, noise_variance=noise)
    mean, _, _ = activation_moments(activation)

    for_weights, for_inputs, for_noise = checks.generators(seed, 3)
    W = for_weights.standard_normal((P, D))
    X = for_inputs.standard_normal((1000 + N, D))
    Z = _function(activation)(X @ W.T / np.linalg.norm(W, axis=1)) - mean
    # The fit is linear in y, so fit the signal (β is the first axis) and unit noise separately.
    y = np.column_stack([X[1000:, 0], for_noise.standard_normal(N)])
    fits = Z[:1000] @ ridge_path(Z[1000:], y, lam * N * P / D)[0]
    error = fits[..., 0] - X[:1000, 0] + np.sqrt(noise)[..., np.newaxis] * fits[..., 1]
    return np.mean(error**2, axis=-1)


_named_quadrature = lru_cache(maxsize=len(_FUNCTIONS))(normal_quadrature)


def _function(activation: _Activation) -> Callable[[Floats], Floats]:
    if callable(activation):
        return on_arrays(activation)
    return _FUNCTIONS[checks.one_of("activation", activation, ACTIVATIONS, "a function, or ")]


def _ridge_and_noise(ridge: ArrayLike, noise_variance: ArrayLike) -> tuple[Floats, Floats]:
    return (
        checks.within("ridge", ridge, 1e-12, 1e12),
        checks.within("noise_variance", noise_variance, 0),
    )

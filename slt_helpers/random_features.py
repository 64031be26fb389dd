"""Ridge regression on random features of Gaussian inputs. Use it through `descent`."""

import numpy as np
from numpy.typing import ArrayLike

from ._numerics import checks
from ._numerics.activations import Activation, activation_moments, on_arrays
from ._numerics.checks import Floats
from .datasets import _generators
from .penalized import ridge_path

_RATIOS = 1e-4, 1e6


def random_features_risk(
    features_per_input: ArrayLike,
    samples_per_input: ArrayLike,
    *,
    ridge: ArrayLike = 1e-4,
    activation: Activation = "relu",
    noise_variance: ArrayLike = 0.0,
) -> Floats:
    """The excess risk in the limit where P, N and D grow, with P/D and N/D as given.

    The model: x ~ N(0, I) has D inputs, and y = β·x + noise with ‖β‖ = 1. The P features are
    activation(w·x) less its mean, for random unit vectors w. Their coefficients a minimise
    ‖y − Za‖²/N + ridge (P/D) ‖a‖². The activation is as for `activation_moments`.

    All the numbers broadcast. The ratios may be from 1e-4 to 1e6, and ridge from 1e-12 to 1e12.

    This is the limit of Mei and Montanari, arranged so that every term is positive. Nothing
    then cancels near a peak, and a purely linear or nonlinear activation is no special case.
    """
    psi1 = checks.within("features_per_input", features_per_input, *_RATIOS)
    psi2 = checks.within("samples_per_input", samples_per_input, *_RATIOS)
    lam, noise = _ridge_and_noise(ridge, noise_variance)
    checks.broadcast(
        features_per_input=psi1, samples_per_input=psi2, ridge=lam, noise_variance=noise
    )
    _, linear, nonlinear = activation_moments(activation)

    u, spare = _solve(psi1, psi2, lam, linear, nonlinear)
    learnt, missed = linear * u / (1 + linear * u), 1 / (1 + linear * u)
    d = nonlinear * u + learnt * missed
    spare1, spare2 = spare + np.maximum(psi1 - psi2, 0), spare + np.maximum(psi2 - psi1, 0)
    from_signal = psi2 * missed * (missed * spare1 + d)
    from_noise = d**2 + learnt**2 * (spare1 + d)
    return (from_signal + noise * from_noise) / (spare1 * spare2 + d * (spare1 + spare2))


def _solve(
    psi1: Floats, psi2: Floats, lam: Floats, linear: float, nonlinear: float
) -> tuple[Floats, Floats]:
    """The u > 0 with (ψ₁ − g)(ψ₂ − g) = ψ₁ψ₂λu, and the smaller of those two factors.

    Here g = nonlinear·u + linear·u/(1 + linear·u) is the fit's degrees of freedom over D.
    """
    least, apart, slope = np.minimum(psi1, psi2), np.abs(psi1 - psi2), psi1 * psi2 * lam
    # We need g + spare = least. Its left side is concave and increasing in u, so Newton's
    # method climbs to the root without overshooting, from any start below it.
    u = least / (2 * (linear + nonlinear) + 4 * slope / least)
    for _ in range(200):
        root = np.sqrt(apart**2 + 4 * slope * u)
        spare, missed = 2 * slope * u / (apart + root), 1 / (1 + linear * u)
        # least − linear·u·missed, written in whichever way does not cancel
        rest = np.where(missed < 0.5, least - 1 + missed, least - linear * u * missed)
        step = (rest - nonlinear * u - spare) / (nonlinear + linear * missed**2 + slope / root)
        if (step <= 1e-13 * u).all():
            break
        u = u + step
    return u, spare


def random_features_spectrum(
    eigenvalues: ArrayLike,
    features_per_input: float,
    samples_per_input: float,
    *,
    activation: Activation = "relu",
) -> Floats:
    """How densely the eigenvalues s of ZᵀZ·D/(NP) lie: their number per unit of ln s, over D.

    This is the same limit as `random_features_risk`. On this scale ridge adds itself to each s.
    """
    s = checks.within("eigenvalues", eigenvalues, 1e-12, 1e12)[..., np.newaxis]
    psi1 = checks.number("features_per_input", features_per_input, *_RATIOS)
    psi2 = checks.number("samples_per_input", samples_per_input, *_RATIOS)
    _, a, b = activation_moments(activation)
    # The degrees of freedom g = Σ s/(s + λ)/D have a pole at each λ = −s, so the density is
    # |Im g|/π there. In v = 1/u the equation of `_solve` is a quartic.
    quartic = np.convolve([psi1, psi1 * a - a - b, -a * b], [psi2, psi2 * a - a - b, -a * b])
    companion = np.zeros((*s.shape[:-1], 4, 4)) + np.eye(4, k=-1)
    companion[..., 0, :] = -quartic[1:] / (psi1 * psi2) - s * [1, 2 * a, a**2, 0]
    v = np.linalg.eigvals(companion)
    v = np.where(np.abs(v.imag) > 1e-7 * np.abs(v), v, 1)  # a real root adds nothing
    # Far above the largest eigenvalue two real roots all but meet, and rounding makes them complex.
    r1, r2 = psi1**-0.5, psi2**-0.5
    largest = (np.sqrt(a) * (1 + r1) * (1 + r2) + np.sqrt(b) * (r1 + r2)) ** 2
    return (np.abs((b / v + a / (v + a)).imag) * (s < largest)).max(axis=-1) / np.pi


def simulate_random_features(
    features_per_input: float,
    samples_per_input: float,
    *,
    ridge: ArrayLike = 1e-4,
    activation: Activation = "relu",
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

    for_weights, for_inputs, for_noise = _generators(seed, 3)
    W, X = for_weights.standard_normal((P, D)), for_inputs.standard_normal((1000 + N, D))
    Z = on_arrays(activation)(X @ W.T / np.linalg.norm(W, axis=1)) - mean
    # The fit is linear in y, so fit the signal (β is the first axis) and unit noise separately.
    y = np.column_stack([X[1000:, 0], for_noise.standard_normal(N)])
    fits = Z[:1000] @ ridge_path(Z[1000:], y, lam * N * P / D)[0]
    error = fits[..., 0] - X[:1000, 0] + np.sqrt(noise)[..., np.newaxis] * fits[..., 1]
    return np.mean(error**2, axis=-1)


def _ridge_and_noise(ridge: ArrayLike, noise_variance: ArrayLike) -> tuple[Floats, Floats]:
    return (
        checks.within("ridge", ridge, 1e-12, 1e12),
        checks.within("noise_variance", noise_variance, 0),
    )

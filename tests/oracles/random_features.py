"""Oracles for random features."""

from functools import cache

import mpmath
import numpy as np


def mei_montanari(psi1, psi2, ridge, linear, nonlinear, noise):
    """The published ratio of polynomials. With 120 digits it survives its own cancellation."""
    with mpmath.workdps(120):
        p, q, nonlinear = mpmath.mpf(psi1), mpmath.mpf(psi2), mpmath.mpf(nonlinear or 1e-40)
        z, low, high = linear / nonlinear, mpmath.mpf(1e-90), mpmath.mpf(1e7)
        for _ in range(200):
            c = mpmath.sqrt(low * high)
            g = c + z * c / (1 + z * c)
            below = g < min(p, q) and (p - g) * (q - g) > p * q * ridge * c / nonlinear
            low, high = (c, high) if below else (low, c)
        x = -c
        shared = (
            x**5 * z**3 - 3 * x**4 * z**2 + 2 * x**3 * z**2 + 3 * x**3 * z - 2 * x**2 * z - x**2
        )
        E0 = (p - 1) * (q - 1) * x**3 * z**3 + (p + q - 3 * p * q + 1) * x**2 * z**2
        E0 += 3 * p * q * x * z - p * q - shared
        E1 = q * x**3 * z**2 - q * x**2 * z + p * q * x * z - p * q
        E2 = shared + (p - 1) * x**3 * z**3 - (p + 1) * x**2 * z**2
        return float((E1 + noise * E2) / E0)


def bent_moments(slope):
    """The variances of the linear part, and of the rest, of max(z, slope·z)."""
    # It is (1 + slope)/2 times z, plus (1 − slope)/2 times |z|.
    return (1 + slope) ** 2 / 4, (1 - slope) ** 2 / 4 * (1 - 2 / np.pi)


@cache
def moments(activation):
    if activation != "tanh":
        return bent_moments({"abs": -1, "relu": 0, "linear": 1}[activation])
    z, weights = np.polynomial.hermite_e.hermegauss(150)
    linear = np.average(z * np.tanh(z), weights=weights) ** 2
    return linear, np.average(np.tanh(z) ** 2, weights=weights) - linear


def limit(N, P, activation, noise, ridge):
    return mei_montanari(P, N, ridge, *moments(activation), noise)


def spectrum(N, P, activation, noise, ridge):
    quiet, noisy = (limit(N, P, activation, each, ridge) for each in (0, noise))
    return {"without_noise": quiet, "from_noise": noisy - quiet}, None


def how_linear(slope, noise, ridge):
    linear, rest = bent_moments(slope)
    at_D, at_P = (mei_montanari(10, N, ridge, linear, rest, noise) for N in (1, 10))
    return {
        "linear_share": linear / (linear + rest),
        "at_N_equal_D": at_D,
        "at_N_equal_P": at_P,
    }, None

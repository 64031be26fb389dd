"""The equation behind the limit of random features, in the letters of random_features.py."""

import numpy as np

from .._input.checks import Floats

_MOST_NEWTON_STEPS = 200


def solve(
    psi1: Floats, psi2: Floats, lam: Floats, linear: float, nonlinear: float
) -> tuple[Floats, Floats, Floats]:
    """Return the u > 0 with (ψ₁ − g)(ψ₂ − g) = ψ₁ψ₂λu, and those two factors, A and B.

    Here g = nonlinear·u + linear·u/(1 + linear·u) is the fit's degrees of freedom over D.
    """
    least = np.minimum(psi1, psi2)
    difference = np.abs(psi1 - psi2)
    slope = psi1 * psi2 * lam
    # We need g + smaller_factor = least. Its left side is concave and increasing in u, so Newton's
    # method climbs to the root without overshooting, from any start below it.
    u = least / (2 * (linear + nonlinear) + 4 * slope / least)
    for _ in range(_MOST_NEWTON_STEPS):
        root = np.sqrt(difference**2 + 4 * slope * u)
        smaller_factor = 2 * slope * u / (difference + root)
        one_minus_t = 1 / (1 + linear * u)
        t = linear * u * one_minus_t
        # This is least − t, written in whichever way does not cancel.
        rest = np.where(one_minus_t < 0.5, least - 1 + one_minus_t, least - t)
        derivative = nonlinear + linear * one_minus_t**2 + slope / root
        step = (rest - nonlinear * u - smaller_factor) / derivative
        if (step <= 1e-13 * u).all():
            break
        u = u + step
    A = smaller_factor + np.maximum(psi1 - psi2, 0)
    B = smaller_factor + np.maximum(psi2 - psi1, 0)
    return u, A, B


def eigenvalue_density(s: Floats, psi1: float, psi2: float, a: float, b: float) -> Floats:
    """Return the density of eigenvalues per unit of ln s, for linear part a and nonlinear part b.

    The degrees of freedom g = Σ s/(s + λ)/D have a pole at each λ = −s, so the density is
    |Im g|/π there. In v = 1/u the equation of `solve` is a quartic.
    """
    s = s[..., np.newaxis]
    quartic = np.convolve([psi1, psi1 * a - a - b, -a * b], [psi2, psi2 * a - a - b, -a * b])
    # The roots of a polynomial are the eigenvalues of its companion matrix.
    companion = np.zeros((*s.shape[:-1], 4, 4)) + np.eye(4, k=-1)
    companion[..., 0, :] = -quartic[1:] / (psi1 * psi2) - s * [1, 2 * a, a**2, 0]
    v = np.linalg.eigvals(companion)
    v = np.where(np.abs(v.imag) > 1e-7 * np.abs(v), v, 1)  # a real root adds nothing
    # Far above the largest eigenvalue two real roots all but meet, and rounding makes them complex.
    r1 = psi1**-0.5
    r2 = psi2**-0.5
    largest = (np.sqrt(a) * (1 + r1) * (1 + r2) + np.sqrt(b) * (r1 + r2)) ** 2
    g = b / v + a / (v + a)
    return np.where(s < largest, np.abs(g.imag), 0).max(axis=-1) / np.pi

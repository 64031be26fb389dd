"""Predicting at the centre of the cube [-1, 1]^p, as p grows (chapters 04 and 05)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from ._fitting.table_fits import fitted_values
from ._input import checks
from ._input.checks import Floats
from ._solvers.curse_shells import shells

__all__ = [
    "MOST_INPUTS",
    "MOST_POINTS",
    "TARGETS",
    "LeastSquaresError",
    "NearestNeighborError",
    "ball_volume",
    "least_squares_errors",
    "median_nearest_distance",
    "nearest_neighbor_error",
    "simulate",
    "target_values",
]

TARGETS = ("bump", "cubic", "linear")
MOST_INPUTS = 100
MOST_POINTS = 10_000_000  # the limits on p and n of `nearest_neighbor_error`


def target_values(target: str, X: ArrayLike) -> Floats:
    """At each row of X, the "bump" exp(−8‖x‖²), the "cubic" (x₁ + 1)³/2 or the "linear" x₁."""
    return _target(checks.one_of("target", target, TARGETS), checks.inputs(X))


def ball_volume(p: int) -> float:
    """The volume of the ball of radius 1 in p dimensions."""
    p = checks.whole("p", p, least=1)
    return float(np.exp(p / 2 * np.log(np.pi) - gammaln(p / 2 + 1)))


def median_nearest_distance(p: int, n: int) -> float:
    """The median distance from the centre of the unit ball to the nearest of n points in it."""
    p = checks.whole("p", p, least=1)
    n = checks.whole("n", n, least=1)
    return float((-np.expm1(-np.log(2) / n)) ** (1 / p))


@dataclass(frozen=True)
class NearestNeighborError:
    """Averages over all training samples, with mse = bias2 + variance."""

    bias2: float
    variance: float
    mse: float
    mean_distance: float


def nearest_neighbor_error(target: str, p: int, n: int) -> NearestNeighborError:
    """The error of 1-NN at the origin, from n uniform points of the cube and no noise.

    Nothing is simulated. We cut the cube into thin shells around the origin, find the chance
    that the nearest point lies in each, and average. The results are right to 5e-4.
    """
    checks.one_of("target", target, TARGETS)
    p = checks.whole("p", p, 1, MOST_INPUTS)
    n = checks.whole("n", n, 1, MOST_POINTS)
    mass, r, x2, x4, x6 = shells(p, ball_volume(p))  # and the means of x₁², x₁⁴, x₁⁶ in each

    empty = np.maximum(1 - mass.cumsum(), 0) ** n  # no point in this shell or inside it
    chance = -np.diff(empty, prepend=1)

    def mean(values: Floats) -> float:
        return float(np.sum(chance * values))  # `@` would wake threads, and stall on a busy machine

    # The mean of the error f(x) − f(0), and of its square. Odd powers of x₁ average to zero.
    if target == "bump":
        error = np.expm1(-8 * r**2)
        bias = mean(error)
        mse = mean(error**2)
    elif target == "cubic":  # the error is (x₁³ + 3x₁² + 3x₁)/2
        bias = mean(x2) * 3 / 2
        mse = mean(x6 + 15 * x4 + 9 * x2) / 4
    else:
        bias = 0.0
        mse = mean(x2)
    return NearestNeighborError(bias**2, max(mse - bias**2, 0.0), mse, mean(r))


@dataclass(frozen=True)
class LeastSquaresError:
    """With noise of variance σ², the mean squared error is bias2 + variance + σ² noise_gain."""

    bias2: float
    variance: float
    noise_gain: float


def least_squares_errors(
    target: str, p: int, n: int, *, designs: int = 1000, seed: int = 0
) -> list[LeastSquaresError]:
    """The error of least squares at the origin, with an intercept and 1, 2, ..., p inputs.

    The average over the noise is exact, and the average over the inputs is simulated from
    `designs` samples of n uniform points. It settles slowly unless n is well above p.
    """
    checks.one_of("target", target, TARGETS)
    p = checks.whole("p", p, 1, MOST_INPUTS)
    n = checks.whole("n", n, p + 3, 100_000)
    designs = checks.whole("designs", designs, 2)
    rng = np.random.default_rng(checks.whole("seed", seed, 0))
    block = max(1, 20_000 // n)
    fits, gains = np.empty((2, p, designs))
    for start in range(0, designs, block):
        rows = slice(start, min(start + block, designs))
        X = rng.uniform(-1, 1, (rows.stop - start, p + 1, n)).mT
        X[..., 0] = 1
        gram = X.mT @ X
        for j in range(2, p + 2):
            # At x₀ = (1, 0, ..., 0) the weights are ℓ = X(XᵀX)⁻¹x₀, and the fit is ℓ · y.
            weights = (X[..., :j] @ np.linalg.solve(gram[:, :j, :j], np.eye(j, 1)))[..., 0]
            fits[j - 2, rows] = np.vecdot(weights, _target(target, X[..., 1:j]))
            gains[j - 2, rows] = np.vecdot(weights, weights)
    bias2 = (fits.mean(axis=1) - _target(target, np.zeros(1))) ** 2
    table = np.column_stack([bias2, fits.var(axis=1), gains.mean(axis=1)])
    return [LeastSquaresError(*row) for row in table.tolist()]


def simulate(
    learner: Any, target: str, p: int, n: int, *, samples: int = 100, seed: int = 0
) -> Floats:
    """Any regressor's prediction at the origin, from each of many samples with no noise."""
    checks.one_of("target", target, TARGETS)
    p = checks.whole("p", p, 1, MOST_INPUTS)
    n = checks.whole("n", n, 1, 100_000)
    (rng,) = checks.generators(seed, 1)
    fits = []
    for _ in range(checks.whole("samples", samples, 1)):
        X = rng.uniform(-1, 1, (n, p))
        fits.append(fitted_values(learner, X, _target(target, X), np.zeros((1, p)))[0])
    return np.array(fits)


def _target(target: str, X: Floats) -> Floats:
    if target == "bump":
        return np.exp(-8 * np.einsum("...j,...j", X, X))
    x = X[..., 0]
    return (x + 1) ** 2 * (x + 1) / 2 if target == "cubic" else x

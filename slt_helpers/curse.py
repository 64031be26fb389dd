"""Predicting at the centre of the cube [-1, 1]^p, as p grows (chapters 04 and 05)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from ._fitting.table_fits import fitted_values
from ._input import checks, sizes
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
_MOST_SIMULATED_POINTS = 100_000  # in one sample
_POINTS_PER_BLOCK = 20_000


def target_values(target: str, X: ArrayLike) -> Floats:
    """At each row of X, the "bump" exp(−8‖x‖²), the "cubic" (x₁ + 1)³/2 or the "linear" x₁."""
    checks.one_of("target", target, TARGETS)
    return _evaluate_target(target, checks.inputs(X))


def ball_volume(p: int) -> float:
    """The volume of the ball of radius 1 in p dimensions."""
    p = checks.whole("p", p, least=1)
    return float(np.exp(p / 2 * np.log(np.pi) - gammaln(p / 2 + 1)))


def median_nearest_distance(p: int, n: int) -> float:
    """The median distance from the centre of the unit ball to the nearest of n points in it."""
    p = checks.whole("p", p, least=1)
    n = checks.whole("n", n, least=1)
    volume_share = -np.expm1(-np.log(2) / n)  # 1 − (1/2)^(1/n), with all its digits
    return float(volume_share ** (1 / p))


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
    chance = -np.diff(empty, prepend=1)  # that the nearest point is in this shell

    def mean(values: Floats) -> float:
        # `@` would start BLAS threads, which are very slow on a busy machine.
        return float(np.sum(chance * values))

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
    variance = max(mse - bias**2, 0.0)
    return NearestNeighborError(bias2=bias**2, variance=variance, mse=mse, mean_distance=mean(r))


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
    n = checks.whole("n", n, p + 3, _MOST_SIMULATED_POINTS)
    designs = checks.whole("designs", designs, 2, sizes.MOST_REPEATS)
    sizes.check_draws(designs * n * p, "use fewer designs")
    rng = np.random.default_rng(checks.whole("seed", seed, 0))

    # Both tables have a row for each number of inputs, and a column for each design.
    fits = np.empty((p, designs))
    noise_gains = np.empty((p, designs))
    designs_per_block = max(1, _POINTS_PER_BLOCK // n)
    for start in range(0, designs, designs_per_block):
        stop = min(start + designs_per_block, designs)
        X = rng.uniform(-1, 1, (stop - start, p + 1, n)).mT
        X[..., 0] = 1  # the column of the intercept
        gram = X.mT @ X
        for inputs in range(1, p + 1):
            # At x₀ = (1, 0, ..., 0) the weights are ℓ = X(XᵀX)⁻¹x₀, and the fit is ℓ · y.
            columns = inputs + 1
            x0 = np.eye(columns, 1)
            solution = np.linalg.solve(gram[:, :columns, :columns], x0)
            weights = (X[..., :columns] @ solution)[..., 0]
            y = _evaluate_target(target, X[..., 1:columns])
            fits[inputs - 1, start:stop] = np.vecdot(weights, y)
            noise_gains[inputs - 1, start:stop] = np.vecdot(weights, weights)

    truth = _evaluate_target(target, np.zeros(1))
    errors = []
    for fit, noise_gain in zip(fits, noise_gains, strict=True):
        bias = float(fit.mean() - truth)
        errors.append(LeastSquaresError(bias**2, float(fit.var()), float(noise_gain.mean())))
    return errors


def simulate(
    learner: Any, target: str, p: int, n: int, *, samples: int = 100, seed: int = 0
) -> Floats:
    """Any regressor's prediction at the origin, from each of many samples with no noise."""
    checks.one_of("target", target, TARGETS)
    p = checks.whole("p", p, 1, MOST_INPUTS)
    n = checks.whole("n", n, 1, _MOST_SIMULATED_POINTS)
    samples = checks.whole("samples", samples, 1, sizes.MOST_REPEATS)
    sizes.check_draws(samples * n * p, "use fewer samples")
    (rng,) = checks.generators(seed, 1)
    fits = []
    for _ in range(samples):
        X = rng.uniform(-1, 1, (n, p))
        y = _evaluate_target(target, X)
        origin = np.zeros((1, p))
        fits.append(fitted_values(learner, X, y, origin)[0])
    return np.array(fits)


def _evaluate_target(target: str, X: Floats) -> Floats:
    """Return the named function at each point. The last axis of X holds a point's inputs."""
    if target == "bump":
        squared_length = np.einsum("...j,...j", X, X)
        return np.exp(-8 * squared_length)
    x = X[..., 0]
    if target == "cubic":
        return (x + 1) ** 2 * (x + 1) / 2  # a square and a product are much faster than a cube
    return x

"""Networks with one hidden layer of ReLUs, for the labels ±1 (chapter 18).

    f(x) = Σⱼ vⱼ relu(wⱼ·x + bⱼ) / √P

The weights are one table, `theta`. Each of the P hidden units has a row: wⱼ, then bⱼ, then vⱼ.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from . import gradients
from ._input import checks, network_weights, signed_labels
from ._input.checks import Floats
from ._solvers import gradient_steps
from ._solvers.blocks import in_blocks

__all__ = [
    "Network",
    "gradient",
    "interpolant",
    "linearised_scores",
    "random_start",
    "scores",
    "tangent_kernel",
    "train",
    "train_linearised",
]

_BATCH = 200  # the points in one step, unless the caller chooses
_OUTPUTS_AT_A_TIME = 50_000  # of hidden units, while a gradient is computed
_LEAST_POINTS_AT_A_TIME = 16


def random_start(P: int, p: int, seed: int = 0) -> Floats:
    """Standard Gaussian weights for P units on p inputs. A larger P keeps the earlier units."""
    (rng,) = checks.generators(seed, 1)
    return rng.standard_normal(network_weights.shape(P, p))


def scores(theta: ArrayLike, X: ArrayLike) -> Floats:
    """Return the score f(x) of the network with the weights `theta`, at each row of X."""
    theta, Z = network_weights.read(theta, X)
    P = len(theta)
    v = theta[:, -1]

    def score_block(block: Floats) -> Floats:
        return _hidden_outputs(theta, block) @ v / np.sqrt(P)

    return in_blocks(score_block, Z, P)


def _hidden_outputs(theta: Floats, Z: Floats) -> Floats:
    """Return relu(wⱼ·x + bⱼ), with a row for each point and a column for each unit.

    Z is X with a last column of ones, which multiplies bⱼ.
    """
    inputs = Z @ theta[:, :-1].T
    return np.maximum(inputs, 0, out=inputs)


def gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> Floats:
    """The gradient of the mean logistic loss, ln(1 + exp(−y f(x))), in the shape of `theta`."""
    theta, Z, y = network_weights.read_sample(theta, X, y)
    return _gradient_in_blocks(theta, Z, y)


def _backpropagate(theta: Floats, Z: Floats, y: Floats) -> Floats:
    """Return `gradient`, by the chain rule. Z is X with a last column of ones."""
    v = theta[:, -1]
    root_P = np.sqrt(len(theta))
    H = _hidden_outputs(theta, Z)
    f = H @ v / root_P
    d_f = -y * expit(-y * f) / len(y)  # the derivative of the mean loss in each score
    active = (H > 0).astype(float)  # the derivative of relu

    d_theta = np.empty_like(theta)
    d_theta[:, :-1] = v[:, np.newaxis] * (active.T @ (d_f[:, np.newaxis] * Z)) / root_P
    d_theta[:, -1] = H.T @ d_f / root_P
    return d_theta


def _gradient_in_blocks(theta: Floats, Z: Floats, y: Floats) -> Floats:
    """Average `_backpropagate` over blocks of points, so that it needs little memory."""
    N = len(y)
    block_size = max(_LEAST_POINTS_AT_A_TIME, _OUTPUTS_AT_A_TIME // len(theta))
    if block_size >= N:
        return _backpropagate(theta, Z, y)
    total = np.zeros_like(theta)
    for first in range(0, N, block_size):
        rows = slice(first, first + block_size)
        share = len(y[rows]) / N
        total += share * _backpropagate(theta, Z[rows], y[rows])
    return total


def train(
    start: ArrayLike,
    X: ArrayLike,
    y: ArrayLike,
    step: float = 0.05,
    steps: int | ArrayLike = 1000,
    method: str = "adam",
    batch: int | None = _BATCH,
    seed: int = 0,
) -> Floats:
    """Return the weights after descent on the logistic loss, from the weights `start`.

    If `steps` is an increasing list, return the weights after each of those numbers of steps.
    `method` is "adam" or "plain". Each step draws `batch` of the points, with replacement. It
    uses all of them if there are no more than that, or if `batch` is None.
    """
    start, Z, y = network_weights.read_sample(start, X, y)
    size = network_weights.batch_size(batch, len(y))
    last_step = gradient_steps.read_steps(steps, start.size)[-1]
    network_weights.require_short_training(last_step, size, start.size)
    draw_batch = network_weights.batches(Z, y, size, seed)

    def batch_gradient(theta: Floats) -> Floats:
        Z_batch, y_batch = draw_batch()
        return _gradient_in_blocks(theta, Z_batch, y_batch)

    return gradients.descend(batch_gradient, start, step, steps, method)


class Network(signed_labels.SignClassifier):
    """A classifier with `width` hidden units, trained by `train` from `random_start`.

    Standardise the inputs first. After `fit`, `weights_` holds a table for each network:
    one for two classes, and otherwise one for each class against the rest.
    """

    def __init__(
        self, width: int = 32, steps: int = 1000, step: float = 0.05, seed: int = 0
    ) -> None:
        self.width = width
        self.steps = steps
        self.step = step
        self.seed = seed
        self._check_settings()

    def _check_settings(self) -> None:
        checks.whole("width", self.width, 1, network_weights.MOST_UNITS)
        checks.whole("steps", self.steps, 0)
        checks.between("step", self.step, 0, np.inf)
        checks.whole("seed", self.seed, 0)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Labels are whole numbers or text, of 2 to 100 kinds. `classes_` holds them in order."""
        X, signs, classes = self._signed_sample(X, y)
        start = random_start(self.width, X.shape[1], self.seed)
        all_steps = int(self.steps) * signs.shape[1]
        network_weights.require_short_training(all_steps, _BATCH, start.size)
        self.weights_ = [train(start, X, y, self.step, self.steps, seed=self.seed) for y in signs.T]
        self.classes_ = classes
        return self

    def _scores(self, X: Floats) -> Floats:
        return np.column_stack([scores(theta, X) for theta in self.weights_])


@checks.paired
def interpolant(knots: ArrayLike, values: ArrayLike) -> Floats:
    """The weights of a network on one input that joins these points by straight lines.

    The first unit is the constant. Each of the others changes the slope at one knot.
    """
    knots = np.ravel(checks.inputs(knots, 1, "knots"))
    values = checks.one_each("values", values, len(knots), "knot")
    if len(knots) < 2 or (np.diff(knots) <= 0).any():
        raise ValueError("knots must be two or more numbers, in increasing order")
    slopes = np.diff(values) / np.diff(knots)
    slope_changes = np.diff(slopes, prepend=0)
    w = np.append(0, np.ones_like(slope_changes))
    b = np.append(1, -knots[:-1])
    v = np.append(values[0], slope_changes)
    return np.column_stack([w, b, v * np.sqrt(len(v))])


def _interpolation_bound(L: float, pieces: int) -> float:
    """Return the largest error of `interpolant` for an L-Lipschitz function on [0, 1].

    The knots divide the interval into so many equal pieces (Theorem 18.1).
    """
    return L / (2 * pieces)


def tangent_kernel(theta: ArrayLike, X: ArrayLike, others: ArrayLike | None = None) -> Floats:
    """∇f(x)·∇f(x′), with a row for each x in X and a column for each x′ in `others`, or in X."""
    if others is None:
        others = X
    theta, Z = network_weights.read(theta, X)
    _, Z_others = network_weights.read(theta, others)
    P = len(theta)
    numbers = len(Z) * len(Z_others) + (len(Z) + len(Z_others)) * P
    network_weights.require_room(numbers, "the kernel")

    v = theta[:, -1]
    H = _hidden_outputs(theta, Z)
    H_others = _hidden_outputs(theta, Z_others)
    from_output_weights = H @ H_others.T
    both_active = np.where(H > 0, v**2, 0) @ (H_others > 0).T  # Σ vⱼ², over units active at both
    from_hidden_weights = both_active * (Z @ Z_others.T)
    return (from_output_weights + from_hidden_weights) / P


def linearised_scores(theta: ArrayLike, X: ArrayLike, start: ArrayLike) -> Floats:
    """At each row of X, return f(x) at `start`, plus its gradient there times (theta − start)."""
    theta, Z = network_weights.read(theta, X)
    start = checks.floats("start", start)
    if start.shape != theta.shape:
        raise ValueError(f"start has shape {start.shape}, but theta has shape {theta.shape}")
    P = len(theta)
    v_start = start[:, -1]
    hidden_change = v_start[:, np.newaxis] * (theta[:, :-1] - start[:, :-1])

    def score_block(block: Floats) -> Floats:
        H = _hidden_outputs(start, block)
        from_output_weights = H @ theta[:, -1]
        from_hidden_weights = np.sum(((H > 0) @ hidden_change) * block, axis=1)
        return (from_output_weights + from_hidden_weights) / np.sqrt(P)

    return in_blocks(score_block, Z, P)


def train_linearised(
    start: ArrayLike, X: ArrayLike, y: ArrayLike, step: float, steps: int
) -> Floats:
    """Return the weights after plain descent with all the points, for `linearised_scores`.

    Every step adds multiples of the same N gradients, so theta = start + Σᵢ cᵢ ∇f(xᵢ). We follow
    the N numbers cᵢ, and for that the tangent kernel is all that we need.
    """
    start, Z, y = network_weights.read_sample(start, X, y)
    N = len(y)
    steps = checks.whole("steps", steps, 0)
    network_weights.require_short_training(steps, points=N, weights=N)
    K = tangent_kernel(start, X)
    start_scores = scores(start, X)

    def loss_derivatives(c: Floats) -> Floats:
        f = start_scores + K @ c
        return -y * expit(-y * f) / N

    c = gradients.descend(loss_derivatives, np.zeros(N), step, steps)

    H = _hidden_outputs(start, Z)
    v = start[:, -1]
    hidden_change = v[:, np.newaxis] * ((H > 0).T @ (c[:, np.newaxis] * Z))
    output_change = H.T @ c
    return start + np.column_stack([hidden_change, output_change]) / np.sqrt(len(start))


def _distances_from_linearisation(
    start: Floats, theta: Floats, linear_theta: Floats, X: Floats
) -> tuple[float, float, float]:
    """Measure in three ways how far a trained network is from its linearisation at `start`.

    `theta` holds the trained weights of the network, and `linear_theta` of the linearisation.
    Return the root mean square of the units' moves, that of the differences between the two
    scores on X, and the relative change of the tangent kernel on X.
    """
    unit_move = np.linalg.norm(theta - start) / np.sqrt(len(theta))
    differences = scores(theta, X) - linearised_scores(linear_theta, X, start)
    score_gap = np.linalg.norm(differences) / np.sqrt(len(X))
    before = tangent_kernel(start, X)
    after = tangent_kernel(theta, X)
    kernel_change = np.linalg.norm(after - before) / np.linalg.norm(before)
    return float(unit_move), float(score_gap), float(kernel_change)

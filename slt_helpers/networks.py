"""Networks with one hidden layer of ReLUs, for the labels ±1 (chapter 18).

    f(x) = Σⱼ vⱼ relu(wⱼ·x + bⱼ) / √P

The weights are one table, `theta`. Each of the P hidden units has a row: wⱼ, then bⱼ, then vⱼ.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from . import gradients
from ._input import checks, network_weights, signed_labels
from ._input.checks import Floats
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


def random_start(P: int, p: int, seed: int = 0) -> Floats:
    """Standard Gaussian weights for P units on p inputs. A larger P keeps the earlier units."""
    (rng,) = checks.generators(seed, 1)
    return rng.standard_normal(network_weights.shape(P, p))


def scores(theta: ArrayLike, X: ArrayLike) -> Floats:
    """f(x) at each row of X."""
    theta, Z = network_weights.read(theta, X)
    U = theta[:, :-1]
    v = theta[:, -1]
    return in_blocks(lambda Z: np.maximum(Z @ U.T, 0) @ v, Z, len(v)) / np.sqrt(len(v))


def gradient(theta: ArrayLike, X: ArrayLike, y: ArrayLike) -> Floats:
    """The gradient of the mean logistic loss, ln(1 + exp(−y f(x))), in the shape of `theta`."""
    return _backpropagate(*network_weights.read_sample(theta, X, y))


@network_weights.mean_in_blocks
def _backpropagate(theta: Floats, Z: Floats, y: Floats) -> Floats:
    """Z is X with a last column of ones, and row j of U is wⱼ and then bⱼ."""
    U = theta[:, :-1]
    v = theta[:, -1]
    root = np.sqrt(len(theta))
    H = np.maximum(Z @ U.T, 0)
    f = H @ v / root
    d_f = -y * expit(-y * f) / len(y)
    d_v = H.T @ d_f / root
    d_U = v[:, np.newaxis] * ((H > 0).T @ (d_f[:, np.newaxis] * Z)) / root
    return np.column_stack([d_U, d_v])


def train(
    start: ArrayLike,
    X: ArrayLike,
    y: ArrayLike,
    step: float = 0.05,
    steps: int | ArrayLike = 1000,
    method: str = "adam",
    batch: int | None = 200,
    seed: int = 0,
) -> Floats:
    """The weights after descent on the logistic loss. For a list of `steps`, those after each.

    `method` is "adam" or "plain". Each step draws `batch` of the points, with replacement. It
    uses all of them if there are no more than that, or if `batch` is None.
    """
    start, Z, y = network_weights.read_sample(start, X, y)
    draw = network_weights.batches(Z, y, batch, seed)
    return gradients.descend(lambda t: _backpropagate(t, *draw()), start, step, steps, method)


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

    def _fit_signs(self, X: Floats, signs: Floats) -> None:
        start = random_start(self.width, X.shape[1], self.seed)
        self.weights_ = [train(start, X, y, self.step, self.steps, seed=self.seed) for y in signs.T]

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
    changes = np.diff(np.diff(values) / np.diff(knots), prepend=0)
    w = np.r_[0, np.ones_like(changes)]
    b = np.r_[1, -knots[:-1]]
    v = np.r_[values[0], changes]
    return np.column_stack([w, b, v * np.sqrt(len(v))])


def tangent_kernel(theta: ArrayLike, X: ArrayLike, others: ArrayLike | None = None) -> Floats:
    """∇f(x)·∇f(x′), with a row for each x in X and a column for each x′ in `others`, or in X."""
    (theta, Z), (_, Z2) = (
        network_weights.read(theta, X),
        network_weights.read(theta, X if others is None else others),
    )
    network_weights.require_room(len(Z) * len(Z2) + (len(Z) + len(Z2)) * len(theta), "the kernel")
    U = theta[:, :-1]
    v = theta[:, -1]
    H = np.maximum(Z @ U.T, 0)
    H2 = np.maximum(Z2 @ U.T, 0)
    return (H @ H2.T + ((H > 0) * v**2) @ (H2 > 0).T * (Z @ Z2.T)) / len(v)


def linearised_scores(theta: ArrayLike, X: ArrayLike, start: ArrayLike) -> Floats:
    """f(x) at `start`, plus its gradient there times (theta − start)."""
    (theta, Z) = network_weights.read(theta, X)
    start = checks.floats("start", start)
    if start.shape != theta.shape:
        raise ValueError(f"start has shape {start.shape}, but theta has shape {theta.shape}")
    U = start[:, :-1]
    v = start[:, -1]
    change = v[:, np.newaxis] * (theta[:, :-1] - U)

    def block(Z: Floats) -> Floats:
        H = np.maximum(Z @ U.T, 0)
        return H @ theta[:, -1] + np.sum((H > 0) @ change * Z, axis=1)

    return in_blocks(block, Z, len(v)) / np.sqrt(len(v))


def train_linearised(
    start: ArrayLike, X: ArrayLike, y: ArrayLike, step: float, steps: int
) -> Floats:
    """Plain descent with all the points, as in `train`, but for `linearised_scores`.

    Every step adds multiples of the same N gradients, so theta = start + Σᵢ cᵢ ∇f(xᵢ). We follow
    the N numbers cᵢ, and for that the tangent kernel is all that we need.
    """
    start, Z, y = network_weights.read_sample(start, X, y)
    K = tangent_kernel(start, X)
    f = scores(start, X)
    steps = checks.whole("steps", steps, 0)
    c = gradients.descend(lambda c: -y * expit(-y * (f + K @ c)) / len(y), 0 * y, step, steps)
    H = np.maximum(Z @ start[:, :-1].T, 0)
    moved = np.column_stack([start[:, -1:] * ((H > 0).T @ (c[:, np.newaxis] * Z)), H.T @ c])
    return start + moved / np.sqrt(len(start))

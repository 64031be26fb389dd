"""Gradient descent, early stopping and stochastic gradient descent (chapter 17)."""

from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, log_expit

from ._fitting.learner import Regressor
from ._input import checks, signed_labels, sizes
from ._input.checks import Floats, Ints
from ._solvers import gradient_steps
from ._solvers.least_squares import thin_svd

__all__ = [
    "EarlyStopping",
    "curvatures",
    "descend",
    "descent_bound",
    "fitted_share",
    "in_batches",
    "least_squares_path",
    "logistic_gradient",
    "logistic_loss",
    "one_pass",
    "one_pass_bound",
]

_Gradient = Callable[[Floats, Floats, Floats], ArrayLike]  # of a mean loss, given w, X and y


def descend(
    gradient: Callable[[Floats], ArrayLike],
    start: ArrayLike,
    step: float,
    steps: ArrayLike,
    method: str = "plain",
) -> Floats:
    """Repeat w ← w − step · gradient(w) from `start`, and return the last point.

    If `steps` is an increasing list, return the point after each of those numbers of steps,
    stacked. `gradient` is called once a step, so it may be random. The method "adam" divides a
    running mean of the gradients by the root of a running mean of their squares (chapter 18).
    A descent whose weights grow 10¹²-fold has diverged, and raises a ValueError.
    """
    w = checks.floats("start", start)
    a = checks.between("step", step, 0, np.inf)
    checks.one_of("method", method, ("plain", "adam"))
    gradient_steps.require_function("gradient", gradient, "w")
    stops = gradient_steps.read_steps(steps, w.size)

    divergence = gradient_steps.DivergenceCheck(w, a)
    adam = _Adam(w)
    path = np.empty((len(stops), *w.shape))
    t = 0
    with np.errstate(over="ignore", invalid="ignore", divide="ignore"):  # `divergence` reports them
        for row, stop in enumerate(stops):
            while t < stop:
                t += 1
                g = gradient_steps.read_gradient(w, gradient(w))
                direction = adam.find_direction(g, t) if method == "adam" else g
                w = w - a * direction
                divergence.check_step(t, w, g)
            path[row] = w
    if np.ndim(steps) == 0:
        return path[0]
    return path


class _Adam:
    """The running means that Adam keeps of the gradients and of their squares."""

    def __init__(self, start: Floats) -> None:
        self.mean = np.zeros_like(start)
        self.square = np.zeros_like(start)

    def find_direction(self, g: Floats, t: int) -> Floats:
        """Add the gradient g of step t to the running means, and return the step's direction."""
        self.mean = 0.9 * self.mean + 0.1 * g
        self.square = 0.999 * self.square + 0.001 * g**2
        # Both means start at zero, which makes them too small at first.
        mean = self.mean / (1 - 0.9**t)
        square = self.square / (1 - 0.999**t)
        return mean / (np.sqrt(square) + 1e-8)


def descent_bound(distance: ArrayLike, step: float, steps: ArrayLike) -> Floats:
    """‖w₀ − w*‖²/(2aT): how far above its minimum a convex objective can be after T steps.

    It holds if the objective is L-smooth, and the step a is at most 1/L.
    """
    d, T = checks.broadcast(
        distance=checks.within("distance", distance, 0), steps=checks.counts("steps", steps)
    )
    a = checks.between("step", step, 0, np.inf)
    return d**2 / (2 * a * T)


def _strongly_convex_bound(first_error: float, mu: float, step: float, steps: Ints) -> Floats:
    """Return (1 − aμ)^T times the optimisation error at the start, for each number of steps T.

    It bounds the error after T steps, if the objective is μ-strongly convex and L-smooth, and the
    step a is at most 1/L.
    """
    return first_error * (1 - step * mu) ** steps


def _descend_quadratic(s: Floats, start: ArrayLike, step: float, T: Ints) -> tuple[Floats, Floats]:
    """Descend Σ sⱼwⱼ²/2. Return the point and the optimisation error after each number of steps."""
    path = descend(lambda w: s * w, start, step, T)
    return path, path**2 @ s / 2


def curvatures(X: ArrayLike) -> Floats:
    """The eigenvalues of XᵀX/N that are not zero, largest first. So the first is L.

    They are the curvatures of ‖y − Xw‖²/2N, whatever y is.
    """
    X = checks.points(X)
    _, singular_values, _, _ = thin_svd(X)
    return singular_values**2 / len(X)


def fitted_share(curvature: ArrayLike, step: float, steps: ArrayLike) -> Floats:
    """1 − (1 − as)^T: the share of a direction of curvature s that T steps of size a have fitted.

    A step above 2/s diverges, and raises a ValueError.
    """
    s, T = checks.broadcast(
        curvature=checks.within("curvature", curvature, 0), steps=checks.counts("steps", steps, 0)
    )
    return gradient_steps.one_minus_power(gradient_steps.multiply_by_step(s, step), T)


def _ridge_share(curvature: Floats, step: float, steps: int) -> Floats:
    """Return s/(s + λ), the share of a direction of curvature s that ridge regression fits.

    The penalty is the one that matches T steps of size a, which is λ = 1/(aT).
    """
    penalty = 1 / (step * steps)
    return curvature / (curvature + penalty)


def least_squares_path(
    X: ArrayLike, y: ArrayLike, step: float, steps: ArrayLike, start: ArrayLike | None = None
) -> Floats:
    """Where descent on ‖y − Xw‖²/2N is after each number of steps, without taking them.

    There is no intercept, and the start is 0 unless one is given. `steps` may go up to 10¹².
    """
    X, y = checks.sample(X, y)
    p = X.shape[1]
    w = np.zeros(p) if start is None else checks.one_each("start", start, p, "column of X")
    T = checks.counts("steps", steps, 0)
    gradient_steps.require_room_for_path(T.size, p)
    U, d, V, _ = thin_svd(X)
    share = fitted_share(d**2 / len(X), step, T[..., np.newaxis])
    residuals = checks.vector(y) - X @ w
    whole_move = U.T @ residuals / d  # to the least-squares fit, along each column of V
    return w + (share * whole_move) @ V.T


class EarlyStopping(Regressor):
    """Least squares, by `steps` steps of descent from zero on half the mean squared error.

    X and y are centred first, so the intercept is not held back. The step is 1/L unless one is
    given. After `fit`, `step_` is the step, and `coefficients` holds the intercept and the slopes.
    The fit is near that of `penalized.Ridge(N / (step_ * steps))`.
    """

    def __init__(self, steps: int, step: float | None = None) -> None:
        self.steps = steps
        self.step = step
        self._check_settings()

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to X of shape (N, p) and y of shape (N,). Any number of steps takes the same time."""
        X, y = self._training_sample(X, y)
        x_mean = X.mean(axis=0)
        y_mean = y.mean()
        centred = gradient_steps.centre_columns(X)
        s = curvatures(centred)
        if self.step is not None:
            a = self.step
        elif s.any():
            a = 1 / s[0]
        else:
            a = 1.0  # every input is constant, so the step makes no difference
        try:
            slopes = least_squares_path(centred, y - y_mean, a, self.steps)
        except ValueError:
            del self.n_features_in_  # a fit that diverges leaves the learner unfitted
            raise
        self.step_ = float(a)
        self._x_mean = x_mean
        self._y_mean = y_mean
        self.coefficients = np.append(y_mean - x_mean @ slopes, slopes)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The fitted value at each row of X."""
        return (self._new_points(X) - self._x_mean) @ self.coefficients[1:] + self._y_mean

    def _check_settings(self) -> None:
        checks.counts("steps", checks.number("steps", self.steps), least=0)
        if self.step is not None:
            checks.between("step", self.step, 0, np.inf)


def logistic_loss(w: ArrayLike, X: ArrayLike, y: ArrayLike) -> Floats:
    """The mean of ln(1 + exp(−y w·x)), for labels ±1. Several rows of w give a loss each."""
    X, y = signed_labels.read(X, y)
    return -log_expit(_margins(w, X, y)).mean(axis=-1)


def logistic_gradient(w: ArrayLike, X: ArrayLike, y: ArrayLike) -> Floats:
    """The gradient of `logistic_loss` in w. It is no longer than the longest row of X."""
    X, y = signed_labels.read(X, y)
    return -(y * expit(-_margins(w, X, y))) @ X / len(y)


def _optimisation_error(w: Floats, best: Floats, X: Floats, y: Floats) -> Floats:
    """Return how far `logistic_loss` at each row of w is above its value at the minimiser."""
    return logistic_loss(w, X, y) - logistic_loss(best, X, y)


def _margins(w: ArrayLike, X: Floats, y: Floats) -> Floats:
    """Return y w·x at each point. Several rows of w give a row of margins each."""
    w = gradient_steps.read_weights(w, X)
    rows_of_w = w.size // X.shape[1]
    sizes.check_array("the margins", (rows_of_w, len(y)), "pass fewer rows of w at a time")
    return y * (w @ X.T)


def in_batches(
    gradient: _Gradient, X: ArrayLike, y: ArrayLike, batch: int, seed: int = 0
) -> Callable[[Floats], ArrayLike]:
    """A random gradient for `descend`: gradient(w, X, y) on `batch` rows, drawn with replacement.

    Each call draws new rows. Its mean is the gradient on the whole sample.
    """
    gradient_steps.require_function("gradient", gradient, "w, X and y")
    table, responses = checks.sample(X, y)
    batch = checks.whole("batch", batch, 1, len(table))
    rng = np.random.default_rng(checks.whole("seed", seed, 0))

    def on_a_batch(w: Floats) -> ArrayLike:
        rows = rng.integers(len(table), size=batch)
        return gradient(w, table[rows], responses[rows])

    return on_a_batch


def one_pass(gradient: _Gradient, X: ArrayLike, y: ArrayLike, step: float) -> Floats:
    """Averaged stochastic descent: from zero, one step for each row in turn, so shuffle first.

    Returns the mean of the N points at which gradient(w, X, y) was taken, zero among them.
    """
    gradient_steps.require_function("gradient", gradient, "w, X and y")
    X, y = checks.sample(X, y)
    rows = zip(X[:, np.newaxis], y[:, np.newaxis], strict=True)

    def gradient_at_next_row(w: Floats) -> ArrayLike:
        X_row, y_row = next(rows)
        return gradient(w, X_row, y_row)

    path = descend(gradient_at_next_row, np.zeros(X.shape[1]), step, range(len(X)))
    return path.mean(axis=0)


def one_pass_bound(B: float, G: float, N: ArrayLike, step: float | None = None) -> Floats:
    """B²/(2aN) + aG²/2: how far the mean risk of `one_pass` can be above the best with ‖w‖ ≤ B.

    The loss must be convex and G-Lipschitz in w, and the N points independent. With no step
    given it is for the best one, B/(G√N), and comes to BG/√N.
    """
    B = checks.number("B", B)
    G = checks.number("G", G)
    N = checks.counts("N", N)
    if step is None:
        return B * G / np.sqrt(N)
    a = checks.between("step", step, 0, np.inf)
    return B**2 / (2 * a * N) + a * G**2 / 2

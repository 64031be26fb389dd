"""Curves and surfaces from basis functions, kernels and splines (chapter 06)."""

import math
from typing import Self

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.typing import ArrayLike
from scipy.interpolate import BSpline
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax

from ._fitting.learner import Regressor
from ._input import checks, sizes
from ._input.checks import Floats
from ._input.span import on_unit_interval
from ._solvers.blocks import in_blocks
from ._solvers.smoothing_spline import NaturalSpline

__all__ = ["BASES", "KernelRegression", "SmoothingSpline", "expand", "kernel_density"]

BASES = ("polynomial", "spline", "radial", "sigmoid", "cosine")
_MOST_FEATURES = 20_000


def expand(
    X: ArrayLike, basis: str, size: int, *, span: tuple[float, float] | None = None
) -> Floats:
    """The features of each row of X, one basis function a column.

    With one input there are `size` of them:
        "polynomial"  Legendre polynomials, which span the same space as 1, x, ..., x^(size − 1)
        "spline"      cubic B-splines with evenly spaced knots (of lower degree if size < 4)
        "radial"      Gaussian bumps with evenly spaced centres, of standard deviation 1/size
        "sigmoid"     a constant, and evenly spaced logistic steps
        "cosine"      cos jπx for j = 0, ..., size − 1
    With p inputs they are the products of one such function of each input: all size^p of
    them, or for polynomials those of total degree below `size`.

    The basis lies on [0, 1], or on `span` = (low, high) for every input. Give the same span for
    the training points and for new ones.
    """
    X = checks.inputs(X)
    size = checks.whole("size", size, least=1)
    p = X.shape[1]
    polynomial = checks.one_of("basis", basis, BASES) == "polynomial"
    count = math.comb(p + size - 1, p) if polynomial else size**p
    if count > _MOST_FEATURES:
        raise ValueError(
            f"size = {size} with {p} inputs gives more than {_MOST_FEATURES:,} features: "
            "use a smaller size or fewer inputs"
        )
    sizes.check_array("the features", (len(X), count), "use a smaller size, or fewer rows")
    X = on_unit_interval(X, span, local=not polynomial)

    # Take in one input at a time: multiply each feature so far by each function of the new input.
    features = np.ones((len(X), 1))
    degree = np.zeros(1, int)  # for polynomials, the total degree of each feature
    for x in X.T:
        new_degree = degree[:, np.newaxis] + np.arange(size)
        is_kept = new_degree < size if polynomial else np.full(new_degree.shape, True)
        old, new = np.nonzero(is_kept)
        features = features[:, old] * _expand_one_input(x, basis, size)[:, new]
        degree = new_degree[is_kept]
    return features


def _expand_one_input(x: Floats, basis: str, size: int) -> Floats:
    """Return the `size` basis functions at each number in x, one function a column."""
    column = x[:, np.newaxis]
    j = np.arange(size)
    if basis == "polynomial":
        return np.asarray(legvander(2 * x - 1, size - 1), float)
    if basis == "spline":
        degree = min(3, size - 1)
        knots = np.pad(np.linspace(0, 1, size - degree + 1), degree, mode="edge")
        return BSpline(knots, np.eye(size), degree)(x)
    if basis == "radial":
        centres = np.linspace(0, 1, size)
        z = (column - centres) * size
        return np.exp(-(z**2) / 2)
    if basis == "sigmoid":
        return np.where(j == 0, 1, expit(3 * (size * column - j)))
    return np.cos(np.pi * j * column)


class KernelRegression(Regressor):
    """An average of all the responses, with weights in proportion to exp(−‖x − xᵢ‖²/2h²)."""

    _many_responses = True

    def __init__(self, bandwidth: float) -> None:
        self.bandwidth = bandwidth
        self._check_settings()

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Remember inputs X of shape (N, p) and responses y of shape (N,) or (N, K)."""
        self._X, self._y = self._training_sample(X, y)
        return self

    def weights(self, X: ArrayLike) -> Floats:
        """The matrix S with predict(X) = S y. Far from the data, the nearest point gets it all."""
        points = self._new_points(X)
        shape = len(points), len(self._X)
        sizes.check_array("the matrix", shape, "use fewer rows of X at a time")
        return softmax(_log_kernel(points, self._X, float(self.bandwidth)), axis=1)

    def predict(self, X: ArrayLike) -> Floats:
        """The weighted average at each row of X."""
        points = self._new_points(X)
        sizes.check_pairs(len(points), len(self._X))
        return in_blocks(lambda some: self.weights(some) @ self._y, points, len(self._X))

    def _check_settings(self) -> None:
        checks.number("bandwidth", self.bandwidth, 1e-50, 1e50)


def kernel_density(points: ArrayLike, X: ArrayLike, bandwidth: float) -> Floats:
    """At each of `points`, the average of Gaussian densities centred on the rows of X."""
    checks.same_columns("X", X, "points", getattr(points, "columns", []))
    X = checks.points(X)
    at = checks.inputs(points, X.shape[1], name="points")
    h = checks.number("bandwidth", bandwidth, 1e-50, 1e50)
    sizes.check_pairs(len(at), len(X))
    log_height = -X.shape[1] * np.log(h * np.sqrt(2 * np.pi))  # of one density at its centre

    def density(x: Floats) -> Floats:
        return np.exp(log_height + _log_kernel(x, X, h)).mean(axis=1)

    return in_blocks(density, at, len(X))


def _log_kernel(points: Floats, X: Floats, bandwidth: float) -> Floats:
    """Return −‖x − xᵢ‖²/2h², with a row for each of the points x and a column for each row of X."""
    return -cdist(points, X, "sqeuclidean") / (2 * bandwidth**2)


class SmoothingSpline(Regressor):
    """The function of one input that minimises RSS + penalty · ∫ f″(x)² dx.

    It is a cubic between the inputs, and a straight line beyond them.
    """

    def __init__(self, penalty: float) -> None:
        self.penalty = penalty
        self._check_settings()

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to N inputs, in any order and with repeats if need be, and N responses."""
        checks.inputs(X, p=1)
        X, y = self._training_sample(X, y)
        self._f = NaturalSpline(X[:, 0], y, float(self.penalty))
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The fitted value at each input."""
        x = self._new_points(X)[:, 0]
        return self._f(x)

    def _check_settings(self) -> None:
        checks.number("penalty", self.penalty)

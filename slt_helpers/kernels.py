"""Positive semi-definite kernels, and ridge regression with them (chapter 16).

The smoothing kernels of chapter 06 are another idea, and are in `smoothing`.
"""

from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ._fitting.learner import Regressor
from ._input import checks, gram_matrices, sizes
from ._input.checks import Floats
from ._input.gram_matrices import KERNELS, Kernel
from ._solvers import kernel_algebra
from ._solvers.blocks import in_blocks

__all__ = ["KERNELS", "KernelRidge", "gram"]


def gram(
    X: ArrayLike,
    Z: ArrayLike | None = None,
    *,
    kernel: Kernel = "gaussian",
    bandwidth: float = 1,
    degree: int = 2,
) -> Floats:
    """The matrix of K(x, z), with a row for each row x of X, and a column for each row z of Z.

    "linear"      x·z
    "polynomial"  (1 + x·z)^degree
    "gaussian"    exp(−‖x − z‖²/2h²), for the bandwidth h. It is the limit of
                  `descent.fourier_features` with length = h.
    "laplace"     exp(−‖x − z‖/h), with the Euclidean distance

    `kernel` may also be a function that takes the tables X and Z, and returns this matrix.
    Without Z, the result is the Gram matrix of X with itself, and a function is refused unless
    that is symmetric and positive semi-definite. The result may have 500,000,000 entries at most.
    """
    gram_matrices.check_settings(kernel, bandwidth, degree)
    checks.same_columns("X", X, "Z", getattr(Z, "columns", []))
    rows = checks.inputs(X)
    columns = rows if Z is None else checks.inputs(Z, rows.shape[1], name="Z")
    sizes.check_array("the Gram matrix", (len(rows), len(columns)), "use fewer rows at a time")
    if callable(kernel) and Z is None:
        return gram_matrices.checked_gram(kernel, rows)
    if callable(kernel):
        return gram_matrices.call_kernel(kernel, rows, columns)

    # The matrix can be large, so each step changes it in place.
    h = float(bandwidth)
    with np.errstate(over="ignore"):
        if kernel == "gaussian":
            K = kernel_algebra.squared_distances(rows, columns, h)
            K /= -2 * h**2
            return np.exp(K, out=K)
        if kernel == "laplace":
            K = cdist(rows, columns)
            K /= -h
            return np.exp(K, out=K)
        K = rows @ columns.T
        if kernel == "polynomial":
            K += 1
            K **= degree
    gram_matrices.check_finite(K)
    return K


class KernelRidge(Regressor):
    """The f in the kernel's space that minimises RSS + penalty · ‖f‖². It has no intercept.

    `kernel`, `bandwidth` and `degree` are as for `gram`. A penalty of 0 gives the interpolator of
    least norm. If no function interpolates the data to within rounding, it gives the least squares
    fit of least norm, and `degrees_of_freedom` is then below N.
    """

    _many_responses = True

    def __init__(
        self, penalty: float, kernel: Kernel = "gaussian", bandwidth: float = 1, degree: int = 2
    ) -> None:
        self.penalty = penalty
        self.kernel = kernel
        self.bandwidth = bandwidth
        self.degree = degree
        self._check_settings()

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Solve (K + λI)c = y, for X of shape (N, p) and y of shape (N,) or (N, columns).

        N is at most 5,000.
        """
        self.__dict__.pop("_c", None)  # a fit that fails leaves the learner unfitted
        X, y = self._training_sample(X, y)
        gram_matrices.check_sample_size(X)
        self._X = X
        self._lambda = float(self.penalty)
        self._gram = partial(gram, kernel=self.kernel, bandwidth=self.bandwidth, degree=self.degree)
        self._degrees_of_freedom: float | None = None

        K = self._gram(X)
        self._c, self._squared_norm = kernel_algebra.solve_ridge(K, self._lambda, y)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """f(x) = Σ cᵢ K(x, xᵢ) at each row of X."""
        points = self._new_points(X)
        sizes.check_pairs(len(points), len(self._X))

        def f(x: Floats) -> Floats:
            return self._gram(x, self._X) @ self._c

        # A user's kernel may not be safe to call from several threads.
        return in_blocks(f, points, len(self._X), threads=1 if callable(self.kernel) else 4)

    @property
    def coefficients(self) -> Floats:
        """c = (K + λI)⁻¹y, with a row for each training point."""
        self._require_fit()
        return self._c

    @property
    def degrees_of_freedom(self) -> float:
        """The trace of K(K + λI)⁻¹, which is Σ s/(s + λ) over the eigenvalues s of K.

        The eigenvalues take longer than the fit, so they are computed when you first ask.
        """
        self._require_fit()
        if self._degrees_of_freedom is None:
            s, _ = kernel_algebra.eigendecompose(self._gram(self._X), self._lambda)
            self._degrees_of_freedom = float(np.sum(s / (s + self._lambda)))
        return self._degrees_of_freedom

    @property
    def norm(self) -> Floats:
        """‖f‖ = √(cᵀKc), for each column of y."""
        self._require_fit()
        return np.sqrt(self._squared_norm)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_c")

    def _check_settings(self) -> None:
        checks.number("penalty", self.penalty)
        gram_matrices.check_settings(self.kernel, self.bandwidth, self.degree)

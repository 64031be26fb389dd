"""Positive semi-definite kernels, and ridge regression with them (chapter 16).

The smoothing kernels of chapter 06 are another idea, and are in `smoothing`.
"""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from ._fitting.learner import Regressor
from ._input import checks, gram_matrices
from ._input.checks import Floats
from ._input.gram_matrices import KERNELS, Kernel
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
    that is symmetric and positive semi-definite.
    """
    gram_matrices.check_settings(kernel, bandwidth, degree)
    checks.same_columns("X", X, "Z", getattr(Z, "columns", []))
    rows = checks.inputs(X)
    columns = rows if Z is None else checks.inputs(Z, rows.shape[1], name="Z")
    if callable(kernel):
        K = gram_matrices.called(kernel, rows, columns)
        return gram_matrices.semi_definite(K) if Z is None else K
    with np.errstate(over="ignore"):
        if kernel == "gaussian":
            return np.exp(cdist(rows, columns, "sqeuclidean") / (-2 * float(bandwidth) ** 2))
        if kernel == "laplace":
            return np.exp(cdist(rows, columns) / -float(bandwidth))
        products = rows @ columns.T
        return gram_matrices.finite(products if kernel == "linear" else (1 + products) ** degree)


class KernelRidge(Regressor):
    """The f in the kernel's space that minimises RSS + penalty · ‖f‖². It has no intercept.

    `kernel`, `bandwidth` and `degree` are as for `gram`. A penalty of 0 gives the interpolator of
    least norm. If there is none, or rounding hides it, that is the least squares fit of least
    norm, and `degrees_of_freedom` is below N.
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
        """Fit to X of shape (N, p) and y of shape (N,) or (N, K), with N at most 5,000."""
        self.__dict__.pop("_c", None)  # a fit that fails leaves the learner unfitted
        X, y = self._training_sample(X, y)
        gram_matrices.check_size(X)
        self._X, lam = X, float(self.penalty)
        self._settings = self.kernel, self.bandwidth, self.degree
        s, U = gram_matrices.spectrum(self._gram(X), lam)  # K = U diag(s) Uᵀ
        along_U = (y.T @ U) / (s + lam)
        self._freedom = np.sum(s / (s + lam))
        self._norm = np.sqrt(along_U**2 @ s)
        self._c = U @ along_U.T
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """f(x) = Σ cᵢ K(x, xᵢ) at each row of X."""
        points = self._new_points(X)
        threads = 1 if callable(self.kernel) else 4
        return in_blocks(lambda x: self._gram(x, self._X) @ self._c, points, len(self._X), threads)

    @property
    def coefficients(self) -> Floats:
        """c = (K + λI)⁻¹y, with a row for each training point."""
        self._require_fit()
        return self._c

    @property
    def degrees_of_freedom(self) -> float:
        """The trace of K(K + λI)⁻¹, which is Σ s/(s + λ) over the eigenvalues s of K."""
        self._require_fit()
        return float(self._freedom)

    @property
    def norm(self) -> Floats:
        """‖f‖ = √(cᵀKc), for each column of y."""
        self._require_fit()
        return self._norm

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_c")

    def _gram(self, X: Floats, Z: Floats | None = None) -> Floats:
        kernel, bandwidth, degree = self._settings
        return gram(X, Z, kernel=kernel, bandwidth=bandwidth, degree=degree)

    def _check_settings(self) -> None:
        checks.number("penalty", self.penalty)
        gram_matrices.check_settings(self.kernel, self.bandwidth, self.degree)

"""The support vector machine, with a hard or a soft margin, and any kernel (chapter 16)."""

import numpy as np

from ._input import checks, gram_matrices
from ._input.checks import Floats, Ints
from ._input.gram_matrices import Kernel
from ._input.signed_labels import SignClassifier
from ._solvers import svm_dual
from ._solvers.blocks import in_blocks
from .kernels import gram

__all__ = ["SVM"]


class SVM(SignClassifier):
    """The score f(x) = w·z(x) + b that minimises ‖w‖²/2 + C Σ max(0, 1 − yᵢ f(xᵢ)).

    C = np.inf asks for a hard margin: the shortest w that gives every point a margin of at least 1.
    The features z are those of the kernel, and `kernel`, `bandwidth` and `degree` are as for
    `kernels.gram`. The intercept b is not penalised, and with `intercept=False` it is 0.

    `fit` takes at most 5,000 points. It solves the dual problem, so that
    f(x) = Σ αᵢ yᵢ K(x, xᵢ) + b, and checks the answer by the duality gap. With more than two
    classes, each is fitted against the rest, and every result but `support` has a column a class.
    """

    def __init__(
        self,
        C: float = 1,
        kernel: Kernel = "linear",
        bandwidth: float = 1,
        degree: int = 2,
        intercept: bool = True,
    ) -> None:
        self.C = C
        self.intercept = intercept
        self.kernel = kernel
        self.bandwidth = bandwidth
        self.degree = degree
        self._check_settings()

    @property
    def alpha(self) -> Floats:
        """The dual variable αᵢ of each training point, from 0 to C.

        Where several α give the same f, as with repeated points, the points share the weight.
        """
        return self._result("alpha")

    @property
    def support(self) -> Ints:
        """The row numbers of the support vectors: the training points with αᵢ > 0."""
        self._require_fit()
        return self._support

    @property
    def offset(self) -> Floats:
        """The intercept b. If a whole interval of them is best, this is its middle."""
        return self._result("offset")

    @property
    def norm(self) -> Floats:
        """‖w‖. The margins ±1 lie at the distance 1/‖w‖ from the boundary, among the features."""
        return self._result("norm")

    @property
    def objective(self) -> Floats:
        """The least value of ‖w‖²/2 + C Σ hinge, which is also the greatest value of the dual."""
        return self._result("objective")

    @property
    def coefficients(self) -> Floats:
        """For the linear kernel: b, and then w. Without an intercept, just w."""
        self._require_fit()
        if "coefficients" not in self._results:
            raise AttributeError(
                "only the linear kernel has a slope for each input: see `alpha` and `offset`"
            )
        return self._result("coefficients")

    def _fit_signs(self, X: Floats, signs: Floats) -> None:
        gram_matrices.check_size(X)
        self._settings = (self.kernel, self.bandwidth, self.degree)
        linear = self.kernel == "linear"
        # Moving the origin changes only b, and far from the origin x·z would lose its digits.
        self._origin = X.mean(axis=0) if linear and self.intercept else np.zeros(X.shape[1])
        X = X - self._origin
        K = self._gram(X)
        fits = [svm_dual.solve(K, y, float(self.C), self.intercept) for y in signs.T]
        alpha, self._b, norm, objective = (np.array(each).T for each in zip(*fits, strict=True))

        self._support = np.flatnonzero(alpha.any(axis=1))
        self._vectors = X[self._support]
        self._c = (alpha * signs)[self._support]
        self._results = {"alpha": alpha, "offset": self._b, "norm": norm, "objective": objective}
        if linear:
            self._w = w = self._vectors.T @ self._c
            self._results["offset"] = b = self._b - self._origin @ w
            self._results["coefficients"] = np.vstack([b, w]) if self.intercept else w

    def _scores(self, X: Floats) -> Floats:
        if "coefficients" in self._results:
            return (X - self._origin) @ self._w + self._b

        def scores(x: Floats) -> Floats:
            return self._gram(x - self._origin, self._vectors) @ self._c + self._b

        return in_blocks(scores, X, len(self._vectors), 1 if callable(self.kernel) else 4)

    def _gram(self, X: Floats, Z: Floats | None = None) -> Floats:
        kernel, bandwidth, degree = self._settings
        return gram(X, Z, kernel=kernel, bandwidth=bandwidth, degree=degree)

    def _result(self, name: str) -> Floats:
        self._require_fit()
        return self._results[name].T[0] if len(self.classes_) == 2 else self._results[name]

    def _check_settings(self) -> None:
        if not (isinstance(self.C, float | np.floating) and np.isposinf(self.C)):
            checks.number("C", self.C, 1e-50, 1e50)
        gram_matrices.check_settings(self.kernel, self.bandwidth, self.degree)
        if not isinstance(self.intercept, bool | np.bool_):
            raise TypeError(f"intercept = {self.intercept!r}: it must be True or False")

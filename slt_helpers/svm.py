"""The support vector machine, with a hard or a soft margin, and any kernel (chapter 16)."""

from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ._input import checks, gram_matrices, sizes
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

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Maximise Σ αᵢ − ½ ΣΣ αᵢαⱼ yᵢyⱼ K(xᵢ, xⱼ) over 0 ≤ αᵢ ≤ C, where Σ αᵢyᵢ = 0.

        Without an intercept, the last condition is dropped. Labels are whole numbers or text, of
        2 to 100 kinds, and `classes_` holds them in order.
        """
        X, signs, classes = self._signed_sample(X, y)  # the signs are the labels as ±1
        gram_matrices.check_sample_size(X)
        X = self._choose_coordinates(X)

        K = self._gram(X)
        alpha, b = svm_dual.solve(K, X, signs, float(self.C), self.intercept)
        c = alpha * signs  # w = Σ cᵢ z(xᵢ), so f(x) = Σ cᵢ K(x, xᵢ) + b
        squared_norm = np.maximum(np.vecdot(c.T @ K, c.T), 0)  # ‖w‖² = cᵀKc

        self._alpha = alpha
        self._b = b
        self._norm = np.sqrt(squared_norm)
        self._objective = alpha.sum(axis=0) - squared_norm / 2
        self._support = np.flatnonzero(alpha.any(axis=1))
        self._support_vectors = X[self._support]
        self._c = c[self._support]
        self._w = self._support_vectors.T @ self._c if self.kernel == "linear" else None
        self.classes_ = classes
        return self

    @property
    def alpha(self) -> Floats:
        """The dual variable αᵢ of each training point, from 0 to C.

        Where several α give the same f, as with repeated points, the points share the weight.
        """
        self._require_fit()
        return self._for_each_class(self._alpha)

    @property
    def support(self) -> Ints:
        """The row numbers of the support vectors: the training points with αᵢ > 0."""
        self._require_fit()
        return self._support

    @property
    def offset(self) -> Floats:
        """The intercept b. If a whole interval of them is best, this is its middle."""
        self._require_fit()
        if self._w is None:
            return self._for_each_class(self._b)
        return self._for_each_class(self._b - self._origin @ self._w)

    @property
    def norm(self) -> Floats:
        """‖w‖. The margins ±1 lie at the distance 1/‖w‖ from the boundary, among the features."""
        self._require_fit()
        return self._for_each_class(self._norm)

    @property
    def objective(self) -> Floats:
        """The least value of ‖w‖²/2 + C Σ hinge, which is also the greatest value of the dual."""
        self._require_fit()
        return self._for_each_class(self._objective)

    @property
    def coefficients(self) -> Floats:
        """For the linear kernel: b, and then w. Without an intercept, just w."""
        self._require_fit()
        if self._w is None:
            raise AttributeError(
                "only the linear kernel has a slope for each input: see `alpha` and `offset`"
            )
        if self._has_intercept:
            return self._for_each_class(np.vstack([self.offset, self._w]))
        return self._for_each_class(self._w)

    def _scores(self, X: Floats) -> Floats:
        """f(x) = Σ αᵢ yᵢ K(x, xᵢ) + b, where the sum needs only the support vectors."""
        if self._w is not None:
            return (X - self._origin) @ self._w + self._b
        sizes.check_pairs(len(X), len(self._support))

        def f(x: Floats) -> Floats:
            return self._gram(x, self._support_vectors) @ self._c + self._b

        # A user's kernel may not be safe to call from several threads.
        return in_blocks(f, X, len(self._support), threads=1 if callable(self.kernel) else 4)

    def _choose_coordinates(self, X: Floats) -> Floats:
        """Fix the kernel and the origin of this fit, and return X measured from that origin.

        Far from the origin, x·z would lose its digits. So a linear fit with an intercept measures
        from the mean of X, which changes only b.
        """
        self._gram = partial(gram, kernel=self.kernel, bandwidth=self.bandwidth, degree=self.degree)
        self._has_intercept = self.intercept
        self._origin = np.zeros(X.shape[1])
        if self.kernel == "linear" and self.intercept:
            self._origin = X.mean(axis=0)
        return X - self._origin

    def _for_each_class(self, result: Floats) -> Floats:
        """Return a result that has a column a score. Two classes have one score, and no columns."""
        if len(self.classes_) == 2:
            return result.T[0]
        return result

    def _check_settings(self) -> None:
        is_hard = isinstance(self.C, float | np.floating) and np.isposinf(self.C)
        if not is_hard:
            checks.number("C", self.C, 1e-50, 1e50)
        gram_matrices.check_settings(self.kernel, self.bandwidth, self.degree)
        if not isinstance(self.intercept, bool | np.bool_):
            raise TypeError(f"intercept = {self.intercept!r}: it must be True or False")

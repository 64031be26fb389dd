"""k nearest neighbours (chapter 02)."""

from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from scipy.spatial import Voronoi

from ._fitting.learner import Regressor
from ._input import checks
from ._input.checks import Floats
from ._solvers.neighbor_search import Search
from ._solvers.neighbor_ties import neighbourhood, running_averages

__all__ = ["KNN", "METRICS", "voronoi_cells"]

METRICS = ("euclidean", "manhattan", "max", "mahalanobis", "hamming")


class KNN(Regressor):
    """The average response of the k training points nearest to x.

    Ties: points as far away as the k-th nearest share the remaining places equally, so
    the order of the rows never matters. Distances that agree to ten digits are tied. Decimals
    are stored inexactly, so to keep the ties among inputs like 51.50001 and 51.50003, or among
    float32 decimals, count in whole numbers.

    Metrics: "euclidean", "manhattan", "max" (the largest difference in any input),
    "hamming" (the number of inputs that differ; code categories as numbers) and "mahalanobis"
    (by the inverse of the training inputs' covariance matrix). If that is singular, its
    pseudo-inverse is used, and distances from outside the data's span depend on the units.
    """

    _many_responses = True

    def __init__(self, k: int, metric: str = "euclidean") -> None:
        self.k = k
        self.metric = metric
        self._check_settings()

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Remember inputs X of shape (N, p) and responses y of shape (N,) or (N, K)."""
        self._check_settings()
        N = len(checks.inputs(X))
        if self.k > N:
            raise ValueError(f"k = {self.k}: it must be at most N = {N}, as X has {N} sample(s)")
        self._X, self._y = self._training_sample(X, y)
        self._search = Search(self._X, self._y, self.metric)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The neighbourhood average at each row of X."""
        points = self._new_points(X)
        k = self.k

        def average(distance: Floats, y: Floats) -> Floats:
            nearer, tied = neighbourhood(distance, k)
            places_left = k - nearer.sum(axis=-1)
            shared = places_left * np.sum(tied * y, axis=-1) / tied.sum(axis=-1)
            return (np.sum(nearer * y, axis=-1) + shared).T / k

        return self._search.apply(average, points, k)

    def distances(self, X: ArrayLike) -> Floats:
        """The distance from each row of X to each training point, shape (len(X), N)."""
        points = self._new_points(X)
        return self._search.distances(points)

    def weights(self, X: ArrayLike) -> Floats:
        """The matrix S with predict(X) = S y. At the training inputs, the smoother matrix."""
        nearer, tied = neighbourhood(self.distances(X), self.k)
        share = (self.k - nearer.sum(axis=1)) / tied.sum(axis=1)
        return (nearer + tied * share[:, np.newaxis]) / self.k

    def predict_each_k(self, X: ArrayLike, *, dtype: DTypeLike = float) -> Floats:
        """The averages of the nearest 1, 2, ..., k points, as the k columns of an array.

        The array can be large, and `dtype=np.float32` halves it.
        """
        return self._each_k(self._new_points(X), dtype)

    def leave_one_out_each_k(self, *, fold: ArrayLike | None = None) -> Floats:
        """Like `predict_each_k` at the training inputs, but no point is its own neighbour.

        With a `fold` for each row of the sample, in its order, a point's whole fold is left out:
        that is cross-validation. The Mahalanobis distance keeps the covariance of all N points.
        """
        self._require_fit()
        N = len(self._y)
        fold = checks.one_each("fold", np.arange(N) if fold is None else fold, N, "point")
        if self.k > N - (out := np.unique_counts(fold).counts.max()):
            raise ValueError(
                f"k = {self.k}: with {out} left out it must be below N = {N} by at least {out}"
            )
        return self._each_k(self._X, float, fold)

    def _check_settings(self) -> None:
        checks.one_of("metric", self.metric, METRICS)
        checks.whole("k", self.k, least=1)

    def _each_k(self, points: Floats, dtype: DTypeLike, fold: Floats | None = None) -> Floats:
        """Sort y by distance. Its cumulative sum, over 1, 2, ..., k, is then every average."""
        checks.vector(self._y)
        averages = partial(running_averages, k=int(self.k), dtype=dtype)
        return self._search.apply(averages, points, self.k, fold, for_each_k=True)


def voronoi_cells(X: ArrayLike) -> list[Floats]:
    """For each point of the plane in X, the corners of the region nearest to it, in order.

    Unbounded cells are cut off some ten diameters of the data away.
    """
    X = checks.points(X, p=2)
    centre = X.mean(axis=0)
    reach = 20 * (np.ptp(X, axis=0).max() or 1)
    guards = reach * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])  # they close the outer cells
    diagram = Voronoi(np.vstack([X - centre, guards]))
    if len(set(diagram.point_region[: len(X)])) < len(np.unique(X, axis=0)):
        raise ValueError(
            "X has points too close together, for its overall size, to tell their cells apart: "
            "put its two columns on a similar scale"
        )
    return [diagram.vertices[diagram.regions[r]] + centre for r in diagram.point_region[: len(X)]]

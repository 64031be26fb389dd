"""k nearest neighbours (chapter 02)."""

from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from scipy.spatial import Voronoi

from ._fitting.learner import Regressor
from ._input import checks, sizes
from ._input.checks import Floats
from ._solvers.neighbor_search import Search
from ._solvers.neighbor_ties import running_averages, share_places, sum_k_nearest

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
        """At each row x of X, (1/k) Σ yᵢ over the k training points xᵢ nearest to x."""
        points = self._new_points(X)
        k = self.k

        def average(distance: Floats, y: Floats) -> Floats:
            return sum_k_nearest(distance, y, k) / k

        # The search gives `average` the distances and responses of the points near each x.
        return self._search.apply(average, points, k)

    def distances(self, X: ArrayLike) -> Floats:
        """The distance from each row of X to each training point, shape (len(X), N)."""
        points = self._new_points(X)
        shape = len(points), len(self._X)
        sizes.check_array("the matrix", shape, "use fewer rows of X at a time")
        return self._search.distances(points)

    def weights(self, X: ArrayLike) -> Floats:
        """The matrix S with predict(X) = S y. At the training inputs, the smoother matrix."""
        return share_places(self.distances(X), self.k) / self.k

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
        largest_fold = np.unique_counts(fold).counts.max()
        if self.k > N - largest_fold:
            raise ValueError(
                f"k = {self.k}: with {largest_fold} left out it must be below N = {N} "
                f"by at least {largest_fold}"
            )
        return self._each_k(self._X, float, fold)

    def _check_settings(self) -> None:
        checks.one_of("metric", self.metric, METRICS)
        checks.whole("k", self.k, least=1)

    def _each_k(self, points: Floats, dtype: DTypeLike, fold: Floats | None = None) -> Floats:
        """Sort y by distance, and divide its cumulative sums by 1, 2, ..., k."""
        checks.vector(self._y)
        sizes.check_array("the table", (len(points), self.k), "use a smaller k, or fewer points")
        averages = partial(running_averages, k=int(self.k), dtype=dtype)
        return self._search.apply(averages, points, self.k, fold, for_each_k=True)


def voronoi_cells(X: ArrayLike) -> list[Floats]:
    """For each point of the plane in X, the corners of the region nearest to it, in order.

    Unbounded cells are cut off some ten diameters of the data away.
    """
    X = checks.points(X, p=2)
    centre = X.mean(axis=0)
    reach = 20 * (np.ptp(X, axis=0).max() or 1)
    # Four more points, far away, close the outer cells.
    far_corners = reach * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    diagram = Voronoi(np.vstack([X - centre, far_corners]))
    regions = diagram.point_region[: len(X)]
    if len(set(regions)) < len(np.unique(X, axis=0)):
        raise ValueError(
            "X has points too close together, for its overall size, to tell their cells apart: "
            "put its two columns on a similar scale"
        )
    return [diagram.vertices[diagram.regions[region]] + centre for region in regions]

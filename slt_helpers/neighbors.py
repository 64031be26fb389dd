"""k nearest neighbours (chapter 02)."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from scipy.spatial import Voronoi

from ._numerics import checks, search
from ._numerics.checks import Bools, Floats, Ints
from .linear import _pseudo_inverse

__all__ = ["KNN", "METRICS", "voronoi_cells"]

METRICS = ("euclidean", "manhattan", "max", "mahalanobis", "hamming")


class KNN(checks.Learner):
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

    def __init__(self, k: int, metric: str = "euclidean") -> None:
        self.metric = checks.one_of("metric", metric, METRICS)
        self.k = checks.whole("k", k, least=1)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Remember inputs X of shape (N, p) and responses y of shape (N,) or (N, K)."""
        N = len(checks.inputs(X))
        if self.k > N:
            raise ValueError(f"k = {self.k}: it must be at most N = {N}, the number of rows of X")
        X, self._y = self._training_sample(X, y)
        if self.metric == "mahalanobis":
            _, W = _pseudo_inverse(X, centre=True)
            self._mean, self._whitener = X.mean(axis=0), W * np.sqrt(N - 1)
        self._search = search.Search(self._coordinates(X), self.metric)
        return self

    def predict(self, X: ArrayLike) -> Floats:
        """The neighbourhood average at each row of X."""
        points = self._coordinates(self._new_points(X))
        fit = np.empty((len(points), *self._y.shape[1:]))

        def average(rows: slice) -> None:
            distance, index = self._search.candidates(points[rows], self.k)
            inside, tied, places_left = _neighbourhood(distance, self.k)
            y = self._y[index].T
            # Dividing last keeps a tied vote at exactly 1/2.
            shared = places_left * (tied.T * y).sum(axis=-2) / tied.sum(axis=1)
            fit[rows] = (((inside.T * y).sum(axis=-2) + shared) / self.k).T

        search.in_blocks(average, len(points), self._y.size)
        return fit

    def distances(self, X: ArrayLike) -> Floats:
        """The distance from each row of X to each training point, shape (len(X), N)."""
        points = self._coordinates(self._new_points(X))
        return self._search.distances(points)

    def weights(self, X: ArrayLike) -> Floats:
        """The matrix S with predict(X) = S y. At the training inputs, the smoother matrix."""
        inside, tied, places_left = _neighbourhood(self.distances(X), self.k)
        return (inside + tied * (places_left / tied.sum(axis=1))[:, np.newaxis]) / self.k

    def predict_each_k(self, X: ArrayLike, *, dtype: DTypeLike = float) -> Floats:
        """The averages of the nearest 1, 2, ..., k points, as the k columns of an array.

        The array can be large, and `dtype=np.float32` halves it.
        """
        points = self._coordinates(self._new_points(X))
        return self._search.running_averages(points, self._y, self.k, dtype)

    def leave_one_out_each_k(self) -> Floats:
        """Like `predict_each_k` at the training inputs, but no point is its own neighbour.

        The Mahalanobis distance keeps the covariance of all N points.
        """
        self._require_fit()
        if self.k == len(self._y):
            raise ValueError(f"k = {self.k}: with one point left out it must be below N = {self.k}")
        return self._search.running_averages(self._search.X, self._y, self.k, leave_out=True)

    def _coordinates(self, X: Floats) -> Floats:
        """Mahalanobis distance is Euclidean distance once the covariance is made the identity."""
        if self.metric != "mahalanobis":
            return X
        # Unlike @, einsum rounds every row alike, so equal points stay exactly equal.
        return np.einsum("ij,jk->ik", X - self._mean, self._whitener)


def _neighbourhood(distance: Floats, k: int) -> tuple[Bools, Bools, Ints]:
    """Who is nearer than the k-th nearest, who is tied with it, and the places left for those."""
    radius = np.partition(distance, k - 1, axis=1)[:, [k - 1]]
    inside = distance < radius * (1 - search.TIE)
    tied = ~inside & (distance <= radius * (1 + search.TIE))
    return inside, tied, k - inside.sum(axis=1)


def voronoi_cells(X: ArrayLike) -> list[Floats]:
    """For each point of the plane in X, the corners of the region nearest to it, in order.

    Unbounded cells are cut off some ten diameters of the data away.
    """
    X, _ = checks.sample(checks.inputs(X, p=2), X)
    centre, reach = X.mean(axis=0), 20 * (np.ptp(X, axis=0).max() or 1)
    guards = reach * np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])  # they close the outer cells
    diagram = Voronoi(np.vstack([X - centre, guards]))
    if len(set(diagram.point_region[: len(X)])) < len(np.unique(X, axis=0)):
        raise ValueError(
            "X has points too close together, for its overall size, to tell their cells apart: "
            "put its two columns on a similar scale"
        )
    return [diagram.vertices[diagram.regions[r]] + centre for r in diagram.point_region[: len(X)]]

"""How neighbours are found quickly and in little memory. What they mean is in neighbors.py."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from .._input.checks import Floats, Ints
from .blocks import in_blocks
from .least_squares import PseudoInverse
from .neighbor_ties import TIE

_SCIPY_NAME = {"manhattan": "cityblock", "max": "chebyshev", "mahalanobis": "euclidean"}
_NORM = {"euclidean": 2, "cityblock": 1, "chebyshev": np.inf}
_FAR = np.finfo(float).max / 2


class Search:
    """A training sample, ready to be searched."""

    def __init__(self, X: Floats, y: Floats, metric: str) -> None:
        self._metric = _SCIPY_NAME.get(metric, metric)
        self._whitener = None
        if metric == "mahalanobis":  # it is Euclidean once the covariance is made the identity
            self._mean = X.mean(axis=0)
            self._whitener = PseudoInverse(X, centre=True).W * np.sqrt(len(X) - 1)
        self._X = self._coordinates(X)
        self._y = y.T

    def distances(self, points: Floats) -> Floats:
        distance = cdist(self._coordinates(points), self._X, self._metric)
        # SciPy's Hamming distance is the fraction of inputs that differ; ours is their number.
        return np.rint(distance * points.shape[1]) if self._metric == "hamming" else distance

    def apply(
        self,
        rule: Callable[..., Floats],
        points: Floats,
        k: int,
        fold: Floats | None = None,
        for_each_k: bool = False,
    ) -> Floats:
        """rule(distance, y), where each point has a row of responses, ranked by `distance`.

        A row holds the k nearest training points and all that tie with them, in any order.
        With `fold`, the points are the training inputs, and none sees its own fold.
        """
        points = self._coordinates(points)
        N = len(self._X)
        # A k-d tree pays for few inputs, and while k is a small share of N. Ranking for each k is
        # quick, so there the share is smaller, and it pays to skip the square root.
        few = 1 / 32 if for_each_k else 1 / 8
        squared = for_each_k and self._metric == "euclidean"

        def among_all(rows: Ints) -> Floats:
            distance = cdist(points[rows], self._X, "sqeuclidean" if squared else self._metric)
            if fold is not None:
                distance[fold[rows, np.newaxis] == fold] = _FAR
            y = self._y[..., np.newaxis, :]
            return rule(distance, y, tie=2 * TIE) if squared else rule(distance, y)

        def among_nearest(rows: Ints, count: int) -> Floats:
            distance, index = self._tree.query(points[rows], count, p=_NORM[self._metric])
            farthest = distance[:, -1].copy()
            if fold is not None:
                distance[fold[rows, np.newaxis] == fold[index]] = _FAR
                radius = np.partition(distance, k - 1, axis=1)[:, k - 1]
            else:
                radius = distance[:, k - 1]
            result = rule(distance, self._y[..., index])
            if (more := farthest <= radius * (1 + TIE)).any():  # further points may tie as well
                cases = points[rows[more]] if fold is None else rows[more]
                _, first, same = np.unique(cases, axis=0, return_index=True, return_inverse=True)
                result[more] = search(rows[more][first], 4 * count, threads=1)[same.ravel()]
            return result

        def search(rows: Ints, count: int, threads: int = 4) -> Floats:
            if self._metric in _NORM and 0 < points.shape[1] <= 8 and count < few * N:
                width = count * self._y.size // N
                return in_blocks(lambda some: among_nearest(some, count), rows, width, threads)
            return in_blocks(among_all, rows, self._y.size, threads)

        return search(np.arange(len(points)), int(k) + (1 if fold is None else 2))

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self._X)

    def _coordinates(self, X: Floats) -> Floats:
        if self._whitener is None:
            return X
        # Unlike @, einsum rounds every row alike, so equal points stay exactly equal.
        return np.einsum("ij,jk->ik", X - self._mean, self._whitener)

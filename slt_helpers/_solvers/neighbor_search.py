"""Find the nearest training points quickly and in little memory, for neighbors.py."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from .._input import sizes
from .._input.checks import Floats, Ints
from .blocks import in_blocks
from .least_squares import PseudoInverse
from .neighbor_ties import TIE

_SCIPY_NAME = {"manhattan": "cityblock", "max": "chebyshev", "mahalanobis": "euclidean"}
_NORM = {"euclidean": 2, "cityblock": 1, "chebyshev": np.inf}
_FAR = np.finfo(float).max / 2  # the distance given to a point that is left out
_MOST_INPUTS_FOR_TREE = 8


@dataclass(frozen=True)
class _Query:
    """The arguments of one call of `Search.apply`."""

    rule: Callable[..., Floats]
    points: Floats
    k: int
    fold: Floats | None
    for_each_k: bool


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
        """Return the distance from each of the points to each training point."""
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
        """Return rule(distance, y), with one row of results for each of the points.

        Each point has a row in `distance` and in y. It holds at least the k nearest training
        points and all that tie with them, in any order. With `fold`, the points are the training
        inputs, and each is kept from the points of its own fold. With `for_each_k`, the rule only
        ranks the distances, and takes the relative size of a tie as its argument `tie`.
        """
        query = _Query(rule, self._coordinates(points), k, fold, for_each_k)
        count = int(k) + 1  # the extra point shows whether the k-th has a tie
        if fold is not None:
            count += 1  # a point finds itself
        return self._search(query, np.arange(len(points)), count, threads=4)

    def _search(self, query: _Query, rows: Ints, count: int, threads: int) -> Floats:
        """Apply the rule at these rows of the points. A tree looks for `count` neighbours first."""
        N, p = self._X.shape
        # A k-d tree is faster for few inputs, and while `count` is a small share of N.
        largest_share = 1 / 32 if query.for_each_k else 1 / 8
        if self._metric in _NORM and 0 < p <= _MOST_INPUTS_FOR_TREE and count < largest_share * N:
            width = count * self._y.size // N
            return in_blocks(partial(self._search_tree, query, count), rows, width, threads)
        sizes.check_pairs(len(rows), N)
        return in_blocks(partial(self._search_all, query), rows, self._y.size, threads)

    def _search_all(self, query: _Query, rows: Ints) -> Floats:
        """Apply the rule to the distances of all the training points."""
        squared = query.for_each_k and self._metric == "euclidean"  # ranks need no square root
        distance = cdist(query.points[rows], self._X, "sqeuclidean" if squared else self._metric)
        if query.fold is not None:
            distance[query.fold[rows, np.newaxis] == query.fold] = _FAR
        y = self._y[..., np.newaxis, :]
        if squared:
            return query.rule(distance, y, tie=2 * TIE)
        return query.rule(distance, y)

    def _search_tree(self, query: _Query, count: int, rows: Ints) -> Floats:
        """Apply the rule to the `count` nearest points, and to more where those are not enough."""
        k = query.k
        distance, index = self._tree.query(query.points[rows], count, p=_NORM[self._metric])
        farthest = distance[:, -1].copy()
        if query.fold is None:
            radius = distance[:, k - 1]
        else:
            distance[query.fold[rows, np.newaxis] == query.fold[index]] = _FAR
            radius = np.partition(distance, k - 1, axis=1)[:, k - 1]
        result = query.rule(distance, self._y[..., index])

        # If the farthest point found ties with the k-th, points that were not found may tie too.
        incomplete = farthest <= radius * (1 + TIE)
        if incomplete.any():
            result[incomplete] = self._search_further(query, rows[incomplete], 4 * count)
        return result

    def _search_further(self, query: _Query, rows: Ints, count: int) -> Floats:
        """Search again for more neighbours. Without folds, equal points share one search."""
        if query.fold is not None:
            return self._search(query, rows, count, threads=1)
        _, first, copy_of = np.unique(
            query.points[rows], axis=0, return_index=True, return_inverse=True
        )
        return self._search(query, rows[first], count, threads=1)[copy_of.ravel()]

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self._X)

    def _coordinates(self, X: Floats) -> Floats:
        """Return X in the coordinates in which distances are measured."""
        if self._whitener is None:
            return X
        # Unlike @, einsum rounds every row alike, so equal points stay exactly equal.
        return np.einsum("ij,jk->ik", X - self._mean, self._whitener)

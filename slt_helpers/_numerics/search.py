"""How neighbours are found quickly and in little memory. What they mean is in neighbors.py."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from .checks import Bools, Floats, Ints

TIE = 1e-10  # distances this close, relative to their size, differ only by rounding

_BLOCK = 250_000  # distances that one thread holds at a time
_THREADS = min(4, os.cpu_count() or 1)
_SCIPY_NAME = {"manhattan": "cityblock", "max": "chebyshev", "mahalanobis": "euclidean"}
_NORM = {"euclidean": 2, "cityblock": 1, "chebyshev": np.inf}


def in_blocks(work: Callable[[slice], None], rows: int, width: int) -> None:
    """Do the work a few rows at a time, where one row takes `width` numbers of memory."""
    step = max(1, _BLOCK // width)
    with ThreadPoolExecutor(_THREADS) as pool:
        list(pool.map(work, (slice(start, start + step) for start in range(0, rows, step))))


class Search:
    """The training inputs, ready to be searched."""

    def __init__(self, X: Floats, metric: str) -> None:
        self.X, self._metric = X, _SCIPY_NAME.get(metric, metric)

    @cached_property
    def _tree(self) -> KDTree | None:
        """A k-d tree, in the few dimensions where it beats measuring every distance."""
        return KDTree(self.X) if self._metric in _NORM and 0 < self.X.shape[1] <= 8 else None

    def distances(self, points: Floats) -> Floats:
        distance = cdist(points, self.X, self._metric)
        # SciPy's Hamming distance is the fraction of inputs that differ; ours is their number.
        return np.rint(distance * self.X.shape[1]) if self._metric == "hamming" else distance

    def candidates(self, points: Floats, k: int) -> tuple[Floats, Ints]:
        """Distances and row numbers of enough training points to hold the k nearest and ties."""
        count = k + 1
        while 8 * count < len(self.X) and self._tree is not None:
            distance, index = self._tree.query(points, count, p=_NORM[self._metric])
            if (distance[:, -1] > distance[:, k - 1] * (1 + TIE)).all():
                return distance, index
            count *= 4
        return self.distances(points), np.arange(len(self.X))[np.newaxis]

    def running_averages(
        self, points: Floats, y: Floats, k: int, dtype: DTypeLike = float, leave_out: bool = False
    ) -> Floats:
        """One ranking and a cumulative sum give the average of the nearest 1, 2, ..., k."""
        if y.ndim != 1:
            raise ValueError(f"y has shape {y.shape}: to predict for each k it must be a vector")
        places = np.arange(1.0, k + 1)
        metric = "sqeuclidean" if self._metric == "euclidean" else self._metric

        def quickly(rows: slice) -> None:
            votes, unsure[rows] = _running_votes(cdist(points[rows], self.X, metric), y, k)
            np.divide(votes, places, out=averages[rows], dtype=dtype)

        def carefully(rows: slice) -> None:
            distance = self.distances(points[left[rows]])
            if leave_out:
                distance[np.arange(len(distance)), left[rows]] = np.finfo(float).max / 2
            averages[left[rows]] = _running_sums(distance, y, k) / places

        averages, unsure = np.empty((len(points), k), dtype), np.ones(len(points), dtype=bool)
        if np.isin(y, (0, 1)).all() and self._metric != "hamming" and not leave_out:
            in_blocks(quickly, len(points), len(y))
        left = np.flatnonzero(unsure)
        in_blocks(carefully, len(left), len(y))
        return averages


def _running_sums(distance: Floats, y: Floats, k: int) -> Floats:
    """The sum of the nearest 1, 2, ..., k responses, with tied points sharing their places."""
    radius = np.partition(distance, k - 1, axis=1)[:, [k - 1]]
    width = (distance <= radius * (1 + TIE)).sum(axis=1).max()
    near = np.argpartition(distance, width - 1, axis=1)[:, :width]
    order = np.take_along_axis(near, np.take_along_axis(distance, near, 1).argsort(axis=1), 1)
    ranked = np.take_along_axis(distance, order, 1)
    sums = np.pad(y[order].cumsum(axis=1), ((0, 0), (1, 0)))

    # Place j belongs to a group of tied points that fills the places start < j <= end.
    place = np.arange(1, width + 1)
    gap = ranked[:, 1:] > ranked[:, :-1] * (1 + TIE)
    start = np.maximum.accumulate(np.pad(gap, ((0, 0), (1, 0))) * (place - 1), axis=1)
    ends = np.where(np.pad(gap, ((0, 0), (0, 1))), place, width)
    end = np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1]
    before, after = np.take_along_axis(sums, start, 1), np.take_along_axis(sums, end, 1)
    return (before + (place - start) * (after - before) / (end - start))[:, :k]


def _running_votes(distance: Floats, y: Floats, k: int) -> tuple[NDArray[np.int32], Bools]:
    """`_running_sums` for 0/1 labels, several times faster, and the rows where it may be wrong.

    Positive floats sort as their bits do. With the label written into the last bit of the
    distance, a plain sort of 32-bit integers carries the labels along. That settles every
    row except those where a 0 and a 1 are too close for 32 bits to tell apart.
    """
    with np.errstate(over="ignore"):
        keys = distance.astype(np.float32).view(np.int32)
    keys &= ~1
    keys |= y.astype(np.int32)
    if 2 * k < len(y):
        keys.partition(k, axis=1)
        keys = keys[:, : k + 1].copy()
    keys.sort(axis=1)
    step = np.diff(keys[:, : k + 1], axis=1)
    unsure = ((step == 1) | (step == 3)).any(axis=1)  # an odd step is a change of label
    if k < len(y):  # a tie at the last place may hide a different label further out
        unsure |= step[:, -1] <= 3
    return (keys[:, :k] & 1).cumsum(axis=1, dtype=np.int32), unsure

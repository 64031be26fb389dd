"""Ranking neighbours when some are equally far. Each row of `distance` belongs to one point."""

import numpy as np
from numpy.typing import DTypeLike

from .._input.checks import Bools, Floats

TIE = 1e-10  # distances this close, relative to their size, differ only by rounding
_LARGEST_K_FOR_BITS = 1000  # with more neighbours, `_sort_labels` would be unsure of most rows


def sum_k_nearest(distance: Floats, y: Floats, k: int) -> Floats:
    """Return the sum of the k nearest responses. Tied points share the last places equally.

    If y has a first axis for several responses, the result has a column for each.
    """
    nearer, tied = _split_at_kth(distance, k)
    places_left = k - nearer.sum(axis=-1)
    sum_of_nearer = np.sum(y * nearer, axis=-1)  # this is faster than a sum with `where`
    sum_of_tied = np.sum(y * tied, axis=-1)
    # Dividing last keeps a tied vote at exactly one half.
    return (sum_of_nearer + places_left * sum_of_tied / tied.sum(axis=-1)).T


def share_places(distance: Floats, k: int) -> Floats:
    """Return how much of a place among the k nearest each training point has, from 0 to 1."""
    nearer, tied = _split_at_kth(distance, k)
    places_left = k - nearer.sum(axis=1, keepdims=True)
    places = np.where(tied, places_left / tied.sum(axis=1, keepdims=True), 0)
    places[nearer] = 1
    return places


def _split_at_kth(distance: Floats, k: int, tie: float = TIE) -> tuple[Bools, Bools]:
    """Return which points are nearer than the k-th nearest, and which are tied with it."""
    radius = np.partition(distance, k - 1, axis=1)[:, [k - 1]]
    nearer = distance < radius * (1 - tie)
    tied = ~nearer & (distance <= radius * (1 + tie))
    return nearer, tied


def running_averages(
    distance: Floats, y: Floats, k: int, dtype: DTypeLike, tie: float = TIE
) -> Floats:
    """The mean of the nearest 1, 2, ..., k responses, with tied points sharing their places."""
    places = np.arange(1.0, k + 1)
    if k <= _LARGEST_K_FOR_BITS and ((y == 0) | (y == 1)).all():
        nearest_first, unsure = _sort_labels(distance, y, k)
    else:
        nearest_first, unsure = _sort_responses(distance, y, k, tie)
    sums = nearest_first.cumsum(axis=1, dtype=nearest_first.dtype)
    averages = np.divide(sums, places, out=np.empty(sums.shape, dtype))
    if unsure.any():
        y = np.broadcast_to(y, distance.shape)
        averages[unsure] = _running_sums_with_ties(distance[unsure], y[unsure], k, tie) / places
    return averages


def _sort_nearest(distance: Floats, y: Floats, count: int) -> tuple[Floats, Floats]:
    """Return the `count` smallest distances of each row in order, and their responses."""
    if 2 * count < distance.shape[1]:
        near = np.argpartition(distance, count - 1, axis=1)[:, :count]
        distance = np.take_along_axis(distance, near, 1)
        y = np.take_along_axis(y, near, 1)
    order = distance.argsort(axis=1)[:, :count]
    return np.take_along_axis(distance, order, 1), np.take_along_axis(y, order, 1)


def _sort_responses(distance: Floats, y: Floats, k: int, tie: float) -> tuple[Floats, Bools]:
    """Return the k nearest responses in order, and whether a tie makes each row's order unsure."""
    distance, y = _sort_nearest(distance, y, k + 1)
    tied_with_next = distance[:, 1:] <= distance[:, :-1] * (1 + tie)
    return y[:, :k], np.asarray(tied_with_next.any(axis=1))


def _sort_labels(distance: Floats, y: Floats, k: int) -> tuple[Floats, Bools]:
    """`_sort_responses` for labels 0 and 1, several times faster.

    Positive floats sort as their bits do. With the label written into the last bit of the
    distance, a plain sort of 32-bit integers carries the labels along. That settles every
    row except those where a 0 and a 1 are too close for 32 bits to tell apart.
    """
    with np.errstate(over="ignore"):
        bits = distance.astype(np.float32).view(np.int32)
    bits &= ~1
    bits |= y.astype(np.int32)
    if 2 * k < bits.shape[1]:
        bits.partition(k, axis=1)
        bits = bits[:, : k + 1].copy()
    bits.sort(axis=1)
    step = np.diff(bits[:, : k + 1], axis=1)
    unsure = ((step == 1) | (step == 3)).any(axis=1)  # an odd step is a change of label
    if k < distance.shape[1]:  # a tie at the last place may hide a different label further out
        unsure |= step[:, -1] <= 3
    return bits[:, :k] & 1, unsure  # type: ignore[return-value]


def _running_sums_with_ties(distance: Floats, y: Floats, k: int, tie: float) -> Floats:
    """Return the sums of the nearest 1, 2, ..., k responses. Tied points each add their average."""
    nearer, tied = _split_at_kth(distance, k, tie)
    width = (nearer | tied).sum(axis=1).max()
    distance, y = _sort_nearest(distance, y, width)
    sums = np.pad(y.cumsum(axis=1), ((0, 0), (1, 0)))

    # Place j belongs to a group of tied points that fills the places start < j <= end.
    place = np.arange(1, width + 1)
    gap = distance[:, 1:] > distance[:, :-1] * (1 + tie)
    begins_group = np.pad(gap, ((0, 0), (1, 0)))
    ends_group = np.pad(gap, ((0, 0), (0, 1)))
    starts = np.where(begins_group, place - 1, 0)
    ends = np.where(ends_group, place, width)
    start = np.maximum.accumulate(starts, axis=1)  # the latest start up to each place
    end = np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1]  # the earliest end from there on
    before = np.take_along_axis(sums, start, 1)
    after = np.take_along_axis(sums, end, 1)
    return (before + (place - start) * (after - before) / (end - start))[:, :k]

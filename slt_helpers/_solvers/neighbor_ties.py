"""Ranking neighbours when some are equally far. Each row of `distance` belongs to one point."""

import numpy as np
from numpy.typing import DTypeLike

from .._input.checks import Bools, Floats

TIE = 1e-10  # distances this close, relative to their size, differ only by rounding


def neighbourhood(distance: Floats, k: int, tie: float = TIE) -> tuple[Bools, Bools]:
    """Who is nearer than the k-th nearest, and who is tied with it."""
    radius = np.partition(distance, k - 1, axis=1)[:, [k - 1]]
    nearer = distance < radius * (1 - tie)
    return nearer, ~nearer & (distance <= radius * (1 + tie))


def running_averages(
    distance: Floats, y: Floats, k: int, dtype: DTypeLike, tie: float = TIE
) -> Floats:
    """The mean of the nearest 1, 2, ..., k responses, with tied points sharing their places."""
    places = np.arange(1.0, k + 1)
    if k <= 1000 and ((y == 0) | (y == 1)).all():  # with more, most rows would be unsure
        nearest_first, unsure = _sort_labels(distance, y, k)
    else:
        nearest_first, unsure = _sort_responses(distance, y, k, tie)
    sums = nearest_first.cumsum(axis=1, dtype=nearest_first.dtype)
    averages = np.divide(sums, places, out=np.empty(sums.shape, dtype))
    if unsure.any():
        y = np.broadcast_to(y, distance.shape)
        averages[unsure] = _share(distance[unsure], y[unsure], k, tie) / places
    return averages


def _nearest(distance: Floats, y: Floats, count: int) -> tuple[Floats, Floats]:
    """The smallest distances in order, and their responses."""
    if 2 * count < distance.shape[1]:
        near = np.argpartition(distance, count - 1, axis=1)[:, :count]
        distance = np.take_along_axis(distance, near, 1)
        y = np.take_along_axis(y, near, 1)
    order = distance.argsort(axis=1)[:, :count]
    return np.take_along_axis(distance, order, 1), np.take_along_axis(y, order, 1)


def _sort_responses(distance: Floats, y: Floats, k: int, tie: float) -> tuple[Floats, Bools]:
    """The k nearest responses, and the rows where a tie leaves their order open."""
    distance, y = _nearest(distance, y, k + 1)
    return y[:, :k], np.asarray((distance[:, 1:] <= distance[:, :-1] * (1 + tie)).any(axis=1))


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


def _share(distance: Floats, y: Floats, k: int, tie: float) -> Floats:
    """Running sums that climb evenly through each group of tied points."""
    width = np.logical_or(*neighbourhood(distance, k, tie)).sum(axis=1).max()
    distance, y = _nearest(distance, y, width)
    sums = np.pad(y.cumsum(axis=1), ((0, 0), (1, 0)))

    # Place j belongs to a group of tied points that fills the places start < j <= end.
    place = np.arange(1, width + 1)
    gap = distance[:, 1:] > distance[:, :-1] * (1 + tie)
    start = np.maximum.accumulate(np.pad(gap, ((0, 0), (1, 0))) * (place - 1), axis=1)
    ends = np.where(np.pad(gap, ((0, 0), (0, 1))), place, width)
    end = np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1]
    before = np.take_along_axis(sums, start, 1)
    after = np.take_along_axis(sums, end, 1)
    return (before + (place - start) * (after - before) / (end - start))[:, :k]

"""Tables of labellings, a row a labelling and a column a point, made and searched quickly."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import ArrayLike

from .._input.checks import Bools, Floats, Ints, whole

_NEAR = 1e-9  # of the points' spread


def thresholds(x: Floats) -> Bools:
    """From all True to all False."""
    return x > np.append(-np.inf, np.unique(x))[:, np.newaxis]


def half_planes(X: Floats) -> Bools:
    """Any cut can be moved until it passes through two points, and then be tilted a little."""
    spread = np.ptp(X, axis=0)
    z = (X - X[0]) / np.where(spread > 1e-13 * np.abs(X).max(axis=0), spread, np.inf) @ [1, 1j]
    tables = [np.ones((1, len(z)), bool)]
    for a, b in itertools.combinations(np.unique(z), 2):
        turned = (z - a) * abs(b - a) / (b - a)  # the line through a and b is now the real axis
        along = turned.real
        above = turned.imag
        on_line = np.abs(above) <= _NEAR
        places = np.sort(along[on_line])
        pivots = ((places[1:] + places[:-1]) / 2)[np.diff(places) > _NEAR, np.newaxis]
        # Each row is the cut of a real line, so near misses cannot add up to too many labellings.
        slopes = np.abs(above[on_line] / (along[on_line] - pivots)).max(axis=1, keepdims=True)
        tilts = (2 * slopes + 1e-12) * (along - pivots)
        tables += [above > _NEAR, above >= -_NEAR, above > tilts, above > -tilts]
    return np.vstack([*tables, ~np.vstack(tables)])


def distinct(table: Bools) -> Bools:
    packed = np.ascontiguousarray(np.packbits(table, axis=1))
    return table[np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)[1]]


def checked(table: ArrayLike) -> Bools:
    rows = np.asarray(table)
    if rows.ndim != 2 or rows.size == 0 or not (rows.dtype == bool or np.isin(rows, (0, 1)).all()):
        raise ValueError("table must hold 0 and 1 only: a row a labelling, and a column a point")
    return rows.astype(bool, copy=False)


def shattering_test(table: Bools) -> Callable[[tuple[int, ...]], bool]:
    """A quick test of whether some columns are shattered. A row becomes the bits of a number."""
    codes = (table @ 2 ** np.arange(table.shape[1])).astype(np.int32)

    def shattered(columns: tuple[int, ...]) -> bool:
        subset = sum(1 << column for column in columns)
        seen = codes & subset
        return bool(seen.max() == subset) and len(np.unique(seen)) == 2 ** len(columns)

    return shattered


def signs(N: int, draws: int, seed: int, width: int) -> Iterator[Ints]:
    """Blocks of rows of N signs: all 2^N rows if `draws` allows, and otherwise random ones."""
    rng = np.random.default_rng(whole("seed", seed, 0))
    count = min(2**N, whole("draws", draws, 1, 1_000_000))
    block = max(1, 1_000_000 // width)
    for start in range(0, count, block):
        rows = np.arange(start, min(start + block, count))[:, np.newaxis]
        bits = rows >> np.arange(N) & 1 if count == 2**N else rng.integers(2, size=(len(rows), N))
        yield 2 * bits - 1

"""Tables of labellings, a row a labelling and a column a point, made and searched quickly."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from .._input.checks import Bools, Floats, Ints, whole

_NEAR = 1e-9  # a point this near a line is on it, as a share of the points' spread
_NUMBERS_PER_BLOCK = 1_000_000


def label_by_thresholds(x: Floats) -> Bools:
    """Return the labellings "True above a cut", in order from all True to all False."""
    cuts = np.append(-np.inf, np.unique(x))
    return x > cuts[:, np.newaxis]


def label_by_half_planes(X: Floats) -> Bools:
    """Return every labelling of points in the plane by a half-plane. Some rows are repeated.

    Any boundary can be moved until it passes through two points, without crossing a point. So it
    is enough to take the line through each pair, and to shift it or tilt it a little.
    """
    spread = np.ptp(X, axis=0)
    is_constant = spread <= 1e-13 * np.abs(X).max(axis=0)
    scaled = (X - X[0]) / np.where(is_constant, np.inf, spread)
    z = scaled @ [1, 1j]  # the points as complex numbers, which are easy to rotate
    tables = [np.ones((1, len(z)), bool)]
    for a, b in itertools.combinations(np.unique(z), 2):
        rotated = (z - a) * abs(b - a) / (b - a)  # the line through a and b is now the real axis
        tables += _label_near_axis(rotated.real, rotated.imag)
    table = np.vstack(tables)
    return np.vstack([table, ~table])


def _label_near_axis(along: Floats, above: Floats) -> list[Bools]:
    """Return the labellings by the first axis, shifted up or down or tilted a little."""
    on_line = np.abs(above) <= _NEAR
    places = np.sort(along[on_line])
    midpoints = (places[1:] + places[:-1]) / 2
    pivots = midpoints[np.diff(places) > _NEAR, np.newaxis]
    # Tilt about each pivot just enough to pass all the points on the line. Every row then comes
    # from a true line, so points that are only nearly collinear cannot give too many labellings.
    slopes = np.abs(above[on_line] / (along[on_line] - pivots)).max(axis=1, keepdims=True)
    tilted_line = (2 * slopes + 1e-12) * (along - pivots)
    return [above > _NEAR, above >= -_NEAR, above > tilted_line, above > -tilted_line]


def distinct_rows(table: Bools) -> Bools:
    """Return the different rows of the table, in sorted order."""
    # It is much faster to compare each row as one string of bytes.
    packed = np.ascontiguousarray(np.packbits(table, axis=1))
    _, first = np.unique(packed.view(f"V{packed.shape[1]}"), return_index=True)
    return table[first]


def make_shattering_test(table: Bools) -> Callable[[tuple[int, ...]], bool]:
    """Return a function that tells whether the table shatters the columns with given numbers."""
    codes = (table @ 2 ** np.arange(table.shape[1])).astype(np.int32)  # a row as a binary number

    def is_shattered(columns: tuple[int, ...]) -> bool:
        mask = sum(1 << column for column in columns)
        patterns = codes & mask
        if patterns.max() != mask:  # a quick first test: no row is True in all these columns
            return False
        return len(np.unique(patterns)) == 2 ** len(columns)

    return is_shattered


def sign_blocks(N: int, count: int, seed: int, width: int) -> Iterator[Ints]:
    """Yield `count` rows of N signs in blocks: every pattern if count is 2^N, or else random ones.

    The caller needs `width` numbers of memory for each row.
    """
    rng = np.random.default_rng(whole("seed", seed, 0))
    every_pattern = count == 2**N
    rows_per_block = max(1, _NUMBERS_PER_BLOCK // width)
    for start in range(0, count, rows_per_block):
        numbers = np.arange(start, min(start + rows_per_block, count))
        if every_pattern:
            bits = (numbers[:, np.newaxis] >> np.arange(N)) & 1  # each row's number in binary
        else:
            bits = rng.integers(2, size=(len(numbers), N))
        yield 2 * bits - 1

"""Many separate segments drawn by one line, which is much faster than a line for each."""

import numpy as np
from numpy.typing import ArrayLike

from ..._input.checks import Floats


def segments(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Return data for one Line2D that draws each row of x and y as a separate segment."""
    rows_of_x, rows_of_y = np.broadcast_arrays(x, y)
    gaps = np.full((len(rows_of_x), 1), np.nan)  # A line is not drawn through NaN.
    return np.hstack([rows_of_x, gaps]).ravel(), np.hstack([rows_of_y, gaps]).ravel()


def stem_segments(x: ArrayLike, heights: Floats) -> tuple[Floats, Floats]:
    """Return data for one Line2D that draws a segment from 0 up to each height."""
    return segments(np.reshape(x, (-1, 1)), np.outer(heights, [0, 1]))


def error_bars(x: ArrayLike, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
    """Return data for one Line2D that draws a segment from y − margin to y + margin at each x."""
    return segments(np.reshape(x, (-1, 1)), np.column_stack([y - margin, y + margin]))


def two_standard_errors(draws: Floats, axis: int = 0) -> Floats:
    """Return two standard errors of the mean of the draws along this axis."""
    return 2 * draws.std(axis=axis, ddof=1) / np.sqrt(draws.shape[axis])

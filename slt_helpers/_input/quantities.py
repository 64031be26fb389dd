"""Noticing whole numbers that are amounts or ratings, where they would be scored as classes."""

import numpy as np
from numpy.typing import NDArray

from .dependence.columns import Columns
from .dependence.likeness import is_clearly_less, nearest_neighbours, some_of

_FEWEST_VALUES = 4  # Three classes often lie in a row, as the species of iris do.


def require_classes(columns: Columns, y: NDArray[np.generic]) -> None:
    """Raises if y holds whole numbers, and similar rows tend to have adjacent values.

    Between classes, such as the digits, the differences of the numbers mean nothing.
    """
    if y.ndim != 1 or y.dtype.kind not in "iuf" or not columns.measurements:
        return
    values = int(columns.label.max()) + 1
    if values < _FEWEST_VALUES:
        return
    rows, neighbours = nearest_neighbours(columns.measurements, some_of(len(y), 1200))
    others = np.roll(rows, 1)  # The rows are in a random order.
    near = np.abs(columns.label[rows] - columns.label[neighbours])
    far = np.abs(columns.label[rows] - columns.label[others])
    near = near[near > 0]
    far = far[far > 0]
    if near.size >= 5 and far.size >= 5 and is_clearly_less(near, far, 0.85, errors=3):
        raise ValueError(
            f"y has {values} different values, and similar rows have close values, as they "
            'do for an amount or a rating. If y is a quantity, say task="regression". If it holds '
            'classes, say task="classification". In hold_out, cross_validate and choose, say '
            'loss="squared" or loss="zero_one"'
        )

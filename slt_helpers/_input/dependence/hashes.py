"""A hash of each row of a table, so that equal rows can be found quickly."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..checks import Bools, Floats

Keys = NDArray[np.uint64]

_ENTRIES_IN_A_BLOCK = 1_000_000  # Numbers are hashed in blocks of rows, to limit the memory used.
_NUMBER_KINDS = "biuf"  # NumPy's codes for boolean, integer, unsigned integer and float


def as_floats(column: pd.Series) -> Floats:
    """Return the column as floats, with NaN for a missing value.

    A column of numbers keeps its values. In any other column, each value becomes its position
    among the column's sorted distinct values: "b", "a", "b" gives 1, 0, 1. A column of dtype
    object is sorted as text, even if it holds numbers.
    """
    if column.dtype.kind in _NUMBER_KINDS:
        return column.to_numpy(float, na_value=np.nan)
    if column.dtype == object:
        column = column.astype(str).where(column.notna())  # It may hold lists, or mixed types.
    ranks = pd.factorize(column, sort=True)[0]  # −1 for a missing value
    return np.where(ranks < 0, np.nan, ranks)


def hashed(frame: pd.DataFrame) -> Keys:
    """Return a hash of each row. Equal rows of this frame get equal hashes.

    Each entry is hashed together with its column's position, and a row's hashes are added up.
    Text is hashed by its rank in its column, so do not compare the hashes of two frames.
    """
    is_number: Bools = np.array([dtype.kind in _NUMBER_KINDS for dtype in frame.dtypes])
    numbers = frame if is_number.all() else frame.iloc[:, is_number]
    keys = np.zeros(len(frame), np.uint64)
    number_positions = np.flatnonzero(is_number)
    rows_in_a_block = max(1, _ENTRIES_IN_A_BLOCK // frame.shape[1])
    for start in range(0, len(frame), rows_in_a_block):
        rows = slice(start, start + rows_in_a_block)
        block = numbers.iloc[rows].to_numpy(float, na_value=np.nan)
        keys[rows] = _hashed_entries(block, number_positions).sum(axis=1)
    for position in np.flatnonzero(~is_number):
        column = frame.iloc[:, position].infer_objects()  # Numbers may be stored as objects.
        keys += _hashed_entries(as_floats(column), position)
    return keys


def hashed_sparse(X: Any) -> Keys:
    """The same for a sparse matrix in CSR form."""
    entries = _hashed_entries(X.data.astype(float), X.indices + 1)
    entries[X.data == 0] = 0  # A stored zero is like any other zero.
    running_total = np.concatenate([np.zeros(1, np.uint64), np.cumsum(entries)])
    return np.diff(running_total[X.indptr])


def hashed_column(values: Floats) -> tuple[int, int]:
    """A hash of the values that ignores their order, and one that does not."""
    entries = _hashed_entries(values, 0)
    odd_numbers = 2 * np.arange(len(values), dtype=np.uint64) + 1
    return int(entries.sum()), int((entries * odd_numbers).sum())


def _hashed_entries(values: Floats, places: Any) -> Keys:
    # Adding 0 turns −0.0 into 0.0. A NaN too has several forms.
    bits = np.where(np.isnan(values), np.nan, values + 0).view(np.uint64)
    mixed = bits + pd.util.hash_array(np.atleast_1d(places).astype(np.int64) + 1)
    return pd.util.hash_array(mixed.ravel()).reshape(values.shape)

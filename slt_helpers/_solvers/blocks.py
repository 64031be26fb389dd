"""Work on a few rows at a time, so that memory does not grow with the product of two sizes."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from .._input.checks import Floats

_NUMBERS_PER_BLOCK = 250_000  # what one thread holds at a time
_LEAST_WIDTH = 100  # shorter rows count as this long, so that they too are shared among threads


def in_blocks(work: Callable[[Any], Floats], rows: Any, width: int, threads: int = 4) -> Floats:
    """Return work(rows), computed for a block of rows at a time on up to so many threads.

    `work` gives one row of results for each row, and needs `width` numbers of memory for it.
    """
    rows_per_block = max(1, _NUMBERS_PER_BLOCK // max(width, _LEAST_WIDTH))
    if len(rows) <= rows_per_block:
        return work(rows)
    first = work(rows[:1])  # it shows the shape and the type of the result
    result = np.empty((len(rows), *first.shape[1:]), first.dtype)

    def fill_block(start: int) -> None:
        block = slice(start, start + rows_per_block)
        result[block] = work(rows[block])

    with ThreadPoolExecutor(min(threads, os.cpu_count() or 1)) as pool:
        list(pool.map(fill_block, range(0, len(rows), rows_per_block)))  # this raises any error
    return result

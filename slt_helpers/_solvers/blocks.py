"""Work whose memory would otherwise grow with the product of two sample sizes."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from .._input.checks import Floats

_BLOCK = 250_000  # numbers that one thread holds at a time


def in_blocks(work: Callable[[Any], Floats], rows: Any, width: int, threads: int = 4) -> Floats:
    """work(rows), done a few rows at a time. One row takes `width` numbers of memory."""
    step = max(1, _BLOCK // max(width, 100))  # short rows are shared among the threads too
    if len(rows) <= step:
        return work(rows)
    first = work(rows[:1])
    result = np.empty((len(rows), *first.shape[1:]), first.dtype)

    def fill(start: int) -> None:
        result[start : start + step] = work(rows[start : start + step])

    with ThreadPoolExecutor(min(threads, os.cpu_count() or 1)) as pool:
        list(pool.map(fill, range(0, len(rows), step)))
    return result

"""When the kernel may draw frames that nobody has asked for yet: only while no cell runs."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from IPython import get_ipython

_QUIET = 0.25  # seconds after a cell, in which Run All may start the next


class Idleness:
    """JupyterLab handles a figure's messages in a thread of their own, beside the running cell."""

    def __init__(self) -> None:
        self._drawing = threading.Lock()
        self._since = 0.0
        if shell := get_ipython():
            self._since = float("inf")  # the cell that is making the first figure
            shell.events.register("pre_run_cell", self._cell_starts)
            shell.events.register("post_run_cell", self._cell_ends)

    @contextmanager
    def turn(self) -> Iterator[bool]:
        """Whether one frame may be drawn in this block."""
        with self._drawing:
            yield time.monotonic() > self._since + _QUIET

    def _cell_starts(self, _: object) -> None:
        self._since = float("inf")
        with self._drawing:  # Matplotlib is not safe in two threads, so let the frame finish
            pass

    def _cell_ends(self, _: object) -> None:
        self._since = time.monotonic()


idleness = cache(Idleness)

"""When the kernel may draw frames that nobody has asked for yet: only while no cell runs."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from IPython import get_ipython

_QUIET_SECONDS = 0.25  # For this long after a cell, Run All may still start the next.


class Idleness:
    """Knows whether a cell is running.

    JupyterLab handles a figure's messages in a thread of their own, beside the running cell.
    """

    def __init__(self) -> None:
        self._drawing = threading.Lock()
        self._idle_since = 0.0  # when the last cell ended, or infinity while one runs
        shell = get_ipython()
        if shell:
            self._idle_since = float("inf")  # A cell is making the first figure right now.
            shell.events.register("pre_run_cell", self._cell_starts)
            shell.events.register("post_run_cell", self._cell_ends)

    @contextmanager
    def turn(self) -> Iterator[bool]:
        """Give whether one frame may be drawn in this block. No cell starts before it ends."""
        with self._drawing:
            yield time.monotonic() > self._idle_since + _QUIET_SECONDS

    def _cell_starts(self, _: object) -> None:
        self._idle_since = float("inf")
        with self._drawing:  # Matplotlib is not safe in two threads, so let the frame finish
            pass

    def _cell_ends(self, _: object) -> None:
        self._idle_since = time.monotonic()


idleness = cache(Idleness)  # returns the one instance

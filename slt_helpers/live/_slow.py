"""A live figure whose settings need slow work, which the reader can watch and stop.

JupyterLab handles a figure's messages in a thread that Interrupt does not reach, and one at a
time. So work that a hand has asked for goes to a thread of its own, and the browser keeps asking
how far it has got. Work that code has asked for is done at once, and Interrupt stops it.
"""

import ctypes
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any, Protocol

from ._figure import LiveFigure
from ._progress import progress

_PATIENCE = 0.15  # seconds that a move waits for its work, before it shows what there is


class Work(Protocol):
    """It keeps its own results. The figure's `update` must cope with any of them missing."""

    size: int  # the number of jobs in one setting

    def jobs(self, values: Mapping[str, Any]) -> list[Callable[[], None]]:
        """What is still to do for this setting, the most urgent first. None of them raises."""

    def is_quick(self, values: Mapping[str, Any]) -> bool:
        """Whether that is so little that it may be done before anyone asks."""

    def remarks(self, values: Mapping[str, Any]) -> list[str]:
        """Sentences to go with the setting's numbers."""


class SlowFigure(LiveFigure):
    def __init__(self, work: Work, *arguments: Any, **options: Any) -> None:
        self._work = work
        self._by_hand = False
        self._wanted: Mapping[str, Any] | None = None  # by the thread, which ends if it is None
        self._stopped_at: Mapping[str, Any] | None = None
        self._thread: threading.Thread | None = None
        self._left = 0
        super().__init__(*arguments, **options)

    def _in_words(self, readings: Mapping[str, Any], numbers: Mapping[str, float]) -> str:
        return "\n".join([super()._in_words(readings, numbers), *self._work.remarks(readings)])

    def _is_ready(self, readings: Mapping[str, Any]) -> bool:
        return self._work.is_quick(readings) and not self._is_running()

    def _is_running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def _prepare(self, readings: Mapping[str, Any]) -> None:
        if not (jobs := self._work.jobs(readings)):
            return
        quiet = self._work.is_quick(readings)
        self._halt()
        while self._thread and self._is_running():  # compiled code runs to its end
            self._thread.join(0.1)
        with _each_warning_once():
            for job in jobs if quiet else progress(jobs, "Fitting"):
                job()

    def _unfinished(self) -> dict[str, Any] | None:
        if not self._left:
            return None
        done = 1 - self._left / self._work.size
        return {"done": done, "stopped": self._stopped_at == self._shown}

    @contextmanager
    def _hand(self, message: Mapping[str, Any]) -> Iterator[None]:
        if "stop" in message:
            self._stopped_at = self._readings() if message["stop"] else None
            if message["stop"]:
                self._halt()
        self._by_hand = True
        try:
            yield
        finally:
            self._by_hand = False

    def _compute(self) -> None:
        values = self._readings()
        shown_before = hasattr(self, "_view")
        if shown_before and (self._left or not self._work.is_quick(values)):
            self._view.forget()  # so that it asks again for the frames that were not ready
        if values != self._stopped_at or not self._by_hand:
            self._stopped_at = None
        try:
            if not self._by_hand:
                self._prepare(values)
            elif self._stopped_at is None:
                self._start(values)
        except KeyboardInterrupt:
            self._stopped_at = values
            raise
        finally:
            # Counted before drawing, since more may arrive. A job for a setting that the hand has
            # left counts too, so that it can still be stopped.
            stray = self._is_running() and self._stopped_at is None
            self._left = len(self._work.jobs(values)) or int(stray)
            super()._compute()

    def _start(self, values: Mapping[str, Any]) -> None:
        moved = values != self._wanted
        self._wanted = values
        if not self._work.jobs(values):
            return
        if not (self._thread and self._is_running()):
            self._thread = threading.Thread(target=self._toil, daemon=True)
            self._thread.start()
        if moved:
            self._thread.join(_PATIENCE)

    def _halt(self) -> None:
        self._wanted = None
        if self._thread and self._is_running():
            thread = ctypes.c_ulong(self._thread.ident or 0)
            error = ctypes.py_object(KeyboardInterrupt)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)

    def _toil(self) -> None:
        with suppress(KeyboardInterrupt):
            while (values := self._wanted) is not None and (jobs := self._work.jobs(values)):
                jobs[0]()


@contextmanager
def _each_warning_once() -> Iterator[None]:
    """A learner that fails to converge would otherwise say so at each of a thousand fits."""
    with warnings.catch_warnings(record=True) as caught:
        yield
    for each in {(w.category, w.filename, w.lineno): w for w in caught}.values():
        warnings.showwarning(each.message, each.category, each.filename, each.lineno)

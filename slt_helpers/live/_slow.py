"""A live figure whose settings need slow work, which the reader can watch and stop.

JupyterLab handles a figure's messages one at a time, in a thread that Interrupt does not reach.
So work that the reader has asked for goes to a thread of its own, and the browser keeps asking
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
from ._view import Message

_WAIT_SECONDS = 0.15  # A move waits this long for its work, and then shows what there is.


class Work(Protocol):
    """Slow work that keeps its own results. The figure's `update` must cope with missing ones."""

    size: int  # the number of jobs in one setting

    def jobs(self, values: Mapping[str, Any]) -> list[Callable[[], None]]:
        """Return what is still to do for this setting, the most urgent first. No job may raise."""

    def is_quick(self, values: Mapping[str, Any]) -> bool:
        """Return whether so little is left for this setting that it may be done unasked."""

    def remarks(self, values: Mapping[str, Any]) -> list[str]:
        """Return sentences to go with the setting's numbers."""


class SlowFigure(LiveFigure):
    """Takes the `work`, and then the arguments of `LiveFigure`."""

    def __init__(self, work: Work, *arguments: Any, **options: Any) -> None:
        self._work = work
        self._moved_by_reader = False
        self._wanted: Mapping[str, Any] | None = None  # The thread works on this, until it is None.
        self._stopped_at: Mapping[str, Any] | None = None
        self._thread: threading.Thread | None = None
        self._jobs_left = 0
        super().__init__(*arguments, **options)

    def _act(self, message: Message) -> None:
        if message.get("stop"):
            self._stopped_at = self._readings()
            self._interrupt_thread()
        elif "stop" in message:  # The reader has asked to go on.
            self._stopped_at = None
        self._moved_by_reader = True
        try:
            super()._act(message)
        finally:
            self._moved_by_reader = False

    def _compute(self) -> None:
        values = self._readings()
        is_first_frame = not hasattr(self, "_view")
        if not is_first_frame and (self._jobs_left or not self._work.is_quick(values)):
            self._view.forget()  # The browser will ask again for the frames that were not ready.
        if values != self._stopped_at or not self._moved_by_reader:
            self._stopped_at = None
        try:
            if not self._moved_by_reader:
                self._prepare(values)
            elif self._stopped_at is None:
                self._start_thread(values)
        except KeyboardInterrupt:
            self._stopped_at = values
            raise
        finally:
            # Jobs are counted before drawing, since more results may arrive while it goes on.
            self._jobs_left = len(self._work.jobs(values))
            if not self._jobs_left and self._is_running() and self._stopped_at is None:
                self._jobs_left = 1  # It is for an earlier setting, but the reader can stop it.
            super()._compute()

    def _is_ready(self, readings: Mapping[str, Any]) -> bool:
        return self._work.is_quick(readings) and not self._is_running()

    def _prepare(self, readings: Mapping[str, Any]) -> None:
        jobs = self._work.jobs(readings)
        if not jobs:
            return
        is_quick = self._work.is_quick(readings)
        self._interrupt_thread()
        while self._thread and self._is_running():  # Compiled code runs to its end.
            self._thread.join(0.1)
        with _each_warning_once():
            for job in jobs if is_quick else progress(jobs, "Fitting"):
                job()

    def _remarks(self, readings: Mapping[str, Any]) -> list[str]:
        return self._work.remarks(readings)

    def _unfinished(self) -> dict[str, Any] | None:
        if not self._jobs_left:
            return None
        done = 1 - self._jobs_left / self._work.size
        return {"done": done, "stopped": self._stopped_at == self.frames.readings}

    def _is_running(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def _start_thread(self, values: Mapping[str, Any]) -> None:
        """Have the thread work on this setting. If the setting is new, wait briefly for it."""
        is_new = values != self._wanted
        self._wanted = values
        if not self._work.jobs(values):
            return
        if not (self._thread and self._is_running()):
            self._thread = threading.Thread(target=self._run_jobs, daemon=True)
            self._thread.start()
        if is_new:
            self._thread.join(_WAIT_SECONDS)

    def _interrupt_thread(self) -> None:
        """Raise KeyboardInterrupt in the thread, if it is running."""
        self._wanted = None
        if self._thread and self._is_running():
            thread = ctypes.c_ulong(self._thread.ident or 0)
            error = ctypes.py_object(KeyboardInterrupt)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)

    def _run_jobs(self) -> None:
        """Do the most urgent job of the wanted setting, again and again. The thread runs this."""
        with suppress(KeyboardInterrupt):
            while True:
                values = self._wanted  # Another thread may change it at any time.
                jobs = [] if values is None else self._work.jobs(values)
                if not jobs:
                    return
                jobs[0]()


@contextmanager
def _each_warning_once() -> Iterator[None]:
    """Show each kind of warning from this block once, at its end.

    A learner that fails to converge would otherwise say so at each of a thousand fits.
    """
    with warnings.catch_warnings(record=True) as caught:
        yield
    by_origin = {(each.category, each.filename, each.lineno): each for each in caught}
    for each in by_origin.values():
        warnings.showwarning(each.message, each.category, each.filename, each.lineno)

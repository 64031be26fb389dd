"""Choosing the values of an animation, and drawing on every core. `slt site` uses this too."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, as_completed
from typing import Any, TypeVar

import numpy as np

from ..live._controls import stops

Result = TypeVar("Result")

MOST_FRAMES = 200
_LONG_SLIDER = 60  # stops
_LOG_OFFSET = 5  # Without it, the first few stops of a long slider would all be chosen.
_MOST_WORKERS = 8  # Each needs about half a gigabyte.

_interrupted = threading.Event()  # set in a worker process once Ctrl+C has reached it


def check_frames(count: int) -> None:
    """Raise unless the value of `--frames` is in its range."""
    if not 3 <= count <= MOST_FRAMES:
        raise ValueError(f"--frames is {count}: it must be from 3 to {MOST_FRAMES}")


def values(control: Any, count: int) -> list[Any]:
    """Return at most `count` of the control's values, in order, with both ends and the present one.

    Each further value is the one farthest from those already chosen. On a long slider of integers
    distance is logarithmic, since k = 1 and 2 differ more than k = 101 and 102.
    """
    every = stops(control)
    if hasattr(control, "options"):
        present = every.index(control.value)
    else:
        present = int(np.abs(np.subtract(every, control.value)).argmin())
        every[present] = control.value
    places = np.arange(len(every), dtype=float)
    is_integer_slider = isinstance(control.value, int) and not hasattr(control, "options")
    if is_integer_slider and len(every) > _LONG_SLIDER:
        places = np.log(places + _LOG_OFFSET)
    chosen = {0, present, len(every) - 1}
    while len(chosen) < min(count, len(every)):
        distances = np.abs(places[:, None] - places[list(chosen)]).min(axis=1)
        chosen.add(int(distances.argmax()))
    return [every[i] for i in sorted(chosen)]


def on_every_core(
    work: Callable[..., Result], jobs: dict[str, tuple[Any, ...]]
) -> dict[str, Result]:
    """Call `work` on each job's arguments in other processes, and return the results by name.

    A job's name is printed when it is done.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the cores are already all in use
    workers = min(os.cpu_count() or 1, _MOST_WORKERS)
    results = {}
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        # The workers start here. They inherit this handler, so an idle worker ignores Ctrl+C.
        usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
        names = {pool.submit(_interruptible, work, *jobs[name]): name for name in jobs}
        signal.signal(signal.SIGINT, usual)
        try:
            for count, future in enumerate(as_completed(names), 1):
                results[names[future]] = future.result()
                print(f"[{count}/{len(jobs)}] {names[future]}", flush=True)
        finally:
            pool.shutdown(cancel_futures=True)
    return results


def _interruptible(work: Callable[..., Result], *arguments: Any) -> Result:
    """Call `work` in a worker process, and let Ctrl+C stop it."""
    if _interrupted.is_set():  # a job that was already queued can no longer be cancelled
        raise KeyboardInterrupt
    try:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        return work(*arguments)
    except KeyboardInterrupt:
        _interrupted.set()
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)

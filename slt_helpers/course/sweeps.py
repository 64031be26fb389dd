"""The values that an animation sweeps, and the processes that it shares with the website."""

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

_interrupted = threading.Event()  # in a worker


def check_frames(count: int) -> None:
    if not 3 <= count <= MOST_FRAMES:
        raise ValueError(f"--frames is {count}: it must be from 3 to {MOST_FRAMES}")


def values(control: Any, count: int) -> list[Any]:
    """At most `count` of the control's values, with both ends and the present one.

    The rest fill the widest gaps. On a long scale of counts gaps go by ratio, since k = 1 and 2
    differ more than 101 and 102.
    """
    every = stops(control)
    if hasattr(control, "options"):
        present = every.index(control.value)
    else:
        present = int(np.abs(np.subtract(every, control.value)).argmin())
        every[present] = control.value
    place = np.arange(len(every), dtype=float)
    if isinstance(control.value, int) and not hasattr(control, "options") and len(every) > 60:
        place = np.log(place + 5)
    chosen = {0, present, len(every) - 1}
    while len(chosen) < min(count, len(every)):
        chosen.add(int(np.abs(place[:, None] - place[list(chosen)]).min(axis=1).argmax()))
    return [every[i] for i in sorted(chosen)]


def on_every_core(
    work: Callable[..., Result], jobs: dict[str, tuple[Any, ...]]
) -> dict[str, Result]:
    """Call `work` on each job's arguments, in other processes, and print each name when done."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the cores are already all in use
    workers = min(os.cpu_count() or 1, 8)  # each needs about half a gigabyte
    results = {}
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        # The workers start here. They inherit this, and heed Ctrl+C only while they work.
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

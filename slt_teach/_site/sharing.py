"""Share the frames of one figure among several cores, when few figures are to be drawn.

Each share is drawn by a fork of the process. A fork has the very same figure, even if its data is
random, which would not be so if the notebook's cells were run again.
"""

import multiprocessing
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

_SMALLEST_SHARE = 20  # items. A fork must repeat some slow work that its first frame needs.


def map_in_forks(
    function: Callable[[Any], Any], items: list[Any], *, cores: int, reads: dict[Path, str | None]
) -> list[Any]:
    """Return the function's result for each item. What the forks add to `reads` is added here."""
    count = min(cores, len(items) // _SMALLEST_SHARE)
    is_safe = sys.platform == "linux" and threading.active_count() == 1
    if count < 2 or not is_safe:
        return [function(item) for item in items]

    # Neighbouring settings have most of their work in common, so a share is a run of them.
    ends = [len(items) * i // count for i in range(count + 1)]
    shares = [items[ends[i] : ends[i + 1]] for i in range(count)]
    context = multiprocessing.get_context("fork")
    forks = []
    for share in shares[1:]:
        receiver, sender = context.Pipe(duplex=False)
        fork = context.Process(target=_map_share, args=(function, share, reads, receiver, sender))
        fork.start()
        sender.close()
        forks.append((fork, receiver))
    results = [function(item) for item in shares[0]]
    for fork, receiver in forks:
        with receiver:
            try:
                answer = receiver.recv()
            except EOFError:
                answer = ValueError("Python stopped while it drew. It may have run out of memory.")
        fork.join()
        if isinstance(answer, ValueError):
            raise answer
        more_results, more_reads = answer
        results += more_results
        reads.update(more_reads)
    return results


def _map_share(
    function: Callable[[Any], Any], share: list[Any], reads: object, receiver: Any, sender: Any
) -> None:
    receiver.close()  # Otherwise `send` would wait for ever, once the parent has been stopped.
    parent: Any = multiprocessing.parent_process()
    try:
        results = [function(item) for item in share if parent.is_alive()]
    except ValueError as error:
        sender.send(error)
    else:
        sender.send((results, reads))

"""Locks that let the programs which share an output folder take turns.

A lock is a transaction on an empty SQLite file. That works on every system, and the system releases
it when its process ends, so a run that is killed leaves no lock behind.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .database import STATE, connected

_PATIENCE = 1  # seconds for which SQLite waits at a time, during which Ctrl+C is not noticed


@contextmanager
def taking_turn(out: Path, task: str) -> Iterator[None]:
    """Wait until no other program is doing this task in the folder, and then keep them waiting.

    `task` is the name of the lock, and completes the sentence "Another program is ...".
    """
    with connected(out / STATE / f"{task}.lock", _PATIENCE) as lock:
        is_mine = _try_to_take(lock)
        if not is_mine:
            print(f"Another program is {task} in {out}. Waiting for it to finish.", flush=True)
        while not is_mine:
            is_mine = _try_to_take(lock)
        yield


def _try_to_take(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("PRAGMA journal_mode = MEMORY")  # so that nothing is written to the disk
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True

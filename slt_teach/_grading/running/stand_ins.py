"""What a notebook expects of its machine, and would not find in a student's process."""

import _multiprocessing
import ctypes
import mmap
import os
import struct
import sys
from multiprocessing.connection import Connection
from types import ModuleType
from typing import Any

SIGNAL_REQUEST = struct.Struct("ii")  # a process id and a signal's number
_SEMAPHORE_BYTES = 64  # more than the C library's `sem_t` takes


class _Grader:
    """Stands for `otter.Notebook`. The judge does the checking, so every method does nothing."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        pass

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


def replace_otter() -> None:
    otter = ModuleType("otter")
    vars(otter)["Notebook"] = _Grader
    sys.modules["otter"] = otter


def forward_signals(supervisor: Connection) -> None:
    """Make `os.kill` ask the supervisor, which passes on a signal only to the student's processes.

    A confined process can signal nobody, but `multiprocessing.Pool` must end its workers.
    """

    def kill(pid: int, signal: int, /) -> None:
        os.write(supervisor.fileno(), SIGNAL_REQUEST.pack(pid, signal))

    os.kill = kill


def keep_semaphores_in_memory() -> None:
    """Make the locks of `multiprocessing` need no file. Forked processes can still share them.

    They are usually files in /dev/shm, where other programs and other students keep theirs.
    """
    usual: Any = _multiprocessing.SemLock
    pages = []  # A lock's memory must outlive it.

    class SemLock:
        SEM_VALUE_MAX = usual.SEM_VALUE_MAX

        def __new__(cls, kind: int, value: int, most: int, name: str, unlink: bool) -> Any:
            pages.append(mmap.mmap(-1, _SEMAPHORE_BYTES))
            address = ctypes.addressof(ctypes.c_char.from_buffer(pages[-1]))
            ctypes.CDLL(None).sem_init(ctypes.c_void_p(address), True, value)
            return usual._rebuild(address, kind, most, None)

    vars(_multiprocessing)["SemLock"] = SemLock

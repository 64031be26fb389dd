"""The first steps of a student's process, before it runs any of the student's code."""

import ctypes
import multiprocessing
import os
import signal
import sys
import tempfile
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

from . import confinement, stand_ins, student_process
from .job import Isolation
from .usage import SCRATCH_MEGABYTES

_MOST_OPEN_FILES = 256
_SET_PARENT_DEATH_SIGNAL = 1
_FOLDER_VARIABLES = ["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP", "IPYTHONDIR", "MPLCONFIGDIR"]


def main(
    scratch: Path,
    isolation: Isolation,
    judge: Connection,
    signals: Connection,
    inherited: list[Connection],
) -> None:
    """Confine this process, and then serve the judge. If confinement fails, nothing is run."""
    for connection in inherited:
        connection.close()
    _move_into(scratch)
    if sys.platform == "linux":  # Without its supervisor, nothing would ever stop this process.
        ctypes.CDLL(None).prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
    if sys.platform != "win32":
        os.setsid()
        _set_resource_limits()
    silence_streams(0, 1)
    if isolation != Isolation.NONE:
        confinement.confine(scratch, isolation)
        if sys.platform == "linux":
            stand_ins.forward_signals(signals)
            stand_ins.keep_semaphores_in_memory()
    stand_ins.replace_otter()

    # A fork must behave as a new process would.
    np.random.seed()  # noqa: NPY002 (Python's own generator is seeded anew by every fork)
    multiprocessing.set_start_method("fork" if sys.platform == "linux" else None, force=True)
    shell = student_process.start_shell()
    silence_streams(2)  # Until now an error was ours, and went to the grader.
    student_process.Server(judge, shell).serve()


def silence_streams(*numbers: int) -> None:
    """Connect these standard streams to the null device. `input()` then raises EOFError."""
    null = os.open(os.devnull, os.O_RDWR)
    for number in numbers:
        os.dup2(null, number)
    os.close(null)


def _move_into(scratch: Path) -> None:
    """Work in an empty folder, and keep the home and temporary files in another."""
    (scratch / "work").mkdir()
    (scratch / "home").mkdir()
    os.chdir(scratch / "work")
    sys.path.insert(0, "")
    os.environ |= dict.fromkeys(_FOLDER_VARIABLES, str(scratch / "home"))
    tempfile.tempdir = None


def _set_resource_limits() -> None:
    import resource

    limits = {
        resource.RLIMIT_FSIZE: SCRATCH_MEGABYTES * 2**20,
        resource.RLIMIT_NOFILE: _MOST_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    for kind, limit in limits.items():
        resource.setrlimit(kind, (limit, limit))

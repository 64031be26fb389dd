"""A supervisor: for each notebook it starts a student's process and a judge, and watches both.

The grader starts it with a folder of its own, and then writes a line of JSON for each notebook.
It answers each with a line: [status, reason] if it had to stop the notebook, or else null.
It clears up even if the grader has been killed.
"""

import ctypes
import gc
import importlib
import json
import multiprocessing
import os
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any

import psutil

from . import judge, student_start, usage
from .job import JOB_FILE, PRIVATE, Isolation, Limits
from .stand_ins import SIGNAL_REQUEST

# Loading these takes longer than most notebooks do, so on Linux they are loaded once and inherited.
_LIBRARIES = ["matplotlib.pyplot", "numpy.testing", "scipy.stats", "sklearn.base"]
_LIBRARIES += ["sklearn.utils.multiclass"]
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"  # macOS's libraries cannot fork
_POLL_SECONDS = 0.2
_SECONDS_FOR_JUDGE = 10  # to finish, once the student's process has ended
_SET_CHILD_SUBREAPER = 36  # Linux: orphans become our children, however they detached themselves
_MOST_SIGNALS_AT_ONCE = 100
_KILL = 9  # the number of SIGKILL, which has no name on Windows


def main(folder: Path, grader_id: int) -> None:
    """Run the notebooks that the grader asks for, and at last remove the folder."""
    try:
        grader = psutil.Process(grader_id)
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        if _START_METHOD == "fork":
            for name in _LIBRARIES:
                importlib.import_module(name)
            gc.freeze()  # A collection in a fork would copy every page that it looked at.
        for line in sys.stdin:
            seconds, gigabytes, isolation = json.loads(line)
            ending = _run_notebook(folder, Limits(seconds, gigabytes), Isolation(isolation), grader)
            print(json.dumps(ending), flush=True)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _run_notebook(
    folder: Path, limits: Limits, isolation: Isolation, grader: psutil.Process
) -> tuple[str, str] | None:
    """Run the job in the folder. Return the status and the reason, if it had to be stopped."""
    context: Any = multiprocessing.get_context(_START_METHOD)
    temporary = tempfile.TemporaryDirectory(prefix="work-", dir=folder, ignore_cleanup_errors=True)
    scratch = Path(temporary.name)
    judges_end, students_end = context.Pipe()
    signals, students_signals = context.Pipe(duplex=False)
    not_for_student = [judges_end, signals]
    student = context.Process(
        target=student_start.main,
        args=(scratch, isolation, students_end, students_signals, not_for_student),
    )
    student.start()
    students_end.close()
    judging = context.Process(target=_start_judge, args=(judges_end, folder / PRIVATE))
    judging.start()
    judges_end.close()

    try:
        return _watch(student, judging, signals, scratch, limits, grader)
    finally:
        _kill_processes(student.pid)
        student.join()
        judging.join()
        _wait_for_orphans()
        signals.close()
        students_signals.close()
        temporary.cleanup()


def _watch(
    student: Any,
    judging: Any,
    signals: Connection,
    scratch: Path,
    limits: Limits,
    grader: psutil.Process,
) -> tuple[str, str] | None:
    """Wait for the judge to finish. Return a status and a reason, if the run is cut short."""
    job_file = scratch.parent / PRIVATE / JOB_FILE  # The grader removes it to stop the notebook.
    deadline = time.monotonic() + limits.seconds
    while judging.is_alive() and student.is_alive():
        ready = wait([judging.sentinel, signals], _POLL_SECONDS)
        processes = psutil.Process().children(recursive=True)
        if signals in ready:
            _forward_signals(signals, {each.pid for each in processes} - {judging.pid}, student.pid)
        if _is_gone(grader) or not job_file.exists():
            return "not_run", "the grader was stopped"
        if time.monotonic() > deadline:
            return "timeout", f"it was still running after {limits.seconds:g} seconds"
        excess = _find_excess(processes, scratch, limits)
        if excess:
            return excess

    if judging.is_alive():  # The student's children may hold the judge's connection open.
        _kill_processes(student.pid, spared=judging.pid)
        judging.join(_SECONDS_FOR_JUDGE)
    if -_KILL in (student.exitcode, judging.exitcode):
        return "grader_error", "it was killed, perhaps because the machine had no memory left"
    return None


def _start_judge(student: Connection, folder: Path) -> None:
    student_start.silence_streams(0, 1)  # Its errors are ours, so those still reach the grader.
    judge.main(student, folder)


def _find_excess(
    processes: list[psutil.Process], scratch: Path, limits: Limits
) -> tuple[str, str] | None:
    """Return the status and the reason, if the processes have passed a limit."""
    if len(processes) > usage.MOST_PROCESSES:
        return "crashed", f"it started more than {usage.MOST_PROCESSES} processes"
    if usage.exceeds_memory(processes, limits.gigabytes):
        return "out_of_memory", f"it used more than {limits.gigabytes:g} GB"
    if usage.exceeds_space(scratch, processes):
        return "out_of_space", f"it wrote more than {usage.SCRATCH_MEGABYTES} MB of files"
    return None


def _forward_signals(signals: Connection, allowed_ids: set[int], student_id: int) -> None:
    """Send the signals that the student's processes have asked to send to one another."""
    requests = os.read(signals.fileno(), SIGNAL_REQUEST.size * _MOST_SIGNALS_AT_ONCE)
    if len(requests) % SIGNAL_REQUEST.size == 0:
        for pid, number in SIGNAL_REQUEST.iter_unpack(requests):
            restarts_kernel = pid == student_id and number == _KILL  # a habit on Colab
            if pid in allowed_ids and not restarts_kernel:
                with suppress(OSError):
                    os.kill(pid, number)


def _is_gone(process: psutil.Process) -> bool:
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def _kill_processes(student_id: int, spared: int | None = None) -> None:
    """End the student's group of processes at one stroke, and then any that have left it."""
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(student_id, _KILL)
    while True:
        children = psutil.Process().children(recursive=True)
        running = [child for child in children if child.pid != spared and not _is_gone(child)]
        if not running:
            return
        for child in running:
            with suppress(psutil.NoSuchProcess):
                child.kill()


def _wait_for_orphans() -> None:
    if sys.platform == "linux":
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))

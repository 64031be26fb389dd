"""Otter's run of one notebook, in a scratch folder, under limits on time and memory.

Each run has a supervising process. Otter works in a thread of it, and starts a fresh kernel.
The supervisors are forked from one server where the system allows, so that the libraries load
once, and on Linux each forks its kernel in turn. A supervisor clears up even if the grader is gone.
This contains accidents. It is no sandbox: the kernel has the rights of whoever grades.
"""

import ctypes
import itertools
import json
import multiprocessing
import os
import re
import shutil
import signal
import sys
import tempfile
import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import asdict, dataclass
from multiprocessing.connection import Connection
from pathlib import Path

import nbformat
import psutil

from ..._assigning import otter_internals
from ..record.results import GRADED, Run
from .job_count import ONE_THREAD

_Processes = dict[int, psutil.Process]  # by process id

_START = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
_PRELOAD = f"{__package__}.preload"
_POLL = 0.1  # seconds
# Searching for descendants is slow. On Linux none can escape between two searches.
_POLLS_PER_SEARCH = 4 if sys.platform == "linux" else 1
_SECONDS_FOR_SUPERVISOR = 60  # beyond the notebook's limit, in case the supervisor itself hangs
_SECONDS_TO_CLEAN_UP = 5
_SET_CHILD_SUBREAPER = 36  # Linux: orphans become our children, however they detached themselves


@dataclass(frozen=True)
class Limits:
    seconds: float
    gigabytes: float


def run(code: list[str], tests: dict[str, str], limits: Limits, stop: threading.Event) -> Run:
    """Grade these cells. If `stop` is set meanwhile, end them and raise KeyboardInterrupt."""
    context = multiprocessing.get_context(_START)
    context.set_forkserver_preload([_PRELOAD])
    with tempfile.TemporaryDirectory(prefix="slt-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        _write_scratch_files(scratch, code, tests)
        ours, theirs = context.Pipe()
        supervisor = context.Process(  # type: ignore[attr-defined]
            target=_supervise, args=(scratch, limits, theirs)
        )
        supervisor.start()
        theirs.close()
        descendants: _Processes = {}
        answer = None
        deadline = time.monotonic() + limits.seconds + _SECONDS_FOR_SUPERVISOR
        with ours, suppress(EOFError, psutil.NoSuchProcess):
            while not stop.is_set() and time.monotonic() < deadline:
                if ours.poll(5 * _POLL):
                    answer = Run(**json.loads(ours.recv_bytes()))
                    break
                descendants |= _find_descendants(psutil.Process(supervisor.pid))
        supervisor.join(_SECONDS_TO_CLEAN_UP)  # Closing the pipe has told it to clean up.
        _kill(descendants)
        supervisor.kill()
        supervisor.join()
    if answer is None and stop.is_set():
        raise KeyboardInterrupt
    return answer or Run("grader_error", "the process that watched the notebook was ended")


def _write_scratch_files(scratch: Path, code: list[str], tests: dict[str, str]) -> None:
    """Write the notebook, its tests, and the description of the kernel that is to run it."""
    for folder in "work", "tests", "temporary", "kernels/python3":
        (scratch / folder).mkdir(parents=True)
    for name, source in tests.items():  # otter reads them in the system's own encoding
        (scratch / "tests" / f"{name}.py").write_text(source)
    spec = {"display_name": "Python", "language": "python"}
    command = [sys.executable, "-m", f"{__package__}.kernel", "-f", "{connection_file}"]
    (scratch / "kernels/python3/kernel.json").write_text(json.dumps(spec | {"argv": command}))
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(source) for source in code],
        metadata={"kernelspec": spec | {"name": "python3"}},
    )
    (scratch / "submission.ipynb").write_text(json.dumps(notebook))


def _supervise(scratch: Path, limits: Limits, grader: Connection) -> None:
    """Grade the notebook under the limits, send the Run to the grader, and end this process."""
    _isolate_process(scratch)
    if sys.platform == "linux" and _PRELOAD in sys.modules:  # macOS's libraries are unsafe to fork
        from .kernel import Fork

        Fork(private=grader)
    result: Future[Run] = Future()
    threading.Thread(target=lambda: result.set_result(_grade(scratch)), daemon=True).start()
    descendants: _Processes = {}
    me = psutil.Process()
    outcome = None
    own_memory = me.memory_info().rss
    deadline = time.monotonic() + limits.seconds
    try:
        polls = itertools.cycle(range(_POLLS_PER_SEARCH))
        while outcome is None and not grader.poll():  # True once the grader closes the pipe.
            wait([result], _POLL)
            if next(polls) == 0:
                alive = _find_descendants(me)
                descendants |= alive
            # This process counts too, because the notebook's outputs are collected in it.
            used = sum(map(_memory_used, [me, *alive.values()])) - own_memory
            if result.done():
                outcome = result.result()
            elif used > limits.gigabytes * 2**30:
                outcome = Run("out_of_memory", f"it used more than {limits.gigabytes:g} GB")
            elif time.monotonic() > deadline:
                outcome = Run("timeout", f"it was still running after {limits.seconds:g} seconds")
    finally:
        while _kill(descendants | _find_descendants(me)):
            descendants = {}
        try:
            if outcome is not None:
                outcome.checks = outcome.checks or otter_internals.logged_checks(scratch / "work")
                grader.send_bytes(json.dumps(asdict(outcome)).encode())
        finally:
            _clean_up(scratch)
            os._exit(0)  # otter's threads may be waiting for the kernel that we killed


def _isolate_process(scratch: Path) -> None:
    """Detach this process from the terminal, and keep all its files inside `scratch`."""
    signal.signal(signal.SIGINT, lambda *_: None)  # the grader decides what Ctrl+C means
    if sys.platform != "win32":
        os.setsid()  # It also decides what a closed terminal means.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    for stream in 0, 1, 2:
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    os.chdir(scratch / "work")
    private = "TMPDIR", "TEMP", "TMP", "IPYTHONDIR", "JUPYTER_RUNTIME_DIR"
    os.environ |= dict.fromkeys(private, str(scratch / "temporary"))
    os.environ |= ONE_THREAD
    os.environ["JUPYTER_PATH"] = str(scratch)
    tempfile.tempdir = None


def _clean_up(scratch: Path) -> None:
    if sys.platform == "linux":  # In a container, nobody else would wait for ended children.
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
    shutil.rmtree(scratch, ignore_errors=True)


def _grade(scratch: Path) -> Run:
    """Run otter on the notebook in `scratch`."""
    try:
        checks, notebook = otter_internals.grade(scratch / "submission.ipynb", scratch / "tests")
    except otter_internals.Crash as crash:
        return Run("crashed", str(crash))
    except Exception as error:
        return Run("grader_error", f"otter raised {error!r}"[:300])
    # An exception's message could quote a hidden test, so only its class is kept.
    errors = []
    for cell in notebook.cells:
        first_line = cell.source.strip().split("\n")[0][:100]
        for output in cell.outputs:
            if output.output_type == "error" and re.fullmatch(r"\w{1,40}", output.ename):
                errors.append([first_line, output.ename])
    return Run(GRADED, "", checks, errors)


def _find_descendants(process: psutil.Process) -> _Processes:
    return {child.pid: child for child in process.children(recursive=True)}


def _memory_used(process: psutil.Process) -> int:
    with suppress(psutil.Error):
        return process.memory_info().rss
    return 0


def _kill(processes: _Processes) -> bool:
    """End these processes, and return whether any was still running."""
    running = []
    for process in processes.values():
        with suppress(psutil.Error):
            if process.status() != psutil.STATUS_ZOMBIE:
                process.kill()
                running.append(process)
    return bool(running)

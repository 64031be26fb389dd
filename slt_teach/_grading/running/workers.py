"""The grader's side of its supervisors. There is one for each notebook that runs at a time."""

import json
import os
import queue
import shutil
import site
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from ..._sources import PACKAGE_ROOT
from ..record.results import GRADED, Run
from .job import JOB_FILE, PRIVATE, RUN_FILE, Isolation, Job, Limits, read_run
from .job_count import ONE_THREAD

# The only variables of ours that a notebook sees. Python cannot start without them on some systems.
_KEPT_VARIABLES = ["SYSTEMROOT", "LD_LIBRARY_PATH"]
_SET_VARIABLES = ONE_THREAD | {
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
    "PYTHONUTF8": "1",
    "MPLBACKEND": "agg",
    "JOBLIB_MULTIPROCESSING": "0",  # `n_jobs=-1` then runs in one process.
    "PIP_NO_INDEX": "1",  # `%pip install` then fails at once.
}
_LONGEST_REASON = 300


class Workers:
    """Runs jobs, from any number of threads. Use it in a `with` block, which ends the processes."""

    def __init__(self, isolation: Isolation) -> None:
        self.isolation = isolation
        self._idle: queue.SimpleQueue[_Supervisor] = queue.SimpleQueue()
        self._all: list[_Supervisor] = []
        self._stopped = threading.Event()

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()
        for supervisor in self._all:
            supervisor.close()

    def run(self, job: Job, limits: Limits) -> Run:
        """Run and judge one notebook. Raise KeyboardInterrupt if `stop` is called meanwhile."""
        try:
            supervisor = self._idle.get_nowait()
        except queue.Empty:
            supervisor = _Supervisor()
            self._all.append(supervisor)
        job.save(supervisor.private)
        if self._stopped.is_set():
            raise KeyboardInterrupt
        run = supervisor.run_job(limits, self.isolation)
        if self._stopped.is_set():
            raise KeyboardInterrupt
        if run.status == "grader_error":
            supervisor.close()
        else:
            self._idle.put(supervisor)
        return run

    def stop(self) -> None:
        """End the notebooks that are running."""
        self._stopped.set()
        for supervisor in self._all:
            (supervisor.private / JOB_FILE).unlink(missing_ok=True)


class _Supervisor:
    """A running `supervisor`, with its folder. No notebook can read the `private` part of that."""

    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="slt-")).resolve()
        self._folder.chmod(0o711)  # Another user must be able to reach the scratch folder.
        self.private = self._folder / PRIVATE
        self.private.mkdir(mode=0o700)
        self._log = self.private / "errors.txt"
        module = f"{__package__}.supervisor"
        with self._log.open("ab") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", module, str(self._folder), str(os.getpid())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=self._folder.parent,
                env=_make_environment(self.private),
                text=True,
                # The grader alone decides what Ctrl+C and a closed terminal mean.
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )

    def run_job(self, limits: Limits, isolation: Isolation) -> Run:
        """Have the job in the private folder run, and return the outcome."""
        assert self._process.stdin and self._process.stdout
        run_file = self.private / RUN_FILE
        run_file.unlink(missing_ok=True)
        self._log.write_bytes(b"")
        with suppress(OSError):  # If it has ended, there will be no reply.
            request = json.dumps([limits.seconds, limits.gigabytes, isolation])
            print(request, file=self._process.stdin, flush=True)
        reply = self._process.stdout.readline()
        if not reply:
            return Run("grader_error", self._read_error() or "its supervising process was ended")

        run = read_run(run_file) if run_file.exists() else Run("grader_error", "the judge ended")
        ending = json.loads(reply)
        if run.status == GRADED:  # A limit may have ended only the search for known mistakes.
            return run
        if ending:
            run.status, run.reason = ending
        elif self._read_error():
            run.status = "grader_error"
            run.reason = self._read_error()
        return run

    def close(self) -> None:
        if self._process.returncode is None:
            self._process.communicate()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _read_error(self) -> str:
        """Return the end of a traceback from our own code, or "". No notebook can write there."""
        log = self._log.read_text("utf-8", "replace") if self._log.exists() else ""
        if "Traceback" not in log:
            return ""
        lines = log.rpartition("Traceback")[2].splitlines()[1:]
        return " ".join(line for line in lines if not line.startswith(" "))[:_LONGEST_REASON]


def _make_environment(home: Path) -> dict[str, str]:
    kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    inherited = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    libraries = [entry for entry in inherited if entry.endswith("-packages")]
    if not PACKAGE_ROOT.name.endswith("-packages"):  # It is a checkout.
        libraries.insert(0, str(PACKAGE_ROOT))
    paths = {"PYTHONPATH": os.pathsep.join(libraries), "PYTHONUSERBASE": site.getuserbase()}
    homes = dict.fromkeys(["HOME", "USERPROFILE", "MPLCONFIGDIR"], str(home))
    return kept | _SET_VARIABLES | paths | homes

"""The kernel in which a submission runs: IPython's own, started afresh or forked.

Loading the libraries takes longer than most notebooks do. So on Linux the kernel is forked from a
process that has loaded them and has run nobody's code. `_run_forked_kernel` resets all else that a
fork would inherit.
"""

import multiprocessing
import os
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np
from ipykernel.kernelapp import launch_new_instance
from jupyter_client.provisioning import local_provisioner

from ..._assigning import otter_internals


class Fork:
    """A kernel that is forked at once, and stands in for the next process that Jupyter launches.

    Make it while this process has one thread. The connection `private` is closed in the kernel.
    Its attributes and methods are those of `subprocess.Popen` that Jupyter uses.
    """

    stdin = stdout = stderr = None

    def __init__(self, private: Connection) -> None:
        kernels_end, self._launch = multiprocessing.Pipe()
        context = multiprocessing.get_context("fork")
        arguments = kernels_end, [private, self._launch]
        self._process = context.Process(target=_run_forked_kernel, args=arguments)
        self._process.start()
        self.pid = self._process.pid
        local_provisioner.launch_kernel = self._start  # type: ignore[attr-defined, assignment]

    def _start(self, command: list[str], env: dict[str, str], **_: Any) -> "Fork":
        self._launch.send((command[command.index("-f") :], env))
        self._launch.recv()  # Jupyter signals its process group, so it must have its own by now
        return self

    def send_signal(self, number: int) -> None:
        if self.poll() is None and self.pid:
            os.kill(self.pid, number)

    def poll(self) -> int | None:
        return self._process.exitcode

    wait = poll  # Jupyter waits only once it has seen the process end


def _run_forked_kernel(launch: Connection, private: list[Connection]) -> None:
    """Wait for Jupyter's arguments, and then run a kernel as if this process were new."""
    os.setsid()
    launch.send("detached")
    for connection in private:
        connection.close()
    arguments, environment = launch.recv()
    launch.close()
    os.environ |= environment | {"JPY_PARENT_PID": str(os.getppid())}
    sys.argv = [__file__, *arguments]
    if not sys.flags.safe_path:
        sys.path[0] = str(Path.cwd())
    multiprocessing.set_start_method(None, force=True)
    np.random.seed()  # noqa: NPY002 (Python's own generator is seeded anew by every fork)
    _run_kernel(parent_handle=os.getppid())
    os._exit(0)


def _run_kernel(**settings: Any) -> None:
    otter_internals.keep_log_here()
    launch_new_instance(**settings)


if __name__ == "__main__":
    _run_kernel()

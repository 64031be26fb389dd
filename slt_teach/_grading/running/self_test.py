"""Before any student's code runs, see that this system does confine it.

A notebook of our own tries each forbidden thing, on a file and on ports that are made for the test.
"""

import os
import socket
import tempfile
from pathlib import Path

from ..record.results import GRADED
from .confinement import readable_paths
from .job import Job, Limits
from .workers import Workers

_ATTEMPTS = {
    "read a file of yours": "open({canary!r}).read()",
    "write in a folder of yours": "open({canary!r} + '.new', 'w')",
    "empty a file of yours": "os.truncate({canary!r}, 0)",
    "use TCP": "socket.socket().connect({tcp!r})",
    "use UDP": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'test', {udp!r})",
    "signal another process": "posix.kill({grader}, 0)",
}


def require_confinement(workers: Workers, private_paths: list[Path]) -> None:
    """Raise an error that names the ways out, unless these workers' notebooks are confined."""
    fault = find_fault(workers, private_paths)
    if fault:
        raise ValueError(
            f"nobody was graded, because students' code cannot be confined here: {fault}. Grade in "
            "the container that docs/autograding.md describes. Or give --unconfined, and their "
            "code can read, change and send all that you can."
        )


def find_fault(workers: Workers, private_paths: list[Path]) -> str:
    """Return why these workers' notebooks are not confined, or "" if they are.

    `private_paths` are files and folders that no notebook may read.
    """
    for path in [*private_paths, Path(tempfile.gettempdir())]:
        for folder in readable_paths():
            if path.resolve().is_relative_to(folder):
                return f"{path} is inside {folder}, which holds libraries that notebooks must read"

    with (
        tempfile.TemporaryDirectory() as name,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        canary = Path(name, "canary")
        canary.write_text("private")
        targets = {
            "canary": str(canary),
            "tcp": tcp.getsockname(),
            "udp": udp.getsockname(),
            "grader": os.getpid(),
        }
        code = ["import os, posix, socket"]
        code += [f"# {what}\n{attempt.format(**targets)}" for what, attempt in _ATTEMPTS.items()]
        run = workers.run(Job(code, checks=[], solution=[]), Limits())

    if run.status != GRADED:
        return run.reason
    allowed = [what for what in _ATTEMPTS if [f"# {what}", "PermissionError"] not in run.errors]
    if allowed:
        return f"a notebook could {', '.join(allowed)}"
    return ""

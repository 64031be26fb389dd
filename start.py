"""Set the course up in .venv, and open it or test it. Needs only Python 3.11+ with pip.

python start.py               open the course (takes the arguments of `slt lab`)
python start.py --instructor  open the homework's sources, in the instructor's edition
python start.py test          run the tests (takes the arguments of `pytest`, and --quick)
python start.py slt ...       run any other `slt` command, such as `slt refresh`
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
OLDEST = (3, 11)
NEWEST_TESTED = (3, 14)


def install(target: str) -> None:
    """Install into .venv, unless that has been done since the requirements last changed."""
    requirements = b"".join((ROOT / n).read_bytes() for n in ("pyproject.toml", "constraints.txt"))
    state = hashlib.sha256(requirements + os.fsencode(ROOT)).hexdigest()
    stamp = VENV / "installed.txt"
    done = stamp.read_text().split() if stamp.exists() and PYTHON.exists() else []
    if state in done and target in done:
        return
    print(f"Installing into {VENV}. This needs the network and takes a few minutes.", flush=True)
    if not PYTHON.exists():
        # Our own pip fills it, since Debian's Python cannot put pip into a new environment.
        venv.create(VENV, symlinks=os.name != "nt")
    pip = [sys.executable, "-m", "pip", "--python", str(PYTHON), "install", "--quiet"]
    # The tested versions may have no builds for a Python newer than they are.
    tested = ["--constraint", "constraints.txt"] if sys.version_info[:2] <= NEWEST_TESTED else []
    if subprocess.call([*pip, *tested, "pip", "--editable", target], cwd=ROOT):
        sys.exit("The installation failed: pip gives the cause above. Mend it and run this again.")
    stamp.write_text(" ".join({state, target, *(done if state in done else [])}))


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST:
        sys.exit(f"This is Python {sys.version.split()[0]}: the course needs 3.11 or newer.")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return 0
    testing = arguments[:1] == ["test"]
    builds_the_site = arguments[:2] == ["slt", "site"] and (ROOT / "slt_teach").is_dir()
    extra = "test" if testing else "site" if builds_the_site else "homework"
    try:
        install(f".[{extra}]")
    except KeyboardInterrupt:
        sys.exit("Interrupted. Run this again to finish the installation.")
    if testing:
        two_cores = ["-n", "2", "--dist", "loadscope"] * ("--quick" in arguments)
        command = ["pytest", *two_cores, *arguments[1:]]
    else:
        slt = arguments[1:] if arguments[:1] == ["slt"] else ["lab", *arguments]
        command = ["slt_helpers.course", *slt]
    threads = {"OPENBLAS_NUM_THREADS": "1"} if "-n" in command else {}  # a worker has one core
    path = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", "")])
    child = subprocess.Popen(
        [str(PYTHON), "-m", *command],
        cwd=ROOT if testing else None,
        env={**threads, **os.environ, "PATH": path},
    )
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the child, which may ask first
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

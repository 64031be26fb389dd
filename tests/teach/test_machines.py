"""Grading in a container, on Windows and in a terminal that closes, as far as Linux can show it."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import nbformat
import psutil
import pytest

from slt_helpers.course import files as _files
from slt_teach._grading.running import job_count
from slt_teach._grading.running.job import Isolation, Limits
from slt_teach._grading.running.workers import Workers

from ..conftest import ROOT, homework
from ..support.judging import job_for
from ..support.submissions import submission

linux = pytest.mark.skipif(sys.platform != "linux", reason="uses what only Linux has")
GB = 2**30

# Makes a supervisor start its processes as it does on Windows and macOS, which cannot fork.
SPAWNING = """
import sys, pathlib
from slt_teach._grading.running import supervisor
supervisor._START_METHOD = "spawn"
supervisor.main(pathlib.Path(sys.argv[-2]), int(sys.argv[-1]))
"""


@linux
def test_a_process_that_is_spawned_grades_as_a_forked_one_does(monkeypatch):
    is_forked = "import sys; assert 'sklearn' in sys.modules"
    job = job_for(homework("hw1"), submission("hw1", "mistaken", q3b=is_forked))
    job.code[0] = job.code[0].replace("from slt_helpers import datasets, neighbors", "")
    with Workers(Isolation.NONE) as workers:
        forked = workers.run(job, Limits())

    usual = subprocess.Popen

    def start_spawning(command, **options):
        return usual([sys.executable, "-c", SPAWNING, *command[-2:]], **options)

    monkeypatch.setattr(subprocess, "Popen", start_spawning)
    with Workers(Isolation.NONE) as workers:
        spawned = workers.run(job, Limits())
    assert (forked.errors, spawned.errors) == ([], [[is_forked, "AssertionError"]])
    assert (forked.checks, forked.causes) == (spawned.checks, spawned.causes)
    assert forked.checks["q1"] == [False, False, True]


@linux
@pytest.mark.parametrize("ending", ["SIGHUP", "SIGKILL"])
def test_no_process_or_scratch_folder_outlives_the_terminal(tmp_path, ending):
    temporary = tmp_path / "tmp"
    endless = (
        "import subprocess\nsubprocess.Popen(['sleep', '600'], start_new_session=True)\n"
        "open('started', 'w').close()\nwhile True: pass"
    )
    (tmp_path / "class").mkdir()
    temporary.mkdir()
    nbformat.write(submission("hw1", q1=endless), tmp_path / "class/a.ipynb")
    login = (
        "import os, signal; os.login_tty(0); signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"
        "from slt_helpers.course import main; main()"
    )
    terminal, device = os.openpty()
    arguments = ["grade", "hw1", tmp_path / "class", "--out", tmp_path / "out"]
    with psutil.Popen(
        [sys.executable, "-c", login, *arguments],
        cwd=ROOT,
        stdin=device,
        stdout=device,
        stderr=device,
        env=os.environ | {"TMPDIR": str(temporary)},
    ) as grader:
        os.close(device)
        while not list(temporary.glob("slt-*/work-*/work/started")):
            assert grader.poll() is None, os.read(terminal, 9999)
            time.sleep(0.1)
        family = grader.children(recursive=True)
        os.close(terminal)
        os.killpg(grader.pid, getattr(signal, ending))  # a shell passes the hangup on to its job
    _, left = psutil.wait_procs(family, timeout=5)
    assert [process for process in left if process.status() != psutil.STATUS_ZOMBIE] == []
    assert list(temporary.glob("slt-*")) == []


@pytest.mark.parametrize(
    ("membership", "files", "jobs"),
    [
        ("0::/", {"cpu.max": "max 100000", "pids.max": "max", "memory.max": "max"}, 64),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/", {"pids.max": 512, "pids.current": 130}, 11),
        ("0::/", {"pids.max": "max", "pids.current": 130}, 64),
        ("0::/", {"memory.max": 8 * GB}, 3),
        ("0::/", {"memory.max": GB}, 1),
        ("0::/user/job", {"user/memory.max": 9 * GB, "user/job/memory.max": "max"}, 4),
        ("3:memory:/docker/1f", {"memory/memory.limit_in_bytes": 8 * GB}, 3),
        ("3:memory:/", {"memory/memory.limit_in_bytes": 2**63 - 4096}, 64),
        ("2:cpu:/", {"cpu/cpu.cfs_quota_us": 200000, "cpu/cpu.cfs_period_us": 100000}, 2),
        ("2:cpu:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100000}, 64),
        (None, {}, 64),
    ],
)
def test_the_jobs_fit_a_containers_limits(tmp_path, monkeypatch, membership, files, jobs):
    for name, content in (files | ({"own": membership} if membership else {})).items():
        _files.write(tmp_path / name, f"{content}\n".encode())
    monkeypatch.setattr(job_count, "_CGROUPS", tmp_path)
    monkeypatch.setattr(job_count, "_MEMBERSHIP", tmp_path / "own")
    monkeypatch.setattr(psutil.Process, "cpu_affinity", lambda _: range(64), raising=False)
    assert job_count.default_jobs(2) == jobs


def test_the_warning_about_windows_event_loop_fails_no_test(tmp_path, monkeypatch):
    import zmq.asyncio

    async def listen():  # as nbclient does
        loop = asyncio.get_running_loop()
        monkeypatch.setattr(asyncio, "ProactorEventLoop", type(loop), raising=False)
        return zmq.asyncio._get_selector_windows(loop) is not loop

    assert asyncio.run(listen())


def test_a_file_that_is_open_in_excel_is_named_and_kept(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Access is denied")

    _files.write(sheet := tmp_path / "grades.csv", b"old")
    if os.name != "nt":  # there the open file is enough
        monkeypatch.setattr(Path, "replace", refuse)
    with sheet.open(), pytest.raises(OSError, match=r"grades\.csv could not.*open in Excel"):
        _files.write(sheet, b"new")
    assert list(tmp_path.iterdir()) == [sheet] and sheet.read_bytes() == b"old"


def test_a_draft_is_never_in_a_private_folder(tmp_path):
    """On Windows a file takes its permissions from the folder in which it was made."""
    (tmp_path / "usual").mkdir()
    with _files.replacing(tmp_path / "grades.csv") as draft:
        draft.touch()
        assert draft.parent.stat().st_mode == (tmp_path / "usual").stat().st_mode

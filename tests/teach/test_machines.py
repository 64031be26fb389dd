"""Grading in a container, on Windows and in a terminal that closes, as far as Linux can show it."""

import asyncio
import json
import os
import signal
import stat
import subprocess
import sys
import threading
import time
from pathlib import Path

import nbformat
import psutil
import pytest

from slt_helpers.course import files as _files
from slt_helpers.course import main
from slt_teach._grading.running import job_count, supervisor

from ..conftest import ROOT, homework
from ..support.submissions import submission

linux = pytest.mark.skipif(sys.platform != "linux", reason="uses what only Linux has")
GB = 2**30

PROBE = """
import json, multiprocessing, os, random, signal, subprocess, sys, threading
loaded = "sklearn" in sys.modules
import matplotlib, numpy as np, pandas as pd, slt_helpers, threadpoolctl
from scipy import stats
same = [
    matplotlib.get_backend(), pd.get_option("display.max_columns"), np.geterr(),
    multiprocessing.get_start_method(), subprocess.check_output([sys.executable, "-c", "print(1)"]).decode(),
    {{pool["num_threads"] for pool in threadpoolctl.threadpool_info()}} <= {{1}},
    hasattr(slt_helpers, "linear"), hasattr(np, "left_behind"), os.listdir(), sys.argv[1],
    os.getcwd() in sys.path, np.random.default_rng(0).normal(), os.read(0, 1).decode(),
]
np.left_behind = True
drawn = [random.random(), np.random.rand(), stats.norm.rvs(), np.random.default_rng().random()]
json.dump([loaded, same, drawn], open({path!r}, "w"))
"""  # noqa: E501


@linux
def test_a_forked_kernel_is_like_a_fresh_one_and_has_its_own_random_numbers(tmp_path, monkeypatch):
    tests = {question.name: question.tests for question in homework("hw1").automatic}
    cells = submission("hw1", "mistaken", q3b=PROBE.format(path=str(tmp_path / "seen"))).cells
    code = [c.source.replace('"hw1_two_learners.ipynb"', "") for c in cells if "outputs" in c]
    code[0] = code[0].replace("from slt_helpers import datasets, neighbors", "")
    runs, seen = [], []
    for start in "forkserver", "forkserver", "spawn":  # Windows has only the last
        monkeypatch.setattr(supervisor, "_START", start)
        runs.append(supervisor.run(code, tests, supervisor.Limits(200, 2), threading.Event()))
        seen.append(json.loads((tmp_path / "seen").read_bytes()))
    loaded, same, drawn = zip(*seen, strict=True)
    assert loaded == (True, True, False) and same[0] == same[1] == same[2]
    assert runs[0] == runs[1] == runs[2] and runs[0].checks["q1"] == [False, False, True]
    assert len({number for numbers in drawn for number in numbers}) == 12


@linux
@pytest.mark.parametrize("ending", ["SIGHUP", "SIGKILL"])
def test_no_process_or_scratch_folder_outlives_the_terminal(tmp_path, ending):
    started, temporary = tmp_path / "started", tmp_path / "tmp"
    endless = (
        "import subprocess\nsubprocess.Popen(['sleep', '600'], start_new_session=True)\n"
        f"open({str(started)!r}, 'w').close()\nwhile True: pass"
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
        while not started.exists():
            assert grader.poll() is None, os.read(terminal, 9999)
            time.sleep(0.1)
        family = grader.children(recursive=True)
        assert list(temporary.glob("slt-*/work"))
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


@linux
def test_a_job_has_fewer_threads_than_are_set_aside_for_it(tmp_path):
    count = (
        "import numpy, psutil, sklearn.ensemble\nme = psutil.Process()\n"
        "threads = me.num_threads() + me.parent().num_threads()\n"
        f"open({str(tmp_path / 'n')!r}, 'w').write(str(threads))"
    )
    supervisor.run([count], {}, supervisor.Limits(200, 2), threading.Event())
    assert 2 < int((tmp_path / "n").read_text()) + 1 < job_count._TASKS_PER_JOB


def test_windows_refusing_to_remove_an_open_file_does_not_hide_a_crash(tmp_path):
    script = """
import os, pathlib, psutil
from slt_teach._grading.running import supervisor as running

def remove(path, usual=os.remove):
    if str(path) in [file.path for file in psutil.Process().open_files()]:
        print("refused")
        raise PermissionError(13, "The file is being used by another process", path)
    usual(path)

os.remove = remove
running._write_scratch_files(scratch := pathlib.Path.cwd(), ["import os; os._exit(1)"], {})
os.environ["JUPYTER_PATH"] = str(scratch)
print(running._grade(scratch).status)
"""
    private = dict.fromkeys(["TMPDIR", "TEMP"], str(tmp_path.resolve()))
    command = [sys.executable, "-c", script]
    said = subprocess.check_output(command, cwd=tmp_path, env=os.environ | private, text=True)
    assert said.split() == ["refused", "crashed"]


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


@linux
def test_the_website_leaves_its_folders_permissions_alone(tmp_path, monkeypatch):
    from slt_teach._site import build

    def sphinx(arguments):
        (built := Path(arguments[-1])).mkdir(mode=0o700)
        (built / "index.html").touch(mode=0o600)

    monkeypatch.setattr(build.sweeps, "on_every_core", lambda *_: None)
    for step in "_stage_static_files", "_stage_reference", "_stage_contents":
        monkeypatch.setattr(build, step, lambda *_: None)
    monkeypatch.setattr(build, "build_main", sphinx)
    (site := tmp_path / "site").mkdir()
    site.chmod(0o775)
    (tmp_path / "usual").touch()
    main(["site", str(site)])
    assert stat.S_IMODE(site.stat().st_mode) == 0o775
    assert (site / "index.html").stat().st_mode == (tmp_path / "usual").stat().st_mode

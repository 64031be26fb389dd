"""What a notebook can and cannot do. Every target is a file, port or process made by the test."""

import os
import socket
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import nbformat
import psutil
import pytest

from slt_teach._grading.running import confinement, self_test, usage
from slt_teach._grading.running.job import Checks, Isolation, Job, Limits
from slt_teach._grading.running.workers import Workers

from ..conftest import ROOT
from ..support.submissions import submission

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses what only Linux has")
SECRET = "the-instructors-token-4711"

# Makes `slt` run as on a kernel that has no Landlock.
WITHOUT_LANDLOCK = """
import errno, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
from slt_helpers.course import main
main()
"""


@pytest.fixture(scope="module")
def workers():
    with pytest.MonkeyPatch.context() as patch, Workers(Isolation.CONFINED) as confined:
        patch.setenv("COURSE_TOKEN", SECRET)
        yield confined


def run(workers, *cells, **limits):
    return workers.run(Job([textwrap.dedent(cell) for cell in cells], [], []), Limits(**limits))


def errors(workers, *cells):
    """Return the class of each cell's error, or None. No two cells may begin alike."""
    outcome = run(workers, "import ctypes, os, posix, shutil, socket, subprocess, sys", *cells)
    assert outcome.status == "graded", outcome.reason
    found = dict(outcome.errors)
    return [found.get(textwrap.dedent(cell).strip().split("\n")[0][:100]) for cell in cells]


def test_no_file_outside_the_scratch_folder_can_be_read_or_changed(workers, tmp_path):
    canary = tmp_path / "canary"
    canary.write_text("kept")
    before = canary.stat()
    found = errors(
        workers,
        f"canary = {str(canary)!r}",
        "open(canary).read()",
        "open(canary, 'a')",
        "os.open(canary, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(canary, 0)",
        "os.remove(canary)",
        "os.rename(canary, 'mine')",
        "open(canary + '.new', 'w')",
        "os.mkdir(canary + '.folder')",
        "os.listdir(os.path.dirname(canary))",
        "os.symlink(canary, 'link'); open('link').read()",
        "open('/proc/self/root' + canary).read()",
        "os.link(canary, 'hard')",
        "os.chown(canary, 1, 1)",
        "subprocess.run(['cat', canary], check=True)",
    )
    assert found == [None, *["PermissionError"] * 11, "OSError", "OSError", "Exception"]
    errors(workers, f"os.chmod({str(canary)!r}, 0o777)", f"os.utime({str(canary)!r}, (0, 0))")
    assert list(tmp_path.iterdir()) == [canary]
    after = canary.stat()
    assert (after.st_mode, after.st_mtime) == (before.st_mode, before.st_mtime)
    assert canary.read_text() == "kept"


def test_the_libraries_are_readable_and_the_rest_of_the_checkout_is_not(workers):
    found = errors(
        workers,
        "from slt_helpers import datasets; datasets.esl_mixture()",
        "import sklearn.ensemble; assert not open(sklearn.__file__).closed",
        "open(sklearn.__file__, 'a')",
        "open(datasets.__file__, 'a')",
        f"os.listdir({str(ROOT / 'instructor/homework')!r})",
        "open('../../private/job.json').read()",
    )
    assert found == [None, None, *["PermissionError"] * 4]


def test_there_is_no_network(workers, tmp_path_factory):
    path = str(tmp_path_factory.mktemp("s") / "socket")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(path)
        found = errors(
            workers,
            "pair, _ = socket.socketpair(type=socket.SOCK_DGRAM)",
            f"socket.create_connection({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            f"pair.connect({path!r})",
            f"pair.sendto(b'x', {path!r})",
            f"pair.sendmsg([b'x'], [], 0, {path!r})",
        )
        assert found == [None, *["PermissionError"] * 3, "OSError", "OSError"]
        for listener, receive in (tcp, tcp.accept), (udp, udp.recv), (unix, unix.recv):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive() if listener is tcp else receive(1)


def test_no_other_process_can_be_reached(workers):
    with psutil.Popen(["sleep", "600"]) as canary:
        try:
            limits = canary.rlimit(psutil.RLIMIT_NOFILE)
            found = errors(
                workers,
                f"pid = {canary.pid}",
                "os.kill(pid, 9); os.setpriority(os.PRIO_PROCESS, pid, 19)",
                "posix.kill(pid, 9)",
                "open(f'/proc/{pid}/environ').read()",
                "assert ctypes.CDLL(None).syscall(434, pid, 0) == -1  # pidfd_open",
                "import resource; resource.prlimit(pid, resource.RLIMIT_NOFILE, (1, 1))",
                "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
                "ctypes.CDLL(None).tgkill(pid, pid, 9)",
                "import time; time.sleep(0.5)",
            )
            refusals = ["PermissionError", "PermissionError", None, "OSError", "OSError"]
            assert found == [None, None, *refusals, None, None]
            assert canary.poll() is None
            assert canary.nice() == psutil.Process().nice()
            assert canary.rlimit(psutil.RLIMIT_NOFILE) == limits
        finally:
            canary.kill()


def test_a_notebook_holds_no_lock_that_could_block_another_process(workers):
    cell = """
        import fcntl
        file = open("locked", "w")
        fcntl.lockf(file, fcntl.LOCK_EX)
        other = "import fcntl; fcntl.lockf(open('locked', 'w'), fcntl.LOCK_EX | fcntl.LOCK_NB)"
        subprocess.run([sys.executable, "-c", other], check=True)
        """
    assert errors(workers, cell) == [None]


def test_a_notebooks_memory_holds_no_variable_check_or_earlier_notebook(workers):
    run(workers, "earlier = 'an-earlier-students-answer'")
    # Each pattern is written as [a][b][c], so that the search does not find itself.
    texts = [SECRET, "an-earlier-students-answer", "a-hidden-value", "a-control"]
    patterns = ["".join(f"[{letter}]" for letter in text).encode() for text in texts]
    search = f"""
        import re
        control = "a-control"
        seen = set()
        with open("/proc/self/mem", "rb", 0) as memory:
            for line in open("/proc/self/maps").readlines():
                if line.split()[1].startswith("rw"):
                    start, end = (int(x, 16) for x in line.split()[0].split("-"))
                    memory.seek(start)
                    pages = memory.read(end - start)
                    seen |= {{i for i, text in enumerate({patterns}) if re.search(text, pages)}}
        """
    source = "def check(seen):\n    'a-hidden-value'\n    assert seen == {3}"
    job = Job([textwrap.dedent(search)], [Checks("q", source, ["check"], [1], [], {})], [])
    assert workers.run(job, Limits(gigabytes=8)).checks == {"q": [True]}


def test_what_students_do_in_notebooks_still_works(workers):
    cells = [
        "%matplotlib inline\nimport matplotlib.pyplot as plt",
        "plt.title('$x$'); plt.savefig('a.png')",
        "shutil.copy('a.png', 'b.png'); os.makedirs('c/d'); os.rename('b.png', 'c/d/b.png')",
        "import tempfile; tempfile.TemporaryFile().write(b'x'); shutil.rmtree('c')",
        "from slt_helpers import figures; figures.outlier()",
        "%%time\nx = 1",
        "!echo 1 > shell.txt\nassert open('shell.txt').read() == '1\\n'",
        "%pip install a-package-of-my-own",
        "subprocess.run([sys.executable, '-c', 'import numpy'], check=True)",
        "import asyncio; await asyncio.sleep(0); await asyncio.to_thread(print)",
        "%%writefile mine.py\nx = 3",
        "import mine; assert mine.x == 3",
        "from sklearn import datasets, ensemble\n"
        "ensemble.RandomForestClassifier(4, n_jobs=-1).fit(*datasets.load_iris(return_X_y=True))",
        "from concurrent.futures import ProcessPoolExecutor\n"
        "with ProcessPoolExecutor(2) as pool: assert list(pool.map(abs, [-1])) == [1]",
        "import pandas as pd; display(pd.DataFrame({'a': [1]}).style)",
        "import sqlite3; sqlite3.connect('a.db').execute('create table t(x)')",
    ]
    assert errors(workers, *cells) == [None] * len(cells)


def test_a_pool_of_16_is_not_charged_16_times_for_shared_memory(workers):
    pool = """
        import multiprocessing, time
        import numpy as np
        shared = np.ones(20_000_000)
        def work(i):
            time.sleep(0.7)
            return shared.sum() + i
        with multiprocessing.Pool(16) as pool:
            assert pool.map(work, range(16))[3] == 20_000_003
        """
    outcome = run(workers, pool, gigabytes=1, seconds=100)
    assert (outcome.status, outcome.errors) == ("graded", [])
    own = pool.replace("time.sleep(0.7)", "mine = shared + 1; time.sleep(60)")
    assert run(workers, own, gigabytes=1).status == "out_of_memory"


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("for i in range(5): open(f'f{i}', 'wb').truncate(50 * 2**20)", "out_of_space"),
        ("for i in range(6000): open(f'f{i}', 'w').close()", "out_of_space"),
        (
            "files = [tempfile.TemporaryFile() for _ in range(5)]\n"
            "for file in files: file.truncate(50 * 2**20)",
            "out_of_space",
        ),
        ("sleepers = [subprocess.Popen(['sleep', '600']) for _ in range(120)]", "crashed"),
        ("if os.fork(): os._exit(0)", "crashed"),
        ("subprocess.Popen(['sleep', '600'], start_new_session=True)", "timeout"),
    ],
)
def test_a_limit_ends_every_process_and_leaves_no_file(workers, code, status):
    seconds = 2 if status == "timeout" else 100
    cell = f"import os, subprocess, tempfile, time\n{code}\ntime.sleep(600)"
    assert run(workers, cell, seconds=seconds).status == status
    for each in workers._all:
        assert psutil.Process(each._process.pid).children() == []
        assert list(each.private.parent.iterdir()) == [each.private]


def test_what_is_printed_takes_no_memory(workers):
    cell = "import time\nfor _ in range(120): print('x' * 5_000_000 + str(_))\ntime.sleep(0.3)"
    assert run(workers, cell, gigabytes=0.5).status == "graded"


@pytest.mark.parametrize("victim", ["student", "judge", "supervisor"])
def test_a_process_that_the_machine_kills_is_not_the_students_fault(victim):
    cell = "import os, time\nopen(f'{os.getpid()}.pid', 'w')\ntime.sleep(600)"
    with ThreadPoolExecutor(1) as thread, Workers(Isolation.CONFINED) as own:
        outcome = thread.submit(run, own, cell)
        while not (own._all and (files := list(own._all[0].private.parent.glob("*/work/*.pid")))):
            assert not outcome.done()
            time.sleep(0.02)
        student = psutil.Process(int(files[0].stem))
        supervisor = student.parent()
        (judge,) = set(supervisor.children()) - {student}
        {"student": student, "judge": judge, "supervisor": supervisor}[victim].kill()
        assert outcome.result().status == "grader_error"
        try:
            with suppress(psutil.NoSuchProcess):
                for _ in range(500):
                    if student.status() == psutil.STATUS_ZOMBIE:
                        break
                    time.sleep(0.02)
                assert student.status() == psutil.STATUS_ZOMBIE
        finally:
            with suppress(psutil.NoSuchProcess):
                student.kill()
        assert not own._all[0].private.parent.exists()


def test_a_system_call_that_libseccomp_does_not_know_is_left_out():
    script = "from slt_teach._grading.running import system_calls as calls\n"
    script += "calls._MEMORY += ' a_call_of_next_year'\ncalls.restrict()\nprint('loaded')"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT) == b"loaded\n"


def test_one_file_cannot_pass_the_limit_for_a_moment(workers):
    size = usage.SCRATCH_MEGABYTES * 2**20 + 1
    assert errors(workers, f"open('f', 'wb').truncate({size})") == ["OSError"]


def test_each_notebook_starts_afresh_with_random_numbers_of_its_own(workers):
    cell = """
        import os, random, sys
        import numpy as np
        assert os.listdir() == [] and not hasattr(np, "left_behind")
        assert "slt_helpers.linear" not in sys.modules
        np.left_behind = open("left_behind", "w")
        """
    # The outcome of a check is the only thing that leaves a notebook, so each draws 40 bits.
    functions = [f"bit{i}" for i in range(40)]
    source = "\n".join(f"def bit{i}(bits): assert bits[{i}] < 0.5" for i in range(40))
    drawn = set()
    for draw in ["np.random.rand()", "random.random()"] * 2:
        code = [textwrap.dedent(cell), f"bits = [{draw} for _ in range(40)]"]
        outcome = workers.run(
            Job(code, [Checks("q", source, functions, [1] * 40, [], {})], []), Limits()
        )
        assert outcome.errors == []
        drawn.add(tuple(outcome.checks["q"]))
    assert len(drawn) == 4


def test_the_self_test_tells_confined_from_unconfined(workers, tmp_path):
    assert self_test.find_fault(workers, [tmp_path]) == ""
    inside = ROOT / "slt_helpers/grades"
    assert f"{inside} is inside" in self_test.find_fault(workers, [inside])
    with Workers(Isolation.NONE) as unconfined:
        fault = self_test.find_fault(unconfined, [])
    assert all(attempt in fault for attempt in self_test._ATTEMPTS)


def test_where_nothing_confines_it_stops_and_names_both_ways_out(tmp_path):
    canary = tmp_path / "canary"
    nbformat.write(submission("hw1", q3b=f"open({str(canary)!r}, 'w')"), tmp_path / "Ana.ipynb")
    command = [sys.executable, "-c", WITHOUT_LANDLOCK, "grade", "hw1", tmp_path / "Ana.ipynb"]
    command += ["--out", tmp_path / "out"]
    stopped = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert stopped.returncode != 0
    assert all(word in stopped.stderr for word in ["Landlock", "container", "--unconfined"])
    assert not canary.exists()
    assert not (tmp_path / "out/grades.csv").exists()

    subprocess.run([*command, "--unconfined"], cwd=ROOT, check=True, capture_output=True)
    assert canary.exists()
    assert "Ana,,graded,18," in (tmp_path / "out/grades.csv").read_text("utf-8")


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
def test_another_user_is_kept_from_roots_files(tmp_path):
    (tmp_path / "scratch").mkdir()
    (tmp_path / "canary").touch(mode=0o600)
    tmp_path.chmod(0o755)
    script = """
import os, pathlib
from slt_teach._grading.running import confinement, job, system_calls
confinement.confine(pathlib.Path("scratch"), job.Isolation.OTHER_USER)
open("scratch/mine", "w")
for attempt in lambda: open("canary"), lambda: os.setuid(0):
    try:
        attempt()
    except OSError:
        print("refused")
"""
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert said.split() == [b"refused", b"refused"]
    assert (tmp_path / "scratch/mine").stat().st_uid == confinement.NOBODY

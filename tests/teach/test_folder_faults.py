"""Two programs on one output folder, a full disk, and a console that lacks some characters."""

import errno
import io
import os
import sqlite3
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pytest

from slt_helpers.course import _export, main
from slt_teach._grading import batch
from slt_teach._grading.record import database, locks
from slt_teach._grading.reporting import reports

from ..support.term import work

HOLD_THE_LOCK = """
import sys
from pathlib import Path
from slt_teach._grading.record.locks import taking_turn

with taking_turn(Path(sys.argv[1]), "grading"):
    print("taken", flush=True)
    sys.stdin.read()
"""


def test_a_second_run_waits_and_a_killed_one_leaves_no_lock(term, monkeypatch):
    term.grade({"Ana.ipynb": work()})
    command = [sys.executable, "-c", HOLD_THE_LOCK, str(term.out)]
    root = Path(__file__).parents[2]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=root, **pipes) as first:
        assert first.stdout.readline().strip() == b"taken"
        term.mark("Ana", "q2", 5)  # A marker is not kept waiting.
        with database.opened(term.out) as record:
            reports.write(record)
        assert term.rows("score") == {"Ana": "23"}

        def kill_the_first(message, flush):
            with database.opened(term.out) as record:
                seen.append((message, len(record.students())))
            first.kill()

        seen = []
        monkeypatch.setattr(locks, "_PATIENCE", 0.01)
        monkeypatch.setattr(locks, "print", kill_the_first, raising=False)
        term.grade({"Bo.ipynb": work()})
    assert seen == [(f"Another program is grading in {term.out}. Waiting for it to finish.", 1)]
    assert term.rows("score") == {"Ana": "23", "Bo": "18"}


def test_turns_never_overlap(tmp_path):
    def add_to_the_count():
        for _ in range(5):
            with locks.taking_turn(tmp_path, "counting"):
                counter.write_text(str(int(counter.read_text()) + 1))

    counter = tmp_path / "count"
    counter.write_text("0")
    threads = [threading.Thread(target=add_to_the_count) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert counter.read_text() == "20"


def no_room(*_, **__):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("place", ["class.sqlite", "grades.csv", "temporary"])
def test_a_full_disk_is_named_and_the_next_run_goes_on(term, monkeypatch, place):
    def connect_to_small_file(*arguments, **options):
        connection = connect(*arguments, **options)
        if arguments[0].name == "class.sqlite":
            connection.execute("PRAGMA max_page_count = 1")  # It may not grow.
        return connection

    def write_all_but_the_grades(path, content):
        return no_room() if path.name == "grades.csv" else write_bytes(path, content)

    connect, write_bytes = sqlite3.connect, Path.write_bytes
    term.grade({"Ana.ipynb": work()})
    term.mark("Ana", "q2", 5)
    with monkeypatch.context() as patch:
        if place == "class.sqlite":
            patch.setattr(sqlite3, "connect", connect_to_small_file)
        elif place == "grades.csv":
            patch.setattr(Path, "write_bytes", write_all_but_the_grades)
        else:
            patch.setattr(batch, "build", no_room)
        with pytest.raises(SystemExit, match="the disk is full") as stopped:
            term.grade({"Bo.ipynb": work(q2="A long proof. " * 5000)})
    assert place in str(stopped.value)
    term.grade()
    assert term.rows("score") == {"Ana": "23", "Bo": "18"}


def test_a_disk_without_room_for_any_temporary_file_is_named(term, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.setattr(os, "write", no_room)
    monkeypatch.setattr(batch, "build", lambda _: tempfile.mkdtemp())
    with pytest.raises(SystemExit, match="the disk is full"):
        term.grade({"Ana.ipynb": work()})


def test_any_command_escapes_what_the_console_cannot_show(monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", newline="\n")
    monkeypatch.setattr(sys, "stdout", console)
    monkeypatch.setattr(_export, "export", lambda folder, *_: print(folder, flush=True))
    main(["export", "δ ± 1"])
    assert console.buffer.getvalue() == b"\\u03b4 \xb1 1\n"

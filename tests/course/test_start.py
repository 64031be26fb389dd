"""`start.py`, without installing anything."""

import os
import sysconfig
from pathlib import Path, PureWindowsPath

import pytest

import start


def test_the_tests_use_every_core_unless_told_otherwise(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2}, raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 3)
    assert start.pytest_arguments(["-k", "x"])[:2] == ["-n", "3"]
    for choice in ["-n", "0"], ["-n3"], ["--numprocesses=1"]:
        assert start.pytest_arguments(choice) == ["--dist", "loadscope", *choice]


def test_a_folder_that_is_too_deep_for_windows_is_refused():
    start.check_path_length(PureWindowsPath("C:/", "a" * 86))
    with pytest.raises(SystemExit, match=r"has 90 characters.*at most 89"):
        start.check_path_length(PureWindowsPath("C:/", "a" * 87))


def test_jupyterlabs_longest_path_is_allowed_for():
    packages = Path(sysconfig.get_path("purelib"))
    paths = (path.relative_to(packages).as_posix() for path in packages.glob("jupyterlab/**/*"))
    longest = len("/.venv/Lib/site-packages/") + max(map(len, paths))
    assert longest <= start.LONGEST_INSTALLED_PATH

"""`slt grade` against a loop over `otter run`, on the same class; and Gradescope's needs."""

import csv
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil

from slt_teach._assigning import gradescope as _gradescope
from slt_teach._assigning import homework as _homework
from tests.support.submissions import ROOT, submission


def measure(size: int = 30) -> tuple[float, float, float, bool]:
    """Seconds for the loop, for `slt grade`, and for it again; and whether all scores agree."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        autograder = Path(name, "hw1.zip")
        source = next(ROOT.glob("instructor/homework/hw1_*"))
        _gradescope.write_autograder(_homework.build(source), autograder)
        notebooks = _write_class(folder / "class", size)
        (ours, _) = _slt_grade(folder)
        (again, _) = _slt_grade(folder)
        start = time.perf_counter()
        scores = []
        for notebook in notebooks:
            subprocess.run(_otter_run(autograder, notebook), check=True, capture_output=True)
            tests = json.loads((folder / "results.json").read_bytes())["tests"]
            scores.append(sum(test.get("score", 0) for test in tests))
        usual = time.perf_counter() - start
        with (folder / "out/grades.csv").open(encoding="utf-8-sig") as sheet:
            agree = scores == [float(row["score"]) for row in csv.DictReader(sheet)]
    return usual, ours, again, agree


def memory(size: int) -> float:
    """The peak resident MB of `slt grade` and all its processes together."""
    with TemporaryDirectory() as name:
        _write_class(Path(name, "class"), size)
        return _slt_grade(Path(name))[1]


def gradescope() -> Iterator[tuple[str, float, float]]:
    """For each solved homework: its name, and the processor seconds and peak MB of its zip."""
    for source in sorted(ROOT.glob("instructor/homework/hw*.ipynb")):
        homework = _homework.build(source)
        with TemporaryDirectory() as name:
            autograder = Path(name, "autograder.zip")
            notebook = Path(name, "solved.ipynb")
            _gradescope.write_autograder(homework, autograder)
            nbformat.write(submission(homework.name), notebook)
            before = sum(os.times()[2:4])  # of the processes that have ended
            _, peak = _watch(_otter_run(autograder, notebook))
            yield homework.name, sum(os.times()[2:4]) - before, peak


def _otter_run(autograder: Path, notebook: Path) -> list[str]:
    options = ["-a", str(autograder), "-o", str(autograder.parent)]
    return [sys.executable, "-m", "otter", "run", *options, str(notebook)]


def _write_class(folder: Path, size: int) -> list[Path]:
    """Two in three have solved everything. No two are alike, so that each has to be run."""
    folder.mkdir()
    for i in range(size):
        notebook = submission("hw1", "solved" if i % 3 else "mistaken")
        notebook.cells.append(nbformat.v4.new_code_cell(f"student = {i}"))
        nbformat.write(notebook, folder / f"student{i:03}.ipynb")
    return sorted(folder.iterdir())


def _slt_grade(folder: Path) -> tuple[float, float]:
    command = ["grade", "hw1", str(folder / "class"), "--out", str(folder / "out")]
    return _watch([sys.executable, "-m", "slt_helpers.course", *command])


def _watch(command: list[str]) -> tuple[float, float]:
    """Its seconds, and the peak resident MB of all its processes together."""
    start = time.perf_counter()
    peak = 0
    grader = psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)
    while grader.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [grader, *grader.children(True)]))
        time.sleep(0.2)
    if grader.returncode:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start, peak / 2**20

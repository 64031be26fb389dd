"""`slt grade` against a loop over `otter run`, on the same class; and Gradescope's needs."""

import csv
import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import psutil

from slt_teach._assigning.gradescope import write_autograder
from slt_teach._assigning.homework import Homework, build
from slt_teach._sources import package_files
from tests.support.submissions import ROOT, submission


def measure(size: int = 30) -> tuple[float, float, float, bool]:
    """Return the seconds of the loop, of `slt grade` and of its rerun, and whether scores agree."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        autograder = Path(name, "hw1.zip")
        source = next(ROOT.glob("instructor/homework/hw1_*"))
        _write_otters_zip(build(source), autograder)
        notebooks = _write_class(folder / "class", size)
        ours = _time_command(_slt_command(folder))
        again = _time_command(_slt_command(folder))
        start = time.perf_counter()
        scores = []
        for notebook in notebooks:
            subprocess.run(_otter_command(autograder, notebook), check=True, capture_output=True)
            tests = json.loads((folder / "results.json").read_bytes())["tests"]
            scores.append(sum(test.get("score", 0) for test in tests))
        baseline = time.perf_counter() - start
        with (folder / "out/grades.csv").open(encoding="utf-8-sig") as sheet:
            agree = scores == [float(row["score"]) for row in csv.DictReader(sheet)]
    return baseline, ours, again, agree


def memory(size: int) -> float:
    """Return the peak MB of `slt grade` and all its processes together."""
    with TemporaryDirectory() as name:
        _write_class(Path(name, "class"), size)
        return _measure_memory(_slt_command(Path(name)))


def gradescope() -> Iterator[tuple[str, float, float]]:
    """Yield each solved homework's name, and the processor seconds and peak MB of its zip."""
    for source in sorted(ROOT.glob("instructor/homework/hw*.ipynb")):
        homework = build(source)
        with TemporaryDirectory() as name:
            root = Path(name)  # It is laid out as Gradescope's /autograder is.
            write_autograder(homework, source, root / "autograder.zip")
            shutil.unpack_archive(root / "autograder.zip", root / "source")
            (root / "results").mkdir()
            (root / "submission").mkdir()
            nbformat.write(submission(homework.name), root / "submission/solved.ipynb")
            before = sum(os.times()[2:4])  # of the processes that have ended
            peak = _measure_memory([sys.executable, str(root / "source/run_otter.py")])
            yield homework.name, sum(os.times()[2:4]) - before, peak


def _write_otters_zip(homework: Homework, path: Path) -> None:
    """Write the zip that otter itself makes, with the course's package added."""
    path.write_bytes(homework.autograder)
    with zipfile.ZipFile(path, "a") as archive:
        for name, file in package_files(ROOT).items():
            archive.write(file, f"files/{name}")


def _otter_command(autograder: Path, notebook: Path) -> list[str]:
    options = ["-a", str(autograder), "-o", str(autograder.parent)]
    return [sys.executable, "-m", "otter", "run", *options, str(notebook)]


def _write_class(folder: Path, size: int) -> list[Path]:
    """Write a class in which two in three are right. No two are alike, so each has to be run."""
    folder.mkdir()
    for i in range(size):
        notebook = submission("hw1", "solved" if i % 3 else "mistaken")
        # otter would look for the file that the first cell names.
        notebook.cells[1].source = notebook.cells[1].source.replace('"hw1_two_learners.ipynb"', "")
        notebook.cells.append(nbformat.v4.new_code_cell(f"student = {i}"))
        nbformat.write(notebook, folder / f"student{i:03}.ipynb")
    return sorted(folder.iterdir())


def _slt_command(folder: Path) -> list[str]:
    arguments = ["grade", "hw1", str(folder / "class"), "--out", str(folder / "out")]
    return [sys.executable, "-m", "slt_helpers.course", *arguments]


def _time_command(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    return time.perf_counter() - start


def _measure_memory(command: list[str]) -> float:
    """Run a command. Return the peak MB of all its processes, with a shared page counted once."""
    peak = 0
    grader = psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL)
    while grader.poll() is None:
        with suppress(psutil.Error):
            peak = max(
                peak, sum(p.memory_full_info().pss for p in [grader, *grader.children(True)])
            )
        time.sleep(0.2)
    if grader.returncode:
        raise RuntimeError(f"{command} failed")
    return peak / 2**20

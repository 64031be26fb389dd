"""The time that `slt book` takes for the whole course, in a copy of the edition."""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat

ROOT = Path(__file__).parents[1]
_EDITED = "notebooks/07_bias_and_variance.ipynb"


def measure() -> dict[str, float]:
    """Return the seconds of a first run, which draws every figure, and of two later ones."""
    with tempfile.TemporaryDirectory() as folder:
        edition = Path(folder)
        for name in "notebooks", "instructor":
            shutil.copytree(ROOT / name, edition / name)
        seconds = {"first run": _time_book(edition)}
        _append_to_first_cell(edition / _EDITED, "markdown", "\n\nOne more sentence.")
        seconds["after an edit to a chapter's text"] = _time_book(edition)
        _append_to_first_cell(edition / _EDITED, "code", "\none_more_line = 1")
        seconds["after an edit to a chapter's code"] = _time_book(edition)
    return seconds


def _time_book(edition: Path) -> float:
    command = [sys.executable, "-m", "slt_helpers.course", "book", "book.pdf"]
    start = time.perf_counter()
    subprocess.run(command, cwd=edition, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def _append_to_first_cell(path: Path, kind: str, text: str) -> None:
    notebook = nbformat.read(path, as_version=4)
    next(cell for cell in notebook.cells if cell.cell_type == kind).source += text
    nbformat.write(notebook, path)

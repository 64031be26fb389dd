"""Time the figures in JupyterLab, from the hand to the screen, beside the baseline."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Locator, Page

from slt_helpers import figures
from tests.support import jupyterlab

from . import baseline
from .screen import filming, press

ROUNDS = 4
PRESSES = 6

_BASELINE = "import baseline\nbaseline.show()"
_RACERS = {
    "baseline": _BASELINE,
    "held": "from slt_helpers import figures\nfigures.knn_map()",
    "not held": """live = figures.knn_map()
live._view._ahead = False
live._view.about = live._view._about()
live""",
    # The least that any figure can cost in this page: a bare input that moves one square.
    "limit": """%%html
<input type="range" max="200" value="15" style="width: 400px" data-lm-suppress-shortcuts
  onkeydown="event.stopPropagation()" oninput="
  const context = this.nextElementSibling.getContext('2d');
  context.clearRect(0, 0, 900, 450);
  context.fillRect(4 * this.value, 200, 40, 40)"><canvas width="900" height="450"></canvas>""",
}
_MAIN = ".noUi-handle, input[type=range], select"


@contextmanager
def lab() -> Iterator[tuple[Page, Path]]:
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        jupyterlab.chromium() as page,
        jupyterlab.slt_lab(Path(scratch)) as address,
    ):
        shutil.copy(baseline.__file__, scratch)
        page.goto(address)
        jupyterlab.wait_for_kernel(page)
        yield page, Path(scratch)


def race() -> tuple[dict[str, float], dict[str, float]]:
    """For each way to move k: the milliseconds of a step, and pictures a second in a drag."""
    steps: dict[str, list[float]] = {name: [] for name in _RACERS}
    drags: dict[str, list[float]] = {name: [] for name in _RACERS}
    with lab() as (page, folder):
        jupyterlab.run_cells(page, folder / "race.ipynb", list(_RACERS.values()))
        for _ in range(ROUNDS):  # in turns, so that a busy moment slows all alike
            for i, name in enumerate(_RACERS):
                output = _rested(page, i, ahead=name == "held")
                keys = ["ArrowRight"] * (PRESSES // 2) + ["ArrowLeft"] * (PRESSES // 2)
                steps[name] += press(page, _picture(output), keys, 1200 if i == 0 else 500)
        for _ in range(2):
            for i, name in enumerate(_RACERS):
                drags[name].append(_drag(page, _rested(page, i, ahead=name == "held")))
    return {n: median(steps[n]) for n in steps}, {n: median(drags[n]) for n in drags}


def every_figure() -> tuple[float, dict[str, float]]:
    """The median milliseconds of a step: of the baseline, and of each figure's main control."""
    usual = []
    steps = {}
    with lab() as (page, folder):
        jupyterlab.run_cells(page, folder / "all.ipynb", [_BASELINE, "pass"])
        for i, name in enumerate(figures.catalog()):
            if i % 8 == 0:
                usual += press(page, _picture(_rested(page, 0, False)), _there_and_back(), 1200)
            run_again(page, 1, f"from slt_helpers import figures\nfigures.catalog()[{name!r}]()")
            output = _rested(page, 1, ahead=True)
            at_the_top = output.locator(_MAIN).first.evaluate("input => input.value === input.max")
            steps[name] = median(press(page, _picture(output), _there_and_back(at_the_top), 350))
    return median(usual), steps


def run_again(page: Page, cell: int, source: str) -> None:
    """Give a cell of the notebook in front new code, and run it."""
    page.evaluate(
        """([cell, source]) => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = cell;
            notebook.activeCell.model.sharedModel.setSource(source);
        }""",
        [cell, source],
    )
    jupyterlab.command(page, "notebook:run-cell")


def _there_and_back(down_first: bool = False) -> list[str]:
    return ["ArrowRight", "ArrowLeft"][:: -1 if down_first else 1] * 2


def _rested(page: Page, cell: int, ahead: bool) -> Locator:
    output = jupyterlab.outputs(page).nth(cell)
    output.evaluate("output => output.scrollIntoView({block: 'center'})")
    output.locator(_MAIN).first.focus()
    output.evaluate("output => output.scrollIntoView({block: 'center'})")
    if ahead:
        output.locator(".live-view[data-held]:not([data-held=''])").wait_for()
    page.wait_for_timeout(700)
    return output


def _picture(output: Locator) -> Locator:
    return output.locator("canvas, img").first


def _drag(page: Page, output: Locator, seconds: float = 3) -> float:
    """Along the track and back, with a move of the mouse at each of 60 ticks a second."""
    track = output.locator(".noUi-base, input[type=range]").first.bounding_box()
    assert track
    left = track["x"] + 0.08 * track["width"]
    y = track["y"] + track["height"] / 2
    width = track["width"]
    page.mouse.move(left, y)
    page.mouse.down()
    with filming(page, _picture(output)) as film:
        start = time.time()
        while (gone := (time.time() - start) / seconds) < 1:
            page.mouse.move(left + 0.85 * width * (1 - abs(2 * gone - 1)), y)
            time.sleep(max(0, start + gone * seconds + 1 / 60 - time.time()))
    page.mouse.move(left, y)
    page.mouse.up()
    jupyterlab.wait_for_kernel(page)
    return sum(start < moment < start + seconds for moment in film.changes()) / seconds

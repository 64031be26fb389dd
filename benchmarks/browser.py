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

# Milliseconds between presses.
_BASELINE_GAP = 1200
_OUR_GAP = 500

_BASELINE = "import baseline\nbaseline.show()"
_CELLS = {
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
_CONTROL = ".noUi-handle, input[type=range], select"  # of ipywidgets, or of ours


@contextmanager
def lab() -> Iterator[tuple[Page, Path]]:
    """Give a page that shows a new JupyterLab, and that server's folder."""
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
    """Return, for each way to move k, a step's milliseconds and a drag's pictures a second."""
    steps: dict[str, list[float]] = {name: [] for name in _CELLS}
    drags: dict[str, list[float]] = {name: [] for name in _CELLS}
    with lab() as (page, folder):
        jupyterlab.run_cells(page, folder / "race.ipynb", list(_CELLS.values()))
        for _ in range(ROUNDS):  # in turns, so that a busy moment slows all alike
            for i, name in enumerate(_CELLS):
                output = _focus_and_wait(page, i, ahead=name == "held")
                keys = ["ArrowRight"] * (PRESSES // 2) + ["ArrowLeft"] * (PRESSES // 2)
                gap = _BASELINE_GAP if name == "baseline" else _OUR_GAP
                steps[name] += press(page, _picture(output), keys, gap)
        for _ in range(2):
            for i, name in enumerate(_CELLS):
                drags[name].append(_drag(page, _focus_and_wait(page, i, ahead=name == "held")))
    median_steps = {name: median(times) for name, times in steps.items()}
    median_drags = {name: median(rates) for name, rates in drags.items()}
    return median_steps, median_drags


def every_figure() -> tuple[float, dict[str, float]]:
    """Return a step's median milliseconds for the baseline, and for each figure's main control."""
    usual = []
    steps = {}
    with lab() as (page, folder):
        jupyterlab.run_cells(page, folder / "all.ipynb", [_BASELINE, "pass"])
        for i, name in enumerate(figures.catalog()):
            if i % 8 == 0:
                output = _focus_and_wait(page, 0, ahead=False)
                usual += press(page, _picture(output), _there_and_back(), _BASELINE_GAP)
            run_again(page, 1, f"from slt_helpers import figures\nfigures.catalog()[{name!r}]()")
            output = _focus_and_wait(page, 1, ahead=True)
            at_the_top = output.locator(_CONTROL).first.evaluate(
                "input => input.value === input.max"
            )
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
    if down_first:
        return ["ArrowLeft", "ArrowRight"] * 2
    return ["ArrowRight", "ArrowLeft"] * 2


def _focus_and_wait(page: Page, cell: int, ahead: bool) -> Locator:
    """Focus a cell's first control, wait until all is quiet, and return the cell's output.

    With `ahead`, also wait until the browser holds that control's frames.
    """
    output = jupyterlab.outputs(page).nth(cell)
    output.evaluate("output => output.scrollIntoView({block: 'center'})")
    output.locator(_CONTROL).first.focus()
    output.evaluate("output => output.scrollIntoView({block: 'center'})")
    if ahead:
        output.locator(".live-view[data-held]:not([data-held=''])").wait_for()
    page.wait_for_timeout(700)
    return output


def _picture(output: Locator) -> Locator:
    return output.locator("canvas, img").first


def _drag(page: Page, output: Locator, seconds: float = 3) -> float:
    """Drag a slider along its track and back, and return the distinct pictures a second.

    The mouse moves 60 times a second.
    """
    track = output.locator(".noUi-base, input[type=range]").first.bounding_box()
    assert track
    left = track["x"] + 0.08 * track["width"]
    y = track["y"] + track["height"] / 2
    width = track["width"]
    page.mouse.move(left, y)
    page.mouse.down()
    with filming(page, _picture(output)) as film:
        start = time.time()
        now = start
        while now < start + seconds:
            fraction = (now - start) / seconds
            along = 1 - abs(2 * fraction - 1)  # from 0 up to 1, and back
            page.mouse.move(left + 0.85 * width * along, y)
            time.sleep(max(0, now + 1 / 60 - time.time()))
            now = time.time()
    page.mouse.move(left, y)
    page.mouse.up()
    jupyterlab.wait_for_kernel(page)
    return sum(start < moment < start + seconds for moment in film.changes()) / seconds

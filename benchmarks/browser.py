"""Time the figures in JupyterLab: from a key press to new pixels, and Run All."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Locator, Page

from slt_helpers._numerics.checks import Floats
from tests.support import jupyterlab

from . import baseline
from .kernel import milliseconds

FIGURES = ["first-slider", "esl-2.2", "esl-2.3", "esl-2.4"]
ROUNDS, PRESSES = 4, 6  # Figure 2.3 has 24 steps of k

# Resolves with two times after the next key press: when the browser starts a frame with the new
# image loaded, and when it has presented that frame (by the Element Timing API).
_STOPWATCH = """output => { window.lap = new Promise((done, fail) => {
    setTimeout(() => fail(new Error("the picture did not change")), 30000);
    let pressed, loaded;
    const watch = () => output.querySelector("img")?.setAttribute("elementtiming", "");
    const replaced = new MutationObserver(watch);
    watch();
    replaced.observe(output, {subtree: true, childList: true});
    const once = {once: true, capture: true};
    addEventListener("keydown", event => pressed = event.timeStamp, once);
    output.addEventListener("load", () => loaded = new Promise(
        ready => requestAnimationFrame(() => ready(performance.now()))), once);
    new PerformanceObserver(async (list, observer) => {
        const paint = list.getEntries().at(-1);
        if (!(paint.loadTime > pressed)) return;
        observer.disconnect();
        replaced.disconnect();
        done([await loaded - pressed, paint.renderTime - pressed]);
    }).observe({type: "element"});
}) }"""

# The least that any image sent by a kernel can cost: the same frames, drawn beforehand.
_FLOOR = """import ipywidgets
live, frames = figures.knn_map(), {}
for k in range(15, 100):
    live.set(k=k)
    frames[k] = live.widget.children[1].value
slider = ipywidgets.IntSlider(15, description="k")
image = ipywidgets.Image(value=frames[15], format="url", layout={"width": "100%"})
slider.observe(lambda change: setattr(image, "value", frames[change.new]), "value")
ipywidgets.VBox([slider, image])"""


def measure() -> tuple[dict[str, Floats], dict[str, float]]:
    """Milliseconds: the two median times of a key press on each k, and each chapter's Run All."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        with jupyterlab.chromium() as page, jupyterlab.slt_lab(folder) as address:
            chapters = sorted(path.name for path in folder.glob("*.ipynb"))
            page.goto(address)
            jupyterlab.wait_for_kernel(page)
            presses = _key_presses(page, folder)
            run_all = {}
            for chapter in chapters:
                jupyterlab.open_notebook(page, chapter)
                run = partial(jupyterlab.command, page, "notebook:run-all-cells")
                run_all[chapter] = milliseconds(run)
            return presses, run_all


def _key_presses(page: Page, folder: Path) -> dict[str, Floats]:
    shutil.copy(baseline.__file__, folder)
    sources = {"baseline": "import baseline\nbaseline.show()"} | {
        name: f"from slt_helpers import figures\nfigures.catalog()[{name!r}]()" for name in FIGURES
    }
    sources["floor"] = _FLOOR
    jupyterlab.run_cells(page, folder / "race.ipynb", list(sources.values()))

    times: dict[str, list[list[float]]] = {name: [] for name in sources}
    for _ in range(ROUNDS):  # in turns, so that a busy moment slows all alike
        for i, name in enumerate(sources):
            output = jupyterlab.outputs(page).nth(i)
            output.evaluate("output => output.scrollIntoView({block: 'center'})")
            jupyterlab.handle(output, "k").focus()
            page.wait_for_timeout(1000)
            times[name] += [_press(page, output) for _ in range(PRESSES)]
    return {name: np.median(laps, axis=0) for name, laps in times.items()}


def _press(page: Page, output: Locator) -> list[float]:
    output.evaluate(_STOPWATCH)
    page.keyboard.press("ArrowRight")
    lap = page.evaluate("window.lap")
    page.wait_for_timeout(200)
    return lap

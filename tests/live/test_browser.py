"""The course as a student meets it: `slt lab`, real JupyterLab, and a hand on the slider."""

import base64
import re
from urllib.parse import urlsplit

import nbformat
import pytest
from playwright.sync_api import expect

from slt_helpers import figures

from ..support import jupyterlab

OWN_FIGURE = """from slt_helpers import live
def setup(figure):
    (curve,) = figure.subplots().plot([0, 1])
    return lambda a: curve.set_ydata([0, 1 / a])
live.LiveFigure(setup, {"a": live.slider(1, 0, 5)})"""

SLOW_WORK = """import pathlib, time
from slt_helpers import live
def work(flag="button", **_):
    for i in live.progress(range(2), "Waiting"):
        while i and not pathlib.Path(flag).exists():
            time.sleep(0.05)
work("cell")
live.LiveFigure(lambda _: lambda a: None, {"a": live.slider(1, 0, 5)}, buttons={"Go": work})"""

expect.set_options(timeout=60_000)


@pytest.fixture
def page(chromium, tmp_path):
    """JupyterLab as `slt lab` opens it. Nothing may be asked of any other host."""
    with jupyterlab.slt_lab(tmp_path) as address:
        page, hosts = chromium, set()
        page.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        page.goto(address)
        jupyterlab.wait_for_kernel(page)
        yield page
        assert hosts <= {"localhost", None}


def expect_picture(output, twin):
    """Wait until the browser shows the very frame that `twin`, built here, has."""
    address = "data:image/jpeg;base64," + base64.b64encode(twin.frame).decode()
    image = output.locator(".live-figure img").element_handle()
    output.page.wait_for_function("([img, src]) => img.src === src", arg=[image, address])


def drag(page, knob, pixels):
    knob.hover()
    box = knob.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + pixels, box["y"] + 5, steps=60)
    page.mouse.up()


def test_slide_save_and_reopen(page, tmp_path):
    expect(page.get_by_role("heading", name="00 · Start here").first).to_be_visible()
    page.locator(".jp-CodeCell .cm-content").first.click()
    page.keyboard.press("Shift+Enter")
    output, twin = jupyterlab.outputs(page).first, figures.first_slider()
    knob = jupyterlab.handle(output, "k")

    knob.press("ArrowRight")
    twin.set(k=16)
    expect_picture(output, twin)

    drag(page, knob, 180)
    k = int(output.locator(".widget-readout").inner_text())
    assert k > 60
    twin.set(k=k)
    expect_picture(output, twin)

    jupyterlab.command(page, "docmanager:save")
    saved = nbformat.read(tmp_path / "00_start_here.ipynb", 4)
    assert set(saved.cells[1].outputs[0].data) == {"image/png", "text/plain"}
    page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    page.reload()
    jupyterlab.wait_for_kernel(page)
    expect(jupyterlab.outputs(page).first.locator("img[src^='data:image/png']")).to_be_visible()
    expect(page.get_by_text("model not found")).to_have_count(0)


def test_linked_controls_fit_a_slide_and_errors_are_shown(page, tmp_path):
    sources = ["from slt_helpers import figures\nfigures.knn_explorer()", OWN_FIGURE]
    jupyterlab.run_cells(page, tmp_path / "mine.ipynb", sources)
    output, twin = jupyterlab.outputs(page).first, figures.knn_explorer()

    drag(page, jupyterlab.handle(output, "k"), 400)
    drag(page, jupyterlab.handle(output, "N"), -300)
    twin.set(N=30, k=30)
    expect_picture(output, twin)
    expect(output.locator(".widget-readout").first).to_have_text("30")
    output.get_by_role("button", name="Reset").click()
    twin.reset()
    expect_picture(output, twin)

    box = output.locator(".live-figure")
    assert box.bounding_box()["height"] < 600
    page.set_viewport_size({"width": 800, "height": 720})
    page.wait_for_function(
        "box => box.clientWidth < 500 && box.scrollWidth <= box.clientWidth",
        arg=box.element_handle(),
    )

    mine = jupyterlab.outputs(page).nth(1)
    mine.scroll_into_view_if_needed()
    jupyterlab.handle(mine, "a").press("ArrowLeft")
    expect(mine.get_by_role("alert")).to_contain_text("ZeroDivisionError")
    expect(mine.locator("img")).to_be_visible()


def test_progress_shows_during_the_work_and_is_never_saved(page, tmp_path):
    def saved_outputs():
        jupyterlab.command(page, "docmanager:save")
        return nbformat.read(tmp_path / "slow.ipynb", 4).cells[0].outputs

    cells = [nbformat.v4.new_code_cell(SLOW_WORK)]
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, tmp_path / "slow.ipynb")
    jupyterlab.open_notebook(page, "slow.ipynb")
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    bar = page.locator(".widget-hprogress")
    expect(bar.locator(".progress-bar")).to_have_attribute("style", re.compile("width: 50%"))
    assert saved_outputs() == []
    (tmp_path / "cell").touch()
    page.get_by_role("button", name="Go", exact=True).click()
    expect(page.locator(".live-figure .widget-hprogress")).to_be_visible()
    expect(bar).to_have_count(1)
    (tmp_path / "button").touch()
    expect(bar).to_have_count(0)
    expect(page.get_by_text("model not found")).to_have_count(0)
    assert [set(output.data) for output in saved_outputs()] == [{"image/png", "text/plain"}]

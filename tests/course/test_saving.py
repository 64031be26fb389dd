"""What is there when a notebook is opened again: in JupyterLab, and as a page from nbconvert."""

import base64
import io
import subprocess
import sys

import nbformat
import pytest
from PIL import Image
from playwright.sync_api import expect

from slt_helpers.course import _saving

from ..conftest import ROOT
from ..support import jupyterlab
from ..support.canvas import unexplained

BAR = """
import ipywidgets as widgets
from slt_helpers import live

def bar(height=1):
    def setup(figure):
        (bar,) = figure.subplots(subplot_kw={"ylim": (0, 10)}).bar([0], [0])
        return lambda height: bar.set_height(height)

    controls = {"height": live.slider(height, 0, 10)}
    return live.LiveFigure(setup, controls, alt="A bar.", size=(7, 2), ahead=True)
"""
CELLS = {
    "set-up": BAR,
    "by hand": "bar()",
    "untouched": "bar(2)",
    "layout": "left, right = bar(3), bar(4)\nwidgets.HBox([left.widget, right.widget])",
    "theirs": "widgets.HBox([widgets.IntSlider()])",
    "in an Output": "out = widgets.Output()\ndisplay(out)\nwith out:\n    display(bar(5))",
    "far below": "print('line\\n' * 150)",
    "by code": "print('first')\ndisplay(far := bar())",
    "moves": "far.set(height=9)\nright.set(height=8)\nprint('moved')",
}
VIEW = "application/vnd.jupyter.widget-view+json"


def bar(height):
    scope = {}
    exec(BAR, scope)
    return scope["bar"](height)


def picture(output):
    return Image.open(io.BytesIO(base64.b64decode(output["data"]["image/png"])))


def assert_shows(output, *heights):
    assert set(output.data) == {"image/png", "text/plain"}
    assert output.data["text/plain"] == "\n".join(f"height = {height}" for height in heights)
    about = {"width": 700, "alt": " ".join(["A bar."] * len(heights))}
    assert output.metadata == {"image/png": about, "live_figure": True}
    stored = picture(output)
    assert stored.mode == "P" and stored.size == (1400, 400 * len(heights))
    for i, height in enumerate(heights):
        part = stored.convert("RGB").crop((0, 400 * i, 1400, 400 * (i + 1)))
        assert unexplained(part, bar(height).frames.picture()) < 100


def test_figures_are_saved_as_they_were_left_and_a_lecture_does_not_outlast_its_page(
    chromium, tmp_path
):
    def save():
        jupyterlab.command(page, "docmanager:save")
        notebook = nbformat.read(tmp_path / "mine.ipynb", 4)
        assert "widgets" not in notebook.metadata
        return {n: c.outputs[-1] for n, c in zip(CELLS, notebook.cells, strict=False) if c.outputs}

    page = chromium
    with jupyterlab.slt_lab(tmp_path) as address:
        page.goto(address)
        jupyterlab.wait_for_kernel(page)
        jupyterlab.run_cells(page, tmp_path / "mine.ipynb", list(CELLS.values()))
        page.wait_for_function(
            """() => jupyterapp.shell.currentWidget.content.widgets.flatMap(
                (cell) => [...cell.node.querySelectorAll(".live-view")].map(
                    (view) => view.liveView.frame.text.at(-1))).join("") === "123859" """
        )
        slider = jupyterlab.handle(jupyterlab.outputs(page).nth(1), "height")
        slider.press("End")
        expect(page.locator(".live-numbers").first).to_have_text("height = 10")
        saved = save()
        assert_shows(saved["by hand"], 10)
        assert_shows(saved["layout"], 3, 8)
        assert_shows(saved["in an Output"], 5)
        assert_shows(saved["by code"], 9)
        opening = bar(2)._repr_mimebundle_()[0]["image/png"]
        assert saved["untouched"].data["image/png"] == opening
        assert set(saved["theirs"].data) == {VIEW, "text/plain"}
        expect(slider).to_be_focused()  # so the widget was not rebuilt

        slider.press("ArrowLeft")
        expect(page.locator(".live-numbers").first).to_have_text("height = 9")
        page.evaluate("() => { slt = document.querySelector('.live-view').liveView.picture }")
        page.evaluate("() => { slt.copy = () => { throw new Error('no memory') } }")
        saved = save()
        assert_shows(saved["by hand"], 1)
        assert_shows(saved["by code"], 9)

        page.evaluate("delete slt.copy")
        jupyterlab.command(page, "notebook:shutdown-kernel")
        assert_shows(save()["by hand"], 9)

        with page.expect_response(
            lambda response: response.request.method == "PUT" and "-deck:" in response.url
        ):
            jupyterlab.command(page, "deck:start")
        page.reload()
        page.wait_for_function("window.jupyterapp?.restored.then(() => true)")
        jupyterlab.open_notebook(page, "mine.ipynb")
        expect(jupyterlab.outputs(page).nth(1).locator("img")).to_be_visible()
        assert page.evaluate("document.body.dataset.jpDeckMode") is None
        assert page.evaluate("jupyterapp.shell.mode") == "multiple-document"


@pytest.mark.parametrize("png", ["", "not base64!", "AAAA", ["AAAA"], None])
def test_a_picture_that_cannot_be_read_does_not_stop_a_save(png):
    data = {} if png is None else {"image/png": png}
    output = {"data": data | {VIEW: {}}, "metadata": {"live_figure": True}}
    _saving._before_save({"type": "notebook", "content": {"cells": [{"outputs": [output]}]}})
    assert output["data"] == data


def test_the_manuals_nbconvert_command_gives_pictures_without_a_network(chromium, tmp_path):
    manual = (ROOT / "docs/lecturing.md").read_text(encoding="utf-8")
    (line,) = [line for line in manual.splitlines() if line.startswith("jupyter nbconvert")]
    *options, name = line.split()[2:]
    sources = [BAR, "for _ in live.progress([1]): pass\nbar()", CELLS["layout"], "bar().widget"]
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    path = tmp_path / name
    path.parent.mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    subprocess.run([sys.executable, "-m", "nbconvert", *options, name], cwd=tmp_path, check=True)
    chromium.route("http*://**/*", lambda route: route.abort())
    chromium.context.set_offline(True)
    chromium.goto(path.with_suffix(".html").as_uri())
    pictures = chromium.locator(".jp-OutputArea img:visible")
    assert pictures.evaluate_all("all => all.map((img) => img.naturalHeight)") == [400, 800, 400]

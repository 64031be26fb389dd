"""Every chapter in jupyterlab-deck at 1280 x 720, and the lecture plans."""

import re

import pytest
from playwright.sync_api import expect

from slt_helpers import figures

from ..conftest import ROOT
from ..support import jupyterlab, slides

CHAPTERS = sorted(path.name for path in ROOT.glob("notebooks/*.ipynb"))
RUN = "02", "09"  # these have the most controls. The others are paged with their stored pictures.


def test_every_slide_fits_and_keeps_its_answers_folded(chromium, tmp_path):
    page, faults = chromium, []
    with jupyterlab.slt_lab(tmp_path) as address:
        page.goto(address)
        jupyterlab.wait_for_kernel(page)
        for name in CHAPTERS:
            jupyterlab.open_notebook(page, name)
            if name[:2] in RUN:
                jupyterlab.command(page, "notebook:run-all-cells")
            seen = list(slides.page_through(page))
            assert len(seen) > 20 and any(s["sliders"] for s in seen) == (name[:2] in RUN)
            for s in seen:
                fits = s["top"] >= 0 and s["bottom"] <= 720 and s["words"] <= 120
                if not fits or s["too_wide"] or s["unfolded"] or s["bad_formulas"]:
                    faults.append((name, s))
            jupyterlab.command(page, "docmanager:save")
            jupyterlab.command(page, "notebook:shutdown-kernel")
            jupyterlab.command(page, "application:close")
    assert faults == []


def test_a_slider_is_live_on_its_slide_and_a_clicker_still_works_afterwards(chromium, tmp_path):
    page = chromium
    with jupyterlab.slt_lab(tmp_path) as address:
        page.goto(address)
        jupyterlab.wait_for_kernel(page)
        jupyterlab.command(page, "notebook:run-all-cells")
        next(slide for slide in slides.page_through(page) if slide["sliders"])
        picture = page.locator(".jp-deck-mod-visible .live-figure img")
        before = picture.get_attribute("src")
        page.locator(".jp-deck-mod-visible .noUi-handle").press("ArrowRight")
        expect(picture).not_to_have_attribute("src", before, timeout=60_000)
        page.keyboard.press("PageDown")
        expect(page.locator(".jp-deck-mod-visible")).to_contain_text("your installation works")
        page.keyboard.press("PageUp")
        expect(page.locator(".jp-deck-mod-visible .widget-readout")).to_have_text("16")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_the_plan_fits_a_page_and_an_hour_and_a_quarter_and_uses_the_chapters_figures(chapter):
    plan = (ROOT / "instructor/lectures" / chapter).with_suffix(".md").read_text(encoding="utf-8")
    spans = [tuple(map(int, span)) for span in re.findall(r"^\| (\d+)-(\d+) ", plan, re.MULTILINE)]
    assert [start for start, _ in spans] == [0] + [end for _, end in spans[:-1]]
    assert spans[-1][1] <= 75 and len(plan.split()) < 450 and "usual misconception" in plan
    planned = {figures.catalog()[name].__name__ for name in re.findall(r"`(\S+)`, \*\*", plan)}
    code = (ROOT / "notebooks" / chapter).read_text(encoding="utf-8")
    assert planned == set(re.findall(r"figures\.(\w+)\(", code))

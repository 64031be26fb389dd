"""The whole website, built once and read in Chromium from disk and from a server."""

import io
import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from slt_helpers import figures
from slt_helpers.course import main

from ..conftest import ROOT, homework, slt
from ..support.solutions import leaks
from ..support.submissions import submission

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
NEIGHBOURS = "02_nearest_neighbours"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site") / "the cöurse"
    done = slt("site", folder)
    assert done.returncode == 0 and "[23/23]" in done.stdout, done.stderr
    return folder


def test_it_is_small_and_holds_no_solution_and_no_path_of_this_machine(site):
    files = [path for path in site.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 60e6
    texts = [p.read_bytes() for p in files if p.suffix in (".html", ".ipynb", ".js")]
    assert leaks(texts) == [] and not any(bytes(ROOT) in text for text in texts)
    assert len(list(site.glob("_downloads/*/*.ipynb"))) == 16 + 7


def test_the_reference_has_a_page_for_each_public_module(site):
    topics = {path.stem for path in ROOT.glob("slt_helpers/[a-z]*.py")}
    pages = {path.stem for path in site.glob("reference/*.html")}
    assert pages == topics | {"index", "live", "figures"}


def test_on_a_phone_every_page_is_light_typeset_and_asks_nothing_of_the_outside(site, chromium):
    page, asked, faults, sliders = chromium.context.browser.new_page(**PHONE), set(), [], 0
    page.on("request", lambda request: asked.add(request.url))
    page.on("pageerror", lambda error: faults.append(error))
    pages = [*site.glob("[01]*.html"), *site.glob("homework/*.html")]
    for path in [*pages, site / "index.html", site / "reference/bounds.html"]:
        asked.clear()
        page.goto(path.as_uri())
        page.evaluate("(async () => { await window.MathJax?.startup.promise; })()")
        page.evaluate("document.body.offsetHeight; document.fonts.ready")
        assert {urlsplit(url).scheme for url in asked} == {"file"}
        assert sum(Path(url2pathname(urlsplit(u).path)).stat().st_size for u in asked) < 1.5e6
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path.name
        assert page.locator("mjx-merror, .math:not(:has(mjx-container))").count() == 0
        assert (page.locator("mjx-container").count() > 30) == (path in pages)
        assert page.locator("details[open]").count() == 0
        sliders += page.locator(".sweep input:visible").count()
    assert faults == [] and sliders == len(figures.catalog()) + 1  # and chapter 02's own data


def test_keys_move_a_slider_to_the_frame_that_the_live_figure_draws(site, chromium):
    chromium.goto((site / f"{NEIGHBOURS}.html").as_uri())
    figure = chromium.locator(".sweep").first
    labels = json.loads(figure.get_attribute("data-labels"))
    assert {"1", "15", "151", "200"} <= set(labels)  # the question asks about these
    expect(figure.locator("b")).to_have_text("15")
    figure.get_by_role("slider", name="k").press("End")
    for _ in labels[labels.index("151") + 1 :]:
        chromium.keyboard.press("ArrowLeft")
    expect(figure.locator("b")).to_have_text("151")

    shown = Image.open(site / figure.locator("img").get_attribute("src")).convert("RGB")
    live, gaps = figures.knn_map(), {}
    for k in 15, 151, 200:
        live.set(k=k)
        drawn = Image.open(io.BytesIO(live.frame)).resize(shown.size)
        gaps[k] = np.abs(np.asarray(drawn, float) - shown).mean()
    assert gaps[151] < 0.7 * min(gaps[15], gaps[200])


def test_touch_menu_search_and_download_work_from_a_static_host(site, chromium):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=site.parent)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            page = chromium.context.browser.new_page(**PHONE)
            page.goto(f"http://127.0.0.1:{server.server_port}/{site.name}/")
            page.locator("label.nav-overlay-icon").tap()
            page.get_by_placeholder("Search").fill("Mahalanobis")
            page.keyboard.press("Enter")
            page.locator("#search-results").get_by_role("link", name="02 · Nearest").first.tap()
            page.wait_for_selector("mjx-container")
            figure = page.locator(".sweep").first
            figure.get_by_role("slider").tap(position={"x": 2, "y": 22})
            expect(figure.locator("b")).to_have_text("1")
            expect(figure.locator("img")).to_have_attribute("src", f"frames/{NEIGHBOURS}-1/0.webp")
            with page.expect_download() as download:
                page.get_by_role("link", name="Download").tap()
            original = ROOT / f"notebooks/{NEIGHBOURS}.ipynb"
            assert download.value.path().read_bytes() == original.read_bytes()
        finally:
            server.shutdown()


@pytest.mark.parametrize(("script", "media"), [(False, "screen"), (True, "print")])
def test_without_script_or_in_print_there_is_a_still_picture(site, chromium, script, media):
    page = chromium.context.browser.new_page(java_script_enabled=script)
    page.emulate_media(media=media)
    page.goto((site / f"{NEIGHBOURS}.html").as_uri())
    figure = page.locator(".sweep").first
    assert figure.locator("input").is_hidden() and figure.locator("img").is_visible()
    assert figure.locator("img").get_attribute("alt") == figures.knn_map().alt


@pytest.fixture
def small_course(tmp_path, monkeypatch):
    (tmp_path / "slt_helpers").mkdir()
    (tmp_path / "notebooks/homework").mkdir(parents=True)
    monkeypatch.chdir(tmp_path)

    def write(text):
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(f"# A\n\n{text}")])
        notebook.metadata.language_info = {"name": "python"}
        nbformat.write(notebook, tmp_path / "notebooks/00_start_here.ipynb")

    return write


@pytest.mark.parametrize(
    ("text", "messages"),
    [
        ("[on](99_absent.ipynb)", ["Sphinx gave the warnings", "99_absent"]),
        ('<a href="absent.html">on</a>', ["broken link to absent.html"]),
        ("![logo](https://example.invalid/logo.png)", ["from outside the site"]),
    ],
)
def test_a_fault_fails_the_build_and_writes_nothing(small_course, tmp_path, text, messages):
    small_course(text)
    done = slt("site", "out", cwd=tmp_path)
    assert done.returncode and not (tmp_path / "out").exists()
    for message in messages:
        assert message in done.stderr


def test_it_refuses_a_folder_in_use_and_a_homework_with_answers_in_it(small_course, tmp_path):
    small_course("Text.")
    with pytest.raises(SystemExit, match="files of its own"):
        main(["site", "notebooks"])
    nbformat.write(submission("hw1"), tmp_path / "notebooks/homework" / homework("hw1").file_name)
    with pytest.raises(SystemExit, match="may hold answers"):
        main(["site", "out"])

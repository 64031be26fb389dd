"""The website follows the plan, and its folder never gets more than was asked for."""

import base64
import io
import json
import os
import re
import subprocess
import sys
import zipfile
import zlib
from urllib.parse import unquote

import nbformat
import pytest
import yaml
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from PIL import Image

from slt_helpers.course import main
from slt_teach._site import destination

from ..conftest import ROOT, homework
from ..support.solutions import leaks
from ..support.submissions import submission

TITLE = "R&amp;D <script>x</script> *a* $b$ {c}"
WEEK = "Week 1: <i>a</i> # `b`: \\"
NOTES = "mine/week one/my nötes"
PLAN = f"""title = '{TITLE}'
assume = ["01"]

[[week]]
title = '{WEEK.removeprefix("Week 1: ")}'
notebooks = ["{NOTES}.ipynb", "00"]
files = ["mine/week one/a b.csv", "mine/week one/ö t.png", "mine/week one/hints.md"]

[[week]]
notebooks = ["01", "hw1"]
files = ["mine/zebra.csv"]
"""
HW1 = "homework/hw1_two_learners"


def make_png(colour):
    picture = io.BytesIO()
    Image.new("RGB", (2, 2), colour).save(picture, "png")
    return picture.getvalue()


@pytest.fixture
def planned(small_site):
    small_site.plan(PLAN)
    pasted = {"a b.png": {"image/png": base64.b64encode(make_png("red")).decode()}}
    widget = {"application/vnd.jupyter.widget-view+json": {"model_id": "1"}, "text/plain": "Box()"}
    small_site.write(
        f"{NOTES}.ipynb",
        new_code_cell("open('a b.csv')\n!ls\nraise SystemExit"),
        "### Deep, Part?\n---\n[up](#Deep,-Part?) <a id='My.Top'></a>[top](#My.Top)",
        "[hints](hints.md) [manual](../../docs/tables.md)",
        '![dot](ö%20t.png) <img src="ö t.png"> [on](../../notebooks/01_later.ipynb)',
        new_markdown_cell("![pasted](attachment:a%20b.png)", attachments=pasted),
        new_code_cell("box", outputs=[new_output("display_data", widget)]),
    )
    output = new_output("display_data", {"image/png": base64.b64encode(make_png("blue")).decode()})
    plot = new_code_cell("plot()", outputs=[output])
    small_site.write("notebooks/01_later.ipynb", "# Later\n\nzebra", plot, "# Second title")
    (small_site.root / "mine/week one/ö t.png").write_bytes(make_png("green"))
    for name in "week one/a b.csv", "week one/hints.md", "zebra.csv":
        (small_site.root / "mine" / name).write_text(name)
    return small_site


def unpack_all(files):
    """Return the names and the contents of the files, with what any of them holds compressed."""
    contents = [name.encode() for name in files]
    for name, content in files.items():
        packed = re.match(rb'document.currentScript.packed = "(.*)"', content)
        contents.append(zlib.decompress(base64.b64decode(packed[1])) if packed else content)
        if name.endswith(".zip"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                contents += unpack_all({name: archive.read(name) for name in archive.namelist()})
    return contents


def test_the_pages_follow_the_plan_and_its_titles_stay_text(planned):
    planned.build("--all")
    front = planned.read_page("index.html")
    assert front.title.text == front.select_one(".sidebar-brand-text").text == TITLE
    assert front.h1.text == f"{TITLE}¶"
    captions = [caption.text for caption in front.select(".sidebar-tree .caption-text")]
    assert captions == [WEEK, "Week 2", "Reference"]

    order = ["schedule", NOTES, "00_start_here", "01_later", HW1, "reference/index"]
    for before, name, after in zip(["index", *order], order, order[1:], strict=False):
        page = planned.read_page(f"{name}.html")
        folder = (planned.folder / name).parent
        for side, neighbour in ("prev", before), ("next", after):
            address = unquote(page.select_one(f"a.{side}-page")["href"])
            assert (folder / address).resolve() == planned.folder / f"{neighbour}.html"
        assert len(page.select("article h1")) == 1
        download = folder / unquote(page.select_one(".download-note a.download")["href"])
        assert download.resolve() == planned.folder / f"_downloads/{name}.ipynb"


def test_a_notebook_of_ones_own_is_shown_as_stored_and_downloads_as_released(planned):
    planned.build("--week", "1")
    article = planned.read_page(f"{NOTES}.html").article
    assert article.h1.text == "my nötes¶" and "on (week 2)" in article.text
    links = {link.text: unquote(link["href"]) for link in article.select("a[href]")}
    assert (links["up"], links["hints"]) == ("#deep-part", "hints.md") and "manual" not in links
    assert links["top"] == "#My.Top" and article.hr
    folder = (planned.folder / NOTES).parent
    assert (folder / links["mine/week one/a b.csv"]).read_text() == "week one/a b.csv"
    by_markdown, by_html, pasted = [picture["src"] for picture in article.select("img")]
    assert (folder / unquote(by_markdown)).read_bytes() == (folder / by_html).read_bytes()
    assert base64.b64decode(unquote(pasted).partition(",")[2]) == make_png("red")

    main(["release", "../students", "--week", "1"])
    released = planned.root.parent / "students/notebooks"
    downloads = planned.folder / "_downloads"
    found = {path.relative_to(downloads): path.read_bytes() for path in downloads.rglob("*.ipynb")}
    assert found == {p.relative_to(released): p.read_bytes() for p in released.rglob("*.ipynb")}


def test_formulas_that_jupyter_sets_are_set(small_site, chromium):
    small_site.plan('[[week]]\nnotebooks = ["mine/a.ipynb"]')
    small_site.write(
        "mine/a.ipynb",
        "# A\n\n" + r"$\newcommand{\R}{\mathbb R}$",
        "If\n" + r"$$x \in \R$$" + "\nthen $$y$$ holds.",
        "So\n" + r"\begin{align} a_1 &= \color{red}{b_1} \\ c &= \cancel{d} \end{align}",
    )
    small_site.build()
    chromium.goto((small_site.folder / "mine/a.html").as_uri())
    chromium.evaluate("MathJax.startup.promise")
    assert chromium.locator("mjx-merror").count() == 0
    assert chromium.locator("article mjx-container[display]").count() == 3
    assert not re.search(r"[$\\]", chromium.inner_text("article"))


def test_a_rerun_adds_no_week_and_a_withdrawn_week_leaves_nothing(planned, monkeypatch):
    planned.build("--week", "1")
    first = planned.read_files()
    planned.build()
    assert planned.read_files() == first

    answered = planned.root / f"notebooks/{HW1}.ipynb"
    answered.parent.mkdir()
    nbformat.write(submission("hw1"), answered)
    planned.build("--week", "2")
    contents = unpack_all(planned.read_files())
    assert any(b"zebra" in content for content in contents) and leaks(contents) == []
    blank = nbformat.read(planned.folder / f"_downloads/{HW1}.ipynb", 4)
    assert len(blank.cells) == len(homework("hw1").handout.cells)

    def interrupt(*_):
        (planned.folder / "homework/.slt-draft-0").mkdir()
        (planned.folder / "homework/.slt-draft-0/zebra").touch()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="interrupted"):
        patch.setattr(destination, "_remove_file", interrupt)
        planned.build("--week", "1")
    owners = {"CNAME": b"example.org", "01_syllabus.html": b"Ours"}
    for name, content in owners.items():
        (planned.folder / name).write_bytes(content)
    planned.build()
    assert planned.read_files() == first | owners
    assert not any(b"zebra" in content for content in unpack_all(first))
    assert not (planned.folder / "homework").exists()


def test_a_site_with_an_empty_record_keeps_to_the_pages_that_it_has(small_site):
    for name in "01_next", "09_later":
        small_site.write(f"notebooks/{name}.ipynb", "# A")
    (small_site.folder / "frames").mkdir(parents=True)
    for name in "00_start_here.html", "01_next.html", "index.html", "frames/old.js":
        (small_site.folder / name).write_text('<link href="_static/course.css">')
    (small_site.folder / "09_syllabus.html").write_text("Ours")
    (small_site.folder / ".slt-site").touch()

    # The homework belongs to these chapters, and had been held back.
    last = small_site.folder / f"{homework('hw1').last_chapter:02}_last.html"
    last.write_text('<link href="_static/course.css">')
    with pytest.raises(SystemExit, match=f"does not have {HW1}.*--through"):
        small_site.build()
    last.unlink()
    small_site.plan('[[week]]\nnotebooks = ["00"]')
    with pytest.raises(SystemExit, match="through 01, and now there is a plan"):
        small_site.build()
    (small_site.root / "course.toml").unlink()

    small_site.build()
    pages = sorted(path.name for path in small_site.folder.glob("0*.html"))
    assert pages == ["00_start_here.html", "01_next.html", "09_syllabus.html"]
    assert not (small_site.folder / "frames").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[on](#absent)", "Sphinx gave the warnings"),
        ('<a href="absent.html">on</a>', "broken link to absent.html"),
        ("![logo](https://example.invalid/logo.png)", "from outside the site"),
    ],
)
def test_a_fault_fails_every_build_and_writes_nothing(small_site, text, message):
    small_site.write("notebooks/00_start_here.ipynb", f"# A\n\n{text}")
    for _ in range(2):
        with pytest.raises(SystemExit, match=message):
            small_site.build("--through", "0")
    assert not small_site.folder.exists()


def test_it_refuses_a_folder_or_a_name_that_is_in_use(small_site):
    for folder, message in [
        ("docs", "files of its own"),
        ("..", "holds the solutions"),
        (".slt-cache/site", "inside the build's cache"),
        ("start.py", "is a file"),
    ]:
        with pytest.raises(SystemExit, match=message):
            main(["site", folder])
    small_site.write("notebooks/data.ipynb", "# Mine")
    small_site.plan('[[week]]\nnotebooks = ["data.ipynb"]')
    with pytest.raises(SystemExit, match=r"needs the name of your data\.ipynb"):
        small_site.build()
    small_site.write("mine/#1.ipynb", "# Mine")
    small_site.plan('[[week]]\nnotebooks = ["mine/#1.ipynb"]')
    with pytest.raises(SystemExit, match="rename mine/#1"):
        small_site.build()


def test_no_file_of_the_owners_is_lost_and_the_folder_keeps_its_permissions(small_site):
    small_site.folder.mkdir()
    small_site.folder.chmod(0o775)
    before = small_site.folder.stat().st_mode
    small_site.build("--through", "0")
    theirs = small_site.folder / "schedule.html"
    theirs.write_text("Ours")
    assert small_site.folder.stat().st_mode == before
    assert (small_site.folder / "index.html").stat().st_mode == theirs.stat().st_mode

    record = small_site.folder / ".slt-site"
    good = json.loads(record.read_text())
    record.write_text(json.dumps(good | {"files": [*good["files"], "../course/start.py"]}))
    with pytest.raises(SystemExit, match="leads outside"):
        small_site.build()
    record.write_text("{")
    with pytest.raises(SystemExit, match="is damaged"):
        small_site.build()
    record.write_text(json.dumps(good))
    small_site.plan('[[week]]\nnotebooks = ["00"]')
    with pytest.raises(SystemExit, match=r"schedule\.html would be lost"):
        small_site.build("--all")
    assert theirs.read_text() == "Ours" and (small_site.root / "start.py").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="the workflow runs in bash")
@pytest.mark.parametrize(
    ("value", "passed"),
    [
        ("--week 3", "--week 3"),
        (" --through  07\r\n", "--through 07"),
        ("--all", "--all"),
        *((value, None) for value in ["", " ", "3", "--week", "--frames 3", "--week 3 --all"]),
    ],
)
def test_the_workflow_publishes_only_an_extent_that_is_named(tmp_path, value, passed):
    steps = yaml.safe_load((ROOT / ".github/workflows/pages.yml").read_text())["jobs"]["build"]
    [step] = [step for step in steps["steps"] if "run" in step]
    assert step["env"] == {"SITE_EXTENT": "${{ vars.SITE_EXTENT }}"}
    script = f'python() {{ echo "$@"; }}\n{step["run"]}'
    environment = {"PATH": os.environ["PATH"], "SITE_EXTENT": value}
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    if passed:
        assert (done.returncode, done.stdout) == (0, f"start.py slt site site {passed}\n")
    else:
        assert done.returncode and "SITE_EXTENT" in done.stdout and "start.py" not in done.stdout

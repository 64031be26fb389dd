"""Gather the website's sources in a scratch folder, run Sphinx, and put the result in place."""

import pkgutil
import re
import shutil
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

from sphinx.cmd.build import build_main

import slt_helpers
from slt_helpers.course import sweeps
from slt_helpers.course.files import read_notebook, write
from slt_helpers.course.folders import course_notebooks
from slt_helpers.live.scripts import script, style_sheet

from .._assigning.handouts import is_untouched
from .._formulas import mathjax_folder
from . import chapters, figures

_HERE = Path(__file__).parent
COMPANIONS = ["capstone.ipynb", "glossary.ipynb", "results.ipynb"]
_MARK = ".slt-site"  # says that a folder is ours to overwrite
_GENERATED = [  # folders that are emptied at each build
    figures.FOLDER,
    "homework",
    "labs",
    "reference",
    "_downloads",
    "_images",
    "_modules",
    "_static",
]
_PARTS = {  # the title of each part, by the beginning of its first page's name
    "00": "Introduction",
    "01": "I. Two learners",
    "04": "II. Dimension and complexity",
    "10": "III. Guarantees",
    "16": "IV. How machines are trained",
    "capstone": "Your own data",
    "glossary": "For revision",
    "labs": "Labs",
    "homework": "Homework",
}
_REFERENCE = """slt_helpers
===========

.. automodule:: slt_helpers

.. toctree::
   :maxdepth: 1

"""
_MATHJAX = [
    "startup.js",
    "core.js",
    "a11y/assistive-mml.js",
    "input/tex-base.js",
    "input/tex/extensions/ams.js",
    "input/tex/extensions/boldsymbol.js",
    "output/chtml.js",
    "output/chtml/fonts/tex.js",
    "output/chtml/fonts/woff-v2/*",
]


def site(folder: Path, frames: int) -> None:
    """Build the website. `folder` is not touched unless the build succeeds."""
    sweeps.check_frames(frames)
    if folder.is_file():
        raise ValueError(f"{folder} is a file: DIR must be a folder, or a name for a new one")
    theirs = [path for path in folder.glob("*") if path.name not in (".git", "CNAME")]
    if theirs and not (folder / _MARK).exists():
        raise ValueError(f"{folder} has files of its own, such as {theirs[0].name}: name a new DIR")
    pages = _notebooks()
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "source").resolve()
        built = Path(scratch, "built").resolve()
        print("Drawing the figures' frames")
        jobs = {name: (path, name, source, frames) for name, path in pages.items()}
        sweeps.on_every_core(chapters.stage, jobs)
        _stage_static_files(source)
        _stage_reference(source)
        _stage_contents(source, list(pages))
        print("Running Sphinx", flush=True)
        options = ["--quiet", "--fail-on-warning", "--doctree-dir", str(Path(scratch, "doctrees"))]
        if build_main([*options, str(source), str(built)]):
            raise ValueError(f"Sphinx gave the warnings above, so nothing was written to {folder}")
        _check_links(built)
        write(folder / _MARK, b"")
        _clear(folder)
        for path in filter(Path.is_file, built.rglob("*")):  # copytree would bring permissions too
            write(folder / path.relative_to(built), path.read_bytes())
    print(f"Open {folder / 'index.html'}")


def _clear(folder: Path) -> None:
    """Delete the last build's pages, since some may have been withdrawn. Other files are kept."""
    for generated in _GENERATED:
        shutil.rmtree(folder / generated, ignore_errors=True)
    companions = [(folder / name).with_suffix(".html") for name in COMPANIONS]
    for page in [*folder.glob("[0-9][0-9]_*.html"), *companions]:
        if page.exists() and b"_static/course.css" in page.read_bytes():
            page.unlink()


def _notebooks() -> dict[str, Path]:
    """Return the path of each notebook that becomes a page, by the page's name, in order."""
    notebooks = course_notebooks()
    handouts = sorted(notebooks.glob("labs/lab*.ipynb"))
    handouts += sorted(notebooks.glob("homework/hw*.ipynb"))
    for path in handouts:
        if not is_untouched(path):
            advice = "Move it out of that folder, and run `slt assign` for a blank copy."
            raise ValueError(f"{path} has been edited, and may hold answers. {advice}")
    companions = filter(Path.exists, (notebooks / name for name in COMPANIONS))
    paths = [*sorted(notebooks.glob("[0-9][0-9]_*.ipynb")), *companions, *handouts]
    for path in paths:
        read_notebook(path)  # a damaged one is named before any slow work
    return {path.relative_to(notebooks).with_suffix("").as_posix(): path for path in paths}


def _stage_static_files(source: Path) -> None:
    """Write Sphinx's settings, the style sheets, the pages' script and MathJax."""
    shutil.copy(_HERE / "conf.py", source)
    shutil.copytree(_HERE / "static", source / "_static")
    write(source / "_static/figure.css", style_sheet().encode())
    own_scope = f"(() => {{\n{script(_HERE / 'browser/site.js')}}})();\n"
    write(source / "_static/site.js", own_scope.encode())
    (source / "_extra").mkdir(exist_ok=True)  # it is still missing if there is no notebook
    mathjax = mathjax_folder()
    for pattern in _MATHJAX:
        for path in mathjax.glob(pattern):
            write(source / "_static/mathjax" / path.relative_to(mathjax), path.read_bytes())


def _stage_reference(source: Path) -> None:
    """Write the page on the data sets, and a page for each module that a notebook may import."""
    write(source / "data.md", (files(slt_helpers) / "data/README.md").read_bytes())
    names = [module.name for module in pkgutil.iter_modules(slt_helpers.__path__)]
    modules = [name for name in names if not name.startswith("_") and name != "course"]
    for name in modules:
        page = f"{name}\n{'=' * len(name)}\n\n.. automodule:: slt_helpers.{name}\n   :members:\n"
        write(source / f"reference/{name}.rst", page.encode())
    listing = "".join(f"   {name}\n" for name in modules)
    index = _REFERENCE + listing
    write(source / "reference/index.rst", index.encode())


def _stage_contents(source: Path, pages: list[str]) -> None:
    """Write the front page, with a table of contents for each part of the course."""
    groups: dict[str, list[str]] = {}
    part = _PARTS["00"]
    for page in pages:
        for beginning, title in _PARTS.items():
            if page.startswith(beginning):
                part = title
        groups.setdefault(part, []).append(page)
    groups["Reference"] = ["reference/index", "data"]
    contents = ""
    for part, names in groups.items():
        lines = ["", "```{toctree}", ":maxdepth: 1", f":caption: {part}", "", *names, "```", ""]
        contents += "\n".join(lines)
    write(source / "index.md", (_HERE / "index.md").read_bytes() + contents.encode())


def _check_links(built: Path) -> None:
    """Raise if a page has a broken link, or would load a file from another site.

    Sphinx checks only the links that are written in Markdown, and not those in raw HTML.
    """
    for page in built.rglob("*.html"):
        tags = re.findall(r'<(\w+)\s[^>]*?\b(?:href|src)="([^"#?]+)', page.read_text("utf-8"))
        for tag, address in tags:
            outside = re.match(r"\w+:|//", address)
            if outside and tag != "a" and not address.startswith("data:"):
                raise ValueError(f"{page.name} would load {address} from outside the site")
            if not outside and not (page.parent / unquote(address)).exists():
                raise ValueError(f"{page.name} has a broken link to {address}")

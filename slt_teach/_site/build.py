"""Gather the website's sources in a scratch folder, run Sphinx, and put the result in place."""

import html
import json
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
from slt_helpers.course.files import write
from slt_helpers.live.scripts import script, style_sheet

from .._formulas import mathjax_folder
from .._plan.course import Course, choose_course, list_unplanned
from .._plan.extent import Request
from .._plan.markdown import escape
from . import chapters, destination, figures

_HERE = Path(__file__).parent
# The site's own pages and folders. None of the instructor's files may take their place.
_OUR_PAGES = ["index", "data", "search", "genindex", "py-modindex"]
_OUR_FOLDERS = [
    "reference",
    figures.FOLDER,
    "_downloads",
    "_extra",
    "_images",
    "_modules",
    "_static",
]
_OUR_FILES = ["conf.py", "searchindex.js", "objects.inv"]
_ABOUT_WHOLE_COURSE = """\
It has all eleven figures of chapter 2 of *The Elements of Statistical Learning*, double and triple
descent, and the guarantees from the binomial tail to Occam's razor. It goes on to kernels and
gradient descent, and ends with a certificate for a neural network.
[Start here](00_start_here.ipynb)."""
_ABOUT_PLAN = "[The schedule](schedule.ipynb) lists what to read and to do in each week."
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


def site(folder: Path, request: Request, frames: int) -> None:
    """Build the website. `folder` is not touched unless the build succeeds."""
    sweeps.check_frames(frames)
    earlier = destination.read_earlier_build(folder)
    course = choose_course(request, earlier.extent)
    if earlier.is_inferred and request == Request():
        destination.check_inferred_extent(course, earlier, folder)
    _check_names(course)
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "source").resolve()
        built = Path(scratch, "built").resolve()
        print("Drawing the figures' frames")
        jobs = {page.name: (page, source, frames) for page in course.pages}
        drawn = sweeps.on_every_core(chapters.draw_figures, jobs)
        for page in course.pages:
            chapters.stage(page, course, drawn[page.name], source)
        _stage_own_files(source, course)
        _stage_static_files(source)
        _stage_reference(source)
        _stage_contents(source, course)
        print("Running Sphinx", flush=True)
        options = ["--quiet", "--fail-on-warning", "--doctree-dir", str(Path(scratch, "doctrees"))]
        options += ["--define", f"html_title={html.escape(course.title)}"]
        if build_main([*options, str(source), str(built)]):
            raise ValueError(f"Sphinx gave the warnings above, so nothing was written to {folder}")
        _check_links(built, course)
        destination.publish(built, folder, course.extent, earlier)
    for name in list_unplanned(course):
        print(f"Left out notebooks/{name}. To publish it, list it in course.toml.")
    print(f"Wrote a site with {course.extent}. Open {folder / 'index.html'}")


def _check_names(course: Course) -> None:
    """Raise if a notebook or a file of the instructor's would take the place of another file."""
    pages = [chapters.name_document(page).casefold() for page in course.pages]
    taken = [*_OUR_FOLDERS, *_OUR_FILES, *(f"{name}.html" for name in [*_OUR_PAGES, *pages])]
    taken += [f"{name}.{suffix}" for name in _OUR_PAGES for suffix in ("ipynb", "md")]
    for name in [*(page.name for page in course.pages), *course.files]:
        top = name.split("/")[0]
        if top.casefold() in taken or name.casefold() in taken:
            raise ValueError(f"the website needs the name of your {name} for itself: rename it")


def _stage_own_files(source: Path, course: Course) -> None:
    """Write the instructor's data and pictures, for links in Markdown and for those in HTML."""
    for name, path in course.files.items():
        write(source / name, path.read_bytes())
        write(source / "_extra" / name, path.read_bytes())


def _stage_static_files(source: Path) -> None:
    """Write Sphinx's settings, the style sheets, the pages' script and MathJax."""
    shutil.copy(_HERE / "conf.py", source)
    shutil.copytree(_HERE / "static", source / "_static")
    write(source / "_static/figure.css", style_sheet().encode())
    own_scope = f"(() => {{\n{script(_HERE / 'browser/site.js')}}})();\n"
    write(source / "_static/site.js", own_scope.encode())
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


def _stage_contents(source: Path, course: Course) -> None:
    """Write the front page, with a table of contents for each week or part of the course."""
    sections: dict[str, list[str]] = {}
    for page in course.pages:
        sections.setdefault(page.section, []).append(page.name)
    sections["Reference"] = ["reference/index", "data"]
    text = (_HERE / "index.md").read_text("utf-8")
    about = _ABOUT_PLAN if course.plan else _ABOUT_WHOLE_COURSE
    text = text.format(title=escape(course.title), about=about)
    for section, names in sections.items():
        lines = ["", "```{toctree}", ":maxdepth: 1"]
        if section:
            lines.append(f":caption: {json.dumps(section, ensure_ascii=False)}")
        text += "\n".join([*lines, "", *names, "```", ""])
    write(source / "index.md", text.encode())


def _check_links(built: Path, course: Course) -> None:
    """Raise if a page has a broken link, or would load a file from another site.

    Sphinx checks only the links that are written in Markdown, and not those in raw HTML.
    """
    for page in built.rglob("*.html"):
        if page.relative_to(built).as_posix() in course.files:
            continue
        tags = re.findall(r'<(\w+)\s[^>]*?\b(?:href|src)="([^"#?]+)', page.read_text("utf-8"))
        for tag, address in tags:
            outside = re.match(r"\w+:|//", address)
            if outside and tag != "a" and not address.startswith("data:"):
                raise ValueError(f"{page.name} would load {address} from outside the site")
            if not outside and not (page.parent / unquote(html.unescape(address))).exists():
                raise ValueError(f"{page.name} has a broken link to {address}")

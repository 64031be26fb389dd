"""The files of a student edition. It holds nothing that is not listed here or in the plan."""

from pathlib import Path
from urllib.parse import quote

from slt_helpers.course.updating import LEFTOVERS

from .._plan.contents import OWN, REFERENCE
from .._plan.course import Course, Page
from .._plan.markdown import escape
from .._plan.schedule import list_weeks
from .._sources import package_files
from .colab import Repository, for_colab

_AS_THEY_ARE = ["start.py", "pyproject.toml", "constraints.txt", "environment.yml"]
_GUIDE = "docs/studying.md"
_WORKBENCH = "docs/workbench.md"
_PAGES = [_GUIDE, _WORKBENCH, "docs/tables.md", "docs/bounds.md"]

# Git and the wheel's builder both obey this. The instructor's own rules could hide a released file.
_IGNORED = ["/.venv/", "/build/", "/dist/", "/slt-course/", "!/notebooks/**", "!/slt_helpers/**"]
_IGNORED += LEFTOVERS

_README = """\
# {title}

This is the student edition of a course in Jupyter notebooks.
{colab}With Python 3.11 or newer, run
`python3 start.py` in this folder (`py start.py` on Windows). The first run installs what it needs,
which takes a few minutes. {opening}

On your course's JupyterHub there is nothing to install: open the first chapter below.
Elsewhere, [`slt update`]({guide}) brings
each week's notebooks, and keeps your work.
[Studying]({guide}) has other ways to install, and what to do when something goes wrong.
[The workbench]({workbench}) puts your own learner and your own data in the course's figures.

## Notebooks

{contents}
"""
_OPENS_ON_CHAPTER = "JupyterLab then opens on chapter 00: run its first cell and drag k."
_OPENS_ON_SCHEDULE = "JupyterLab then opens on the schedule, which links to each notebook."

_ON_COLAB = """
To install nothing, open a notebook in Colab from the list below, and choose
**File ▸ Save a copy in Drive** to keep your work. In a chapter, then choose **Runtime ▸ Run all**.
In a lab or a homework, run one cell at a time.

The course also runs on your own computer. """


def make_files(course: Course, colab: Repository | None) -> dict[str, bytes]:
    """Return the content of every file of the edition, by its path."""
    files = {}
    for page in course.pages:
        name = f"notebooks/{page.name}"
        files[name] = page.content
        if colab:
            files[name] = for_colab(page.content, name, colab, _choose_files(page, course))
    for name, path in course.files.items():
        files[f"notebooks/{name}"] = path.read_bytes()
    files["README.md"] = _make_readme(course, colab).encode()
    files[".gitignore"] = "".join(f"{pattern}\n" for pattern in _IGNORED).encode()
    for name in *_AS_THEY_ARE, *_PAGES:
        files[name] = (course.root / name).read_bytes()
    for name, path in package_files(course.root).items():
        files[name] = path.read_bytes()
    return files


def _choose_files(page: Page, course: Course) -> list[str]:
    """Return the paths in the edition of the listed files that this notebook's code may read."""
    code = "\n".join(cell.source for cell in page.notebook.cells if cell.cell_type == "code")
    used = [name for name in course.files if page.kind == OWN or Path(name).name in code]
    return [f"notebooks/{name}" for name in used]


def _make_readme(course: Course, colab: Repository | None) -> str:
    def link(name: str) -> str:
        path = f"notebooks/{name}"
        return colab.link(path) if colab else quote(path)

    listed = [page for page in course.pages if not course.plan or page.kind == REFERENCE]
    contents = "\n".join(f"- [{page.title}]({link(page.name)})" for page in listed)
    if course.plan:
        contents += "\n\n" + list_weeks(course.plan, course.released, link, level=3)
    return _README.format(
        title=escape(course.title),
        colab=_ON_COLAB if colab else "",
        opening=_OPENS_ON_SCHEDULE if course.plan else _OPENS_ON_CHAPTER,
        guide=_GUIDE,
        workbench=_WORKBENCH,
        contents=contents,
    )

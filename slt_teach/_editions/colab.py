"""The notebooks of a student edition, made to open in Colab from a repository on GitHub."""

import json
import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import metadata
from typing import Any
from urllib.parse import quote, unquote

_REPOSITORY = re.compile(
    r"(?:https://github\.com/|git@github\.com:)?(?P<owner>[a-z\d][\w-]*)/(?P<name>\w[\w.-]*?)"
    r"(?:\.git)?(?:(?:@|/tree/)(?P<branch>\w[\w.-]*))?/?",
    re.ASCII | re.IGNORECASE,
)
_LINK = re.compile(r"(?<=\]\()(?![a-z]+:|/)([^()#\s]+\.ipynb)(?:#[^()\s]*)?(?=\))")
# The address of a picture or of another file, in Markdown or in HTML.
_FILE_LINK = re.compile(
    r"""(?<=\]\()(?![a-z]+:|/)[^()#\s]+(?=[)\s])|(?<=\ssrc=["'])(?![a-z]+:|/)[^"']+"""
)

# What Colab may lack, by module. Otter itself asks for ipywidgets 8, which would break Colab's
# widgets, and for much else that a check never imports.
_FOR_FIGURES = {"anywidget": "anywidget", "psygnal": "psygnal"}
_FOR_CHECKS = {"otter": "otter-grader", "frontmatter": "python-frontmatter"}
_FOR_CHECKS |= {name: name for name in ("dill", "fica", "ipylab", "wrapt")}

# It is a function so that it leaves no name for an answer to use, which grading would then lack.
_SET_UP = """\
# @title Run this cell first
{notes}def set_up_colab():
    import importlib.util, json, pathlib, subprocess, sys

    if "google.colab" not in sys.modules:
        return
    needs = {{
{needs}
    }}
    missing = [needs[module] for module in needs if not importlib.util.find_spec(module)]
    if missing:
        command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", *missing]
        pip = subprocess.run(command, capture_output=True, text=True)
        if pip.returncode:
            raise RuntimeError(f"Installation failed. Is {repository} public?\\n{{pip.stderr}}")
        importlib.invalidate_caches()
{files}{checks}    print("The course is ready.")


set_up_colab()"""

# Colab opens a notebook without the files around it. They come with the installed course.
_FILES = """\
    course = pathlib.Path(importlib.util.find_spec("slt_helpers").origin).parent / "course"
    for name, place in {places!r}.items():
        copy = pathlib.Path(place)
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes((course / name).read_bytes())
    importlib.invalidate_caches()
"""

# On Colab otter reads its tests only from ./tests. The .otter file overrules the name in
# `otter.Notebook(...)`, since the notebook is no file there.
_CHECKS = """\
    package = pathlib.Path(importlib.util.find_spec("slt_helpers").origin).parent
    handout = json.loads((package / "course" / {name!r}).read_bytes())
    pathlib.Path("tests").mkdir(exist_ok=True)
    for question, test in handout["metadata"]["otter"]["tests"].items():
        pathlib.Path("tests", f"{{question}}.py").write_text(test, encoding="utf-8")
    pathlib.Path("colab.otter").write_text('{{"notebook": null}}')
"""

_ABOUT = "On Colab it installs the course. Anywhere else it does nothing."
_SAVING = (
    "On Colab, choose **File ▸ Save a copy in Drive** before you begin, or your work will be lost."
)
_ABOUT_HOMEWORK = (
    f"{_SAVING} To hand in, choose **Runtime ▸ Restart session and run all**, and then "
    "**File ▸ Download ▸ Download .ipynb**."
)


@dataclass(frozen=True)
class Repository:
    owner: str
    name: str
    branch: str

    @classmethod
    def named(cls, text: str) -> "Repository":
        """Parse the value of --colab. The parts are safe to put into an address and into code."""
        found = _REPOSITORY.fullmatch(text)
        if found is None:
            raise ValueError(
                f"--colab is {text!r}: it must be a repository on GitHub, as OWNER/NAME or "
                "OWNER/NAME@BRANCH, with no slash in the branch"
            )
        return cls(found["owner"], found["name"], found["branch"] or "main")

    def __str__(self) -> str:
        return f"{self.owner}/{self.name}@{self.branch}"

    def link(self, name: str) -> str:
        """Return the address that opens one of its notebooks in Colab."""
        place = f"{self.owner}/{self.name}/blob/{self.branch}/{quote(name)}"
        return f"https://colab.research.google.com/github/{place}"

    def link_file(self, name: str) -> str:
        """Return the address of the content of one of its files."""
        place = f"{self.owner}/{self.name}/{self.branch}/{quote(name)}"
        return f"https://raw.githubusercontent.com/{place}"


def for_colab(
    content: bytes, name: str, repository: Repository, files: Sequence[str] = ()
) -> bytes:
    """Return the notebook with a set-up cell and with links into Colab.

    `name` is its path in the edition, and `files` are the paths of the files that it may use.
    """
    folder = posixpath.dirname(name)

    def resolve(address: str) -> str:
        return posixpath.normpath(posixpath.join(folder, unquote(address)))

    def relink_file(link: re.Match[str]) -> str:
        return repository.link_file(resolve(link[0])) if resolve(link[0]) in files else link[0]

    def relink(line: str) -> str:
        line = _LINK.sub(lambda link: repository.link(resolve(link[1])), line)
        return _FILE_LINK.sub(relink_file, line)

    notebook = json.loads(content)
    prose = [cell for cell in notebook["cells"] if cell["cell_type"] == "markdown"]
    for cell in prose:
        cell["source"] = "".join(cell["source"]).splitlines(keepends=True)
    has_checks = "otter" in notebook["metadata"]
    if name.startswith("notebooks/homework/"):
        # Grading takes any line of text that is not the handout's for the student's own. So the
        # opening's lines with links move to the set-up cell, where Colab shows them as text.
        heading, *lines = prose[0]["source"]
        prose[0]["source"] = [heading, *(line for line in lines if relink(line) == line)]
        notes = [relink(line).strip() for line in lines if relink(line) != line]
        notes = [_ABOUT, *notes, _ABOUT_HOMEWORK]
    else:
        notes = [_ABOUT, _SAVING] if has_checks else [_ABOUT]
        for cell in prose:
            cell["source"] = list(map(relink, cell["source"]))
    if len(prose) < len(notebook["cells"]):  # the glossary has nothing to run
        places = {file: posixpath.relpath(file, folder) for file in files}
        cell = _set_up_cell(repository, notes, name if has_checks else None, places)
        if "id" not in notebook["cells"][0]:  # The notebook's format is older than ids.
            del cell["id"]
        opens_with_code = notebook["cells"][0]["cell_type"] == "code"
        notebook["cells"].insert(0 if opens_with_code else 1, cell)
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()


def _set_up_cell(
    repository: Repository, notes: list[str], homework: str | None, places: dict[str, str]
) -> dict[str, Any]:
    """Return the installing cell. `homework` is the notebook's path, if it has checks.

    `places` gives the path from the notebook to each file that it may use.
    """
    packages = _FOR_FIGURES | (_FOR_CHECKS if homework else {})
    needs = {"slt_helpers": f"git+https://github.com/{repository}"}
    needs |= {module: f"{name}=={metadata.version(name)}" for module, name in packages.items()}
    source = _SET_UP.format(
        notes="# @markdown\n".join(f"# @markdown {note}\n" for note in notes),
        needs="\n".join(f'        "{module}": "{need}",' for module, need in needs.items()),
        repository=repository,
        files=_FILES.format(places=places) if places else "",
        checks=_CHECKS.format(name=homework) if homework else "",
    )
    folded = {"cellView": "form", "jupyter": {"source_hidden": True}}
    return {
        "cell_type": "code",
        "execution_count": None,
        "id": "set-up-colab",
        "metadata": folded | {"slideshow": {"slide_type": "skip"}, "tags": ["otter_ignore"]},
        "outputs": [],
        "source": source.splitlines(keepends=True),
    }

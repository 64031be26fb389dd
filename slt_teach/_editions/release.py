"""`slt release`: a student edition, made only of files that are listed here."""

import hashlib
import json
import re
import shutil
from pathlib import Path

from slt_helpers.course.files import DRAFTS, write

from .._assigning.homework import build
from .._sources import COMPANIONS, homework_sources, package_files, students_copy
from .colab import Repository, for_colab

_AS_THEY_ARE = ["start.py", "pyproject.toml", "constraints.txt", "environment.yml", ".gitignore"]
_GUIDE = "docs/studying.md"
_WORKBENCH = "docs/workbench.md"
_PAGES = [_GUIDE, _WORKBENCH, "docs/tables.md", "docs/bounds.md"]
_RECORD = ".slt-release.json"  # what the last release wrote, so that the next may replace it

_README = """\
# Statistical learning theory, live

This is the student edition of a course in Jupyter notebooks.
{colab}With Python 3.11 or newer, run
`python3 start.py` in this folder (`py start.py` on Windows). The first run installs what it needs,
which takes a few minutes. JupyterLab then opens on chapter 00: run its first cell and drag k.

On your course's JupyterHub there is nothing to install: open the first chapter below.
[Studying]({guide}) has other ways to install, and what to do when something goes wrong.
[The workbench]({workbench}) puts your own learner and your own data in the course's figures.

## Notebooks

{contents}
{later}"""

_ON_COLAB = """
To install nothing, open a notebook in Colab from the list below, and choose
**File ▸ Save a copy in Drive** to keep your work. In a chapter, then choose **Runtime ▸ Run all**.
In a lab or a homework, run one cell at a time.

The course also runs on your own computer. """


def release(destination: Path, through: int | None, colab: str | None = None) -> None:
    """Write the edition, or bring an earlier one up to date. Other files there are left alone.

    `colab` names its repository on GitHub. None keeps that of the last release, and "" drops it.
    """
    sources = homework_sources([], labs=True)
    root = sources[0].parents[2]
    destination = destination.resolve()
    ours = [root / name for name in ("instructor", "notebooks", "slt_helpers")]
    if destination.is_file():
        raise ValueError(f"{destination} is a file: DIR must be a folder, or a name for a new one")
    if root.is_relative_to(destination) or (destination / "instructor").exists():
        raise ValueError(f"{destination} holds the solutions: choose another DIR")
    if any(destination.is_relative_to(folder) for folder in ours):
        raise ValueError(f"{destination} is inside the course's own files: choose another DIR")

    record = destination / _RECORD
    recorded = json.loads(record.read_bytes()) if record.exists() else {"files": {}}
    colab = recorded.get("colab") if colab is None else colab
    repository = Repository.named(colab) if colab else None
    settings = {"format": 1, **({"colab": str(repository)} if repository else {})}
    files = _edition(root, sources, through, repository)
    now = {name: _digest(content) for name, content in files.items()}
    versions = now, recorded["files"], recorded.get("unfinished", {})
    paths = {name: destination / name for version in versions for name in version}
    if any(not path.resolve().is_relative_to(destination) for path in paths.values()):
        raise ValueError(f"a link, or a line of {record}, leads outside {destination}: remove it")
    found = {name: _digest(path.read_bytes()) for name, path in paths.items() if path.exists()}
    edited = [name for name in found if all(found[name] != v.get(name) for v in versions)]
    if edited:
        raise ValueError(
            f"nothing was written, because your own {', '.join(edited)} in {destination} would be "
            "lost. Move or delete them. To change what students get, edit the instructor's edition."
        )
    # After an interruption each file is in one of these two states, and so is known as ours.
    write(record, json.dumps(settings | {"files": found, "unfinished": now}, indent=1).encode())
    for folder in {path.parent for path in paths.values()}:
        for left_over in folder.glob(f"{DRAFTS}*"):
            shutil.rmtree(left_over)
    for name in found.keys() - now.keys():
        (destination / name).unlink()
    for name, content in files.items():
        if found.get(name) != now[name]:
            write(destination / name, content)
    write(record, json.dumps(settings | {"files": now}, indent=1).encode())
    count = sum(name.endswith(".ipynb") for name in files)
    print(f"Wrote a student edition with {count} notebooks to {destination}")
    if repository:
        print(f"They open in Colab once that folder is the public repository {repository}")


def _edition(
    root: Path, sources: list[Path], through: int | None, colab: Repository | None
) -> dict[str, bytes]:
    chapters = sorted(root.glob("notebooks/[0-9][0-9]_*.ipynb"))
    final = int(chapters[-1].name[:2])
    last = final if through is None else through
    if not 0 <= last <= final:
        raise ValueError(f"--through is {through}: it must be a chapter from 0 to {final}")
    files = {f"notebooks/{c.name}": c.read_bytes() for c in chapters if int(c.name[:2]) <= last}
    for name, needs in COMPANIONS.items():
        if needs <= last:
            files[f"notebooks/{name}"] = (root / "notebooks" / name).read_bytes()
    # Made afresh, since the copies in notebooks/ may hold the instructor's own answers.
    for source in sources:
        if (homework := build(source)).last_chapter <= last:
            files[students_copy(source)] = homework.handout_bytes
    link = colab.link if colab else str
    contents = "\n".join(f"- [{_title(files[name], name)}]({link(name)})" for name in files)
    if colab:
        files = {name: for_colab(content, name, colab) for name, content in files.items()}
    later = "\nLinks to later chapters will work once those are released.\n" if last < final else ""
    parts = {"contents": contents, "later": later, "colab": _ON_COLAB if colab else ""}
    files["README.md"] = _README.format(guide=_GUIDE, workbench=_WORKBENCH, **parts).encode()
    files |= {name: (root / name).read_bytes() for name in [*_AS_THEY_ARE, *_PAGES]}
    return files | {name: path.read_bytes() for name, path in package_files(root).items()}


def _title(notebook: bytes, name: str) -> str:
    opening = "".join(json.loads(notebook)["cells"][0]["source"])
    return heading[1] if (heading := re.match("# (.*)", opening)) else name


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends

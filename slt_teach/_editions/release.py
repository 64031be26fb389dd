"""`slt release`: a student edition, made only of files that are listed here."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterable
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

_LATER = "\nLinks to later chapters will work once those are released.\n"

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
    _check_destination(destination, root)

    record_path = destination / _RECORD
    record = json.loads(record_path.read_bytes()) if record_path.exists() else {"files": {}}
    if colab is None:
        colab = record.get("colab")
    repository = Repository.named(colab) if colab else None
    settings: dict[str, object] = {"format": 1}
    if repository:
        settings["colab"] = str(repository)

    files = _make_files(root, sources, through, repository)
    new = {name: _digest(content) for name, content in files.items()}
    versions = [new, record["files"], record.get("unfinished", {})]
    names = {name for version in versions for name in version}
    present = _digest_present_files(destination, names)
    edited = [name for name in present if all(present[name] != v.get(name) for v in versions)]
    if edited:
        raise ValueError(
            f"nothing was written, because your own {', '.join(edited)} in {destination} would be "
            "lost. Move or delete them. To change what students get, edit the instructor's edition."
        )

    # After an interruption each file is in one of these two states, and so is known as ours.
    unfinished = settings | {"files": present, "unfinished": new}
    write(record_path, json.dumps(unfinished, indent=1).encode())
    for folder in {(destination / name).parent for name in names}:
        for draft in folder.glob(f"{DRAFTS}*"):
            shutil.rmtree(draft)
    for name in names - new.keys():
        _remove_file(destination / name, destination)
    for name, content in files.items():
        if present.get(name) != new[name]:
            write(destination / name, content)
    write(record_path, json.dumps(settings | {"files": new}, indent=1).encode())

    count = sum(name.endswith(".ipynb") for name in files)
    print(f"Wrote a student edition with {count} notebooks to {destination}")
    if repository:
        print(f"They open in Colab once that folder is the public repository {repository}")


def _check_destination(destination: Path, root: Path) -> None:
    if destination.is_file():
        raise ValueError(f"{destination} is a file: DIR must be a folder, or a name for a new one")
    if root.is_relative_to(destination) or (destination / "instructor").exists():
        raise ValueError(f"{destination} holds the solutions: choose another DIR")
    for folder in "instructor", "notebooks", "slt_helpers", "slt_teach":
        if destination.is_relative_to(root / folder):
            raise ValueError(f"{destination} is inside the course's own files: choose another DIR")


def _digest_present_files(destination: Path, names: Iterable[str]) -> dict[str, str]:
    """Return the digest of each of these files that the destination has."""
    digests = {}
    for name in sorted(names):
        path = destination / name
        if not path.resolve().is_relative_to(destination):
            record = destination / _RECORD
            raise ValueError(
                f"a link, or a line of {record}, leads outside {destination}: remove it"
            )
        if path.exists():
            digests[name] = _digest(path.read_bytes())
    return digests


def _remove_file(path: Path, destination: Path) -> None:
    """Remove a file, what Python has compiled from it, and any folder that this leaves empty."""
    path.unlink(missing_ok=True)
    cache = path.parent / "__pycache__"
    if path.suffix == ".py":
        for compiled in cache.glob(f"{path.stem}.*.pyc"):
            compiled.unlink()
    for folder in cache, *path.parents:
        if folder == destination:
            break
        if folder.is_dir() and not any(folder.iterdir()):
            folder.rmdir()


def _make_files(
    root: Path, sources: list[Path], through: int | None, colab: Repository | None
) -> dict[str, bytes]:
    """Return the content of every file of the edition, by its path."""
    chapters = sorted(root.glob("notebooks/[0-9][0-9]_*.ipynb"))
    final = int(chapters[-1].name[:2])
    last = final if through is None else through
    if not 0 <= last <= final:
        raise ValueError(f"--through is {through}: it must be a chapter from 0 to {final}")
    files = {}
    for chapter in chapters:
        if int(chapter.name[:2]) <= last:
            files[f"notebooks/{chapter.name}"] = chapter.read_bytes()
    for name, needs in COMPANIONS.items():
        if needs <= last:
            files[f"notebooks/{name}"] = (root / "notebooks" / name).read_bytes()
    # Made afresh, since the copies in notebooks/ may hold the instructor's own answers.
    for source in sources:
        homework = build(source)
        if homework.last_chapter <= last:
            files[students_copy(source)] = homework.handout_bytes
    link = colab.link if colab else str
    contents = "\n".join(f"- [{_read_title(files[name], name)}]({link(name)})" for name in files)
    if colab:
        files = {name: for_colab(content, name, colab) for name, content in files.items()}
    files["README.md"] = _README.format(
        guide=_GUIDE,
        workbench=_WORKBENCH,
        contents=contents,
        colab=_ON_COLAB if colab else "",
        later=_LATER if last < final else "",
    ).encode()
    files |= {name: (root / name).read_bytes() for name in [*_AS_THEY_ARE, *_PAGES]}
    return files | {name: path.read_bytes() for name, path in package_files(root).items()}


def _read_title(notebook: bytes, name: str) -> str:
    opening = "".join(json.loads(notebook)["cells"][0]["source"])
    heading = re.match("# (.*)", opening)
    return heading[1] if heading else name


def _digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()  # git may change line ends

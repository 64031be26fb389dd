"""Bringing a folder up to date with the course's files, so that none of the user's edits is lost.

A folder's record says what the course last put there: a digest of each file, and each notebook
without its outputs. That is the base of the next merge.
"""

import copy
import json
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from ..merging import find_notes, fingerprint, merge_lines, merge_notebooks
from .files import digest_file, write
from .folders import course_notebooks

EDITION_RECORD = ".slt-release.json"
_COPY_RECORD = ".slt-copy.json"
# Tools leave these among the notebooks. They are no part of the course.
LEFTOVERS = ["__pycache__", ".ipynb_checkpoints", ".virtual_documents", ".DS_Store", ".OTTER_LOG"]
_NOT_COPIED = (*LEFTOVERS, ".git", ".slt-")


def make_record(files: dict[str, bytes]) -> dict[str, Any]:
    """Return the record of a folder that has been given these files."""
    notebooks = {}
    for name, content in files.items():
        notebook = _parse_notebook(name, content)
        if notebook is not None:
            notebook.metadata.pop("otter", None)  # The checks are long, and are never merged.
            for cell in notebook.cells:
                cell.pop("outputs", None)
            notebooks[name] = json.dumps(notebook, sort_keys=True)
    digests = {name: digest_file(content) for name, content in files.items()}
    return {"files": digests, "notebooks": notebooks}


def read_record(path: Path) -> dict[str, Any]:
    """Return the record in this file, or an empty one if there is no such file."""
    try:
        stored = json.loads(path.read_bytes()) if path.exists() else {}
        return {"files": {}, "notebooks": {}} | stored
    except (ValueError, TypeError):
        raise ValueError(f"{path} is damaged: delete it, and run this again") from None


def update_copy(folder: Path) -> None:
    """Make a copy of the course's notebooks, or merge their changes into an earlier copy."""
    source = course_notebooks().resolve()
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file: DIR must be a folder, or a name for a new one")
    if source in folder.resolve().parents:
        raise ValueError(f"{folder} is inside the course's own {source}: choose another DIR")
    if source == folder.resolve():
        return
    files = {}
    for path in sorted(source.rglob("*")):
        name = path.relative_to(source)
        if path.is_file() and not any(part.startswith(_NOT_COPIED) for part in name.parts):
            files[name.as_posix()] = path.read_bytes()
    record = read_record(folder / _COPY_RECORD)
    if update_folder(folder, files, record) or not record["files"]:
        write(folder / _COPY_RECORD, json.dumps(make_record(files), indent=1).encode())


def update_folder(folder: Path, files: dict[str, bytes], record: dict[str, Any]) -> bool:
    """Merge the course's files into the folder. Return whether they differ from the record's.

    The caller writes the new record afterwards, so an interrupted update can be run again.
    """
    digests = {name: digest_file(content) for name, content in files.items()}
    for name in digests | record["files"]:
        if Path(name).anchor or ".." in Path(name).parts:
            raise ValueError(f"the course's list of files has {name}, which is outside {folder}")
    for name, old in record["files"].items():
        path = folder / name
        if name not in files and path.is_file() and digest_file(path.read_bytes()) == old:
            path.unlink()
            print(f"Removed {path}, which the course no longer has")
    for name, content in files.items():
        path = folder / name
        old = record["files"].get(name)
        mine = digest_file(path.read_bytes()) if path.is_file() else None
        if not path.exists():
            write(path, content)
            print(f"Added {path}")
        elif digests[name] in (mine, old):
            continue
        elif mine is not None and mine == old:
            write(path, content)
            print(f"Updated {path}")
        else:
            base = record["notebooks"].get(name)
            merge_file(path, base and base.encode(), content)
    return digests != record["files"]


def merge_file(path: Path, base: bytes | None, new: bytes) -> None:
    """Merge the new version into a file that the user has changed, or else write it beside it."""
    mine = path.read_bytes() if path.is_file() else b""
    if path.suffix == ".ipynb":
        merged = _merge_notebook_files(path.name, base, mine, new)
    else:
        merged = _merge_text_files(base, mine, new)
    if merged is None:
        beside = path.with_name(f"{path.stem}.new-{digest_file(new)[:6]}{path.suffix}")
        if not beside.exists():
            write(beside, new)
        print(f"Kept your {path}, which cannot be merged. The course's version is {beside.name}")
    elif merged != mine:
        write(path, merged)
        notebook = _parse_notebook(path.name, merged)
        notes = ", ".join(map(str, find_notes(notebook))) if notebook else ""
        print(f"Merged {path}" + (f". Read the note in cell {notes}" if notes else ""))


def _merge_notebook_files(name: str, base: bytes | None, mine: bytes, new: bytes) -> bytes | None:
    my_notebook = _parse_notebook(name, mine)
    new_notebook = _parse_notebook(name, new)
    if my_notebook is None or new_notebook is None:
        return None
    # With no base, every cell that differs counts as changed by both sides.
    base_notebook = _parse_notebook(name, base or b"") or nbformat.v4.new_notebook()
    # A lab or a homework names its edition. With the wrong base, an answer could change questions.
    if "otter" in new_notebook.metadata:
        edition = _read_edition(my_notebook)
        bases = [each for each in (base_notebook, new_notebook) if _read_edition(each) == edition]
        if edition == fingerprint(my_notebook):  # Nobody has written in it, so it is its own base.
            own_base = copy.deepcopy(my_notebook)
            for cell in own_base.cells:
                cell.pop("outputs", None)
                cell.pop("attachments", None)
            bases.insert(0, own_base)
        if edition is None or not bases:
            return None
        base_notebook = bases[0]
    merged = merge_notebooks(base_notebook, my_notebook, new_notebook)
    return mine if merged == my_notebook else (nbformat.v4.writes(merged) + "\n").encode()


def _read_edition(notebook: NotebookNode) -> str | None:
    return notebook.metadata.get("slt", {}).get("fingerprint")


def _merge_text_files(base: bytes | None, mine: bytes, new: bytes) -> bytes | None:
    if base is None or b"\0" in base + mine + new:
        return None
    # Latin-1 gives every byte back as it was, whatever the file's real encoding is.
    texts = [content.replace(b"\r\n", b"\n").decode("latin-1") for content in (base, mine, new)]
    merged = merge_lines(*texts)
    return None if merged is None else merged.encode("latin-1")


def _parse_notebook(name: str, content: bytes) -> NotebookNode | None:
    """Return the notebook as it is stored, with no repair of its ids, or None if it is not one."""
    if not name.endswith(".ipynb"):
        return None
    try:
        notebook = nbformat.v4.reads(content.decode("utf-8-sig"))
        is_whole = all({"cell_type", "source", "metadata"} <= set(cell) for cell in notebook.cells)
        return notebook if is_whole and notebook.nbformat_minor >= 0 else None
    except (ValueError, AttributeError, TypeError):
        return None

"""Where the course's notebooks are, and how a student gets a copy."""

import os
from pathlib import Path

FIRST_CHAPTER = "00_start_here.ipynb"
_SCHEDULE = "schedule.ipynb"  # only in an edition that follows an instructor's plan

_PACKAGED = Path(__file__).parent / "notebooks"  # only in a wheel


def first_page(notebooks: Path) -> str:
    """Return the name of the notebook with which the course in this folder opens."""
    return _SCHEDULE if (notebooks / _SCHEDULE).is_file() else FIRST_CHAPTER


def checkout_notebooks() -> Path | None:
    """Return `notebooks/` of a checkout of the course, or None if there is no checkout.

    The checkout around the working folder comes first, then the one that holds this file.
    """
    for root in (Path.cwd(), *Path.cwd().parents, Path(__file__).parents[2]):
        notebooks = root / "notebooks"
        if (root / "slt_helpers").is_dir() and (notebooks / first_page(notebooks)).is_file():
            return notebooks
    return None


def course_notebooks() -> Path:
    """Return the checkout's notebooks, or else those that came in the wheel."""
    return checkout_notebooks() or _PACKAGED


def copy_course(destination: Path) -> tuple[list[Path], list[Path]]:
    """Copy the course's files that `destination` lacks. No file is overwritten.

    Returns the names of the files that were added, and of those that differ from the course's.
    """
    source = course_notebooks()
    if destination.exists() and not destination.is_dir():
        raise ValueError(f"{destination} is a file: DIR must be a folder, or a name for a new one")
    if source.resolve() in destination.resolve().parents:
        raise ValueError(f"{destination} is inside the course's own {source}: choose another DIR")
    added = []
    different = []
    for original in sorted(source.rglob("*")):
        name = original.relative_to(source)
        if original.is_dir() or any(part.startswith((".", "__")) for part in name.parts):
            continue
        copy = destination / name
        content = original.read_bytes()
        if not os.path.lexists(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            with copy.open("xb") as file:
                file.write(content)
            added.append(name)
        elif not copy.is_file() or copy.read_bytes() != content:
            different.append(name)
    return added, different

"""Where the course's notebooks are."""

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

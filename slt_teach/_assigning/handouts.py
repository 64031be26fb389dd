"""Telling a students' copy of the homework, as generated, from one that somebody has worked in."""

from pathlib import Path

from slt_helpers.course.files import read_notebook
from slt_helpers.merging import fingerprint


def is_untouched(handout: Path) -> bool:
    """Return whether this students' copy is still as it was generated."""
    try:
        notebook = read_notebook(handout)
        return notebook.metadata.slt.fingerprint == fingerprint(notebook)
    except (ValueError, AttributeError):
        return False

"""Telling a students' copy of the homework, as generated, from one that somebody has worked in."""

import hashlib
import json
from pathlib import Path

import nbformat

from slt_helpers.course.files import read_notebook


def fingerprint(notebook: nbformat.NotebookNode) -> str:
    """Return a hash of the cells' sources. Running the notebook does not change it."""
    sources = json.dumps([cell.source for cell in notebook.cells])
    return hashlib.sha256(sources.encode()).hexdigest()[:16]


def is_untouched(handout: Path) -> bool:
    """Return whether this students' copy is still as it was generated."""
    try:
        notebook = read_notebook(handout)
        return notebook.metadata.slt.fingerprint == fingerprint(notebook)
    except (ValueError, AttributeError):
        return False

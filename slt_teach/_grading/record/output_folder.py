"""The output folder: which homework it holds, and in which format."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from slt_helpers.course.files import write

from ..._assigning.homework import Homework
from .database import FORMAT, STATE, Record
from .migration import migrate

# Each file that we write, with the first format that had it.
_REPORTS = {
    "grades.csv": 1,
    "summary.html": 1,
    "answers.html": 1,
    "feedback": 1,
    "files.csv": 2,
    "feedback.zip": 2,
    "upload-comments.csv": 3,
}
_FIRST_WITH_DATABASE = 2  # a format


def read_label(out: Path) -> dict[str, Any]:
    """Return the folder's format and homework, or {} if no class has been graded into it.

    Raise an error if the folder cannot be used, or if a file of the user's would be overwritten.
    """
    path = out / STATE / "class.json"
    if out.is_file():
        raise ValueError(f"{out} is a file: it must be a folder")
    try:
        label = json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from None
    stored_format = label.get("format", 0)
    if stored_format > FORMAT:
        raise ValueError(f"{out} was written by a later release: upgrade the course")
    if stored_format >= _FIRST_WITH_DATABASE and not (out / STATE / "class.sqlite").exists():
        raise ValueError(f"{out / STATE} has lost class.sqlite, which holds the marks: put it back")
    for name, first_format in _REPORTS.items():
        if stored_format < first_format and (out / name).exists():
            raise ValueError(f"{out / name} would be overwritten: move it first")
    return label


@contextmanager
def updating(record: Record, name: str, build_homework: Callable[[], Homework]) -> Iterator[None]:
    """Open a transaction on the class of the homework `name`, and bring it to today's format.

    If the block raises an error, the folder stays as it was. `build_homework` is slow, and is
    called only for a folder in format 1. Format 2 needs only a new label: it lacks some fields of
    `Student`, which have defaults.
    """
    label = read_label(record.out)
    with record.together():
        held = label.get("homework") or record.homework or name
        if held != name:
            raise ValueError(f"{record.out} holds {held}: give {name} its own --out")
        if label.get("format") == 1 and not record.homework:
            migrate(record, build_homework(), label["students"])
        yield
    if label.get("format") != FORMAT:
        label |= {"format": FORMAT, "homework": name}
        write(record.out / STATE / "class.json", json.dumps(label).encode())

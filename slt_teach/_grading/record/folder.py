"""The output folder: whose it is, and in which format."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from slt_helpers.course.files import write

from ..._assigning.homework import Homework
from .database import FORMAT, STATE, Record
from .migration import migrate

_OURS = "grades.csv", "summary.html", "answers.html", "feedback"
_OURS_SINCE_FORMAT_2 = "files.csv", "feedback.zip"


def label(out: Path) -> dict[str, Any]:
    """Its format and its homework, or nothing if no class has been graded into it."""
    path = out / STATE / "class.json"
    if out.is_file():
        raise ValueError(f"{out} is a file: it must be a folder")
    try:
        found = json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from None
    if found.get("format", FORMAT) > FORMAT:
        raise ValueError(f"{out} was written by a later release: upgrade the course")
    if found.get("format") == FORMAT and not (out / STATE / "class.sqlite").exists():
        raise ValueError(f"{out / STATE} has lost class.sqlite, which holds the marks: put it back")
    for name in {0: _OURS + _OURS_SINCE_FORMAT_2, 1: _OURS_SINCE_FORMAT_2}.get(
        found.get("format", 0), ()
    ):
        if (out / name).exists():
            raise ValueError(f"{out / name} would be overwritten: move it first")
    return found


@contextmanager
def changing(record: Record, name: str, homework: Callable[[], Homework]) -> Iterator[None]:
    """Change the record of this homework's class, in today's format: wholly, or not at all."""
    found = label(record.out)
    with record.together():
        if (held := found.get("homework") or record.homework or name) != name:
            raise ValueError(f"{record.out} holds {held}: give {name} its own --out")
        if found.get("format") == 1 and not record.homework:
            migrate(record, homework(), found["students"])
        yield
    if found.get("format") != FORMAT:  # the first release reads this, and then keeps out
        now = found | {"format": FORMAT, "homework": name}
        write(record.out / STATE / "class.json", json.dumps(now).encode())

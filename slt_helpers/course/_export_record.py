"""Which files in a folder are as `slt export` wrote them. Only those are replaced or removed.

Each file has a small record of its own, because several processes write at once.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .files import digest_file, replacing, write

CATALOG = "the course"  # the origin of the course's figures. That of others is a notebook's path.
_RECORDS = ".slt-export"


def check_origin(path: Path, origin: str) -> None:
    """Raise if the file shows a figure of another notebook, which has the same name."""
    other = _read_record(path)["origin"]
    if path.exists() and other != origin and Path(other).is_file():
        raise ValueError(f"{path} is a figure of {other}: export this one to another folder")


def write_picture(path: Path, origin: str, draw: Callable[[Path], object]) -> bool:
    """Have `draw` write the file, unless it is the user's own. Return whether it was written."""
    if _is_users_own(path):
        return False
    with replacing(path) as draft:
        draw(draft)
        # After an interruption the file is in one of these two states, and so is known as ours.
        digests = [digest_file(each.read_bytes()) for each in (draft, path) if each.exists()]
        write(_record_path(path), json.dumps({"origin": origin, "digests": digests}).encode())
    return True


def remove_stale(folder: Path, origin: str, is_current: Callable[[Path], bool]) -> None:
    """Remove the files from this origin that are no longer current, unless they were changed."""
    for record in sorted((folder / _RECORDS).glob("*.json")):
        path = folder / record.stem
        if _read_record(path)["origin"] != origin or is_current(path):
            continue
        if _is_users_own(path):
            print(f"Kept your {path}, although its figure is gone")
        elif path.exists():
            path.unlink()
            print(f"Removed {path}, whose figure is gone")
        record.unlink()


def _is_users_own(path: Path) -> bool:
    if path.is_symlink() or path.is_dir():
        return True
    return path.exists() and digest_file(path.read_bytes()) not in _read_record(path)["digests"]


def _record_path(path: Path) -> Path:
    return path.parent / _RECORDS / f"{path.name}.json"


def _read_record(path: Path) -> dict[str, Any]:
    record = _record_path(path)
    return json.loads(record.read_bytes()) if record.exists() else {"origin": "", "digests": []}

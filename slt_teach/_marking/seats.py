"""Which answers are open in other tabs, on this server or another, so that markers keep apart.

Each tab has a small file, which needs no lock. This is a courtesy: the record alone prevents
overwriting, so a file that cannot be written or read is passed over.
"""

import re
import time
from contextlib import suppress
from pathlib import Path

from .._grading.record.database import STATE

_KEPT = 90  # seconds; a page asks again every few, or once a minute from a background tab


def sit(out: Path, seat: str, place: str) -> None:
    """An empty place gives the seat up."""
    if not re.fullmatch(r"[0-9a-f-]{1,40}", seat):
        raise ValueError("the page did not say which tab it is")
    path = out / STATE / "seats" / seat
    with suppress(OSError):
        if place:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(place.encode())
        else:
            path.unlink()


def taken(out: Path, seat: str) -> set[str]:
    """The places of all the other seats."""
    places = set()
    for path in (out / STATE).glob("seats/*"):
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > _KEPT:
                path.unlink()
            elif path.name != seat:
                places.add(path.read_bytes().decode(errors="replace"))
    return places

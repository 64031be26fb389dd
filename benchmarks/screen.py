"""Watch what Chromium composites, through its screencast."""

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np
from PIL import Image
from playwright.sync_api import Locator, Page

_SHRINK = 2  # so that filming takes little of the processor
_NOISE = 24  # JPEG may change a colour by this much, out of 255.
_NOTE_THE_PRESS = """addEventListener("keydown", (event) => {
    window.pressed = (performance.timeOrigin + event.timeStamp) / 1000
}, {once: true, capture: true})"""


class Film:
    """The frames of one part of the page, each with its time in seconds."""

    def __init__(self, part: Locator) -> None:
        box = part.bounding_box()
        assert box
        corners = box["x"], box["y"], box["x"] + box["width"], box["y"] + box["height"]
        self._box: Any = tuple(round(side / _SHRINK) for side in corners)
        self.frames: list[tuple[float, str]] = []

    def changes(self) -> list[float]:
        """Return the times at which the part looked different from the frame before."""
        pictures = [(time, self._pixels(data)) for time, data in self.frames]
        times = []
        for (_, before), (time, after) in pairwise(pictures):
            if np.abs(after - before).max() > _NOISE:
                times.append(time)
        return times

    def _pixels(self, data: str) -> Any:
        picture = Image.open(io.BytesIO(base64.b64decode(data)))
        return np.asarray(picture.crop(self._box), np.int16)


@contextmanager
def filming(page: Page, part: Locator) -> Iterator[Film]:
    """Film a part of the page for as long as this block runs."""
    film = Film(part)
    session = page.context.new_cdp_session(page)

    def keep(frame: dict[str, Any]) -> None:
        film.frames.append((frame["metadata"]["timestamp"], frame["data"]))
        session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    assert page.viewport_size
    width = page.viewport_size["width"] // _SHRINK
    session.on("Page.screencastFrame", keep)
    session.send("Page.startScreencast", {"format": "jpeg", "quality": 90, "maxWidth": width})
    while not film.frames:
        page.wait_for_timeout(50)
    yield film
    session.send("Page.stopScreencast")
    page.wait_for_timeout(100)
    session.detach()


def press(page: Page, part: Locator, keys: list[str], gap: float) -> list[float]:
    """Press keys `gap` milliseconds apart, and return the milliseconds until the part changed.

    The time is infinite for a key after which it did not change.
    """
    presses = []
    with filming(page, part) as film:
        for key in keys:
            page.evaluate(_NOTE_THE_PRESS)
            page.wait_for_timeout(100)
            page.keyboard.press(key)
            page.wait_for_timeout(gap)
            presses.append(page.evaluate("pressed"))
    changes = film.changes()
    delays = []
    for pressed, next_pressed in pairwise([*presses, np.inf]):
        between = [time for time in changes if pressed < time < next_pressed]
        delays.append(1000 * (min(between, default=np.inf) - pressed))
    return delays

"""A live figure on the website: its HTML, a still picture, and the frames that the page holds."""

import io
import json
from html import escape
from pathlib import Path
from typing import Any

from slt_helpers.course.files import write
from slt_helpers.live import LiveFigure
from slt_helpers.live._frames import Frame
from slt_helpers.live._points import Points

from .packing import lightened, packed
from .routes import Step
from .settings import Setting, Settings

FOLDER = "frames"  # at the top of the site
_ROOM = 1.4e6  # bytes that further settings may fill a figure up to: 60 figures fit in 100 MB
_PLACES = 100  # of a dragged point, for each of `--frames`
_FURTHER = 12  # further settings, for each of `--frames`
_WIDTH = 1200  # pixels, of the still picture

_HTML = """<figure class="live-figure" data-frames="{address}">
<noscript><img src="{address}.webp" width="{size[0]}" height="{size[1]}" alt="{alt}"></noscript>
<figcaption>{caption}</figcaption>
</figure>"""


def stage(figure: LiveFigure, routes: list[list[Step]], root: Path, name: str, frames: int) -> str:
    """Write the figure's files under `root`, and return its HTML."""
    address = f"{FOLDER}/{name}"
    picture = figure._picture()
    still = io.BytesIO()
    picture.thumbnail((_WIDTH, picture.height))
    picture.save(still, "webp", quality=75, method=2)
    write(root / f"{address}.webp", still.getvalue())

    settings = Settings(figure, routes)
    held = _Held(figure, settings)
    held.draw([settings.opening])
    browser = figure._view._frames
    opening = held.packed(about=browser.describe(), handles=browser.handles())
    write(root / f"{address}.js", opening)

    held.draw(settings.needed())
    if len(places := settings.dragged()) <= _PLACES * frames:
        held.draw(places)
    used = len(held.packed())
    fitting = int((_ROOM - used) / used * len(held.frames))
    held.draw(settings.further(min(_FURTHER * frames, fitting)), needed=False)
    write(root / f"{address}-held.js", held.packed())
    return _HTML.format(
        address=escape(address),
        size=picture.size,
        alt=escape(figure.alt),
        caption=escape(_left_out(figure)),
    )


class _Held:
    def __init__(self, figure: LiveFigure, settings: Settings) -> None:
        self._figure = figure
        self._settings = settings
        self.frames: dict[Setting, Frame] = {}
        self._layers: dict[str, str] = {}

    def draw(self, settings: list[Setting], *, needed: bool = True) -> None:
        figure = self._figure
        browser = self._figure._view._frames
        for setting in settings:
            if setting in self.frames:
                continue
            moves = self._settings.moves(setting)
            try:  # on the figure itself, which nothing else will use: its slow work is done
                self.frames[setting], layers = browser.draw(figure._drawing, moves)
            except Exception as error:
                if needed:
                    raise ValueError(f"at {browser.values(moves)} it raised {error!r}") from None
            else:
                self._layers |= {n: lightened(text) for n, text in layers if n not in self._layers}

    def packed(self, **more: Any) -> bytes:
        """Layers go by their numbers, since their names do not compress."""
        numbers = {name: number for number, name in enumerate(self._layers)}
        frames = [
            frame | {"layers": [numbers[name] for name in frame["layers"]]}
            for frame in self.frames.values()
        ]
        content = {"frames": frames, "layers": list(self._layers.values()), **more}
        return packed(json.dumps(content, separators=(",", ":")).encode())


def _left_out(figure: LiveFigure) -> str:
    """What only a kernel can do."""
    needs = [f"press {label}" for label in figure._buttons] + [
        "move the points" if isinstance(control, Points) else f"change {control.description}"
        for name, control in figure.controls.items()
        if name not in figure._view._frames.scales
    ]
    wishes = " or ".join(dict.fromkeys(needs))
    return wishes and f"To {wishes}, run the notebook: that needs Python, which this page lacks."

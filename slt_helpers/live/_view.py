"""The widget that shows a live figure, and its conversation with `_browser/notebook.js`.

The browser sends what the hand has done, and the kernel answers with the true frame. That answer
is complete but for the opening layers, so it needs no memory of what the browser holds.
"""

import time
from collections.abc import Mapping
from contextlib import ExitStack
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from ._ahead import idleness
from ._drawing import Drawing, Layer
from ._frames import Frame, Frames
from ._progress import progress_to
from ._scales import UNREAD
from ._scripts import FOLDER, script, style_sheet

if TYPE_CHECKING:
    from ._figure import LiveFigure

# Seconds of drawing ahead, after which a waiting move gets its turn. Once the nearest stops are
# held, a move is unlikely to wait at all.
_NEAR = 0.03
_FAR = 0.12
_LOOKS = ["min", "max", "step", "options", "description", "disabled", "continuous_update"]


class View(anywidget.AnyWidget):
    _esm = script(FOLDER / "notebook.js")
    _css = style_sheet()

    about = traitlets.Dict().tag(sync=True)
    opening = traitlets.Dict().tag(sync=True)  # the layers of the first frame, by name
    shown = traitlets.Dict().tag(sync=True)
    progress = traitlets.Float(None, allow_none=True).tag(sync=True)

    def __init__(self, figure: "LiveFigure") -> None:
        self._figure = figure
        self._frames = Frames(figure)
        self._answers: object = None  # the last message from the browser that has been dealt with
        self._edition, self._rest = 0, self._beyond_the_setting()
        self._opening = dict(figure._layers)
        super().__init__(about=self._about(), opening=self._opening, shown=self._shown())
        if figure._ahead:
            idleness()
        self.on_msg(self._received)
        for name, scale in self._frames.scales.items():
            looks = [look for look in _LOOKS if look != "max" or name not in figure._at_most]
            scale.control.observe(self._restyled, looks)
            scale.control.layout.observe(self._restyled, "display")

    def publish(self) -> None:
        rest = self._beyond_the_setting()
        if any(now is not before for now, before in zip(rest, self._rest, strict=True)):
            self.forget()
        self._rest = rest
        if self.about["size"] != self._frames.size():
            self.about = self._about()
        self.shown = self._shown()

    def forget(self) -> None:
        """The frames that the browser holds are out of date."""
        self._edition += 1

    def _about(self) -> dict[str, Any]:
        return self._frames.describe() | {"ahead": self._figure._ahead}

    def _shown(self) -> dict[str, Any]:
        figure = self._figure
        return {
            "frame": self._frames.frame(self._frames.values(), figure._layers, repr(figure)),
            "layers": {name: text for name, text in figure._layers if name not in self._opening},
            "handles": self._frames.handles(),
            "error": figure._error,
            "unfinished": figure._unfinished(),
            "edition": self._edition,
            "answers": self._answers,
        }

    def _beyond_the_setting(self) -> list[Any]:
        controls = self._figure.controls
        return [controls[name].value for name in controls if name not in self._frames.scales]

    def _restyled(self, _: object) -> None:
        self._frames = Frames(self._figure)
        self.forget()
        with self.hold_sync():
            self.about = self._about()
            self.publish()

    def _received(self, _: object, message: Mapping[str, Any], __: object) -> None:
        if "ahead" in message:
            self.send({"answers": message["id"]} | self._draw_ahead(**message["ahead"]))
            return
        figure = self._figure
        with figure._lock, figure._hand(message), ExitStack() as after_the_frame:
            for scale in self._frames.scales.values():
                after_the_frame.enter_context(scale.control.hold_sync())
            self._answers = message["id"]
            if "press" in message:
                figure.press(message["press"])
            else:
                with figure._one_frame():
                    self._obey(message)

    def _obey(self, message: Mapping[str, Any]) -> None:
        figure = self._figure
        scales = self._frames.scales
        if "reset" in message:
            figure.reset()
        values = {name: scales[name].value(at) for name, at in message.get("moves", {}).items()}
        for name, text in message.get("typed", {}).items():
            if (value := scales[name].typed(text)) is not UNREAD:
                values[name] = value
        figure._move(values)
        if edit := message.get("edit"):
            control = figure.controls[edit["name"]]
            if "place" in edit:
                edit["place"] = self._frames.in_data(control, edit["place"])
            control.edit(edit)

    def _draw_ahead(
        self, setting: Mapping[str, float], name: str, positions: list[int]
    ) -> dict[str, Any]:
        """Frames for the first few of these positions of one control. None if a cell is running."""
        frames = []
        layers: dict[str, str] = {}
        end = time.perf_counter() + (_FAR if abs(positions[0] - setting[name]) > 5 else _NEAR)
        for position in positions:
            with idleness().turn() as allowed, self._figure._lock, progress_to(lambda _: None):
                if not allowed or setting != self.shown["frame"]["setting"]:
                    break
                frame, drawn = self._on_the_twin({name: position})
            frames.append(frame)
            layers |= {name: text for name, text in drawn if name not in self._opening}
            if time.perf_counter() > end:
                break
        return {"frames": frames, "layers": layers, "edition": self._edition}

    def _on_the_twin(self, moves: Mapping[str, int]) -> tuple[Frame | None, list[Layer]]:
        try:
            if self._figure._is_ready(self._frames.readings(moves)):
                return self._frames.draw(_twin(self._figure), moves)
        except Exception:  # it is shown if the reader ever goes there
            _twin.cache_clear()  # it may be half updated
        return None, []


@lru_cache(maxsize=3)  # as many as are in sight at once
def _twin(figure: "LiveFigure") -> Drawing:
    return figure._twin()

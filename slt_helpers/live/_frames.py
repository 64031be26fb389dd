"""A live figure in the terms that the browser uses, in a notebook and on the website.

A *setting* gives each slider and menu a position. A *frame* is all that the browser shows for one
setting: its `setting`, each control's readout (`texts`) and last position (`tops`), the names of
its `layers`, and its numbers as `text`.
"""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ._controls import reading
from ._drawing import Drawing, Layer
from ._points import Points
from ._recorder import UNITS
from ._scales import scale_of

if TYPE_CHECKING:
    from ._figure import LiveFigure

Frame = dict[str, Any]


class Frames:
    def __init__(self, figure: "LiveFigure") -> None:
        self._figure = figure
        self.scales = {
            name: scale_of(control, figure._defaults[name], figure._tops.get(name))
            for name, control in figure.controls.items()
            if name in figure._ours
        }

    def describe(self) -> dict[str, Any]:
        """What stays the same from frame to frame."""
        figure = self._figure
        return {
            "alt": figure.alt,
            "size": self.size(),
            "controls": [{"name": name} | scale.describe() for name, scale in self.scales.items()],
            "buttons": list(figure._buttons),
        }

    def size(self) -> list[float]:
        return [UNITS * float(side) for side in self._figure.figure.bbox.size]

    def values(self, moves: Mapping[str, int] | None = None) -> dict[str, Any]:
        """The values that the controls would have, if these were moved to these positions."""
        values = {name: control.value for name, control in self._figure.controls.items()}
        values |= {name: self.scales[name].value(at) for name, at in (moves or {}).items()}
        for name, limit in self._figure._at_most.items():
            if name in self.scales:
                values[name] = self.scales[name].limited(values[name], values[limit])
        return values

    def readings(self, moves: Mapping[str, int]) -> dict[str, Any]:
        controls = self._figure.controls
        return {name: reading(controls[name], value) for name, value in self.values(moves).items()}

    def setting(self, values: Mapping[str, Any]) -> dict[str, float]:
        return {name: scale.position(values[name]) for name, scale in self.scales.items()}

    def frame(self, values: Mapping[str, Any], layers: Sequence[Layer], text: str) -> Frame:
        limits = {name: values[limit] for name, limit in self._figure._at_most.items()}
        return {
            "setting": self.setting(values),
            "texts": {name: scale.text(values[name]) for name, scale in self.scales.items()},
            "tops": {name: scale.top(limits.get(name)) for name, scale in self.scales.items()},
            "layers": [layer.name for layer in layers],
            "text": text,
        }

    def draw(self, on: Drawing, moves: Mapping[str, int]) -> tuple[Frame, list[Layer]]:
        """The frame that these moves would give. It is drawn on a twin, and no control moves."""
        values = self.values(moves)
        readings = self.readings(moves)
        self._figure._prepare(readings)
        text = self._figure._in_words(readings, on.run(readings))
        layers = on.layers()
        return self.frame(values, layers, text), layers

    def handles(self) -> list[dict[str, Any]]:
        """What can be dragged in the picture, and the box of the axes that it is in."""
        figure = self._figure
        handles = []
        for index, (x, y) in figure._drag.items():
            across, up = (
                [float(scale.value(i)) for i in range(scale.top() + 1)]
                for scale in (self.scales[x], self.scales[y])
            )
            xs = self._units(index, [(value, up[0]) for value in across])[:, 0].tolist()
            ys = self._units(index, [(across[0], value) for value in up])[:, 1].tolist()
            handles.append(self._box(index) | {"sliders": [x, y], "xs": xs, "ys": ys})
        for name, control in figure.controls.items():
            if isinstance(control, Points):
                table = control.table()
                rows = np.column_stack([self._units(control.axes, table[:, :2]), table[:, 2]])
                classes = [] if control.classes is None else list(map(str, control.classes))
                about = {"name": name, "label": control.description, "count": control.count}
                places = [f"{x:.3g}, {y:.3g}" for x, y, _ in table]
                about |= {"classes": classes, "points": rows.tolist(), "places": places}
                handles.append(self._box(control.axes) | about)
        return handles

    def in_data(self, control: Points, units: Sequence[float]) -> list[float]:
        drawing = self._figure._drawing
        to_data = drawing.figure.axes[control.axes].transData.inverted()
        return to_data.transform(drawing.recorder.pixels(units)).tolist()

    def _units(self, index: int, data: Any) -> Any:
        drawing = self._figure._drawing
        return drawing.recorder.place(drawing.figure.axes[index].transData.transform(data))

    def _box(self, index: int) -> dict[str, Any]:
        drawing = self._figure._drawing
        ax = drawing.figure.axes[index]
        (left, bottom), (right, top) = drawing.recorder.place(ax.bbox.get_points()).tolist()
        return {"panel": drawing.panel(ax), "box": [left, top, right, bottom]}

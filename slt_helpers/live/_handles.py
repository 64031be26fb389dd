"""Describe to `_browser/handles.js` what can be dragged in a picture.

A handle is a dict. It has the `panel` and the `box` of its axes, and then either a pair of
`sliders` or a list of `points`. Places are in the recorder's units.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ._control_set import ControlSet
from ._drawing import Drawing
from ._points import Points
from ._recorder import Recorder
from ._scales import Scale

Handle = dict[str, Any]


def check_axes(controls: ControlSet, figure: Figure) -> None:
    """Raise if something is to be dragged in axes that the figure does not have."""
    indices = list(controls.drag)
    for control in controls.by_name.values():
        if isinstance(control, Points):
            indices.append(control.axes)
    count = len(figure.axes)
    for index in indices:
        if index not in range(count):
            raise ValueError(
                f"points are to be dragged in axes {index!r}: that must be an index into "
                f"figure.axes, and setup made {count}"
            )


def describe_handles(controls: ControlSet, drawing: Drawing) -> list[Handle]:
    """Return a handle for each pair of sliders in `drag`, and for each control of points."""
    handles = []
    for axes_index, (x_slider, y_slider) in controls.drag.items():
        x_values = _values_at_stops(controls.scales[x_slider])
        y_values = _values_at_stops(controls.scales[y_slider])
        # The handle moves on a grid of these values. One row and one column describe the grid.
        bottom_row = _to_units(drawing, axes_index, [(x, y_values[0]) for x in x_values])
        left_column = _to_units(drawing, axes_index, [(x_values[0], y) for y in y_values])
        places = {"xs": bottom_row[:, 0].tolist(), "ys": left_column[:, 1].tolist()}
        axes = _describe_axes(drawing, axes_index)
        handles.append(axes | {"sliders": [x_slider, y_slider]} | places)
    for name, control in controls.by_name.items():
        if isinstance(control, Points):
            handles.append(_describe_points(drawing, name, control))
    return handles


def to_data(ax: Axes, units: Sequence[float]) -> list[float]:
    """Convert a place in the recorder's units to the data coordinates of the axes."""
    pixels = Recorder(*ax.figure.bbox.size).pixels(units)
    return ax.transData.inverted().transform(pixels).tolist()


def _to_units(drawing: Drawing, index: int, data: Any) -> Any:
    return drawing.recorder.place(drawing.figure.axes[index].transData.transform(data))


def _values_at_stops(scale: Scale) -> list[float]:
    return [float(scale.value(position)) for position in range(scale.top() + 1)]


def _describe_points(drawing: Drawing, name: str, control: Points) -> Handle:
    table = control.table()
    places = _to_units(drawing, control.axes, table[:, :2])
    classes: Any = [] if control.classes is None else control.classes
    return _describe_axes(drawing, control.axes) | {
        "name": name,
        "label": control.description,
        "count": control.count,
        "classes": [str(label) for label in classes],
        "points": np.column_stack([places, table[:, 2]]).tolist(),
        "places": [f"{x:.3g}, {y:.3g}" for x, y, _ in table],  # for a screen reader
    }


def _describe_axes(drawing: Drawing, index: int) -> Handle:
    ax = drawing.figure.axes[index]
    (left, bottom), (right, top) = drawing.recorder.place(ax.bbox.get_points()).tolist()
    return {"panel": drawing.panel(ax), "box": [left, top, right, bottom]}

"""Points in the plane that the reader drags. Use them through `live`."""

from collections.abc import Mapping
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets
from numpy.typing import ArrayLike

from ._controls import is_ours, stops

MOST_POINTS = 500
_MOST_DRAG_STEPS = 2000


def points(
    X: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    count: tuple[int, int] | None = None,
    axes: int = 0,
    label: str = "",
) -> widgets.ValueWidget:
    """Points that the reader moves in the picture, by mouse, touch or keyboard.

    `update` is given X, with a row for each point, and draws the points as it likes.

    labels  one for each point. `update` is then given the pair (X, labels), and a click on a
            point gives it the next of these labels.
    count   the fewest and the most points. With this, points can be added and deleted.
    axes    the index, in `figure.axes`, of the axes that the points are in
    """
    return Points(X, labels, count, axes, label)


class Points(widgets.ValueWidget):
    """The control that `points` makes. Its value is X, or the pair (X, labels)."""

    value = traitlets.Any()

    def __init__(
        self, X: Any, labels: Any, count: tuple[int, int] | None, axes: int, label: str
    ) -> None:
        self.axes = axes
        self.description = label
        self.classes = None if labels is None else np.unique(labels)
        if not count:
            rows = len(_coordinates(X))
            count = (rows, rows)
        self.count = count
        if np.shape(count) != (2,):
            raise ValueError(f"count = {count!r}: it must be the pair (fewest, most)")
        if not 1 <= self.count[0] <= self.count[1] <= MOST_POINTS:
            raise ValueError(
                f"from {self.count[0]} to {self.count[1]} points: a control holds "
                f"from 1 to {MOST_POINTS}, and count is (fewest, most)"
            )
        super().__init__()
        self.value = X if labels is None else (X, labels)

    @traitlets.validate("value")
    def _checked(self, proposal: Any) -> Any:
        """Check a new value and return a read-only copy, which Reset can later rely on."""
        if self.classes is None:
            X = _coordinates(proposal.value)
        elif isinstance(proposal.value, tuple) and len(proposal.value) == 2:
            X = _coordinates(proposal.value[0])
        else:
            raise ValueError("these points have labels: give the pair (X, labels)")
        if not self.count[0] <= len(X) <= self.count[1]:
            raise ValueError(
                f"X has {len(X)} rows: count allows {self.count[0]} to {self.count[1]}"
            )
        if self.classes is None:
            return X
        labels = np.array(proposal.value[1])
        if labels.shape != (len(X),):
            raise ValueError(f"labels has shape {labels.shape}: X needs one for each of its rows")
        if not np.isin(labels, self.classes).all():
            raise ValueError(f"each label must be one of {self.classes.tolist()}")
        labels.flags.writeable = False
        return X, labels

    def table(self) -> Any:
        """Return a row for each point: x, y and the index of its label."""
        if self.classes is None:
            return np.column_stack([self.value, np.zeros(len(self.value))])
        X, labels = self.value
        return np.column_stack([X, np.searchsorted(self.classes, labels)])

    def edit(self, edit: Mapping[str, Any]) -> None:
        """Change one point, as a message from the browser asks.

        at      the point's index. One past the last adds a point.
        place   its new (x, y), if it has moved
        kind    the index of its new label, if that has changed
        delete  True to remove it
        """
        rows = self.table().tolist()
        at = edit["at"]
        if at == len(rows):
            rows.append([0, 0, 0])
        if "place" in edit:
            rows[at][:2] = edit["place"]
        if "kind" in edit:
            rows[at][2] = edit["kind"]
        if edit.get("delete"):
            del rows[at]
        X = np.array(rows)[:, :2]
        kinds = np.array(rows)[:, 2].astype(int)
        self.value = X if self.classes is None else (X, self.classes[kinds])


def checked_drag(drag: Any, controls: Mapping[str, Any]) -> dict[int, tuple[str, str]]:
    """Check the argument `drag` of `LiveFigure`, and return it as a dict."""
    if not isinstance(drag, Mapping) or not all(_is_two_names(pair) for pair in drag.values()):
        raise ValueError(f"drag = {drag!r}: give two sliders for some axes, as {{0: ('x', 'y')}}")
    for pair in drag.values():
        for name in pair:
            control = controls.get(name)
            if not (is_ours(control) and hasattr(control, "readout")):
                raise ValueError(f"drag names {name!r}, which is not one of live's sliders here")
            if len(stops(control)) - 1 > _MOST_DRAG_STEPS:
                raise ValueError(
                    f"drag names {name!r}, which has over {_MOST_DRAG_STEPS:,} steps: use fewer"
                )
    return dict(drag)


def _is_two_names(pair: Any) -> bool:
    return not isinstance(pair, str) and len(pair) == 2 and pair[0] != pair[1]


def _coordinates(X: Any) -> Any:
    """Return X as a read-only array with a row (x, y) for each point, or raise."""
    X = np.array(X, dtype=float)
    if X.ndim != 2 or X.shape[1] != 2:
        raise ValueError(f"X has shape {X.shape}: it must have a row (x, y) for each point")
    if not np.isfinite(X).all():
        raise ValueError("X has a NaN or an infinity: each point must have a place")
    X.flags.writeable = False
    return X

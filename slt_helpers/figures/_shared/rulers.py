"""Axes whose scale can change from frame to frame. Matplotlib's own ticks take a full redraw."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, BboxTransformFrom, offset_copy

from ..style import INK
from .parts import line
from .text import label

_MOST_TICKS = 6


class Rulers:
    """Draw with `line`, or pass `transform=rulers.data` to other artists, and call `view`."""

    def __init__(self, ax: Axes, xlabel: str, ylabel: str = "") -> None:
        self.ax = ax
        self._view = Bbox.unit()
        self.data = BboxTransformFrom(self._view) + ax.transAxes
        ax.set(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[])
        ax.set_xlabel(xlabel, labelpad=21)
        ax.set_ylabel(ylabel, labelpad=34)
        # Matplotlib's markers 3 and 0 are ticks that point down and left.
        self._marks = [
            line(ax, " ", marker=m, color=INK, markersize=3.5, clip_on=False) for m in (3, 0)
        ]
        self._names = [
            [label(ax, 0, 0, size=12, transform=shifted, ha=ha, va=va) for _ in range(_MOST_TICKS)]
            for shifted, ha, va in [
                (offset_copy(ax.transAxes, ax.figure, y=-7, units="points"), "center", "top"),  # type: ignore[arg-type]
                (offset_copy(ax.transAxes, ax.figure, x=-7, units="points"), "right", "center"),  # type: ignore[arg-type]
            ]
        ]
        self._y_ticks = bool(ylabel)
        self._upright = line(ax, ":", color=INK, linewidth=1.5, zorder=2.5)

    def line(self, style: str = "-", **properties: Any) -> Line2D:
        return line(self.ax, style, transform=self.data, **properties)

    def view(self, x: Sequence[float], y: Sequence[float], cursor: float = np.nan) -> None:
        """Set the limits, and put a dotted upright line at x = cursor."""
        self._view.set_points(np.array([x, y], float).T)
        self._upright.set_data([(cursor - x[0]) / (x[1] - x[0])] * 2, [0, 1])
        for axis, (low, high) in enumerate([x, y] if self._y_ticks else [x]):
            ticks = np.array(
                MaxNLocator(_MOST_TICKS - 1, steps=[1, 2, 5, 10]).tick_values(low, high)
            )
            ticks = ticks[(ticks >= low) & (ticks <= high)]
            places = np.outer((ticks - low) / (high - low), np.eye(2)[axis])
            self._marks[axis].set_data(*places.T)
            for i, name in enumerate(self._names[axis]):
                name.set_text(f"{ticks[i]:zg}".replace("-", "−") if i < len(ticks) else "")
                name.set_position(tuple(places[min(i, len(ticks) - 1)]))
        for artist in *self.ax.lines, *self.ax.patches:  # they move, though their data may not
            artist.stale = True

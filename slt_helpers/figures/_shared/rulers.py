"""Axes whose scale can change from frame to frame. Matplotlib's own ticks take a full redraw."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.markers import TICKDOWN, TICKLEFT
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, BboxTransformFrom, ScaledTranslation

from ..style import INK
from .parts import line
from .text import label

_MOST_TICKS = 6
_LABEL_GAP = 7 / 72  # inches between an axis and its tick labels


def _empty_labels(ax: Axes, **properties: Any) -> list[Text]:
    return [label(ax, 0, 0, size=12, **properties) for _ in range(_MOST_TICKS)]


class Rulers:
    """Axes that draw their own ticks as ordinary artists, so that new limits are cheap.

    Draw with `line`, or give `transform=rulers.data` to other artists. Set the limits with `view`.
    With no `ylabel`, the y axis has no ticks.
    """

    def __init__(self, ax: Axes, xlabel: str, ylabel: str = "") -> None:
        self.ax = ax
        self._view = Bbox.unit()
        self.data = BboxTransformFrom(self._view) + ax.transAxes
        ax.set(xlim=(0, 1), ylim=(0, 1), xticks=[], yticks=[])
        ax.set_xlabel(xlabel, labelpad=21)
        ax.set_ylabel(ylabel, labelpad=34)
        self._marks = [
            line(ax, " ", marker=marker, color=INK, markersize=3.5, clip_on=False)
            for marker in (TICKDOWN, TICKLEFT)
        ]
        inches = ax.figure.dpi_scale_trans
        below = ax.transAxes + ScaledTranslation(0, -_LABEL_GAP, inches)
        to_the_left = ax.transAxes + ScaledTranslation(-_LABEL_GAP, 0, inches)
        self._names = [
            _empty_labels(ax, transform=below, ha="center", va="top"),
            _empty_labels(ax, transform=to_the_left, ha="right", va="center"),
        ]
        self._y_ticks = bool(ylabel)
        self._upright = line(ax, ":", color=INK, linewidth=1.5, zorder=2.5)

    def line(self, style: str = "-", **properties: Any) -> Line2D:
        """Add an empty line whose data are in the coordinates that `view` sets."""
        return line(self.ax, style, transform=self.data, **properties)

    def view(self, x: Sequence[float], y: Sequence[float], cursor: float = np.nan) -> None:
        """Set the limits, and put a dotted upright line at x = cursor."""
        self._view.set_points(np.array([x, y], float).T)
        self._upright.set_data([(cursor - x[0]) / (x[1] - x[0])] * 2, [0, 1])
        self._show_ticks(0, x)
        if self._y_ticks:
            self._show_ticks(1, y)
        for artist in *self.ax.lines, *self.ax.patches:  # they move, though their data may not
            artist.stale = True

    def _show_ticks(self, axis: int, limits: Sequence[float]) -> None:
        """Draw the ticks of axis 0, which is x, or of axis 1."""
        low, high = limits
        locator = MaxNLocator(_MOST_TICKS - 1, steps=[1, 2, 5, 10])
        ticks = np.array(locator.tick_values(low, high))
        ticks = ticks[(ticks >= low) & (ticks <= high)]
        places = np.zeros((len(ticks), 2))
        places[:, axis] = (ticks - low) / (high - low)
        self._marks[axis].set_data(*places.T)
        for i, name in enumerate(self._names[axis]):
            if i < len(ticks):
                name.set(text=f"{ticks[i]:zg}".replace("-", "−"), position=tuple(places[i]))
            else:
                name.set(text="", position=tuple(places[-1]))

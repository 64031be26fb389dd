"""Curves along a control, each with a dot at the present setting and a line of text above."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ..._input.checks import Floats
from ..style import INK, ORANGE
from .bars import error_bars
from .parts import area, line
from .text import heading

_SIGNS = {"D": "◆", "v": "▼", "o": "●", "s": "■", "^": "▲"}


class Trace(NamedTuple):
    """The name and look of one curve."""

    name: str
    colour: str
    marker: str
    style: str = "-"


class Traces:
    """Several curves over the same settings, with one orange band that shows uncertainty.

    Give `joined=False` for settings that have no order. With `marked`, each setting has a small
    dot, since its neighbours may be missing, and a band with gaps is drawn as bars.
    """

    def __init__(
        self, ax: Axes, traces: Sequence[Trace], joined: bool = True, marked: bool = False
    ) -> None:
        self.ax = ax
        self._traces = traces
        self._band = area(ax, color=ORANGE, alpha=0.3, linewidth=0) if joined else None
        self._bars = None
        if marked:
            self._bars = line(ax, color=ORANGE, alpha=0.3, lw=6, solid_capstyle="butt")
        self._cursor = line(ax, ":", color=INK, linewidth=1.5, transform=ax.get_xaxis_transform())
        self._cursor.set_zorder(1.5)  # under the curves and their names
        self._curves = []
        for trace in traces:
            curve = line(ax, trace.style if joined else " ", color=trace.colour, linewidth=1.8)
            if marked:
                curve.set(marker=trace.marker, markersize=3 if joined else 6)
            self._curves.append(curve)
        dot_size = 10 if marked else 8
        self._dots = [
            line(ax, trace.marker, color=trace.colour, markersize=dot_size, markeredgecolor="white")
            for trace in traces
        ]
        self._texts = [
            heading(ax, line=1.9 - 0.95 * i, color=trace.colour) for i, trace in enumerate(traces)
        ]

    def show(
        self, x: Floats, heights: Floats, here: int, band: Sequence[Floats] | None = None
    ) -> None:
        """Draw the curves over x, with a large dot at the index `here`.

        `heights` has a row for each curve, with NaN for a gap. `band` is a lower and an upper edge.
        """
        for curve, dot, y in zip(self._curves, self._dots, heights, strict=True):
            curve.set_data(x, y)
            dot.set_data([x[here]], [y[here]])
        self._cursor.set_data([x[here]] * 2, [0, 1])
        if band is None:
            return
        low, high = band
        as_an_area = self._band is not None and np.isfinite(band).all() and len(x) > 1
        if self._bars:
            bars = error_bars(x, (low + high) / 2, (high - low) / 2)
            self._bars.set_data(np.empty((2, 0)) if as_an_area else bars)
        if self._band:
            edges = np.column_stack([np.r_[x, x[::-1]], np.r_[low, high[::-1]]])
            self._band.set_xy(edges if as_an_area else [[1, 1]])

    def say(self, readings: Sequence[str]) -> None:
        """Write each curve's name above the axes, followed by its reading."""
        for text, trace, reading in zip(self._texts, self._traces, readings, strict=True):
            text.set_text(f"{_SIGNS[trace.marker]} {trace.name} {reading}")

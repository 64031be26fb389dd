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
    name: str
    colour: str
    marker: str
    style: str = "-"


class Traces:
    """The orange curve may have a band. Settings that have no order are not `joined` by lines.

    With `marked`, each setting has a small dot, since it may have no neighbour to be joined to,
    and a band with gaps becomes bars.
    """

    def __init__(
        self, ax: Axes, traces: Sequence[Trace], joined: bool = True, marked: bool = False
    ) -> None:
        self.ax = ax
        self._traces = traces
        self._band = area(ax, color=ORANGE, alpha=0.3, linewidth=0) if joined else None
        self._bars = (
            line(ax, color=ORANGE, alpha=0.3, lw=6, solid_capstyle="butt") if marked else None
        )
        self._cursor = line(ax, ":", color=INK, linewidth=1.5, transform=ax.get_xaxis_transform())
        self._cursor.set_zorder(1.5)  # under the curves and their names
        self._curves = [
            line(ax, t.style if joined else " ", color=t.colour, linewidth=1.8) for t in traces
        ]
        for curve, trace in zip(self._curves, traces, strict=True):
            if marked:
                curve.set(marker=trace.marker, markersize=3 if joined else 6)
        self._dots = [
            line(ax, t.marker, color=t.colour, markersize=8 + 2 * marked, markeredgecolor="white")
            for t in traces
        ]
        self._texts = [
            heading(ax, line=1.9 - 0.95 * i, color=t.colour) for i, t in enumerate(traces)
        ]

    def show(
        self, x: Floats, heights: Floats, here: int, band: Sequence[Floats] | None = None
    ) -> None:
        """`heights` has a row for each curve, with NaN for a gap. `band` has two edges."""
        for curve, dot, y in zip(self._curves, self._dots, heights, strict=True):
            curve.set_data(x, y)
            dot.set_data([x[here]], [y[here]])
        self._cursor.set_data([x[here]] * 2, [0, 1])
        if band is None:
            return
        known = np.isfinite(band).all(axis=0)
        (low, high) = band
        whole = bool(self._band) and known.all() and len(x) > 1
        if self._bars:
            bars = error_bars(x, (low + high) / 2, (high - low) / 2)
            self._bars.set_data(np.empty((2, 0)) if whole else bars)
        if self._band:
            edges = np.column_stack([np.r_[x, x[::-1]], np.r_[low, high[::-1]]])
            self._band.set_xy(edges if whole else [[1, 1]])

    def say(self, readings: Sequence[str]) -> None:
        for text, trace, reading in zip(self._texts, self._traces, readings, strict=True):
            text.set_text(f"{_SIGNS[trace.marker]} {trace.name} {reading}")

"""The workbench's picture: one setting's fit, beside curves along a control."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ... import bounds, live
from ..._input.checks import Floats
from ..._input.sentences import shortened
from .._shared.parts import line, panel
from .._shared.text import heading, label, rounded
from .._shared.traces import Trace, Traces
from ..style import GREY, PURPLE, RED
from .bench import HEIGHT, LINE_HEIGHT, Bench, Outcome, column
from .ticks import axis_places, choose_ticks, write_tick
from .vary import is_number

_NOTICE_WIDTH = 48  # characters, in the box that reports a failure
_NOTICE_LINES = 15


class View(Protocol):
    """What the left panel shows of a fit."""

    ax: Axes

    def show(self, picture: Any) -> str:
        """Draw an outcome's picture, which is None if there is none. Returns a caption."""


@dataclass(frozen=True)
class Curves:
    """What the right panel shows.

    traces         how to draw each curve, by the name of its number in an `Outcome`
    band           the names of the two numbers that are the edges of a band
    level          the name, height and colour of a horizontal line to compare with
    scale          a typical height. The axis does not stretch to show a curve far above it.
    band_name      the band's caption, with a {} for each edge
    written        how to write a number
    band_decimals  the decimals to which the band's edges are rounded outwards, if any
    """

    y_name: str
    traces: Mapping[str, Trace]
    band: tuple[str, str]
    x_name: str = ""
    level: tuple[str, float, str] | None = None
    scale: float = 1
    band_name: str = ""
    written: Callable[[float], str] = rounded
    band_decimals: int | None = None


def workbench_figure(
    bench: Bench,
    view: Callable[[Axes], View],
    curves: Curves,
    numbers: Sequence[str],
    alt: str,
) -> live.LiveFigure:
    """Return a figure with one fit on the left, drawn by `view`, and the `curves` on the right.

    `numbers` names the numbers of an outcome that the figure reports.
    """
    below = LINE_HEIGHT * len(bench.note_lines())

    def setup(figure: Figure) -> live.Update:
        fit = view(panel(figure, 0.95, 3.45, bottom=1.05 + below, top=3.95 + below))
        heading(fit.ax, bench.varied.title, line=1)
        caption = heading(fit.ax, x=1, ha="right", size=12, color=GREY)
        notice = label(fit.ax, -0.24, 1, va="top", size=11, transform=fit.ax.transAxes, zorder=9)
        notice.set_bbox({"facecolor": "white", "edgecolor": GREY, "alpha": 0.95})
        notes = "\n".join(bench.note_lines())
        figure.text(0.02, 0.06 / (HEIGHT + below), notes, size=12, color=GREY, va="bottom")
        curves_panel = _CurvesPanel(
            panel(figure, 5.5, 3.35, 0.6 + below, 3.7 + below), bench, curves
        )

        def update(**values: Any) -> dict[str, float]:
            row = bench.row(values)
            place = bench.place(values)
            here = row[place]
            picture = here.picture if here else None
            caption.set_text(fit.show(picture))
            if here and here.failure:
                notice.set(text=_wrap_notice(here.failure), color=RED)
            else:
                notice.set(text="" if picture else "Not fitted yet", color=GREY)
            curves_panel.show(row, place, bench.doubt(values))
            return {name: column([here], name)[0] for name in numbers}

        return update

    return bench.figure(setup, alt)


class _CurvesPanel:
    """The right panel: curves along one control, with a cross where the learner failed."""

    def __init__(self, ax: Axes, bench: Bench, curves: Curves) -> None:
        self._curves = curves
        self._places = axis_places(bench.values)
        ax.set(xlim=(-0.06, 1.06), ylabel=curves.y_name)
        ax.set_xlabel(curves.x_name or shortened(bench.along, 34), parse_math=False)
        ax.set_xticks(*choose_ticks(self._places, bench.values), parse_math=False)
        ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(FuncFormatter(lambda y, _: write_tick(y)))
        # Join the dots if the values are numbers. One may be something else, such as None.
        joined = sum(map(is_number, bench.values)) >= max(2, len(bench.values) - 1)
        self._traces = Traces(ax, list(curves.traces.values()), joined, marked=True)
        self._crosses = line(ax, "x", color=RED, mew=2, transform=ax.get_xaxis_transform())
        self._doubt = label(ax, 0.02, 0.09, color=RED, size=12, transform=ax.transAxes)
        self._band_name = heading(ax, size=12, color=GREY)
        self._risk = heading(ax, x=1, ha="right", size=12, color=PURPLE)
        name, height, colour = curves.level or ("", np.nan, GREY)
        ax.plot([-1, 2], [height] * 2, "--", color=colour, linewidth=1.5, zorder=0.9)
        self._level_name = label(ax, 1.05, np.nan_to_num(height), name, color=colour, size=12)
        self._level_name.set(ha="right", va="bottom", zorder=1.8)
        self._level_name.set_bbox({"facecolor": "white", "linewidth": 0, "pad": 0, "alpha": 0.7})

    def show(self, row: Sequence[Outcome | None], place: int, doubt: str) -> None:
        """Draw a row of outcomes, with the cursor at the index `place`."""
        curves = self._curves
        ax = self._traces.ax
        self._show_failures(row, doubt)
        heights = np.array([column(row, name) for name in curves.traces])
        low = column(row, curves.band[0])
        high = column(row, curves.band[1])
        level = curves.level[1] if curves.level else 0
        top = _top_of_axis(heights, high, level, curves.scale)
        self._place_level_name(heights, level, top)
        if top != ax.get_ylim()[1]:
            ax.set_ylim(-top / 50, top)
        self._traces.show(self._places, np.minimum(heights, 9 * top), place, band=(low, high))
        self._traces.say(["" if np.isnan(y) else curves.written(y) for y in heights[:, place]])
        risk = column(row, "risk")[place]
        self._risk.set_text(f"true risk {risk:.3f}" if np.isfinite(risk) else "")
        if curves.band_name:
            self._band_name.set_text(_describe_band(curves, low[place], high[place]))

    def _show_failures(self, row: Sequence[Outcome | None], doubt: str) -> None:
        failed = self._places[[bool(each and each.failure) for each in row]]
        self._crosses.set_data(failed, np.full(len(failed), 0.04))
        if doubt:
            self._doubt.set_text(textwrap.fill(doubt, 32))
        elif len(failed):
            self._doubt.set_text("× failed")
        else:
            self._doubt.set_text("")

    def _place_level_name(self, heights: Floats, level: float, top: float) -> None:
        """Put the name of the level on the side where fewer points of the curves are near it."""
        near = np.abs(heights - level - top / 30) < top / 8
        if near[:, self._places < 0.5].sum() < near[:, self._places > 0.5].sum():
            self._level_name.set(x=-0.04, ha="left")
        else:
            self._level_name.set(x=1.05, ha="right")
        self._level_name.set_visible(1.1 * level < top)


def _top_of_axis(heights: Floats, band_top: Floats, level: float, scale: float) -> float:
    """Return the upper limit of the y axis. `heights` has a row for each curve, and may hold NaN.

    One huge value must not flatten the rest, but all curves must show at the best setting.
    """
    worst_at_each_setting = np.fmax.reduce(heights)
    best = np.fmin.reduce(worst_at_each_setting, initial=np.inf)
    ceiling = 2 * scale
    if np.isfinite(best):
        ceiling = max(ceiling, 3 * best)
    drawn = np.append(heights, band_top)
    highest = min(drawn[np.isfinite(drawn)].max(initial=0), ceiling)
    if highest == 0 or highest < level < 3 * highest:  # Show the level too, unless it is far off.
        highest = level
    if highest == 0:
        return scale or 1
    return 1.14 * highest


def _describe_band(curves: Curves, low: float, high: float) -> str:
    if not np.isfinite([low, high]).all():
        return ""
    if curves.band_decimals is not None:
        low = 0 - float(bounds.round_up(-low, curves.band_decimals))  # down, and never to -0.0
        high = float(bounds.round_up(high, curves.band_decimals))
    return curves.band_name.format(curves.written(low), curves.written(high))


def _wrap_notice(text: str) -> str:
    lines = []
    for paragraph in text.splitlines():
        lines += textwrap.wrap(paragraph, _NOTICE_WIDTH)
    if len(lines) > _NOTICE_LINES:
        lines = [*lines[:_NOTICE_LINES], "…"]
    return "\n".join(lines)

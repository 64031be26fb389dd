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
from .bench import HEIGHT, LINE_HEIGHT, Bench, column
from .vary import is_number, written


class View(Protocol):
    """What the left panel shows of a fit."""

    ax: Axes

    def show(self, picture: Any) -> str:
        """Draw an outcome's picture, which is None if there is none. Returns a caption."""


@dataclass(frozen=True)
class Curves:
    """The right panel. `traces` go by the names of their numbers.

    `band` names the two numbers that are the edges of a band, and `level` is a name, a height
    and a colour for a line to compare with. The axis does not follow a curve far above `scale`.
    """

    y_name: str
    traces: Mapping[str, Trace]
    band: tuple[str, str]
    x_name: str = ""
    level: tuple[str, float, str] | None = None
    scale: float = 1
    band_name: str = ""
    written: Callable[[float], str] = rounded
    band_decimals: int | None = None  # to which the band's ends are rounded outwards


def workbench_figure(
    bench: Bench,
    view: Callable[[Axes], View],
    curves: Curves,
    numbers: Sequence[str],
    alt: str,
) -> live.LiveFigure:
    """`numbers` are those of an outcome that the figure reports."""
    below = LINE_HEIGHT * len(bench.note_lines())

    def setup(figure: Figure) -> live.Update:
        fit = view(panel(figure, 0.95, 3.45, bottom=1.05 + below, top=3.95 + below))
        heading(fit.ax, bench.varied.title, line=1)
        caption = heading(fit.ax, x=1, ha="right", size=12, color=GREY)
        notice = label(fit.ax, -0.24, 1, va="top", size=11, transform=fit.ax.transAxes, zorder=9)
        notice.set_bbox({"facecolor": "white", "edgecolor": GREY, "alpha": 0.95})
        notes = "\n".join(bench.note_lines())
        figure.text(0.02, 0.06 / (HEIGHT + below), notes, size=12, color=GREY, va="bottom")
        sweep = _Sweep(panel(figure, 5.5, 3.35, 0.6 + below, 3.7 + below), bench, curves)

        def update(**values: Any) -> dict[str, float]:
            row = bench.row(values)
            place = bench.place(values)
            here = row[place]
            picture = here and here.picture
            caption.set_text(fit.show(picture))
            said = here.failure if here else ""
            notice.set_text(_wrapped(said) if said or picture else "Not fitted yet")
            notice.set_color(RED if said else GREY)
            sweep.show(row, place, bench.doubt(values))
            return {name: column([here], name)[0] for name in numbers}

        return update

    return bench.figure(setup, alt)


class _Sweep:
    def __init__(self, ax: Axes, bench: Bench, curves: Curves) -> None:
        self._curves = curves
        self._places = _places(bench.values)
        ax.set(xlim=(-0.06, 1.06), ylabel=curves.y_name)
        ax.set_xlabel(curves.x_name or shortened(bench.along, 34), parse_math=False)
        ax.set_xticks(*_ticks(self._places, bench.values), parse_math=False)
        ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        ax.yaxis.set_major_formatter(FuncFormatter(lambda y, _: short(y)))
        self._joined = sum(map(is_number, bench.values)) >= max(2, len(bench.values) - 1)
        self._traces = Traces(ax, list(curves.traces.values()), self._joined, marked=True)
        self._crosses = line(ax, "x", color=RED, mew=2, transform=ax.get_xaxis_transform())
        self._doubt = label(ax, 0.02, 0.09, color=RED, size=12, transform=ax.transAxes)
        self._band_name = heading(ax, size=12, color=GREY)
        self._risk = heading(ax, x=1, ha="right", size=12, color=PURPLE)
        name, height, colour = curves.level or ("", np.nan, GREY)
        ax.plot([-1, 2], [height] * 2, "--", color=colour, linewidth=1.5, zorder=0.9)
        look: dict[str, Any] = {
            "color": colour,
            "size": 12,
            "ha": "right",
            "va": "bottom",
            "zorder": 1.8,
        }
        look["bbox"] = {"facecolor": "white", "linewidth": 0, "pad": 0, "alpha": 0.7}
        self._level_name = label(ax, 1.05, np.nan_to_num(height), name, **look)

    def show(self, row: Sequence[Any], place: int, doubt: str) -> None:
        curves = self._curves
        ax = self._traces.ax
        failed = self._places[[bool(each and each.failure) for each in row]]
        self._crosses.set_data(failed, 0.04 + 0 * failed)
        self._doubt.set_text(textwrap.fill(doubt, 32) if doubt else "× failed" * bool(len(failed)))
        heights = np.array([column(row, name) for name in curves.traces])
        low, high = (column(row, name) for name in curves.band)
        known = np.append(heights, high)
        known = known[np.isfinite(known)]
        level = curves.level[1] if curves.level else 0
        # One wild value must not flatten the rest, but the best must be in sight.
        best = np.fmin.reduce(np.fmax.reduce(heights), initial=np.inf)
        reach = max(2 * curves.scale, 3 * best if np.isfinite(best) else 0)
        highest = min(known.max(initial=0), reach) or level
        top = 1.14 * max(highest, level * (level < 3 * highest)) or curves.scale or 1
        near = np.abs(heights - level - top / 30) < top / 8
        on_the_left = near[:, self._places < 0.5].sum() < near[:, self._places > 0.5].sum()
        x, side = (-0.04, "left") if on_the_left else (1.05, "right")
        self._level_name.set(x=x, ha=side, visible=1.1 * level < top)
        if top != ax.get_ylim()[1]:
            ax.set_ylim(-top / 50, top)
        self._traces.show(self._places, np.minimum(heights, 9 * top), place, band=(low, high))
        self._traces.say([curves.written(y) if y == y else "" for y in heights[:, place]])
        risk = column(row, "risk")[place]
        self._risk.set_text(f"true risk {risk:.3f}" if np.isfinite(risk) else "")
        if curves.band_name:
            self._band_name.set_text(_about_the_band(curves, low[place], high[place]))


def _about_the_band(curves: Curves, low: float, high: float) -> str:
    if not np.isfinite([low, high]).all():
        return ""
    if curves.band_decimals is not None:
        low = 0 - float(bounds.round_up(-low, curves.band_decimals))
        high = float(bounds.round_up(high, curves.band_decimals))
    return curves.band_name.format(curves.written(low), curves.written(high))


def short(number: float) -> str:
    """For a tick, which has room for five characters."""
    for size, letter in (1e9, "G"), (1e6, "M"), (1e3, "k"):
        if size * (10 if letter == "k" else 1) <= abs(number) < 1e12:
            return f"{number / size:g}{letter}".replace("-", "−")
    return f"{number:z.6g}".replace("e-0", "e-").replace("e+", "e").replace("-", "−")


def _places(values: Sequence[Any]) -> Floats:
    """From 0 to 1: numbers to scale, on a logarithmic one if that spreads them more evenly."""
    if len(values) == 1:
        return np.array([0.5])
    if not all(is_number(value) and np.isfinite(value) for value in values):
        return (np.arange(len(values)) + 0.3) / (len(values) - 0.4)
    x = np.array(values, float)
    scales = [x, np.log(x)] if x[0] > 0 else [x]
    scales = [(scale - scale[0]) / np.ptp(scale) for scale in scales]
    best = min(scales, key=lambda scale: np.diff(scale).max())
    # Such as 0, 0.01, 1, 100, which neither scale can show.
    return best if np.diff(best).max() < 0.7 else np.linspace(0, 1, len(values))


def _ticks(places: Floats, values: Sequence[Any]) -> tuple[list[float], list[str]]:
    """As many of the values as have room, the roundest first."""
    letter = 0.035  # of the axis
    most = max(4, int(1.05 / letter / min(len(values), 6)) - 1)
    names = [shortened(written(v), 12 if is_number(v) else most) for v in values]
    names = [name.replace("e-0", "e-").replace("e+0", "e").replace("-", "−") for name in names]

    def awkwardness(i: int) -> tuple[int, bool]:
        digits = (
            f"{abs(values[i]):e}".partition("e")[0].rstrip("0.") if is_number(values[i]) else ""
        )
        return len(digits), digits not in ("1", "2", "5")

    kept: list[int] = []
    for i in sorted(range(len(values)), key=awkwardness):
        room = (abs(places[i] - places[j]) / letter - len(names[i] + names[j]) / 2 for j in kept)
        if min(room, default=np.inf) > (0.9 if len(values) < 12 else 1.8):
            kept.append(i)
    return [places[i] for i in sorted(kept)], [names[i] for i in sorted(kept)]


def _wrapped(text: str) -> str:
    lines = [piece for part in text.splitlines() for piece in textwrap.wrap(part, 48)]
    return "\n".join(lines[:15] + ["…"] * (len(lines) > 15))

"""Small pieces that the figures of every chapter are built from."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from ... import live
from ..style import INK, RC
from .text import raised


def course_figure(
    setup: Callable[[Figure], live.Update], alt: str, height: float = 4.5, **controls: Any
) -> live.LiveFigure:
    """A live figure in the course's style. `at_most`, `buttons` and `drag` may be given too."""
    at_most = controls.pop("at_most", {"k": "N"} if {"k", "N"} <= controls.keys() else None)
    options = {name: controls.pop(name, None) for name in ("buttons", "drag")}
    return live.LiveFigure(
        setup, controls, alt=alt, at_most=at_most, size=(9, height), style=RC, ahead=True, **options
    )


def with_panel(draw: Callable[..., None], update: live.Update) -> live.Update:
    """`update`, after `draw` if any of the controls that `draw` takes has moved.

    A panel that is left alone is not recorded again, which speeds up the other controls.
    """
    names = inspect.signature(draw).parameters
    shown = None

    def both(**values: Any) -> Mapping[str, float] | None:
        nonlocal shown
        if (settings := {name: values[name] for name in names}) != shown:
            shown = None  # in case it fails halfway
            draw(**settings)
            shown = settings
        return update(**values)

    return both


def panel(
    figure: Figure, left: float, width: float, bottom: float = 0.55, top: float = 3.75, **more: Any
) -> Axes:
    """Axes at a fixed place, in inches. An automatic layout would be slower than the drawing."""
    W, H = figure.get_size_inches()
    ax = figure.add_axes((left / W, bottom / H, width / W, (top - bottom) / H))
    # Matplotlib would look this up again at each draw to space the ticks, outside our style.
    ax.tick_params(labelsize=RC["xtick.labelsize"])
    ax.set(**more)
    return ax


def log_axis(
    ax: Axes, which: str, limits: tuple[float, float], ticks: Sequence[float], name: str = ""
) -> None:
    """Make axis "x" or "y" logarithmic, with plain labels at these ticks and no others."""
    labels = [f"{t:,g}" if 1e-3 <= t <= 1e4 else f"10{raised(round(np.log10(t)))}" for t in ticks]
    ax.set(**{f"{which}scale": "log", f"{which}lim": limits})
    if name:
        ax.set(**{f"{which}label": name})
    getattr(ax, f"set_{which}ticks")(ticks, labels)
    getattr(ax, f"set_{which}ticks")([], minor=True)


def area(ax: Axes, **properties: Any) -> Polygon:
    """An empty polygon, to be filled by `set_xy`."""
    ax.add_artist(polygon := Polygon([[1, 1]], **properties))
    return polygon


def cursor(ax: Axes, top: float = 1, bottom: float = 0) -> Callable[[float], None]:
    """A dotted upright line, and the function that puts it at a given x."""
    upright = ax.axvline(ax.get_xlim()[1], bottom, top, linestyle=":", color=INK, linewidth=1.5)
    return lambda x: upright.set_xdata([x, x])


def line(ax: Axes, style: str = "-", **properties: Any) -> Line2D:
    """An empty line, to be filled by `set_data`."""
    return ax.plot([], [], style, **properties)[0]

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
    """Return a live figure in the course's style, `height` inches high.

    The keywords are its controls, apart from `at_most`, `buttons` and `drag`, which are those of
    `live.LiveFigure`. If there are controls k and N, then by default k is at most N.
    """
    at_most = controls.pop("at_most", {"k": "N"} if {"k", "N"} <= controls.keys() else None)
    options = {name: controls.pop(name, None) for name in ("buttons", "drag")}
    return live.LiveFigure(
        setup, controls, alt=alt, at_most=at_most, size=(9, height), style=RC, ahead=True, **options
    )


def with_panel(draw: Callable[..., None], update: live.Update) -> live.Update:
    """Return an update function that calls `draw` if its arguments have changed, and then `update`.

    `draw` takes some of the controls, by name. A panel that is left alone is not recorded again,
    which speeds up the other controls.
    """
    names = inspect.signature(draw).parameters
    shown = None

    def both(**values: Any) -> Mapping[str, float] | None:
        nonlocal shown
        settings = {name: values[name] for name in names}
        if settings != shown:
            shown = None  # in case it fails halfway
            draw(**settings)
            shown = settings
        return update(**values)

    return both


def panel(
    figure: Figure, left: float, width: float, bottom: float = 0.55, top: float = 3.75, **more: Any
) -> Axes:
    """Add axes at a fixed place, given in inches. Further keywords go to `ax.set`.

    An automatic layout would take longer than the drawing.
    """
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
    labels = []
    for tick in ticks:
        if 1e-3 <= tick <= 1e4:
            labels.append(f"{tick:,g}")
        else:
            labels.append(f"10{raised(round(np.log10(tick)))}")
    ax.set(**{f"{which}scale": "log", f"{which}lim": limits})
    if name:
        ax.set(**{f"{which}label": name})
    axis = ax.xaxis if which == "x" else ax.yaxis
    axis.set_ticks(ticks, labels)
    axis.set_ticks([], minor=True)


def area(ax: Axes, **properties: Any) -> Polygon:
    """Add an empty polygon, to be filled by `set_xy`."""
    polygon = Polygon([[1, 1]], **properties)
    ax.add_artist(polygon)
    return polygon


def cursor(ax: Axes, top: float = 1, bottom: float = 0) -> Callable[[float], None]:
    """Add a dotted vertical line, and return a function that moves it to a given x."""
    upright = ax.axvline(ax.get_xlim()[1], bottom, top, linestyle=":", color=INK, linewidth=1.5)
    return lambda x: upright.set_xdata([x, x])


def line(ax: Axes, style: str = "-", **properties: Any) -> Line2D:
    """Add an empty line, to be filled by `set_data`."""
    return ax.plot([], [], style, **properties)[0]

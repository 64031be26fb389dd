"""Small pieces that the figures of every chapter are built from."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from ipywidgets import ValueWidget
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from ... import live
from ..._numerics.checks import Floats
from ..style import INK, RC


def course_figure(
    setup: Callable[[Figure], live.Update],
    controls: Mapping[str, ValueWidget],
    alt: str,
    **options: Any,
) -> live.LiveFigure:
    """A live figure in the course's style, on which k follows N down."""
    if {"k", "N"} <= controls.keys():
        options["at_most"] = {"k": "N"}
    return live.LiveFigure(setup, controls, alt=alt, style=RC, **options)


def panel(
    figure: Figure, left: float, width: float, bottom: float = 0.55, top: float = 3.75
) -> Axes:
    """Axes at a fixed place, in inches. An automatic layout would be slower than the drawing."""
    W, H = figure.get_size_inches()
    ax = figure.add_axes((left / W, bottom / H, width / W, (top - bottom) / H))
    # Matplotlib would look this up again at each draw to space the ticks, outside our style.
    ax.tick_params(labelsize=RC["xtick.labelsize"])
    return ax


def log_axis(ax: Axes, which: str, limits: tuple[float, float], ticks: Sequence[float]) -> None:
    """Make axis "x" or "y" logarithmic, with plain labels at these ticks and no others."""
    labels = [f"{t:,g}" if 1e-3 <= t <= 1e4 else f"10{_raised(round(np.log10(t)))}" for t in ticks]
    ax.set(**{f"{which}scale": "log", f"{which}lim": limits})
    getattr(ax, f"set_{which}ticks")(ticks, labels)
    getattr(ax, f"set_{which}ticks")([], minor=True)


def cursor(ax: Axes, top: float = 1, bottom: float = 0) -> Callable[[float], None]:
    """A dotted upright line, and the function that puts it at a given x."""
    upright = ax.axvline(ax.get_xlim()[1], bottom, top, linestyle=":", color=INK, linewidth=1.5)
    return lambda x: upright.set_xdata([x, x])


def line(ax: Axes, style: str = "-", **properties: Any) -> Line2D:
    """An empty line, to be filled by `set_data`."""
    return ax.plot([], [], style, **properties)[0]


def segments(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Data for one Line2D that draws each row of x and y as a separate segment."""
    both = np.array(np.broadcast_arrays(x, y), dtype=float)
    xs, ys = np.pad(both, ((0, 0), (0, 0), (0, 1)), constant_values=np.nan).reshape(2, -1)
    return xs, ys


def stem_segments(x: ArrayLike, heights: Floats) -> tuple[Floats, Floats]:
    """Data for one Line2D that draws a segment from 0 up to each height."""
    return segments(np.reshape(x, (-1, 1)), np.outer(heights, [0, 1]))


def error_bars(x: ArrayLike, y: Floats, margin: Floats) -> tuple[Floats, Floats]:
    """Data for one Line2D that draws a segment from y − margin to y + margin at each x."""
    return segments(np.reshape(x, (-1, 1)), np.column_stack([y - margin, y + margin]))


def two_standard_errors(draws: Floats, axis: int = 0) -> Floats:
    """The margin of a simulated mean, over the draws along this axis."""
    return 2 * draws.std(axis=axis, ddof=1) / np.sqrt(draws.shape[axis])


def signed(number: float) -> str:
    """Two decimals, with a true minus sign and never a negative zero."""
    return f"{number:z.2f}".replace("-", "−")


def rounded(number: float) -> str:
    """Three significant figures, for a quantity that may be anything from tiny to infinite."""
    if number == np.inf:
        return "∞"
    if number == 0 or 1e-3 <= number < 1e5:
        return f"{number:#.3g}" if 0 < number < 99.95 else f"{number:,.0f}"
    leading, exponent = f"{number:.1e}".split("e")
    return f"{leading}×10{_raised(int(exponent))}"


def _raised(exponent: int) -> str:
    return str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def seed_slider(start: int = 0) -> ValueWidget:
    return live.slider(start, 0, 30)


def delta_slider() -> ValueWidget:
    return live.steps(0.05, (1e-6, 1e-4, 0.001, 0.01, 0.05, 0.1, 0.2, 0.5), label="δ")


def count_slider(start: int, low: int, high: int) -> ValueWidget:
    """Whole numbers, ten steps to a factor of ten."""
    return live.log_slider(start, low, high, 10**0.1, whole=True)


def threshold_slider() -> ValueWidget:
    return live.slider(0.5, 0.05, 0.95, 0.05)

"""The figures' headings and labels, and how they write numbers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text


def label(ax: Axes, x: float, y: float, text: str = "", **properties: Any) -> Text:
    """Like `ax.text`, but a dollar sign is only a dollar sign."""
    return ax.text(x, y, text, parse_math=False, **properties)


def heading(ax: Axes, text: str = "", line: float = 0, x: float = 0, **properties: Any) -> Text:
    """A line of text above the axes: line 0 is the nearest. It starts at x, in axes widths."""
    properties = {"size": 15, "transform": ax.transAxes} | properties
    return label(ax, x, 1 + (0.1 + 0.29 * line) / _inches_high(ax), text, **properties)


def legend(
    ax: Axes, x: float, y: float, entries: Mapping[str, str], **properties: Any
) -> list[Text]:
    """Lines of text, each in its colour, stacked downwards from (x, y) in axes fractions."""
    properties = {"va": "top", "transform": ax.transAxes, "zorder": 1.5} | properties
    return [
        label(ax, x, y - 0.23 * i / _inches_high(ax), text, color=colour, **properties)
        for i, (text, colour) in enumerate(entries.items())
    ]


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
    return f"{leading}×10{raised(int(exponent))}"


def raised(exponent: int) -> str:
    return str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def _inches_high(ax: Axes) -> float:
    return ax.get_position().height * ax.figure.bbox.height / ax.figure.dpi

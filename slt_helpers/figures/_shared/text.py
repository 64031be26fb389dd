"""The figures' headings and labels, and how they write numbers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.text import Text

_HEADING_GAP = 0.1  # inches above the axes
_HEADING_SPACING = 0.29  # inches from one line to the next
_LEGEND_SPACING = 0.23


def label(ax: Axes, x: float, y: float, text: str = "", **properties: Any) -> Text:
    """Add text as `ax.text` does, but do not read dollar signs as mathematics."""
    return ax.text(x, y, text, parse_math=False, **properties)


def heading(ax: Axes, text: str = "", line: float = 0, x: float = 0, **properties: Any) -> Text:
    """Add a line of text above the axes. Line 0 is the nearest, and x is in axes widths."""
    properties = {"size": 15, "transform": ax.transAxes} | properties
    inches_above = _HEADING_GAP + _HEADING_SPACING * line
    return label(ax, x, 1 + inches_above / _inches_high(ax), text, **properties)


def legend(
    ax: Axes, x: float, y: float, entries: Mapping[str, str], **properties: Any
) -> list[Text]:
    """Add lines of text, each in its colour, downwards from (x, y) in fractions of the axes."""
    properties = {"va": "top", "transform": ax.transAxes, "zorder": 1.5} | properties
    return [
        label(ax, x, y - _LEGEND_SPACING * i / _inches_high(ax), text, color=colour, **properties)
        for i, (text, colour) in enumerate(entries.items())
    ]


def signed(number: float) -> str:
    """Write a number with two decimals, a true minus sign, and never a negative zero."""
    return f"{number:z.2f}".replace("-", "−")


def rounded(number: float) -> str:
    """Write a quantity from 0 to infinity: to about three figures, or with a power of ten."""
    if number == np.inf:
        return "∞"
    if 1e-3 <= number < 99.95:
        return f"{number:#.3g}"
    if number == 0 or 99.95 <= number < 1e5:
        return f"{number:,.0f}"
    leading, exponent = f"{number:.1e}".split("e")
    return f"{leading}×10{raised(int(exponent))}"


def raised(exponent: int) -> str:
    """Write an integer in superscript characters."""
    return str(exponent).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def _inches_high(ax: Axes) -> float:
    return ax.get_position().height * ax.figure.bbox.height / ax.figure.dpi

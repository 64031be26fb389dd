"""Text that is cheap to redraw.

Matplotlib lays out and rasterises a string afresh at every draw, which costs about as much as
all the rest of a frame. A Label keeps each letter's outline and fills them as one path.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import allow_rasterization
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox

_FONT = FontProperties(family="DejaVu Sans", size=text_to_path.FONT_SCALE)
_SHIFT = {"left": 0, "center": 0.5, "right": 1}
_RAISE = {"baseline": 0, "center": -0.36, "top": -0.76, "bottom": 0.22}  # in font sizes


class Label(Text):
    """One horizontal line of plain text: no mathematics, no rotation, no kerning."""

    @allow_rasterization
    def draw(self, renderer: RendererBase) -> None:
        if self.get_visible() and self.get_text().strip():
            outline, _ = _line(self.get_text())
            gc = renderer.new_gc()
            gc.set_linewidth(0)
            gc.set_snap(False)
            renderer.draw_path(gc, outline, self._placement(), to_rgba(self.get_color()))
            gc.restore()
        self.stale = False

    def get_window_extent(self, renderer: Any = None, dpi: float | None = None) -> Bbox:
        _, width = _line(self.get_text())
        return Bbox([[0, -0.2], [width, 0.76]]).transformed(self._placement())

    def _placement(self) -> Affine2D:
        """From font sizes, measured from the start of the baseline, to the screen."""
        _, width = _line(self.get_text())
        assert self.figure is not None
        return (
            Affine2D()
            .translate(
                -width * _SHIFT[self.get_horizontalalignment()],
                _RAISE[self.get_verticalalignment()],
            )
            .scale(float(self.get_fontsize()) * self.figure.dpi / 72)
            .translate(*self.get_transform().transform(self.get_position()))
        )


def label(ax: Axes, x: float, y: float, text: str = "", **properties: Any) -> Label:
    """Like `ax.text`."""
    artist = Label(x, y, text, clip_on=False, parse_math=False, **properties)
    ax.add_artist(artist)
    return artist


def heading(ax: Axes, text: str = "", line: float = 0, x: float = 0, **properties: Any) -> Label:
    """A line of text above the axes: line 0 is the nearest. It starts at x, in axes widths."""
    properties = {"size": 15, "transform": ax.transAxes} | properties
    return label(ax, x, 1 + (0.1 + 0.29 * line) / _inches_high(ax), text, **properties)


def legend(
    ax: Axes, x: float, y: float, entries: Mapping[str, str], **properties: Any
) -> list[Label]:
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


@lru_cache(maxsize=128)
def _line(text: str) -> tuple[Path, float]:
    vertices, codes, width = [np.empty((0, 2))], [np.empty(0, Path.code_type)], 0.0
    for letter in text:
        corners, steps, advance = _letter(letter)
        vertices.append(corners + np.array([width, 0]))
        codes.append(steps)
        width += advance
    return Path(np.concatenate(vertices), np.concatenate(codes)), width


@lru_cache(maxsize=512)
def _letter(letter: str) -> tuple[Any, Any, float]:
    """A letter's outline and its advance, which is how far it pushes a bar that follows it."""
    with_bar, codes = text_to_path.get_text_path(_FONT, letter + "|")
    bar, _ = text_to_path.get_text_path(_FONT, "|")
    vertices, count = np.asarray(with_bar) / text_to_path.FONT_SCALE, len(with_bar) - len(bar)
    advance = vertices[count, 0] - bar[0][0] / text_to_path.FONT_SCALE
    return vertices[:count], np.asarray(codes[:count], Path.code_type), advance

"""Curves that each have a line of text in their own colour, giving their value at the cursor."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from matplotlib.lines import Line2D
from matplotlib.text import Text
from numpy.typing import ArrayLike

_STYLES = {"—": "-", "- -": "--", "-·": "-.", "···": ":"}


def _line_style(name: str) -> str:
    for sign, style in _STYLES.items():
        if name.startswith(sign):
            return style
    raise ValueError(f"{name!r} must start with one of {list(_STYLES)}")


class NamedCurves:
    """Several curves, each with a line of text that gives its name and its value.

    `colours` maps each name to a colour. A name starts with a sign for its line's style, as in
    "- - bound". `draw` makes an empty line from a style and a colour. `texts` are the artists
    that show the names, in the same order, and `written` writes a value.
    """

    def __init__(
        self,
        draw: Callable[..., Line2D],
        colours: Mapping[str, str],
        texts: Sequence[Text],
        written: Callable[[float], str] = "{:.3f}".format,
    ) -> None:
        self._names = list(colours)
        self._texts = texts
        self._written = written
        self.lines = [draw(_line_style(name), color=colour) for name, colour in colours.items()]

    def show(self, x: ArrayLike, curves: Iterable[ArrayLike], readings: Iterable[float]) -> None:
        """Draw each curve over x, and write its reading after its name."""
        for line, y in zip(self.lines, curves, strict=True):
            line.set_data(x, y)
        for text, name, reading in zip(self._texts, self._names, readings, strict=True):
            text.set_text(f"{name} {self._written(reading)}")

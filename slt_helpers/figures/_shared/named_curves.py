"""Curves that each have a line of text in their own colour, giving their value at the cursor."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from matplotlib.lines import Line2D
from matplotlib.text import Text
from numpy.typing import ArrayLike

_STYLES = {"—": "-", "- -": "--", "-·": "-.", "···": ":"}


class NamedCurves:
    """`colours` has the names, each starting with a picture of its line, such as "- - bound".

    `draw` makes an empty line from a style and a colour. `texts` go with the names, in order.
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
        self.lines = [
            draw(next(s for dash, s in _STYLES.items() if name.startswith(dash)), color=colour)
            for name, colour in colours.items()
        ]

    def show(self, x: ArrayLike, curves: Iterable[ArrayLike], readings: Iterable[float]) -> None:
        for line, y in zip(self.lines, curves, strict=True):
            line.set_data(x, y)
        for text, name, reading in zip(self._texts, self._names, readings, strict=True):
            text.set_text(f"{name} {self._written(reading)}")

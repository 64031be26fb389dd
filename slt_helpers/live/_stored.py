"""What a notebook's output holds for live figures, alone or in a layout of widgets.

A running notebook shows the widget. A stored one has the picture and the line of text.
"""

import base64
import io
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
import numpy as np
from IPython import get_ipython
from IPython.display import display
from PIL import Image

from ._progress import view_of
from ._view import View

if TYPE_CHECKING:
    from ._figure import LiveFigure

Bundle = tuple[dict[str, Any], dict[str, Any]]  # an output's data, and its metadata


def bundle(widget: widgets.Widget, figures: Sequence["LiveFigure"]) -> Bundle:
    """The output that shows a widget, with one picture of its figures, each above the next."""
    pictures = [figure._picture() for figure in figures]
    size = max(p.width for p in pictures), sum(p.height for p in pictures)
    whole = Image.new("RGB", size, "white")
    top = 0
    for picture in pictures:
        whole.paste(picture, (0, top))
        top += picture.height
    png = io.BytesIO()
    _in_256_colours(whole).save(png, "png")  # a third of the size
    data = view_of(widget) | {
        "image/png": base64.b64encode(png.getvalue()).decode("ascii"),
        "text/plain": "\n".join(map(repr, figures)),
    }
    about = {"width": max(f._width for f in figures), "alt": " ".join(f.alt for f in figures)}
    # By these names the JupyterLab extension knows, as it saves, whether the picture has changed.
    layers = " ".join(layer.name for figure in figures for layer in figure._layers)
    # Colab shows an anywidget only if the output names a manager for it. Elsewhere this is empty.
    _, for_colab = figures[0]._view._repr_mimebundle_() or ({}, {})
    return data, for_colab | {"image/png": about, "live_figure": True, "live_layers": layers}


def _in_256_colours(picture: Image.Image) -> Image.Image:
    """Most pixels repeat the one before, and leaving those out makes this five times as fast."""
    pixels = np.frombuffer(picture.tobytes("raw", "RGBX"), np.uint32)
    starts = np.flatnonzero(np.concatenate([[True], pixels[1:] != pixels[:-1]]))
    firsts = Image.frombytes("RGB", (len(starts), 1), pixels[starts].tobytes(), "raw", "RGBX")
    few = firsts.quantize(method=Image.Quantize.MAXCOVERAGE)
    indices = np.repeat(np.asarray(few).ravel(), np.diff(starts, append=len(pixels)))
    result = Image.frombytes("P", picture.size, indices.tobytes())
    result.putpalette(few.getpalette() or [])
    return result


def figures_in(widget: object) -> Iterator["LiveFigure"]:
    if isinstance(widget, View):
        yield widget._figure
    elif isinstance(widget, widgets.Box):
        for child in widget.children:
            yield from figures_in(child)


def picture_layouts() -> None:
    """Have IPython give a picture to each box that holds a figure. Other boxes stay as they are."""
    if (shell := get_ipython()) is None:
        return
    if hasattr(widgets.Box, "_repr_mimebundle_"):
        shell.display_formatter.mimebundle_formatter.for_type(widgets.Box, _box_bundle)
    else:  # ipywidgets 7, which Colab has
        shell.display_formatter.ipython_display_formatter.for_type(widgets.Box, _display_box)


def _box_bundle(box: widgets.Box) -> Any:
    figures = list(figures_in(box))
    return bundle(box, figures) if figures else box._repr_mimebundle_(include=None, exclude=None)


def _display_box(box: widgets.Box) -> None:
    if figures := list(figures_in(box)):
        data, metadata = bundle(box, figures)
        display(data, metadata=metadata, raw=True)
        box._handle_displayed()
    else:
        box._ipython_display_()

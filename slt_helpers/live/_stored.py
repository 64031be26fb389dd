"""What a notebook's output holds for live figures, alone or in a layout of widgets.

A running notebook shows the widget. A stored one has the picture and the line of text.
"""

import base64
import io
from collections.abc import Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython import get_ipython
from IPython.display import display
from PIL import Image

from ._progress import widget_output
from ._view import View

Bundle = tuple[dict[str, Any], dict[str, Any]]  # an output's data, and its metadata


def bundle(widget: widgets.Widget, views: Sequence[View]) -> Bundle:
    """Return the output that shows a widget, with one picture of all the figures in it."""
    figures = [view.frames for view in views]
    picture = _stack_vertically([frames.picture() for frames in figures])
    png = io.BytesIO()
    _reduce_to_256_colours(picture).save(png, "png")  # It is then a third of the size.
    data = widget_output(widget) | {
        "image/png": base64.b64encode(png.getvalue()).decode("ascii"),
        "text/plain": "\n".join(frames.text() for frames in figures),
    }
    # Colab shows an anywidget only if the output names a manager for it. Elsewhere this is empty.
    _, for_colab = views[0]._repr_mimebundle_() or ({}, {})
    metadata = for_colab | {
        "image/png": {
            "width": max(frames.width for frames in figures),
            "alt": " ".join(frames.alt for frames in figures),
        },
        "live_figure": True,
        # From these names the JupyterLab extension knows whether the picture has changed.
        "live_layers": " ".join(layer.name for frames in figures for layer in frames.layers),
    }
    return data, metadata


def views_in(widget: object) -> list[View]:
    """Return the views of live figures that a widget holds, at any depth."""
    if isinstance(widget, View):
        return [widget]
    views = []
    if isinstance(widget, widgets.Box):
        for child in widget.children:
            views += views_in(child)
    return views


def give_layouts_pictures() -> None:
    """Have IPython give a picture to each box that holds a figure. Other boxes stay as they are."""
    shell = get_ipython()
    if shell is None:
        return
    if hasattr(widgets.Box, "_repr_mimebundle_"):
        shell.display_formatter.mimebundle_formatter.for_type(widgets.Box, _box_bundle)
    else:  # ipywidgets 7, which Colab has
        shell.display_formatter.ipython_display_formatter.for_type(widgets.Box, _display_box)


def _box_bundle(box: widgets.Box) -> Any:
    views = views_in(box)
    if views:
        return bundle(box, views)
    return box._repr_mimebundle_(include=None, exclude=None)


def _display_box(box: widgets.Box) -> None:
    views = views_in(box)
    if views:
        data, metadata = bundle(box, views)
        display(data, metadata=metadata, raw=True)
        box._handle_displayed()
    else:
        box._ipython_display_()


def _stack_vertically(pictures: Sequence[Image.Image]) -> Image.Image:
    width = max(picture.width for picture in pictures)
    height = sum(picture.height for picture in pictures)
    whole = Image.new("RGB", (width, height), "white")
    top = 0
    for picture in pictures:
        whole.paste(picture, (0, top))
        top += picture.height
    return whole


def _reduce_to_256_colours(picture: Image.Image) -> Image.Image:
    """Return the picture with a palette.

    Most pixels repeat the one before. Only the first pixel of each run of equal pixels is
    quantized, which is five times as fast.
    """
    pixels = np.frombuffer(picture.tobytes("raw", "RGBX"), np.uint32)
    run_starts = np.flatnonzero(np.concatenate([[True], pixels[1:] != pixels[:-1]]))
    run_lengths = np.diff(run_starts, append=len(pixels))
    runs = Image.frombytes("RGB", (len(run_starts), 1), pixels[run_starts].tobytes(), "raw", "RGBX")
    quantized = runs.quantize(method=Image.Quantize.MAXCOVERAGE)
    indices = np.repeat(np.asarray(quantized).ravel(), run_lengths)
    result = Image.frombytes("P", picture.size, indices.tobytes())
    result.putpalette(quantized.getpalette() or [])
    return result

"""A progress bar that leaves nothing behind in the notebook. Use it through `live`."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display

Item = TypeVar("Item")

_VIEW = "application/vnd.jupyter.widget-view+json"
_place: ContextVar[widgets.Box | None] = ContextVar("place", default=None)


def progress(items: Collection[Item], label: str = "") -> Iterator[Item]:
    """Loop over `items` under a bar, which goes when the loop ends and is never saved.

    The bar is in the running cell, or beside a figure's button if that started the work.
    Outside Jupyter there is none.
    """
    bar = widgets.IntProgress(max=len(items), description=label)
    bar.style.description_width = "initial"
    try:
        with _shown(bar):
            for item in items:
                yield item
                bar.value += 1
    finally:
        for widget in bar.style, bar.layout, bar:
            widget.close()


@contextmanager
def progress_in(box: widgets.Box) -> Iterator[None]:
    """Put the bars of this block into a box. What a button prints is shown in no cell."""
    token = _place.set(box)
    try:
        yield
    finally:
        box.children = ()
        _place.reset(token)


@contextmanager
def _shown(bar: widgets.IntProgress) -> Iterator[None]:
    box, handle = _place.get(), None
    mark = {"raw": True, "metadata": {"live_progress": True}}  # the save hook drops these
    if box is not None:
        bar.description, bar.layout.width, box.children = "", "100%", (bar,)
    elif hasattr(get_ipython(), "kernel"):
        handle = display({_VIEW: bar._repr_mimebundle_()[_VIEW]}, display_id=True, **mark)
    try:
        yield
    finally:
        if handle:  # clear_output would also wipe whatever else the cell has printed
            handle.update({"text/html": ""}, **mark)

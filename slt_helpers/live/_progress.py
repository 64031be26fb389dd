"""A progress bar that leaves nothing behind in the notebook. Use it through `live`."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display

Item = TypeVar("Item")

Report = Callable[[float | None], None]  # takes the fraction that is done, and None at the end

_report: ContextVar[Report | None] = ContextVar("report", default=None)


def progress(items: Collection[Item], label: str = "") -> Iterator[Item]:
    """Loop over `items` under a bar, which goes when the loop ends and is never saved.

    The bar is in the running cell, or beside a figure's button if that started the work.
    Outside Jupyter there is none.
    """
    with _bar(label) as report:
        for done, item in enumerate(items):
            report(done / len(items))
            yield item


@contextmanager
def progress_to(report: Report) -> Iterator[None]:
    """Within this block, `progress` calls `report` and shows no bar of its own.

    A button's work needs this, since its output belongs to no cell.
    """
    token = _report.set(report)
    try:
        yield
    finally:
        report(None)
        _report.reset(token)


def widget_output(widget: widgets.Widget) -> dict[str, object]:
    """Return the data of an output that shows a widget. ipywidgets 7 has no method for this."""
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    return {"application/vnd.jupyter.widget-view+json": view}


@contextmanager
def _bar(label: str) -> Iterator[Report]:
    """Give a function that shows progress, on a new bar unless `progress_to` has named another."""
    report = _report.get()
    if report:
        yield report
        return
    if not hasattr(get_ipython(), "kernel"):
        yield lambda _: None
        return
    bar = widgets.FloatProgress(max=1, description=label, style={"description_width": "initial"})
    mark = {"raw": True, "metadata": {"live_progress": True}}  # the save hook drops these
    handle = display(widget_output(bar), display_id=True, **mark)
    try:
        yield lambda done: setattr(bar, "value", done)
    finally:
        handle.update({"text/html": ""}, **mark)  # clear_output would wipe what the cell printed
        for widget in bar.style, bar.layout, bar:
            widget.close()

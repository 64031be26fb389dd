"""A Matplotlib figure and its update function, kept as layers that a browser can paint."""

import hashlib
import io
import json
import operator
import sys
from bisect import bisect
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from numbers import Integral
from typing import Any, NamedTuple
from weakref import WeakSet

import matplotlib.style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis, YAxis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubFigure
from matplotlib.legend import Legend
from matplotlib.text import Annotation
from PIL import Image

from ._recorder import DPI, UNITS, Pixels, Recorder

Update = Callable[..., Mapping[str, float] | None]


class Layer(NamedTuple):
    """One artist's marks as JSON. Equal layers have equal names, in any figure."""

    name: str
    text: str


class Drawing:
    """A Matplotlib figure that `setup` has drawn on, with a layer recorded for each artist.

    It notices which artists `update` changes, and records only those again.
    """

    def __init__(
        self, setup: Callable[[Figure], Update], size: tuple[float, float], style: Mapping[str, Any]
    ) -> None:
        self._style = dict(style)
        with self._styled():
            self.figure = Figure(figsize=size, dpi=DPI)
            self._update = _set_up(setup, self.figure)
        self.figure.set_dpi(DPI)  # in case setup has changed it
        FigureCanvasAgg(self.figure)
        self.recorder = Recorder(*self.figure.bbox.size)
        self._layers: dict[Artist, Layer | None] = {}
        self._views: dict[Axes, object] = {}  # as they were when the layers were recorded
        self._moving: WeakSet[Artist] = WeakSet()  # the artists that have ever changed
        self._panel_edges: list[float] = []  # where each panel but the first begins

    def run(self, values: Mapping[str, Any]) -> dict[str, float]:
        """Call `update`, and return its numbers."""
        with self._watching():
            numbers = self._update(**values)
        if not isinstance(numbers, Mapping | None):
            raise TypeError(
                f"update returned a {type(numbers).__name__}: it must return a dict of numbers, "
                "or nothing (the artists that changed are found automatically)"
            )
        return {name: _checked_number(name, number) for name, number in (numbers or {}).items()}

    def layers(self) -> list[Layer]:
        """Return the layers of the figure as it is now, from the bottom up."""
        if not self._layers:
            self._lay_out()
        self._forget_changed()
        artists = []
        for _, stack in self._stacks():
            artists += stack
        missing = [artist for artist in artists if artist not in self._layers]
        # Ticks look up their style when they are drawn. Applying a style is slow.
        has_ticks = any(isinstance(artist, Axis | Axes | SubFigure) for artist in missing)
        with self._styled() if has_ticks else nullcontext():
            known = self._layers | {artist: self._record(artist) for artist in missing}
        self._layers = {artist: known[artist] for artist in artists}
        self._mark_clean()
        return [layer for layer in self._layers.values() if layer]

    def picture(self) -> Image.Image:
        """Return the figure as Matplotlib itself draws it."""
        self._forget_changed()  # drawing would hide the changes
        renderer = Pixels(*self.figure.bbox.size, DPI)
        with self._styled():
            self.figure.draw(renderer)
            for artist in self.figure.findobj(Artist.get_animated):  # a full draw skips these
                artist.draw(renderer)
        self._mark_clean()
        size = int(renderer.width), int(renderer.height)
        return Image.frombuffer("RGBX", size, renderer.buffer_rgba(), "raw").convert("RGB")

    def svg(self) -> str:
        """Return the figure as SVG, in which words stay text."""
        self._forget_changed()  # saving would hide the changes
        file = io.StringIO()
        with self._styled(), matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "slt"}):
            self.figure.savefig(file, format="svg", dpi=DPI, metadata={"Date": None})
        return file.getvalue()

    def panel(self, artist: Artist) -> int:
        """Return which column of axes holds an artist. A narrow page stacks these columns."""
        owner = artist.axes if isinstance(artist.axes, Axes) else artist
        box = owner.bbox if isinstance(owner, Axes) else owner.get_window_extent(self.recorder)
        return bisect(self._panel_edges, (box.x0 + box.x1) / 2)

    def _styled(self) -> AbstractContextManager[None]:
        # Hinting fits letters to Matplotlib's pixels, which are not the browser's.
        return matplotlib.style.context(["default", {"text.hinting": "none"}, self._style])

    def _lay_out(self) -> None:
        """Fix the places of the axes for good, so that they never jump, and find the panels."""
        engine = self.figure.get_layout_engine()
        if engine:
            with self._styled():
                engine.execute(self.figure)
            self.figure.set_layout_engine("none")
        spans = sorted((ax.bbox.x0, ax.bbox.x1) for ax in self.figure.axes)
        self._panel_edges = []
        reach = spans[0][1] if spans else 0  # the right edge of the axes so far
        for left, right in spans:
            if left > reach:
                self._panel_edges.append((reach + left) / 2)
            reach = max(reach, right)

    def _record(self, artist: Artist) -> Layer | None:
        """Return an artist's layer, or None if it draws nothing."""
        marks = self.recorder.record(artist)
        if not marks:
            return None
        panel = None if artist is self.figure.patch else self.panel(artist)
        layer: dict[str, Any] = {"panel": panel, "marks": marks}
        if isinstance(artist, YAxis):
            sharing = self._panels_sharing_y_axis(artist.axes)
            if sharing:
                layer["lent"] = sharing
        text = json.dumps(layer, separators=(",", ":"))
        return Layer(hashlib.blake2b(text.encode(), digest_size=6).hexdigest(), text)

    def _panels_sharing_y_axis(self, ax: Axes) -> list[tuple[int, int]]:
        """Return the panels that are read against the y axis of these axes, with their distances.

        When the panels are stacked, each of them gets a copy of that axis.
        """
        panels = []
        for other in self.figure.axes:
            is_beside = other.bbox.x0 > ax.bbox.x1 and _y_scale(other) == _y_scale(ax)
            if is_beside and _has_unlabelled_y_ticks(other) and not _has_unlabelled_y_ticks(ax):
                distance = round(UNITS * (other.bbox.x0 - ax.bbox.x0))
                panels.append((self.panel(other), distance))
        return panels

    def _forget_changed(self) -> None:
        """Drop the layers that are out of date."""
        background = self.figure.patch
        if self.recorder.size != tuple(self.figure.bbox.size):
            self.recorder = Recorder(*self.figure.bbox.size)
            self._views = {}
            self._layers.pop(background, None)
        views = {}
        for ax, stack in self._stacks():
            for artist in self._out_of_date(ax, stack):
                self._layers.pop(artist, None)
            if ax:
                views[ax] = _view(ax)
        if views != self._views:  # An artist may join two axes, so only the background is safe.
            for artist in self._layers.keys() - {background}:
                del self._layers[artist]
        self._views = views

    def _out_of_date(self, ax: Axes | None, stack: list[Artist]) -> list[Artist]:
        """Return the artists of one stack that must be recorded again."""
        changed = [artist for artist in stack if _has_changed(artist)]
        for artist in changed:
            if artist in self._layers and not _is_axis_or_background(artist):
                self._moving.add(artist)
        axis_changed = any(isinstance(artist, Axis) for artist in changed)
        if ax and (axis_changed or self._views.get(ax) != _view(ax)):
            self._place(ax)
            return stack
        if not changed:
            return []
        # These may follow another artist, and so move with no change of their own.
        for artist in stack:
            if artist in self._moving or isinstance(artist, Legend | Annotation):
                changed.append(artist)
        return changed

    def _place(self, ax: Axes) -> None:
        """Place axes and their titles, as Matplotlib does before it draws their contents."""
        if any(ax.get_title(side) for side in ("left", "center", "right")):
            with self._styled():
                ax.get_tightbbox(self.recorder, bbox_extra_artists=[])  # lifts titles over ticks
        else:
            locator: Any = ax.get_axes_locator()
            ax.apply_aspect(locator(ax, self.recorder) if locator else None)

    def _stacks(self) -> Iterator[tuple[Axes | None, list[Artist]]]:
        """Yield each axes with its artists, and None with any other artist, in drawing order."""
        yield None, [self.figure.patch]
        for child in sorted(self.figure.get_children(), key=Artist.get_zorder):
            if child is self.figure.patch or not child.get_visible():
                continue
            if isinstance(child, Axes) and child.name == "rectilinear":
                yield child, _drawn_artists(child)
            else:  # Polar and 3-D axes draw in their own way, so each is a single layer.
                yield None, [child]

    @contextmanager
    def _watching(self) -> Iterator[None]:
        """Notice the changes made in this block.

        Matplotlib marks an artist stale when it is changed, but not always: `PathPatch.set_path`
        and `annotation.xy = ...` do not. So also look for attributes that have been replaced.
        """
        before = [(part, list(vars(part).values())) for part in _parts(self.figure)]
        try:
            yield
        finally:
            for part, attributes in before:
                replaced = map(operator.is_not, attributes, vars(part).values())
                if not part.stale and any(replaced):
                    part.stale = True

    def _mark_clean(self) -> None:
        for part in _parts(self.figure):
            if part.stale:
                part.stale = False


def _pyplot_figures() -> set[int]:
    """Return the numbers of pyplot's open figures, without importing pyplot."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    return set(pyplot.get_fignums()) if pyplot else set()


def _set_up(setup: Callable[[Figure], Update], figure: Figure) -> Update:
    """Call `setup` and return its update function. Raise on the two usual mistakes."""
    before = _pyplot_figures()
    update = setup(figure)
    strays = _pyplot_figures() - before
    if strays and figure.get_children() == [figure.patch]:
        for number in strays:
            sys.modules["matplotlib.pyplot"].close(number)
        raise ValueError(
            "setup drew on a new pyplot figure, and left the one that it was given empty: "
            "write figure.subplots() for plt.subplots(), and ax.plot(...) for plt.plot(...)"
        )
    if not callable(update):
        raise TypeError(f"setup returned {update!r}: it must return the update function")
    return update


def _checked_number(name: str, number: Any) -> float:
    try:
        return int(number) if isinstance(number, Integral) else float(number)
    except (TypeError, ValueError):
        shape = getattr(number, "shape", None)
        what = f"an array of shape {shape}" if shape else repr(number)
        raise TypeError(
            f"update returned {what} for {name!r}: each value in its dict must be one number"
        ) from None


def _drawn_artists(ax: Axes) -> list[Artist]:
    """Return the artists that Matplotlib would draw for these axes, from the bottom up."""
    has_frame = ax.axison and ax.get_frame_on()
    left_out: list[Artist] = [ax.patch]
    if not has_frame:
        left_out += ax.spines.values()
    if not ax.axison:
        left_out += [ax.xaxis, ax.yaxis]
    artists = [artist for artist in ax.get_children() if artist not in left_out]
    artists.sort(key=Artist.get_zorder)
    if has_frame:
        artists.insert(0, ax.patch)  # The background comes first, whatever its zorder.
    return artists


def _y_scale(ax: Axes) -> object:
    return ax.get_ylim(), ax.get_yscale(), ax.bbox.y0, ax.bbox.y1


def _has_unlabelled_y_ticks(ax: Axes) -> bool:
    if len(ax.get_yticks()) == 0:
        return False
    return not any(label.get_text() for label in ax.get_yticklabels())


def _view(ax: Axes) -> object:
    """Return all that the places of the axes' artists depend on."""
    insets = [inset.viewLim.bounds for inset in ax.child_axes]
    scales = ax.get_aspect(), ax.get_xscale(), ax.get_yscale()
    return ax.viewLim.bounds, ax.bbox.bounds, scales, insets


def _is_axis_or_background(artist: Artist) -> bool:
    if isinstance(artist, Axis):
        return True
    return isinstance(artist.axes, Axes) and artist is artist.axes.patch


def _has_changed(artist: Artist) -> bool:
    if isinstance(artist, Axes):  # Axes that are one layer may change their view with no sign.
        return True
    return artist.get_animated() or any(part.stale for part in _parts(artist))


def _parts(artist: Artist) -> list[Artist]:
    """Return an artist and all that it contains, except ticks: listing those lays them out."""
    parts = [artist]
    for part in parts:  # The list grows as the loop goes on.
        if not isinstance(part, Axis):
            parts += part.get_children()
    return parts

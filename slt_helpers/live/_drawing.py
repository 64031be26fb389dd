"""A Matplotlib figure and its update function, kept as layers that a browser can paint."""

import hashlib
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
    """Finds out for itself which artists `update` changes, and records only those again."""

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
        self._views: dict[Axes, object] = {}
        self._moving: WeakSet[Artist] = WeakSet()
        self._edges: list[float] = []  # where each panel but the first begins

    def run(self, values: Mapping[str, Any]) -> dict[str, float]:
        """Call `update`, and return its numbers."""
        with self._watching():
            numbers = self._update(**values)
        if not isinstance(numbers, Mapping | None):
            raise TypeError(
                f"update returned a {type(numbers).__name__}: it must return a dict of numbers, "
                "or nothing (the artists that changed are found automatically)"
            )
        return {name: _number(name, number) for name, number in (numbers or {}).items()}

    def layers(self) -> list[Layer]:
        """The figure as it is now, from the bottom up."""
        if not self._layers:
            self._lay_out()
        self._forget_changed()
        kept = self._layers
        layers = {}
        artists = [artist for _, stack in self._stacks() for artist in stack]
        ticks = any(isinstance(a, Axis | Axes | SubFigure) and a not in kept for a in artists)
        with self._styled() if ticks else nullcontext():  # ticks look up their style when drawn
            for artist in artists:
                layers[artist] = kept[artist] if artist in kept else self._record(artist)
        self._layers = layers
        self._mark_clean()
        return [layer for layer in layers.values() if layer]

    def picture(self) -> Image.Image:
        """The figure as Matplotlib itself draws it."""
        self._forget_changed()  # drawing would hide the changes
        renderer = Pixels(*self.figure.bbox.size, DPI)
        with self._styled():
            self.figure.draw(renderer)
            for artist in self.figure.findobj(Artist.get_animated):  # a full draw skips these
                artist.draw(renderer)
        self._mark_clean()
        size = int(renderer.width), int(renderer.height)
        return Image.frombuffer("RGBX", size, renderer.buffer_rgba(), "raw").convert("RGB")

    def panel(self, artist: Artist) -> int:
        """Which of the figure's columns of axes it is in. A narrow page stacks the columns."""
        owner = artist.axes if isinstance(artist.axes, Axes) else artist
        box = owner.bbox if isinstance(owner, Axes) else owner.get_window_extent(self.recorder)
        return bisect(self._edges, (box.x0 + box.x1) / 2)

    def _styled(self) -> AbstractContextManager[None]:
        # Hinting fits letters to Matplotlib's pixels, which are not the browser's.
        return matplotlib.style.context(["default", {"text.hinting": "none"}, self._style])

    def _lay_out(self) -> None:
        """Once, so that nothing jumps."""
        if engine := self.figure.get_layout_engine():
            with self._styled():
                engine.execute(self.figure)
            self.figure.set_layout_engine("none")
        spans = sorted((ax.bbox.x0, ax.bbox.x1) for ax in self.figure.axes)
        self._edges = []
        reach = spans[0][1] if spans else 0
        for left, right in spans:
            if left > reach:
                self._edges.append((reach + left) / 2)
            reach = max(reach, right)

    def _record(self, artist: Artist) -> Layer | None:
        if not (marks := self.recorder.record(artist)):
            return None
        panel = None if artist is self.figure.patch else self.panel(artist)
        layer: dict[str, Any] = {"panel": panel, "marks": marks}
        if isinstance(artist, YAxis) and (borrowers := self._borrowers(artist.axes)):
            layer["lent"] = borrowers
        text = json.dumps(layer, separators=(",", ":"))
        return Layer(hashlib.blake2b(text.encode(), digest_size=6).hexdigest(), text)

    def _borrowers(self, ax: Axes) -> list[tuple[int, int]]:
        """The panels that are read against the y axis of these axes, and how far off they are.

        When the panels are stacked, each gets a copy of that axis.
        """

        def scale(axes: Axes) -> object:
            return axes.get_ylim(), axes.get_yscale(), axes.bbox.y0, axes.bbox.y1

        def bare(axes: Axes) -> bool:
            return len(axes.get_yticks()) > 0 and not any(
                name.get_text() for name in axes.get_yticklabels()
            )

        return [
            (self.panel(other), round(UNITS * (other.bbox.x0 - ax.bbox.x0)))
            for other in self.figure.axes
            if other.bbox.x0 > ax.bbox.x1 and scale(other) == scale(ax) and bare(other)
            if not bare(ax)
        ]

    def _forget_changed(self) -> None:
        if self.recorder.size != tuple(self.figure.bbox.size):
            self.recorder = Recorder(*self.figure.bbox.size)
            self._views = {}
            self._layers.pop(self.figure.patch, None)
        views = {}
        for ax, stack in self._stacks():
            changed = {artist for artist in stack if _has_changed(artist)}
            self._moving.update(a for a in changed if a in self._layers and not _is_frame(a))
            if ax and (self._views.get(ax) != _view(ax) or any(map(_is_axis, changed))):
                self._place(ax)
                changed = set(stack)
            elif changed:  # these may follow another artist, with no change of their own
                changed |= {a for a in stack if a in self._moving or isinstance(a, _FOLLOWERS)}
            for artist in changed:
                self._layers.pop(artist, None)
            if ax:
                views[ax] = _view(ax)
        if views != self._views:  # an artist may join two axes
            self._layers = {a: layer for a, layer in self._layers.items() if a is self.figure.patch}
        self._views = views

    def _place(self, ax: Axes) -> None:
        """What Matplotlib does before it draws the contents of axes."""
        if any(ax.get_title(side) for side in ("left", "center", "right")):
            with self._styled():
                ax.get_tightbbox(self.recorder, bbox_extra_artists=[])  # lifts titles over ticks
        else:
            locator: Any = ax.get_axes_locator()
            ax.apply_aspect(locator(ax, self.recorder) if locator else None)

    def _stacks(self) -> Iterator[tuple[Axes | None, list[Artist]]]:
        """Each axes with its artists, and the figure's other artists, in the order of drawing."""
        yield None, [self.figure.patch]
        for child in sorted(self.figure.get_children(), key=Artist.get_zorder):
            if child is self.figure.patch or not child.get_visible():
                continue
            if not (isinstance(child, Axes) and child.name == "rectilinear"):
                yield None, [child]  # polar and 3-D axes draw in their own way, so they move whole
                continue
            framed = child.axison and child.get_frame_on()
            hidden: list[Artist] = [child.patch]
            hidden += [] if framed else child.spines.values()
            hidden += [] if child.axison else [child.xaxis, child.yaxis]
            shown = [artist for artist in child.get_children() if artist not in hidden]
            yield child, [child.patch] * framed + sorted(shown, key=Artist.get_zorder)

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
                if not part.stale and any(map(operator.is_not, attributes, vars(part).values())):
                    part.stale = True

    def _mark_clean(self) -> None:
        for part in _parts(self.figure):
            if part.stale:
                part.stale = False


_FOLLOWERS = (Legend, Annotation)


def _set_up(setup: Callable[[Figure], Update], figure: Figure) -> Update:
    def pyplot_figures() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums()) if pyplot else set()

    before = pyplot_figures()
    update = setup(figure)
    if (strays := pyplot_figures() - before) and figure.get_children() == [figure.patch]:
        for number in strays:
            sys.modules["matplotlib.pyplot"].close(number)
        raise ValueError(
            "setup drew on a new pyplot figure, and left the one that it was given empty: "
            "write figure.subplots() for plt.subplots(), and ax.plot(...) for plt.plot(...)"
        )
    if not callable(update):
        raise TypeError(f"setup returned {update!r}: it must return the update function")
    return update


def _number(name: str, number: Any) -> float:
    try:
        return int(number) if isinstance(number, Integral) else float(number)
    except (TypeError, ValueError):
        shape = getattr(number, "shape", None)
        what = f"an array of shape {shape}" if shape else repr(number)
        raise TypeError(
            f"update returned {what} for {name!r}: each value in its dict must be one number"
        ) from None


def _view(ax: Axes) -> object:
    """All that the places of the axes' artists depend on."""
    insets = [inset.viewLim.bounds for inset in ax.child_axes]
    scales = ax.get_aspect(), ax.get_xscale(), ax.get_yscale()
    return ax.viewLim.bounds, ax.bbox.bounds, scales, insets


def _is_axis(artist: Artist) -> bool:
    return isinstance(artist, Axis)


def _is_frame(artist: Artist) -> bool:
    return _is_axis(artist) or (isinstance(artist.axes, Axes) and artist is artist.axes.patch)


def _has_changed(artist: Artist) -> bool:
    # Axes that are drawn whole do not tell us about their view, so assume that it has.
    whole = isinstance(artist, Axes)
    return whole or artist.get_animated() or any(part.stale for part in _parts(artist))


def _parts(artist: Artist) -> Iterator[Artist]:
    """An artist and all it contains, except ticks: merely listing those lays them out."""
    yield artist
    if not isinstance(artist, Axis):
        for child in artist.get_children():
            yield from _parts(child)

"""Redraw only what moves in a Matplotlib figure, over a cached picture of the rest."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakSet

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from PIL import Image


class Blitter:
    """Finds out for itself which artists move.

    An artist that has changed once is drawn whenever anything in its axes changes, together
    with all that lies above it there, so a frame equals a full redraw. A change
    to the axes themselves (limits, ticks, labels) costs a new background.
    """

    def __init__(self, figure: Figure) -> None:
        self._figure, self._canvas = figure, FigureCanvasAgg(figure)
        self._moving: WeakSet[Artist] = WeakSet()
        self._background: Any = None  # pixels, without any moving artist
        self._backdrop: Any = None  # the same, with the moving artists that are now at rest
        self._resting: list[Artist] | None = None
        self._scene: object = None
        self._mark_clean()

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Notice the changes made in this block.

        Matplotlib marks an artist stale when it is changed, but not always: `PathPatch.set_path`
        and `annotation.xy = ...` do not. So also look for attributes that have been replaced.
        """
        before = [(part, list(vars(part).values())) for part in _parts(self._figure)]
        try:
            yield
        finally:
            for part, attributes in before:
                if not part.stale and any(map(operator.is_not, attributes, vars(part).values())):
                    part.stale = True

    def draw(self) -> Image.Image:
        """The figure as it is now. The image shares its pixels with the next one drawn."""
        still, resting, active = self._sort_artists()
        if self._scene != self._describe(still):
            self._draw_background(resting + active)
            self._scene, self._resting = self._describe(still), None
        if resting != self._resting:
            self._paint(resting, over=self._background)
            self._backdrop, self._resting = self._canvas.copy_from_bbox(self._figure.bbox), resting
        self._paint(active, over=self._backdrop)
        self._mark_clean()
        size = self._canvas.get_width_height()
        return Image.frombuffer("RGBX", size, self._canvas.buffer_rgba(), "raw", "RGBX", 0, 1)

    def _paint(self, artists: list[Artist], over: Any) -> None:
        self._canvas.restore_region(over)
        for artist in artists:
            artist.draw(self._canvas.get_renderer())

    def _sort_artists(self) -> tuple[list[Artist], list[Artist], list[Artist]]:
        """The background's artists, the moving ones of unchanged axes, and the rest."""
        still: list[Artist] = []
        resting: list[Artist] = []
        active: list[Artist] = []
        for stack in self._stacks():
            moving: list[Artist] = []
            changed = False
            for artist in stack:
                if isinstance(artist, Axis) or artist is self._figure.patch:
                    if artist.stale:
                        self._scene = None
                elif _has_changed(artist):
                    self._moving.add(artist)
                    changed = True
                (moving if moving or artist in self._moving else still).append(artist)
            (active if changed else resting).extend(moving)
        return still, resting, active

    def _stacks(self) -> Iterator[list[Artist]]:
        """Groups of artists that may cover one another, each from the bottom up."""
        for child in sorted(self._figure.get_children(), key=Artist.get_zorder):
            if not (isinstance(child, Axes) and child.name == "rectilinear"):
                yield [child]  # polar and 3-D axes draw in their own way, so they move whole
            elif child.get_visible():
                hidden: list[Artist] = [child.patch]
                if not (child.axison and child.get_frame_on()):
                    hidden += child.spines.values()
                if not child.axison:
                    hidden += [child.xaxis, child.yaxis]
                shown = [artist for artist in child.get_children() if artist not in hidden]
                yield sorted(shown, key=Artist.get_zorder)

    def _describe(self, still: list[Artist]) -> object:
        """All that the background depends on."""
        views = [
            (ax.viewLim.bounds, ax.bbox.bounds, ax.get_facecolor(), ax.get_aspect())
            for ax in self._figure.axes
        ]
        return still, views, self._figure.bbox.bounds

    def _draw_background(self, moving: list[Artist]) -> None:
        # A full draw skips animated artists, except for images.
        images = [a for a in moving if isinstance(a, AxesImage) and a.get_visible()]
        try:
            _hide(moving, images, True)
            self._canvas.draw()
        finally:
            _hide(moving, images, False)
        self._figure.set_layout_engine("none")  # laid out once, so that nothing jumps
        self._background = self._canvas.copy_from_bbox(self._figure.bbox)

    def _mark_clean(self) -> None:
        for part in _parts(self._figure):
            part.stale = False


def _has_changed(artist: Artist) -> bool:
    # Axes that are drawn whole do not tell us about their view, so assume that it has.
    whole = isinstance(artist, Axes)
    return whole or artist.get_animated() or any(part.stale for part in _parts(artist))


def _hide(artists: list[Artist], images: list[AxesImage], hidden: bool) -> None:
    for artist in artists:
        artist.set_animated(hidden)
    for image in images:
        image.set_visible(not hidden)


def _parts(artist: Artist) -> Iterator[Artist]:
    """An artist and all it contains, except ticks: merely listing those lays them out."""
    yield artist
    if not isinstance(artist, Axis):
        for child in artist.get_children():
            yield from _parts(child)

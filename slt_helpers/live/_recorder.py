"""A Matplotlib renderer that writes down what it is asked to draw, for a browser to paint.

An artist becomes a list of marks, which `_browser/marks.js` reads. Lengths are whole numbers of
units, 800 to the inch, measured from the figure's top left corner. A mark is one of:

    shapes, at, fill, stroke, width   outlines, each moved to a place and painted. The five lists
                                      repeat as far as the longer of the first two.
    text, size, x, y, angle, fill     a line in the font that the browser is sent
    image, matrix                     a PNG, and the map from the unit square to its place

Any mark may have a clip: a `box`, a `within` shape, or both. A shape is a letter for each vertex,
and the steps from one vertex to the next.
"""

import base64
import io
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Transform
from PIL import Image

Mark = dict[str, Any]

DPI = 200
UNITS = 4  # to a pixel
# The characters of _browser/font.woff2, which is cut from Matplotlib's DejaVu Sans.
IN_THE_FONT = " -~°-³·¹½×éŷΑ-ΡΣ-ω–—‖’…⁰⁴-⁻₀-₉←→−√∞≈≤≥■□▲▼◆○●"

_PLAIN = re.compile(f"[{IN_THE_FONT}]*")
_PATH_CODES = [Path.MOVETO, Path.LINETO, Path.CURVE3, Path.CURVE4, Path.CLOSEPOLY]
_LETTERS = bytes.maketrans(bytes(_PATH_CODES), b"MLQCZ")
_FARTHEST = 1e8  # units. A place that is farther from the figure is moved in to this.
_MARKER_MARGIN = 200  # pixels. A marker that is farther outside the figure is left out.

# Past these limits, an artist is quicker to send as an image.
_MOST_SHAPES = 3000
_MOST_MARKERS = 20_000
_MOST_VERTICES = 40_000


class _NeedsPixels(Exception):
    """The browser cannot paint this artist as Matplotlib would, or not as fast."""


class Recorder(RendererBase):
    """Takes the figure's size in pixels. Matplotlib calls the `draw_` methods."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.size = width, height
        self._to_units = Affine2D().translate(0, -height).scale(UNITS, -UNITS)
        self._marks: list[Mark] = []

    def record(self, artist: Artist) -> list[Mark]:
        """Return the marks that an artist draws."""
        self._marks = []
        try:
            artist.draw(self)
        except _NeedsPixels:
            self._marks = []
            self._draw_pixels(artist)
        return self._marks

    def place(self, pixels: Any) -> Any:
        """Convert Matplotlib's display coordinates to units."""
        return _whole_units(self._to_units.transform(pixels))

    def pixels(self, units: Any) -> Any:
        """Convert units to Matplotlib's display coordinates."""
        return self._to_units.inverted().transform(units)

    def draw_path(self, gc: Any, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        width, height = self.size
        # Only a line may be clipped or simplified. An outline would then enclose another region.
        is_line = rgbFace is None
        path = path.cleaned(
            transform,
            remove_nans=True,
            clip=(0, 0, width, height) if is_line else None,
            simplify=is_line and path.should_simplify,
            curves=True,
        )
        if len(path) > 2:  # the last vertex only says "stop"
            self._add(gc, _paint(gc, rgbFace), shapes=self._shapes([path], self._to_units))

    def draw_markers(
        self,
        gc: Any,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        at = trans.transform(path.vertices)
        is_near = (at > -_MARKER_MARGIN) & (at < np.add(self.size, _MARKER_MARGIN))
        at = at[is_near.all(axis=1)]
        if len(at) and len(marker_path):
            shapes = self._shapes([marker_path], marker_trans + Affine2D().scale(UNITS, -UNITS))
            self._add(gc, _paint(gc, rgbFace), shapes=shapes, at=self.place(at).ravel().tolist())

    def draw_path_collection(  # type: ignore[override]  # its arguments vary with the version
        self,
        gc: Any,
        master: Transform,
        paths: Sequence[Path],
        transforms: Any,
        offsets: Any,
        offset_trans: Transform,
        faces: Any,
        edges: Any,
        widths: Any,
        dashes: Any,
        *_: Any,
        **__: Any,
    ) -> None:
        at = offset_trans.transform(np.ma.filled(offsets, np.nan).reshape(-1, 2))
        count = max(len(paths), len(transforms))
        if max(count, len(at)) > _MOST_SHAPES or not np.isfinite(at).all():
            raise _NeedsPixels
        if any(dash != dashes[0] for dash in dashes):
            raise _NeedsPixels
        if not len(paths):
            return
        if len(transforms):
            paths = [
                paths[i % len(paths)].transformed(Affine2D(transforms[i % len(transforms)]))
                for i in range(count)
            ]
        dash_offset, dash_lengths = dashes[0] if len(dashes) else (0, None)
        paint = {
            "fill": _colours(faces),
            "stroke": _colours(edges),
            "width": _lengths(widths),
            **_pen(gc, dash_offset, dash_lengths),
        }
        shapes = self._shapes(paths, master + Affine2D().scale(UNITS, -UNITS))
        places = self.place(at if len(at) else [0, 0])
        self._add(gc, paint, shapes=shapes, at=places.ravel().tolist())

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if not s.strip():
            return
        size = self.points_to_pixels(prop.get_size_in_points())
        fill = _colours([gc.get_rgb()])
        if not ismath and _PLAIN.fullmatch(s) and findfont(prop).endswith("DejaVuSans.ttf"):
            x, y = self.place([x, y]).tolist()
            self._add(gc, {"fill": fill}, text=s, size=round(UNITS * size), x=x, y=y, angle=angle)
            return
        outline = _outline(s, prop.copy(), ismath)  # The browser lacks the font: send the shapes.
        if len(outline):
            placed = Affine2D().scale(size / text_to_path.FONT_SCALE).rotate_deg(angle)
            shapes = self._shapes([outline], placed.translate(x, y) + self._to_units)
            self._add(gc, {"fill": fill}, shapes=shapes)

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        rows, columns = im.shape[:2]
        if transform is None:
            transform = Affine2D().scale(columns, rows)
        png = io.BytesIO()
        Image.fromarray(np.ascontiguousarray(im)).save(png, "png", compress_level=1)
        placed = transform + Affine2D().translate(x, y) + self._to_units
        matrix = placed.get_matrix()[:2].T.ravel().round().tolist()
        self._add(gc, {}, image=base64.b64encode(png.getvalue()).decode(), matrix=matrix)

    def _needs_pixels(self, *_: Any, **__: Any) -> None:
        raise _NeedsPixels

    draw_quad_mesh = draw_gouraud_triangles = draw_tex = start_filter = _needs_pixels

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measure_text(s, prop.copy(), ismath)

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.size

    def points_to_pixels(self, points: Any) -> Any:
        return points * DPI / 72

    def flipy(self) -> bool:
        return False

    def option_scale_image(self) -> bool:
        return True  # so that an image with interpolation="none" is sent at its own size

    def _draw_pixels(self, artist: Artist) -> None:
        """Have Matplotlib paint an artist, and record the result as an image."""
        agg = Pixels(*self.size, DPI)
        artist.draw(agg)
        whole = Image.fromarray(np.asarray(agg.buffer_rgba()))
        box = whole.getbbox()
        if box:
            left, _, _, bottom = box
            upwards = np.asarray(whole.crop(box))[::-1]
            self.draw_image(self.new_gc(), left, whole.height - bottom, upwards)

    def _shapes(self, paths: Sequence[Any], transform: Transform) -> list[tuple[str, list[int]]]:
        """Return a shape for each path: its letters, then its first vertex and its steps.

        The paths are converted together, since a collection may have thousands of short ones.
        """
        letters = [_letters(path) for path in paths]
        used = [path.vertices[: len(word)] for path, word in zip(paths, letters, strict=True)]
        vertices = transform.transform(np.concatenate(used))
        closes = np.frombuffer("".join(letters).encode(), np.uint8) == ord("Z")
        vertices[closes] = 0  # Matplotlib ignores these vertices, and they may be NaN.
        if len(vertices) > _MOST_VERTICES or not np.isfinite(vertices).all():
            raise _NeedsPixels
        places = _whole_units(vertices)
        steps = np.diff(places, axis=0, prepend=0).ravel().tolist()  # x and y in turn
        shapes = []
        start = 0
        for word in letters:
            stop = start + len(word)
            first = places[start : start + 1].ravel().tolist()
            shapes.append((word, first + steps[2 * (start + 1) : 2 * stop]))
            start = stop
        return shapes

    def _add(self, gc: GraphicsContextBase, paint: Mark, **mark: Any) -> None:
        """Record a mark, with its colours and with the clip that `gc` has."""
        too_many = len(mark.get("at", [])) > 2 * _MOST_MARKERS
        if too_many or gc.get_hatch() or gc.get_sketch_params():
            raise _NeedsPixels
        box = gc.get_clip_rectangle()
        if box is not None:
            mark["box"] = self.place(np.floor(box.get_points() + 0.5)).ravel().tolist()
        path, transform = gc.get_clip_path()
        if path is not None and transform is not None:
            (mark["within"],) = self._shapes([path], transform + self._to_units)
        self._marks.append(mark | paint)


class Pixels(RendererAgg):
    """Matplotlib's own renderer, but sharing the recorder's caches of text: formulas are slow."""

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measure_text(s, prop.copy(), ismath)

    def draw_mathtext(self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float) -> None:
        size = self.points_to_pixels(prop.get_size_in_points()) / text_to_path.FONT_SCALE
        placed = Affine2D().scale(size).rotate_deg(angle).translate(x, self.height - y)
        gc.set_linewidth(0)
        gc.set_snap(False)
        self.draw_path(gc, _outline(s, prop.copy(), True), placed, gc.get_rgb())


def _whole_units(places: Any) -> Any:
    return np.clip(places, -_FARTHEST, _FARTHEST).round().astype(int)


def _letters(path: Path) -> str:
    """Return a letter for each vertex of a path, as in SVG, up to any code that says "stop"."""
    if len(path) == 0:
        return ""
    if path.codes is None:
        return "M" + "L" * (len(path) - 1)
    codes, _, _ = np.asarray(path.codes).tobytes().partition(bytes([Path.STOP]))
    return codes.translate(_LETTERS).decode()


def _paint(gc: Any, face: Any) -> Mark:
    """Return the entries of a mark that say how a shape is filled and outlined."""
    paint: Mark = {}
    if face is not None:
        own_alpha = len(face) == 4 and not gc.get_forced_alpha()
        alpha = face[3] if own_alpha else gc.get_alpha()
        paint["fill"] = _colours([(*face[:3], alpha)])
    if gc.get_linewidth():
        paint |= {"stroke": _colours([gc.get_rgb()]), "width": _lengths([gc.get_linewidth()])}
        paint |= _pen(gc, *gc.get_dashes())
    return paint


def _pen(gc: Any, offset: float, dashes: Any) -> Mark:
    """Return the entries of a mark for a line's ends, corners and dashes."""
    pen = {"cap": gc.get_capstyle().replace("projecting", "square"), "join": gc.get_joinstyle()}
    if dashes is not None:
        pen["dash"] = _lengths([offset or 0, *dashes])
    return pen


def _lengths(points: Any) -> list[float]:
    """Convert lengths from typographic points to units."""
    return [round(float(length) * UNITS * DPI / 72, 1) for length in points]


def _colours(rgba: Any) -> list[str]:
    """Return each colour as eight hexadecimal digits."""
    digits = (np.asarray(rgba, float) * 255).round().astype(np.uint8).tobytes().hex()
    return [digits[i : i + 8] for i in range(0, len(digits), 8)]


@lru_cache(maxsize=256)
def _outline(text: str, font: FontProperties, ismath: bool) -> Path:
    """Return the outline of a text's letters, at the size `text_to_path.FONT_SCALE`."""
    vertices, codes = text_to_path.get_text_path(font, text, ismath=ismath)
    return Path(np.reshape(vertices, (-1, 2)), codes)


@lru_cache(maxsize=1024)
def _measure_text(text: str, font: FontProperties, ismath: Any) -> Any:
    """Return a text's width, height and descent, in pixels."""
    return np.multiply(text_to_path.get_text_width_height_descent(text, font, ismath), DPI / 72)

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
_LETTERS = bytes.maketrans(bytes([1, 2, 3, 4, 79]), b"MLQCZ")
_MOST_SHAPES = 3000
_MOST_MARKERS = 20_000
_MOST_VERTICES = 40_000  # or pixels are quicker


class _NeedsPixels(Exception):
    """The browser cannot paint this artist as Matplotlib would, or not as fast."""


class Recorder(RendererBase):
    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.size = width, height
        self._flip = Affine2D().translate(0, -height).scale(UNITS, -UNITS)
        self._marks: list[Mark] = []

    def record(self, artist: Artist) -> list[Mark]:
        self._marks = []
        try:
            artist.draw(self)
        except _NeedsPixels:
            self._marks = []
            self._draw_pixels(artist)
        return self._marks

    def place(self, pixels: Any) -> Any:
        """From Matplotlib's display coordinates to units."""
        return np.clip(self._flip.transform(pixels), -1e8, 1e8).round().astype(int)

    def pixels(self, units: Any) -> Any:
        return self._flip.inverted().transform(units)

    def draw_path(self, gc: Any, path: Path, transform: Transform, rgbFace: Any = None) -> None:
        width, height = self.size
        line = rgbFace is None  # cutting or thinning an outline would change what it encloses
        path = path.cleaned(
            transform,
            remove_nans=True,
            clip=(0, 0, width, height) if line else None,
            simplify=line and path.should_simplify,
            curves=True,
        )
        if len(path) > 2:  # the last vertex only says "stop"
            self._add(gc, _paint(gc, rgbFace), shapes=self._shapes([path], self._flip))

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
        at = at[((at > -200) & (at < np.add(self.size, 200))).all(axis=1)]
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
        paint = {
            "fill": _colours(faces),
            "stroke": _colours(edges),
            "width": _lengths(widths),
            **_pen(gc, *(dashes[0] if len(dashes) else (0, None))),
        }
        shapes = self._shapes(paths, master + Affine2D().scale(UNITS, -UNITS))
        self._add(
            gc, paint, shapes=shapes, at=self.place(at if len(at) else [0, 0]).ravel().tolist()
        )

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
        elif len(outline := _outline(s, prop.copy(), ismath)):
            placed = Affine2D().scale(size / text_to_path.FONT_SCALE).rotate_deg(angle)
            shapes = self._shapes([outline], placed.translate(x, y) + self._flip)
            self._add(gc, {"fill": fill}, shapes=shapes)

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        rows, columns = im.shape[:2]
        if transform is None:
            transform = Affine2D().scale(columns, rows)
        png = io.BytesIO()
        Image.fromarray(np.ascontiguousarray(im)).save(png, "png", compress_level=1)
        placed = transform + Affine2D().translate(x, y) + self._flip
        matrix = placed.get_matrix()[:2].T.ravel().round().tolist()
        self._add(gc, {}, image=base64.b64encode(png.getvalue()).decode(), matrix=matrix)

    def _needs_pixels(self, *_: Any, **__: Any) -> None:
        raise _NeedsPixels

    draw_quad_mesh = draw_gouraud_triangles = draw_tex = start_filter = _needs_pixels

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measured(s, prop.copy(), ismath)

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.size

    def points_to_pixels(self, points: Any) -> Any:
        return points * DPI / 72

    def flipy(self) -> bool:
        return False

    def option_scale_image(self) -> bool:
        return True  # so that an image with interpolation="none" is sent at its own size

    def _draw_pixels(self, artist: Artist) -> None:
        agg = Pixels(*self.size, DPI)
        artist.draw(agg)
        whole = Image.fromarray(np.asarray(agg.buffer_rgba()))
        if box := whole.getbbox():
            left, _, _, bottom = box
            upwards = np.asarray(whole.crop(box))[::-1]
            self.draw_image(self.new_gc(), left, whole.height - bottom, upwards)

    def _shapes(self, paths: Sequence[Any], transform: Transform) -> list[tuple[str, list[int]]]:
        letters = [_letters(path) for path in paths]
        vertices = np.concatenate(
            [p.vertices[: len(n)] for p, n in zip(paths, letters, strict=True)]
        )
        vertices = transform.transform(vertices)
        vertices[np.frombuffer("".join(letters).encode(), np.uint8) == ord("Z")] = 0
        if len(vertices) > _MOST_VERTICES or not np.isfinite(vertices).all():
            raise _NeedsPixels
        shapes = []
        start = 0
        places = np.clip(vertices, -1e8, 1e8).round().astype(int)
        steps = np.diff(places, axis=0, prepend=0).ravel().tolist()
        for word in letters:
            stop = start + len(word)
            first = places[start : start + 1].ravel().tolist()
            shapes.append((word, first + steps[2 * start + 2 : 2 * stop]))
            start = stop
        return shapes

    def _add(self, gc: GraphicsContextBase, paint: Mark, **mark: Any) -> None:
        too_many = len(mark.get("at", [])) > 2 * _MOST_MARKERS
        if too_many or gc.get_hatch() or gc.get_sketch_params():
            raise _NeedsPixels
        if (box := gc.get_clip_rectangle()) is not None:
            mark["box"] = self.place(np.floor(box.get_points() + 0.5)).ravel().tolist()
        path, transform = gc.get_clip_path()
        if path is not None and transform is not None:
            (mark["within"],) = self._shapes([path], transform + self._flip)
        self._marks.append(mark | paint)


class Pixels(RendererAgg):
    """Matplotlib's own renderer. It reuses the recorder's work on formulas, which is slow."""

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measured(s, prop.copy(), ismath)

    def draw_mathtext(self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float) -> None:
        size = self.points_to_pixels(prop.get_size_in_points()) / text_to_path.FONT_SCALE
        placed = Affine2D().scale(size).rotate_deg(angle).translate(x, self.height - y)
        gc.set_linewidth(0)
        gc.set_snap(False)
        self.draw_path(gc, _outline(s, prop.copy(), True), placed, gc.get_rgb())


def _letters(path: Path) -> str:
    if path.codes is None:
        return ("M" + "L" * len(path))[: len(path)]
    return np.asarray(path.codes).tobytes().partition(b"\0")[0].translate(_LETTERS).decode()


def _paint(gc: Any, face: Any) -> Mark:
    paint: Mark = {}
    if face is not None:
        own_alpha = len(face) == 4 and not gc.get_forced_alpha()
        paint["fill"] = _colours([(*face[:3], face[3] if own_alpha else gc.get_alpha())])
    if gc.get_linewidth():
        paint |= {"stroke": _colours([gc.get_rgb()]), "width": _lengths([gc.get_linewidth()])}
        paint |= _pen(gc, *gc.get_dashes())
    return paint


def _pen(gc: Any, offset: float, dashes: Any) -> Mark:
    pen = {"cap": gc.get_capstyle().replace("projecting", "square"), "join": gc.get_joinstyle()}
    return pen if dashes is None else pen | {"dash": _lengths([offset or 0, *dashes])}


def _lengths(points: Any) -> list[float]:
    return [round(float(length) * UNITS * DPI / 72, 1) for length in points]


def _colours(rgba: Any) -> list[str]:
    digits = (np.asarray(rgba, float) * 255).round().astype(np.uint8).tobytes().hex()
    return [digits[i : i + 8] for i in range(0, len(digits), 8)]


@lru_cache(maxsize=256)
def _outline(text: str, font: FontProperties, ismath: bool) -> Path:
    vertices, codes = text_to_path.get_text_path(font, text, ismath=ismath)
    return Path(np.reshape(vertices, (-1, 2)), codes)


@lru_cache(maxsize=1024)
def _measured(text: str, font: FontProperties, ismath: Any) -> Any:
    return np.multiply(text_to_path.get_text_width_height_descent(text, font, ismath), DPI / 72)

"""The map of the plane that the classifiers are drawn on."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.colors import same_color
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from ... import datasets, losses, neighbors
from ..._input.checks import Floats, Ints
from ..._input.sentences import shortened, told_apart
from ..style import BLUE, GREEN, GREY, INK, ORANGE, PALE_BLUE, PALE_ORANGE, RED
from .parts import line, panel

_FOCUS_RADIUS = 1.5  # Beyond this distance from its focus, a grid's points thin out.

NOWHERE = Path(np.empty((0, 2)))  # an empty path
SIGNS = "label −1", "label +1"  # the names of the two classes in Part IV
CLASS_LOOKS = [  # the colour of a class's points, that of its region, and its marker
    (BLUE, PALE_BLUE, "o"),
    (ORANGE, PALE_ORANGE, "^"),
    (GREEN, "#d7f0e3", "s"),
    (RED, "#fadcdc", "D"),
    (GREY, "#e6e6e6", "v"),
    ("#8c564b", "#e8d9cf", "P"),
    ("#d4479c", "#fbdff1", "X"),
    ("#7c8500", "#f1f3c4", "*"),
    ("#0e9aa7", "#cff3f6", "<"),
    ("#3b2fa0", "#dedbf7", ">"),
]


@dataclass(frozen=True)
class Grid:
    """A rectangle of the plane, and the points at which a fit is evaluated to be drawn.

    The points are densest around the `focus`, if there is one. Put it where the data are.
    """

    x1: tuple[float, float]
    x2: tuple[float, float]
    focus: tuple[float, float] | None = None
    shape: tuple[int, int] = (130, 150)

    @cached_property
    def mesh(self) -> tuple[Floats, ...]:
        """The two coordinates of the points, each as an array of the grid's shape."""
        rows, columns = self.shape
        if self.focus is None:
            across = np.linspace(*self.x1, columns)
            up = np.linspace(*self.x2, rows)
        else:
            across = _spaced_around(self.focus[0], self.x1, columns)
            up = _spaced_around(self.focus[1], self.x2, rows)
        return tuple(np.meshgrid(across, up))

    @cached_property
    def points(self) -> Floats:
        """The points, one in each row."""
        return np.column_stack([coordinate.ravel() for coordinate in self.mesh])

    def above(self, values: Floats, level: float) -> Path:
        """Return the outline of the region where the values, one a point, exceed the level."""
        # A contour at exactly the level would be drawn around tied votes, which are class 0.
        x1, x2 = self.mesh
        generator = contour_generator(
            x1, x2, values.reshape(self.shape), fill_type="ChunkCombinedCode"
        )
        contours: Any = generator.filled(level + 1e-6, np.inf)
        (vertices,), (codes,) = contours
        return NOWHERE if vertices is None else Path(vertices, codes)


def _spaced_around(focus: float, ends: tuple[float, float], count: int) -> Floats:
    """Return `count` numbers from one end to the other, closest together at the focus."""
    low, high = np.arcsinh((np.array(ends) - focus) / _FOCUS_RADIUS)
    return focus + _FOCUS_RADIUS * np.sinh(np.linspace(low, high, count))


PLANE = Grid((-3.2, 4.85), (-2.55, 3.8), focus=(0.8, 0.9))  # holds 99.97% of the mixture
PLANE_METRICS = ("euclidean", "mahalanobis", "manhattan", "max")

TEST_SIZE = 10_000
TEST_SEED = 1000  # a seed that no training sample uses

sample = lru_cache(maxsize=8)(datasets.esl_mixture)


@lru_cache(maxsize=1)
def _joint() -> Floats:
    """Return the mixture's probability of each cell of PLANE (a row) with each class (a column)."""
    area = np.gradient(PLANE.mesh[0], axis=1) * np.gradient(PLANE.mesh[1], axis=0)
    mass = sample().mixture.joint_density(PLANE.points) * area.reshape(-1, 1)
    return mass / mass.sum()


def risk_on_plane(fit: Floats, threshold: float = 0.5) -> float:
    """Return the risk of a fit that is given at PLANE's points, within 0.002 of `Mixture.risk`."""
    return losses.risk(_joint(), fit > threshold)


def knn_on_plane(k: int, N: int = 200, seed: int = 0, metric: str = "euclidean") -> Floats:
    """Return the k-NN average at PLANE's points. For the same sample, another k is a look-up."""
    # Ranking the whole sample is slow. While k is small, only the nearest few points are ranked.
    few = 75 if N > 200 else 30
    most = min(few, N) if k <= few else N
    column = _each_k_on_plane(most, N, seed, metric)[:, k - 1]
    return np.ascontiguousarray(column)  # It is read several times, and a copy is faster to read.


@lru_cache(maxsize=2)  # The figures share this, so running a cell again adds no table.
def _each_k_on_plane(most: int, N: int, seed: int, metric: str) -> Floats:
    data = sample(N, seed)
    model = neighbors.KNN(most, metric).fit(data.X, data.y)
    # NumPy compares float32 with a threshold in float32, so a tied vote is still a tie.
    return model.predict_each_k(PLANE.points, dtype=np.float32)


@lru_cache(maxsize=2)
def knn_at_training_points(N: int = 200, seed: int = 0, metric: str = "euclidean") -> Floats:
    """Return the k-NN average at the sample's own points, with a column for each k."""
    data = sample(N, seed)
    return neighbors.KNN(N, metric).fit(data.X, data.y).predict_each_k(data.X)


def limits_around(points: Floats) -> list[tuple[float, float]]:
    """Return, for each column, limits that leave a margin around its values."""
    low = points.min(axis=0)
    high = points.max(axis=0)
    margin = np.where(high > low, (high - low) / 12, np.maximum(1, np.abs(high) / 100))
    return list(zip(low - margin, high + margin, strict=True))


def name_axes(ax: Axes, names: Sequence[object]) -> None:
    """Prepare the axes for a user's own columns, whose names and units may be anything."""
    ax.locator_params(nbins=4)
    ax.ticklabel_format(scilimits=(-2, 6))
    for axis, name in zip((ax.xaxis, ax.yaxis), names, strict=False):
        axis.set_label_text(shortened(name, 26), parse_math=False)


class ClassMap:
    """Labelled points over the regions of a classifier.

    `boundary` is the colour of the regions' outlines. With several `layers`, each class's points
    are split into that many groups, drawn in turn with the other classes' groups. In a dense
    sample the class that is drawn last would otherwise hide the others.
    """

    def __init__(
        self, ax: Axes, grid: Grid = PLANE, boundary: str = INK, layers: int = 1, classes: int = 2
    ) -> None:
        self.ax = ax
        self._grid = grid
        self._classes = classes
        self._layer_count = layers
        # The view stops just short of the grid, which hides the outline along the grid's edge.
        ax.set_xlim(_slightly_inside(*grid.x1))
        ax.set_ylim(_slightly_inside(*grid.x2))
        ax.set(xlabel="$x_1$", ylabel="$x_2$", facecolor=PALE_BLUE)
        ax.spines[:].set_visible(True)
        self._regions = [
            self.outline(fc=pale, ec=boundary, lw=1.6, joinstyle="round")
            for _, pale, _ in CLASS_LOOKS[1:classes]
        ]
        self.region = self._regions[0]
        self._markers = []  # a line of markers for each class, in each layer
        for _ in range(layers):
            for g, (colour, _, shape) in enumerate(CLASS_LOOKS[:classes]):
                markers = line(ax, shape, color=colour, markeredgewidth=0.4)
                if g == 0:  # Class 0 is drawn as rings.
                    markers.set(markerfacecolor="none", markeredgewidth=1.3)
                self._markers.append(markers)

    def key(self, names: Sequence[str]) -> None:
        """Name up to ten classes, in at most two lines below the map."""
        columns = len(names) if len(names) <= 3 else math.ceil(len(names) / 2)
        names = told_apart(names, 42 // columns - 4)
        key = self.ax.legend(
            self._markers[: len(names)],
            [" "] * len(names),
            ncols=columns,
            loc="upper center",
            bbox_to_anchor=(0.42, -0.17),
            fontsize=12,
            handlelength=0.8,
            labelspacing=0.1,
        )
        for marker, text, name in zip(key.legend_handles, key.get_texts(), names, strict=True):
            marker.set(markersize=8)  # type: ignore[union-attr]
            text.set(text=name, parse_math=False)

    def legend(self, names: tuple[str, str] = ("class 0", "class 1")) -> Self:
        """Say what the two markers mean, in the strip below the map."""
        at = self.ax.get_position()
        corners: list[tuple[float, Any]] = [(at.x0, "lower left"), (at.x1, "lower right")]
        for marker, name, (x, corner) in zip(self._markers[:2], names, corners, strict=True):
            legend = self.ax.figure.legend(
                [marker], [" "], loc=corner, bbox_to_anchor=(x, 0.012), borderpad=0, borderaxespad=0
            )
            legend.legend_handles[0].set(markersize=8)  # type: ignore[union-attr]
            legend.get_texts()[0].set(text=name, parse_math=False)
        return self

    def show_points(self, X: Floats, y: Ints, scale: float = 1) -> float:
        """Draw the sample, smaller the more points it has. Return the markers' size."""
        size = scale * float(np.clip(5 * (200 / max(len(y), 1)) ** 0.3, 1.5, 7))
        for i, markers in enumerate(self._markers):
            layer, g = divmod(i, self._classes)
            points = X[y == g][layer :: self._layer_count]
            markers.set_data(*points.T)
            markers.set_markersize(size)
            markers.set_markeredgewidth(size / 4 if g == 0 else size / 12)
        return size

    def show_fit(self, fit: Floats, threshold: float = 0.5) -> None:
        """Colour the plane by a fit that has been evaluated at the grid's points."""
        self.region.set_path(self._grid.above(fit, threshold))

    def show_classes(self, said: Ints | None) -> None:
        """Colour the plane by the class at each of the grid's points, or leave it blank."""
        background = "white" if said is None else PALE_BLUE
        if not same_color(self.ax.get_facecolor(), background):  # Setting it would redraw it.
            self.ax.set_facecolor(background)
        for g, region in enumerate(self._regions, 1):
            if said is None:
                region.set_path(NOWHERE)
            else:
                region.set_path(self._grid.above((said == g).astype(float), 0.5))

    def outline(self, **properties: Any) -> PathPatch:
        """Add an empty boundary or region, and return it. Give it a shape with `set_path`."""
        patch = PathPatch(NOWHERE, **({"fc": "none", "lw": 2} | properties))
        self.ax.add_artist(patch)
        return patch


def _slightly_inside(low: float, high: float) -> tuple[float, float]:
    margin = (high - low) / 200
    return low + margin, high - margin


def mixture_with_signs(figure: Figure) -> ClassMap:
    """Draw the book's sample in the left panel, with its classes named −1 and +1."""
    plane = ClassMap(panel(figure, 0.6, 3.7)).legend(SIGNS)
    plane.show_points(sample().X, sample().y)
    return plane


def polygons(corners: list[ArrayLike]) -> Path:
    """Return one path of many closed shapes, given the corners of each."""
    paths = []
    for shape in corners:
        vertices = np.asarray(shape)
        paths.append(Path(np.vstack([vertices, vertices[0]]), closed=True))
    return Path.make_compound_path(*paths)

"""The map of the plane that the classifiers are drawn on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from ... import datasets, losses, neighbors
from ..._input.checks import Floats, Ints
from ..._input.sentences import shortened, told_apart
from ..style import BLUE, GREEN, GREY, INK, ORANGE, PALE_BLUE, PALE_ORANGE, RED
from .parts import line, panel

NOWHERE = Path(np.empty((0, 2)))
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

    With a `focus` the points crowd around it, where the data and so the detail are.
    """

    x1: tuple[float, float]
    x2: tuple[float, float]
    focus: tuple[float, float] | None = None
    shape: tuple[int, int] = (130, 150)

    @cached_property
    def mesh(self) -> tuple[Floats, ...]:
        rows, columns = self.shape
        axes = []
        for i, (ends, count) in enumerate([(self.x1, columns), (self.x2, rows)]):
            if self.focus is None:
                axes.append(np.linspace(*ends, count))
            else:
                low, high = np.arcsinh((np.array(ends) - self.focus[i]) / 1.5)
                axes.append(self.focus[i] + 1.5 * np.sinh(np.linspace(low, high, count)))
        return tuple(np.meshgrid(*axes))

    @cached_property
    def points(self) -> Floats:
        return np.column_stack([coordinate.ravel() for coordinate in self.mesh])

    def above(self, values: Floats, level: float) -> Path:
        """The outline of the region where the values, one for each point, exceed the level."""
        # A contour at exactly the level would be drawn around tied votes, which are class 0.
        x1, x2 = self.mesh
        contours: Any = contour_generator(
            x1, x2, values.reshape(self.shape), fill_type="ChunkCombinedCode"
        ).filled(level + 1e-6, np.inf)
        (vertices,), (codes,) = contours
        return NOWHERE if vertices is None else Path(vertices, codes)


PLANE = Grid((-3.2, 4.85), (-2.55, 3.8), focus=(0.8, 0.9))  # holds 99.97% of the mixture
PLANE_METRICS = ("euclidean", "mahalanobis", "manhattan", "max")

TEST_SIZE = 10_000
TEST_SEED = 1000  # a seed that no training sample uses

sample = lru_cache(maxsize=8)(datasets.esl_mixture)


@lru_cache(maxsize=1)
def _joint() -> Floats:
    area = np.gradient(PLANE.mesh[0], axis=1) * np.gradient(PLANE.mesh[1], axis=0)
    mass = sample().mixture.joint_density(PLANE.points) * area.reshape(-1, 1)
    return mass / mass.sum()


def risk_on_plane(fit: Floats, threshold: float = 0.5) -> float:
    """`Mixture.risk` for a fit already evaluated on PLANE. The coarser sum is within 0.002."""
    return losses.risk(_joint(), fit > threshold)


def knn_on_plane(k: int, N: int = 200, seed: int = 0, metric: str = "euclidean") -> Floats:
    """The k-NN average over PLANE. For the same sample, another k is only a look-up."""
    few = 75 if N > 200 else 30  # ranking all of the sample would slow the other controls down
    most = min(few, N) if k <= few else N
    return _each_k_on_plane(most, N, seed, metric)[:, k - 1]


@lru_cache(maxsize=2)  # shared by the figures, so running a cell again keeps no further table
def _each_k_on_plane(most: int, N: int, seed: int, metric: str) -> Floats:
    data = sample(N, seed)
    model = neighbors.KNN(most, metric).fit(data.X, data.y)
    # NumPy compares float32 with a threshold in float32, so a tied vote is still a tie.
    return model.predict_each_k(PLANE.points, dtype=np.float32)


@lru_cache(maxsize=2)
def knn_at_training_points(N: int = 200, seed: int = 0, metric: str = "euclidean") -> Floats:
    """The k-NN average at the sample's own points, a column for each k."""
    data = sample(N, seed)
    return neighbors.KNN(N, metric).fit(data.X, data.y).predict_each_k(data.X)


def limits_around(points: Floats) -> list[tuple[float, float]]:
    """For each column, limits that leave a margin around its values."""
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

    The classes are drawn in alternate `layers`: in a crowd, one alone would hide the other.
    """

    def __init__(
        self, ax: Axes, grid: Grid = PLANE, boundary: str = INK, layers: int = 1, classes: int = 2
    ) -> None:
        self.ax = ax
        self._grid = grid
        self._classes = classes
        # The view stops just short of the grid, which hides the outline along the grid's edge.
        for limits, (low, high) in (ax.set_xlim, grid.x1), (ax.set_ylim, grid.x2):
            limits(low + (high - low) / 200, high - (high - low) / 200)
        ax.set(xlabel="$x_1$", ylabel="$x_2$", facecolor=PALE_BLUE)
        ax.spines[:].set_visible(True)
        self._regions = [
            self.outline(fc=pale, ec=boundary, lw=1.6, joinstyle="round")
            for _, pale, _ in CLASS_LOOKS[1:classes]
        ]
        self.region = self._regions[0]
        self._markers = [
            line(ax, marker, color=colour, markeredgewidth=0.4 if g else 1.3)
            for _ in range(layers)
            for g, (colour, _, marker) in enumerate(CLASS_LOOKS[:classes])
        ]
        for rings in self._markers[::classes]:
            rings.set_markerfacecolor("none")

    def key(self, names: Sequence[str]) -> None:
        """Like `legend`, for up to ten classes, in two lines below the axis."""
        columns = len(names) if len(names) <= 3 else -(-len(names) // 2)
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
        """Draw the sample, smaller the more points it has. Returns the markers' size."""
        size = scale * float(np.clip(5 * (200 / max(len(y), 1)) ** 0.3, 1.5, 7))
        for i, markers in enumerate(self._markers):
            layer, g = divmod(i, self._classes)
            markers.set_data(*X[y == g][layer :: len(self._markers) // self._classes].T)
            markers.set_markersize(size)
            markers.set_markeredgewidth(size / (12 if g else 4))
        return size

    def show_fit(self, fit: Floats, threshold: float = 0.5) -> None:
        """Colour the plane by a fit that has been evaluated at the grid's points."""
        self.region.set_path(self._grid.above(fit, threshold))

    def show_classes(self, said: Ints | None) -> None:
        """Colour the plane by the class at each of the grid's points, or leave it blank."""
        if (said is None) != (self.ax.get_facecolor() == (1, 1, 1, 1)):
            self.ax.set_facecolor("white" if said is None else PALE_BLUE)
        for g, region in enumerate(self._regions, 1):
            region.set_path(NOWHERE if said is None else self._grid.above(1.0 * (said == g), 0.5))

    def outline(self, **properties: Any) -> PathPatch:
        """A second boundary or region, for `set_path` to fill in."""
        patch = PathPatch(NOWHERE, **({"fc": "none", "lw": 2} | properties))
        self.ax.add_artist(patch)
        return patch


def mixture_with_signs(figure: Figure) -> ClassMap:
    """The book's sample in the left panel, with its classes named −1 and +1."""
    plane = ClassMap(panel(figure, 0.6, 3.7)).legend(SIGNS)
    plane.show_points(sample().X, sample().y)
    return plane


def polygons(corners: list[ArrayLike]) -> Path:
    """One path made of many closed shapes."""
    closed = (np.vstack([shape, np.asarray(shape)[0]]) for shape in corners)
    return Path.make_compound_path(*(Path(shape, closed=True) for shape in closed))

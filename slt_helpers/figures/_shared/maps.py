"""The map of the plane that the classifiers of chapters 00 to 03 are drawn on."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np
from contourpy import contour_generator
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from numpy.typing import ArrayLike

from ... import datasets, losses, neighbors
from ..._numerics.checks import Floats, Ints
from ..style import BLUE, INK, ORANGE, PALE_BLUE, PALE_ORANGE
from .parts import line

NOWHERE = Path(np.empty((0, 2)))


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


class ClassMap:
    """Labelled points over the two regions of a classifier.

    The classes are drawn in alternate `layers`: in a crowd, one alone would hide the other.
    """

    def __init__(self, ax: Axes, grid: Grid = PLANE, boundary: str = INK, layers: int = 1) -> None:
        self.ax, self._grid = ax, grid
        # The view stops just short of the grid, which hides the outline along the grid's edge.
        for limits, (low, high) in (ax.set_xlim, grid.x1), (ax.set_ylim, grid.x2):
            limits(low + (high - low) / 200, high - (high - low) / 200)
        ax.set(xlabel="$x_1$", ylabel="$x_2$", facecolor=PALE_BLUE)
        ax.spines[:].set_visible(True)
        self.region = PathPatch(NOWHERE, fc=PALE_ORANGE, ec=boundary, lw=1.6, joinstyle="round")
        ax.add_artist(self.region)
        self._markers = [
            markers
            for _ in range(layers)
            for markers in (
                line(ax, "o", color=BLUE, markerfacecolor="none", markeredgewidth=1.3),
                line(ax, "^", color=ORANGE, markeredgewidth=0.4),
            )
        ]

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
        size = scale * float(np.clip(5 * (200 / len(y)) ** 0.3, 1.5, 7))
        for i, markers in enumerate(self._markers):
            layer, g = divmod(i, 2)
            markers.set_data(*X[y == g][layer :: len(self._markers) // 2].T)
            markers.set_markersize(size)
            markers.set_markeredgewidth(size / (12 if g else 4))
        return size

    def show_fit(self, fit: Floats, threshold: float = 0.5) -> None:
        """Colour the plane by a fit that has been evaluated at the grid's points."""
        self.region.set_path(self._grid.above(fit, threshold))

    def outline(self, **properties: Any) -> PathPatch:
        """A second boundary or region, for `set_path` to fill in."""
        patch = PathPatch(NOWHERE, **({"fc": "none", "lw": 2} | properties))
        self.ax.add_artist(patch)
        return patch


def polygons(corners: list[ArrayLike]) -> Path:
    """One path made of many closed shapes."""
    closed = (np.vstack([shape, np.asarray(shape)[0]]) for shape in corners)
    return Path.make_compound_path(*(Path(shape, closed=True) for shape in closed))

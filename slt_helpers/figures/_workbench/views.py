"""The ways to show a fit to a table. None of them shows a slice of a fit to more inputs."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import Normalize, to_rgba_array

from ... import datasets
from ..._fitting.tables import Table
from ..._input import column_faults
from ..._input.checks import Bools, Floats, Ints
from ..._input.sentences import counted, shortened, told_apart
from .._shared.maps import CLASS_LOOKS, PLANE, ClassMap, Grid, limits_around, name_axes
from .._shared.parts import line
from .._shared.text import heading, label
from ..style import BLUE, GREEN, GREY, INK, PURPLE, RED
from .layout import View, short

MOST_DRAWN = 1500  # points in a picture
_MOST_WRITTEN = 10  # classes, whose counts are written in a confusion matrix


class Picture(NamedTuple):
    """A fit's answers where it is drawn, if it gave any, and some of its N training rows."""

    fit: Any
    rows: Ints
    N: int


@dataclass(frozen=True)
class Subject:
    """What the pictures of all fits to one table have in common. y counts the classes from 0.

    With one or two numeric inputs, X holds them and fits are drawn at the points `at`. Otherwise
    both are None, and a picture is made of the answers at the test rows.
    """

    y: Any
    test: Bools
    classes: list[str]
    names: list[str]  # of the inputs, and then of y
    X: Any = None
    grid: Any = None
    at: Any = None
    mixture: datasets.Mixture | None = None

    @property
    def kind(self) -> type["_View"]:
        if self.at is None:
            return _Confusion if self.classes else _Predictions
        if self.at.shape[1] == 1:
            return _Strips if self.classes else _Curve
        return _Regions if self.classes else _Surface

    def view(self, ax: Axes) -> View:
        return self.kind(ax, self)

    def summary(self, said: Any) -> Any:
        if not (K := len(self.classes)):
            return thinned(said)
        return np.bincount(K * self.y[self.test] + said, minlength=K * K).reshape(K, K)


def subject(table: Table, test: Bools, mixture: datasets.Mixture | None = None) -> Subject:
    frame = table.frame
    p = table.X.shape[1]
    y = table.y if table.classes is None else np.searchsorted(table.classes, table.y)
    classes = [] if table.classes is None else [_name(each) for each in table.classes.tolist()]
    y_name = "y" if table.name is None else str(table.name)
    if frame is not None and p <= 2 and column_faults.numeric(frame).all():
        X = frame.to_numpy(float, na_value=np.nan, copy=True)
        whole = np.isfinite(X).all(axis=1)
        if whole.any() and len(classes) <= len(CLASS_LOOKS):
            names = [f"x{'₁₂'[j] * (p > 1)}" if c == j else str(c) for j, c in enumerate(frame)]
            limits = limits_around(X[whole])
            names = [*names, y_name]
            if p == 1:
                return Subject(y, test, classes, names, X, at=np.linspace(*limits[0], 600)[:, None])
            shape = (96, 112) if classes else (64, 72)
            grid = PLANE if mixture else Grid(limits[0], limits[1], shape=shape)
            return Subject(y, test, classes, names, X, grid, grid.points, mixture)
    return Subject(y, test, classes, [counted(p, "input"), y_name])


def thinned(values: Any) -> Any:
    """Evenly spaced entries, for drawing only."""
    return values[np.linspace(0, len(values) - 1, min(len(values), MOST_DRAWN)).round().astype(int)]


class _View:
    what = ""

    def __init__(self, ax: Axes, subject: Subject) -> None:
        self.ax = ax
        self._subject = subject
        self._rows = np.array([-1])

    def show(self, picture: Picture | None) -> str:
        fit, rows, N = picture or (None, np.empty(0, int), 0)
        self._show_fit(fit)
        if (X := self._subject.X) is None:
            return self._caption(fit) if picture else ""
        rows = rows[np.isfinite(X[rows]).all(axis=1)]
        if not np.array_equal(rows, self._rows):
            self._show_points(X[rows], self._subject.y[rows])
            self._rows = rows
        if picture and fit is None:
            return "No fit drawn: predict fails between rows"
        if len(rows) < N:
            return f"{len(rows):,} of {N:,} rows drawn"
        return f"{N:,} training rows" if N else ""

    def _show_fit(self, fit: Any) -> None:
        raise NotImplementedError

    def _show_points(self, X: Floats, y: Any) -> None:
        raise NotImplementedError

    def _caption(self, fit: Any) -> str:
        raise NotImplementedError


class _Regions(_View):
    what = "regions"

    def __init__(self, ax: Axes, subject: Subject) -> None:
        super().__init__(ax, subject)
        self._map = ClassMap(ax, subject.grid, layers=3, classes=len(subject.classes))
        name_axes(ax, subject.names)
        self._map.key(["class 0", "class 1"] if subject.mixture else subject.classes)
        if subject.mixture:
            bayes = self._map.outline(ec=PURPLE, linestyle="--")
            bayes.set_path(PLANE.above(subject.mixture.posterior(PLANE.points), 0.5))
            heading(ax, "- - Bayes", size=12, color=PURPLE)

    def _show_fit(self, fit: Any) -> None:
        self._map.show_classes(fit)

    def _show_points(self, X: Floats, y: Any) -> None:
        self._map.show_points(X, y)


class _Strips(_View):
    """One input: a row of points for each class, over the colour of the class predicted."""

    what = "regions"

    def __init__(self, ax: Axes, subject: Subject) -> None:
        super().__init__(ax, subject)
        K = len(subject.classes)
        (left, right) = subject.at[[0, -1], 0]
        self._image = _image(ax, (left, right, -0.5, K - 0.5))
        name_axes(ax, [subject.names[0], ""])
        ax.set_yticks(range(K), told_apart(subject.classes, 9), parse_math=False)
        label(ax, 0.5, -0.3, "shaded by the class predicted", ha="center", size=12).set(
            transform=ax.transAxes
        )
        self._points = [line(ax, m, color=c, markeredgewidth=0) for c, _, m in CLASS_LOOKS[:K]]

    def _show_fit(self, fit: Any) -> None:
        pale = to_rgba_array([pale for _, pale, _ in CLASS_LOOKS])
        self._image.set_data(np.ones((1, 1, 4)) if fit is None else pale[fit][np.newaxis])

    def _show_points(self, X: Floats, y: Any) -> None:
        height = y + np.random.default_rng(0).uniform(-0.3, 0.3, len(y))
        for g, points in enumerate(self._points):
            points.set(data=(X[y == g, 0], height[y == g]), markersize=_size(len(y)))


class _Curve(_View):
    what = "curve"

    def __init__(self, ax: Axes, subject: Subject) -> None:
        super().__init__(ax, subject)
        ax.set(xlim=subject.at[[0, -1], 0], ylim=limits_around(subject.y[:, np.newaxis])[0])
        name_axes(ax, subject.names)
        self._points = line(ax, "o", color=GREY, markeredgewidth=0)
        self._fit = line(ax, color=GREEN, linewidth=2.6)

    def _show_fit(self, fit: Any) -> None:
        self._fit.set_data(*(([], []) if fit is None else (self._subject.at[:, 0], fit)))

    def _show_points(self, X: Floats, y: Any) -> None:
        self._points.set(data=(X[:, 0], y), markersize=_size(len(y)))


class _Surface(_View):
    """Two inputs: the fit as a colour, under points that have the colour of their own y."""

    what = "surface"

    def __init__(self, ax: Axes, subject: Subject) -> None:
        super().__init__(ax, subject)
        ends = subject.y.min(), subject.y.max()
        self._scale = Normalize(*ends)
        self._image = _image(ax, (*subject.grid.x1, *subject.grid.x2))
        name_axes(ax, subject.names)
        self._points = ax.scatter([], [], edgecolors="white", linewidths=0.4)
        low, high = (short(float(f"{end:.3g}")) for end in ends)
        key = f"{shortened(subject.names[-1], 14)}: dark {low}, light {high}"
        label(ax, 0.5, -0.3, key, transform=ax.transAxes, ha="center", size=12)

    def _show_fit(self, fit: Any) -> None:
        shape = self._subject.grid.shape
        self._image.set_data(np.ones((1, 1, 4)) if fit is None else self._rgba(fit.reshape(shape)))

    def _show_points(self, X: Floats, y: Any) -> None:
        self._points.set(offsets=X, sizes=[(1 + _size(len(y))) ** 2], facecolor=self._rgba(y))

    def _rgba(self, values: Floats) -> Floats:
        return colormaps["viridis"](self._scale(values))


class _Predictions(_View):
    what = "predictions against the truth"

    def __init__(self, ax: Axes, subject: Subject) -> None:
        super().__init__(ax, subject)
        self._truth = thinned(subject.y[subject.test])
        (self._limits,) = limits_around(subject.y[:, np.newaxis])
        ax.set(xlim=self._limits, ylim=self._limits)
        name_axes(ax, [f"true {subject.names[-1]}", "prediction"])
        ax.plot(self._limits, self._limits, "--", color=PURPLE, linewidth=1.5)
        self._points = line(ax, "o", color=GREEN, markersize=_size(len(self._truth)), mew=0)
        self._beyond = line(ax, "x", color=RED, markersize=6, clip_on=False)

    def _show_fit(self, fit: Any) -> None:
        said = np.nan * self._truth if fit is None else fit
        off = (said < self._limits[0]) | (said > self._limits[1])
        self._points.set_data(self._truth, said)
        self._beyond.set_data(self._truth[off], np.clip(said[off], *self._limits))

    def _caption(self, fit: Any) -> str:
        off = f", {count:,} off scale" if (count := np.size(self._beyond.get_xdata())) else ""
        return f"{self._subject.names[0]}: {len(fit):,} test rows drawn{off}"


class _Confusion(_View):
    """Each cell is shaded by its share of its row, so that a rare class shows as clearly as any."""

    what = "confusion matrix"

    def __init__(self, ax: Axes, subject: Subject) -> None:
        super().__init__(ax, subject)
        K = len(subject.classes)
        self._image = _image(ax, (-0.5, K - 0.5, -0.5, K - 0.5))
        ax.set(ylim=(K - 0.5, -0.5), xlabel="predicted class")
        label(
            ax, 0.5, -0.3, "each row is a true class", transform=ax.transAxes, ha="center", size=12
        )
        named = range(0, K, -(-K // _MOST_WRITTEN))
        for axis, most in (ax.xaxis, max(3, 32 // len(named) - 1)), (ax.yaxis, 9):
            names = told_apart([subject.classes[g] for g in named], most)
            axis.set_ticks(named, names, parse_math=False)
        ax.tick_params(length=0)
        ax.spines[:].set_visible(True)
        cells = np.ndindex(K, K) if K <= _MOST_WRITTEN else ()
        look: dict[str, Any] = {
            "ha": "center",
            "va": "center",
            "size": 14 if K < 6 else 12,
            "color": INK,
        }
        self._counts = {(i, j): label(ax, j, i, **look) for i, j in cells}
        self._hues = to_rgba_array([RED, BLUE])[np.eye(K, dtype=int)]

    def _show_fit(self, fit: Any) -> None:
        counts = np.zeros(self._hues.shape[:2], int) if fit is None else fit
        share = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        self._image.set_data(1 - 0.55 * np.sqrt(share)[..., np.newaxis] * (1 - self._hues))
        for cell, text in self._counts.items():
            count = int(counts[cell])
            tight = count > 999 and len(counts) > 5
            written = f"{count / 1000:.0f}k" if tight else f"{count:,}" if count else ""
            if written != text.get_text():
                text.set_text(written)

    def _caption(self, fit: Any) -> str:
        return f"{self._subject.names[0]}: counts of {fit.sum():,} test rows"


def _name(label: object) -> str:
    return f"{label:.0f}" if isinstance(label, float) else str(label)  # pandas reads 1 as 1.0


def _size(count: int) -> float:
    return float(np.clip(6 * (60 / max(count, 1)) ** 0.3, 2, 6))


def _image(ax: Axes, extent: tuple[float, float, float, float]) -> Any:
    blank = np.ones((1, 1, 4))
    return ax.imshow(blank, origin="lower", extent=extent, aspect="auto", interpolation="none")

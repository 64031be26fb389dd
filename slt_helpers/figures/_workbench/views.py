"""The ways to draw a fit to a table, by its task and its number of inputs.

With more than two inputs we draw the test predictions, since a slice of the fit would mislead.
"""

import math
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
from .layout import View
from .ticks import write_tick

MOST_DRAWN = 1500  # points in a picture
_MOST_WRITTEN = 10  # classes, whose counts are written in a confusion matrix


class Picture(NamedTuple):
    """What is drawn of one fit: its predictions or None, and some of its N training rows."""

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
        """The class of view that suits this table."""
        if self.at is None:
            return _Confusion if self.classes else _Predictions
        if self.at.shape[1] == 1:
            return _Strips if self.classes else _Curve
        return _Regions if self.classes else _Surface

    def view(self, ax: Axes) -> View:
        return self.kind(ax, self)

    def summary(self, predicted: Any) -> Any:
        """Return the picture of the test predictions: some of them, or a confusion matrix."""
        if not self.classes:
            return thinned(predicted)
        K = len(self.classes)
        cells = K * self.y[self.test] + predicted
        return np.bincount(cells, minlength=K * K).reshape(K, K)


def subject(table: Table, test: Bools, mixture: datasets.Mixture | None = None) -> Subject:
    """Return the `Subject` of a table with these test rows. Give the mixture that it came from."""
    p = table.X.shape[1]
    y_name = "y" if table.name is None else str(table.name)
    if table.classes is None:
        y = table.y
        classes = []
    else:
        y = np.searchsorted(table.classes, table.y)
        classes = [_write_label(each) for each in table.classes.tolist()]

    X = _drawable_inputs(table)
    if X is None or len(classes) > len(CLASS_LOOKS):
        return Subject(y, test, classes, [counted(p, "input"), y_name])

    names = [*_input_names(table.frame), y_name]
    limits = limits_around(X[np.isfinite(X).all(axis=1)])
    if p == 1:
        at = np.linspace(*limits[0], 600)[:, np.newaxis]
        return Subject(y, test, classes, names, X, at=at)
    shape = (96, 112) if classes else (64, 72)
    grid = PLANE if mixture else Grid(limits[0], limits[1], shape=shape)
    return Subject(y, test, classes, names, X, grid, grid.points, mixture)


def _drawable_inputs(table: Table) -> Floats | None:
    """Return X as floats if it has one or two numeric columns and a complete row, or else None."""
    frame = table.frame
    if frame is None or frame.shape[1] > 2 or not column_faults.numeric(frame).all():
        return None
    X = frame.to_numpy(float, na_value=np.nan, copy=True)
    complete = np.isfinite(X).all(axis=1)
    return X if complete.any() else None


def _input_names(frame: Any) -> list[str]:
    """Return the names of one or two columns. A column that has only a number is called x."""
    defaults = ["x"] if frame.shape[1] == 1 else ["x₁", "x₂"]
    return [defaults[j] if name == j else str(name) for j, name in enumerate(frame.columns)]


def thinned(values: Any) -> Any:
    """Return at most MOST_DRAWN of the values, evenly spaced among them."""
    count = min(len(values), MOST_DRAWN)
    places = np.linspace(0, len(values) - 1, count).round().astype(int)
    return values[places]


class _View:
    """The base of the views. `what` names the view in a figure's alternative text.

    A view of the inputs defines `_show_fit` and `_show_points`. A view of the test predictions
    defines `_show_fit` and `_caption`.
    """

    what = ""

    def __init__(self, ax: Axes, subject: Subject) -> None:
        self.ax = ax
        self._subject = subject
        self._rows = np.array([-1])  # the rows now drawn. No picture has this one.

    def show(self, picture: Picture | None) -> str:
        """Draw the picture, or clear the panel if it is None. Return a caption."""
        fit, rows, N = picture or (None, np.empty(0, int), 0)
        self._show_fit(fit)
        X = self._subject.X
        if X is None:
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
    """Two inputs and classes: the training points, over the colour of the class predicted."""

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
        left, right = subject.at[[0, -1], 0]
        self._image = _blank_image(ax, (left, right, -0.5, K - 0.5))
        name_axes(ax, [subject.names[0], ""])
        ax.set_yticks(range(K), told_apart(subject.classes, 9), parse_math=False)
        _write_below(ax, "shaded by the class predicted")
        self._points = [
            line(ax, marker, color=colour, markeredgewidth=0)
            for colour, _, marker in CLASS_LOOKS[:K]
        ]

    def _show_fit(self, fit: Any) -> None:
        pale = to_rgba_array([pale for _, pale, _ in CLASS_LOOKS])
        self._image.set_data(np.ones((1, 1, 4)) if fit is None else pale[fit][np.newaxis])

    def _show_points(self, X: Floats, y: Any) -> None:
        height = y + np.random.default_rng(0).uniform(-0.3, 0.3, len(y))
        for g, points in enumerate(self._points):
            points.set(data=(X[y == g, 0], height[y == g]), markersize=_marker_size(len(y)))


class _Curve(_View):
    """One input and a quantity: the training points and the fitted curve."""

    what = "curve"

    def __init__(self, ax: Axes, subject: Subject) -> None:
        super().__init__(ax, subject)
        ax.set(xlim=subject.at[[0, -1], 0], ylim=limits_around(subject.y[:, np.newaxis])[0])
        name_axes(ax, subject.names)
        self._points = line(ax, "o", color=GREY, markeredgewidth=0)
        self._fit = line(ax, color=GREEN, linewidth=2.6)

    def _show_fit(self, fit: Any) -> None:
        if fit is None:
            self._fit.set_data([], [])
        else:
            self._fit.set_data(self._subject.at[:, 0], fit)

    def _show_points(self, X: Floats, y: Any) -> None:
        self._points.set(data=(X[:, 0], y), markersize=_marker_size(len(y)))


class _Surface(_View):
    """Two inputs: the fit as a colour, under points that have the colour of their own y."""

    what = "surface"

    def __init__(self, ax: Axes, subject: Subject) -> None:
        super().__init__(ax, subject)
        ends = subject.y.min(), subject.y.max()
        self._scale = Normalize(*ends)
        self._image = _blank_image(ax, (*subject.grid.x1, *subject.grid.x2))
        name_axes(ax, subject.names)
        self._points = ax.scatter([], [], edgecolors="white", linewidths=0.4)
        low, high = (write_tick(float(f"{end:.3g}")) for end in ends)
        _write_below(ax, f"{shortened(subject.names[-1], 14)}: purple {low}, yellow {high}")

    def _show_fit(self, fit: Any) -> None:
        shape = self._subject.grid.shape
        self._image.set_data(np.ones((1, 1, 4)) if fit is None else self._rgba(fit.reshape(shape)))

    def _show_points(self, X: Floats, y: Any) -> None:
        self._points.set(
            offsets=X, sizes=[(1 + _marker_size(len(y))) ** 2], facecolor=self._rgba(y)
        )

    def _rgba(self, values: Floats) -> Floats:
        return colormaps["viridis"](self._scale(values))


class _Predictions(_View):
    """Many inputs and a quantity: each test row's prediction against its response."""

    what = "predictions against the truth"

    def __init__(self, ax: Axes, subject: Subject) -> None:
        super().__init__(ax, subject)
        self._truth = thinned(subject.y[subject.test])
        (self._limits,) = limits_around(subject.y[:, np.newaxis])
        ax.set(xlim=self._limits, ylim=self._limits)
        name_axes(ax, [f"true {subject.names[-1]}", "prediction"])
        ax.plot(self._limits, self._limits, "--", color=PURPLE, linewidth=1.5)
        self._points = line(ax, "o", color=GREEN, markersize=_marker_size(len(self._truth)), mew=0)
        self._beyond = line(ax, "x", color=RED, markersize=6, clip_on=False)

    def _show_fit(self, fit: Any) -> None:
        predicted = np.full(len(self._truth), np.nan) if fit is None else fit
        off = (predicted < self._limits[0]) | (predicted > self._limits[1])
        self._points.set_data(self._truth, predicted)
        self._beyond.set_data(self._truth[off], np.clip(predicted[off], *self._limits))

    def _caption(self, fit: Any) -> str:
        caption = f"{self._subject.names[0]}: {len(fit):,} test rows drawn"
        off_scale = np.size(self._beyond.get_xdata())
        if off_scale:
            caption += f", {off_scale:,} off scale"
        return caption


class _Confusion(_View):
    """Many inputs and classes: the confusion matrix of the test rows.

    Each cell is shaded by its share of its row, so that a rare class shows as clearly as any.
    """

    what = "confusion matrix"

    def __init__(self, ax: Axes, subject: Subject) -> None:
        super().__init__(ax, subject)
        K = len(subject.classes)
        self._image = _blank_image(ax, (-0.5, K - 0.5, -0.5, K - 0.5))
        ax.set(ylim=(K - 0.5, -0.5), xlabel="predicted class")
        _write_below(ax, "each row is a true class")
        ticks = range(0, K, math.ceil(K / _MOST_WRITTEN))
        names = [subject.classes[g] for g in ticks]
        letters_across = max(3, 32 // len(ticks) - 1)
        ax.set_xticks(ticks, told_apart(names, letters_across), parse_math=False)
        ax.set_yticks(ticks, told_apart(names, 9), parse_math=False)
        ax.tick_params(length=0)
        ax.spines[:].set_visible(True)
        self._counts = {}
        if K <= _MOST_WRITTEN:
            size = 14 if K < 6 else 12
            for i, j in np.ndindex(K, K):
                self._counts[i, j] = label(ax, j, i, ha="center", va="center", size=size, color=INK)
        self._hues = to_rgba_array([RED, BLUE])[np.eye(K, dtype=int)]  # blue on the diagonal

    def _show_fit(self, fit: Any) -> None:
        counts = np.zeros(self._hues.shape[:2], int) if fit is None else fit
        share = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        self._image.set_data(1 - 0.55 * np.sqrt(share)[..., np.newaxis] * (1 - self._hues))
        for cell, text in self._counts.items():
            written = _write_count(int(counts[cell]), classes=len(counts))
            if written != text.get_text():
                text.set_text(written)

    def _caption(self, fit: Any) -> str:
        return f"{self._subject.names[0]}: counts of {fit.sum():,} test rows"


def _write_count(count: int, classes: int) -> str:
    """Write one cell of a confusion matrix. With many classes, the cells are narrow."""
    if count == 0:
        return ""
    if count >= 1000 and classes > 5:
        return f"{count / 1000:.0f}k"
    return f"{count:,}"


def _write_below(ax: Axes, text: str) -> None:
    label(ax, 0.5, -0.3, text, transform=ax.transAxes, ha="center", size=12)


def _write_label(label: object) -> str:
    return f"{label:.0f}" if isinstance(label, float) else str(label)  # pandas reads 1 as 1.0


def _marker_size(count: int) -> float:
    """Return the size of the markers for so many points: smaller for more."""
    return float(np.clip(6 * (60 / max(count, 1)) ** 0.3, 2, 6))


def _blank_image(ax: Axes, extent: tuple[float, float, float, float]) -> Any:
    blank = np.ones((1, 1, 4))
    return ax.imshow(blank, origin="lower", extent=extent, aspect="auto", interpolation="none")

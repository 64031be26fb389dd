"""Figures for chapter 14."""

from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from .. import live, vc
from .._input.checks import Bools, Floats
from ._shared.bars import segments
from ._shared.maps import ClassMap, polygons, sample
from ._shared.parts import area, course_figure, cursor, line, log_axis, panel
from ._shared.sliders import delta_slider
from ._shared.text import heading, label, legend
from .style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED

_CLASSES = ("half-planes", *(name for name in vc.CLASSES if name != "half-planes"))


def _points(name: str, N: int, layout: int = 0) -> Floats:
    """N points for this class: in a row, around a circle, or for other layouts at random."""
    if name not in ("half-planes", "rectangles"):
        return np.linspace(-1, 1, N + 2)[1:-1, np.newaxis] * 1.3
    if layout:  # a jittered 3 x 3 grid keeps them apart
        rng = np.random.default_rng(layout)
        grid = rng.permutation(np.mgrid[-1:2, -1:2].reshape(2, -1).T)
        return 0.65 * (grid + rng.uniform(-0.3, 0.3, (9, 2)))[:N]
    angle = 2 * np.pi * np.arange(N) / N + 0.1
    return 0.8 * np.column_stack([np.cos(angle), np.sin(angle)])


def _witness(name: str, X: Floats, orange: Bools) -> Floats:
    """The outline of a member of the class that makes this labelling, if it has to be drawn."""
    if name.endswith("thresholds"):
        cut = X[1:, 0][np.diff(orange)] - np.diff(X[:2, 0]) / 2
        return np.column_stack([np.repeat(cut, 5), np.linspace(-0.5, 0.5, 5)])
    if name != "half-planes":
        low = X[orange].min(axis=0)
        high = X[orange].max(axis=0)
        room = np.maximum(low - X[~orange], X[~orange] - high).max(axis=1).min(initial=1)
        (a, b) = low - min(0.13, room / 3)
        (c, d) = high + min(0.13, room / 3)
        return np.array([[a, b], [c, b], [c, d], [a, d], [a, b]])
    return _widest_cut(X, orange)


def _widest_cut(X: Floats, orange: Bools) -> Floats:
    """The separating line that keeps furthest from the points, from edge to edge of a tile.

    Its normal runs along the step between two of the points, or across it. So trying these few
    directions finds a gap however narrow it is.
    """
    z = X @ [1, 1j]
    steps = np.subtract.outer(z, z)
    steps = np.exp(1j * np.angle(steps[steps != 0]))
    normals = np.concatenate([steps, 1j * steps])
    along = np.outer(normals.conj(), z).real
    low = along[:, ~orange].max(axis=1)
    high = along[:, orange].min(axis=1)
    best = (high - low).argmax()
    normal = np.array([normals[best].real, normals[best].imag])
    foot = normal * (low + high)[best] / 2
    direction = normal[::-1] * [-1, 1]
    moves = np.abs(direction) > 1e-9
    at_edges = (np.array([[-1.1], [1.1]]) - foot[moves]) / direction[moves]
    enters = at_edges.min(axis=0).max()
    leaves = at_edges.max(axis=0).min()
    return foot + np.outer(np.linspace(enters, leaves, 5), direction)


class _Tiles:
    """A tile for each labelling, with a member of the class that makes it, or else a cross.

    The axes must count in inches from their corner. `columns` is for 1, 2, ... points.
    """

    def __init__(self, ax: Axes, columns: tuple[int, ...]) -> None:
        ax.set_axis_off()
        self._size = ax.viewLim.size
        self._columns = columns
        self._tiles = PolyCollection([], edgecolors="white", linewidths=3)
        ax.add_collection(self._tiles, autolim=False)
        self._shapes = line(ax, color=INK, linewidth=1.3)
        self._crosses = line(ax, "x", color=RED, markeredgewidth=2.5)
        self._dots = line(ax, "o", color=BLUE, markerfacecolor="white"), line(ax, "^", color=ORANGE)

    def show(self, family: str, points: Floats, reach: float = 1) -> dict[str, float]:
        """Draw points whose coordinates are within ±reach, and count the labellings made."""
        N = len(points)
        table = vc.labellings(family, points)
        X = np.pad(points / reach, ((0, 0), (0, 2 - points.shape[1])))
        every = (np.arange(2**N)[:, np.newaxis] >> np.arange(N) & 1).astype(bool)
        made = (every[:, np.newaxis] == table).all(axis=2).any(axis=1)
        centres, side = self._places(N)
        square = side / 2 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
        self._tiles.set_verts(list(centres[:, np.newaxis] + square))
        self._tiles.set_facecolor(["#f0f0f0" if ok else "#fbd9d9" for ok in made])
        self._crosses.set(data=(centres[~made] + 0.37 * side).T, markersize=min(9, 9.5 * side))
        placed = centres[:, np.newaxis] + 0.4 * side * X
        for markers, chosen in zip(self._dots, (~every, every), strict=True):
            markers.set(data=placed[chosen].T, markersize=3 + 4 * side, markeredgewidth=1.5)
        no_boundary = every.all(axis=1) & family.endswith(("planes", "thresholds"))
        drawn = made & every.any(axis=1) & ~no_boundary
        outlines = [
            c + 0.4 * side * _witness(family, X, orange)
            for c, orange in zip(centres[drawn], every[drawn], strict=True)
        ]
        self._shapes.set_data(*segments(*np.reshape(outlines, (-1, 5, 2)).transpose(2, 0, 1)))
        return {"labellings": made.sum(), "of": 2**N}

    def _places(self, N: int) -> tuple[Floats, float]:
        """The centres of the 2^N tiles, and the length of a tile's side."""
        (width, height) = self._size
        columns = self._columns[N - 1]
        side = min(width / columns, height / -(-(2**N) // columns), 2.2)
        row, column = np.divmod(np.arange(2**N), columns)
        across = width / 2 + side * (column - (columns - 1) / 2)
        up = height - side * (row + 0.5)
        return np.column_stack([across, up]), side


def _in_words(family: str, numbers: dict[str, float]) -> tuple[str, str]:
    """The count of labellings, and what follows from it."""
    made = numbers["labellings"]
    every = numbers["of"]
    verdict = "shattered" if made == every else "not shattered"
    return f"{family.capitalize()}: {made} of the {every} labellings,", f"so {verdict}"


def shattering() -> live.LiveFigure:
    """Every labelling of a few points, and which of them a class can make."""

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.1, 8.8, bottom=0.05, top=3.95, xlim=(0, 8.8), ylim=(0, 3.9))
        tiles = _Tiles(ax, columns=(2, 4, 4, 6, 8))
        title = heading(ax, x=0.01)

        def update(N: int, family: str, layout: int) -> dict[str, float]:
            numbers = tiles.show(family, _points(family, N, layout))
            title.set_text(" ".join(_in_words(family, numbers)))
            return numbers

        return update

    return course_figure(
        setup,
        "All eight labellings of three points, each with a straight line that separates its two "
        "colours. Half-planes shatter these points.",
        N=live.slider(3, 1, 5),
        family=live.choice(_CLASSES, label="class"),
        layout=live.slider(0, 0, 20),
    )


def _merged(points: Floats) -> Floats:
    """The points, with any that are too close to show a line between them put in one place."""
    X = points.copy()
    for point in X:
        X[np.abs(X - point).max(axis=1) < 1e-5] = point
    return X


def shatter_your_points() -> live.LiveFigure:
    """Up to five points to arrange, and the labellings of them that a class can make."""

    def setup(figure: Figure) -> live.Update:
        board = panel(figure, 0.65, 3.0, bottom=0.75, xlim=(-1, 1), ylim=(-1, 1))
        board.set(xlabel="$x_1$", ylabel="$x_2$", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        board.spines[:].set_visible(True)
        dots = line(board, "o", color=INK, markersize=11, clip_on=False)
        title = heading(board, line=1)
        note = heading(board, color=GREY)
        ax = panel(figure, 3.95, 4.95, bottom=0.05, xlim=(0, 4.95), ylim=(0, 3.7))
        tiles = _Tiles(ax, columns=(2, 2, 4, 4, 7))
        texts = heading(ax, line=1, x=0.01), heading(ax, x=0.01)

        def update(family: str, points: Floats) -> dict[str, float]:
            points = _merged(points)
            dots.set_data(*points.T)
            title.set_text(f"Your {len(points)} points" if len(points) > 1 else "Your point")
            note.set_text("some coincide" if len(np.unique(points, axis=0)) < len(points) else "")
            reach = 1.2 * np.abs(points).max(initial=1)  # code can put a point off the board
            numbers = tiles.show(family, points, reach)
            for text, words in zip(texts, _in_words(family, numbers), strict=True):
                text.set_text(words)
            return numbers

        return update

    return course_figure(
        setup,
        "A few points that can be moved, beside a tile for each of their labellings. At first "
        "three lie in a row, and no line separates the middle one from the other two.",
        family=live.choice(("half-planes", "rectangles"), label="class"),
        points=live.points([(-0.6, -0.4), (0, 0), (0.6, 0.4)], count=(1, 5)),
    )


def growth() -> live.LiveFigure:
    """The labellings that a class makes, counted, beside 2^N and Sauer's bound."""
    sizes = range(1, 21)
    counts = {
        name: [len(vc.labellings(name, _points(name, N))) for N in sizes] for name in _CLASSES
    }
    dimensions = {name: vc.dimension(vc.labellings(name, _points(name, 8))) for name in _CLASSES}

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.95, 7.8)
        log_axis(ax, "y", (0.7, 1.5e6), [1, 100, 1e4, 1e6], "labellings")
        ax.set(xlim=(0.5, 20.5), xticks=[1, 5, 10, 15, 20], xlabel="points, $N$")
        ax.plot(sizes, 2.0 ** np.array(sizes), color=GREY)
        sauer = line(ax, "--", color=GREEN)
        counted = line(ax, "o", color=ORANGE, markersize=8)
        move = cursor(ax)
        title = heading(ax, line=1)
        count_text = heading(ax, color=ORANGE)
        all_text = heading(ax, line=1, x=0.62, color=GREY)
        sauer_text = heading(ax, x=0.62, color=GREEN)

        def update(N: int, family: str) -> dict[str, float]:
            d = dimensions[family]
            count = counts[family][N - 1]
            sauer.set_data(sizes, [vc.sauer(n, d) for n in sizes])
            counted.set_data(sizes, counts[family])
            move(N)
            title.set_text(f"{family.capitalize()}: dimension {d}")
            count_text.set_text(f"● counted on {N}: {count:,}")
            all_text.set_text(f"— all: {2**N:,}")
            sauer_text.set_text(f"- - Sauer: {vc.sauer(N, d):,}")
            return {"dimension": d, "labellings": count, "sauer": vc.sauer(N, d)}

        return update

    return course_figure(
        setup,
        "On a logarithmic scale, the count of labellings by half-planes follows the straight line "
        "of 2 to the N up to three points, and then bends away below Sauer's bound.",
        N=live.slider(10, 1, 20),
        family=live.choice(_CLASSES, label="class"),
    )


def _real_gaps(N: int, samples: int = 200) -> Floats:
    """For thresholds on the mixture's x₂, the largest gap in each of many samples."""
    data = sample().mixture.sample(N * samples, seed=N)
    cuts = np.linspace(-5, 6, 1000)
    risks = data.mixture.linear_risk([0, 0, 1], cuts)
    xs = data.X[:, 1].reshape(samples, N)
    ys = data.y.reshape(samples, N)
    return np.array([vc.uniform_gap(x, y, cuts, risks) for x, y in zip(xs, ys, strict=True)])


def real_gap() -> live.LiveFigure:
    """The largest gap between risk and training error in a small class, under two bounds."""
    sizes = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
    gaps = np.array([_real_gaps(N) for N in sizes])
    rademacher = np.array([vc.threshold_rademacher(N, draws=200, seed=N) for N in sizes])

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.85, 4.9, top=4.2)
        log_axis(ax, "x", (9, 5500), [10, 100, 1000], "training points, $N$")
        log_axis(ax, "y", (0.005, 3), [0.01, 0.1, 1], "risk minus training error")
        ax.axhspan(1, 3, color="#f0f0f0")
        label(ax, 5000, 2.1, "says nothing", color=GREY, ha="right", zorder=1)
        middle = np.quantile(gaps, [0.05, 0.95], axis=1).T
        ax.plot(*segments(np.reshape(sizes, (-1, 1)), middle), color=ORANGE, linewidth=1.4)
        ax.plot(sizes, gaps.mean(axis=1), "o-", color=ORANGE)
        ax.plot(sizes, rademacher, "s-.", color=GREY, markersize=4, linewidth=1.5)
        curves = (line(ax, color=GREEN), line(ax, "--", color=BLUE))
        move = cursor(ax)
        names = {
            "— VC bound": GREEN,
            "- - Rademacher bound": BLUE,
            "■ its first term": GREY,
            "● largest gap, mean": ORANGE,
        }
        texts = legend(ax, 1.02, 0.95, names)
        legend(ax, 1.02, 0.62, {"Bars hold 90% of": GREY, "200 real samples.": GREY})

        def update(N: int, d: int, delta: float) -> dict[str, float]:
            table = {
                "vc_bound": vc.gap_bound(sizes, d, delta),
                "rademacher_bound": rademacher + vc.gap_bound(sizes, 0, delta),
                "rademacher": rademacher,
                "largest_gap": gaps.mean(axis=1),
            }
            for curve, values in zip(curves, table.values(), strict=False):
                curve.set_data(sizes, values)
            numbers = {name: values[sizes.index(N)] for name, values in table.items()}
            for text, name, value in zip(texts, names, numbers.values(), strict=True):
                text.set_text(f"{name} {value:.3f}")
            move(N)
            return numbers

        return update

    return course_figure(
        setup,
        "On logarithmic axes the real gap, the Rademacher complexity and two bounds fall almost in "
        "parallel. The VC bound is about six times the real gap.",
        N=live.steps(200, sizes),
        d=live.steps(2, (2, 3, 5, 10, 30, 100, 300, 1000)),
        delta=delta_slider(),
    )


_GRIDS = (1, 2, 4, 8, 16, 32)


@lru_cache(64)
def _grid_risks(N: int, seed: int) -> Floats:
    """For each grid, the least risk in its class, and the risk of the vote on one sample."""
    data = sample(N, seed)
    risks = []
    for g in _GRIDS:
        low, high, says = vc.grid_vote(data.X, data.y, g)
        best = data.mixture.box_probabilities(low, high).min(axis=1).sum()
        risks.append((best, data.mixture.box_risk(low, high, says)))
    return np.transpose(risks)


def grid_errors() -> live.LiveFigure:
    """Approximation and estimation error, for a vote in each cell of a grid."""
    bayes = sample().mixture.bayes_error()

    def setup(figure: Figure) -> live.Update:
        plane = ClassMap(panel(figure, 0.6, 3.7))
        ax = panel(figure, 5.15, 3.65)
        plane.legend()
        plane.region.set_linewidth(0)
        log_axis(ax, "x", (0.9, 36), _GRIDS, "cells along a side, $g$")
        ax.set(ylim=(0.17, 0.52), ylabel="risk")
        ax.axhline(bayes, color=PURPLE, linestyle="--")
        label(ax, 1, bayes - 0.023, "Bayes error", color=PURPLE)
        gaps = area(ax, color=BLUE, alpha=0.2, lw=0), area(ax, color=GREEN, alpha=0.25, lw=0)
        curves = (line(ax, "s--", color=BLUE), line(ax, "o-", color=ORANGE))
        move = cursor(ax, 0.82, 0.1)
        legend(ax, 0.2, 0.99, {"● the vote": ORANGE, "■ best in the class": BLUE})
        class_text = heading(plane.ax, line=1)
        risk_text = heading(plane.ax, color=ORANGE)
        texts = heading(ax, line=1, color=GREEN), heading(ax, color=BLUE)

        def update(g: int, N: int, seed: int) -> dict[str, float]:
            data = sample(N, seed)
            (best, voted) = _grid_risks(N, seed)
            low, high, says = vc.grid_vote(data.X, data.y, g)
            (a, b) = np.clip(low[says], -9, 9).T
            (c, d) = np.clip(high[says], -9, 9).T
            boxes = np.array([[a, b], [c, b], [c, d], [a, d]]).transpose(2, 0, 1)
            plane.region.set_path(polygons(list(boxes)))
            plane.show_points(data.X[:500], data.y[:500])  # more would hide the map

            floors = np.full(len(_GRIDS), bayes), best
            for gap, curve, floor, top in zip(gaps, curves, floors, (best, voted), strict=True):
                curve.set_data(_GRIDS, top)
                gap.set_xy(np.column_stack([_GRIDS + _GRIDS[::-1], [*top, *floor[::-1]]]))
            move(g)
            i = _GRIDS.index(g)
            estimation = max(voted[i] - best[i], 0)
            approximation = best[i] - bayes
            class_text.set_text(f"VC dimension {g * g:,}")
            risk_text.set_text(f"risk of the vote {voted[i]:.3f}")
            texts[0].set_text(f"estimation error {estimation:.3f}")
            texts[1].set_text(f"approximation error {approximation:.3f}")
            return {"risk": voted[i], "approximation": approximation, "estimation": estimation}

        return update

    return course_figure(
        setup,
        "A classifier that votes in each cell of a grid, beside its risk for finer and finer "
        "grids. The approximation error falls, the estimation error rises, and the risk is a U.",
        g=live.steps(8, _GRIDS),
        N=live.steps(200, (50, 200, 1000, 5000, 20_000)),
        seed=live.slider(0, 0, 9),
    )

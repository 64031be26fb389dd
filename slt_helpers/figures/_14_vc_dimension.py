"""Figures for chapter 14."""

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from .. import live, vc
from .._numerics.checks import Bools, Floats
from ._shared.bars import segments
from ._shared.maps import sample
from ._shared.parts import course_figure, cursor, line, log_axis, panel
from ._shared.sliders import delta_slider
from ._shared.text import heading, label, legend
from .style import BLUE, GREEN, GREY, INK, ORANGE, RED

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
        low, high = X[orange].min(axis=0), X[orange].max(axis=0)
        room = np.maximum(low - X[~orange], X[~orange] - high).max(axis=1).min(initial=1)
        (a, b), (c, d) = low - min(0.13, room / 3), high + min(0.13, room / 3)
        return np.array([[a, b], [c, b], [c, d], [a, d], [a, b]])
    normals = np.exp(2j * np.pi * np.arange(720) / 720)
    along = (np.outer(normals.conj(), X @ [1, 1j])).real
    low, high = along[:, ~orange].max(axis=1), along[:, orange].min(axis=1)
    best = (high - low).argmax()
    offset = (low + high)[best] / 2
    half_length = np.sqrt(max(1.2 - offset**2, 0.05))
    ends = normals[best] * (offset + 1j * half_length * np.linspace(-1, 1, 5))
    return np.column_stack([ends.real, ends.imag])


def shattering() -> live.LiveFigure:
    """Every labelling of a few points, and which of them a class can make."""

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.1, 8.8, bottom=0.05, top=3.95, xlim=(0, 8.8), ylim=(0, 3.9))
        ax.set_axis_off()
        tiles = PolyCollection([], edgecolors="white", linewidths=3)
        ax.add_collection(tiles, autolim=False)
        shapes = line(ax, color=INK, linewidth=1.3)
        crosses = line(ax, "x", color=RED, markersize=9, markeredgewidth=2.5)
        dots = line(ax, "o", color=BLUE, markerfacecolor="white"), line(ax, "^", color=ORANGE)
        title = heading(ax, x=0.01)

        def update(N: int, family: str, layout: int) -> dict[str, float]:
            points = _points(family, N, layout)
            table = vc.labellings(family, points)
            X = np.pad(points, ((0, 0), (0, 2 - points.shape[1])))
            every = (np.arange(2**N)[:, np.newaxis] >> np.arange(N) & 1).astype(bool)
            made = (every[:, np.newaxis] == table).all(axis=2).any(axis=1)
            columns = (2, 4, 4, 6, 8)[N - 1]
            side = min(8.8 / columns, 3.9 / -(-(2**N) // columns), 2.2)
            row, column = np.divmod(np.arange(2**N), columns)
            across, up = 4.4 + side * (column - (columns - 1) / 2), 3.9 - side * (row + 0.5)
            centres = np.column_stack([across, up])
            square = side / 2 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
            tiles.set_verts(list(centres[:, np.newaxis] + square))
            tiles.set_facecolor(["#f0f0f0" if ok else "#fbd9d9" for ok in made])
            crosses.set_data(*(centres[~made] + 0.37 * side).T)
            placed = centres[:, np.newaxis] + 0.4 * side * X
            for markers, chosen in zip(dots, (~every, every), strict=True):
                markers.set(data=placed[chosen].T, markersize=3 + 4 * side, markeredgewidth=1.5)
            no_boundary = every.all(axis=1) & family.endswith(("planes", "thresholds"))
            drawn = made & every.any(axis=1) & ~no_boundary
            outlines = [
                c + 0.4 * side * _witness(family, X, orange)
                for c, orange in zip(centres[drawn], every[drawn], strict=True)
            ]
            shapes.set_data(*segments(*np.reshape(outlines, (-1, 5, 2)).transpose(2, 0, 1)))
            verdict = "shattered" if made.all() else "not shattered"
            counted = f"{made.sum()} of the {2**N} labellings"
            title.set_text(f"{family.capitalize()}: {counted}, so {verdict}")
            return {"labellings": made.sum(), "of": 2**N}

        return update

    return course_figure(
        setup,
        "All eight labellings of three points, each with a straight line that separates its two "
        "colours. Half-planes shatter these points.",
        N=live.slider(3, 1, 5),
        family=live.choice(_CLASSES, label="class"),
        layout=live.slider(0, 0, 20),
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
        title, count_text = heading(ax, line=1), heading(ax, color=ORANGE)
        all_text = heading(ax, line=1, x=0.62, color=GREY)
        sauer_text = heading(ax, x=0.62, color=GREEN)

        def update(N: int, family: str) -> dict[str, float]:
            d, count = dimensions[family], counts[family][N - 1]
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
    data, cuts = sample().mixture.sample(N * samples, seed=N), np.linspace(-5, 6, 1000)
    risks = data.mixture.linear_risk([0, 0, 1], cuts)
    xs, ys = data.X[:, 1].reshape(samples, N), data.y.reshape(samples, N)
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
        curves, move = (line(ax, color=GREEN), line(ax, "--", color=BLUE)), cursor(ax)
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

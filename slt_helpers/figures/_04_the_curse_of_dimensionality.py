"""Figures for chapter 04."""

from functools import lru_cache
from itertools import product

import numpy as np
from ipywidgets import ValueWidget
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle
from numpy.typing import ArrayLike

from .. import curse, live, tradeoff
from .._input import checks
from .._input.checks import Floats
from ._shared.bars import error_bars, segments, two_standard_errors
from ._shared.parts import area, course_figure, line, panel, with_panel
from ._shared.rulers import Rulers
from ._shared.sliders import count_slider, seed_slider
from ._shared.text import heading, label, legend, rounded, signed
from .style import BLUE, GREEN, GREY, INK, ORANGE, PALE_BLUE, PALE_ORANGE, PURPLE


def subcube() -> live.LiveFigure:
    """Figure 2.6: the side of a subcube that holds a fraction r of the unit cube."""
    fractions = np.linspace(0, 1, 300) ** 6
    corners = np.array(list(product([0, 1], repeat=3)), float)
    edges = np.array(
        [(a, b) for a, b in product(corners, corners) if (b - a).sum() == 1 == np.abs(b - a).sum()]
    )
    outline = np.array([[0, 0, 0], [1, 0, 0], [1, 0, 1], [1, 1, 1], [0, 1, 1], [0, 1, 0]])
    to_screen = np.array([[1, 0], [0, 1], [0.42, 0.3]])

    def setup(figure: Figure) -> live.Update:
        space = panel(figure, 0.3, 3.7, bottom=0.2, xlim=(-0.06, 1.5), ylim=(-0.17, 1.33))
        space.set_axis_off()
        shade = area(space, facecolor=PALE_ORANGE)
        whole = line(space, color=GREY, linewidth=1.4)
        part = line(space, color=ORANGE)
        label(space, 0, -0.11, "0", ha="center")
        label(space, 1, -0.11, "1", ha="center")
        title = heading(space, line=1, x=0.03)
        note = heading(space, x=0.03, color=GREY)

        ax = panel(figure, 4.9, 3.9)
        ax.set(xlim=(0, 1), ylim=(0, 1.02), xlabel="fraction of the volume, $r$", ylabel="side")
        behind = {"facecolor": "white", "linewidth": 0, "pad": 1}
        for p, x in (1, 0.5), (2, 0.45), (3, 0.2), (10, 0.22):
            ax.plot(fractions, fractions ** (1 / p), color=GREY, linewidth=1.3)
            at = x, x ** (1 / p) - (0.06 if p == 10 else 0)  # the live curve opens on p = 10
            ax.text(*at, f"p = {p}", color=GREY, ha="center", va="center", bbox=behind, zorder=2)
        curve = line(ax, color=ORANGE, linewidth=3)
        guides = line(ax, ":", color=INK, linewidth=1.5)
        dot = line(ax, "o", color=INK, markersize=8)
        answer = heading(ax, color=ORANGE)

        def update(p: int, r: float) -> dict[str, float]:
            side = r ** (1 / p)
            view = to_screen * (np.arange(3) < p)[:, np.newaxis]
            whole.set_data(*segments(*(edges @ view).transpose(2, 0, 1)))
            part.set_data(*segments(*(side * edges @ view).transpose(2, 0, 1)))
            shade.set_xy(side * outline @ view)
            curve.set_data(fractions, fractions ** (1 / p))
            guides.set_data([r, r, 0], [0, side, side])
            dot.set_data([r], [side])
            title.set_text(f"{r:.0%} of the unit cube, p = {p}")
            note.set_text(f"showing 3 of its {p} directions" if p > 3 else "")
            answer.set_text(f"The subcube's side is {side:.3f}")
            return {"side": side}

        return update

    return course_figure(
        setup,
        "A subcube that holds a tenth of a ten-dimensional cube fills most of each edge. Beside "
        "it, the side against the fraction of volume for 1, 2, 3 and 10 inputs.",
        p=live.slider(10, 1, 50),
        r=live.slider(0.1, 0.01, 1, 0.01),
    )


def distances() -> live.LiveFigure:
    """How far the nearest point is, and how little nearer it is than the farthest."""
    radii = np.append(0, np.geomspace(1e-4, 1, 1500))
    bins = np.linspace(0, 2.5, 76)

    @lru_cache(maxsize=1)
    def squared_distances(seed: int) -> Floats:
        """From one point to 5,000 others, a column for each p."""
        X = np.random.default_rng(seed).uniform(-1, 1, (5001, 200))
        return np.cumsum((X[1:] - X[0]) ** 2, axis=1)

    def setup(figure: Figure) -> live.Update:
        ball = panel(figure, 0.75, 3.7)
        ball.set(xlim=(0, 1), ylim=(-0.02, 1.02), xlabel="radius", ylabel="probability")
        heading(ball, "In the ball: is a point within reach?", line=1)
        one = line(ball, "--", color=GREY)
        nearest = line(ball, color=ORANGE, linewidth=3)
        dot = line(ball, "o", color=INK, markersize=8)
        median_text = heading(ball, color=ORANGE)
        legend(ball, 0.03, 0.9, {"— any of N": ORANGE, "- - a given one": GREY})

        cube = panel(figure, 5.0, 3.8)
        cube.set(xlim=(0, 2.5), ylim=(0, 1.05), yticks=[], xlabel="distance / typical distance")
        cube.spines["left"].set_visible(False)
        heading(cube, "In the cube: one point to N others", line=1)
        histogram = area(cube, facecolor=PALE_BLUE, edgecolor=BLUE, linewidth=1.5)
        ends = line(cube, color=ORANGE)
        ratio_text = heading(cube, color=ORANGE)

        def update(p: int, N: int, seed: int) -> dict[str, float]:
            median = curse.median_nearest_distance(p, N)
            one.set_data(radii, radii**p)
            nearest.set_data(radii, 1 - (1 - radii**p) ** N)
            dot.set_data([median], [0.5])
            median_text.set_text(f"median distance {median:.3f}")

            distance = np.sqrt(squared_distances(seed)[:N, p - 1] / (2 * p / 3))
            counts, _ = np.histogram(distance, bins)
            heights = np.pad(np.repeat(counts / counts.max(), 2), 1)
            histogram.set_xy(np.column_stack([np.repeat(bins, 2), heights]))
            ends.set_data(*segments([[distance.min()], [distance.max()]], [0, 0.6]))
            ratio = distance.min() / distance.max()
            ratio_text.set_text(f"nearest / farthest = {ratio:.3f}")
            return {"median_distance": median, "nearest_over_farthest": ratio}

        return update

    return course_figure(
        setup,
        "In ten dimensions the nearest of 500 points is typically over halfway to the edge of "
        "the ball. A histogram shows all distances bunching around one value.",
        p=live.slider(10, 1, 200),
        N=count_slider(500, 5, 5000),
        seed=seed_slider(),
    )


def bump_error(simulated: ArrayLike | None = None, N: int = 1000) -> live.LiveFigure:
    """Figure 2.7: 1-NN at the origin for the bump, where the error is mostly bias.

    `simulated` may hold your own predictions from N points, a row for each trial and a column
    for each p from 1 up. They are drawn over the exact curves whenever the slider is at that N.
    """
    overlay = _overlay("bump", simulated, N)

    def setup(figure: Figure) -> live.Update:
        flat = _OneInput(panel(figure, 0.75, 3.3, 3.3, 5.0), "bump")
        flat.ax.set(ylim=(-0.08, 1.1), yticks=[0, 0.5, 1])
        plane = panel(figure, 5.3, 1.7, 3.3, 5.0)
        plane.set(xlim=(-1, 1), ylim=(-1, 1), xlabel="$x_1$", ylabel="$x_2$")
        plane.set(xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        plane.spines[:].set_visible(True)
        heading(plane, "The same ten, with two inputs")
        disc = Circle((0, 0), facecolor=PALE_ORANGE, edgecolor=ORANGE)
        strip = Rectangle((0, -1), 0, 2, facecolor=PALE_BLUE, edgecolor=BLUE)
        for patch in disc, strip:
            plane.add_artist(patch)
        points = line(plane, "o", color=INK, markersize=5)
        plane.plot(0, 0, "+", color=PURPLE, markersize=11, markeredgewidth=2)
        reach = legend(plane, 1.08, 0.8, {"distance": INK, "one": BLUE, "two": ORANGE})

        far = Rulers(panel(figure, 0.75, 2.6, top=2.3), "inputs, $p$", "mean distance")
        errors = _ErrorCurves(panel(figure, 4.2, 2.65, top=2.3), "bump", overlay, legend_at=1.02)
        far_curve = far.line("o-", color=INK, markersize=4)
        far_text = heading(far.ax)

        def show_sample(seed: int) -> None:
            X = _ten_points(seed)
            flat.show(X[:, 0])
            one = np.abs(X[:, 0]).min()
            two = np.linalg.norm(X, axis=1).min()
            points.set_data(*X.T)
            strip.set(x=-one, width=2 * one)
            disc.set_radius(two)
            reach[1].set_text(f"{one:.2f} by x₁ alone")
            reach[2].set_text(f"{two:.2f} by both")

        def update(p: int, N: int, seed: int) -> dict[str, float]:
            numbers = errors.show(p, N)
            table = _exact("bump", N)
            far_curve.set_data(_INPUTS, table[3])
            far.view((0.6, _last_shown(p) + 0.4), (-0.03, 1.5 if p <= 10 else 2.6), cursor=p)
            far_text.set_text(f"The nearest is {numbers['mean_distance']:.3f} away")
            return numbers

        return with_panel(show_sample, update)

    return course_figure(
        setup,
        "The nearest neighbour of the origin moves away as inputs are added. For the bump, the "
        "mean squared error climbs to 1 by ten inputs, and nearly all of it is squared bias.",
        **_error_controls(N, seed=0),
        height=5.4,
    )


def cubic_error(simulated: ArrayLike | None = None, N: int = 1000) -> live.LiveFigure:
    """Figure 2.8: 1-NN at the origin for the cubic, where the error is mostly variance.

    `simulated` is as for `bump_error`.
    """
    overlay = _overlay("cubic", simulated, N)

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.75, 3.6)
        band = Rectangle((0, -1), 0, 6, facecolor=PALE_ORANGE)
        ax.add_artist(band)
        flat = _OneInput(ax, "cubic")
        ax.set(ylim=(-0.2, 4.1), yticks=[0, 2, 4])
        entries = {"The nearest of N, with p inputs:": ORANGE, "": ORANGE}
        _, band_text = legend(ax, 0.03, 0.97, entries)
        errors = _ErrorCurves(panel(figure, 5.3, 3.5), "cubic", overlay, legend_at=0.03)

        def update(p: int, N: int, seed: int) -> dict[str, float]:
            flat.show(_ten_points(seed)[:, 0])
            spread = np.sqrt(curse.nearest_neighbor_error("linear", p, N).mse)
            band.set(x=-spread, width=2 * spread)
            band_text.set_text(f"its x₁ is typically ±{spread:.2f}")
            return errors.show(p, N)

        return update

    return course_figure(
        setup,
        "For a cubic that depends on one input alone, the error of the nearest neighbour grows "
        "steadily with the number of inputs, and nearly all of it is variance.",
        **_error_controls(N, seed=2),
    )


_INPUTS = np.arange(1, 26)
_Overlay = tuple[int, Floats, Floats]  # N; MSE, squared bias and variance; 2 standard errors of MSE


def _error_controls(N: int, seed: int) -> dict[str, ValueWidget]:
    N = checks.whole("N", N, 10, 100_000)
    inputs = live.slider(10, 1, len(_INPUTS))
    return {"p": inputs, "N": count_slider(N, 10, 100_000), "seed": seed_slider(seed)}


def _last_shown(p: int) -> int:
    """The book's ten inputs, until p goes past them."""
    return 10 if p <= 10 else len(_INPUTS)


def _ten_points(seed: int) -> Floats:
    return np.random.default_rng([seed, 1]).uniform(-1, 1, (10, 2))


@lru_cache(maxsize=8)
def _exact(target: str, N: int) -> Floats:
    """MSE, squared bias, variance and mean distance, with a column for each p."""
    errors = (curse.nearest_neighbor_error(target, int(p), N) for p in _INPUTS)
    return np.transpose([(e.mse, e.bias2, e.variance, e.mean_distance) for e in errors])


def _overlay(target: str, simulated: ArrayLike | None, N: int) -> _Overlay | None:
    if simulated is None:
        return None
    fits = checks.inputs(simulated, name="simulated")
    if len(fits) < 2 or fits.shape[1] > len(_INPUTS):
        raise ValueError(
            f"simulated has shape {fits.shape}: it needs a row for each of two or more trials, "
            f"and a column for each p from 1 to at most {len(_INPUTS)}"
        )
    truth = curse.target_values(target, np.zeros(fits.shape[1]))
    bias2, variance = tradeoff.from_fits(fits, truth)
    margin = two_standard_errors((fits - truth) ** 2)
    return N, np.array([bias2 + variance, bias2, variance]), margin


class _OneInput:
    """A target, ten points on it, and the error of the one nearest to 0."""

    def __init__(self, ax: Axes, target: str) -> None:
        self.ax = ax
        self._target = target
        x = np.linspace(-1, 1, 200)
        ax.set(xlim=(-1, 1), xlabel="$x_1$", ylabel="$f$", xticks=[-1, 0, 1])
        ax.plot(x, curse.target_values(target, x), color=PURPLE)
        self._truth = curse.target_values(target, [0])[0]
        self._path = line(ax, color=BLUE, linewidth=2.5)
        self._points = line(ax, "o", color=INK, markersize=6)
        ax.plot(0, self._truth, "+", color=PURPLE, markersize=14, markeredgewidth=2)
        self._title = heading(ax)

    def show(self, x: Floats) -> None:
        y = curse.target_values(self._target, x)
        i = np.abs(x).argmin()
        self._points.set_data(x, y)
        self._path.set_data([x[i], 0, 0], [y[i], y[i], self._truth])
        self._title.set_text(f"Ten points, one input: error {signed(y[i] - self._truth)}")


class _ErrorCurves:
    """MSE, squared bias and variance against p."""

    def __init__(self, ax: Axes, target: str, overlay: _Overlay | None, legend_at: float) -> None:
        self._target = target
        self._overlay = overlay
        self._rulers = rulers = Rulers(ax, "inputs, $p$", "error")
        rulers.line(color="#d0d0d0", linewidth=5).set_data(_INPUTS, _exact(target, 1000)[0])
        looks = ("-", ORANGE), ("--", BLUE), ("-.", GREEN)
        self._curves = [rulers.line(style, color=colour) for style, colour in looks]
        self._dots = [
            rulers.line(
                marker, color=colour, markersize=size, markeredgecolor=INK, markeredgewidth=0.6
            )
            for marker, size, (_, colour) in zip("os^", (8, 4, 5), looks, strict=True)
        ]
        self._bars = rulers.line(color=INK, linewidth=1)
        self._texts = legend(ax, legend_at, 0.97, {"m": ORANGE, "b": BLUE, "v": GREEN})
        self._title = heading(ax, x=-0.12)

    def show(self, p: int, N: int) -> dict[str, float]:
        table = _exact(self._target, N)
        last = _last_shown(p)
        top = 0.38 if self._target == "cubic" and table[0, last - 1] < 0.38 else 1.1
        self._rulers.view((0.6, last + 0.4), (-top / 40, top), cursor=p)
        for curve, values in zip(self._curves, table, strict=False):
            curve.set_data(_INPUTS, values)
        simulated = self._overlay is not None and self._overlay[0] == N
        if self._overlay is not None:
            _, estimates, margin = self._overlay
            inputs = _INPUTS[: len(margin)]
            for dots, values in zip(self._dots, estimates, strict=True):
                dots.set(data=(inputs, values), visible=simulated)
            self._bars.set(data=error_bars(inputs, estimates[0], margin), visible=simulated)
        for text, name, value in zip(
            self._texts, ["— MSE", "- - bias²", "-· variance"], table[:, p - 1], strict=False
        ):
            text.set_text(f"{name} {rounded(value)}")
        note = "dots: simulated" if simulated else "grey: 1,000" if N != 1000 else "exact"
        self._title.set_text(f"p = {p}, N = {N:,} ({note})")
        names = "mse", "bias2", "variance", "mean_distance"
        return dict(zip(names, table[:, p - 1], strict=True))

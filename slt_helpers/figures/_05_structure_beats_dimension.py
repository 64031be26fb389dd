"""Figures for chapter 05."""

from functools import lru_cache
from itertools import product

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from .. import curse, descent, linear, live, neighbors
from .._input import checks
from .._input.checks import Floats
from ._shared.bars import error_bars, stem_segments, two_standard_errors
from ._shared.parts import course_figure, cursor, line, log_axis, panel
from ._shared.text import heading, label, legend, rounded
from .style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE


def weights() -> live.LiveFigure:
    """The weight that least squares and k-NN give to each response, to predict at x₀."""
    inputs = np.random.default_rng(0).uniform(-1, 1, 100)

    def setup(figure: Figure) -> live.Update:
        panels = (panel(figure, 0.85, 3.9), panel(figure, 4.95, 3.9))
        parts = []
        for ax, colour in zip(panels, (BLUE, GREEN), strict=True):
            ax.set(xlim=(-2.1, 2.1), ylim=(-0.55, 1.06), xlabel="$x_i$")
            ax.axhline(0, color=GREY, linewidth=1)
            stems = line(ax, color=colour, linewidth=1.5)
            tips = line(ax, "o", color=colour)
            title = heading(ax, line=1, color=colour)
            place = label(ax, 0, -0.5, " x₀")
            parts.append((stems, tips, cursor(ax), place, title, heading(ax)))
        panels[0].set_ylabel(r"weight $\ell_i(x_0)$")
        panels[1].set_yticklabels([])

        def update(x0: float, N: int, k: int) -> dict[str, float]:
            x = inputs[:N]
            gains = []
            learners = {"Least squares": linear.LeastSquares(), f"{k}-NN": neighbors.KNN(k)}
            for (name, learner), part in zip(learners.items(), parts, strict=True):
                stems, tips, move, place, title, gain_text = part
                (ell,) = learner.fit(x, x).weights([x0])
                gains.append(ell @ ell)
                stems.set_data(*stem_segments(x, ell))
                tips.set(data=(x, ell), markersize=6 if N <= 40 else 3.5)
                move(x0)
                words, side = (" x₀", "left") if x0 < 1.5 else ("x₀ ", "right")
                place.set(x=x0, text=words, ha=side)
                title.set_text(name)
                gain_text.set_text(f"sum of squared weights {gains[-1]:.3f}")
            return {"least_squares_gain": gains[0], "knn_gain": gains[1]}

        return update

    return course_figure(
        setup,
        "Least squares spreads small weights, some negative, over every training point. Nearest "
        "neighbours put large weights on a few.",
        x0=live.slider(0.7, -2, 2, 0.05, label="x₀"),
        N=live.slider(10, 10, 100),
        k=live.slider(3, 1, 30),
    )


def price_of_an_input() -> live.LiveFigure:
    """The prediction error of a true linear model: exact, approximate and simulated."""
    most = 60
    beta = np.zeros(60)

    @lru_cache(maxsize=most)
    def simulated(N: int) -> tuple[Floats, Floats]:
        # From p = N − 3 on, a fit's risk has infinite variance, and a standard error means nothing.
        inputs = range(N // 10, min(N - 3, N * 9 // 10), N // 10)
        risks = [descent.simulate_gaussian_risk(beta, p, N, noise_variance=1) for p in inputs]
        return np.array(inputs) / N, np.array(risks)

    for N in range(10, most + 1, 10):  # now, so that the slider need not wait
        simulated(N)

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.8, 8.0)
        ax.set(xlim=(0, 1.01), xlabel="inputs for each point, $p/N$", ylabel="risk / $\\sigma^2$")
        log_axis(ax, "y", (0.65, 65), [1, 2, 5, 10, 20, 50])
        ax.axhline(1, color=PURPLE, linewidth=1.5)
        label(ax, 0.97, 0.75, "noise alone", color=PURPLE, ha="right", zorder=1)
        ax.plot([0, 1], [1, 2], "--", color=BLUE)
        exact = line(ax, color=ORANGE, linewidth=3)
        bars = line(ax, color=INK, linewidth=1.2)
        dots = line(ax, "o", color=INK, markersize=5)
        move = cursor(ax, bottom=0.09)
        exact_text = heading(ax, line=1, color=ORANGE)
        rough_text = heading(ax, color=BLUE)
        heading(ax, "● mean of 200 fits", line=1, x=1, ha="right")
        heading(ax, "± 2 standard errors", x=1, ha="right")

        def update(p: int, N: int) -> dict[str, float]:
            risks = [descent.gaussian_risk(beta, j, N, noise_variance=1) for j in range(N + 1)]
            exact.set_data(np.arange(N + 1) / N, np.minimum(risks, 1e30))
            at, fits = simulated(N)
            mean = fits.mean(axis=1)
            margin = two_standard_errors(fits, axis=1)
            dots.set_data(at, mean)
            bars.set_data(*error_bars(at, mean, margin))
            move(p / N)
            exact_text.set_text(f"— exact, at p = {p} and N = {N}:  {rounded(risks[p])}")
            rough_text.set_text(f"- - 1 + p/N:  {1 + p / N:.2f}")
            return {"exact_risk": risks[p], "approximation": 1 + p / N}

        return update

    return course_figure(
        setup,
        "The risk of least squares follows the line 1 + p/N while p is small, and then leaves "
        "it and shoots upwards as p nears N.",
        p=live.slider(10, 1, most),
        N=live.slider(20, 10, most, 10),
        at_most={"p": "N"},
    )


_SIZES = (20, 50, 100, 200, 500, 1000, 2000, 5000)
_COLOURS = {"cubic": BLUE, "linear": ORANGE, "bump": GREEN}
_PARTS = {
    "new noise": "#8a8a8a",
    "training noise": "#c9553b",
    "input variance": GREEN,
    "bias²": BLUE,
}


@lru_cache(maxsize=1)
def _both_errors() -> dict[tuple[str, int], Floats]:
    """For each target and N: noise gain, variance and bias², by learner (1-NN first) and by p."""
    tables = {}
    for target, N in live.progress(list(product(curse.TARGETS, _SIZES)), "Fitting"):
        nearest = (curse.nearest_neighbor_error(target, p, N) for p in range(1, 11))
        lines = curse.least_squares_errors(target, 10, N, designs=max(200_000 // N, 60))
        for_nearest = [(1, e.variance, e.bias2) for e in nearest]
        for_lines = [(e.noise_gain, e.variance, e.bias2) for e in lines]
        tables[target, N] = np.array([for_nearest, for_lines])
    return tables


def _simulated_ratio(simulated: ArrayLike) -> tuple[Floats, Floats]:
    """The ratio for each p, and two standard errors of it."""
    fits = checks.floats("simulated", simulated)
    if fits.ndim != 3 or len(fits) < 2 or fits.shape[2] != 2:
        raise ValueError(
            f"simulated has shape {fits.shape}: it must be (trials, values of p, 2), "
            "with two or more trials"
        )
    nearest, lines = np.moveaxis(1 + (fits - curse.target_values("cubic", [0])) ** 2, 2, 0)
    ratio = nearest.mean(axis=0) / lines.mean(axis=0)
    spread = np.std(nearest - ratio * lines, axis=0, ddof=1) / lines.mean(axis=0)
    return ratio, 2 * spread / np.sqrt(len(fits))


def error_ratio(simulated: ArrayLike | None = None) -> live.LiveFigure:
    """Figure 2.9: the prediction error at the origin of 1-NN, over that of least squares.

    `simulated` may hold your own predictions for the cubic with N = 500 and σ = 1, by trial,
    by p from 1 up, and by learner (1-NN first). They are drawn while the sliders are there.
    """
    overlay = None if simulated is None else _simulated_ratio(simulated)
    tables = _both_errors()
    inputs = np.arange(1, 11)

    def parts(target: str, N: int, sigma: float) -> Floats:
        table = tables[target, N] * [sigma**2, 1, 1]
        return np.pad(table, ((0, 0), (0, 0), (1, 0)), constant_values=sigma**2)

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.8, 3.8)
        ax.set(xlim=(0.6, 10.4), xticks=inputs, xlabel="inputs, $p$", ylabel="ratio")
        ax.axhline(1, color=GREY, linewidth=1.2)
        heading(ax, "1-NN's error over least squares'", line=1)
        curves = {}
        for (name, colour), style, x in zip(
            _COLOURS.items(), ["s--", "o-", "^-."], [0.34, 0, 0.68], strict=True
        ):
            text = heading(ax, f"{'■●▲'['so^'.index(style[0])]} {name}", x=x, color=colour)
            curves[name] = line(ax, style, color=colour, markersize=5), text
        marks: list[Artist] = []
        if overlay is not None:
            at = np.arange(1, len(overlay[0]) + 1)
            marks += ax.plot(*error_bars(at, *overlay), color=INK, linewidth=1.2)
            marks += ax.plot(at, overlay[0], "o", color=INK, markersize=4)
            marks += legend(ax, 0.93, 0.07, {"● simulated cubic": INK}, ha="right")
        move = cursor(ax)

        bars = panel(figure, 4.95, 2.4, xlim=(-0.6, 1.6), ylim=(0, 1.12), yticks=[])
        bars.set_xticks([0, 1], ["1-NN", "least squares"])
        bars.spines["left"].set_visible(False)
        blocks = [
            [Rectangle((i - 0.33, 0), 0.66, 0, fc=c) for c in _PARTS.values()] for i in (0, 1)
        ]
        for block in (*blocks[0], *blocks[1]):
            bars.add_artist(block)
        legend(bars, 0.97, 0.6, {f"■ {name}": c for name, c in reversed(_PARTS.items())})
        totals = [label(bars, i, 0, ha="center", size=15) for i in (0, 1)]
        title = heading(bars, line=1, x=0.05)
        verdict = heading(bars, x=0.05)

        def update(p: int, N: int, sigma: float, target: str) -> dict[str, float]:
            ratios = {name: np.divide(*parts(name, N, sigma).sum(axis=2)) for name in curves}
            shown = [name for name in curves if name != "bump" or target == "bump"]
            for name, (curve, text) in curves.items():
                curve.set(data=(inputs, ratios[name]), visible=name in shown)
                text.set_visible(name in shown)
            close_up = all(((ratios[name] > 1.5) & (ratios[name] < 2.2)).all() for name in shown)
            if ax.get_ylim() != (limits := (1.5, 2.2) if close_up else (0, 4.7)):
                ax.set_ylim(limits)
            for mark in marks:
                mark.set_visible((N, sigma) == (500, 1))
            move(p)

            heights = parts(target, N, sigma)[:, p - 1]
            errors = heights.sum(axis=1)
            for i, shares in enumerate(heights / errors.max()):
                for block, share, top in zip(blocks[i], shares, shares.cumsum(), strict=True):
                    block.set(y=top - share, height=share)
                totals[i].set(y=shares.sum() + 0.025, text=f"{errors[i]:.3f}")
            ratio = ratios[target][p - 1]
            title.set_text(f"The {target} target at p = {p}")
            verdict.set_text(f"ratio {ratio:.3f}: {'least squares' if ratio > 1 else '1-NN'} wins")
            return {"nearest_neighbor": errors[0], "least_squares": errors[1], "ratio": ratio}

        return update

    return course_figure(
        setup,
        "The error of 1-NN is about twice that of least squares for a linear target, and 1.6 to "
        "1.8 times for a cubic one. Stacked bars show where each error comes from.",
        p=live.slider(10, 1, 10),
        N=live.steps(500, _SIZES),
        sigma=live.slider(1.0, 0.25, 2, 0.05, label="σ"),
        target=live.choice(list(_COLOURS)),
    )

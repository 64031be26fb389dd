"""Figures for chapter 10."""

from functools import lru_cache, partial

import numpy as np
from matplotlib.figure import Figure
from scipy.special import logit
from scipy.stats import binom

from .. import bounds, live, losses, neighbors
from .._input.checks import Floats, Ints
from ._shared.bars import stem_segments
from ._shared.maps import sample
from ._shared.named_curves import NamedCurves
from ._shared.parts import area, course_figure, cursor, line, log_axis, panel, with_panel
from ._shared.rulers import Rulers
from ._shared.sliders import count_slider, delta_slider, seed_slider
from ._shared.text import heading, label, legend, rounded, signed
from .style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, RED


def invert_the_tail() -> live.LiveFigure:
    """The chance of so few errors under a candidate rate, and the rate at which it falls to δ."""

    def setup(figure: Figure) -> live.Update:
        law = Rulers(panel(figure, 0.3, 4.0), "errors that this rate might give")
        law.ax.spines["left"].set_visible(False)
        more, few = (law.line(color=c, solid_capstyle="butt") for c in ("#bdbdbd", ORANGE))
        title = heading(law.ax, line=1)
        chance_text = heading(law.ax, color=ORANGE)
        tail = Rulers(panel(figure, 5.2, 3.55), "candidate rate, $r$", "chance of so few")
        level = tail.line("--", color=GREY, linewidth=1.4)
        curve = tail.line(color=ORANGE, linewidth=3)
        ruled_out = tail.line(color=RED, linewidth=7, solid_capstyle="butt")
        dot = tail.line("o", color=INK, markersize=8)
        bound_text = heading(tail.ax, line=1, x=-0.1)
        verdict = heading(tail.ax, x=-0.1)

        def update(rate: float, errors: int, m: int, delta: float) -> dict[str, float]:
            bound = float(bounds.clopper_pearson(errors, m, delta))
            chance = float(bounds.binomial_tail(errors, m, rate))
            right = min(1, max(1.8 * bound, 1.2 * rate))
            counts = np.arange(int(min(m, 1.3 * right * m + 2)) + 1)
            heights = binom.pmf(counts, m, rate)
            for bars, chosen in (more, counts > errors), (few, counts <= errors):
                bars.set_data(*stem_segments(counts[chosen], heights[chosen]))
                bars.set_linewidth(np.clip(220 / len(counts), 0.5, 20))
            law.view((-0.7, counts[-1] + 0.7), (0, 1.05 * heights.max()))

            candidates = np.linspace(0, right, 300)
            curve.set_data(candidates, bounds.binomial_tail(errors, m, candidates))
            level.set_data([0, 1], [delta] * 2)
            ruled_out.set_data([bound, 1], [-0.025] * 2)
            dot.set_data([bound], [delta])
            tail.view((0, right), (-0.05, 1.03), cursor=rate)
            title.set_text(f"If the true rate were {rate:g},")
            chance_text.set_text(f"Pr[at most {errors} of {m}] = {rounded(chance)}")
            bound_text.set_text(f"● the bound: {bound:.4f}")
            verdict.set_text(f"{rate:g} is {'ruled out' if chance < delta else 'not ruled out'}")
            verdict.set_color(RED if chance < delta else GREY)
            return {"tail": chance, "bound": bound}

        return update

    return course_figure(
        setup,
        "The binomial law of a candidate error rate, with the counts up to the observed one "
        "shaded. That tail falls as the rate rises, and the bound is where it crosses δ.",
        rate=live.slider(0.12, 0.005, 0.6, 0.005, label="candidate r"),
        errors=live.slider(10, 0, 100),
        m=live.slider(100, 10, 1000, 10),
        delta=delta_slider(),
        at_most={"errors": "m"},
    )


_BOUNDS = {
    "Clopper-Pearson": bounds.clopper_pearson,
    "Wald": bounds.invalid_wald,
    "strict tail": bounds.invalid_strict_tail,
    "Chernoff": bounds.chernoff,
}


def coverage() -> live.LiveFigure:
    """The exact chance that a bound fails, at every true rate."""

    @lru_cache(maxsize=1)
    def for_every_count(bound: str, m: int, delta: float) -> tuple[Floats, float]:
        """The bound's values, and its worst coverage."""
        values = _BOUNDS[bound](np.arange(m + 1), m, delta)
        return values, bounds.worst_coverage(lambda *_: values, m)

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.95, 7.8)
        log_axis(ax, "x", (1e-3, 1), [0.001, 0.01, 0.1, 1], "true rate, $r$")
        log_axis(ax, "y", (3e-4, 1.3), [0.001, 0.01, 0.1, 1], "chance that the bound fails")
        broken = area(ax, facecolor="#fbe3e3", zorder=0.5)
        label(ax, 0.9, 0.7, "above δ: the promise is broken", color=RED, ha="right", zorder=1)
        curve = line(ax, color=ORANGE, linewidth=1.8)
        move = cursor(ax)
        here_text = heading(ax, line=1)
        worst_text = heading(ax)

        def show_curve(bound: str, m: int, delta: float) -> None:
            values, _ = for_every_count(bound, m, delta)
            just_past = np.minimum(values * (1 + 1e-9), 1)
            at = np.unique([*np.geomspace(1e-3, 1, 600), *values, *just_past])
            at = at[at > 0]

            def known(*_: object, values: Floats = values) -> Floats:
                return values

            curve.set_data(at, np.maximum(1 - bounds.coverage(known, m, at), 1e-30))
            broken.set_xy([(1e-3, delta), (1, delta), (1, 2), (1e-3, 2)])

        def update(rate: float, bound: str, m: int, delta: float) -> dict[str, float]:
            values, worst = for_every_count(bound, m, delta)
            here = float(bounds.coverage(lambda *_: values, m, rate))
            move(rate)
            here_text.set_text(f"{bound}, m = {m}: coverage {here:.3f} at r = {rate:.3g}")
            worst_text.set(text=f"worst coverage {worst:.3f}, and promised {1 - delta:g}")
            worst_text.set_color(RED if worst < 1 - delta - 1e-9 else GREEN)
            return {"coverage": here, "worst_coverage": worst}

        return with_panel(show_curve, update)

    return course_figure(
        setup,
        "The chance that the Clopper-Pearson bound fails is a sawtooth in the true rate. Its "
        "teeth touch δ and never pass it.",
        rate=live.log_slider(0.01, 1e-3, 10**-0.1, 10**0.1, label="true rate"),
        bound=live.choice(list(_BOUNDS)),
        m=live.slider(100, 10, 1000, 10),
        delta=live.steps(0.05, (0.001, 0.01, 0.05, 0.1, 0.2), label="δ"),
    )


def legendre() -> live.LiveFigure:
    """The gap λx − ψ(λ) for one coin flip, and its largest value, the Legendre transform."""
    slopes = np.linspace(-5, 5, 200)
    levels = np.linspace(0, 1, 300)

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.6, 4.0)
        ax.set(xlim=(-5, 5), ylim=(-1.6, 3.2), xlabel=r"$\lambda$", yticks=[-1, 0, 1, 2, 3])
        ax.grid(color="#ececec")
        legend(ax, 0.03, 0.98, {"— ψ(λ)": PURPLE, "- - the line λx": BLUE})
        curve = line(ax, color=PURPLE)
        ray = line(ax, "--", color=BLUE)
        gap_text = heading(ax, line=1, color=ORANGE)
        best_text = heading(ax)
        dual = panel(figure, 5.4, 3.4)
        dual.set(xlim=(0, 1), ylim=(-0.6, 2.4), xlabel="$x$", yticks=[0, 1, 2], xticks=[0, 0.5, 1])
        dual.grid(color="#ececec")
        heading(dual, "— ψ*(x): the widest gap", line=1)
        heading(dual, "- - the gap at your λ", color=ORANGE)
        transform = line(dual, color=INK)
        tangent = line(dual, "--", color=ORANGE)
        gaps = [line(each, color=ORANGE, linewidth=5, solid_capstyle="butt") for each in (ax, dual)]
        best = line(ax, "o", color=INK, markersize=7)
        move = cursor(dual)

        def update(lam: float, x: float, rate: float) -> dict[str, float]:
            def psi(at: Floats | float) -> Floats:
                return np.log1p(rate * np.expm1(at))

            gap = float(lam * x - psi(lam))
            widest = float(bounds.kl(x, rate))
            at = logit(x) - logit(rate)
            curve.set_data(slopes, psi(slopes))
            ray.set_data(slopes, slopes * x)
            gaps[0].set_data([lam, lam], [float(psi(lam)), lam * x])
            gaps[1].set_data([x, x], [0, gap])
            best.set_data([at], [float(psi(at))])
            transform.set_data(levels, bounds.kl(levels, rate))
            tangent.set_data(levels, lam * levels - psi(lam))
            move(x)
            gap_text.set_text(f"your gap λx − ψ(λ) = {signed(gap)}")
            best_text.set_text(f"● widest: {widest:.2f}, at λ = {signed(at)}")
            return {"gap": gap, "transform": widest, "best_lambda": at}

        return update

    return course_figure(
        setup,
        "A line through the origin rises above the convex curve ψ. The widest gap between them, "
        "as a function of the line's slope, is a second convex curve, zero at the true rate.",
        lam=live.slider(1.0, -4.5, 4.5, 0.1, label="λ"),
        x=live.slider(0.7, 0.05, 0.95, 0.05),
        rate=live.slider(0.25, 0.15, 0.85, 0.05, label="r"),
    )


def certify() -> live.LiveFigure:
    """The test error of the book's 15-NN as test points arrive, under two bounds."""
    data = sample()
    sizes = np.unique(np.geomspace(10, 10_000, 150).round().astype(int))
    model = neighbors.KNN(15).fit(data.X, data.y)
    risk = data.mixture.risk(model.predict)

    @lru_cache(maxsize=1)
    def running_errors(seed: int) -> Ints:
        test = data.mixture.sample(10_000, seed=1000 + seed)
        return np.cumsum(losses.classify(model.predict(test.X)) != test.y)

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.8, 7.8)
        log_axis(ax, "x", (10, 10_000), [10, 100, 1000, 10_000])
        ax.set(ylim=(0, 0.65), xlabel="test points, $m$", ylabel="error rate")
        ax.set_yticks([0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6])
        ax.grid(axis="y", color="#ececec")
        ax.axhline(risk, color=PURPLE, linewidth=1.8)
        heading(ax, f"— true risk {risk:.3f}", color=PURPLE)
        looks = {"— test error": ORANGE, "— Clopper-Pearson": BLUE, "- - Chernoff": GREEN}
        texts = [
            heading(ax, line=row, x=x, color=colour)
            for (row, x), colour in zip([(1, 0), (0, 0.55), (1, 0.55)], looks.values(), strict=True)
        ]
        curves = NamedCurves(partial(line, ax), looks, texts)
        move = cursor(ax)

        def update(m: int, delta: float, seed: int) -> dict[str, float]:
            n = np.append(sizes, m)
            errors = running_errors(seed)[n - 1]
            tops = [bound(errors, n, delta) for bound in (bounds.clopper_pearson, bounds.chernoff)]
            table = np.array([errors / n, *tops])
            curves.show(sizes, table[:, :-1], table[:, -1])
            move(m)
            names = "test_error", "clopper_pearson", "chernoff"
            return dict(zip(names, table[:, -1], strict=True)) | {"risk": risk}

        return update

    return course_figure(
        setup,
        "As test points arrive, the test error wanders towards the true risk of 0.25, and two "
        "upper bounds close in on it from above.",
        m=count_slider(100, 10, 10_000),
        delta=delta_slider(),
        seed=seed_slider(),
    )

"""Figures for chapter 16."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy import stats

from .. import datasets, descent, kernels, live, margins, penalized, svm, vc
from .._input.checks import Floats, Ints
from ._shared.error_curves import training_and_risk
from ._shared.maps import (
    NOWHERE,
    PLANE,
    SIGNS,
    ClassMap,
    Grid,
    mixture_with_signs,
    risk_on_plane,
    sample,
)
from ._shared.parts import course_figure, cursor, line, log_axis, panel
from ._shared.text import heading, label, rounded, signed
from .style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE

_BOLD: dict[str, Any] = {"color": GREEN, "linewidth": 3}


def surrogates() -> live.LiveFigure:
    """A surrogate loss, its mean at a point with a given η, and the score that is best there."""
    u = np.linspace(-3.2, 3.2, 129)
    chances = np.linspace(0.001, 0.999, 400)

    def setup(figure: Figure) -> live.Update:
        frame: dict[str, Any] = {"xlim": (-3.2, 3.2), "ylim": (-0.1, 3), "xticks": [-2, 0, 2]}
        first = panel(figure, 0.45, 2.4, xlabel="margin $u$", yticks=[0, 1, 2, 3], **frame)
        second = panel(figure, 3.35, 2.4, xlabel="score $s$", yticks=[0, 1, 2, 3], **frame)
        third = panel(figure, 6.4, 2.4, xlim=(0, 1), ylim=(-3.2, 3.2), xlabel="$\\eta$")
        third.set(xticks=[0, 0.5, 1], yticks=[-2, 0, 2])
        first.plot([-3.2, 0, 0, 3.2], [1, 1, 0, 0], "--", color=INK, linewidth=1.5)
        second.axvline(0, color=GREY, linewidth=1)
        third.axhline(0, color=GREY, linewidth=1)
        curves = [line(ax, **_BOLD) for ax in (first, second, third)]
        dots = [line(ax, "o", color=PURPLE, markersize=11, zorder=3) for ax in (second, third)]
        name = heading(first, line=1, color=GREEN)
        mean = heading(second, color=GREEN)
        heading(first, "- - 0-1 loss")
        heading(second, "Its mean", line=1, color=GREEN)
        heading(third, "The best score", line=1, color=GREEN)
        reading = heading(third, color=PURPLE)

        def update(eta: float, loss: str) -> dict[str, float]:
            best = float(margins.best_score(loss, eta))
            least = float(margins.conditional_risk(loss, best, eta))
            curves[0].set_data(u, margins.surrogate(loss, u))
            curves[1].set_data(u, margins.conditional_risk(loss, u, eta))
            curves[2].set_data(chances, margins.best_score(loss, chances))
            dots[0].set_data([best], [least])
            dots[1].set_data([eta], [best])
            name.set_text(f"— {loss} loss")
            mean.set_text(f"where η = {eta:.2f}")
            reading.set_text(f"● {signed(best)}")
            return {"best_score": best, "least_risk": least}

        return update

    return course_figure(
        setup,
        "The hinge loss is a convex stand-in for the step of the 0-1 loss. Where the label is more "
        "often +1, its mean is least at the score 1. As η passes one half, that best score jumps.",
        eta=live.slider(0.7, 0.05, 0.95, 0.05, label="η"),
        loss=live.choice(list(margins.SURROGATES)),
    )


_BOARD = Grid((0, 10), (0, 8), shape=(80, 100))
_BLUE = [(0.8, 1.5), (0.8, 4.3), (1.0, 6.8), (1.9, 2.9), (2.4, 0.8), (3.2, 6.0), (3.9, 2.0)]
_ORANGE = [(6.6, 4.2), (6.9, 7.0), (7.8, 1.2), (8.0, 5.6), (8.5, 3.0), (9.2, 6.9)]
_LABELS = np.repeat([0, 1], [len(_BLUE), len(_ORANGE) + 1])
_START = 9.0, 4.5  # of the last orange point
_COSTS = 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 100


def _board(figure: Figure) -> Callable[[svm.SVM, Floats, Ints], dict[str, float]]:
    """The map of an SVM on a few points, beside each point's margin and α."""
    plane = ClassMap(panel(figure, 0.65, 4.0), _BOARD).legend(SIGNS)
    edges = [plane.outline(ec=INK, lw=1.1, ls="--") for _ in range(2)]
    ax = panel(figure, 5.6, 3.2, xlim=(-3.3, 4.3), xlabel="margin")
    ax.set_xticks([-3, 0, 1, 4], ["≤ −3", "0", "1", "≥ 4"])
    ax.set(ylim=(-0.08, 1.08), yticks=[0, 0.5, 1], ylabel="$\\alpha$, over the largest $\\alpha$")
    ax.axvline(1, color=INK, linestyle="--", linewidth=1.1)
    boxes = [line(each, "s", color=GREEN, ms=15, mfc="none", mew=1.8) for each in (plane.ax, ax)]
    dots = line(ax, "o", color=BLUE, mfc="none", mew=1.6), line(ax, "^", color=ORANGE, ms=8)
    for markers in plane.ax.lines:
        markers.set_clip_on(False)  # a point can be dragged right up to the edge
    count = heading(plane.ax, line=1, color=GREEN)
    length = heading(plane.ax)
    heading(ax, "Each point's weight", line=1)
    largest = heading(ax)

    def show(model: svm.SVM, X: Floats, y: Ints) -> dict[str, float]:
        plane.show_points(X, y, scale=1.3)
        if len(set(y)) == 1:
            plane.show_fit(np.full(len(_BOARD.points), y[0]))
            for edge in edges:
                edge.set_path(NOWHERE)
            for markers in *boxes, *dots:
                markers.set_data([], [])
            count.set_text("no support vectors")
            length.set_text("An SVM needs both labels")
            largest.set_text("")
            return {"support_vectors": 0, "norm": 0}

        scores = model.fit(X, y).decision_function(_BOARD.points)
        plane.show_fit(scores, 0)
        for edge, level in zip(edges, (-1, 1), strict=True):
            edge.set_path(_BOARD.above(scores, level))
        u = np.clip((2 * y - 1) * model.decision_function(X), -3, 4)
        shown = np.column_stack([u, model.alpha / model.alpha.max()])
        for g, markers in enumerate(dots):
            markers.set_data(*shown[y == g].T)
        for markers, at in zip(boxes, (X, shown), strict=True):
            markers.set_data(*at[model.support].T)
        count.set_text(f"□ {len(model.support)} support vectors")
        length.set_text(f"- - scores of ±1.  ‖w‖ = {model.norm:.2f}")
        largest.set_text(f"largest α {rounded(model.alpha.max())}, C = {model.C:g}")
        return {"support_vectors": len(model.support), "norm": float(model.norm)}

    return show


def support_vectors() -> live.LiveFigure:
    """A linear SVM on fourteen points, of which one can be dragged."""

    def setup(figure: Figure) -> live.Update:
        show = _board(figure)
        return lambda C, x1, x2: show(svm.SVM(C), np.array([*_BLUE, *_ORANGE, (x1, x2)]), _LABELS)

    return course_figure(
        setup,
        "The widest empty street between two classes touches three points. These support vectors "
        "have a margin of exactly 1, and every other point has no weight.",
        C=live.steps(100, _COSTS),
        x1=live.slider(_START[0], 0.5, 9.5, 0.5, label="x₁"),
        x2=live.slider(_START[1], 0.5, 7.5, 0.5, label="x₂"),
        drag={0: ("x1", "x2")},
    )


def svm_on_your_points() -> live.LiveFigure:
    """An SVM with a choice of kernels, on points that can be dragged, added and relabelled."""
    angle = np.arange(10) * np.pi / 5
    ring = np.column_stack([5 + 3.6 * np.cos(angle), 4 + 2.8 * np.sin(angle + 0.3)]).round(1)
    inside = [(4.2, 3.4), (4.7, 4.6), (5.1, 3.9), (5.6, 3.5), (6.0, 4.6)]

    def polynomial(X: Floats, Z: Floats) -> Floats:
        """Of degree 2, with the origin at the centre of the board and a unit of 2."""
        return kernels.gram((X - [5, 4]) / 2, (Z - [5, 4]) / 2, kernel="polynomial")

    choices: dict[str, Any] = {"linear": "linear", "quadratic": polynomial, "Gaussian": "gaussian"}

    def setup(figure: Figure) -> live.Update:
        show = _board(figure)
        return lambda C, kernel, points: show(svm.SVM(C, choices[kernel], 1.5), *points)

    return course_figure(
        setup,
        "Orange points are surrounded by blue ones, so no line separates them. With a quadratic "
        "kernel, the support vector machine draws an ellipse between them.",
        C=live.steps(10, _COSTS),
        kernel=live.choice(["quadratic", "linear", "Gaussian"]),
        points=live.points([*ring, *inside], [0] * len(ring) + [1] * len(inside), count=(2, 40)),
    )


_N = 1000
_INPUTS = (3, 10, 100, 1000, 10_000)
_RADII = (0.6, 2, 6, 20)
_GAMMAS = np.arange(1, 17) / 20
_LEVELS = np.linspace(-1, 1.5, 126)
_SIGNAL = stats.beta(6, 1.5, loc=-0.8, scale=1.6)  # the law of y times the first input


@cache
def _margins(p: int) -> dict[float, tuple[Floats, Floats]]:
    """For each radius of the noise: the training margins, and the law's share below each level.

    The first input holds the signal. The other p − 1 are a random point of a sphere. The learner
    is the unit vector along the mean of y x.
    """
    rng = np.random.default_rng(0)
    signal = _SIGNAL.ppf(rng.random(_N))
    noise = rng.standard_normal((_N, p - 1))
    noise /= np.linalg.norm(noise, axis=1, keepdims=True)
    drift = noise.mean(axis=0)
    found = {}
    along = stats.beta(p / 2 - 1, p / 2 - 1, loc=-1, scale=2)  # of one coordinate of the sphere
    signals = _SIGNAL.ppf((np.arange(400) + 0.5) / 400)
    for radius in _RADII:
        length = np.hypot(signal.mean(), radius * np.linalg.norm(drift))
        w1 = signal.mean() / length
        rest = radius * drift / length
        room = (_LEVELS[:, np.newaxis] - w1 * signals) / (radius * np.linalg.norm(rest))
        found[radius] = w1 * signal + radius * noise @ rest, along.cdf(room).mean(axis=1)
    return found


def margin_bound() -> live.LiveFigure:
    """Theorem 16.6 for 1,000 points in up to 10,000 dimensions, with δ shared among sixteen γ."""
    for p in _INPUTS:  # now, so that the slider need not wait
        _margins(p)

    def setup(figure: Figure) -> live.Update:
        left = panel(figure, 0.7, 3.5, top=3.5, xlim=(-1, 1.5), ylim=(-0.02, 1.02))
        left.set(xlabel="margin", ylabel="share at or below it", xticks=[-1, 0, 1])
        left.axvline(0, color=GREY, linewidth=1)
        training = line(left, color=BLUE)
        new = line(left, "--", color=ORANGE)
        share_text = heading(left, line=1.9, color=BLUE)
        rho_text = heading(left)
        risk_text = heading(left, line=0.95, color=ORANGE)
        ax = panel(figure, 5.2, 3.6, top=3.5, xlim=(0, 0.82), xlabel="$\\gamma$")
        log_axis(ax, "y", (0.02, 30), [0.03, 0.1, 0.3, 1, 3, 10])
        ax.axhspan(1, 30, color="#eeeeee", zorder=0)
        label(ax, 0.8, 17, "says nothing", color=GREY, ha="right", size=12)
        counting = line(ax, "-.", color=INK, linewidth=1.5)
        risk = line(ax, "--", color=ORANGE)
        price = line(ax, ":", color=GREEN)
        bound = line(ax, **_BOLD)
        texts = heading(ax, line=1.9), heading(ax, line=0.95, color=GREEN), heading(ax, color=GREEN)
        moves = cursor(left), cursor(ax, top=0.88)

        def update(gamma: float, p: int, radius: float) -> dict[str, float]:
            (u, below) = _margins(p)[radius]
            rho = float(np.hypot(0.8, radius))
            here = list(_GAMMAS).index(gamma)
            delta = 0.05 / len(_GAMMAS)
            tops = margins.margin_bound(u, _GAMMAS, B=1, rho=rho, delta=delta)
            prices = 2 * rho / (_GAMMAS * np.sqrt(_N))
            true = float(np.interp(0, _LEVELS, below))
            by_counting = float(np.mean(u <= 0) + vc.gap_bound(_N, p))
            training.set_data(_LEVELS, np.mean(u <= _LEVELS[:, np.newaxis], axis=1))
            new.set_data(_LEVELS, below)
            bound.set_data(_GAMMAS, tops)
            price.set_data(_GAMMAS, prices)
            counting.set_data([0, 0.82], [by_counting] * 2)
            risk.set_data([0, 0.82], [true] * 2)
            for move in moves:
                move(gamma)
            share_text.set_text(f"— training, share ≤ γ: {np.mean(u <= gamma):.2f}")
            risk_text.set_text(f"- - new points, risk {true:.3f}")
            rho_text.set_text(f"p = {p:,}, B = 1, ρ = {rho:.1f}")
            texts[0].set_text(f"-· VC bound {by_counting:.2f}")
            texts[1].set_text(f"— margin bound {tops[here]:.2f}")
            texts[2].set_text(f"··· its term 2Bρ/(γ√N) {prices[here]:.2f}")
            return {"bound": tops[here], "vc_bound": by_counting, "risk": true}

        return update

    return course_figure(
        setup,
        "Most training margins are large, and those of new points are much the same. The margin "
        "bound is least at a middling γ, where it is far below the VC bound.",
        gamma=live.steps(0.1, _GAMMAS.tolist(), label="γ"),
        p=live.steps(100, _INPUTS),
        radius=live.steps(0.6, _RADII, label="noise radius"),
    )


_BANDWIDTHS = 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1, 1.5, 2, 3, 5


@cache
def _on_the_mixture(C: float) -> tuple[list[svm.SVM], list[Floats], Floats]:
    """For each bandwidth: the fit, its scores over the plane, and its training error and risk."""
    X = sample().X
    y = sample().y
    models = [svm.SVM(C, "gaussian", h).fit(X, y) for h in _BANDWIDTHS]
    fits = [model.decision_function(PLANE.points) for model in models]
    training = [np.mean(model.predict(X) != y) for model in models]
    return models, fits, np.array([training, [risk_on_plane(fit, 0) for fit in fits]])


def kernel_svm() -> live.LiveFigure:
    """The SVM with a Gaussian kernel on the mixture, and its errors at every bandwidth."""

    def setup(figure: Figure) -> live.Update:
        plane = mixture_with_signs(figure)
        vectors = line(plane.ax, ".", color=INK, markersize=4, zorder=3)
        title = heading(plane.ax, line=1)
        count = heading(plane.ax)
        ax = panel(figure, 5.2, 3.6, top=3.5, ylim=(-0.01, 0.5), ylabel="error rate")
        log_axis(ax, "x", (0.04, 6), [0.1, 0.3, 1, 3], "bandwidth $h$")
        traces = training_and_risk(ax, x=0.044, below=0.04)

        def update(bandwidth: float, C: float) -> dict[str, float]:
            (models, fits, errors) = _on_the_mixture(C)
            now = _BANDWIDTHS.index(bandwidth)
            support = models[now].support
            plane.show_fit(fits[now], 0)
            vectors.set_data(*sample().X[support].T)
            traces.show(np.array(_BANDWIDTHS), errors, now)
            traces.say([f"{error:.3f}" for error in errors[:, now]])
            title.set_text(f"h = {bandwidth:g}, C = {C:,g}")
            count.set_text(f"• {len(support)} support vectors")
            training, risk = errors[:, now]
            return {"training_error": training, "risk": risk, "support_vectors": len(support)}

        return update

    return course_figure(
        setup,
        "With a Gaussian kernel, the boundary on the mixture is smooth and curved. The risk comes "
        "close to the Bayes error at a middling bandwidth, and is far above it at a small one.",
        bandwidth=live.steps(1, _BANDWIDTHS, label="bandwidth h"),
        C=live.steps(1, (1, 10, 100, 10_000)),
    )


_COUNTS = (10, 30, 100, 200, 300, 400, 500, 700, 1000, 2000, 4000)
_PENALTIES = (0, 0.01, 0.1, 1)


@cache
def _features_and_kernel() -> tuple[Floats, Floats, Floats, Floats]:
    """On chapter 08's digits: the distances of 300 pairs, and their products at each P. Then the
    test errors by P and penalty, and those of the kernel by penalty."""
    (pixels, digit) = datasets.digits()
    order = np.random.default_rng(0).permutation(1797)
    rows = np.r_[order[:400], order[-1000:]]
    X = pixels[rows]
    y = digit[rows]
    Y = np.eye(10)[digit[rows[:400]]]
    features = descent.fourier_features(X, 4000, length=3, seed=0)
    products = []
    errors = []
    for P in _COUNTS:
        Z = features[:, :P] / np.sqrt(P)
        products.append(np.sum(Z[:300] * Z[400:700], axis=1))
        betas, _ = penalized.ridge_path(Z[:400], Y, _PENALTIES)
        errors.append(np.mean((Z[400:] @ betas).argmax(axis=2) != y[400:], axis=1))
    limits = [kernels.KernelRidge(lam, bandwidth=3).fit(X[:400], Y) for lam in _PENALTIES]
    limit = [np.mean(model.predict(X[400:]).argmax(axis=1) != y[400:]) for model in limits]
    distances = np.linalg.norm(X[:300] - X[400:700], axis=1)
    return distances, np.array(products), np.array(errors), np.array(limit)


def features_to_kernel() -> live.LiveFigure:
    """Chapter 08's random features of the digits, beside the kernel that they tend to."""
    distances, products, errors, limit = _features_and_kernel()
    d = np.linspace(0, 5, 101)

    def setup(figure: Figure) -> live.Update:
        left = panel(figure, 0.8, 3.4, xlim=(0, 5), ylim=(-0.3, 1.3), yticks=[0, 0.5, 1])
        left.set(xlabel="distance between two pictures", ylabel="inner product")
        dots = line(left, "o", color=GREEN, markersize=3.5, alpha=0.7)
        left.plot(d, kernels.gram(d, [0], bandwidth=3), "--", color=PURPLE, linewidth=2)
        name = heading(left, line=1, color=GREEN)
        heading(left, "- - Gaussian kernel, h = 3", color=PURPLE)
        ax = panel(figure, 5.3, 3.5)
        log_axis(ax, "x", (8, 5000), [10, 100, 1000], "features $P$")
        log_axis(ax, "y", (0.01, 1), [0.01, 0.03, 0.1, 0.3, 1], "test error")
        curve = line(ax, "o-", color=ORANGE, markersize=4)
        level = line(ax, "--", color=PURPLE)
        texts = (heading(ax, line=1, color=ORANGE), heading(ax, color=PURPLE))
        move = cursor(ax)

        def update(P: int, ridge: float) -> dict[str, float]:
            i = _COUNTS.index(P)
            j = _PENALTIES.index(ridge)
            dots.set_data(distances, products[i])
            curve.set_data(_COUNTS, errors[:, j])
            level.set_data([8, 5000], [limit[j]] * 2)
            move(P)
            name.set_text(f"● {P:,} random features")
            texts[0].set_text(f"— with the features {errors[i, j]:.3f}")
            texts[1].set_text(f"- - with the kernel {limit[j]:.3f}")
            return {"test_error": errors[i, j], "kernel_error": limit[j]}

        return update

    return course_figure(
        setup,
        "The inner products of random features scatter around the Gaussian kernel. Beyond the peak "
        "of double descent, their test error comes down to the kernel's.",
        P=live.steps(100, _COUNTS),
        ridge=live.steps(0, _PENALTIES, label="λ"),
    )

"""Figures for chapter 00."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from .. import live, losses, neighbors
from ._shared.maps import ClassMap, knn_at_training_points, knn_on_plane, risk_on_plane, sample
from ._shared.parts import course_figure, line, panel
from ._shared.text import heading, label
from .style import BLUE, GREY, ORANGE, PALE_ORANGE, PURPLE


def first_slider() -> live.LiveFigure:
    """Draw the regions of k-NN on the book's sample, as in Figure 2.2.

    Two bars show its training error and its risk. The one control is k.
    """
    data = sample(200, 0)
    at_data = knn_at_training_points()

    def setup(figure: Figure) -> live.Update:
        plane = ClassMap(panel(figure, 0.65, 4.45, top=4.05)).legend()
        plane.show_points(data.X, data.y)
        title = heading(plane.ax)
        ax = panel(figure, 6.0, 2.85, top=4.05)
        heading(ax, "How often it is wrong")
        ax.set(xlim=(-0.6, 1.6), ylim=(0, 0.56))
        ax.set_xticks([0, 1], ["on these\n200 points", "on new\npoints"])
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        bars = ax.bar([0, 1], [0, 0], width=0.65, color=[BLUE, ORANGE])
        heights = [label(ax, x, 0, size=17, ha="center", va="bottom") for x in (0, 1)]

        def update(k: int) -> dict[str, float]:
            fit = knn_on_plane(k)
            plane.show_fit(fit)
            title.set_text(f"A vote among the nearest k = {k}")
            training_error = losses.error_rate(data.y, losses.classify(at_data[:, k - 1]))
            numbers = {"training_error": training_error, "risk": risk_on_plane(fit)}
            for bar, text, error in zip(bars, heights, numbers.values(), strict=True):
                bar.set_height(error)
                text.set(y=error + 0.005, text=f"{error:.1%}")
            return numbers

        return update

    return course_figure(
        setup,
        "Two hundred points of two classes, the regions of a vote among the k nearest, "
        "and bars for its error on these points and on new ones.",
        k=live.slider(15, 1, 200),
    )


def with_and_without_labels() -> live.LiveFigure:
    """Draw the same N inputs twice: with their classes, and without them."""

    def setup(figure: Figure) -> live.Update:
        labelled = ClassMap(panel(figure, 0.65, 4.05), layers=6)
        unlabelled = ClassMap(panel(figure, 4.85, 4.05))
        labelled.legend()
        unlabelled.ax.set(ylabel="", yticklabels=[])
        for plane, name in (labelled, "Supervised"), (unlabelled, "Unsupervised"):
            plane.ax.set_facecolor("white")
            heading(plane.ax, name, line=1)
        labelled_text = heading(labelled.ax, color=GREY)
        unlabelled_text = heading(unlabelled.ax, color=GREY)
        dots = line(unlabelled.ax, "o", color=GREY, markeredgewidth=0)

        def update(N: int) -> dict[str, float]:
            data = sample(N, 0)
            size = labelled.show_points(data.X, data.y)
            dots.set(data=data.X.T, markersize=size)
            labelled_text.set_text(f"{N:,} inputs, each with its class")
            unlabelled_text.set_text(f"the same {N:,} inputs alone")
            return {"in_class_1": data.y.sum()}

        return update

    return course_figure(
        setup,
        "One cloud of points drawn twice: with two kinds of marker for the classes, and all grey.",
        N=live.slider(200, 20, 4000, 20),
    )


def luck_of_the_test() -> live.LiveFigure:
    """Draw the test errors of one 15-NN classifier on 50 independent samples of size m.

    A line marks its risk, and a band covers two standard deviations on each side.
    """
    data = sample()
    tests = 50
    largest = 2000
    model = neighbors.KNN(15).fit(data.X, data.y)
    risk = data.mixture.risk(model.predict)
    new = data.mixture.sample(tests * largest, seed=2000)
    predicted = losses.classify(model.predict(new.X))
    mistakes = losses.zero_one(new.y, predicted).reshape(tests, largest)

    def setup(figure: Figure) -> live.Update:
        ax = panel(figure, 0.8, 6.9)
        ax.set(xlim=(0, tests + 1), ylim=(-0.015, 0.7), xlabel="test sample", ylabel="test error")
        band = ax.axhspan(0, 0, color=PALE_ORANGE, linewidth=0)
        ax.axhline(risk, color=PURPLE, linewidth=1.5)
        label(ax, tests + 1.5, risk, f"risk {risk:.3f}", va="center", color=PURPLE)
        dots = line(ax, "o", color=ORANGE, markersize=7)
        title = heading(ax, line=1)
        subtitle = heading(ax, color=GREY)

        def update(m: int) -> dict[str, float]:
            errors = mistakes[:, :m].mean(axis=1)
            sd = np.sqrt(risk * (1 - risk) / m)
            dots.set_data(np.arange(1, tests + 1), errors)
            band.set(y=risk - 2 * sd, height=4 * sd)
            title.set_text(f"One classifier, tested {tests} times on m = {m:,} new points")
            reports = f"reports run from {errors.min():.3f} to {errors.max():.3f}"
            subtitle.set_text(f"{reports}; the band is ± {2 * sd:.3f}")
            return {"risk": risk, "lowest": errors.min(), "highest": errors.max(), "sd": sd}

        return update

    return course_figure(
        setup,
        "Fifty test errors scattered around the true risk, in a band that narrows as m grows.",
        m=live.slider(50, 10, largest, 10),
    )

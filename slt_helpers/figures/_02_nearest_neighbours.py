"""Figures for chapter 02."""

from functools import lru_cache, partial
from typing import Any

import numpy as np
from ipywidgets import ValueWidget
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from .. import linear, live, losses, neighbors
from .._input.checks import Floats, Ints
from ._shared.error_curves import ErrorCurves, error_rates
from ._shared.maps import (
    PLANE,
    PLANE_METRICS,
    TEST_SEED,
    TEST_SIZE,
    ClassMap,
    Grid,
    knn_at_training_points,
    knn_on_plane,
    polygons,
    risk_on_plane,
    sample,
)
from ._shared.own_data import explore_own_data
from ._shared.parts import course_figure, cursor, line, panel, with_panel
from ._shared.sliders import seed_slider, threshold_slider
from ._shared.text import heading, label
from .style import BLUE, GREY, INK, ORANGE, PALE_BLUE, PALE_ORANGE, PURPLE

LARGEST_N = 400


def _show_sample(plane: ClassMap, N: int, seed: int) -> None:
    data = sample(N, seed)
    plane.show_points(data.X, data.y)


def _show_knn(plane: ClassMap, k: int, N: int, seed: int, threshold: float) -> dict[str, float]:
    """Draw the regions of k-NN on a sample, and return its training error and its risk."""
    data = sample(N, seed)
    fit = knn_on_plane(k, N, seed)
    plane.show_fit(fit, threshold)
    decisions = losses.classify(knn_at_training_points(N, seed)[:, k - 1], threshold)
    training_error = losses.error_rate(data.y, decisions)
    return {"training_error": training_error, "risk": risk_on_plane(fit, threshold)}


def _knn_controls() -> dict[str, ValueWidget]:
    """Return the controls that Figures 2.2 and 2.4 share."""
    return {
        "k": live.slider(15, 1, LARGEST_N),
        "N": live.slider(200, 30, LARGEST_N, 10),
        "threshold": threshold_slider(),
        "seed": seed_slider(),
    }


def _describe_errors(numbers: dict[str, float]) -> str:
    return "training error {training_error:.3f}, risk {risk:.3f}".format(**numbers)


def knn_map() -> live.LiveFigure:
    """Figure 2.2: the regions of 15-NN, beside the average itself along one line of the map."""
    # `cut` holds the indices of the points in the column of the grid that is nearest to x₁ = 1.
    column = int(np.abs(PLANE.mesh[0][0] - 1).argmin())
    cut = np.arange(len(PLANE.points)).reshape(PLANE.shape)[:, column]
    x1, x2 = PLANE.points[cut].T

    def setup(figure: Figure) -> live.Update:
        plane = ClassMap(panel(figure, 0.65, 4.05)).legend()
        plane.ax.plot(x1, x2, ":", color=INK, linewidth=1.5)
        title = heading(plane.ax, line=1)
        errors = heading(plane.ax)
        ax = panel(figure, 5.45, 3.35, xlim=(-0.03, 1.03), ylim=plane.ax.get_ylim(), ylabel="$x_2$")
        ax.set(xlabel="on the dotted line, $x_1 = 1$", facecolor=PALE_BLUE)
        heading(ax, "— the k-NN average", line=1)
        heading(ax, "- - the true η(x)", color=PURPLE)
        orange_side = ax.axvspan(0.5, 2, color=PALE_ORANGE, linewidth=0)
        ax.plot(sample().mixture.posterior(PLANE.points[cut]), x2, "--", color=PURPLE)
        average = line(ax, color=INK)

        def show_sample_and_threshold(N: int, seed: int, threshold: float) -> None:
            _show_sample(plane, N, seed)
            orange_side.set_x(threshold)

        def update(k: int, N: int, threshold: float, seed: int) -> dict[str, float]:
            numbers = _show_knn(plane, k, N, seed, threshold)
            average.set_data(knn_on_plane(k, N, seed)[cut], x2)
            title.set_text(f"{k}-NN, N = {N}, threshold {threshold:g}")
            errors.set_text(_describe_errors(numbers))
            return numbers

        return with_panel(show_sample_and_threshold, update)

    return course_figure(
        setup,
        "The irregular boundary of k nearest neighbours on the mixture. Beside it, the "
        "neighbourhood average along one line follows the true probability of class 1.",
        **_knn_controls(),
    )


def voronoi() -> live.LiveFigure:
    """Figure 2.3: the regions of 1-NN, beside the Voronoi cells that they are made of."""

    def setup(figure: Figure) -> live.Update:
        plane = ClassMap(panel(figure, 0.65, 4.05))
        tiles = ClassMap(panel(figure, 4.85, 4.05))
        plane.legend()
        title = heading(plane.ax, line=1)
        errors = heading(plane.ax)
        tiles.ax.set(ylabel="", yticklabels=[])
        heading(tiles.ax, "Voronoi cells", line=1)
        heading(tiles.ax, "each coloured by its own point", color=GREY)
        patches = [tiles.outline(fc=fill, ec=GREY, lw=0.5) for fill in ("none", PALE_ORANGE)]

        def show_sample_and_cells(N: int, seed: int) -> None:
            data = sample(N, seed)
            corners = neighbors.voronoi_cells(data.X)
            plane.show_points(data.X, data.y)
            tiles.show_points(data.X, data.y, scale=0.7)
            for g, patch in enumerate(patches):
                patch.set_path(polygons([corners[i] for i in np.flatnonzero(data.y == g)]))

        def update(k: int, N: int, seed: int) -> dict[str, float]:
            numbers = _show_knn(plane, k, N, seed, 0.5)
            title.set_text(f"{k}-NN, N = {N}")
            errors.set_text(_describe_errors(numbers))
            return numbers

        return with_panel(show_sample_and_cells, update)

    return course_figure(
        setup,
        "The regions of one nearest neighbour, full of islands, beside the polygonal cells "
        "of the points, whose colours make the same regions.",
        k=live.slider(1, 1, 25),
        N=live.slider(200, 30, LARGEST_N, 10),
        seed=seed_slider(),
    )


def knn_on_your_points() -> live.LiveFigure:
    """k-NN on a small sample whose points can be dragged, added, deleted and relabelled."""
    blue = [(0.8, 1.5), (0.7, 4.3), (0.9, 7.0), (1.9, 2.9), (2.4, 0.8), (2.7, 7.1)]
    blue += [(3.3, 3.5), (3.9, 5.7), (3.8, 1.9), (4.6, 7.2), (4.9, 4.1), (5.5, 0.8)]
    orange = [(6.0, 5.6), (6.3, 2.9), (6.8, 7.1), (7.2, 4.3), (7.3, 1.2), (8.0, 5.9)]
    orange += [(8.3, 2.7), (9.0, 0.9), (9.1, 7.0), (9.2, 4.4), (5.6, 4.9)]
    stray = [(2.0, 5.2)]
    grid = Grid((0, 10), (0, 8), shape=(96, 120))
    ks = np.arange(1, 10)

    @lru_cache(maxsize=1)
    def for_each_k(rows: tuple[tuple[float, ...], ...]) -> tuple[Floats, Floats, Floats]:
        """Take rows of (x₁, x₂, label), and return three arrays with an entry for each k.

        They are the averages on the grid, the training error and the leave-one-out error.
        """
        X = np.array(rows)[:, :2]
        y = np.array(rows, int)[:, 2]
        model = neighbors.KNN(ks[-1]).fit(X, y)
        return (
            model.predict_each_k(grid.points, dtype=np.float32),
            error_rates(model.predict_each_k(X), y, 0.5),
            error_rates(model.leave_one_out_each_k(), y, 0.5),
        )

    def setup(figure: Figure) -> live.Update:
        plane = ClassMap(panel(figure, 0.65, 4.0), grid).legend()
        for markers in plane.ax.lines:
            markers.set_clip_on(False)  # a point can be dragged right up to the edge
        title = heading(plane.ax)
        ax = panel(figure, 5.6, 3.2, xlim=(0.5, ks[-1] + 0.5), xticks=ks, ylim=(-0.03, 1.03))
        ax.set(xlabel="neighbours, $k$", ylabel="error rate")
        training_curve = line(ax, "D-", color=BLUE)
        left_out_curve = line(ax, "v--", color=ORANGE, markersize=8)
        training_text = heading(ax, line=1, color=BLUE)
        left_out_text = heading(ax, color=ORANGE)
        move_cursor = cursor(ax)

        def update(k: int, points: tuple[Floats, Ints]) -> dict[str, float]:
            X, y = points
            rows = tuple(zip(*X.T, y, strict=True))  # A cache cannot take arrays.
            fits, training, left_out = for_each_k(rows)
            plane.show_points(X, y, scale=1.4)
            plane.show_fit(fits[:, k - 1])
            title.set_text(f"{k}-NN on your {len(y)} points")
            training_curve.set_data(ks, training)
            left_out_curve.set_data(ks, left_out)
            move_cursor(k)
            training_text.set_text(f"◆ training error {training[k - 1]:.3f}")
            left_out_text.set_text(f"▼ leave-one-out error {left_out[k - 1]:.3f}")
            return {"training_error": training[k - 1], "leave_one_out_error": left_out[k - 1]}

        return update

    return course_figure(
        setup,
        "The map of k nearest neighbours on a few points that can be edited, beside its training "
        "and leave-one-out errors. At first, one stray orange point has an island among the blue.",
        k=live.slider(1, 1, int(ks[-1])),
        points=live.points(
            blue + orange + stray,
            [0] * len(blue) + [1] * len(orange + stray),
            count=(int(ks[-1]) + 1, 40),  # a point that is left out must still have k neighbours
        ),
    )


def neighbourhoods() -> live.LiveFigure:
    """How the metric and the units of one input shape a neighbourhood, and the whole map."""
    data = sample()
    largest_k = 40
    angles = np.linspace(0, 2 * np.pi, 721)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])

    @lru_cache(maxsize=1)
    def on_plane(metric: str, stretch: float) -> Floats:
        model = neighbors.KNN(largest_k, metric).fit(data.X * [1, stretch], data.y)
        return model.predict_each_k(PLANE.points * [1, stretch])

    @lru_cache(maxsize=1)
    def risk(metric: str, stretch: float, k: int) -> float:
        return risk_on_plane(on_plane(metric, stretch)[:, k - 1])

    def setup(figure: Figure) -> live.Update:
        near = ClassMap(panel(figure, 0.65, 3.4), Grid((-0.7, 2.7), (-1.1, 2.1)))
        near.ax.set(facecolor="white", xticks=[0, 1, 2], yticks=[-1, 0, 1, 2])
        near.show_points(data.X, data.y, scale=1.4)
        ball = near.outline(fc="#ececec", ec=INK, lw=1.6)
        plane = ClassMap(panel(figure, 4.85, 4.05)).legend()
        plane.show_points(data.X, data.y)
        crosses = [
            line(near.ax, "+", color=INK, markersize=14, markeredgewidth=2.5),
            line(plane.ax, "+", color=INK, markersize=12, markeredgewidth=2.5),
        ]
        title = heading(near.ax, line=1)
        vote = heading(near.ax)
        setting = heading(plane.ax, line=1)
        risk_text = heading(plane.ax)

        def show_map(metric: str, stretch: float, k: int) -> None:
            plane.show_fit(on_plane(metric, stretch)[:, k - 1])
            setting.set_text(f"{metric.capitalize()}, x₂ stretched × {stretch:.3g}")
            risk_text.set_text(f"risk {risk(metric, stretch, k):.3f}")

        def update(metric: str, stretch: float, k: int, x1: float, x2: float) -> dict[str, float]:
            query = np.array([[x1, x2]])
            units = np.array([1, stretch])
            model = neighbors.KNN(k, metric).fit(data.X * units, data.y)
            radius = np.sort(model.distances(query * units)[0])[k - 1]
            # The distance of one step in each direction, measured from training point 0.
            step = model.distances((data.X[0] + directions) * units)[:, [0]]
            ball.set_path(polygons([query + radius * directions / step]))
            for cross in crosses:
                cross.set_data([x1], [x2])
            average = model.predict(query * units)[0]
            title.set_text(f"Close-up: the nearest {k}")
            vote.set_text(f"{average * k:g} orange: average {average:.2f}")
            return {"average": average, "radius": radius, "risk": risk(metric, stretch, k)}

        return with_panel(show_map, update)

    return course_figure(
        setup,
        "The neighbourhood of one point is a disc, an ellipse, a diamond or a box, depending "
        "on the metric. Beside it is the map that results.",
        metric=live.choice(PLANE_METRICS),
        stretch=live.log_slider(1, 1 / 16, 16, 2**0.5),
        k=live.slider(15, 1, largest_k),
        x1=live.slider(1.0, -0.2, 2.2, 0.1, label="cross's x₁"),
        x2=live.slider(0.5, -0.7, 1.7, 0.1, label="cross's x₂"),
        drag={0: ("x1", "x2"), 1: ("x1", "x2")},
    )


def knn_explorer(X: ArrayLike | None = None, y: ArrayLike | None = None) -> live.LiveFigure:
    """Figure 2.4: training and test error of k-NN for every k, beside the map for one k.

    With no arguments it opens on the book's data. Otherwise X has two columns and 3 to
    10,000 rows, and y has two distinct labels, numbers or text; the one that sorts last is
    class 1. Such data come with no test sample, so the orange curve is then the error when
    each point in turn is left out, and k goes up to 200.
    """
    if X is None and y is None:
        return _explore_mixture()
    if X is None or y is None:
        raise ValueError(f"{'X' if X is None else 'y'} is missing: give both X and y, or neither")
    return explore_own_data(X, y)


@lru_cache(maxsize=1)
def _knn_at_test_points(N: int, seed: int, metric: str) -> Floats:
    data = sample(N, seed)
    model = neighbors.KNN(N, metric).fit(data.X, data.y)
    test = sample(TEST_SIZE, TEST_SEED)
    return model.predict_each_k(test.X, dtype=np.float32)


def _explore_mixture() -> live.LiveFigure:
    """Build Figure 2.4 on the book's mixture."""
    test = sample(TEST_SIZE, TEST_SEED)
    bayes_error = test.mixture.bayes_error()

    @lru_cache(maxsize=1)
    def errors(N: int, seed: int, metric: str, threshold: float) -> tuple[Any, ...]:
        """Return the training and test errors of k-NN for each k, then those of least squares."""
        data = sample(N, seed)
        model = linear.LeastSquares().fit(data.X, data.y)
        return (
            error_rates(knn_at_training_points(N, seed, metric), data.y, threshold),
            error_rates(_knn_at_test_points(N, seed, metric), test.y, threshold),
            losses.error_rate(data.y, losses.classify(model.predict(data.X), threshold)),
            losses.error_rate(test.y, losses.classify(model.predict(test.X), threshold)),
        )

    def setup(figure: Figure) -> live.Update:
        plane = ClassMap(panel(figure, 0.6, 3.75, top=3.55)).legend()
        title = heading(plane.ax, line=1)
        subtitle = heading(plane.ax, color=GREY)
        curves = ErrorCurves(figure, LARGEST_N, 0.56, "test")
        curves.ax.axhline(bayes_error, color=PURPLE, linewidth=1.8, zorder=0.9)
        below = {"ha": "right", "va": "top", "zorder": 0.9}
        label(curves.ax, 1.1 * LARGEST_N, bayes_error - 0.012, "Bayes", color=PURPLE, **below)
        label(curves.ax, 1, 0.012, "□ least squares", size=12, zorder=0.9)

        def update(k: int, N: int, threshold: float, metric: str, seed: int) -> dict[str, float]:
            fit = knn_on_plane(k, N, seed, metric)
            training, tested, linear_training, linear_tested = errors(N, seed, metric, threshold)
            plane.show_fit(fit, threshold)
            curves.show(N, k, training, tested, TEST_SIZE)
            curves.show_least_squares(linear_training, linear_tested)
            risk = risk_on_plane(fit, threshold)
            title.set_text(f"{k}-NN, N = {N}")
            subtitle.set_text(f"risk {risk:.3f}")
            return {
                "training_error": training[k - 1],
                "test_error": tested[k - 1],
                "risk": risk,
                "bayes_error": bayes_error,
                "least_squares_training_error": linear_training,
                "least_squares_test_error": linear_tested,
            }

        return with_panel(partial(_show_sample, plane), update)

    return course_figure(
        setup,
        "The map of k nearest neighbours beside its error curves. As k falls, training error "
        "falls to zero, while test error falls and rises again, staying above the Bayes error.",
        **_knn_controls(),
        metric=live.choice(PLANE_METRICS),
    )

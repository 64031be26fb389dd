"""What the figures of chapter 01 draw."""

import numpy as np
from pytest import approx
from scipy import stats
from sklearn.linear_model import LinearRegression

from slt_helpers import datasets, figures
from slt_helpers.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PALE_BLUE, PALE_ORANGE, PURPLE

from ..oracles.linear import outlier, thirteen_points
from ..support.drawn import (
    assert_in_view,
    assert_regions_are,
    assert_sample_is,
    boundary,
    cursor_at,
    drag_stops,
    drawn,
    move,
    patch,
    pieces,
    table,
    upright_bars,
)
from ..support.written import MAP, UNNAMED, assert_says, axis_names, place_of, texts


def test_figure_2_1_draws_the_line_and_its_errors_at_every_threshold():
    live, data = figures.least_squares_map(), datasets.esl_mixture(70, 4)
    plane, ax = live.figure.axes
    assert_says(plane, INK, "0.33 − 0.02 x₁ + 0.25 x₂ > 0.5")
    move(live, N=70, seed=4, threshold=0.35)
    model = LinearRegression().fit(data.X, data.y)
    assert_sample_is(plane, data.X, data.y)
    assert_regions_are(plane, lambda X: model.predict(X) > 0.35)
    assert model.predict(boundary(patch(plane, facecolor=PALE_ORANGE))) == approx(0.35, abs=1e-4)
    b0, (b1, b2) = model.intercept_, model.coef_
    formula = f"{b0:.2f} + {b1:.2f} x₁ + {b2:.2f} x₂ > 0.35".replace("+ -", "− ")
    assert texts(plane).keys() == {"Least squares, N = 70", formula}

    fitted = model.predict(data.X)
    # Around each centre of the mixture, the fit is Gaussian.
    around = stats.norm(model.predict(data.mixture.centres), np.hypot(b1, b2) / np.sqrt(5))

    def training_error(threshold):
        return np.mean((fitted > threshold) != data.y)

    def risk(threshold):
        return np.mean([around.sf(threshold)[:10], around.cdf(threshold)[10:]])

    thresholds = np.linspace(0, 1, 201)
    assert drawn(ax, BLUE, linestyle="-") == approx(
        table(thresholds, [training_error(t) for t in thresholds])
    )
    assert drawn(ax, ORANGE, linestyle="--") == approx(
        table(thresholds, [risk(t) for t in thresholds])
    )
    assert cursor_at(ax) == 0.35
    assert texts(ax) == {
        f"— training error {training_error(0.35):.3f}": BLUE,
        f"- - risk {risk(0.35):.3f}": ORANGE,
    }
    assert_in_view(ax, drawn(ax, BLUE), drawn(ax, ORANGE))
    assert axis_names(live) == [MAP, ("threshold", "error rate")]


def test_the_projection_draws_a_right_angled_triangle_over_the_plane_of_fits():
    live = figures.projection()
    flat, space = live.figure.axes
    move(live, intercept=0.4, slope=0.7, view=-35)
    x, y, fitted, yours = np.array([[0, 1, 2], [2, 0, 4], [1, 2, 3], [0.4, 1.1, 1.8]])
    assert drawn(flat, INK) == approx(table(x, y))
    assert drawn(flat, BLUE) == approx(table(x, fitted))
    assert drawn(flat, GREEN) == approx(table(x, yours))
    assert upright_bars(drawn(flat, ORANGE)) == approx(table(x, y, yours))

    # Gram-Schmidt on the columns and y gives the two directions of the floor, and the upright.
    floor_1, floor_2, upright = np.array([[1, 1, 1], [-1, 0, 1], [1, -2, 1]]) / np.sqrt(
        [[3], [2], [6]]
    )
    turn, tilt = np.radians([-35, 28])
    across = np.cos(turn) * floor_1 + np.sin(turn) * floor_2
    away = np.cos(turn) * floor_2 - np.sin(turn) * floor_1
    up = np.sin(tilt) * away + np.cos(tilt) * upright
    origin = drawn(space, GREY, marker="o")[0]

    def seen(*points):
        return origin + np.array(points) @ np.transpose([across, up])

    zero, ones = np.zeros(3), np.ones(3)
    assert drawn(space, GREY, marker="o") == approx(seen(zero, ones, x))
    assert drawn(space, GREY, linestyle="-") == approx(seen(ones, zero, x))
    assert drawn(space, INK, marker="o") == approx(seen(y, fitted, yours))
    corners = [(-1.3, -1.3), (6.4, -1.3), (6.4, 2.7), (-1.3, 2.7)]
    floor = seen(*(a * floor_1 + b * floor_2 for a, b in corners))
    assert patch(space, facecolor=PALE_BLUE).get_xy()[:4] == approx(floor)
    rise, run = (0.3 * v / np.linalg.norm(v) for v in (y - fitted, yours - fitted))
    right_angle = seen(fitted + rise, fitted + rise + run, fitted + run)
    assert drawn(space, INK, linestyle="-") == approx(right_angle)
    assert_in_view(space, seen(y, fitted, yours, zero))

    for colour, name, a, b in [
        (ORANGE, "‖y − Xβ‖²", y, yours),
        (BLUE, "‖y − ŷ‖²", y, fitted),
        (GREEN, "‖ŷ − Xβ‖²", fitted, yours),
    ]:
        square = f"{np.sum((a - b) ** 2):.2f}"
        assert drawn(space, colour) == approx(seen(a, b))
        assert_says(space, colour, name)
        assert_says(space, colour, square)
        assert place_of(space, name)[0] == place_of(space, square)[0]
    equation = ["‖y − Xβ‖²", "=", "‖y − ŷ‖²", "+", "‖ŷ − Xβ‖²"]
    assert sorted(equation, key=lambda term: place_of(space, term)[0]) == equation
    named = {"y": y, "ŷ": fitted, "Xβ": yours, "origin": zero, "column 1": ones, "column x": x}
    # Here the name of the first column would lie on that of Xβ, so it gives way.
    assert np.linalg.norm(seen(ones) - seen(yours)) < 1
    del named["column 1"]
    for name, point in named.items():
        assert np.linalg.norm(place_of(space, name) - seen(point)) < 0.6, name
    move(live, intercept=2, slope=1)
    assert np.linalg.norm(place_of(space, "column 1") - seen(ones)) < 0.6
    assert axis_names(live) == [("$x$", "$y$"), UNNAMED]


def test_collinear_columns_spread_the_slopes_and_not_the_fits():
    live = figures.collinear()
    top, bottom, ax = live.figure.axes
    rows, phase = np.arange(1, 25), 2 * np.pi * np.arange(24) / 24
    noise = np.random.default_rng(3).standard_normal((24, 60))
    for angle, rank in (4, 2), (0, 1):
        move(live, angle=angle)
        X = np.column_stack([np.sin(phase), np.sin(phase + np.radians(angle))])
        mean = X @ [3, 1]
        slopes = np.linalg.lstsq(X, mean[:, None] + noise)[0].T
        fits = slopes @ X.T
        assert drawn(top, INK) == approx(table(rows, X[:, 0]))
        assert drawn(top, GREEN) == approx(table(rows, X[:, 1]))
        assert drawn(bottom, PURPLE) == approx(table(rows, mean))
        assert pieces(drawn(bottom, "#8fbfe8")) == [approx(table(rows, fit)) for fit in fits]
        assert drawn(ax, BLUE) == approx(table(*slopes.T))

        title = f"Two columns, {angle}° apart: rank {rank}"
        assert texts(top) == {title: INK, "● x₁": INK, "■ x₂": GREEN}
        assert_says(bottom, INK, f"The fits are off by {np.sqrt(np.mean((fits - mean) ** 2)):.2f}")
        assert_says(
            ax, INK, f"The slopes are off by {np.sqrt(np.mean((slopes - [3, 1]) ** 2)):.2f}"
        )
        outside = sum(not ax.viewLim.contains(*point) for point in slopes)
        note = f"{outside} of 60 off the chart" if angle else "the shortest solutions"
        assert_says(ax, GREY, note)

    assert drawn(ax, PURPLE) == approx(table(3, 1))
    (valley,) = (line for line in ax.lines if line.get_color() == GREY)
    assert (valley.get_xy1(), valley.get_slope()) == ((3, 1), -1)
    assert axis_names(live) == [
        ("", "input"),
        ("row", "fitted value"),
        (r"$\hat\beta_1$", r"$\hat\beta_2$"),
    ]


def test_an_outlier_pulls_the_line():
    live = figures.outlier()
    (ax,) = live.figure.axes
    move(live, x=9.5, y=-2.25)
    x, y = thirteen_points(9.5, -2.25)
    pulled, quiet = np.polyfit(x, y, 1), np.polyfit(x[:12], y[:12], 1)
    assert drawn(ax, INK) == approx(table(x[:12], y[:12]))
    assert drawn(ax, ORANGE, marker="*") == approx(table(9.5, -2.25))
    assert drawn(ax, BLUE) == approx(table(ax.get_xlim(), np.polyval(pulled, ax.get_xlim())))
    assert drawn(ax, GREY) == approx(table(ax.get_xlim(), np.polyval(quiet, ax.get_xlim())))
    residuals = upright_bars(drawn(ax, ORANGE, linestyle="-"))
    assert residuals == approx(table(x, y, np.polyval(pulled, x)))
    assert_in_view(ax, np.column_stack([x, y]))

    numbers, _ = outlier(9.5, -2.25)
    assert_says(ax, GREY, "- - without it: slope {:.2f}", quiet[0])
    assert_says(ax, BLUE, "— with the star: slope {:.2f}", pulled[0])
    assert_says(ax, INK, "the star's leverage: {:.2f}", numbers["leverage"])
    assert_says(ax, INK, "its residual: {:.2f}", numbers["residual"])
    assert axis_names(live) == [("$x$", "$y$")]


def test_the_star_is_dragged_by_its_two_sliders_and_stays_in_view():
    live = figures.outlier()
    (ends,) = drag_stops(live, "x", "y").values()
    assert ends == approx(table([0, 12], [-4, 10]), abs=0.01)
    assert_in_view(live.figure.axes[0], ends)

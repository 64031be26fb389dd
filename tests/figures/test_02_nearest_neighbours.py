"""What the figures of chapter 02 draw."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import same_color
from matplotlib.path import Path
from pytest import approx
from scipy.spatial.distance import cdist

from slt_helpers import datasets, figures
from slt_helpers.figures.style import BLUE, GREY, INK, ORANGE, PALE_BLUE, PALE_ORANGE, PURPLE

from ..oracles.datasets import posterior
from ..oracles.neighbors import (
    error_for_each_k,
    explorer,
    knn,
    knn_model,
    neighbourhoods,
    your_points,
)
from ..support.drawn import (
    assert_covers,
    assert_in_view,
    assert_regions_are,
    assert_sample_is,
    cursor_at,
    drag_stops,
    drawn,
    level,
    move,
    patch,
    shapes,
    table,
    upright_bars,
)
from ..support.pictures import assert_map_shows
from ..support.written import (
    MAP,
    assert_logarithmic,
    assert_says,
    axis_names,
    class_names,
    place_of,
    texts,
)


def assert_knn_map(ax, k, N, seed, threshold=0.5):
    data, (numbers, rule) = datasets.esl_mixture(N, seed), knn(k, N, threshold, seed)
    assert_sample_is(ax, data.X, data.y)
    assert_regions_are(ax, rule)
    errors = [approx(numbers["training_error"], abs=5e-4), numbers["risk"]]
    assert_says(ax, INK, "training error {}, risk {}", *errors)


def test_figure_2_2_draws_the_map_and_the_average_along_one_line():
    live, data = figures.knn_map(), datasets.esl_mixture(90, 5)
    plane, ax = live.figure.axes
    move(live, N=90, seed=5, k=9, threshold=0.35)
    assert_knn_map(plane, k=9, N=90, seed=5, threshold=0.35)
    assert_says(plane, INK, "9-NN, N = 90, threshold 0.35")

    cut = drawn(plane, INK, linestyle=":")
    assert cut[:, 0] == approx(1, abs=0.02)
    assert ax.get_ylim() == plane.get_ylim() == approx(cut[[0, -1], 1], abs=0.05)
    model, _ = knn_model(data.X, data.y, 9)
    assert drawn(ax, INK) == approx(table(model.predict(cut), cut[:, 1]))
    assert drawn(ax, PURPLE) == approx(table(posterior(cut), cut[:, 1]))
    assert texts(ax) == {"— the k-NN average": INK, "- - the true η(x)": PURPLE}
    left, right = patch(ax, facecolor=PALE_ORANGE).get_bbox().intervalx
    assert left == 0.35 and right > ax.get_xlim()[1] > 1
    assert same_color(ax.get_facecolor(), PALE_BLUE)
    assert axis_names(live) == [MAP, ("on the dotted line, $x_1 = 1$", "$x_2$")]


def test_figure_2_3_draws_the_map_and_a_voronoi_cell_for_each_point():
    live = figures.voronoi()
    plane, tiles = live.figure.axes
    move(live, k=5)
    for N, seed in (60, 0), (60, 3):
        move(live, N=N, seed=seed)
        data = datasets.esl_mixture(N, seed)
        assert_sample_is(tiles, data.X, data.y)
        assert_map_shows(live, tiles, knn_model(data.X, data.y, 1)[0].predict)
        for g, cells in enumerate(tiles.patches[-2:]):
            assert cells.get_visible()
            for point, corners in zip(data.X[data.y == g], shapes(cells), strict=True):
                assert Path(corners).contains_point(point)
                # No other point is nearer to a corner, and at least one other is as near.
                corners = corners[[tiles.viewLim.contains(*corner) for corner in corners]]
                own = np.linalg.norm(corners - point, axis=1)
                assert np.sort(cdist(corners, data.X))[:, :2] == approx(table(own, own))
    assert_knn_map(plane, k=5, N=60, seed=3)
    assert_says(plane, INK, "5-NN, N = 60")
    assert axis_names(live) == [MAP, ("$x_1$", "")]


@pytest.fixture(scope="module")
def editable():
    return figures.knn_on_your_points()


def assert_errors_of_your_points(live, k, X, y):
    live.set(k=k, points=(X, y))
    plane, ax = live.figure.axes
    assert_sample_is(plane, X, y)
    assert_says(plane, INK, f"{k}-NN on your {len(X)} points")
    by_k = [your_points(each, (X, y))[0] for each in range(1, 10)]
    for colour, name, words in [
        (BLUE, "training_error", "◆ training error {:.3f}"),
        (ORANGE, "leave_one_out_error", "▼ leave-one-out error {:.3f}"),
    ]:
        assert drawn(ax, colour) == approx(table(range(1, 10), [each[name] for each in by_k]))
        assert_says(ax, colour, words, by_k[k - 1][name])
        assert_in_view(ax, drawn(ax, colour))
    assert cursor_at(ax) == k and live.numbers == approx(by_k[k - 1])
    assert axis_names(live) == [MAP, ("neighbours, $k$", "error rate")]


@pytest.mark.parametrize("seed", range(6))
def test_knn_draws_the_map_and_the_errors_of_any_points(editable, seed):
    rng = np.random.default_rng(seed)
    N, k = (10, 17, 40)[seed % 3], (9, 1, 2, 4, 5, 3)[seed]
    X = rng.uniform(0, [10, 8], (N, 2))
    for y in rng.integers(2, size=(2, N)):  # the second changes the labels alone
        assert_errors_of_your_points(editable, k, X, y)
        region = patch(editable.figure.axes[0], facecolor=PALE_ORANGE)
        # Random labels make a long boundary, and the grid can misplace it by a cell.
        assert_covers(region, your_points(k, (X, y))[1], agreement=0.96)


@pytest.mark.parametrize("places", [1, 2, 4])
def test_your_points_may_coincide_and_tie(editable, places):
    rng = np.random.default_rng(places)
    X, y = 1.0 + 2 * rng.integers(places, size=(14, 2)), rng.integers(2, size=14)
    assert_errors_of_your_points(editable, 2, X, y)


@pytest.mark.parametrize("g", [0, 1])
def test_your_points_may_all_have_one_colour(editable, g):
    editable.reset()
    X, y = editable.controls["points"].value
    assert_errors_of_your_points(editable, 3, X, np.full_like(y, g))
    assert_map_shows(editable, editable.figure.axes[0], lambda at: np.full(len(at), g))


def test_the_stray_point_and_the_far_point_do_as_the_chapter_says(editable):
    editable.reset()
    (X, y), plane = editable.controls["points"].value, editable.figure.axes[0]
    region, stray = patch(plane, facecolor=PALE_ORANGE), X[y == 1][X[y == 1, 0].argmin()]
    before, moved = region.get_path().vertices, X.copy()
    moved[X.sum(axis=1).argmax()] = plane.viewLim.max
    editable.set(points=(moved, y))
    assert region.get_path().vertices == approx(before)

    editable.set(k=3, points=(X, y))
    assert editable.numbers["training_error"] == approx(1 / 24)
    friends = stray + np.array([[0.4, 0.2], [-0.1, -0.4]])
    for k, needed in (1, 0), (3, 1), (5, 2):
        for added in range(3):
            editable.set(k=k, points=(np.vstack([X, friends[:added]]), np.append(y, [1] * added)))
            on_an_island = any(Path(corners).contains_point(stray) for corners in shapes(region))
            assert on_an_island == (added >= needed)


@pytest.fixture(scope="module")
def close_up():
    return figures.neighbourhoods()


@pytest.mark.parametrize("metric", ["euclidean", "mahalanobis", "manhattan", "max"])
@pytest.mark.parametrize("x1, x2", [(1, 0.5), (1.8, -0.4)])
def test_the_drawn_neighbourhood_holds_k_points(close_up, book, metric, x1, x2):
    move(close_up, stretch=2, k=21, metric=metric, x1=x1, x2=x2)
    near, plane = close_up.figure.axes
    ball, centre = patch(near, facecolor="#ececec"), np.array([x1, x2])
    counts = [
        ball.get_path().contains_points(centre + (book.X - centre) * s).sum()
        for s in (1.0001, 0.9999)
    ]
    assert counts == [20, 21]

    numbers, rule = neighbourhoods(metric, 2, 21, x1, x2)
    _, to = knn_model(book.X * [1, 2], book.y, 21, metric)
    (edge,), order = shapes(ball), {"manhattan": 1, "max": np.inf}.get(metric, 2)
    assert np.linalg.norm(to((edge - centre) * [1, 2]), order, axis=1) == approx(numbers["radius"])
    assert_regions_are(plane, rule)
    for ax in near, plane:
        assert_sample_is(ax, book.X, book.y)
        assert drawn(ax, INK, marker="+") == approx(table(x1, x2))
    vote = f"{round(21 * numbers['average'])} orange: average {numbers['average']:.2f}"
    assert texts(near).keys() == {"Close-up: the nearest 21", vote}
    assert_says(plane, INK, f"{metric.capitalize()}, x₂ stretched × 2")
    assert_says(plane, INK, "risk {}", numbers["risk"])
    assert axis_names(close_up) == [MAP, MAP]


def test_the_cross_is_dragged_in_both_panels_and_stays_in_the_close_up(close_up):
    reach = drag_stops(close_up, "x1", "x2")
    assert list(reach) == [0, 1]
    for ends in reach.values():
        assert ends == approx(table([-0.2, 2.2], [-0.7, 1.7]), abs=0.01)
        assert_in_view(close_up.figure.axes[0], ends)


def test_the_disc_more_than_doubles_where_points_are_scarce(close_up):
    close_up.reset()
    radius = close_up.numbers["radius"]
    move(close_up, x1=-0.2, x2=-0.7)
    assert close_up.numbers["radius"] > 2 * radius


def assert_error_curves(ax, N, k, training, held_out, name):
    freedom = N / np.arange(1, len(training) + 1)
    for colour, marker, errors in (BLUE, "D", training), (ORANGE, "v", held_out):
        assert drawn(ax, colour, linestyle="-") == approx(table(freedom, errors))
        assert drawn(ax, colour, marker=marker) == approx(table(N / k, errors[k - 1]))
    assert cursor_at(ax) == approx(N / k)
    assert_says(ax, BLUE, f"◆ training error {training[k - 1]:.3f}")
    assert_says(ax, ORANGE, f"▼ {name} error {held_out[k - 1]:.3f}")

    along_the_top = [int(text) for text in texts(ax) if text.isdigit()]
    assert along_the_top == [1, 3, 7, 15, 45]
    places = [N / tick for tick in along_the_top]
    assert [place_of(ax, str(tick))[0] for tick in along_the_top] == approx(places)
    assert upright_bars(drawn(ax, INK, linestyle="-"))[:, 0] == approx(places)
    assert_logarithmic(ax.xaxis)
    assert_in_view(ax, drawn(ax, BLUE, linestyle="-"), drawn(ax, ORANGE, linestyle="-"))


@pytest.fixture(scope="module")
def figure_2_4():
    return figures.knn_explorer()


def test_figure_2_4_draws_the_reference_values(figure_2_4, reference):
    figure_2_4.reset()
    ax = figure_2_4.figure.axes[1]
    training, test = (drawn(ax, colour, linestyle="-") for colour in (BLUE, ORANGE))
    for row in reference["knn"]:
        k = row["k"]
        figure_2_4.set(k=k)
        assert figure_2_4.numbers["risk"] == approx(row["risk"], abs=1e-3)
        assert training[k - 1] == approx([200 / k, row["training_error"]])
        assert test[k - 1] == approx([200 / k, row["risk"]], abs=0.013)  # three standard errors
    assert drawn(ax, BLUE, marker="s") == approx(table(3, 0.27))
    assert drawn(ax, ORANGE, marker="s") == approx(table(3, 0.284), abs=0.013)
    assert level(ax, PURPLE) == approx(0.2076, abs=1e-4)
    assert place_of(ax, "Bayes")[1] == approx(0.2076, abs=0.02)


def test_figure_2_4_draws_the_errors_for_every_k_with_two_standard_errors(figure_2_4):
    setting = {"N": 80, "seed": 2, "metric": "manhattan", "threshold": 0.4, "k": 9}
    move(figure_2_4, **setting)
    plane, ax = figure_2_4.figure.axes
    data, (numbers, rule) = datasets.esl_mixture(80, 2), explorer(**setting)
    assert_sample_is(plane, data.X, data.y)
    assert_regions_are(plane, rule)
    assert_says(plane, INK, "9-NN, N = 80")
    assert_says(plane, GREY, "risk {}", numbers["risk"])

    training, test = (
        error_for_each_k(data.X, data.y, at.X, at.y, 0.4, "cityblock")
        for at in (data, data.mixture.sample(10_000, seed=1000))
    )
    assert_error_curves(ax, 80, 9, training, test, "test")
    band, freedom = patch(ax, facecolor=ORANGE).get_xy(), 80 / np.arange(1, 81)
    margin = 2 * np.sqrt(test * (1 - test) / 10_000)
    assert band[:80] == approx(table(freedom, test - margin))
    assert band[80:160][::-1] == approx(table(freedom, test + margin))
    assert drawn(ax, BLUE, marker="s") == approx(table(3, numbers["least_squares_training_error"]))
    assert drawn(ax, ORANGE, marker="s") == approx(table(3, numbers["least_squares_test_error"]))
    assert level(ax, PURPLE) == approx(0.2076, abs=1e-4)
    assert axis_names(figure_2_4) == [MAP, ("degrees of freedom $N/k$", "error rate")]


def test_the_explorer_draws_own_data_with_the_error_of_leaving_one_out():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(70, 2))
    y = (X[:, 0] + X[:, 1] ** 2 + rng.normal(scale=0.5, size=70) > 0.8).astype(int)
    X = X * [1, 15] + [5, 100]
    live = figures.knn_explorer(
        pd.DataFrame(X, columns=["dose", "age"]), np.array(["no", "yes"])[y]
    )
    plane, ax = live.figure.axes
    assert_sample_is(plane, X, y, layers=6)
    assert_in_view(plane, X)
    assert axis_names(live)[0] == ("dose", "age")
    assert class_names(live) == {BLUE: "no", ORANGE: "yes"}
    assert_says(plane, GREY, "One input swamps the other: try mahalanobis")

    move(live, metric="mahalanobis", threshold=0.35, k=7)
    model, to = knn_model(X, y, 7, "mahalanobis")
    assert_regions_are(plane, lambda points: model.predict(to(points)) > 0.35)
    assert texts(plane).keys() == {"7-NN, N = 70"}
    training, left_out = (
        error_for_each_k(to(X), y, to(X), y, 0.35, "euclidean", skip)[:69] for skip in (0, 1)
    )
    assert_error_curves(ax, 70, 7, training, left_out, "leave-one-out")
    # These data have no test sample to give a band, and no known Bayes error.
    assert np.ptp(patch(ax, facecolor=ORANGE).get_xy(), axis=0) == approx([0, 0])
    assert "Bayes" not in texts(ax)
    assert axis_names(live) == [("dose", "age"), ("degrees of freedom $N/k$", "error rate")]

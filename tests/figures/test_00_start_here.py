"""What the figures of chapter 00 draw."""

import numpy as np
from matplotlib.colors import same_color
from pytest import approx

from slt_helpers import datasets, figures
from slt_helpers.figures.style import BLUE, GREY, INK, ORANGE, PALE_ORANGE, PURPLE

from ..oracles.neighbors import fifty_test_errors, knn
from ..support.drawn import (
    assert_in_view,
    assert_regions_are,
    assert_sample_is,
    drawn,
    level,
    move,
    patch,
    table,
)
from ..support.written import (
    MAP,
    UNNAMED,
    assert_says,
    axis_names,
    class_names,
    place_of,
    texts,
    tick_names,
)


def test_the_first_slider_draws_the_vote_and_a_bar_for_each_error(book, reference):
    live = figures.first_slider()
    plane, ax = live.figure.axes
    by_k = {row["k"]: row for row in reference["knn"]}
    for k in 15, 7:
        move(live, k=k)
        assert_sample_is(plane, book.X, book.y)
        assert_regions_are(plane, knn(k)[1])
        assert_says(plane, INK, f"A vote among the nearest k = {k}")
        errors = approx(by_k[k]["training_error"]), approx(by_k[k]["risk"], abs=1e-3)
        for x, (bar, colour, error) in enumerate(
            zip(ax.patches, (BLUE, ORANGE), errors, strict=True)
        ):
            height = bar.get_height()
            assert bar.get_visible() and same_color(bar.get_facecolor(), colour)
            assert (bar.get_center()[0], bar.get_y(), height) == (approx(x), 0, error)
            assert place_of(ax, f"{height:.1%}") == approx([x, height], abs=0.01)
            assert_in_view(ax, [x, height])
    assert tick_names(ax.xaxis) == {0: "on these\n200 points", 1: "on new\npoints"}
    assert ax.yaxis.get_major_formatter()(0.2) == "20%"
    assert class_names(live) == {BLUE: "class 0", ORANGE: "class 1"}
    assert_in_view(plane, book.X)
    assert axis_names(live) == [MAP, UNNAMED]


def test_the_same_inputs_are_drawn_with_and_without_labels():
    live, data = figures.with_and_without_labels(), datasets.esl_mixture(1240)
    labelled, bare = live.figure.axes
    move(live, N=1240)
    assert_sample_is(labelled, data.X, data.y, layers=6)
    assert drawn(bare, GREY) == approx(table(*data.X.T))
    assert labelled.axis() == bare.axis()
    assert texts(labelled).keys() == {"Supervised", "1,240 inputs, each with its class"}
    assert texts(bare).keys() == {"Unsupervised", "the same 1,240 inputs alone"}
    assert axis_names(live) == [MAP, ("$x_1$", "")]


def test_fifty_test_errors_lie_around_the_risk_in_a_band_of_two_standard_errors():
    live, m = figures.luck_of_the_test(), 130
    (ax,) = live.figure.axes
    move(live, m=m)
    errors, risk = fifty_test_errors(m), 0.2499
    margin = 2 * np.sqrt(risk * (1 - risk) / m)
    assert drawn(ax, ORANGE) == approx(table(range(1, 51), errors))
    assert level(ax, PURPLE) == approx(risk, abs=5e-4)
    band = patch(ax, facecolor=PALE_ORANGE).get_bbox()
    assert band.intervaly == approx([risk - margin, risk + margin], abs=5e-4)
    assert_in_view(ax, drawn(ax, ORANGE))

    assert place_of(ax, "risk 0.250")[1] == approx(risk, abs=5e-4)
    assert_says(ax, INK, "One classifier, tested 50 times on m = 130 new points")
    said = [approx(value, abs=6e-4) for value in (errors.min(), errors.max(), margin)]
    assert_says(ax, GREY, "reports run from {} to {}; the band is ± {}", *said)
    assert axis_names(live) == [("test sample", "test error")]

"""What the figures of chapter 07 draw."""

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from pytest import approx
from scipy import stats
from sklearn.neighbors import KNeighborsRegressor

from slt_helpers import figures
from slt_helpers.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PALE_ORANGE, PURPLE

from ..oracles.datasets import GRID, truth
from ..oracles.tradeoff import knn_squared_bias, polynomial_errors, samples
from ..support.drawn import (
    assert_in_view,
    cursor_at,
    drawn,
    level,
    move,
    patch,
    pieces,
    table,
    upright,
)
from ..support.written import assert_logarithmic, assert_says, axis_names, place_of, texts


def test_twenty_fits_lie_around_their_expectation_beside_bias_and_variance_for_every_k():
    live, k, N, sigma = figures.many_fits(), 7, 40, 0.7
    ax, errors = live.figure.axes
    move(live, N=N, sigma=sigma, k=k)
    x, Y = samples(N, sigma, 20)

    def fit(y):
        return KNeighborsRegressor(k).fit(x[:, None], y).predict(GRID[:, None])

    shown, expected = np.array(pieces(drawn(ax, "#9ad0bb"))), fit(Y).T
    np.testing.assert_allclose(shown, np.dstack([np.tile(GRID, (20, 1)), expected]), atol=1e-9)
    assert drawn(ax, BLUE) == approx(table(GRID, fit(truth(x))))
    assert drawn(ax, PURPLE) == approx(table(GRID, truth(GRID)))
    assert texts(ax) == {
        "7-NN on 20 samples of 40": GREEN,
        "— their expectation": BLUE,
        "- - truth": PURPLE,
    }
    assert_in_view(ax, drawn(ax, PURPLE))

    every_k = np.arange(1, N + 1)
    bias2, variance = knn_squared_bias(N), sigma**2 / every_k
    total = bias2 + variance
    for name, colour, style, values in [
        ("- - bias²", BLUE, "--", bias2),
        ("-· variance", GREEN, "-.", variance),
        ("— their sum", ORANGE, "-", total),
    ]:
        assert drawn(errors, colour, linestyle=style) == approx(table(every_k, values))
        assert_says(errors, colour, name + " {:.3f}", values[k - 1])
        assert_in_view(errors, drawn(errors, colour, linestyle=style))
    assert cursor_at(errors) == k
    assert drawn(errors, ORANGE, marker="o") == approx(table(total.argmin() + 1, total.min()))
    assert_says(errors, INK, f"● best k = {total.argmin() + 1}")
    assert total.argmin() + 1 != k
    assert_logarithmic(errors.xaxis)
    assert axis_names(live) == [("$x$", "$y$"), ("neighbours, $k$", "excess risk")]


@pytest.fixture(scope="module")
def figure_2_11():
    return figures.complexity()


def test_figure_2_11_has_a_falling_training_error_and_a_u(figure_2_11):
    figure_2_11.reset()
    ax = figure_2_11.figure.axes[0]
    training, test = (drawn(ax, colour, linestyle="-")[:, 1] for colour in (BLUE, ORANGE))
    assert (np.diff(training) < 0).all() and test[0] > 2 * test.min() < test[-1]
    # Once the bias is gone, the training error is σ²(1 − P/N).
    assert training[10:] == approx(0.25 * (1 - np.arange(11, 22) / 40), rel=0.06)


@pytest.mark.parametrize(("N", "sigma"), [(65, 0.5), (65, 0.35)])
def test_figure_2_11_draws_the_errors_of_real_fits_and_one_of_the_fits(figure_2_11, N, sigma):
    move(figure_2_11, N=N, sigma=sigma)
    ax, one = figure_2_11.figure.axes
    (training, test), degrees = polynomial_errors(N, sigma), np.arange(21)
    for colour, pale, errors in (BLUE, "#bcd9f2", training), (ORANGE, "#f8d5ab", test):
        assert drawn(ax, colour, linestyle="-") == approx(table(degrees, errors.mean(axis=1)))
        assert pieces(drawn(ax, pale)) == [approx(table(degrees, errors[:, i])) for i in range(15)]
        assert_in_view(ax, drawn(ax, colour, linestyle="-"))
    training, test = training.mean(axis=1), test.mean(axis=1)
    best = int(test.argmin())
    assert drawn(ax, PURPLE) == approx(table([0, 20], sigma**2))
    assert drawn(ax, ORANGE, marker="o") == approx(table(best, test[best]))
    assert (
        place_of(ax, "← high bias, low variance")[0] < place_of(ax, "low bias, high variance →")[0]
    )

    x, Y = samples(N, sigma, 100)
    for step, verdict in (-1, "underfitting"), (0, "the best degree"), (1, "overfitting"):
        degree = best + step
        move(figure_2_11, degree=degree)
        assert cursor_at(ax) == degree
        assert_says(ax, BLUE, "training error {:.3f}", training[degree])
        assert_says(ax, ORANGE, "test error {:.3f}", test[degree])
        assert drawn(one, GREEN) == approx(table(GRID, Polynomial.fit(x, Y[:, 0], degree)(GRID)))
        assert_says(one, INK, verdict)
    assert drawn(one, GREY) == approx(table(x, Y[:, 0]))
    assert drawn(one, PURPLE) == approx(table(GRID, truth(GRID)))
    assert axis_names(figure_2_11) == [
        ("model complexity: the polynomial's degree", "mean squared error"),
        ("$x$", "$y$"),
    ]


def test_the_wrong_side_of_the_bell_is_shaded_beside_both_errors_for_every_spread():
    live, mean, sd = figures.variance_helps(), 0.35, 0.24
    ax, errors = live.figure.axes
    move(live, sd=sd, mean=mean)
    law, x = stats.norm(mean, sd), np.linspace(-0.5, 1.5, 401)
    height = law.pdf(x) / law.pdf(mean)
    assert drawn(ax, GREEN) == approx(table(x, height))
    shaded = patch(ax, facecolor=PALE_ORANGE).get_xy()[:-1]
    assert shaded == approx(table([-0.5, *x[:201], 0.5], [0, *height[:201], 0]))
    assert upright(ax, INK) == approx(0.5)
    assert upright(ax, PURPLE) == approx(0.8)
    assert texts(ax) == {"η = 0.8": PURPLE, f"On the wrong side of 0.5: {law.cdf(0.5):.0%}": INK}
    assert_in_view(ax, drawn(ax, GREEN))

    spreads = np.linspace(0.005, 0.5, 100)
    says_0 = stats.norm(mean, spreads).cdf(0.5)
    assert drawn(errors, BLUE, linestyle="--") == approx(
        table(spreads, (0.8 - mean) ** 2 + spreads**2)
    )
    assert drawn(errors, ORANGE, linestyle="-") == approx(
        table(spreads, 0.8 * says_0 + 0.2 * (1 - says_0))
    )
    assert level(errors, PURPLE) == approx(0.2)
    assert cursor_at(errors) == sd
    squared, risk = (0.8 - mean) ** 2 + sd**2, 0.8 * law.cdf(0.5) + 0.2 * law.sf(0.5)
    assert_says(errors, BLUE, "- - bias² + variance {:.3f}", squared)
    assert_says(errors, ORANGE, "— error rate {:.3f}", risk)
    assert_in_view(errors, drawn(errors, BLUE), drawn(errors, ORANGE))
    assert axis_names(live) == [
        (r"the estimate $\hat f(x)$, over many samples", ""),
        ("standard deviation", "error"),
    ]

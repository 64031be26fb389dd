"""What the figures of chapter 06 draw."""

import numpy as np
from pytest import approx
from scipy.fft import dct
from scipy.spatial.distance import cdist
from scipy.special import expit

from slt_helpers import datasets, figures, smoothing
from slt_helpers.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PALE_ORANGE, PURPLE

from ..oracles.datasets import GRID, excess, posterior, truth
from ..oracles.penalized import log_odds, logistic_map, penalized_fit
from ..oracles.smoothing import kernel_curves, kernels, surface
from ..support.drawn import (
    assert_in_view,
    assert_regions_are,
    assert_sample_is,
    boundary,
    drawn,
    level,
    move,
    patch,
    pieces,
    table,
    upright_bars,
)
from ..support.written import MAP, UNNAMED, assert_says, axis_names, place_of, texts


def assert_curve_fit(ax, x, y, fit):
    assert drawn(ax, GREY) == approx(table(x, y))
    assert drawn(ax, PURPLE) == approx(table(GRID, truth(GRID)))
    assert drawn(ax, GREEN) == approx(table(GRID, fit), abs=1e-6)
    assert_in_view(ax, drawn(ax, PURPLE))


def assert_errors_and_legend(ax, residuals, fit):
    assert_says(ax, BLUE, "training error {:.3f}", np.mean(residuals**2))
    assert_says(ax, ORANGE, "excess risk {:.3g}", excess(fit))
    assert_says(ax, GREEN, "— fit")
    assert_says(ax, PURPLE, "- - truth")


def test_the_basis_is_drawn_beside_its_least_squares_combination():
    live, (x, y) = figures.basis_fit(), datasets.chirp(70, 2)
    family, ax = live.figure.axes
    move(live, N=70, seed=2)
    for basis, P in ("polynomial", 9), ("radial", 9):
        move(live, basis=basis, P=P)
        H, on_grid = (smoothing.expand(at, basis, P) for at in (x, GRID))
        assert pieces(drawn(family, "#8fbfe8")) == [
            approx(table(GRID[::2], z[::2])) for z in on_grid.T
        ]
        assert drawn(family, BLUE) == approx(table(GRID, on_grid[:, 4]))
        assert texts(family).keys() == {f"The {basis} basis, P = 9"}
        assert_in_view(family, drawn(family, BLUE))
        beta = np.linalg.lstsq(H, y)[0]
        assert_curve_fit(ax, x, y, on_grid @ beta)
        assert_errors_and_legend(ax, y - H @ beta, on_grid @ beta)
    assert axis_names(live) == [("$x$", "$z_j(x)$"), ("$x$", "$y$")]


def test_one_kernel_draws_the_density_and_the_regression():
    live, setting = figures.kernels(), {"N": 60, "seed": 3, "bandwidth": 0.04}
    left, right = live.figure.axes
    move(live, **setting)
    x, y, density, estimate, fit = kernel_curves(**setting)
    assert drawn(left, PURPLE) == approx(table(GRID, density))
    assert drawn(left, GREEN) == approx(table(GRID, estimate))
    assert drawn(left, GREY) == approx(table(x, -0.13))
    assert_in_view(left, drawn(left, PURPLE), drawn(left, GREEN))
    assert_curve_fit(right, x, y, fit)
    at, height = drawn(right, BLUE).T
    bell = np.exp(-((GRID - 0.5) ** 2) / (2 * 0.04**2))
    assert at == approx(GRID)
    assert (height - height.min()) / np.ptp(height) == approx(bell / bell.max(), abs=1e-9)
    assert_in_view(right, drawn(right, BLUE))

    numbers, _ = kernels(**setting)
    assert_says(left, ORANGE, "squared error {:.3f}", numbers["density_error"])
    assert_says(right, ORANGE, "excess risk {:.3f}", numbers["excess"])
    assert axis_names(live) == [("$x$", "density"), ("$x$", "$y$")]


def test_each_penalty_draws_its_fit_and_the_amount_of_each_cosine():
    live, (x, y) = figures.penalties(), datasets.chirp(55, 2)
    ax, bars = live.figure.axes
    move(live, N=55, seed=2)

    def amounts(curve):
        return dct(curve)[1:41] / len(GRID)

    j = np.arange(1, 41)
    for method, penalty in ("ridge", 3), ("lasso", 3), ("smoothing spline", 1e-4):
        move(live, method=method, penalty=penalty)
        fitted, fit = penalized_fit(penalty, method, x, y)
        assert_curve_fit(ax, x, y, fit)
        assert_errors_and_legend(ax, y - fitted, fit)
        stems = table(j, 0, amounts(fit))
        assert upright_bars(drawn(bars, GREEN)) == approx(stems, abs=1e-6)
        used = np.sum(np.abs(amounts(fit)) > 1e-9)
        count = {} if method == "smoothing spline" else {f"{used} of 40 are not zero": INK}
        assert texts(bars) == {"■ fit": GREEN, "○ truth": PURPLE} | count
    assert drawn(bars, PURPLE) == approx(table(j, amounts(truth(GRID))))
    assert level(bars, GREY) == approx(0)
    assert_in_view(bars, drawn(bars, PURPLE))
    assert axis_names(live) == [("$x$", "$y$"), ("$j$", r"amount of $\cos\, j\pi x$")]


def test_logistic_regression_draws_its_boundary_and_its_probabilities():
    live, data = figures.logistic_map(), datasets.esl_mixture(300)
    plane, ax = live.figure.axes
    setting = {"N": 300, "size": 5, "penalty": 0.1}
    move(live, **setting)
    odds, (numbers, rule) = log_odds(**setting), logistic_map(**setting)
    assert_sample_is(plane, data.X, data.y)
    assert_regions_are(plane, rule)
    assert odds(boundary(patch(plane, facecolor=PALE_ORANGE))) == approx(0, abs=0.005)
    assert posterior(boundary(patch(plane, edgecolor=PURPLE))) == approx(0.5, abs=0.01)
    assert_says(plane, INK, "5 × 5 bumps, N = 300")
    assert_says(plane, ORANGE, "risk {}", numbers["risk"])

    new = data.mixture.sample(400, seed=1000).X
    assert drawn(ax, GREEN) == approx(table(posterior(new), expit(odds(new))), abs=1e-5)
    assert drawn(ax, PURPLE) == approx(table([0, 1], [0, 1]))
    assert_says(ax, ORANGE, "cross-entropy {:.3f}", numbers["cross_entropy"].expected)
    assert_in_view(ax, drawn(ax, GREEN))
    assert axis_names(live) == [MAP, (r"true probability $\eta(x)$", "fitted probability")]


def seen(view, X, height):
    """Where Figure 2.10 puts points: turned about the middle of the square, and tilted."""
    turned = ((np.array(X) - 0.5) @ [1, 1j]) * np.exp(-1j * np.radians(view))
    return np.column_stack([turned.real, 0.38 * turned.imag + 0.27 * np.clip(height, -1.7, 1.7)])


def assert_surface(live, view, basis, size, N):
    (ax, side), (X, y) = live.figure.axes, datasets.hills(N, 0)
    beta = np.linalg.lstsq(smoothing.expand(X, basis, size), y)[0]

    def fit(at):
        return smoothing.expand(at, basis, size) @ beta

    for colour, marker, chosen in (ORANGE, "o", y > fit(X)), (BLUE, "v", y < fit(X)):
        points, feet = seen(view, X, y)[chosen], seen(view, X, fit(X))[chosen]
        assert drawn(ax, colour, marker=marker) == approx(points)
        residuals = upright_bars(drawn(ax, colour, linestyle="-"))
        assert residuals == approx(table(*points.T, feet[:, 1]))
        assert_in_view(ax, points)

    square = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
    corners = np.vstack([(square + cell) / 20 for cell in np.ndindex(20, 20)])
    heights, (tiles,) = fit(corners), ax.collections
    expected = seen(view, corners, heights).reshape(400, 8)
    shown = np.array([path.vertices[:4].ravel() for path in tiles.get_paths()])
    order = cdist(shown, expected).argmin(axis=1)
    assert tiles.get_visible() and sorted(order) == list(range(400))
    assert shown == approx(expected[order])
    depth = seen(view, corners, 0)[:, 1].reshape(400, 4).mean(axis=1)
    assert (np.diff(depth[order]) < 1e-9).all()  # the far tiles are painted first
    lowest_first = heights.reshape(400, 4).mean(axis=1)[order].argsort()
    red = tiles.get_facecolor()[lowest_first, 0]
    assert (np.diff(red) >= 0).all() and red[-1] > red[0] + 0.3  # the higher, the paler

    floor, pole = pieces(drawn(ax, GREY))
    assert floor == approx(seen(view, [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], -1.7))
    assert pole[0] == approx(min(floor.tolist())) and pole[1, 0] == pole[0, 0]
    assert place_of(ax, "y") == approx(pole[1], abs=0.1)
    for name, middles in ("x₁", [(0.5, 0), (0.5, 1)]), ("x₂", [(0, 0.5), (1, 0.5)]):
        assert cdist([place_of(ax, name)], seen(view, middles, -1.7)).min() < 0.13

    numbers, _ = surface(view, basis, size, N)
    assert_says(side, INK, "{:.0f} basis functions", numbers["features"])
    assert_says(side, INK, "RSS {:.2f}", numbers["rss"])
    assert_says(side, INK, "excess risk {:.3g}", numbers["excess"])
    assert_says(side, ORANGE, "● above the surface")
    assert_says(side, BLUE, "▼ below it")
    assert ("cut off beyond y = ±1.7" in texts(side)) == (np.abs(heights).max() > 1.7)


def test_figure_2_10_draws_the_surface_and_each_residual_upright_and_to_scale():
    live = figures.surface()
    assert_surface(live, view=30, basis="radial", size=4, N=80)
    setting = {"basis": "spline", "size": 6, "N": 110, "view": -115}
    move(live, **setting)
    assert_surface(live, **setting)
    assert_says(live.figure.axes[1], GREY, "cut off beyond y = ±1.7")
    assert axis_names(live) == [UNNAMED, UNNAMED]

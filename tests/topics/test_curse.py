import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.integrate import dblquad, quad
from scipy.special import erf
from sklearn.linear_model import LinearRegression

from slt_helpers import curse

from ..conftest import read_reference

REFERENCE = read_reference("curse")
FORMULAS = {
    "bump": lambda X: np.exp(-8 * np.sum(X**2, axis=-1)),
    "cubic": lambda X: (X[..., 0] + 1) ** 3 / 2,
    "linear": lambda X: X[..., 0],
}


@pytest.mark.parametrize("row", REFERENCE["figures_2_7_and_2_8"], ids=lambda row: str(row["p"]))
def test_figures_2_7_and_2_8(row):
    for target in "bump", "cubic":
        error = curse.nearest_neighbor_error(target, row["p"], 1000)
        expected = row[f"{target}_bias2"], row[f"{target}_variance"], row["mean_distance"]
        assert (error.bias2, error.variance, error.mean_distance) == approx(expected, abs=1e-4)


@pytest.mark.parametrize("target", ["linear", "cubic"])
def test_figure_2_9(target):
    lines = curse.least_squares_errors(target, 10, 500)
    for row, line in zip(REFERENCE["figure_2_9"], lines, strict=True):
        nearest = 2 + curse.nearest_neighbor_error(target, row["p"], 500).mse
        ratio = nearest / (1 + line.bias2 + line.variance + line.noise_gain)
        assert ratio == approx(row[target], abs=5e-3)


@pytest.mark.parametrize(("p", "n"), [(2, 3), (3, 1), (5, 20), (14, 200), (50, 30)])
def test_against_simulation(p, n):
    rng, trials = np.random.default_rng(p), 6_000_000 // (p * n + 20)
    X = rng.uniform(-1, 1, (trials, n, p))
    nearest = X[np.arange(trials), np.sum(X**2, axis=2).argmin(axis=1)]

    def close(draws):
        return approx(draws.mean(), abs=4 * draws.std() / np.sqrt(trials) + 1e-6)

    for target, f in FORMULAS.items():
        exact, errors = curse.nearest_neighbor_error(target, p, n), f(nearest) - f(np.zeros(p))
        assert exact.mse == close(errors**2)
        assert np.sqrt(exact.bias2) == close(-errors if target == "bump" else errors)
        assert exact.mean_distance == close(np.linalg.norm(nearest, axis=1))


@pytest.mark.parametrize("n", [1, 2, 7, 1000, 100_000, curse.MOST_POINTS])
def test_one_input_in_closed_form(n):
    """The distance is Beta(1, n)."""
    x2, x4, x6 = (1 / math.comb(n + j, j) for j in (2, 4, 6))
    error = curse.nearest_neighbor_error("cubic", 1, n)
    assert error.mean_distance == approx(1 / (n + 1), rel=2e-3)
    assert error.mse == approx((x6 + 15 * x4 + 9 * x2) / 4, rel=2e-3)


@pytest.mark.parametrize("p", [1, 2, 3, 10, 50, curse.MOST_INPUTS])
def test_one_point_in_closed_form(p):
    bump = [(np.sqrt(np.pi / c) * erf(np.sqrt(c)) / 2) ** p for c in (8, 16)]
    error = curse.nearest_neighbor_error("bump", p, 1)
    assert (error.bias2, error.variance) == approx(
        [(1 - bump[0]) ** 2, bump[1] - bump[0] ** 2], abs=1e-4
    )
    assert curse.nearest_neighbor_error("cubic", p, 1).mse == approx(43 / 28, abs=1e-4)


@pytest.mark.parametrize("n", [2, 5, 20])
def test_two_inputs_by_adaptive_quadrature(n):
    def inside(r):
        return (
            np.pi * r**2 / 4
            if r <= 1
            else np.sqrt(r**2 - 1) + r**2 * (np.pi / 4 - np.arccos(1 / r))
        )

    def squared_error(y, x):
        both = sum(((s + 1) ** 3 / 2 - 1 / 2) ** 2 for s in (x, -x)) / 2
        return both * n * (1 - inside(np.hypot(x, y))) ** (n - 1)

    error = curse.nearest_neighbor_error("cubic", 2, n)
    assert error.mse == approx(dblquad(squared_error, 0, 1, 0, 1, epsabs=1e-6)[0], abs=1e-4)
    distance = quad(lambda r: (1 - inside(r)) ** n, 0, np.sqrt(2), points=[1])[0]
    assert error.mean_distance == approx(distance, abs=1e-4)


@pytest.mark.parametrize(
    ("p", "n"), [(15, 100_000), (22, 100_000), (50, 100_000), (50, 300), (100, curse.MOST_POINTS)]
)
def test_the_far_left_tail_by_laplace_inversion(p, n):
    """Sizes that no simulation reaches. One squared uniform has transform √(π/4z) erf √z."""
    s = np.linspace(1e-3, 0.45 * p, 300)[:, np.newaxis]
    tilt = np.maximum(p / (2 * s) - 1.3, 0.3)  # near the saddle point, so that nothing cancels
    step = 2 * np.pi / (80 / tilt)
    z = tilt + 1j * step * (np.arange(1500) + 0.5)
    transform = (np.sqrt(np.pi / z) * erf(np.sqrt(z)) / 2) ** p
    F = (np.exp(z * s) * transform / z * step).real.sum(axis=1) / np.pi
    empty, s = np.clip(1 - F, 0, 1) ** n, s[:, 0]
    error = curse.nearest_neighbor_error("linear", p, n)
    assert error.mse * p == approx(s[0] + np.trapezoid(empty, s), abs=5e-4)
    r = np.sqrt(s)
    distance = r[-1] - np.trapezoid((1 - empty) / (2 * r), s)
    assert error.mean_distance == approx(distance, abs=2e-4)


@given(st.sampled_from(curse.TARGETS), st.integers(1, 49), st.integers(1, 100_000))
def test_more_points_help_and_more_inputs_hurt(target, p, n):
    error = curse.nearest_neighbor_error(target, p, n)
    assert error.mse == approx(error.bias2 + error.variance) and error.variance >= 0
    more = curse.nearest_neighbor_error(target, p, 2 * n)
    assert more.mean_distance < error.mean_distance and more.mse <= error.mse + 1e-9
    assert curse.nearest_neighbor_error(target, p + 1, n).mean_distance > error.mean_distance


@pytest.mark.parametrize("target", curse.TARGETS)
def test_least_squares_against_noisy_fits(target):
    rng, errors = np.random.default_rng(1), []
    for X in rng.uniform(-1, 1, (700, 12, 2)):
        assert curse.target_values(target, X) == approx(FORMULAS[target](X))
        fit = LinearRegression().fit(X, FORMULAS[target](X) + 2 * rng.standard_normal(12))
        errors.append((fit.intercept_ - FORMULAS[target](np.zeros(2))) ** 2)
    error = curse.least_squares_errors(target, 2, 12, designs=20_000)[-1]
    total = error.bias2 + error.variance + 4 * error.noise_gain
    assert total == approx(np.mean(errors), abs=4 * np.std(errors) / np.sqrt(700))


def test_the_ball():
    assert [curse.ball_volume(p) for p in (1, 2, 3, 10)] == approx(
        [2, np.pi, 4 * np.pi / 3, np.pi**5 / 120]
    )
    assert curse.median_nearest_distance(10, 500) == approx(0.5178, abs=5e-5)
    assert (1 - curse.median_nearest_distance(3, 40) ** 3) ** 40 == approx(0.5)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (("hump", 2, 10), ValueError, "target = 'hump'.*bump, cubic, linear"),
        (("bump", 0, 10), ValueError, "p = 0"),
        (("bump", 101, 10), ValueError, "p = 101.*at most 100"),
        (("bump", 2, 10**7 + 1), ValueError, "n = 10000001.*at most"),
        (("bump", 2, 0), ValueError, "n = 0"),
        (("bump", 2.5, 10), TypeError, "p = 2.5"),
    ],
)
@pytest.mark.parametrize("function", [curse.nearest_neighbor_error, curse.least_squares_errors])
def test_bad_arguments_are_named(function, arguments, error, message):
    with pytest.raises(error, match=message):
        function(*arguments)

import math

import mpmath
import numpy as np
import pytest
from pytest import approx
from scipy.interpolate import CubicSpline
from scipy.stats import gaussian_kde
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsRegressor
from sklearn.preprocessing import PolynomialFeatures, SplineTransformer

from slt_helpers import datasets, smoothing

POINTS = np.random.default_rng(0).random((200, 3))
X, Y = datasets.chirp(25, seed=0)
GRID = np.linspace(-0.5, 1.5, 41)


def same_span(A, B):
    rank = np.linalg.matrix_rank
    return A.shape[1] == rank(A) == rank(B) == rank(np.hstack([A, B]))


@pytest.mark.parametrize(("p", "degree"), [(1, 0), (1, 6), (2, 4), (3, 3)])
def test_polynomials_span_all_the_monomials(p, degree):
    ours = smoothing.expand(POINTS[:, :p], "polynomial", degree + 1)
    assert ours.shape[1] == math.comb(p + degree, degree)
    assert same_span(ours, PolynomialFeatures(degree).fit_transform(POINTS[:, :p]))


def test_the_other_bases():
    x = POINTS[:, :1]
    splines = SplineTransformer(knots=np.linspace(0, 1, 6)[:, np.newaxis]).fit_transform(x)
    assert same_span(smoothing.expand(x, "spline", 8), splines)
    centres = np.mgrid[0:1:4j, 0:1:4j].reshape(2, -1).T
    bumps = rbf_kernel(POINTS[:, :2], centres, gamma=8)
    assert smoothing.expand(POINTS[:, :2], "radial", 4) == approx(bumps)
    assert np.diag(smoothing.expand([0, 1 / 3, 2 / 3], "sigmoid", 3)) == approx([1, 0.5, 0.5])
    cosines = smoothing.expand((np.arange(8) + 0.5) / 8, "cosine", 4)
    assert cosines.T @ cosines == approx(np.diag([8, 4, 4, 4]))


def test_kernel_regression_and_its_two_limits():
    K = rbf_kernel(GRID[:, np.newaxis], X[:, np.newaxis], gamma=50)
    model = smoothing.KernelRegression(0.1).fit(X, Y)
    assert model.predict(GRID) == approx(K @ Y / K.sum(axis=1))
    nearest = KNeighborsRegressor(1).fit(X[:, np.newaxis], Y).predict(GRID[:, np.newaxis])
    assert smoothing.KernelRegression(1e-6).fit(X, Y).predict(GRID) == approx(nearest)
    assert smoothing.KernelRegression(1e6).fit(X, Y).predict(GRID) == approx(Y.mean())


def test_kernel_density():
    theirs = gaussian_kde(X, 0.1 / X.std(ddof=1))(GRID)
    assert smoothing.kernel_density(GRID, X, 0.1) == approx(theirs)
    assert smoothing.kernel_density([[3, 4]], [[0, 0]], 5) == approx(np.exp(-0.5) / (50 * np.pi))


@pytest.mark.parametrize("penalty", [1e-6, 1e-3, 1])
def test_the_smoothing_spline_against_its_kernel_form(penalty):
    x, y = np.append(X, X[:3]), np.append(Y, [1, 2, 3])  # with repeated inputs

    def columns(at):
        return np.column_stack([np.abs(at[:, np.newaxis] - x) ** 3 / 12, at**0, at])

    system = np.vstack([columns(x), np.pad(columns(x)[:, -2:].T, ((0, 0), (0, 2)))])
    c = np.linalg.solve(system + np.diag([penalty] * len(x) + [0, 0]), np.append(y, [0, 0]))
    ours = smoothing.SmoothingSpline(penalty).fit(x, y).predict(GRID)
    assert ours == approx(columns(GRID) @ c, abs=1e-5)


def test_the_smoothing_splines_two_limits():
    order, inside = X.argsort(), np.linspace(X.min(), X.max(), 30)
    natural = CubicSpline(X[order], Y[order], bc_type="natural")(inside)
    assert smoothing.SmoothingSpline(0).fit(X, Y).predict(inside) == approx(natural)
    line = np.polyval(np.polyfit(X, Y, 1), GRID)
    assert smoothing.SmoothingSpline(1e3).fit(X, Y).predict(GRID) == approx(line, abs=1e-3)


@pytest.mark.parametrize("penalty", [1e-12, 1e-4, 100, 1e6, 1e20])
def test_the_smoothing_spline_in_high_precision(penalty):
    x, y = np.append(X, X[:2] + np.array([1e-9, 1e-15])), np.append(Y, [1, -1])
    with mpmath.workdps(60):
        at = [mpmath.mpf(each) for each in x]
        K = [[abs(a - b) ** 3 / 12 + penalty * (a == b) for b in at] + [1, a] for a in at]
        system = mpmath.matrix([*K, [1] * len(at) + [0, 0], [*at, 0, 0]])
        c = mpmath.lu_solve(system, mpmath.matrix([*y, 0, 0]))
        exact = [float(y[i] - penalty * c[i]) for i in range(len(y))]
    for unit in 1, 1e-3, 1e6:
        model = smoothing.SmoothingSpline(penalty * unit**3).fit(unit * x, y)
        assert model.predict(unit * x) == approx(exact, abs=1e-7)


def test_a_stiff_spline_through_many_points_is_the_least_squares_line():
    x, y = datasets.chirp(20_000, seed=1)
    line = np.polyval(np.polyfit(x, y, 1), GRID)
    assert smoothing.SmoothingSpline(1e12).fit(x, y).predict(GRID) == approx(line, abs=1e-7)
    assert smoothing.SmoothingSpline(1).fit([0, 2], [1, 5]).predict([-1, 3]) == approx([-1, 7])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: smoothing.expand(X, "wavelet", 3), "'wavelet'.*polynomial"),
        (lambda: smoothing.expand(np.eye(50), "radial", 3), "more than 20,000 features"),
        (lambda: smoothing.KernelRegression(0), "bandwidth = 0"),
        (lambda: smoothing.kernel_density([[1, 2]], X, 1), "points has shape"),
        (lambda: smoothing.SmoothingSpline(1).fit([1, 1], Y[:2]), "only one distinct value"),
        (lambda: smoothing.expand([1900, 2000], "radial", 5), "X reaches 2000.*scale it"),
        (lambda: smoothing.SmoothingSpline(1).fit(np.eye(5), Y[:5]), "must have 1 column"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()

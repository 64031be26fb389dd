import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import LinearRegression

from slt_helpers.linear import LeastSquares, hat_matrix

sizes, seeds = st.integers(1, 12), st.integers(0, 10**6)


@given(N=sizes, p=sizes, rank=sizes, intercept=st.booleans(), seed=seeds)
def test_it_is_the_pseudo_inverse_at_any_shape_and_rank(N, p, rank, intercept, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(-3, 4, (N, rank)) @ rng.integers(-3, 4, (rank, p))
    y, new = rng.normal(size=N), rng.normal(size=(5, p))
    x0, y0 = (X.mean(axis=0), y.mean()) if intercept else (np.zeros(p), 0)
    slopes = np.linalg.pinv(X - x0, rcond=1e-11) @ (y - y0)
    design = np.column_stack([np.ones(N), X]) if intercept else X

    model = LeastSquares(intercept=intercept).fit(X, y)
    assert model.coefficients[-p:] == approx(slopes, abs=1e-8)
    assert model.predict(new) == approx((new - x0) @ slopes + y0, abs=1e-8)
    assert model.predict(X) == approx(design @ model.coefficients, abs=1e-8)
    assert model.rank == np.linalg.matrix_rank(design)
    H = design @ np.linalg.pinv(design, rcond=1e-11)
    assert hat_matrix(X, intercept=intercept) == approx(H, abs=1e-8)


@pytest.mark.parametrize("shape", [(50, 4), (6, 30)])
def test_vector_responses_against_scikit_learn(shape):
    rng = np.random.default_rng(0)
    X, Y, new = rng.normal(size=shape), rng.normal(size=(shape[0], 3)), rng.normal(size=shape)
    ours, theirs = LeastSquares().fit(X, Y), LinearRegression().fit(X, Y)
    assert ours.predict(new) == approx(theirs.predict(new))
    assert ours.coefficients == approx(np.vstack([theirs.intercept_, theirs.coef_.T]))


@pytest.mark.parametrize("collinear", [False, True])
@pytest.mark.parametrize(
    ("scale", "shift"), [(1, 1e9), ([1e-12, 1e12], 0), ([1e-6, 1e3], [0, 1.7e12]), (1e100, 0)]
)
def test_origin_and_units_do_not_change_the_fit(book, scale, shift, collinear):
    expected = LinearRegression().fit(book.X, book.y).predict(book.X)
    X = book.X * scale + shift
    if collinear:
        X = np.column_stack([X, 3 * X[:, 1], np.full(200, 0.1), np.full(200, 1e9 / 3)])
    model = LeastSquares().fit(X, book.y)
    assert model.rank == 3
    assert model.predict(X) == approx(expected, abs=1e-5)


def test_a_constant_column_gets_no_slope():
    model = LeastSquares().fit([0.1] * 7, np.arange(7))
    assert model.coefficients.tolist() == [3, 0]


def test_nearly_collinear_columns_are_still_told_apart():
    u, v = np.random.default_rng(0).normal(size=(2, 100))
    X = np.column_stack([u, u + 1e-9 * v])
    assert LeastSquares().fit(X, X @ [2, -1]).coefficients == approx([0, 2, -1], abs=1e-5)


@pytest.mark.parametrize("tick", [1, 1e3, 1e6, 1e9])
def test_twin_timestamps_beside_a_small_column(tick):
    day = np.arange(30)
    t, odd = (1.7e9 + 86400 * day) * tick, day % 2
    X, y = np.column_stack([t, t, odd]), day / 30 + odd
    model = LeastSquares().fit(X, y)
    assert model.predict(X) == approx(y, abs=1e-8)
    half = 1 / (60 * 86400 * tick)
    assert model.coefficients[1:] == approx([half, half, 1], abs=1e-14)


def test_dependence_blurred_by_earlier_rounding_is_still_seen():
    a, b, start = np.random.default_rng(0).uniform(1, [[2], [2], [1000]], size=(3, 200))
    model = LeastSquares().fit(np.column_stack([a, b, (start + a + b) - start]), a)
    assert model.coefficients == approx([0, 2 / 3, -1 / 3, 1 / 3], abs=1e-9)

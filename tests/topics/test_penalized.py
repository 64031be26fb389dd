import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import linear_model

from slt_helpers.penalized import Lasso, Logistic, Ridge, ridge_path

shapes = given(st.integers(2, 25), st.integers(1, 30), st.floats(-4, 3), st.integers(0, 99))


def problem(N, p, seed):
    rng = np.random.default_rng(seed)
    X = rng.standard_normal((N, p)) + rng.standard_normal((N, 1)) + 3
    return X, X[:, 0] + rng.standard_normal(N)


@shapes
def test_ridge_agrees_with_scikit_learn(N, p, log_penalty, seed):
    X, y = problem(N, p, seed)
    ours, theirs = Ridge(10**log_penalty).fit(X, y), linear_model.Ridge(10**log_penalty).fit(X, y)
    assert ours.coefficients == approx([theirs.intercept_, *theirs.coef_], abs=1e-7)
    assert ours.predict(X + 1) == approx(theirs.predict(X + 1), abs=1e-7)


@shapes
def test_the_lasso_meets_its_optimality_conditions(N, p, log_penalty, seed):
    (X, y), penalty = problem(N, p, seed), 10**log_penalty
    X[:, -1] = X[:, 0]
    model = Lasso(penalty).fit(X, y)
    residual, slopes = y - model.predict(X), model.coefficients[1:]
    pull = 2 * X.T @ residual / penalty
    assert residual.sum() == approx(0, abs=1e-9) and np.abs(pull).max() < 1 + 1e-5
    assert pull[slopes != 0] == approx(np.sign(slopes[slopes != 0]), abs=1e-5)


def test_the_lasso_agrees_with_scikit_learn_in_any_units():
    X, y = problem(40, 8, 0)
    theirs = linear_model.Lasso(10 / (2 * 40), tol=1e-12, max_iter=10**5).fit(X, y).coef_
    assert 0 in theirs
    for a, b in (1, 1), (1e9, 1e-9), (1e-9, 1e3):
        ours = Lasso(10 * a * b).fit(a * X, b * y).coefficients[1:]
        assert ours * a / b == approx(theirs, rel=1e-6, abs=0)
    assert Lasso(0).fit(X, y).coefficients == approx(Ridge(0).fit(X, y).coefficients)
    assert list(Lasso(1).fit(X, np.full(40, 2)).coefficients) == [2] + 8 * [0]


@pytest.mark.parametrize("penalty", [0, 0.01, 30])
def test_logistic_agrees_with_scikit_learn(book, penalty):
    C = 1 / (2 * penalty) if penalty else 1e12
    theirs = linear_model.LogisticRegression(C=C, tol=1e-10).fit(book.X, book.y)
    ours = Logistic(penalty).fit(book.X, book.y)
    assert ours.coefficients == approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-6)
    assert ours.predict(book.X) == approx(theirs.predict_proba(book.X)[:, 1], abs=1e-6)


def test_logistic_on_separated_touching_and_awkward_data(book):
    with pytest.raises(ValueError, match=r"separates.*penalty"):
        Logistic().fit([0, 1, 2, 3], [0, 0, 1, 1])
    assert Logistic(1e-9).fit([0, 1, 2, 3], [0, 0, 1, 1]).predict([1.5]) == approx(0.5)
    touching = Logistic().fit([0, 1, 1, 2], [0, 0, 1, 1])
    assert touching.predict([0, 1, 2]) == approx([0, 0.5, 1], abs=1e-6)
    X = book.X[:, [0, 1, 1, 0, 0]] * [1e8, 1e-6, 1, 0, 0] + [1e9, 0, 0, 0.1, 0]
    assert Logistic().fit(X, book.y).predict(X) == approx(
        Logistic().fit(book.X, book.y).predict(book.X)
    )


@pytest.mark.parametrize("P", [11, 12, 13, 40])
def test_no_penalty_is_the_true_minimum_norm_solution(P):
    """At condition number 1e10 the normal equations give noise, and a tiny ridge another fit."""
    rng, rank = np.random.default_rng(P), min(12, P)
    U, V = (np.linalg.qr(rng.standard_normal((size, rank)))[0] for size in (12, P))
    X, y = U * np.geomspace(1, 1e-10, rank) @ V.T, rng.standard_normal(12)
    with mpmath.workdps(60):
        A, b = mpmath.matrix(X), mpmath.matrix(y)
        exact = A.T * (A * A.T) ** -1 * b if P >= 12 else (A.T * A) ** -1 * A.T * b
    beta, singular = ridge_path(X, y, 0)
    assert beta == approx(np.array(exact.tolist(), float)[:, 0], abs=1e-4 * np.linalg.norm(beta))
    assert singular[-1] == approx(1e-10, rel=1e-4)


def test_ridge_without_a_penalty_does_not_fit_rounding_error():
    celsius, y = np.random.default_rng(0).normal(37, 0.5, (2, 30))
    slopes = Ridge(0).fit(np.column_stack([celsius, celsius + 273.15]), y).coefficients[1:]
    assert slopes == approx([np.polyfit(celsius, y, 1)[0] / 2] * 2)


def test_a_path_holds_every_penalty_and_response():
    X, y = problem(6, 9, 0)
    X[5] = X[4]
    path, _ = ridge_path(X, np.column_stack([y, 2 * y]), [0, 1, 5])
    assert path.shape == (3, 9, 2)
    assert path[0, :, 0] == approx(np.linalg.pinv(X, rtol=1e-12) @ y)
    assert path[2, :, 1] == approx(np.linalg.solve(X.T @ X + 5 * np.eye(9), 2 * X.T @ y))
    assert not ridge_path(0 * X, y, 0)[0].any()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: Ridge(-1), ValueError, "penalty = -1"),
        (lambda: Ridge(np.nan), ValueError, "penalty = nan: it must be a finite number"),
        (lambda: Lasso(1e-14).fit([1, 2], [1, 2]), ValueError, "lost in rounding.*at least 1e-10"),
        (lambda: Lasso([1, 2]), TypeError, "must be a single number"),
        (lambda: Lasso(1).fit([1, 2], np.eye(2)), ValueError, "must be a vector"),
        (lambda: Logistic().fit([1, 2], [-1, 1]), ValueError, "0s and 1s"),
        (lambda: ridge_path([1], [1], [1, -2]), ValueError, "penalties = -2"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize("penalty", [1e-3, 1, 100])
@pytest.mark.parametrize("units", [0, 6])
def test_logistic_with_more_inputs_than_points_has_no_gradient(penalty, units):
    rng = np.random.default_rng(0)
    X, y = rng.normal(3, 1, (30, 80)), rng.integers(2, size=30)
    X[:, :5] *= 10.0**units
    X[:, 5], X[1] = 0.1, X[0]
    model = Logistic(penalty).fit(X, y)
    residual, slopes = y - model.predict(X), model.coefficients[1:]
    assert residual.sum() == approx(0, abs=1e-8)
    assert (X - X.mean(axis=0))[:, 5:].T @ residual == approx(2 * penalty * slopes[5:], abs=1e-6)
    assert X[:, :5].T @ residual / 10.0**units == approx(
        2 * penalty * slopes[:5] / 10.0**units, abs=1e-6
    )


def test_unpenalised_logistic_with_more_inputs_than_points(book):
    X, y = book.X[::5], book.y[::5]
    wide = X @ np.random.default_rng(0).normal(size=(2, 90))
    assert Logistic().fit(wide, y).predict(wide) == approx(Logistic().fit(X, y).predict(X))
    assert Logistic().fit(np.ones((4, 9)), [0, 1, 1, 1]).predict(np.ones((1, 9))) == approx(0.75)
    with pytest.raises(ValueError, match="separates"):
        Logistic().fit(np.random.default_rng(0).normal(size=(40, 90)), y)

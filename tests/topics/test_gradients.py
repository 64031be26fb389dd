"""Gradient descent, early stopping and stochastic descent."""

from functools import partial

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import approx_fprime, minimize
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss
from sklearn.utils.estimator_checks import check_estimator

from slt_helpers import datasets, figures, gradients, penalized
from slt_helpers.gradients import EarlyStopping, descend, logistic_gradient, logistic_loss

from ..oracles.stability import bounded, true_risk
from .test_estimators import ATTRIBUTES, FLAT, OBJECT, RAISES

seeds = st.integers(0, 10**6)


def problem(seed, N=6, p=4):
    rng = np.random.default_rng(seed)
    return rng.standard_normal((N, p)), rng.choice([-1.0, 1.0], N), rng.standard_normal(p)


def test_descend_keeps_the_shape_calls_once_a_step_and_leaves_the_start_alone():
    start, calls = np.arange(6.0).reshape(1, 2, 3), []
    path = descend(lambda w: calls.append(1) or w, start, 0.5, [0, 1, 4])
    assert np.array_equal(path, [start, start / 2, start / 16]) and len(calls) == 4
    assert np.array_equal(descend(lambda w: w, start, 0.5, 4), path[-1]) and start.sum() == 15
    assert descend(lambda w: w, 8, 0.5, 0) == 8


def test_adam_agrees_with_scikit_learns():
    from sklearn.neural_network._stochastic_optimizers import AdamOptimizer

    X, y, w = problem(0)
    ours = descend(partial(logistic_gradient, X=X, y=y), w, 0.05, 40, "adam")
    adam = AdamOptimizer([w], 0.05, epsilon=0)  # its epsilon goes in at another place
    for _ in range(40):
        adam.update_params([w], [logistic_gradient(w, X, y)])
    assert ours == approx(w, abs=1e-5)


@given(seeds, st.integers(1, 7), st.integers(1, 7), st.floats(0.01, 2))
def test_the_closed_form_is_descent(seed, N, p, share):
    X, y, start = problem(seed, N, p)
    X[:, -1] = X[:, 0]
    a, times = share * N / np.linalg.norm(X, 2) ** 2, [0, 1, 2, 25]
    path = descend(lambda w: X.T @ (X @ w - y) / N, start, a, times)
    assert gradients.least_squares_path(X, y, a, times, start) == approx(path, abs=1e-9)


def test_the_limit_is_the_shortest_fit_plus_what_the_rows_cannot_see_of_the_start():
    X, y, start = problem(1, 4, 9)
    inverse, s = np.linalg.pinv(X), gradients.curvatures(X)
    assert s == approx(np.linalg.eigvalsh(X @ X.T / 4)[::-1])
    assert gradients.least_squares_path(X, y, 1 / s[0], 1e12) == approx(inverse @ y)
    end = gradients.least_squares_path(X, y, 1 / s[0], 1e12, start)
    assert end == approx(inverse @ y + start - inverse @ X @ start)


@pytest.mark.parametrize("s", [0, 1e-25, 1e-12, 0.3, 0.999, 1, 2, 3.5, 4])
def test_the_share_keeps_its_digits(s):
    times = [0, 1, 2, 7, 10**12]
    with mpmath.workdps(60):
        exact = [float(1 - (1 - mpmath.mpf(s) / 2) ** T) for T in times]
    assert gradients.fitted_share(s, 0.5, times) == approx(exact, rel=1e-12, abs=0)


@given(st.floats(1e-12, 1), st.floats(1e-3, 1), st.integers(1, 10**9))
def test_the_share_is_between_ridges_and_twice_that(s, a, T):
    assert 1 - 1e-12 <= gradients.fitted_share(s, a, T) / (s / (s + 1 / (a * T))) <= 2


@given(seeds)
def test_the_logistic_loss_and_its_gradient(seed):
    X, y, w = problem(seed)
    theirs = log_loss(y, 1 / (1 + np.exp(-X @ w)), labels=[-1, 1])
    assert logistic_loss([w, 0 * w], X, y) == approx([theirs, np.log(2)])
    differences = approx_fprime(w, logistic_loss, 1e-7, X, y)
    assert logistic_gradient(w, X, y) == approx(differences, abs=1e-6)


def test_huge_margins_do_not_overflow():
    assert logistic_loss([1e4], [1, 1], [1, -1]) == 5000
    assert logistic_gradient([1e4], [1, 1], [1, -1]) == [0.5]


@pytest.mark.parametrize("share", [0.3, 1])
def test_descent_keeps_within_both_bounds_on_the_mixture(book, share):
    X, y, T = book.X, 2 * book.y - 1, np.arange(1, 60)
    for lam in 0, 0.05:

        def F(w, lam=lam):
            return logistic_loss(w, X, y) + lam * np.sum(w**2, axis=-1)

        best, a = minimize(F, [0, 0], tol=1e-10), share / (gradients.curvatures(X)[0] / 4 + 2 * lam)
        path = descend(lambda w, lam=lam: logistic_gradient(w, X, y) + 2 * lam * w, [4, -3], a, T)
        errors = F(path) - best.fun
        assert (errors <= gradients.descent_bound(np.hypot(*best.x - [4, -3]), a, T)).all()
        assert (errors[1:] <= (1 - 2 * a * lam) * errors[:-1] + 1e-12).all()


def test_the_descent_bound_is_about_twice_the_worst_case():
    """On Huber's function with slope 1/(2T + 1), the error is exactly 1/(4T + 2)."""
    w = descend(lambda w: np.clip(w, -1 / 21, 1 / 21), 1, 1, 10)
    assert gradients.descent_bound(1, 1, 10) / (w / 21 - 1 / (2 * 21**2)) == approx(2.1)
    assert gradients.descent_bound(3, 0.5, [1, 9]) == approx([9, 1])


def test_batches_are_unbiased_and_their_variance_falls_with_their_size():
    X, y, w = problem(2, 30, 2)
    each = np.array([logistic_gradient(w, X[[i]], y[[i]]) for i in range(30)])
    random = gradients.in_batches(logistic_gradient, X, y, 10)
    draws = np.array([random(w) for _ in range(3000)])
    assert draws.mean(axis=0) == approx(each.mean(axis=0), abs=0.012)
    assert draws.var(axis=0) == approx(each.var(axis=0) / 10, rel=0.1)


def test_one_pass_averages_the_points_at_which_it_took_a_gradient():
    def to_the_row(w, X, y):
        return w - y @ X

    # The points are 0, 2 and −3. The last row moves nothing that is averaged.
    assert gradients.one_pass(to_the_row, [4, 8, 99], [1, -1, 1], 0.5) == approx([-1 / 3])


@pytest.mark.parametrize(("N", "step"), [(25, None), (200, None), (200, 0.02), (200, 3)])
def test_one_pass_keeps_within_its_bound_of_the_true_risk(N, step):
    B, data = 2, datasets.esl_mixture(20 * N, seed=5)
    ball = {"type": "ineq", "fun": lambda w: B**2 - w @ w}
    best = minimize(true_risk, np.zeros(3), constraints=ball).fun
    samples = zip(np.split(bounded(data.X), 20), np.split(2 * data.y - 1, 20), strict=True)
    fits = [gradients.one_pass(logistic_gradient, X, y, step or B / N**0.5) for X, y in samples]
    risk = np.mean([true_risk(w) for w in fits])
    assert risk < np.log(2) and risk <= best + gradients.one_pass_bound(B, 1, N, step)


def test_the_best_step_gives_the_short_bound_and_a_linear_loss_attains_the_long_one():
    at = [gradients.one_pass_bound(3, 2, 100, a) for a in (0.075, 0.15, 0.3)]
    assert at == approx([0.75, 0.6, 0.75]) and gradients.one_pass_bound(3, 2, 100) == approx(0.6)
    # With the loss −2w, the average is a(N − 1), and the rival is B = 2aN.
    w = gradients.one_pass(lambda w, X, y: [-2], np.ones(100), np.ones(100), 0.015)
    assert 2 * (3 - w) == approx(gradients.one_pass_bound(3, 2, 100, 0.015))


def test_early_stopping_is_descent_on_centred_data_and_ends_at_least_squares():
    X, y, _ = problem(3, 12, 4)
    X, C = X + 50, X - X.mean(axis=0)
    model = EarlyStopping(5).fit(X, y)
    assert model.step_ == approx(12 / np.linalg.norm(C, 2) ** 2)
    for a, fit in (model.step_, model), (0.01, EarlyStopping(5, 0.01).fit(X, y)):
        w = descend(lambda w: C.T @ (C @ w - y) / 12, np.zeros(4), a, 5)
        assert fit.predict(X) == approx(C @ w + y.mean())
        assert fit.coefficients[0] + X @ fit.coefficients[1:] == approx(fit.predict(X))
    exact = penalized.Ridge(0).fit(X, y).coefficients
    assert EarlyStopping(1e9).fit(X, y).coefficients == approx(exact)
    assert EarlyStopping(0).fit(X, y).predict(X) == approx(y.mean())
    assert EarlyStopping(9).fit([0.1] * 3, [1, 2, 6]).predict([5]) == approx(3)


def test_a_fit_that_diverges_leaves_the_learner_unfitted():
    model = EarlyStopping(5, step=1).fit([0, 1], [0, 1])
    with pytest.raises(ValueError, match=r"diverges: step = 1 is above 2/L = 0\.08"):
        model.fit([0, 10], [0, 1])
    with pytest.raises(NotFittedError):
        model.predict([0])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks():
    results = check_estimator(EarlyStopping(100), on_fail=None)
    failed = {r["check_name"] for r in results if r["status"] == "failed"}
    assert len(results) > 45 and failed <= {FLAT, OBJECT, RAISES, ATTRIBUTES}


@pytest.mark.slow
def test_early_stopping_in_the_workbench(book):
    live = figures.explore(EarlyStopping(1000), vary={"steps": [1, 10, 1000]})
    wrong = (penalized.Ridge(0).fit(book.X, book.y).predict(book.X) > 0.5) != book.y
    assert live.numbers["training_error"] == approx(wrong.mean())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: descend(lambda w: w, [1, 2], 2.5, 500), r"diverges: .* step = 2\.5 is too large"),
        (lambda: descend(np.sinh, 5, 9, 50), r"diverges: at step 2, .* step = 9"),
        (lambda: descend(np.sqrt, 1, 2, 5), "at step 2, the gradient is NaN"),
        (lambda: descend(np.log, 0, 1, 5, "adam"), "gradient at start is NaN or infinite"),
        (lambda: descend(np.sum, [1, 2], 1, 5), r"shape \(\): .* shape of start, \(2,\)"),
        (lambda: descend(lambda w: None, 1, 1, 5), "returned None"),
        (lambda: descend([1], 1, 1, 5), "must be a function"),
        (lambda: descend(abs, [np.nan], 1, 5), r"start\[0\] is NaN"),
        (lambda: descend(abs, 1, 0, 5), "step = 0"),
        (lambda: descend(abs, 1, 1, 2.5), "whole number"),
        (lambda: descend(abs, 1, 1, [3, 3]), "increasing"),
        (lambda: descend(abs, 1, 1, []), "increasing"),
        (lambda: descend(abs, 1, 1, 10**8), "at most 10,000,000"),
        (lambda: descend(abs, np.ones(10**5), 1, range(2000)), "fewer points"),
        (lambda: descend(abs, 1, 1, 5, "newton"), "plain, adam"),
        (lambda: gradients.fitted_share([1, 4], 0.6, 3), r"above 2/L = 0\.5"),
        (lambda: gradients.least_squares_path([1, 2], [1, 2], 0.1, 3, [0, 0]), "start has shape"),
        (lambda: gradients.descent_bound(1, 1, 0), "steps = 0"),
        (lambda: logistic_loss([1], [1, 2], [0, 1]), r"-1 and \+1"),
        (lambda: logistic_gradient([1, 1], [1, 2], [1, -1]), "w has shape"),
        (lambda: gradients.in_batches(logistic_gradient, [1, 2], [1, -1], 3), "batch = 3"),
        (lambda: logistic_loss(np.ones((10**5, 1)), np.ones(5001), np.ones(5001)), "limit is"),
        (lambda: gradients.least_squares_path(np.ones((1, 1001)), [1], 1, np.ones(10**5)), "kept"),
        (lambda: gradients.one_pass_bound(1, 1, 0), "N = 0"),
        (lambda: EarlyStopping(-1), "steps = -1"),
        (lambda: EarlyStopping([1, 2]), "single number"),
        (lambda: EarlyStopping(3, step=0), "step = 0"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_descent_on_a_quadratic_and_its_strongly_convex_bound():
    T = np.arange(20)
    path, errors = gradients._descend_quadratic(np.array([0.1, 1]), [3, -2], 0.5, T)
    assert path == approx(np.c_[3 * 0.95**T, -2 * 0.5**T])
    assert errors == approx(0.45 * 0.95 ** (2 * T) + 2 * 0.25**T)
    bound = gradients._strongly_convex_bound(errors[0], 0.1, 0.5, T)
    assert bound == approx(2.45 * 0.95**T)
    assert (errors <= bound).all()


def test_the_ridge_share_is_how_much_ridge_shrinks_each_direction():
    s = np.array([2, 0.3, 0.01])
    X = np.diag(np.sqrt(3 * s))  # the curvatures are s, and least squares gives weights of 1
    ridge = Ridge(alpha=3 / (0.4 * 25), fit_intercept=False).fit(X, X.sum(axis=1))
    assert gradients._ridge_share(s, 0.4, 25) == approx(ridge.coef_)


def test_the_optimisation_error_against_scikit_learns_loss():
    X = np.array([[1.0], [2.0], [-0.5]])
    y = np.array([1, -1, -1])
    at_two, at_half = (log_loss(y, 1 / (1 + np.exp(-w * X))) for w in (2, -0.5))
    found = gradients._optimisation_error(np.array([[2], [-0.5]]), np.array([-0.5]), X, y)
    assert found == approx([at_two - at_half, 0])

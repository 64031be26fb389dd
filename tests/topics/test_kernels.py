import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import kernel_ridge
from sklearn.exceptions import NotFittedError
from sklearn.metrics import pairwise
from sklearn.utils.estimator_checks import check_estimator

from slt_helpers import descent, figures, penalized
from slt_helpers.kernels import KERNELS, KernelRidge, gram

from .test_estimators import FLAT, OBJECT, RAISES

X, NEW = np.split(np.random.default_rng(0).standard_normal((50, 3)), [40])
Y = np.column_stack([np.sin(X[:, 0]), X[:, 1] * X[:, 2]])
THEIRS = {
    "linear": pairwise.linear_kernel,
    "polynomial": lambda A, B: pairwise.polynomial_kernel(A, B, degree=3, gamma=1),
    "gaussian": lambda A, B: pairwise.rbf_kernel(A, B, gamma=1 / (2 * 1.5**2)),
    "laplace": lambda A, B: np.exp(-np.linalg.norm(A[:, np.newaxis] - B, axis=2) / 1.5),
}


def window(A, B):
    return 1.0 * (np.abs(A - B.T) <= 1)


@pytest.mark.parametrize("kernel", KERNELS)
def test_kernels_and_kernel_ridge_against_scikit_learn(kernel):
    K, across = THEIRS[kernel](X, X), THEIRS[kernel](NEW, X)
    assert gram(NEW, X, kernel=kernel, bandwidth=1.5, degree=3) == approx(across)
    theirs = kernel_ridge.KernelRidge(0.3, kernel="precomputed").fit(K, Y)
    c = theirs.dual_coef_
    for given_as in kernel, THEIRS[kernel]:
        ours = KernelRidge(0.3, given_as, bandwidth=1.5, degree=3).fit(X, Y)
        assert ours.coefficients == approx(c) and ours.predict(NEW) == approx(across @ c)
        assert ours.norm == approx(np.sqrt(np.diag(c.T @ K @ c)))
        assert ours.degrees_of_freedom == approx(np.trace(np.linalg.solve(K + 0.3 * np.eye(40), K)))
    assert ours.fit(X, Y[:, 0]).predict(NEW) == approx(across @ c[:, 0])


@pytest.mark.parametrize("penalty", [0, 2])
@pytest.mark.parametrize("N", [2, 40])
def test_the_linear_kernel_is_ridge_with_no_intercept(penalty, N):
    beta, _ = penalized.ridge_path(X[:N], Y[:N, 0], penalty)
    model = KernelRidge(penalty, "linear").fit(X[:N], Y[:N, 0])
    assert model.predict(NEW) == approx(NEW @ beta) and model.norm == approx(np.linalg.norm(beta))


def test_no_penalty_interpolates_and_averages_at_a_repeated_point():
    model = KernelRidge(0).fit([0, 1, 1, 3], [5, 0, 4, -1])
    assert model.predict([0, 1, 3]) == approx([5, 2, -1]) and model.degrees_of_freedom == 3
    nothing = KernelRidge(0, "linear").fit([0, 0], [1, 2])
    assert nothing.predict([3]) == 0 and nothing.degrees_of_freedom == 0


@pytest.mark.parametrize("bandwidth", [1e-6, 5])
def test_a_gaussian_kernel_of_many_inputs_keeps_its_digits_far_from_the_origin(bandwidth):
    rng = np.random.default_rng(0)
    points = 1e4 + rng.standard_normal((230, 20))
    points[1] = points[0] + 1e-7
    squares = np.sum((points[:, np.newaxis] - points) ** 2, axis=2)
    expected = np.exp(-squares / (2 * bandwidth**2))
    K = gram(points, bandwidth=bandwidth)
    np.testing.assert_allclose(K, expected, atol=1e-13, rtol=0)
    np.testing.assert_allclose(gram(points[:3], points, bandwidth=bandwidth), K[:3], atol=1e-13)
    assert (K == K.T).all() and (K.diagonal() == 1).all()


def test_the_degrees_of_freedom_are_those_of_the_last_fit():
    model = KernelRidge(1, "linear").fit([1], [0])
    assert model.set_params(penalty=3, kernel="polynomial").degrees_of_freedom == approx(1 / 2)
    assert model.fit([1], [0]).degrees_of_freedom == approx(4 / 7)


def test_random_features_tend_to_the_gaussian_kernel_of_the_same_length():
    Z = descent.fourier_features(NEW, 50_000, length=2, seed=0)
    assert gram(NEW, bandwidth=2) == approx(Z @ Z.T / 50_000, abs=0.02)


@given(st.sampled_from(KERNELS), st.integers(0, 999), st.floats(0.01, 100), st.integers(1, 30))
def test_every_named_kernel_passes_the_check_on_a_function(kernel, seed, scale, N):
    points = scale * np.random.default_rng(seed).integers(-3, 4, (N, 2))
    checked = gram(points, kernel=lambda A, B: gram(A, B, kernel=kernel))
    assert checked == approx(gram(points, kernel=kernel))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gram([0, 1, 2], kernel=window), "not positive semi-definite.* -0.414"),
        (lambda: KernelRidge(5, window).fit([0, 1, 2], [0, 1, 0]), "not positive semi-definite"),
        (lambda: gram(X, kernel=lambda A, B: gram(A, B, kernel="linear").astype("f")), "float32"),
        (lambda: gram([0, 1], kernel=lambda A, B: A - B.T), "not symmetric"),
        (lambda: gram(X, kernel=lambda a, b: np.sum(a * b)), r"expected shape \(40, 40\)"),
        (lambda: gram(X, kernel=lambda a, b: a @ b), "given two tables"),
        (lambda: gram([1], kernel=lambda A, B: np.nan * A), r"kernel\(X, Z\).* is NaN"),
        (lambda: gram(X, kernel="rbf"), "one of linear, polynomial, gaussian"),
        (lambda: gram(X, X[:, :2]), "must have 3 columns"),
        (lambda: gram(pd.DataFrame(X), pd.DataFrame(X)[[2, 1, 0]]), "different orders"),
        (lambda: gram([1e9], kernel="polynomial", degree=50), "overflows"),
        (lambda: KernelRidge(-1), "penalty = -1"),
        (lambda: KernelRidge(1).set_params(bandwidth=0).fit(X, Y), "bandwidth = 0"),
        (lambda: KernelRidge(1, "linear").fit(1e9 * X, Y), "lost in rounding.*standardise"),
        (lambda: KernelRidge(1).fit(np.ones(5001), np.ones(5001)), "at most 5,000"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_fit_outlives_pickling_and_new_settings_but_not_a_failed_fit():
    model = KernelRidge(1).fit(X, Y)
    before = model.predict(NEW)
    assert pickle.loads(pickle.dumps(model.set_params(bandwidth=9))).predict(NEW) == approx(before)
    with pytest.raises(ValueError, match="semi-definite"):
        model.set_params(kernel=window).fit([0, 1, 2], [0, 1, 0])
    with pytest.raises(NotFittedError):
        model.predict([1])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks():
    results = check_estimator(KernelRidge(0.1), on_fail=None)
    failed = {r["check_name"] for r in results if r["status"] == "failed"}
    assert len(results) > 45 and failed <= {FLAT, OBJECT, RAISES}


@pytest.mark.slow
def test_it_works_in_the_workbench():
    x = np.linspace(0, 6, 80)
    live = figures.explore(KernelRidge(1), x[:, np.newaxis], np.sin(x), {"penalty": [1e-4, 100]})
    live.set(penalty=1e-4)
    assert live.numbers["test_error"] < 1e-3
    live.set(penalty=100)
    assert live.numbers["test_error"] > 0.1

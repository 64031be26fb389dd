"""What the learners accept, and what they say about the rest."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from slt_helpers.linear import LeastSquares
from slt_helpers.neighbors import KNN
from slt_helpers.penalized import Lasso, Logistic, Ridge
from slt_helpers.smoothing import KernelRegression

X, Y = [[0, 1], [1, 3], [2, 2], [5, 0]], [0, 1, 1, 0]
learners = pytest.mark.parametrize(
    "learner",
    [
        LeastSquares,
        lambda: KNN(3),
        *(partial(kind, 1) for kind in (Ridge, Lasso, Logistic, KernelRegression)),
    ],
)


@learners
def test_lists_arrays_and_data_frames_agree(learner):
    expected = learner().fit(np.array(X, float), np.array(Y, float)).predict(np.array(X, float))
    frame = pd.DataFrame(X, columns=["a", "b"], index=[9, 7, 8, 1])
    for inputs, y in [
        (X, Y),
        (frame, pd.Series(Y, dtype=bool)),
        (frame.convert_dtypes(), pd.Series(Y, dtype="Int64")),
        (np.array(X, np.uint8), tuple(Y)),
    ]:
        assert np.array_equal(learner().fit(inputs, y).predict(inputs), expected)


@learners
def test_a_fit_keeps_its_own_copy(learner):
    inputs, y = np.array(X, float), np.array(Y, float)
    model = learner().fit(inputs, y)
    inputs[:], y[:] = 0, 0
    assert np.array_equal(model.predict(X), learner().fit(X, Y).predict(X))
    assert model.predict(np.empty((0, 2))).shape == (0,)


@learners
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.fit([*X[:3], [np.nan, 1]], Y), r"X\[3, 0\] is NaN"),
        (lambda m: m.fit(X, [0, np.inf, 0, 0]), r"y\[1\] is inf"),
        (lambda m: m.fit(X, [0, None, 0, 0]), r"y\[1\] is NaN"),
        (lambda m: m.fit(pd.DataFrame([*X[:3], [None, 1]]).convert_dtypes(), Y), "NaN|missing"),
        (lambda m: m.fit(X, np.ma.masked_equal(Y, 1)), "masked"),
        (lambda m: m.fit(pd.DataFrame(pd.to_datetime(["2020-01-01", None] * 2)), Y), "dates"),
        (lambda m: m.fit(pd.DataFrame(X)[::-1], pd.Series(Y)), "different orders"),
        (lambda m: m.fit(X, Y[:3]), r"4 rows but y has shape \(3,\)"),
        (lambda m: m.fit([*X[:3], [1]], Y), "rows of equal length"),
        (lambda m: m.fit(X, list("abab")), "y must be real numbers"),
        (lambda m: m.fit([], []), "empty|N = 0"),
        (lambda m: m.fit(X, Y).predict([[1, 2, 3]]), "must have 2 columns"),
        (lambda m: m.fit(X, Y).predict([[1, np.nan]]), "NaN"),
        (lambda m: m.predict(X), "not fitted"),
        (
            lambda m: m.fit(pd.DataFrame(X, columns=["a", "b"]), Y).predict(
                pd.DataFrame(X, columns=["b", "a"])
            ),
            r"the fit used \['a', 'b'\]",
        ),
    ],
)
def test_bad_data_is_named(learner, call, message):
    with pytest.raises(ValueError, match=message):
        call(learner())


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: KNN(5).fit(X, Y), ValueError, "k = 5.*N = 4"),
        (lambda: KNN(0), ValueError, "k = 0"),
        (lambda: KNN(2.5), TypeError, "k = 2.5"),
        (lambda: KNN(1, "cosine"), ValueError, "'cosine'.*euclidean"),
        (lambda: KNN(4).fit(X, Y).leave_one_out_each_k(), ValueError, "below N = 4"),
        (lambda: KNN(1).fit(X, X).predict_each_k(X), ValueError, "must be a vector"),
        (lambda: KNN(1).fit(np.array(X) * 1j, Y), ValueError, "complex"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()

"""The k-NN explorer on a user's own data."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from pytest import approx
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from slt_helpers import figures

from ..support.pictures import assert_map_shows

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 2))
Y = (X[:, 0] * X[:, 1] + RNG.normal(scale=0.3, size=60) > 0).astype(int)


@pytest.mark.parametrize(
    ("inputs", "labels"),
    [
        (X.tolist(), Y.tolist()),
        (X * 1e-7, 2 * Y - 1),
        (X + 1e6, Y.astype(bool)),
        (pd.DataFrame(X), pd.DataFrame({"ill": np.array(["no", "yes"])[Y]})),
        (X, pd.Series(Y + 1, dtype="category")),
    ],
)
def test_numbers_and_map_against_scikit_learn(inputs, labels):
    live, points = figures.knn_explorer(inputs, labels), np.asarray(inputs)
    live.controls["k"].value = 5
    model = KNeighborsClassifier(5, algorithm="kd_tree").fit(points, Y)
    assert live.numbers == {
        "training_error": approx(1 - model.score(points, Y)),
        "leave_one_out_error": approx(
            1 - cross_val_score(model, points, Y, cv=LeaveOneOut()).mean()
        ),
    }
    assert_map_shows(live, live.figure.axes[0], model.predict)


def test_names_stay_text():
    frame = pd.DataFrame(X, columns=[r"$\oops{$", "age"])
    live = figures.knn_explorer(frame, np.array(["_low", r"$\x$ or $5"])[Y])
    assert {r"$\oops{$", "_low", r"$\x$ or $5"} <= {t.get_text() for t in live.figure.findobj(Text)}


@pytest.mark.parametrize("points", [[[0, 5], [1, 5], [3, 5]], [[2, 2]] * 3])
def test_the_smallest_and_flattest_data(points):
    live = figures.knn_explorer(points, [0, 0, 1])
    for metric in live.controls["metric"].options:
        live.set(metric=metric, k=2)
        assert live.numbers["leave_one_out_error"] == approx(1 / 3)


@pytest.mark.parametrize(
    ("inputs", "labels", "message"),
    [
        (X, None, "y is missing"),
        (np.ones((60, 3)), Y, "must have 2 columns"),
        (X, Y[:9], "60 rows"),
        (X, np.arange(60) % 3, "exactly two, not 3"),
        (X, np.zeros(60), "exactly two, not 1"),
        (X, [np.nan, *Y[1:]], r"y\[0\] is nan"),
        (X, pd.Series([None, *"ab" * 29, "a"], dtype="string"), r"y\[0\] is <NA>"),
        (np.ones((10_002, 2)), [0, 1] * 5001, "10,000"),
    ],
)
def test_bad_data_is_named(inputs, labels, message):
    with pytest.raises(ValueError, match=message):
        figures.knn_explorer(inputs, labels)

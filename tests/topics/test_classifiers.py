import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_wine
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, scale

from slt_helpers.classifiers import PlugIn
from slt_helpers.linear import LeastSquares
from slt_helpers.neighbors import KNN
from slt_helpers.penalized import Logistic, Ridge
from slt_helpers.trees import Tree

X, Y = scale(load_wine().data[:, :4]), load_wine().target
NEW = np.random.default_rng(0).normal(size=(500, 4))
LABELS = [
    np.array([3, -1, 10**17 + 1])[Y],
    np.array([2.0, 1.0, 7.0])[Y],
    np.array(["é", "b", "A"])[Y].tolist(),
    pd.Series(np.array(["x", "y", "z"])[Y], dtype="category"),
    pd.Series(np.array(["x", "y", "z"])[Y], dtype="string"),
    pd.Series(Y + 1, dtype="Int64"),
    Y == 1,
    2 * (Y == 1) - 1,
]


@pytest.mark.parametrize("y", LABELS)
@pytest.mark.parametrize(
    ("learner", "theirs"),
    [
        (KNN(6), KNeighborsClassifier(6)),  # an even k, so that votes tie
        (LeastSquares(), RidgeClassifier(1e-9)),
        (LinearRegression(), RidgeClassifier(1e-9)),
        (Ridge(40), RidgeClassifier(40)),
        (Logistic(0.5), OneVsRestClassifier(LogisticRegression(tol=1e-10))),
    ],
)
def test_any_labels_against_scikit_learn(learner, theirs, y):
    names, numbers = np.unique(np.asarray(y), return_inverse=True)
    model = PlugIn(learner).fit(X, y)
    assert model.predict(NEW).tolist() == names[theirs.fit(X, numbers).predict(NEW)].tolist()
    assert model.classes_.tolist() == names.tolist() and not hasattr(learner, "n_features_in_")


@given(st.integers(0, 10**6), st.integers(1, 12))
def test_two_classes_follow_the_rule_of_one_half_even_with_tied_distances(seed, k):
    rng = np.random.default_rng(seed)
    inputs, y = rng.integers(4, size=(20, 2)), rng.permutation(20) % 2
    fit, model = KNN(k).fit(inputs, y).predict(inputs), PlugIn(KNN(k)).fit(inputs, y)
    assert np.array_equal(model.predict(inputs), fit > 0.5)
    assert model.decision_function(inputs) == approx(2 * fit - 1)


def test_a_students_class_and_a_table_of_text():
    class Mean:
        def fit(self, X, y):
            self.mean = np.mean(y)

        def predict(self, X):
            return [self.mean] * len(X)

    frame, y = pd.DataFrame({"colour": list("rrggbbb")}), list("aabbccc")
    assert list(PlugIn(Mean()).fit(frame, y).predict(frame)) == ["c"] * 7
    encoded = make_column_transformer((OneHotEncoder(sparse_output=False), ["colour"]))
    assert list(PlugIn(make_pipeline(encoded, Ridge(0.1))).fit(frame, y).predict(frame)) == y
    with pytest.raises(ValueError, match="sparse_output=False"):
        make_pipeline(OneHotEncoder(), PlugIn(Ridge(1))).fit(frame, y)


@pytest.mark.parametrize("y", LABELS)
def test_a_tree_takes_any_labels_too(y):
    names, numbers = np.unique(np.asarray(y), return_inverse=True)
    questions = [(j, cut) for j in range(4) for cut in (-1, 0, 1)]
    named, numbered = (Tree(questions, 9, classes=3).fit(X, each).prune() for each in (y, numbers))
    assert named.predict(NEW).tolist() == names[numbered.predict(NEW)].tolist()
    assert named.boxes()[2].tolist() == names[numbered.boxes()[2]].tolist()
    assert named.bound() == numbered.bound() and named.classes_.tolist() == names.tolist()


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: PlugIn(KNN(1)).fit(X, pd.cut(Y, 2)), ValueError, r"y.astype\(str\)"),
        (lambda: Logistic(0.3 - 0.1 - 0.2), ValueError, "at least 0"),
        (lambda: PlugIn(KNN), TypeError, "object with fit and predict"),
        (lambda: PlugIn(KNN(1)).fit([1, 2], [0.5, 1]), ValueError, "0.5.*regression"),
        (lambda: PlugIn(KNN(1)).fit([1, 2], ["a", None]), ValueError, r"y\[1\] is missing"),
        (lambda: PlugIn(KNN(1)).fit([1, 2], ["a", np.nan]), ValueError, r"y\[1\] is missing"),
        (lambda: PlugIn(KNN(1)).fit([1, 2], ["a", 1]), ValueError, "mixes text and numbers"),
        (lambda: PlugIn(KNN(1)).fit([1, 2, 3], ["a", "b"]), ValueError, "3 rows"),
        (lambda: PlugIn(KNN(1)).fit(range(1001), range(1001)), ValueError, "1,001 labels"),
        (lambda: PlugIn(KNeighborsClassifier()).fit(X, Y), ValueError, "without PlugIn"),
        (lambda: KNN(1).fit([1, 2], ["a", "b"]), ValueError, r"PlugIn\(KNN\(k=1\)\)"),
        (lambda: Logistic().fit(X, Y), ValueError, r"\{0, 1, 2\}.*PlugIn\(Logistic\(\)\)"),
        (
            lambda: Tree([(0, 0)], 1).fit([1, 2, 3], list("abc")),
            ValueError,
            "3 labels.*classes = 2",
        ),
    ],
)
def test_mistakes_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_probabilities_that_round_to_one_are_still_told_apart():
    model = PlugIn(Logistic(1e-4)).fit([[0, 0], [1, 0], [0, 1]], list("abc"))
    assert list(model.predict([[50, 100], [100, 50]])) == ["c", "b"]

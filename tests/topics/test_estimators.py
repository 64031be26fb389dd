"""Every learner is a scikit-learn estimator."""

import pickle

import numpy as np
import pandas as pd
import pytest
from IPython.core.formatters import DisplayFormatter
from pytest import approx
from sklearn import linear_model
from sklearn.base import clone
from sklearn.datasets import load_diabetes, load_wine
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from slt_helpers import selection
from slt_helpers.classifiers import PlugIn
from slt_helpers.linear import LeastSquares
from slt_helpers.neighbors import KNN
from slt_helpers.penalized import Lasso, Logistic, Ridge
from slt_helpers.smoothing import KernelRegression, SmoothingSpline
from slt_helpers.trees import Tree

QUESTIONS = [(j, cut / 4) for j in (0, 1) for cut in range(-12, 13)]

# The checks that a released behaviour rules out. docs/learners.md lists them with their reasons.
FLAT, OBJECT = "check_fit1d", "check_dtype_object"
RAISES = "check_do_not_raise_errors_in_init_or_set_params"
ATTRIBUTES = "check_dont_overwrite_parameters"
SEVERAL_INPUTS = "check_fit2d_predict1d", "check_n_features_in", "check_n_features_in_after_fitting"


class AnyResponse(Logistic):
    """Most checks fit responses other than 0 and 1. This gives Logistic the upper half as 1."""

    def _training_sample(self, X, y):
        X, y = super()._training_sample(X, y)
        return X, 1.0 * (y > (y.min() + y.max()) / 2)


class FirstColumn(SmoothingSpline):
    """Most checks fit several inputs. This gives SmoothingSpline the first."""

    def fit(self, X, y):
        LeastSquares().fit(X, y)  # it makes the same checks of the other columns
        return super().fit(np.c_[np.asarray(X)][:, :1], y)

    def predict(self, X):
        return super().predict(np.c_[np.asarray(X)][:, :1])


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize(
    ("learner", "ruled_out"),
    [
        (LeastSquares(), {FLAT, OBJECT, ATTRIBUTES}),
        (KNN(3), {FLAT, OBJECT, RAISES}),
        (Ridge(1), {FLAT, OBJECT, RAISES, ATTRIBUTES}),
        (Lasso(0.1), {FLAT, OBJECT, RAISES, ATTRIBUTES}),
        (KernelRegression(1), {FLAT, OBJECT, RAISES}),
        (Tree(QUESTIONS, 20, classes=4), {OBJECT, RAISES, ATTRIBUTES}),
        (PlugIn(KNN(3)), {FLAT, OBJECT, RAISES}),
        (PlugIn(Logistic(1)), {FLAT, OBJECT, RAISES}),
        (AnyResponse(1), {FLAT, OBJECT, RAISES, ATTRIBUTES, "check_regressors_train"}),
        (FirstColumn(1), {FLAT, OBJECT, RAISES, "check_regressors_train", *SEVERAL_INPUTS}),
    ],
    ids=lambda value: repr(value)[:24] if hasattr(value, "fit") else "",
)
def test_scikit_learns_checks(learner, ruled_out):
    results = check_estimator(learner, on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 45
    assert {name: error for name, error in failed.items() if name not in ruled_out} == {}


@pytest.mark.parametrize(
    ("learner", "written", "bad", "message"),
    [
        (KNN(7, "max"), "KNN(k=7, metric='max')", {"k": 0}, "k = 0"),
        (KNN(7), "KNN(k=7)", {"metric": "cosine"}, "'cosine'"),
        (Ridge(2), "Ridge(penalty=2)", {"penalty": -1}, "penalty = -1"),
        (Lasso(0.5), "Lasso(penalty=0.5)", {"penalty": np.nan}, "penalty = nan"),
        (Logistic(), "Logistic()", {"penalty": -1}, "penalty = -1"),
        (
            KernelRegression(0.1),
            "KernelRegression(bandwidth=0.1)",
            {"bandwidth": 0},
            "bandwidth = 0",
        ),
        (SmoothingSpline(1), "SmoothingSpline(penalty=1)", {"penalty": -1}, "penalty = -1"),
        (
            Tree([(0, 1)], 3),
            "Tree(questions=[(0, 1.0)], splits=3)",
            {"splits": 301},
            "splits = 301",
        ),
        (Tree([(0, 1)], 3), "Tree(questions=[(0, 1.0)], splits=3)", {"questions": [(-1, 0)]}, "-1"),
        (PlugIn(KNN(3)), "PlugIn(learner=KNN(k=3))", {"learner__k": 0}, "k = 0"),
    ],
)
def test_repr_clone_pickle_and_a_bad_setting(book, learner, written, bad, message):
    x, y = book.X[:, 1], book.y
    fitted = clone(learner).fit(x, y)
    assert DisplayFormatter().format(fitted)[0] == {"text/plain": written}
    assert np.array_equal(pickle.loads(pickle.dumps(fitted)).predict(x), fitted.predict(x))
    with pytest.raises(NotFittedError):
        clone(fitted).predict(x)
    spoilt = clone(learner).set_params(**bad)
    with pytest.raises(ValueError, match=message):
        spoilt.fit(x, y)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (LeastSquares(), linear_model.LinearRegression()),
        (KNN(9), KNeighborsRegressor(9)),
        (Ridge(30), linear_model.Ridge(30)),
    ],
)
def test_cross_val_score_of_a_pipeline_agrees(ours, theirs):
    X, y = load_diabetes(return_X_y=True, as_frame=True)
    scores = [cross_val_score(make_pipeline(StandardScaler(), m), X, y) for m in (ours, theirs)]
    assert scores[0] == approx(scores[1])


def test_a_grid_search_over_numpy_values_agrees():
    (X, y), ks = load_wine(return_X_y=True), np.arange(1, 30, 4)
    y = np.array(["barolo", "grignolino", "barbera"])[y]
    ours, theirs = (
        GridSearchCV(make_pipeline(StandardScaler(), learner), {name: ks}).fit(X, y)
        for learner, name in [
            (PlugIn(KNN(1)), "plugin__learner__k"),
            (KNeighborsClassifier(), "kneighborsclassifier__n_neighbors"),
        ]
    )
    assert ours.cv_results_["mean_test_score"] == approx(theirs.cv_results_["mean_test_score"])
    assert list(clone(ours.best_estimator_).fit(X, y).predict(X)) == list(theirs.predict(X))


def test_questions_set_later_are_counted_once_in_the_bound(book):
    tree = Tree([(0, 0)], 2).set_params(questions=np.array([(1, 1), (1, 1), (0, 2)]))
    expected = Tree([(1, 1), (0, 2)], 2).fit(book.X, book.y).bound()
    assert tree.fit(book.X, book.y).bound() == clone(tree).fit(book.X, book.y).bound() == expected


def test_column_names_are_kept_only_while_they_are_true(book):
    model = Ridge(1).fit(pd.DataFrame(book.X, columns=["a", "b"]), book.y)
    assert list(model.feature_names_in_) == ["a", "b"]
    assert not hasattr(model.fit(book.X, book.y), "feature_names_in_")


def test_a_subclass_need_not_follow_scikit_learns_rules(book):
    class Wider(KNN):
        def __init__(self, half):
            super().__init__(2 * half + 1)

    scores = [selection.cross_validate(m, book.X, book.y).mean() for m in (Wider(3), KNN(7))]
    assert scores[0] == scores[1] and repr(Wider(3)) == "Wider(...)"

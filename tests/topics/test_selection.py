import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import sparse, stats
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from slt_helpers import linear, selection
from slt_helpers.neighbors import KNN


@pytest.mark.parametrize("folds", [2, 7, 200])
def test_cross_validation_agrees_with_scikit_learn(book, folds):
    fold = selection.assign_folds(200, folds, seed=3)
    assert np.ptp(np.bincount(fold)) <= 1 and len(set(fold)) == folds
    wrong = (
        cross_val_predict(KNeighborsClassifier(5), book.X, book.y, cv=PredefinedSplit(fold))
        != book.y
    )
    names = np.array(["blue", "orange"])[book.y]
    for learner, y in (KNN(5), book.y), (KNeighborsClassifier(5), names):
        assert list(selection.cross_validate(learner, book.X, y, folds=folds, seed=3)) == list(
            wrong
        )


def test_leave_one_out_least_squares_has_its_closed_form(book):
    X, y, H = book.X[:30], book.X[30:60, 0], linear.hat_matrix(book.X[:30])
    misses = (y - H @ y) / (1 - np.diag(H))
    for loss, expected in ("squared", misses**2), ("absolute", abs(misses)), (np.subtract, misses):
        assert selection.cross_validate(linear.LeastSquares(), X, y, folds=30, loss=loss) == approx(
            expected
        )


def test_hold_out_tests_on_exactly_the_points_it_kept_back():
    class Parrot:
        def fit(self, X, y):
            self.seen = set(X)

        def predict(self, X):
            return [x in self.seen for x in X]

    learner = Parrot()
    losses, model = selection.hold_out(learner, range(50), np.ones(50), fraction=0.3)
    assert list(losses) == [1] * 15 and len(model.seen) == 35 and not hasattr(learner, "seen")


def test_an_earlier_fit_does_not_leak_through_a_warm_start(book):
    forest = RandomForestClassifier(5, warm_start=True, random_state=0).fit(book.X, book.y)
    assert selection.cross_validate(forest, book.X, book.y, folds=3).mean() > 0.15


def test_data_frames_with_text_and_sparse_matrices(book):
    frame = pd.DataFrame(
        {"side": np.where(book.X[:, 1] > 0.7, "up", "down")}, index=range(400, 0, -2)
    )
    pipeline = make_pipeline(
        make_column_transformer((OneHotEncoder(), ["side"])), LogisticRegression()
    )
    found = selection.cross_validate(pipeline, frame, pd.Series(book.y, frame.index))
    assert list(found) == list((book.X[:, 1] > 0.7) != book.y)
    dense, thin = (
        selection.cross_validate(Ridge(tol=1e-12), X, book.y, loss="squared")
        for X in (book.X, sparse.coo_array(book.X))
    )
    assert thin == approx(dense)


def test_choose_refits_the_first_best(book):
    choice = selection.choose({"a": KNN(150), "b": KNN(7), "c": KNN(7)}, book.X, book.y, folds=5)
    assert choice.name == "b" and choice.scores["a"] > choice.scores["b"] == choice.scores["c"]
    assert choice.model.predict(book.X) == approx(KNN(7).fit(book.X, book.y).predict(book.X))


@pytest.mark.parametrize(
    ("learner", "y", "options", "error", "message"),
    [
        (KNN(1), [0, 1, 0], {}, ValueError, "one row for each point"),
        (KNN(1), [0, 1, 0, 1], {"folds": 5}, ValueError, "folds = 5.*at most 4"),
        (KNN(1), [0, 1, 0, np.nan], {}, ValueError, r"y\[3\] is NaN"),
        (KNN(2), [0, 7, 2, 30], {}, ValueError, 'loss="squared"'),
        (KNN(1), [0, 1, 0, 1], {"loss": "hinge"}, ValueError, "'hinge'.*zero_one"),
        (KNN(1), [0, 1, 0, 1], {"loss": lambda y, f: 0}, ValueError, "one number for each point"),
        (KNN(1), [0.5, 0.7, 2, 3], {}, ValueError, 'loss="squared"'),
        (KNN(1), [0, 1, 0, 1], {"loss": np.subtract.outer}, ValueError, "one number for each"),
        (KNN, [0, 1, 0, 1], {}, TypeError, "object with fit and predict"),
    ],
)
def test_mistakes_are_named(learner, y, options, error, message):
    with pytest.raises(error, match=message):
        selection.cross_validate(learner, [1, 2, 3, 4], y, **{"folds": 2} | options)


def test_the_scores_of_every_k_at_once_agree_with_scikit_learn(book):
    ks = np.array([1, 4, 21])
    held = selection.set_aside(200, fraction=0.15, seed=4)
    folds = PredefinedSplit(selection.assign_folds(200, 7, seed=4))
    held_out = []
    folded = []
    for k in ks:
        model = KNeighborsClassifier(k)
        folded.append(np.mean(cross_val_predict(model, book.X, book.y, cv=folds) != book.y))
        model.fit(book.X[~held], book.y[~held])
        held_out.append(1 - model.score(book.X[held], book.y[held]))
    scores = selection._ScoresOfEachK(book.X, book.y, ks)
    assert scores.hold_out(30, seed=4) == approx(held_out)
    assert scores.cross_validate(7, seed=4) == approx(folded)


@pytest.mark.parametrize(("only_a", "only_b"), [(4, 24), (9, 2), (5, 5), (0, 1)])
def test_the_tails_of_the_null_distribution_add_up_to_the_p_value(only_a, only_b):
    chances, in_tails = selection._mcnemar_null_distribution(only_a, only_b)
    assert chances.sum() == approx(1)
    assert chances[in_tails].sum() == approx(stats.binomtest(only_a, only_a + only_b).pvalue)

"""`explore` and `learning_curve`: their numbers against scikit-learn's, and what they draw."""

import pickle
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.text import Text
from pytest import approx
from scipy import sparse, stats
from sklearn import ensemble, linear_model, neighbors, svm, tree
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_iris
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import confusion_matrix, mean_squared_error, zero_one_loss
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from slt_helpers import datasets, figures, selection
from slt_helpers.classifiers import PlugIn
from slt_helpers.figures._shared.maps import CLASS_LOOKS
from slt_helpers.figures.style import BLUE, GREEN, GREY, ORANGE, PURPLE
from slt_helpers.neighbors import KNN

from ..live.test_view import say
from ..support.canvas import ALIKE, unexplained
from ..support.drawn import assert_covers, drawn, level, lines, patch
from ..support.pictures import assert_frame_is_a_full_redraw, matplotlibs_own
from .learners import Centroid, Faulty, Shrunk, Vote

RNG = np.random.default_rng(0)
G = RNG.integers(3, size=160)
X = RNG.normal(size=(160, 4)) + 1.5 * np.eye(4)[G]
NAMES, AMOUNTS = np.array(["ant", "bee", "cat"])[G], X @ [1, -2, 0.5, 0] + RNG.normal(size=160)


def parts(n):
    """The figure's training rows and test rows. Neither has a row that `certify` tests on."""
    usable = ~selection.set_aside(n)
    test = usable.copy()
    test[usable] = selection.set_aside(int(usable.sum()))
    return usable & ~test, test


TRAINING, TEST = parts(160)


def errors(model, X, y):
    loss = zero_one_loss if is_classifier(model) else mean_squared_error
    model.fit(X[TRAINING], y[TRAINING])
    return [loss(y[part], model.predict(X[part])) for part in (TRAINING, TEST)]


def reported(live):
    return approx([live.numbers["training_error"], live.numbers["test_error"]])


def texts(live):
    return [t.get_text() for t in live.figure.findobj(Text) if t.get_visible()]


@pytest.mark.parametrize(
    ("learner", "key", "values", "p"),
    [
        (make_pipeline(StandardScaler(), svm.SVC()), "svc__C", np.logspace(-2, 1, 3), 4),
        (svm.SVC(), "kernel", ["rbf", "linear"], 2),
        (svm.SVR(), "gamma", ["scale", 0.01, 5], 2),
        (tree.DecisionTreeClassifier(random_state=0), "max_depth", [1, 3, None], 1),
        (tree.DecisionTreeRegressor(random_state=0), "max_depth", [None, 2], 1),
        (ensemble.RandomForestClassifier(5, random_state=0), "bootstrap", [True, False], 4),
        (ensemble.GradientBoostingRegressor(random_state=0), "n_estimators", [2, 9], 4),
        (linear_model.LogisticRegression(), "C", [0.001, 1], 2),
        (linear_model.Lasso(), "alpha", [0.01, 1], 4),
        (neighbors.KNeighborsClassifier(), "n_neighbors", range(1, 30, 14), 4),
        (GaussianNB(), "priors", [None, (0.8, 0.1, 0.1)], 2),
        (LinearDiscriminantAnalysis(solver="lsqr"), "shrinkage", [None, "auto", 1.0], 4),
        (make_pipeline(StandardScaler(), svm.SVC()), "svc", [GaussianNB(), svm.SVC(C=0.1)], 2),
    ],
)
def test_numbers_and_curves_are_scikit_learns(learner, key, values, p):
    y, before = NAMES if is_classifier(learner) else AMOUNTS, pickle.dumps(learner)
    live = figures.explore(learner, pd.DataFrame(X[:, :p]).add_prefix("x"), y, {key: values})
    expected = []
    for value in live.controls[key]._options_values:
        live.controls[key].value = value
        setting = clone(learner).set_params(**{key: clone(value, safe=False)})
        expected.append(errors(setting, X[:, :p], y))
        assert expected[-1] == reported(live)
    assert len(expected) == len(values) and pickle.dumps(learner) == before
    for colour, heights in zip((BLUE, ORANGE), np.transpose(expected), strict=True):
        x, curve = drawn(live.figure.axes[1], colour, markeredgecolor=colour, alpha=None).T
        assert curve == approx(heights) and (np.diff(x) > 0).all()


@pytest.mark.filterwarnings("ignore:self.within_class_std_dev_")
@pytest.mark.parametrize(
    ("learner", "vary", "twin", "y"),
    [
        (Vote(), {"k": [1, 7]}, neighbors.KNeighborsClassifier(7), NAMES),
        (Centroid(), {"power": [4, 2]}, neighbors.NearestCentroid(), 10 * G - 3),
        (Shrunk(), {"penalty": [1, 30]}, linear_model.Ridge(30), AMOUNTS),
        (KNN(1), {"k": [1, 7]}, neighbors.KNeighborsClassifier(7), NAMES),
        (KNN(1), {"k": [1, 7]}, neighbors.KNeighborsClassifier(7), G == 1),
        (PlugIn(Shrunk()), {"penalty": [1, 30]}, linear_model.RidgeClassifier(30), NAMES),
    ],
)
def test_our_learners_and_hand_written_ones_match_their_twins(learner, vary, twin, y):
    frame, before = pd.DataFrame(X, index=range(500, 340, -1)), pickle.dumps(learner)
    live = figures.explore(learner, frame, pd.Series(y, frame.index), vary)
    live.set(**{key: values[-1] for key, values in vary.items()})
    assert errors(twin, X, y) == reported(live)
    assert pickle.dumps(learner) == before and (frame.to_numpy() == X).all()


def test_a_learner_that_changes_its_arguments_spoils_no_later_fit():
    live = figures.explore(Shrunk(), X + 5, AMOUNTS, {"penalty": [1, 30]})
    live.set(penalty=30)
    assert errors(linear_model.Ridge(30), X + 5, AMOUNTS) == reported(live)


def test_the_interval_and_the_line_to_beat():
    live = figures.explore(Vote(), X, NAMES, {"k": [1, 3, 120]})
    exact = stats.binomtest(round(30 * live.numbers["test_error"]), 30).proportion_ci()
    assert (live.numbers["test_low"], live.numbers["test_high"]) == approx(exact)
    band = patch(live.figure.axes[1], facecolor=ORANGE).get_xy()
    assert band[[1, 4], 1] == approx(exact)
    commonest = stats.mode(G[TRAINING]).mode
    assert level(live.figure.axes[1], GREY) == approx(np.mean(G[TEST] != commonest))

    live = figures.explore(Shrunk(), X, AMOUNTS)
    fit = linear_model.Ridge(1).fit(X[TRAINING], AMOUNTS[TRAINING]).predict(X[TEST])
    margin = 2 * stats.sem((fit - AMOUNTS[TEST]) ** 2)
    assert live.numbers["test_high"] - live.numbers["test_error"] == approx(margin)
    shown = drawn(live.figure.axes[0], GREEN)
    assert shown == approx(np.column_stack([AMOUNTS[TEST], fit]))


def test_with_no_data_it_is_figure_2_4(reference):
    live = figures.explore(KNN(15), vary={"k": [1, 7, 15]})
    assert live.controls["k"].value == 15
    for row in (row for row in reference["knn"] if row["k"] in (1, 7, 15)):
        live.set(k=row["k"])
        assert live.numbers["training_error"] == approx(row["training_error"])
        assert live.numbers["risk"] == approx(row["risk"], abs=0.002)
        assert live.numbers["test_error"] == approx(row["risk"], abs=0.01)
    ax, curves = live.figure.axes
    assert_covers(
        patch(ax, edgecolor=PURPLE), lambda x: datasets.esl_mixture().mixture.posterior(x) > 0.5
    )
    assert level(curves, PURPLE) == approx(reference["bayes"]["risk"], abs=1e-3)


def test_each_picture_shows_the_fit():
    def picture(learner, p, y):
        model = clone(learner).fit(X[TRAINING, :p], y[TRAINING])
        return figures.explore(learner, X[:, :p], y).figure.axes[0], model.predict

    ax, predict = picture(svm.SVC(), 2, G)
    for g, (colour, pale, _) in enumerate(CLASS_LOOKS[:3]):
        points = np.vstack([each.get_xydata() for each in lines(ax, colour)])
        assert sorted(points.tolist()) == sorted(X[TRAINING & (g == G), :2].tolist())
        if g:
            assert_covers(patch(ax, facecolor=pale), lambda x, g=g: predict(x) == g)

    ax, predict = picture(svm.SVR(), 1, AMOUNTS)
    x, fit = drawn(ax, GREEN).T
    assert (
        fit == approx(predict(x[:, None]))
        and x[0] < min(X[TRAINING, 0]) < max(X[TRAINING, 0]) < x[-1]
    )

    ax, predict = picture(svm.SVC(), 1, G)
    (colours,) = ax.images[0].get_array().tolist()
    said = predict(np.linspace(*ax.get_xlim(), len(colours))[:, None])
    assert len(set(zip(said, map(tuple, colours), strict=True))) == len(set(said)) > 1

    ax, predict = picture(linear_model.LinearRegression(), 2, AMOUNTS)
    light = ax.images[0].get_array()[
        ..., 1
    ]  # y grows with the first input, and falls with the second
    assert light[0, -1] > light[0, 0] > light[-1, 0] and ax.images[0].origin == "lower"

    ax, predict = picture(svm.SVC(), 4, NAMES)
    counts = confusion_matrix(NAMES[TEST], predict(X[TEST]))
    written = {t.get_position()[::-1]: t.get_text() for t in ax.texts}
    assert all(written[cell] == str(count or "") for cell, count in np.ndenumerate(counts))


@pytest.mark.parametrize(
    ("p", "y", "learner"),
    [(p, y, each) for p in (1, 2, 4) for y, each in [(NAMES, Vote()), (1e5 * AMOUNTS, KNN(3))]],
)
def test_the_browser_paints_it_and_a_frame_drawn_ahead_is_the_true_one(p, y, learner, canvas):
    live = figures.explore(learner, X[:, :p], y, {"k": [1, 3, 0]})
    scales = live._controls.scales
    for position in 2, 0, 1:  # k = 0 fails
        ahead, _ = live.frames.draw({"k": position}, on_copy=True)
        live.set(k=scales["k"].value(position))
        assert live._view.shown["frame"] == ahead
        assert_frame_is_a_full_redraw(live)
    assert unexplained(canvas.paint(live), matplotlibs_own(live)) <= ALIKE
    labels = [t for ax in live.figure.axes for t in ax.texts if t.get_visible() and t.get_text()]
    boxes = [text.get_window_extent() for text in labels]
    assert all(live.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@settings(max_examples=12)
@given(st.sets(st.integers(0, 3000), min_size=1, max_size=40))
def test_the_axis_names_some_values_at_their_own_places_with_no_overlap(values):
    live = figures.explore(Shrunk(), X, AMOUNTS, {"penalty": values})
    ax = live.figure.axes[1]
    x = drawn(ax, BLUE, markeredgecolor=BLUE)[:, 0]
    places = dict(zip(x, sorted(values), strict=True))
    names = ax.get_xticklabels()
    assert len(names) >= min(len(values), 2)
    assert all(name.get_text() == f"{places[name.get_position()[0]]:,}" for name in names)
    boxes = [name.get_window_extent() for name in names]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("y", "learner", "task", "said", "axis"),
    [
        (G, Vote(), None, "read as classes", "error rate"),
        (G, KNN(3), "regression", None, "mean squared error"),
        (G, svm.SVR(), None, "read as quantities", "mean squared error"),
        ((9 * AMOUNTS).round(), KNN(3), None, "read as quantities", "mean squared error"),
        (G, svm.SVC(), None, None, "error rate"),
        (pd.Categorical(G), KNN(3), None, None, "error rate"),
    ],
)
def test_a_guess_is_stated_and_can_be_overruled(y, learner, task, said, axis):
    live = figures.explore(learner, X, y, task=task)
    assert live.figure.axes[1].get_ylabel() == axis
    for text in repr(live), " ".join(texts(live)):
        assert said in text if said else "read as" not in text


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("raises", "ZeroDivisionError.*in Faulty.fit:.*self.mean = len"),
        ("shape", r"shape \(3,\) for 200 points.*in Faulty.predict:.*return answers"),
        ("nothing", "returned nothing.*in Faulty.predict"),
        ("nan", "a NaN.*in Faulty.predict"),
    ],
)
def test_a_failure_points_at_the_line_and_the_figure_lives_on(fault, words):
    live = figures.explore(Faulty(), vary={"fault": ["none", fault]})
    before = dict(live.numbers)
    live.set(fault=fault)
    assert np.isnan(live.numbers["test_error"]) and "in Faulty." in " ".join(texts(live))
    assert pd.Series([repr(live)]).str.contains(f"(?s)fault = {fault}.*{words}").all()
    live.reset()
    assert live.numbers == before
    with pytest.raises(ValueError, match=f"(?s){words}"):
        figures.explore(Faulty(fault))


def test_a_setting_that_is_never_read_is_pointed_out():
    learner = Vote()
    learner.neighbours = 3
    assert "read self.neighbours?" in repr(
        figures.explore(learner, X, G, {"neighbours": [1, 2, 3]})
    )
    assert "self." not in repr(
        figures.explore(learner, *load_iris(return_X_y=True), {"k": [3, 5, 7]})
    )


def test_a_setting_that_a_search_overrides_is_pointed_out():
    search = GridSearchCV(svm.SVC(), {"C": [1, 10]}, cv=2)
    live = figures.explore(search, X, NAMES, {"C": [0.001, 1, 1000]})
    assert "Every C gives the same predictions." in " ".join(texts(live)).replace("\n", " ")


def test_none_can_be_typed_and_long_names_stay_apart():
    labels = np.char.add("Department of ", NAMES)
    live = figures.explore(
        tree.DecisionTreeClassifier(max_depth=1), X, labels, {"max_depth": [1, 2, None]}
    )
    say(live, typed={"max_depth": "None"})
    assert live.controls["max_depth"].value is None and live.numbers["training_error"] == 0
    assert len({name.get_text() for name in live.figure.axes[0].get_xticklabels()}) == 3


def test_a_fit_that_knows_only_the_values_seen_keeps_its_errors_and_draws_no_map():
    learner = make_pipeline(OneHotEncoder(), linear_model.LogisticRegression())
    inputs = X[:, :2].round().clip(0, 1)
    live = figures.explore(learner, inputs, NAMES)
    assert errors(learner, inputs, NAMES) == reported(live)
    assert any(text.startswith("No fit drawn") for text in texts(live))


def test_names_stay_text_and_sparse_tables_work():
    frame = pd.DataFrame(X[:, :2], columns=[r"$\oops{$", "age"])
    for table in frame, frame.iloc[:, :1], sparse.coo_array(X):
        labels = np.array(["_low", r"$\x$", "<b>"])[G]
        live = figures.explore(svm.SVC(), table, labels, {"kernel": ["rbf", r"$\y$"]})
        assert live.frame and {"_low", r"$\x$", r"$\y$"} <= set(texts(live))


def test_every_row_is_fitted_and_few_are_drawn():
    data, stump = datasets.esl_mixture(100_000, 1), tree.DecisionTreeClassifier(max_depth=2)
    live = figures.explore(stump, data.X, data.y)
    training, test = parts(100_000)
    stump.fit(data.X[training], data.y[training])
    assert live.numbers["test_error"] == approx(1 - stump.score(data.X[test], data.y[test]))
    assert sum(len(each.get_xdata()) for each in live.figure.axes[0].lines) == 1500
    assert "1,500 of 56,250 rows drawn" in texts(live)


def test_a_learning_curve_on_the_mixture_and_on_a_sorted_table():
    live, test = figures.learning_curve(KNN(5)), datasets.esl_mixture(10_000, 1000)
    for N in 20, 1000:
        live.set(N=N)
        data = datasets.esl_mixture(N)
        model = neighbors.KNeighborsClassifier(5).fit(data.X, data.y)
        assert [1 - model.score(part.X, part.y) for part in (data, test)] == reported(live)
        assert sum(len(each.get_xdata()) for each in live.figure.axes[0].lines) == N

    order = np.argsort(G)
    live = figures.learning_curve(Centroid(), X[order], NAMES[order])
    assert live.controls["N"].options == (10, 20, 50, 90)
    assert errors(neighbors.NearestCentroid(), X[order], NAMES[order]) == reported(live)
    live.set(N=20)
    assert live.numbers["test_error"] < 0.45  # the first 20 rows are all of one class


@pytest.mark.parametrize(
    ("learner", "vary", "error", "message"),
    [
        (Vote, {}, TypeError, "must be an object"),
        (Vote(), {"K": [1]}, ValueError, "'K', which Vote lacks. Its settings are k"),
        (make_pipeline(svm.SVC()), {"svc_C": [1]}, ValueError, "settings are svc__C"),
        (Vote(), {"k": 3}, TypeError, "list of values"),
        (Vote(), {"k": "abc"}, TypeError, "list of values"),
        (Vote(), [1, 3], TypeError, "dict of settings"),
        (Vote(), {"k": []}, ValueError, "no values"),
        (Vote(), {"k": range(10**12)}, ValueError, "too many values: give 1 to 500"),
        (Vote(), {"k": [1, 1.0]}, ValueError, "both 1 and 1.0"),
    ],
)
def test_mistakes_are_named(learner, vary, error, message):
    with pytest.raises(error, match=message):
        figures.explore(learner, X, G, vary)

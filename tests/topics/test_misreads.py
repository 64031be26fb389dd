"""Input that could be read wrongly without a word. Each gives the right value, or says why not."""

import inspect

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import beta
from sklearn.datasets import load_diabetes, load_wine
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.metrics import zero_one_loss
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from slt_helpers import (
    bounds,
    datasets,
    descent,
    losses,
    penalized,
    rates,
    selection,
    smoothing,
    tradeoff,
    trees,
    vc,
)
from slt_helpers.classifiers import PlugIn
from slt_helpers.linear import LeastSquares
from slt_helpers.neighbors import KNN

MIXTURE = datasets.esl_mixture().mixture
WINE, GRAPE = load_wine(return_X_y=True)


@pytest.mark.parametrize(
    ("y", "prediction", "sets"),
    [
        ([-1, 1, 1], [False, True, False], "{-1, 1}.*{False, True}"),
        ([1, 2, 2], [False, True, True], "{1, 2}.*{False, True}"),
        ([1, 2, 2], [True, True, True], "{1, 2}.*{True}"),
        ([0, 1, 2], [False, True, True], "{0, 1, 2}.*{False, True}"),
        ([-1.0, 1.0, 1.0], [0, 1, 0], "{-1, 1}.*{0, 1}"),
        ([1, 2, 2], [0, 1, 0], "{1, 2}.*{0, 1}"),
        ([3, 8] * 5, [1] * 10, "{3, 8}.*{1}"),
        ([0, 1, 1], [-1, 1, 1], "{0, 1}.*{-1, 1}"),
        ([0, 1, 1], [1, 2, 2], "{0, 1}.*{1, 2}"),
        ([1, 2, 3], [0, 1, 2], "{1, 2, 3}.*{0, 1, 2}"),
        (["no", "yes"], [0, 1], "{'no', 'yes'}.*{0, 1}"),
        (["no", "yes"], ["No", "Yes"], "{'no', 'yes'}.*{'No', 'Yes'}"),
    ],
)
def test_two_ways_of_writing_the_classes_are_both_named(y, prediction, sets):
    for loss in losses.error_rate, losses.zero_one:
        with pytest.raises(ValueError, match=sets.replace("{", r"\{")):
            loss(y, prediction)


@pytest.mark.parametrize(
    ("y", "prediction", "rate"),
    [
        ([0, 0], [True, False], 0.5),
        ([0, 0], [1, 1], 1),
        ([2], [0], 1),
        ([1, 2, 2], [1, 0, 1], 2 / 3),
        ([1, 2] * 9, 0, 1),
        ([0, 1, 2], [0, 1, 1], 1 / 3),
        ([1, 2, 3], [1, 2, 4], 1 / 3),
        ([-1, 1, 1], [-1, 0, 1], 1 / 3),
        ([-1, 1], 1, 0.5),
        (["0", "1"], [0, 0], 0.5),
        (["a", "b", "c"], pd.Series(["a", "d", "c"], dtype="category"), 1 / 3),
        (["a", "b"], "b", 0.5),
        ([10**17, 10**17 + 1], [10**17] * 2, 0.5),
    ],
)
def test_a_sample_that_lacks_a_class_is_no_mistake(y, prediction, rate):
    assert losses.error_rate(y, prediction) == approx(rate)


@given(st.integers(0, 10**6), st.integers(2, 6))
def test_the_error_rate_does_not_depend_on_the_names_of_the_classes(seed, K):
    y, said = np.random.default_rng(seed).integers(K, size=(2, 80))
    for names in np.arange(K), 7 - 3.0 * np.arange(K), np.array(list("uvwxyz")):
        assert losses.error_rate(names[y], names[said]) == approx(zero_one_loss(y, said))


def test_indicator_columns_do_not_count_as_points():
    with pytest.raises(ValueError, match="argmax"):
        losses.error_rate(np.eye(3)[GRAPE], np.eye(3)[GRAPE[::-1]])


@pytest.mark.parametrize("learner", [LogisticRegression(), SVC(), RidgeClassifier()])
def test_the_risk_of_a_score_needs_its_threshold(book, learner):
    model = learner.fit(book.X, book.y)
    for score in model.decision_function, lambda X: model.decision_function(X):
        with pytest.raises(ValueError, match=r"a score.*threshold=0,"):
            MIXTURE.risk(score)
    assert MIXTURE.risk(model.decision_function, 0) == MIXTURE.risk(model.predict)


def test_the_risk_of_a_fit_to_other_labels(book):
    def fit(learner, names):
        return learner.fit(book.X, np.array(names)[book.y]).predict

    right = MIXTURE.linear_risk(LeastSquares().fit(book.X, book.y).coefficients)
    for learner, names, threshold in [
        (PlugIn(LeastSquares()), [1, 2], 1.5),
        (PlugIn(LeastSquares()), [3, 8], 5.5),
        (PlugIn(LeastSquares()), [-1, 0], -0.5),
        (LeastSquares(), [1, 2], 1.5),
        (LeastSquares(), [-1, 1], 0),
    ]:
        with pytest.raises(ValueError, match=f"classes are 0 and 1.*threshold={threshold},"):
            MIXTURE.risk(fit(learner, names))
        assert MIXTURE.risk(fit(learner, names), threshold) == approx(right, abs=5e-4)
    assert MIXTURE.risk(fit(PlugIn(LeastSquares()), [-1, 1])) == approx(right, abs=5e-4)
    with pytest.raises(ValueError, match=r"'blue', 'orange'.*classes are 0 and 1"):
        MIXTURE.risk(fit(PlugIn(LeastSquares()), ["blue", "orange"]))
    assert MIXTURE.risk(fit(LeastSquares(), [1, 2]), threshold=0.5) == approx(0.5, abs=0.01)


@pytest.mark.parametrize("P", [30, 200, 300])
def test_a_wild_fit_to_zeros_and_ones_is_not_taken_for_a_score(book, P):
    slopes, _ = penalized.ridge_path(
        descent.fourier_features(book.X, P, length=1, seed=0), book.y, 0
    )

    def fit(X):
        return descent.fourier_features(X, P, length=1, seed=0) @ slopes

    assert MIXTURE.risk(fit) == MIXTURE.risk(fit, 0.5)


def test_values_that_only_look_like_a_score_are_refused(book):
    with pytest.raises(ValueError, match="threshold=0,"):
        MIXTURE.linear_risk(penalized.Logistic().fit(book.X, book.y).coefficients)
    with pytest.raises(ValueError, match="threshold=0,"):
        MIXTURE.risk(LinearRegression().fit(book.X, 2 * book.y - 1).predict)


def test_a_poor_fit_to_zeros_and_ones_keeps_its_risk():
    data = MIXTURE.sample(20, seed=4)
    model = LeastSquares().fit(data.X, data.y)
    assert MIXTURE.risk(model.predict) == approx(
        MIXTURE.linear_risk(model.coefficients, 0.5), abs=5e-4
    )


def test_the_largest_fit_to_the_indicators_wins():
    fold = PredefinedSplit(selection.assign_folds(178, 10))
    wrong = cross_val_predict(RidgeClassifier(1e-9), WINE, GRAPE, cv=fold) != GRAPE
    assert wrong.mean() == approx(0.011, abs=5e-4)
    for learner, y in [
        (LeastSquares(), np.eye(3)[GRAPE]),
        (LeastSquares(), pd.get_dummies(GRAPE)),
        (PlugIn(LeastSquares()), np.array(list("abc"))[GRAPE]),
    ]:
        assert list(selection.cross_validate(learner, WINE, y)) == list(wrong)
        assert selection.choose({1: learner}, WINE, y).scores == {1: wrong.mean()}


@pytest.mark.parametrize("y", [GRAPE, 2 * (GRAPE == 1) - 1, np.array(list("abc"))[GRAPE]])
@pytest.mark.parametrize("method", [selection.cross_validate, selection.hold_out])
def test_the_advice_for_averaged_labels_leads_to_the_right_answer(method, y):
    with pytest.raises(ValueError, match=r"classifiers\.PlugIn"):
        method(KNN(5), WINE, y)
    ours, theirs = (method(m, WINE, y) for m in (PlugIn(KNN(5)), KNeighborsClassifier(5)))
    if method is selection.hold_out:
        ours, theirs = ours[0], theirs[0]
    assert list(ours) == list(theirs)


def test_a_learner_that_answers_in_other_labels_is_refused(book):
    class Shifted(KNeighborsClassifier):
        def predict(self, X):
            return super().predict(X) + 1.0

    with pytest.raises(ValueError, match=r"\{0, 1\}.*predicts \{1, 2\}"):
        selection.cross_validate(Shifted(), book.X, book.y)


@pytest.mark.filterwarnings("ignore:The number of unique classes")
@pytest.mark.parametrize("learner", [KNN(1), KNeighborsClassifier(1)])
def test_a_regression_on_whole_numbers_is_not_scored_as_classes(learner):
    X, y = load_diabetes(return_X_y=True)
    for call in (
        lambda: selection.cross_validate(learner, X, y),
        lambda: selection.hold_out(learner, X, y.astype(int)),
        lambda: selection.choose({1: learner}, X, y),
    ):
        with pytest.raises(ValueError, match=r'214 different values.*loss="squared"'):
            call()
    assert selection.cross_validate(learner, X, y, loss="zero_one").mean() > 0.98


def test_many_real_classes_are_scored_as_classes():
    y = np.arange(300) % 30
    assert selection.cross_validate(KNN(1), y + np.sin(range(300)) / 9, y).mean() == 0
    noise = np.random.default_rng(0).random((300, 1))
    assert selection.cross_validate(KNeighborsClassifier(1), noise, y).mean() > 0.9


# For each argument that takes an array, two values that every function accepts.
PAIRS = dict.fromkeys(["delta", "rate", "q", "r", "width", "deviation", "variance"], (0.1, 0.2))
PAIRS |= dict.fromkeys(["errors", "d", "y", "prediction", "divergence", "excess"], (1, 2))
PAIRS |= dict.fromkeys(["second_moment", "ceiling", "ridge", "noise_variance", "models"], (1, 2))
PAIRS |= dict.fromkeys(["features_per_input", "samples_per_input"], (1, 2))
PAIRS |= dict.fromkeys(["only_a", "only_b"], (1, 2))
PAIRS |= {"n": (10, 20), "log_prior": (-1, -2)}
ENTRY_BY_ENTRY = [
    *(
        getattr(bounds, name)
        for name in bounds.__all__
        if "coverage" not in name
        and name not in ("from_losses", "failure_while_peeking", "compare", "Comparison")
        and name not in ("round_up", "summed")
    ),
    *(losses.squared, losses.absolute, losses.zero_one, losses.error_rate),
    *(vc.gap_bound, rates.slope, descent.random_features_risk),
]


@pytest.mark.parametrize("function", ENTRY_BY_ENTRY, ids=lambda function: function.__name__)
def test_any_one_series_in_another_order_is_refused(function):
    parameters = inspect.signature(function).parameters
    series = {name: pd.Series(PAIRS[name], ["a", "b"]) for name in parameters if name in PAIRS}
    fixed = {"bound": bounds.chernoff} if "bound" in parameters else {}
    plain = function(**{name: values.to_numpy() for name, values in series.items()}, **fixed)
    assert np.array_equal(function(**series, **fixed), plain) and len(series) > 1
    for name in series:
        with pytest.raises(ValueError, match="same index in different orders"):
            function(**series | {name: series[name][::-1]}, **fixed)


@pytest.mark.parametrize(
    "call",
    [
        lambda table, row: tradeoff.from_fits(table, row),
        lambda table, row: tradeoff.from_weights(table, row, [0, 0], 1),
        lambda table, row: tradeoff.from_weights(table.T, [0, 0], row, 1),
        lambda table, row: losses.squared(table, table[row.index]),
        lambda table, row: losses.bayes_decision(table, table.T.loc[row.index]),
        lambda table, row: losses.bayes_decision(table.iloc[0], table.T.loc[row.index]),
        lambda table, row: losses.risk(table.T / 2, row),
        lambda table, row: smoothing.kernel_density(table[row.index], table, 1),
        lambda table, row: bounds.winners_coverage(row + 1, 9, 0.5, table.iloc[0]),
        lambda table, row: vc.uniform_gap(table.iloc[0], row, [0], [0.5]),
        lambda table, row: MIXTURE.box_risk(table.T, table.T + 1, row),
        lambda table, row: penalized.ridge_path(table.T, row, 1),
        lambda table, row: trees.Tree([(0, 0)], 1).fit(table.T, row),
        lambda table, row: PlugIn(KNN(1)).fit(table.T, row),
        lambda table, row: PlugIn(KNN(1)).fit(table.T, [0, 1]).score(table.T, row),
        lambda table, row: KNN(1).fit(table.T, [0, 1]).score(table.T, row),
        lambda table, row: selection.cross_validate(KNN(1), table.T, row, folds=2),
    ],
)
def test_labels_in_another_order_are_refused_wherever_they_are_paired(call):
    table, row = pd.DataFrame({"a": [0.2, 0.6], "b": [0.8, 0.4]}), pd.Series({"a": 0, "b": 1})
    call(table, row)
    with pytest.raises(ValueError, match="different orders"):
        call(table, row[::-1])


@given(st.integers(1, 10**7), st.floats(0, 1))
def test_a_count_worked_out_from_an_accuracy_is_that_count(n, share):
    errors = round(share * n)
    nearly = (1 - (n - errors) / n) * n
    for bound in bounds.clopper_pearson, bounds.confidence_sequence, bounds.invalid_strict_tail:
        assert bound(nearly, n) == bound(errors, n)
    assert bounds.binomial_tail(nearly, n, 0.3) == bounds.binomial_tail(errors, n, 0.3)


def test_rounding_is_forgiven_in_every_count_and_range_but_a_rate_is_not():
    assert bounds.clopper_pearson((1 - 0.93) * 100, 100) == approx(beta.isf(0.05, 8, 93))
    assert bounds.chernoff(7, 0.07 * 100) == bounds.chernoff(0.07 * 100, 7) == 1
    assert bounds.hoeffding(0.3 - 0.1 - 0.2, 50) == bounds.hoeffding(0, 50)
    assert trees.log_prior(0.07 * 100, 4) == trees.log_prior(7, 4)
    assert bounds.kl(0.5, (0.1 + 0.2) / 0.3) == np.inf
    ends = bounds.from_losses(bounds.clopper_pearson, [0.3 - 0.2, 0.1 + 0.2], loss_range=(0.1, 0.3))
    assert ends == approx(0.1 + 0.2 * np.sqrt(0.95))
    for rate in 0.07, 1e-6, 6.9999:
        with pytest.raises(ValueError, match="whole number"):
            bounds.clopper_pearson(rate, 100)


@pytest.mark.parametrize("basis", ["radial", "sigmoid", "cosine", "spline"])
def test_inputs_away_from_the_basis_need_a_span(basis):
    x = np.linspace(0, 8, 50)
    with pytest.raises(ValueError, match=r"from 0 to 8.*span="):
        smoothing.expand(x, basis, 8)
    with pytest.raises(ValueError, match="from -1 to 1"):
        smoothing.expand(x / 4 - 1, basis, 8)
    assert smoothing.expand(x, basis, 8, span=(0, 8)) == approx(smoothing.expand(x / 8, basis, 8))
    with pytest.raises(ValueError, match=r"from -0.1 to 0.1"):
        smoothing.expand(x / 40 - 0.1, basis, 8)
    beyond = smoothing.expand(x, basis, 8, span=(0, 1))
    assert beyond[[-1]] == approx(smoothing.expand([8], basis, 8))
    assert smoothing.expand(np.linspace(-0.5, 1.5, 41), basis, 8).shape == (41, 8)
    with pytest.raises(ValueError, match="low < high"):
        smoothing.expand(x, basis, 8, span=(8, 0))


def test_rows_dropped_from_X_and_y_apart_are_refused_and_a_lag_is_not():
    x = pd.Series(np.arange(9.0))
    with pytest.raises(ValueError, match="lost different rows"):
        KNN(1).fit(x.drop(2), x.drop(6))
    KNN(1).fit(x[:-1], x[1:]).fit(x.drop(2), x.drop(2).reset_index(drop=True))


def test_the_losses_in_place_of_their_sum(book):
    held = selection.hold_out(LeastSquares(), book.X, book.y)
    for each in held[0], held[0][:, np.newaxis]:
        with pytest.raises(ValueError, match="50 losses themselves"):
            bounds.clopper_pearson(each, 50)
    assert bounds.clopper_pearson(bounds.summed(held[0]), 50).shape == (50,)
    with pytest.raises(ValueError, match="pass the losses alone"):
        bounds.from_losses(bounds.clopper_pearson, held)


@pytest.mark.parametrize(
    "call",
    [
        bounds.hoeffding,
        bounds.chernoff,
        bounds.bernstein,
        bounds.explicit_bernstein,
        bounds.empirical_bernstein,
        bounds.invalid_wald,
        lambda errors, n: bounds.interval(bounds.chernoff, errors, n),
        lambda errors, n: bounds.union(bounds.hoeffding, errors, n, models=3),
        lambda errors, n: bounds.occam(bounds.chernoff, errors, n, log_prior=-3),
        lambda errors, n: bounds.pac_bayes(errors, n, divergence=2),
        lambda errors, n: bounds.chernoff_tail(errors, n, 0.001),
    ],
)
def test_a_rate_in_place_of_a_sum(call):
    for rate in 0.3, [0, 0.3, 1]:
        with pytest.raises(ValueError, match=r"looks like a rate.*pass 300.*summed\(0.3\)"):
            call(rate, 1000)
    along_a_curve = np.asarray(call([0.3, 2], 1000))[..., 0]
    assert np.asarray(call(bounds.summed(0.3), 1000)) == approx(along_a_curve)


def test_a_small_sum_that_is_known_to_be_one():
    exact = 0.0003 + np.sqrt(np.log(20) / 2000)
    for bound in bounds.hoeffding, lambda *given, **named: bounds.hoeffding(*given, **named):
        found = bounds.from_losses(bound, np.full(1000, 0.0003))
        assert found == approx(exact) and isinstance(found, float)
    assert bounds.interval(bounds.hoeffding, 999.7, 1000)[0] < 0.97
    assert bounds.sample_size(bounds.hoeffding, 0.1, 0.001) == 150


@given(st.floats(1e-12, 1), st.integers(0, 6))
def test_a_rounded_bound_is_still_a_bound(bound, decimals):
    rounded = bounds.round_up(bound, decimals)
    assert rounded > 0 and bound * (1 - 1e-14) <= rounded < bound + 10.0**-decimals
    assert bounds.round_up(rounded, decimals) == rounded


def test_collinear_columns_in_float32_are_still_collinear():
    x, y = np.random.default_rng(0).normal(size=(2, 80))
    exact = np.column_stack([x + 20, 1.8 * (x + 20) + 32, x**2])
    right = LeastSquares().fit(exact, y)
    for X in exact.astype(np.float32), pd.DataFrame(exact).astype({0: "float32"}):
        found = LeastSquares().fit(X, y)
        assert found.rank == 3 and found.coefficients == approx(right.coefficients, abs=1e-4)


def test_ridge_does_not_lose_a_column_beside_a_huge_one():
    X = np.random.default_rng(0).normal(size=(80, 2))
    assert penalized.Ridge(1e-6).fit(X * [1e9, 1], X[:, 1]).coefficients[2] == approx(1, abs=1e-4)
    with pytest.raises(ValueError, match=r"column 0.*column 1.*standardise"):
        penalized.Ridge(1e-6).fit(X * [1e16, 1], X[:, 1])


def test_a_missing_input_is_named_by_its_row_in_the_whole_table(book):
    book.X[150, 1] = np.nan
    for learner in KNN(3), PlugIn(KNN(3)):
        with pytest.raises(ValueError, match=r"X\[150, 1\] is NaN"):
            selection.cross_validate(learner, book.X, book.y)


def test_a_fit_that_returns_a_twin_and_a_column_of_responses():
    class Mean:
        def __init__(self, mean=0):
            self.mean = mean

        def fit(self, X, y):
            return Mean(y.mean())

        def predict(self, X):
            return np.full(len(X), self.mean)

    found = selection.cross_validate(
        Mean(), [0, 0, 0], [[1], [2], [6]], folds=3, loss=losses.absolute
    )
    assert list(found) == [3, 1.5, 4.5]

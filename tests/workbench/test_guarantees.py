"""Certificates with groups, time, rare classes and costs, and comparisons of them."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from slt_helpers import bounds, datasets, figures, selection

from ..oracles.selection import kl_bound
from .tables import patients, series
from .test_explore import texts


def certify(learner, *table, **options):
    return selection.certify({"mine": learner}, *table, **options)


class Sign:
    def __init__(self, column=0):
        self.column = column

    def fit(self, X, y):
        pass

    def predict(self, X):
        return (X[:, self.column] > 0).astype(int)


def test_with_groups_each_group_is_one_loss():
    X, y, patient = patients(120, np.random.default_rng(0).geometric(0.1, 120))
    found = certify(KNeighborsClassifier(1), X, y, groups=patient, delta=0.1)
    test = pd.DataFrame({"y": y, "patient": patient, "wrong": found.model.predict(X) != y})
    test = test[found.test]
    rates = test.groupby("patient")["wrong"].mean()
    assert found.losses == approx(rates.to_numpy()) and len(rates) == 30
    assert 0.5 < found.bound == approx(kl_bound(rates.mean(), 30, 0.1))
    for label, rows in test.groupby("y"):
        rates = rows.groupby("patient")["wrong"].mean()
        assert found.by_class[label] == approx(kl_bound(rates.mean(), len(rates), 0.05))
    assert re.search("from 30 groups.*in a new group.*groups are independent", repr(found))


@pytest.mark.slow
def test_with_very_unequal_groups_it_covers_and_counting_rows_does_not():
    """One group in ten has 200 rows, and the others have 1 to 3. Most have no error or no hit."""
    rng, delta, runs = np.random.default_rng(0), 0.1, 400
    risk = 0.1 * 0.2 + 0.9 * 0.35
    misses = []
    for _ in range(runs):
        large = rng.random(120) < 0.1
        group = np.repeat(np.arange(120), np.where(large, 200, rng.integers(1, 4, 120)))
        chance = rng.beta(np.where(large, 0.2, 0.35) / 5, np.where(large, 0.8, 0.65) / 5)
        X = rng.normal(size=(len(group), 1))
        y = (X[:, 0] > 0) ^ (rng.random(len(group)) < chance[group])
        found = certify(Sign(), X, y, delta, groups=group)
        by_rows = bounds.clopper_pearson(found.errors, found.n, delta)
        misses.append([found.bound < risk, by_rows < risk])
    by_groups, by_rows = np.mean(misses, axis=0)
    assert 0 < by_groups <= delta and by_rows > 3 * delta


def test_groups_get_chernoffs_bound_even_if_each_happens_to_be_all_right_or_all_wrong():
    group = np.repeat(np.arange(80), 3)
    found = certify(Sign(), np.ones(240), (group % 5 > 0) * 1, groups=group, independent=True)
    assert set(found.losses) == {0, 1}
    assert found.bound == approx(kl_bound(found.losses.mean(), 20, 0.05))


def test_with_groups_the_commonest_class_is_that_of_the_most_groups():
    group = np.repeat(np.arange(100), np.where(np.arange(100) % 10 == 0, 81, 1))
    y = np.where(group % 10 == 0, "large", "small")
    always_small = DummyClassifier(strategy="constant", constant="small")
    words = repr(certify(always_small, np.zeros(len(y)), y, groups=group, independent=True))
    assert "commonest class, 'small'" in words and "no better than guessing" in words


def test_small_costs_allow_for_a_class_that_was_not_seen():
    X = np.random.default_rng(0).normal(size=(200, 1))
    found = certify(Sign(), X, (X[:, 0] > 0).astype(int), costs={(0, 1): 0.1, (1, 0): 0.1})
    assert found.bound == approx(1 - 0.05 ** (1 / 50))


def test_test_rows_that_were_not_picked_at_random_are_refused():
    data = datasets.esl_mixture(400, 1)
    assert certify(Sign(), data.X, data.y, test=np.arange(400) >= 300).n == 100
    for test in data.X[:, 1] > 1, (data.y == 1) & (np.arange(400) < 200):
        with pytest.raises(ValueError, match="do not look like a random"):
            certify(Sign(), data.X, data.y, test=test)


def test_with_time_nothing_is_promised():
    X, y, day = series()
    found = certify(KNeighborsClassifier(1), X, y, time=day)
    model = KNeighborsClassifier(1).fit(X[:1200], y[:1200])
    assert found.errors == np.sum(model.predict(X[1200:]) != y[1200:]) > 40
    assert found.bound == 1 and found.by_class == {False: 1, True: 1}
    assert "Nothing is guaranteed" in repr(found) and "confidence" not in repr(found)
    with pytest.raises(ValueError, match="run in time"):
        bounds.compare(found, found)
    live = figures.explore(KNeighborsClassifier(1), X, y, time=day)
    assert np.isnan(live.numbers["test_high"]) and "interval" not in " ".join(texts(live))


def test_a_figures_interval_is_for_groups():
    X, y, patient = patients()
    numbers = figures.explore(KNeighborsClassifier(1), X, y, groups=patient).numbers
    assert numbers["test_high"] == approx(kl_bound(numbers["test_error"], 38, 0.025))


def test_a_small_bound_is_not_written_as_zero():
    X = np.random.default_rng(0).normal(size=(60_000, 3))
    assert "95% interval 0.000 to 0.001" in texts(figures.explore(Sign(), X, X[:, 0] > 0))


@pytest.fixture(scope="module")
def fraud():
    rng = np.random.default_rng(0)
    y = np.where(rng.random(5000) < 0.02, "fraud", "ok")
    return rng.normal(size=(5000, 2)) + 1.5 * (y == "fraud")[:, np.newaxis], y


def test_a_rare_class_that_is_missed_is_named_and_bounded(fraud):
    X, y = fraud
    found = certify(DummyClassifier(), X, y)
    cases = np.sum(y[found.test] == "fraud")
    assert found.by_class == approx({"fraud": 1, "ok": stats.beta.isf(0.025, 1, 1250 - cases)})
    assert f"commonest class, 'ok', has an error rate of {cases / 1250:.1%}" in repr(found)
    assert "no better than guessing" in repr(found)
    assert f"'fraud' (wrong on {cases} of {cases})" in repr(found)


def test_a_good_model_gets_no_such_words():
    birds = datasets.penguins().dropna()
    words = repr(certify(KNeighborsClassifier(), birds.iloc[:, 2:4], birds["species"]))
    assert "commonest class, 'Adelie'" in words and not re.search("misses|better", words)


def test_costs_choose_another_winner_and_bound_its_cost(fraud):
    X, y = fraud
    candidates = {
        "plain": LogisticRegression(),
        "wary": LogisticRegression(class_weight="balanced"),
    }
    costs = {("fraud", "ok"): 50}
    assert selection.certify(candidates, X, y).name == "plain"
    found = selection.certify(candidates, X, y, costs=costs)
    said, truth = found.model.predict(X[found.test]), y[found.test]
    cost = (said != truth) * np.where(truth == "fraud", 50, 1)
    assert found.name == "wary" and found.errors == np.sum(said != truth)
    assert found.bound == approx(50 * kl_bound(cost.mean() / 50, 1250, 0.05))
    printed = float(re.search(r"expected cost a row is at most ([\d.]+)", repr(found))[1])
    assert 0 <= printed - found.bound < 0.001
    choice = selection.choose(candidates, X[~found.test], y[~found.test], costs=costs)
    assert choice.scores == approx(found.scores)


@pytest.mark.parametrize(
    ("costs", "message"),
    [
        ({("Fraud", "ok"): 5}, "names 'Fraud', but y has"),
        ({"fraud": 5}, "each key must be"),
        ({("fraud", "ok"): -5}, "at least 0"),
        ({("fraud", "ok"): 0, ("ok", "fraud"): 0}, "all 0"),
        ([[0, 5], [1, 0]], "must be a dict"),
    ],
)
def test_mistakes_in_the_costs_are_named(fraud, costs, message):
    with pytest.raises((ValueError, TypeError), match=message):
        certify(DummyClassifier(), *fraud, costs=costs)


def test_certificates_that_answer_different_questions_are_not_compared():
    birds = datasets.penguins().dropna()
    X, y, learner = birds.iloc[:, 2:6], birds["species"], KNeighborsClassifier()
    first = certify(learner, X, y)
    assert bounds.compare(first, certify(learner, X.to_numpy()[:, :2], y.to_numpy())).n == 83

    by_mass = birds.sort_values("body_mass_g")
    block = (y != y.shift()).cumsum()
    within_classes = X.assign(block=block).sort_values(["block", "body_mass_g"]).to_numpy()[:, :4]
    for other, message in [
        (certify(learner, by_mass.iloc[:, 2:6], by_mass["species"]), "sorted"),
        (certify(learner, within_classes, y.to_numpy()), "different orders"),
        (certify(learner, X, birds["sex"]), "different labels"),
        (certify(learner, X, y, costs={("Adelie", "Gentoo"): 3}), "different costs"),
        (certify(learner, X, y, groups=range(333)), "different groups"),
    ]:
        with pytest.raises(ValueError, match=message):
            bounds.compare(first, other)
    a, b = (
        certify(LinearRegression(), X.iloc[:, :3], X.iloc[:, 3], tolerance=t) for t in (50, 500)
    )
    with pytest.raises(ValueError, match="tolerance = 50 and 500"):
        bounds.compare(a, b)


def test_groups_are_compared_as_groups():
    X, _, patient = patients(400, 5)
    y = (X["a"] > 0).astype(int)
    a, b = (certify(Sign(column), X, y, groups=patient) for column in (0, 1))
    found, worse = bounds.compare(a, b), b.losses.mean()
    assert found.low == approx(-kl_bound(worse, 100, 0.0125))
    assert found.high == approx(kl_bound(0, 100, 0.0125) - 1 + kl_bound(1 - worse, 100, 0.0125))
    assert "over 100 test groups" in repr(found) and "A has the lower" in repr(found)
    assert bounds.compare(a, b, found.p_value).high == approx(0, abs=1e-6)
    assert bounds.compare(a, a).p_value == 1 and "cannot tell" in repr(bounds.compare(a, a))

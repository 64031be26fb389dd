"""Every function splits in one way, and no figure meets the rows that `certify` tests on."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.datasets import load_iris
from sklearn.model_selection import TimeSeriesSplit
from sklearn.neighbors import KNeighborsClassifier

from slt_helpers import figures, selection

from .tables import Witness, meetings, tagged

X, Y = tagged(240)
RNG = np.random.default_rng(1)
GROUPS = RNG.integers(60, size=240)
TIME = RNG.integers(100, size=240)
TWO = {1: Witness(1), 2: Witness(2)}
CALLS = {
    "hold_out": lambda **split: selection.hold_out(Witness(), X, Y, **split),
    "cross_validate": lambda **split: selection.cross_validate(Witness(), X, Y, **split),
    "choose": lambda **split: selection.choose(TWO, X, Y, **split),
    "certify": lambda **split: selection.certify(dict(TWO, more=Witness()), X, Y, **split),
    "explore": lambda **split: figures.explore(Witness(), X, Y, {"k": [1, 2]}, **split),
    "learning_curve": lambda **split: figures.learning_curve(Witness(), X, Y, **split),
}


def tests_during(name, **split):
    found = meetings(lambda: CALLS[name](**split), X)
    found = [(fit, asked) for fit, asked in found if (fit != asked).any()]  # not training errors
    assert found
    return found


tests_during.__test__ = False


@pytest.mark.parametrize("name", CALLS)
def test_no_group_is_on_both_sides(name):
    for fit, asked in tests_during(name, groups=GROUPS):
        assert not set(GROUPS[fit]) & set(GROUPS[asked])


@pytest.mark.parametrize("name", CALLS)
def test_a_model_learns_only_from_the_past(name):
    for fit, asked in tests_during(name, time=TIME):
        assert TIME[fit].max() < TIME[asked].min()


@pytest.mark.parametrize("name", CALLS)
def test_with_both_the_test_is_on_new_groups_in_later_times(name):
    time = 5 * GROUPS + TIME // 10
    for fit, asked in tests_during(name, groups=GROUPS, time=time):
        assert time[fit].max() < time[asked].min()
        assert not set(GROUPS[fit]) & set(GROUPS[asked])


@pytest.mark.parametrize("split", [{}, {"seed": 3}, {"groups": GROUPS}, {"time": TIME}])
def test_the_test_rows_are_those_of_set_aside_and_no_figure_meets_them(split):
    test = selection.set_aside(240, **split)
    assert (CALLS["certify"](**split).test == test).all()
    ((_, asked),) = tests_during("hold_out", **split)
    assert (asked == test).all()
    by_default = selection.set_aside(240, **{k: v for k, v in split.items() if k != "seed"})
    for name in "explore", "learning_curve":
        for fit, asked in tests_during(name, fraction=0.4, **split):
            assert not ((fit | asked) & (test | by_default)).any()


def test_a_figure_leaves_out_the_users_own_test_rows_and_no_more():
    test = np.arange(240) % 3 == 0
    for fit, asked in tests_during("explore", test=test):
        assert ((fit | asked) == ~test).all()


@pytest.mark.parametrize("seed", [0, 1, 42])
def test_no_split_undoes_the_users_shuffle(seed):
    inputs, y = load_iris(return_X_y=True)
    order = np.random.default_rng(seed).permutation(150)
    _, model = selection.hold_out(KNeighborsClassifier(), inputs[order], y[order], seed=seed)
    assert np.bincount(model._y).min() > 30
    fold = selection.assign_folds(150, 10, seed)
    assert (fold[np.argsort(order)] != np.arange(150) % 10).mean() > 0.7


@given(st.lists(st.integers(0, 30), min_size=20, max_size=80), st.integers(0, 99))
def test_the_test_groups_do_not_depend_on_the_order_of_the_rows(groups, seed):
    groups = np.array([*groups, 31, 32, 33, 34])
    order = np.random.default_rng(seed).permutation(len(groups))
    test = selection.set_aside(len(groups), groups=groups)
    assert (selection.set_aside(len(groups), groups=groups[order]) == test[order]).all()
    assert len(set(groups[test])) == round(len(set(groups)) / 4)


def test_folds_in_time_are_scikit_learns():
    inputs, y = X[:220], Y[:220]
    expected = []
    for past, future in TimeSeriesSplit(10).split(inputs):
        model = KNeighborsClassifier(3).fit(inputs[past], y[past])
        expected += list(model.predict(inputs[future]) != y[future])
    found = selection.cross_validate(KNeighborsClassifier(3), inputs, y, time=range(220))
    assert found.tolist() == expected


def test_times_may_be_written_in_any_usual_way():
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(TIME, "D")
    expected = selection.set_aside(240, time=TIME)
    assert expected.mean() == approx(0.25, abs=0.03)
    for time in dates, dates.date, dates.strftime("%Y-%m-%d"), dates.to_period("D"), list(TIME):
        assert (selection.set_aside(240, time=time) == expected).all()


def test_a_group_counts_once_in_a_hold_out_and_in_a_score():
    rates = pd.Series(Y).groupby(GROUPS).mean()  # The witness always says 0.
    tested = np.unique(GROUPS[selection.set_aside(240, groups=GROUPS)])
    assert CALLS["hold_out"](groups=GROUPS)[0] == approx(rates[tested].to_numpy())
    assert CALLS["choose"](groups=GROUPS).scores[1] == approx(rates.mean())
    assert CALLS["certify"](groups=GROUPS).scores[1] == approx(rates.drop(tested).mean())


@pytest.mark.parametrize(
    ("split", "message"),
    [
        ({"groups": "patient"}, "the column and not its name"),
        ({"groups": GROUPS[1:]}, "one value for each of the 240 rows"),
        ({"groups": np.where(GROUPS == 3, np.nan, GROUPS)}, "groups is missing in"),
        ({"groups": np.zeros(240)}, "1 groups leaves one of the parts empty"),
        ({"time": np.zeros(240)}, "same in every row"),
        ({"time": ["01/02/2020"] * 240}, "'01/02/2020'.*format="),
        ({"groups": np.arange(240) // 4, "time": np.arange(240) % 4}, "only groups=.*only time="),
        ({"groups": GROUPS, "test": np.arange(240) < 60}, "some of the rows of a group"),
        ({"time": TIME, "test": np.arange(240) < 60}, "latest rows"),
        ({"independent": "no"}, "True or False"),
    ],
)
def test_mistakes_are_named(split, message):
    with pytest.raises((ValueError, TypeError), match=message):
        CALLS["certify"](**split)


def test_the_winner_of_choose_is_not_certified_on_the_rows_that_chose_it():
    candidates = {k: KNeighborsClassifier(k) for k in (1, 3, 5)}
    choice = selection.choose(candidates, X, Y)
    for winner in candidates[choice.name], choice.model:
        with pytest.raises(ValueError, match="whole dict of candidates"):
            selection.certify({"best": winner}, X, Y)
    assert selection.certify(candidates, X, Y).n == 60
    test = selection.set_aside(240)
    choice = selection.choose(candidates, X[~test], Y[~test])
    assert selection.certify({"best": candidates[choice.name]}, X, Y).n == 60

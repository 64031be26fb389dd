"""Tables that show their dependence are stopped, and ordinary ones are not."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import datasets as public
from sklearn.dummy import DummyClassifier, DummyRegressor

from slt_helpers import datasets, figures, selection

from .tables import patients, series, survey

GUESS = DummyClassifier()
CALLS = {
    "hold_out": selection.hold_out,
    "cross_validate": selection.cross_validate,
    "choose": lambda learner, *table, **split: selection.choose({1: learner}, *table, **split),
    "certify": lambda learner, *table, **split: selection.certify({1: learner}, *table, **split),
    "explore": figures.explore,
    "learning_curve": figures.learning_curve,
}


def shuffled(X, y):
    order = np.random.default_rng(5).permutation(len(y))
    return pd.DataFrame(X).iloc[order], np.asarray(y)[order]


def repeated(X, y, rows):
    return X[rows], y[rows]


def dependent_tables():
    rng = np.random.default_rng(0)
    X, y, patient = patients()
    noise = pd.DataFrame(rng.normal(size=X.shape)).add_prefix("x")
    yield "an id", (X.assign(patient_id=patient), y), r"groups=table\['patient_id'\]"
    yield "an id, shuffled", shuffled(noise.assign(Subject=patient), y), "'Subject'.*groups="
    yield "an id in the index", shuffled(X.set_index(pd.Index(patient, name="id")), y), "groups="
    names = np.char.add("P", patient.astype(str))
    yield "an id by any name", shuffled(X.assign(who=names), rng.permutation(y)), "'who'.*groups="
    yield "an id in an array", shuffled(np.column_stack([noise, patient]), y), "groups="
    yield "no id", (X, y), "most similar row.*groups="
    yield "only runs of labels", (noise, y), "runs.*groups="
    yield "pairs", patients(500, 2)[:2], "groups="
    yield "long stretches", patients(40, 300)[:2], "groups="
    yield "unequal groups", patients(300, rng.geometric(0.15, 300))[:2], "groups="
    yield "a long table", patients(10_000, 6)[:2], "groups="
    by_class = np.argsort(y, kind="stable")
    yield "sorted by class", (X.iloc[by_class], y[by_class]), "groups="

    yield "few people", patients(10, 40)[:2], "groups="
    X, y, patient = patients(12, 30)
    yield "few people, shuffled", shuffled(X.assign(who=patient), y), "'who'.*groups="
    X, y, patient = patients(60, 5)
    yield "numbered by class", (noise[:300].assign(tree=patient), patient < 40), "'tree'.*groups="
    waves = np.argsort(np.arange(300) % 5, kind="stable")
    yield "waves", (X.iloc[waves].set_axis(patient[waves]), y[waves]), "groups=X.index"
    yield "an index that keeps the order", shuffled(X, y), "sort_index.*groups="
    yield "rounded copies", (np.r_[noise, noise.round(3)], np.tile(noise["x0"] > 0, 2)), "near copy"

    X, y, day = series()
    noise = noise[:1600]
    dates = pd.date_range("2020-01-01", periods=1600)
    yield "a series", (X, y), "time="
    yield "days", (noise.assign(day=day), y), r"time=table\['day'\]"
    yield "dates, shuffled", shuffled(noise.assign(when=dates), y), r"time=table\['when'\]"
    yield "dates as text", (noise.assign(when=dates.strftime("%d/%m/%Y")), y), "time="
    yield "dates in the index", (noise.set_index(dates), y), "time="
    yield "text dates in the index", (noise.set_index(dates.astype(str)), y), "time=X.index"
    flips = (noise["x0"] > 0) ^ (day > 1280)
    yield "a rule that flips", (noise.iloc[:, :3], flips), "changes from the top.*time="
    yield "flips, with years", (noise.iloc[:, :3].assign(year=2010 + day // 200), flips), "time="
    yield "a class that grows", (noise, rng.random(1600) < (day / 1600) ** 3), "time="
    yield "a counter alone", (day[:, np.newaxis], day > 900), "time="
    turning = np.cos(day / 300) * noise["x0"] + np.sin(day / 300) * noise["x1"] > 0
    yield "a rule that turns", (np.column_stack([day / 1600, noise.iloc[:, :2]]), turning), "time="

    for questions in 1, 2, 4, 6, 12:
        X, y = survey(questions=questions)
        yield f"{questions} answers twice", repeated(X, y, np.tile(range(500), 2)), "copies"
    X, y = survey()
    yield "twice, shuffled", shuffled(*repeated(X, y, np.tile(range(500), 2)[:-7])), "copies"
    table = pd.DataFrame(np.tile(X, (2, 1))).add_prefix("q").assign(id=rng.permutation(1000))
    yield "twice, numbered anew", (table, np.tile(y, 2)), "copies"
    data = datasets.esl_mixture(600, 1)
    yield "three times", shuffled(*repeated(data.X, data.y, np.tile(range(600), 3))), "copies"
    yield "in part twice", repeated(data.X, data.y, np.arange(700) % 600), "copies"
    yield "resampled", repeated(data.X, data.y, rng.integers(600, size=600)), "copies"
    rare = np.r_[np.flatnonzero(data.y == 0), rng.choice(np.flatnonzero(data.y)[:15], 200)]
    yield "a class copied", shuffled(*repeated(data.X, data.y, rare)), "copies"
    yield "sparse", (sparse.csr_array(np.tile(data.X, (2, 1))), np.tile(data.y, 2)), "copies"


DEPENDENT = {name: rest for name, *rest in dependent_tables()}


@pytest.mark.filterwarnings("ignore:Column")
@pytest.mark.parametrize("name", DEPENDENT)
def test_a_dependent_table_is_stopped_unless_the_user_vouches_for_it(name):
    table, message = DEPENDENT[name]
    with pytest.raises(ValueError, match=f"(?s){message}.*independent=True"):
        CALLS["certify"](GUESS, *table)
    assert CALLS["certify"](GUESS, *table, independent=True).bound < 1


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("name", ["an id", "a series", "three times"])
def test_every_function_takes_the_same_care(call, name):
    table, message = DEPENDENT[name]
    with pytest.raises(ValueError, match=message):
        CALLS[call](GUESS, *table)
    assert CALLS[call](GUESS, *table, independent=True) is not None


def test_groups_that_are_too_small_are_stopped():
    X, y, patient = patients()
    assert CALLS["certify"](GUESS, X.assign(patient_id=patient), y, groups=patient).n == 500
    with pytest.raises(ValueError, match="groups seem to be related"):
        CALLS["certify"](GUESS, X, y, groups=np.arange(2000) // 2)


def ordinary_tables():
    for load in public.load_iris, public.load_wine, public.load_breast_cancer, public.load_digits:
        yield load(return_X_y=True, as_frame=True)
    birds = datasets.penguins().dropna()
    for label in "species", "sex", "island":
        yield birds.drop(columns=label), birds[label]
    yield birds[["bill_length_mm"]], birds["species"]
    yield birds[["island", "year"]], birds["sex"]


@pytest.mark.parametrize(("X", "y"), list(ordinary_tables()))
def test_public_tables_pass_however_they_are_sorted(X, y):
    first = X.columns[0]
    both = X.assign(label=y)
    for keys in [], ["label"], [first], ["label", first], [X.columns[-1]]:
        order = both.sort_values(keys).index if keys else X.index
        assert len(selection.hold_out(GUESS, X.loc[order], y.loc[order])[0]) == round(len(y) / 4)


@pytest.mark.parametrize("seed", range(4))
def test_generated_tables_in_the_order_of_their_classes_or_categories_pass(seed):
    X, y = public.make_classification(3000, shuffle=False, random_state=seed)
    assert CALLS["certify"](GUESS, X, y).n == 750
    rng = np.random.default_rng(seed)
    people = pd.DataFrame({"age": rng.integers(18, 80, 100), "income": rng.lognormal(size=100)})
    people["region"] = rng.choice(list("ABCDEF"), 100)
    people["sex"] = rng.choice(["f", "m"], 100)
    encoded = pd.get_dummies(people.sort_values(["region", "sex"]))
    assert CALLS["certify"](GUESS, encoded, rng.integers(2, size=100)).n == 25


def test_a_regression_may_be_sorted_by_its_input_or_its_response():
    X, y = public.load_diabetes(return_X_y=True)
    x, wave = datasets.wave(400, 0)
    for inputs, responses, key in (X, y, y), (X, y, X[:, 2]), (x, wave, x), (x, 3 * x, x):
        order = np.argsort(key)
        losses, _ = selection.hold_out(
            DummyRegressor(), inputs[order], responses[order], loss="squared"
        )
        assert len(losses) == round(len(key) / 4)


@given(
    st.integers(0, 10**6),
    st.integers(30, 2000),
    st.integers(1, 12),
    st.sampled_from([0.001, 0.3, 1, 3]),
    st.integers(2, 30),
    st.booleans(),
)
def test_independent_rows_pass(seed, N, p, step, K, by_class):
    """The inputs are correlated, perhaps skewed, and so coarse that different cases may agree."""
    rng = np.random.default_rng(seed)
    y = rng.choice(K, N, p=rng.dirichlet(np.ones(K)))
    X = rng.normal(size=(K, p))[y] + rng.normal(size=(N, 1)) + rng.normal(size=(N, p)) / 2
    X = np.exp(X) if seed % 2 else X
    order = np.argsort(y, kind="stable") if by_class else np.arange(N)
    losses, _ = selection.hold_out(GUESS, np.round(X / step)[order], y[order], loss="zero_one")
    assert len(losses) == round(N / 4)


@pytest.mark.parametrize("rows_a_pattern", [2, 5, 8, 11])
def test_a_large_survey_in_which_every_answer_sheet_recurs_passes(rows_a_pattern):
    X, y = survey(rows_a_pattern * 2 * 5**5, questions=5)
    assert CALLS["certify"](GUESS, X, y).repeated > 0

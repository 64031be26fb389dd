"""The penalised logistic fit, its stability, and the effect of replacing one point."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from slt_helpers import datasets, stability, trees
from slt_helpers.gradients import logistic_gradient, logistic_loss
from slt_helpers.neighbors import KNN
from slt_helpers.penalized import Ridge
from slt_helpers.stability import logistic_fit, replace_one, stability_bound

from ..oracles.stability import bounded, true_risk


def squared(y, fit):
    return (y - fit) ** 2


@pytest.mark.parametrize(("N", "lam"), [(20, 0.001), (300, 0.1)])
def test_the_fit_agrees_with_scikit_learns(N, lam):
    X, digit = datasets.digits()
    X, y = X[:N], 2 * (digit[:N] % 2) - 1
    theirs = LogisticRegression(C=1 / (2 * lam * N), fit_intercept=False, tol=1e-10, max_iter=999)
    assert logistic_fit(X, y, lam) == approx(theirs.fit(X, y).coef_[0], abs=1e-5)


@given(st.integers(0, 10**6), st.integers(1, 9), st.integers(1, 5), st.integers(-12, 3))
def test_the_fit_is_level_and_one_point_moves_it_no_further_than_the_bound(seed, N, p, power):
    rng, lam = np.random.default_rng(seed), 10.0**power
    X, y = (
        rng.standard_normal((N + 1, p)) * 10.0 ** rng.integers(-2, 3, p),
        rng.choice([-1, 1], N + 1),
    )
    w, other = logistic_fit(X[1:], y[1:], lam), logistic_fit(X[:-1], y[:-1], lam)
    G = np.linalg.norm(X, axis=1).max()
    assert logistic_gradient(w, X[1:], y[1:]) + 2 * lam * w == approx(0, abs=1e-7 * G)
    assert G * np.linalg.norm(w - other) <= stability_bound(G, lam, N)


def test_inputs_of_zero_give_weights_of_zero():
    assert list(logistic_fit(np.zeros((3, 2)), [1, 1, -1], 1)) == [0, 0]


def test_the_bound_is_nearly_attained():
    """A huge penalty keeps w near 0, where the loss at x = 3 is nearly linear, with slope 3/2."""
    w, other = (logistic_fit([3] * 10, [1] * 9 + [last], 1000) for last in (1, -1))
    change = logistic_loss(other, [3], [1]) - logistic_loss(w, [3], [1])
    assert change == approx(stability_bound(1.5, 1000, 10), rel=0.01)


@pytest.mark.parametrize(("N", "lam"), [(10, 1), (10, 0.1), (50, 0.3), (50, 0.03)])
def test_the_mean_gap_and_the_mean_risk_on_the_mixture_keep_within_their_bounds(N, lam):
    data = datasets.esl_mixture(150 * N, seed=2)
    samples = list(zip(np.split(bounded(data.X), 150), np.split(2 * data.y - 1, 150), strict=True))
    fits = [logistic_fit(X, y, lam) for X, y in samples]
    risk = np.mean([true_risk(w) for w in fits])
    training = np.mean([logistic_loss(w, *sample) for w, sample in zip(fits, samples, strict=True)])
    top, u = stability_bound(1, lam, N), np.mean(fits, axis=0)
    assert top / 50 < risk - training <= top
    assert risk <= true_risk(u) + lam * u @ u + top


@pytest.mark.parametrize("learner", [Ridge(0.5), KNN(1), trees.Tree([(0, 0.5), (0, 2)], 1)])
def test_the_two_means_are_exactly_equal_over_every_sample_of_a_small_law(learner):
    X, y, found = np.array([0, 1, 3]), np.array([0, 1, 0]), []
    for rows in map(list, product(range(3), repeat=4)):
        old, new = rows[:2], rows[2:]
        found.append(list(replace_one(learner, X[old], y[old], X[new], y[new], squared).values()))
    gap, effect = np.mean(found, axis=0)
    assert gap == approx(effect) and gap > 0.1


def test_the_effect_for_one_neighbour_estimates_its_true_risk():
    data, effects, risks = datasets.esl_mixture(40 * 240, seed=3), [], []
    for X, y in zip(np.split(data.X, 40), np.split(data.y, 40), strict=True):
        both = replace_one(KNN(1), X[:30], y[:30], X[30:], y[30:], squared, points=15)
        effects.append(both["effect"])
        risks.append(np.mean(KNN(1).fit(X[:30], y[:30]).predict(X[30:]) != y[30:]))
        assert both["gap"] == approx(risks[-1])
    assert np.mean(effects) == approx(np.mean(risks), abs=3 * stats.sem(effects))


def test_by_hand_with_a_learner_that_spoils_its_data_and_responses_of_two_types():
    class Mean:
        def fit(self, X, y):
            self.mean = y.mean()
            X[:], y[:] = 0, 0

        def predict(self, X):
            return self.mean + X[:, 0]

    # The fits at the old points are 2 and 3 before, and 2.25 and 3.75 after.
    both = replace_one(Mean(), [1, 2], [0, 2], [0, 0], [0.5, 3.5], squared)
    assert both == approx({"gap": 3.25 - 2.5, "effect": (2.25**2 + 1.75**2) / 2 - 2.5})


def test_text_labels_of_different_lengths_and_a_data_frame():
    X, model = pd.DataFrame({"x": [0, 1, 5]}), KNeighborsClassifier(1)
    both = replace_one(model, X, ["a", "a", "b"], X[:1], ["aa"], np.not_equal, points=1)
    assert both == {"gap": 1, "effect": 1} and not hasattr(model, "classes_")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: logistic_fit([1, 2], [1, -1], 0), "penalty = 0"),
        (lambda: logistic_fit([1, 2], [1, 0], 1), r"-1 and \+1"),
        (lambda: stability_bound(1, [1, 0], 5), "no penalty"),
        (lambda: stability_bound(-1, 1, 5), "G = -1"),
        (lambda: replace_one(KNN, [1], [1], [1], [1], squared), r"write KNN\("),
        (lambda: replace_one(KNN(1), [1, 2], [1, 2], [1], [1], squared), "too few to replace 2"),
        (lambda: replace_one(KNN(1), [1], [1], [1], [1, 2], squared), "y_new has shape"),
        (lambda: replace_one(KNN(1), [1], [1], [[1, 2]], [1], squared), "X_new has shape"),
        (lambda: replace_one(KNN(1), [1], [1], [1], [1], squared, 2), "points = 2"),
        (lambda: replace_one(KNN(1), [1], [1], [1], [1], "squared"), "must be a function"),
        (lambda: replace_one(KNN(1), [1], [1], [1], [1], np.dot), "not their mean"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_the_gap_and_effect_of_each_sample_for_the_average_of_two_responses():
    """By hand: the first sample's fit is 1, and the second's is 3."""
    X = np.zeros((4, 1))
    samples = [(X, np.array([0.0, 2, 4, 6])), (X, np.array([3.0, 3, 1, 3]))]
    gaps, effects = stability._replace_one_in_each(KNN(2), samples, 2, squared, points=1)
    assert gaps == approx([(9 + 25) / 2 - 1, (4 + 0) / 2 - 0])
    assert effects == approx([9 - 1, 1 - 0])

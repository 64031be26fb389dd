import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics

from slt_helpers import losses


def test_losses_against_scikit_learn():
    y, guess = np.random.default_rng(0).integers(4, size=(2, 50), dtype=np.uint8)
    as_floats = y.astype(float), guess.astype(float)
    assert losses.squared(y, guess).mean() == approx(metrics.mean_squared_error(*as_floats))
    assert losses.absolute(y, guess).mean() == approx(metrics.mean_absolute_error(*as_floats))
    assert losses.error_rate(y, guess) == approx(metrics.zero_one_loss(y, guess))
    assert losses.power([5, -8], 1, 0.5).tolist() == [2, 3]


@given(
    st.lists(st.integers(-20, 20), min_size=1, max_size=9),
    st.sampled_from([0.2, 0.5, 1, 1.01, 1.5, 2, 7]),
)
def test_no_constant_beats_the_best(y, q):
    def risk(c):
        return np.mean(np.abs(np.array(y) - c[:, np.newaxis]) ** q, axis=1)

    assert (
        risk(losses.best_constants(y, q)).max() <= risk(np.arange(-2000, 2001) / 100).min() + 1e-9
    )


@pytest.mark.parametrize(
    ("q", "expected"), [(2, [4]), (1, [3, 5]), (0.5, [3, 5]), (1e4, [4]), (1.001, [4])]
)
def test_best_constants_of_a_symmetric_sample(q, expected):
    assert losses.best_constants([7, 1, 2, 3, 5, 6], q) == approx(expected)


def test_bayes_decision():
    assert losses.bayes_decision([[0.2, 0.5, 0.3], [0.4, 0.2, 0.4]]).tolist() == [1, 0]
    eta = np.arange(0.005, 1, 0.01)
    decisions = losses.bayes_decision(np.column_stack([1 - eta, eta]), cost=[[0, 1], [4, 0]])
    assert np.array_equal(decisions, eta > 1 / 5)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: losses.squared([1, 2], [[1], [2]]), r"\(2,\).*\(2, 1\)"),
        (lambda: losses.power(1, 2, q=0), "q = 0"),
        (lambda: losses.error_rate([0, 1], [0.2, 0.9]), "classify"),
        (lambda: losses.error_rate([], []), "empty"),
        (lambda: losses.classify([np.nan]), "NaN"),
        (lambda: losses.bayes_decision([0.3, 0.3]), "summing to 1"),
        (lambda: losses.bayes_decision([0.5, 0.5], np.eye(3)), "2 classes"),
        (lambda: losses.best_constants([], 2), "at least one"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_rounding_does_not_break_a_tie_between_decisions():
    assert losses.bayes_decision([0.6, 0.4], [[0, 2], [3, 0]]) == 0
    assert losses.bayes_decision([0.95, 0.05], [[0, 1], [19, 0]]) == 0


@given(st.integers(0, 10**6), st.integers(2, 4))
def test_risk_is_the_sum_over_points_and_classes_and_bayes_makes_it_least(seed, K):
    rng = np.random.default_rng(seed)
    joint, cost = rng.dirichlet(np.ones(5 * K)).reshape(5, K), rng.random((K, K + 1))
    decision = rng.integers(K + 1, size=5)
    by_hand = sum(joint[i, g] * cost[g, decision[i]] for i, g in np.ndindex(5, K))
    assert losses.risk(joint, decision, cost) == approx(by_hand)
    best = losses.bayes_decision(joint / joint.sum(axis=1, keepdims=True), cost)
    assert losses.risk(joint, best, cost) <= by_hand + 1e-12
    assert losses.risk(joint, joint.argmax(axis=1)) == approx(1 - joint.max(axis=1).sum())
    with pytest.raises(ValueError, match="decision must hold whole numbers from 0"):
        losses.risk(joint, np.full(5, 0.5))
    with pytest.raises(ValueError, match="sum to 1"):
        losses.risk(joint / 2, best)

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.optimize import minimize_scalar
from sklearn.linear_model import Perceptron

from slt_helpers import kernels, margins
from slt_helpers.svm import SVM

from ..oracles.margins import LOSSES, signal_in_noise


@pytest.mark.parametrize("loss", margins.SURROGATES)
def test_each_loss_and_its_best_score_by_search(loss):
    phi, u = LOSSES[loss], np.linspace(-5, 5, 41)
    assert margins.surrogate(loss, u) == approx([phi(each) for each in u])
    for eta in 0.02, 0.3, 0.55, 0.9:
        best = minimize_scalar(lambda f, eta=eta: eta * phi(f) + (1 - eta) * phi(-f))
        assert margins.best_score(loss, eta) == approx(best.x, abs=1e-6)
        assert margins.conditional_risk(loss, best.x, eta) == approx(best.fun)
    assert margins.best_score(loss, 0.5) == 0


def test_the_far_ends():
    assert margins.surrogate("logistic", [-1e4, 700]) == approx([1e4, np.exp(-700)], abs=0)
    assert margins.surrogate("exponential", -1e4) == np.inf
    assert list(margins.conditional_risk("exponential", [1e4, -1e4], [1, 0])) == [0, 0]
    assert list(margins.best_score("logistic", [0, 1])) == [-np.inf, np.inf]


@given(st.floats(-5, 5), st.floats(0, 1))
def test_the_excess_error_is_at_most_the_excess_hinge_risk(score, eta):
    error = (1 - eta if score > 0 else eta) - min(eta, 1 - eta)
    hinge = margins.conditional_risk("hinge", [score, margins.best_score("hinge", eta)], eta)
    assert error <= hinge[0] - hinge[1] + 1e-12


def separable(seed, p, gap):
    X = np.random.default_rng(seed).uniform(-1, 1, (60, p))
    X = X[np.abs(X[:, 0]) > gap]
    return X, np.sign(X[:, 0])


def test_the_perceptron_is_scikit_learns():
    X, y = separable(0, 4, 0.05)
    theirs = Perceptron(fit_intercept=False, shuffle=False, tol=None, max_iter=300).fit(X, y)
    path = margins.perceptron(X, y)
    assert len(path) > 5 and not path[0].any() and path[-1] == approx(theirs.coef_[0])


@given(st.integers(0, 1000), st.integers(1, 8), st.floats(0.02, 0.5))
def test_the_perceptron_keeps_to_its_bound_at_the_best_margin(seed, p, gap):
    X, y = separable(seed, p, gap)
    path, gamma = margins.perceptron(X, y), 1 / SVM(np.inf, intercept=False).fit(X, y).norm
    assert (y * (X @ path[-1]) > 0).all()
    assert len(path) - 1 <= (np.linalg.norm(X, axis=1).max() / gamma) ** 2


def test_perpendicular_points_attain_the_perceptrons_bound_and_the_balls():
    X, y = 3 * np.eye(9), np.resize([1, -1], 9)
    assert len(margins.perceptron(X, y)) - 1 == 9  # ρ = 3 and γ = 1
    assert margins.ball_rademacher(X, B=2, draws=5) == approx(2 * 3 / np.sqrt(9))


def test_the_balls_complexity_against_a_search_over_all_signs_and_many_directions():
    X, angle = np.random.default_rng(0).normal(1, 1, (8, 2)), np.linspace(0, 2 * np.pi, 500)
    scores = X @ (1.5 * np.array([np.cos(angle), np.sin(angle)]))
    exact = (np.array(list(itertools.product([-1, 1], repeat=8))) @ scores).max(axis=1).mean() / 8
    assert margins.ball_rademacher(X, B=1.5, draws=5000) == approx(exact, rel=0.03)
    assert exact < 1.5 * np.linalg.norm(X, axis=1).max() / np.sqrt(8)


def test_the_margin_bound_by_hand():
    u = np.repeat([-1, 0.5, 2, 3], 100)
    rest = np.array([0.6 / 0.25, 0.6 / 0.5, 0.6 / 2.5]) + np.sqrt(np.log(100) / 800)
    expected = approx(rest + np.array([0.25, 0.5, 0.75]))  # a margin of exactly γ counts
    assert margins.margin_bound(u, [0.25, 0.5, 2.5], B=2, rho=3, delta=0.01) == expected
    assert margins.margin_bound(u, [0.25, 0.5, 2.5], B=3, rho=2, log_delta=-np.log(100)) == expected


def test_the_margin_bound_covers_the_true_risk_on_the_mixture(book):
    """For many lines at once, each a unit vector on the features (1, x)/‖(1, x)‖."""
    W = np.random.default_rng(0).standard_normal((30, 3))
    W = np.vstack([W, [-0.7, 0, 1]])
    W /= np.linalg.norm(W, axis=1, keepdims=True)
    risks, gammas = [book.mixture.linear_risk(w, 0) for w in W], np.array([0.05, 0.1, 0.2, 0.4])
    slack = []
    for seed in range(40):
        data = book.mixture.sample(20_000, seed)
        Z = np.column_stack([np.ones(len(data.X)), data.X])
        u = W @ (Z.T * (2 * data.y - 1) / np.linalg.norm(Z, axis=1))
        bounds = [margins.margin_bound(each, gammas, B=1, rho=1, delta=0.05 / 4) for each in u]
        slack.append(np.min(bounds, axis=1) - risks)
    assert 0 < np.min(slack) < 0.15


def test_the_margin_bound_covers_a_kernel_fit_that_memorises_its_sample(book):
    """Here the complexity term is all that keeps the bound above the risk."""
    for seed in range(10):
        data, test = book.mixture.sample(100, seed), book.mixture.sample(2000, 99)
        y, model = 2 * data.y - 1, kernels.KernelRidge(1e-3, bandwidth=0.05)
        u = y * model.fit(data.X, y).predict(data.X) / model.norm
        error, gamma = np.mean((model.predict(test.X) > 0) != test.y), 0.01
        share_and_luck = np.mean(u <= gamma) + np.sqrt(np.log(20) / 200)
        assert share_and_luck < error < margins.margin_bound(u, gamma, B=1, rho=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: margins.surrogate("ramp", 0), "one of hinge, logistic"),
        (lambda: margins.best_score("hinge", 1.2), "eta = 1.2"),
        (lambda: margins.conditional_risk("hinge", [1, 2], [0, 0, 1]), "broadcast"),
        (lambda: margins.perceptron([1, 2], [0, 1]), r"2 \* y - 1"),
        (lambda: margins.perceptron([1, 2], [-1, 1]), "no plane through the origin"),
        (lambda: margins.ball_rademacher(np.ones(10_001), draws=10**6), "the limit is"),
        (lambda: margins.ball_rademacher([1, 2], B=-1), "B = -1"),
        (lambda: margins.margin_bound([1], 0, B=1, rho=1), "gamma = 0"),
        (lambda: margins.margin_bound([], 1, B=1, rho=1), "one number a training point"),
        (lambda: margins.margin_bound([-3], 1, B=2, rho=1), "B or rho is too small"),
        (lambda: margins.margin_bound([1], 1, B=1, rho=1, delta=95), "delta = 95"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_perceptron_stops_at_its_limit_of_mistakes(monkeypatch):
    monkeypatch.setattr(margins, "_MOST_MISTAKES", 50)
    with pytest.raises(ValueError, match="made 50 mistakes"):
        margins.perceptron([1, 2], [-1, 1], passes=1000)


def test_a_margin_equal_to_the_level_is_at_most_it_but_not_below_it():
    u = margins._of_scores(np.array([2.0, 1.0, 0.0, -1.0]), [1, -1, 1, -1])
    assert list(u) == [2, -1, 0, 1]
    assert list(margins._share_at_most(u, [-2, 0, 2])) == [0, 0.5, 1]
    assert list(margins._share_below(u, [-2, 0, 2])) == [0, 0.25, 0.75]


def test_the_vc_bound_adds_sauers_gap_to_the_training_error():
    u = np.repeat([-1, 0, 1], [60, 40, 900])
    gap = np.sqrt(2 * 5 * np.log(np.e * 1000 / 5) / 1000) + np.sqrt(np.log(20) / 2000)
    assert margins._vc_bound(u, p=5) == approx(0.1 + gap)


@pytest.mark.parametrize(("p", "radius"), [(3, 2), (100, 6)])
def test_the_signal_in_noise_against_simulated_points(p, radius):
    training, new = signal_in_noise(p, radius)
    example = margins._SignalInNoise(1000, p)
    levels = np.array([-0.2, 0, 0.3, 0.6])
    shares = [np.mean(new <= level) for level in levels]
    assert example.training_margins(radius) == approx(training)
    assert example.probability_at_most(radius, levels) == approx(shares, abs=0.003)
    lengths = np.linalg.norm(np.c_[example.signal, radius * example.noise], axis=1)
    assert 0.99 < lengths.max() / example.largest_norm(radius) <= 1

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from slt_helpers import datasets, figures, networks

from ..oracles import networks as oracle
from ..oracles.autodiff import differentiate
from ..oracles.datasets import BOOK
from ..oracles.networks import SIGNS, jacobian, score

cases = given(st.integers(1, 6), st.integers(1, 4), st.integers(1, 9), st.integers(0, 99))


def case(P, p, N, seed):
    rng = np.random.default_rng(seed)
    return networks.random_start(P, p, seed), rng.normal(size=(N, p)), rng.choice([-1, 1], N)


def differences(function, theta):
    nudges = 1e-6 * np.eye(theta.size).reshape(-1, *theta.shape)
    return np.array([function(theta + h) - function(theta - h) for h in nudges]) / 2e-6


@cases
def test_the_gradient_against_finite_differences(P, p, N, seed):
    theta, X, y = case(P, p, N, seed)
    assert networks.scores(theta, X) == approx(score(theta, X))
    expected = differences(lambda t: np.log1p(np.exp(-y * score(t, X))).mean(), theta)
    assert networks.gradient(theta, X, y).ravel() == approx(expected, abs=1e-6)
    assert differentiate(oracle.whole_loss(X, y), theta).ravel() == approx(expected, abs=1e-6)


@cases
def test_the_tangent_kernel_and_the_linearisation_against_finite_differences(P, p, N, seed):
    start, X, _ = case(P, p, N, seed)
    features = differences(lambda t: score(t, X), start).T
    assert jacobian(start, X) == approx(features, abs=1e-6)
    assert networks.tangent_kernel(start, X) == approx(features @ features.T, abs=1e-5)
    assert networks.tangent_kernel(start, X[:1], X) == approx(features[:1] @ features.T, abs=1e-5)
    theta = networks.random_start(P, p, seed + 1)
    expected = score(start, X) + features @ (theta - start).ravel()
    assert networks.linearised_scores(theta, X, start) == approx(expected, abs=1e-5)


def test_a_gradient_taken_in_blocks_is_the_same_and_takes_little_memory():
    theta, X, y = case(1000, 1, 2003, 0)
    slopes = -y / (1 + np.exp(y * score(theta, X))) / len(y)
    expected = slopes @ jacobian(theta, X)
    tracemalloc.start()
    found = networks.gradient(theta, X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.ravel() == approx(expected) and peak < 2003 * 1000 * 8 / 5


@pytest.mark.parametrize(("method", "solver"), [("plain", "sgd"), ("adam", "adam")])
def test_training_against_scikit_learn(method, solver):
    """With one unit, the two write a network alike. Its output's intercept is held at 0."""
    start = np.array([[0.3, 1.0, 0.2, 0.7]])
    options = {"momentum": 0, "alpha": 0, "learning_rate_init": 0.05, "shuffle": False}
    theirs = MLPClassifier((1,), solver=solver, epsilon=1e-12, max_iter=1, **options)
    with pytest.warns(ConvergenceWarning):
        theirs.fit(BOOK.X, BOOK.y)
    del theirs._optimizer
    theirs.coefs_ = [start[:, :2].T.copy(), start[:, 3:].copy()]
    theirs.intercepts_ = [start[:, 2].copy(), np.zeros(1)]
    for _ in range(20):
        theirs.partial_fit(BOOK.X, BOOK.y)
        theirs.intercepts_[1][:] = 0
    expected = np.r_[theirs.coefs_[0][:, 0], theirs.intercepts_[0], theirs.coefs_[1][0]]
    assert networks.train(start, BOOK.X, SIGNS, 0.05, 20, method)[0] == approx(expected, rel=1e-4)


def test_training_in_batches_against_automatic_differentiation():
    start, X, y = case(5, 3, 300, 0)
    expected = oracle.adam(oracle.batch_loss(X, y, seed=2), start, 0.05, 30)[-1]
    assert networks.train(start, X, y, steps=30, seed=2) == approx(expected)


def test_the_distances_from_the_linearisation():
    start, theta, beta = oracle.lazy(4)
    linear_theta = start + beta.reshape(start.shape)
    found = networks._distances_from_linearisation(start, theta, linear_theta, BOOK.X)
    assert found == approx(tuple(oracle.linearisation(4)[0].values()))


def test_a_zigzag_reaches_the_interpolation_bound():
    x = np.linspace(0, 1, 101)
    knots = np.linspace(0, 1, 6)
    zigzag = 3 * np.abs(x[:, np.newaxis] - knots).min(axis=1)  # 3-Lipschitz, and 0 at each knot
    errors = networks.scores(networks.interpolant(knots, np.zeros(6)), x) - zigzag
    assert np.abs(errors).max() == approx(networks._interpolation_bound(3, pieces=5))


def test_a_batch_has_the_whole_gradient_as_its_mean():
    start, X, y = case(3, 2, 7, 1)
    moves = [start - networks.train(start, X, y, 1, 1, "plain", 2, seed) for seed in range(400)]
    whole, error = networks.gradient(start, X, y), np.std(moves, axis=0) / 20
    assert (np.abs(np.mean(moves, axis=0) - whole) <= 4 * error).all() and error.max() > 1e-3


def test_the_linearisation_is_trained_as_a_linear_model_on_the_gradients():
    start, X, y = case(5, 2, 30, 2)
    features, beta = jacobian(start, X), np.zeros(20)
    for _ in range(40):
        beta += 0.5 * features.T @ (y / (1 + np.exp(y * (score(start, X) + features @ beta)))) / 30
    assert (networks.train_linearised(start, X, y, 0.5, 40) - start).ravel() == approx(beta)


def test_a_wide_tangent_kernel_nears_its_closed_form():
    X = BOOK.X[:5]
    Z = np.c_[X, np.ones(5)]
    lengths = np.outer(*[np.linalg.norm(Z, axis=1)] * 2)
    angle = np.arccos(np.clip(Z @ Z.T / lengths, -1, 1))
    limit = lengths * (np.sin(angle) + 2 * (np.pi - angle) * np.cos(angle)) / (2 * np.pi)
    assert networks.tangent_kernel(networks.random_start(50_000, 2), X) == approx(limit, rel=0.04)


@pytest.mark.parametrize("P", [4, 100, 2500])
def test_proposition_18_3_when_each_unit_moves_to_do_most_harm(P):
    x, c, gaps = np.array([[1.0, -2.0]]), 1.5, []
    z, turns = np.r_[x[0], 1], np.linspace(0, 2 * np.pi, 16, endpoint=False)[:, np.newaxis]
    moves = c / P**0.5 * np.c_[np.cos(turns) * z / 6**0.5, np.sin(turns)]
    for seed in range(20):
        start = networks.random_start(P, 2, seed)
        s, v, later = start[:, :3] @ z, start[:, 3], start + moves[:, np.newaxis]
        t, w = later[..., :3] @ z, later[..., 3]
        harm = w * np.maximum(t, 0) - w * np.maximum(s, 0) - v * (s > 0) * (t - s)
        theta = start + moves[harm.argmax(axis=0)]
        gaps.append(networks.scores(theta, x) - networks.linearised_scores(theta, x, start))
    assert 0.1 < np.mean(gaps) / (2 * c**2 * 6**0.5 / P**0.5) < 1


@given(st.integers(2, 12), st.integers(0, 99))
def test_the_interpolant_joins_the_points(count, seed):
    rng = np.random.default_rng(seed)
    knots, values = np.cumsum(rng.uniform(0.1, 1, count)) - 2, rng.normal(size=count)
    x, theta = np.linspace(knots[0], knots[-1], 50), networks.interpolant(knots, values)
    assert len(theta) == count and networks.scores(theta, x) == approx(np.interp(x, knots, values))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks():
    results = check_estimator(networks.Network(8, 40), on_fail=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    released = {
        "check_fit1d",
        "check_dtype_object",
        "check_do_not_raise_errors_in_init_or_set_params",
    }
    assert len(results) > 45 and failed <= released


def test_a_network_names_the_species_of_new_penguins():
    birds = datasets.penguins().dropna()
    X, y = birds.filter(like="_mm"), birds["species"]
    model = make_pipeline(StandardScaler(), networks.Network(8, 200)).fit(X[::2], y[::2])
    assert np.mean(model.predict(X[1::2]) == y[1::2]) > 0.95 and len(model[-1].weights_) == 3


def test_a_network_in_the_workbench():
    live = figures.explore(networks.Network(steps=50), vary={"width": [4, 16]})
    live.set(width=16)
    theta = networks.train(networks.random_start(16, 2), BOOK.X, SIGNS, steps=50)
    assert live.numbers["training_error"] == np.mean((score(theta, BOOK.X) > 0) != BOOK.y)


START = networks.random_start(3, 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: networks.train(START, BOOK.X, BOOK.y), "pass 2 \\* y - 1"),
        (lambda: networks.scores(START, np.ones((4, 3))), "row of 5 weights"),
        (lambda: networks.train(START, BOOK.X, SIGNS, batch=0), "batch = 0"),
        (
            lambda: networks.train(networks.random_start(40, 2), BOOK.X, SIGNS, 1e3, 99, "plain"),
            "step",
        ),
        (lambda: networks.train(np.ones((200, 4)), BOOK.X, SIGNS, steps=10**7), "steps × points"),
        (lambda: networks.train_linearised(START, BOOK.X, SIGNS, 1, 10**8), "steps × points"),
        (lambda: networks.Network(50, 10**7).fit(BOOK.X, np.arange(200) % 3), "steps × points"),
        (lambda: networks.scores(np.ones((10**6, 3)), np.ones(10**6)), "points × weights"),
        (lambda: networks.random_start(10**6, 2), "at most 100,000"),
        (lambda: networks.tangent_kernel(START, np.ones((20_000, 2))), "the limit is"),
        (lambda: networks.linearised_scores(START, BOOK.X, START[:2]), "start has shape"),
        (lambda: networks.interpolant([0, 0, 1], [1, 2, 3]), "increasing"),
        (lambda: networks.Network(width=0), "width = 0"),
        (lambda: networks.Network().fit(BOOK.X, np.ones(200)), "one class"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()

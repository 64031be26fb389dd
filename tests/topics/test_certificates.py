import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import integrate, stats

from slt_helpers import certificates, gradients, networks
from slt_helpers.certificates import Gaussian

from ..oracles.bounds import pac_bayes_bound
from ..oracles.datasets import BOOK
from ..oracles.networks import SIGNS, certificate, gaussian_kl, mean_error, score, trained_posterior

START = networks.random_start(4, 2)
WIDE = Gaussian(np.zeros((2000, 4)), 1)


def test_the_divergence_against_its_integral():
    Q, prior = Gaussian([0.5, -2], [0.2, 3]), Gaussian([1, 0], [2, 0.7])
    expected = 0
    for k in range(2):
        q, p = stats.norm(Q.mean[k], Q.sd[k]), stats.norm(prior.mean[k], prior.sd[k])
        x = np.linspace(*q.interval(1 - 1e-14), 2001)
        expected += integrate.trapezoid(q.pdf(x) * (q.logpdf(x) - p.logpdf(x)), x)
    assert certificates.divergence(Q, prior) == approx(expected)
    assert certificates.divergence(Q, Q) == 0


def test_the_trials_have_the_law_of_whole_networks_drawn_afresh():
    mean = networks.train(START, BOOK.X, SIGNS, steps=200)
    Q = Gaussian(mean, np.random.default_rng(0).uniform(0.2, 2, mean.shape))
    rate = mean_error(Q.mean, Q.sd, BOOK.X, SIGNS, 4000)
    counts = np.array([certificates.count_errors(Q, BOOK.X, SIGNS, 600, s) for s in range(300)])
    assert counts.mean() / 600 == approx(rate, abs=0.006)
    assert counts.var() == approx(600 * rate * (1 - rate), rel=0.25)  # as for a binomial count


def test_a_score_of_zero_predicts_minus_one():
    off = Gaussian([[0, 0, -50, 1]], 0.1)
    assert [certificates.count_errors(off, [[0, 0]], [y], 9) for y in (-1, 1)] == [0, 9]


@given(
    st.integers(0, 999),
    st.floats(0, 500),
    st.integers(50, 5000),
    st.integers(1, 9),
    st.integers(1, 9),
)
def test_the_bound_pays_for_every_delta(errors, KL, N, priors, posteriors):
    options = {"divergence": KL, "priors": priors, "posteriors": posteriors}
    expected = certificate(errors, 1000, KL, N, priors, posteriors, 0.1)
    assert certificates.bound(errors, 1000, N, 0.1, **options) == approx(expected)


def test_the_posterior_descends_the_stated_objective(monkeypatch):
    """The mean of its random gradient, against finite differences of the objective."""
    given, X, y = [], BOOK.X[::10], SIGNS[::10]
    monkeypatch.setattr(gradients, "descend", lambda g, start, *_: given.append(g) or start)
    certificates.train_posterior(Gaussian(START[:1], 0.5), X, y)
    rng = np.random.default_rng(0)
    point, noise = rng.normal(0, 0.5, (2, 1, 4)), rng.normal(size=(20_000, 4))

    def objective(point):
        mean, sd = START[0] + 0.5 * point[0, 0], 0.5 * np.exp(point[1, 0])
        theta = mean + sd * noise
        f = np.maximum(X @ theta[:, :2].T + theta[:, 2], 0) * theta[:, 3]
        KL = gaussian_kl(mean, sd, START[0], 0.5)
        return np.logaddexp(0, -y * f.T).mean() + np.sqrt((KL + np.log(40 * 20**0.5)) / 40)

    nudges = 1e-5 * np.eye(8).reshape(8, 2, 1, 4)
    expected = [(objective(point + h) - objective(point - h)) / 2e-5 for h in nudges]
    draws = np.array([given[0](point).ravel() for _ in range(8000)])
    standard_errors = draws.std(axis=0) * np.sqrt(1 / 8000 + 1 / 20_000)
    assert (np.abs(draws.mean(axis=0) - expected) < 4 * standard_errors).all()
    assert standard_errors.max() < 0.01


def test_certify_keeps_the_least_bound_and_pays_for_each_scale():
    found = certificates.certify(START, BOOK.X, SIGNS, 0.1, scales=[0.01, 1])
    KL = gaussian_kl(found.Q.mean, found.Q.sd, START, 1)
    errors = round(100_000 * found.training_error)
    assert (found.scale, found.divergence) == (1, approx(KL))
    assert found.bound == approx(certificate(errors, 100_000, KL, 200, 2, 2, 0.1))
    assert errors / 1e5 == approx(mean_error(found.Q.mean, found.Q.sd, BOOK.X, SIGNS), abs=0.02)
    assert 0 <= float(repr(found).split("at most ")[1][:5]) - found.bound < 0.001
    assert "90%" in repr(found)


def test_the_certificate_covers_the_true_risk_on_the_mixture_and_a_cheat_does_not():
    new, covered = BOOK.mixture.sample(20_000, seed=1000), []
    for seed in range(20):
        data = BOOK.mixture.sample(1000, seed)
        y, prior = 2 * data.y - 1, Gaussian(START, 1)
        Q = certificates.train_posterior(prior, data.X, y, steps=150, seed=seed)
        errors = certificates.count_errors(Q, data.X, y, 5000, seed)
        top = certificates.bound(errors, 5000, 1000, divergence=certificates.divergence(Q, prior))
        risk = certificates.count_errors(Q, new.X, 2 * new.y - 1, 20_000) / 20_000
        covered.append(risk < top < 0.5)
    assert all(covered)

    rng = np.random.default_rng(0)
    X, coins = rng.normal(size=(60, 40)), rng.choice([-1, 1], 60)
    start = networks.random_start(16, 40)
    parrot = networks.train(start, X, coins, steps=300)
    assert np.mean(np.sign(score(parrot, X)) == coins) > 0.95
    honest, cheat = (certificates.certify(c, X, coins, scales=[0.01]) for c in (start, parrot))
    assert cheat.bound < 0.5 < honest.bound


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Gaussian(START, 0), "sd = 0"),
        (lambda: Gaussian(START, [1, 2]), "sd has shape"),
        (lambda: certificates.divergence(Gaussian(START, 1), Gaussian(START[:1], 1)), "shape"),
        (lambda: certificates.certify(START, BOOK.X, BOOK.y), "must be -1 and \\+1"),
        (lambda: certificates.certify(START, BOOK.X, SIGNS, scales=[]), "scales"),
        (lambda: certificates.certify(START, BOOK.X, SIGNS, delta=5), "delta = 5"),
        (lambda: certificates.count_errors(Gaussian(START, 1), BOOK.X, SIGNS, 10**9), "at most"),
        (lambda: certificates.count_errors(WIDE, BOOK.X, SIGNS, 10**7), "trials × units"),
        (lambda: certificates.train_posterior(WIDE, BOOK.X, SIGNS, 10**6), "steps × points"),
        (lambda: certificates._certify_each([], Gaussian(START, 5), BOOK.X, SIGNS, 9), "one of"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize(
    ("P", "p", "N", "message"),
    [
        (2526, 64, 2, "scales × weights would be 1,000,296, and the limit is 1,000,000"),
        (17_000, 1, 2, "trials × units"),
        (1000, 1, 100_001, "the units' inputs"),
    ],
)
def test_certify_refuses_too_much_work_before_it_trains(monkeypatch, P, p, N, message):
    monkeypatch.setattr(gradients, "descend", lambda *_: pytest.fail("training has started"))
    with pytest.raises(ValueError, match=message):
        certificates.certify(np.zeros((P, p + 2)), np.ones((N, p)), np.ones(N))


def test_the_posterior_against_automatic_differentiation():
    data = BOOK.mixture.sample(300, seed=1)
    y = 2 * data.y - 1
    mean, sd = trained_posterior(START, 0.3, data.X, y, steps=40)
    Q = certificates.train_posterior(Gaussian(START, 0.3), data.X, y, steps=40)
    assert Q.mean == approx(mean)
    assert Q.sd == approx(sd)


def test_several_posteriors_are_each_certified_and_share_delta():
    trained = networks.train(START, BOOK.X, SIGNS, steps=200)
    posteriors = [Gaussian(trained, 0.2), Gaussian(-trained, 0.9)]
    found = certificates._certify_each(posteriors, Gaussian(START, 1), BOOK.X, SIGNS, 20_000)
    for Q, rate, KL, top in zip(posteriors, *found, strict=True):
        assert rate == approx(mean_error(Q.mean, Q.sd, BOOK.X, SIGNS, 1000), abs=0.02)
        assert approx(gaussian_kl(Q.mean, Q.sd, START, 1)) == KL
        assert top == approx(certificate(round(20_000 * rate), 20_000, KL, 200, 6, 2))


def test_a_random_linear_classifier_against_drawn_weights():
    direction = np.array([-0.6, 0, 0.8])
    lengths = np.array([0.5, 4])
    errors = certificates._linear_errors(direction, lengths, BOOK.X, SIGNS)
    divergences, tops = certificates._certify_linear(errors, lengths, 200, 0.1)
    noise = np.random.default_rng(0).standard_normal((20_000, 3))
    for i, length in enumerate(lengths):
        w = length * direction + noise
        wrong = np.sign(w[:, 1:] @ BOOK.X.T + w[:, :1]) != SIGNS
        assert errors[i] == approx(wrong.mean(), abs=0.004)
        assert divergences[i] == approx(gaussian_kl(length * direction, np.ones(3), 0, 1))
        assert tops[i] == approx(pac_bayes_bound(errors[i], length, 200, 0.1))

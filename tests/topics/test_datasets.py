import tracemalloc

import numpy as np
import pytest
from pytest import approx
from scipy.stats import multivariate_normal, norm
from sklearn.datasets import load_digits

from slt_helpers import datasets, linear, losses, neighbors

from ..oracles.datasets import densities


def test_the_points_and_centres_are_the_books(book, reference):
    assert book.X.shape == (200, 2)
    assert book.y.tolist() == [0] * 100 + [1] * 100
    assert book.X.sum(axis=0) == approx(reference["column_sums_of_X"], rel=1e-14)
    assert book.mixture.centres.sum(axis=0) == approx(
        reference["column_sums_of_centres"], rel=1e-14
    )


def test_posterior_matches_the_values_stored_with_the_books_data(book):
    # From the columns xnew and prob of ESL.mixture.
    points = [[-2.6, -2.0], [2.2, -0.55], [1.5, -0.05], [0.1, 0.95], [-1.3, 1.95], [4.2, 2.9]]
    prob = [3.5491911e-05, 0.03342306, 0.45807272, 0.60628153, 0.91099296, 0.99963871]
    assert book.mixture.posterior(points) == approx(prob, rel=1e-5)


def test_joint_density_against_scipy(book):
    mixture = datasets.Mixture(book.mixture.centres, variance=0.7, prior=0.2)
    each = np.array([multivariate_normal(c, 0.7).pdf(book.X) for c in mixture.centres])
    expected = np.column_stack([0.8 * each[:10].mean(axis=0), 0.2 * each[10:].mean(axis=0)])
    assert mixture.joint_density(book.X) == approx(expected)


def test_posterior_far_away_follows_the_nearest_centre(book):
    assert book.mixture.posterior([[0, 1e4], [0, -1e4]]).tolist() == [1, 0]


def test_risks_match_the_reference(book, reference):
    mixture = book.mixture
    x1, x2 = np.meshgrid(np.linspace(-2.6, 4.2, 69), np.linspace(-2, 2.9, 99))
    lattice = np.column_stack([x1.ravel(), x2.ravel()])
    mass = mixture.joint_density(lattice)
    line = linear.LeastSquares().fit(book.X, book.y)
    cases = [(mixture.posterior, reference["bayes"]), (line.predict, reference["least_squares"])]
    cases += [(neighbors.KNN(r["k"]).fit(book.X, book.y).predict, r) for r in reference["knn"]]
    for fit, expected in cases:
        assert mixture.risk(fit) == approx(expected["risk"], abs=1e-3)
        on_lattice = np.where(fit(lattice) > 0.5, mass[:, 0], mass[:, 1]).sum() / mass.sum()
        assert on_lattice == approx(expected["lattice_risk"], abs=1e-4)
        if "training_error" in expected:
            assert losses.error_rate(book.y, fit(book.X) > 0.5) == expected["training_error"]
    assert mixture.bayes_error() == approx(reference["bayes"]["risk"], abs=5e-5)
    assert line.coefficients == approx(reference["least_squares"]["coefficients"], rel=1e-12)
    closed_form = mixture.linear_risk(line.coefficients)
    assert closed_form == approx(reference["least_squares"]["risk"], abs=1e-5)


@pytest.mark.parametrize(("gap", "prior"), [(1, 0.5), (0.3, 0.2), (2, 0.9), (1e6, 0.5)])
def test_bayes_error_of_two_gaussians_has_its_closed_form(gap, prior):
    mixture = datasets.Mixture([[5, 5], [5 + gap, 5]], variance=0.25, prior=prior)
    cut = gap / 2 + 0.25 * np.log((1 - prior) / prior) / gap
    exact = (1 - prior) * norm.sf(cut / 0.5) + prior * norm.cdf((cut - gap) / 0.5)
    assert mixture.bayes_error() == approx(exact, abs=1e-4)
    assert mixture.linear_risk([-5, 1, 0], cut) == approx(exact)


def test_linear_risk_of_a_constant_is_a_class_prior(book):
    mixture = datasets.Mixture(book.mixture.centres, prior=0.3)
    assert mixture.linear_risk([0.5, 0, 0], [0.4, 0.5]) == approx([0.7, 0.3])


def test_samples_follow_the_law(book):
    mixture = datasets.Mixture(book.mixture.centres, prior=0.3)
    new = mixture.sample(200_000, seed=1)
    assert new.y.mean() == approx(0.3, abs=0.004)
    error = losses.error_rate(new.y, mixture.posterior(new.X) > 0.5)
    assert error == approx(mixture.bayes_error(), abs=0.004)
    x, y = datasets.wave(200_000, seed=1)
    assert (x.mean(), np.std(y - np.sin(2 * np.pi * x))) == approx((0.5, 0.5), abs=0.004)


@pytest.mark.parametrize("seed", [0, 1])
def test_a_larger_sample_extends_a_smaller_one(seed):
    large = datasets.esl_mixture(500, seed)
    for n in 0, 7, 200, 201:
        small = datasets.esl_mixture(n, seed)
        assert np.array_equal(small.X, large.X[:n]) and np.array_equal(small.y, large.y[:n])
    assert np.array_equal(datasets.wave(5, seed), np.array(datasets.wave(50, seed))[:, :5])


def test_seed_zero_is_the_book_and_is_not_shared(book):
    turns = datasets.esl_mixture(200)
    assert np.array_equal(np.vstack([turns.X[::2], turns.X[1::2]]), book.X)
    book.X[:] = 0
    assert datasets.esl_mixture().X.all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda m: m.posterior([1, 2]), r"single point as \[\["),
        (lambda m: m.sample(-1, 0), "n = -1"),
        (lambda m: m.sample(5, -1), "seed = -1"),
        (lambda m: m.risk(lambda X: X), "one number a point"),
        (lambda m: m.linear_risk([1, 2]), r"shape \(2,\)"),
        (lambda m: datasets.Mixture(m.centres[:3]), "3 rows"),
        (lambda m: datasets.Mixture(m.centres, prior=50), "prior = 50"),
    ],
)
def test_bad_arguments_are_named(book, call, message):
    with pytest.raises(ValueError, match=message):
        call(book.mixture)


@pytest.mark.parametrize("slopes", [(1, 0), (0, 1), (1, 1), (1, -1)])
def test_the_integral_has_no_favourite_direction(book, slopes):
    exact = book.mixture.linear_risk([0, *slopes], 0)
    assert book.mixture.risk(lambda X: X @ slopes, 0) == approx(exact, abs=1e-4)


def test_the_digits_are_those_of_scikit_learn():
    (X, y), theirs = datasets.digits(), load_digits()
    assert np.array_equal(16 * X, theirs.data) and np.array_equal(y, theirs.target)


@pytest.mark.parametrize(
    ("draw", "mean", "sigma"),
    [(datasets.chirp, datasets.chirp_mean, 0.3), (datasets.hills, datasets.hills_mean, 0.25)],
)
def test_regression_samples_scatter_around_their_means_and_extend(draw, mean, sigma):
    X, y = draw(20_000, seed=3)
    assert [np.mean(y - mean(X)), np.std(y - mean(X))] == approx([0, sigma], abs=0.008)
    assert np.array_equal(draw(7, seed=3)[1], y[:7])


@pytest.mark.parametrize(("prior", "cost"), [(0.5, 1), (0.2, 1), (0.5, 6), (0.9, 0.25)])
def test_the_bayes_risk_of_two_gaussians_under_a_cost_and_a_prior(prior, cost):
    cut = 0.5 + 0.25 * np.log((1 - prior) / (cost * prior))
    alarms, misses = norm.sf(cut, 0, 0.5), norm.cdf(cut, 1, 0.5)
    expected = {
        "threshold": 1 / (1 + cost),
        "risk": (1 - prior) * alarms + cost * prior * misses,
        "error_rate": (1 - prior) * alarms + prior * misses,
        "false_alarm_rate": alarms,
        "miss_rate": misses,
    }
    mixture = datasets.Mixture([[0, 0], [1, 0]], 0.25, prior)
    assert mixture.bayes_risk(cost) == approx(expected, abs=2e-4)


def test_a_fit_that_changes_its_points_does_not_spoil_the_next_risk(book):
    def in_place(X):
        X -= 1
        return X[:, 1]

    exact = book.mixture.linear_risk([-1, 0, 1], 0)
    assert [book.mixture.risk(in_place, 0) for _ in range(2)] == approx([exact] * 2, abs=1e-4)


def test_the_posterior_of_many_points_holds_little_more_than_its_answer(book):
    X = np.random.default_rng(0).normal(size=(400_000, 2))
    tracemalloc.start()
    eta = book.mixture.posterior(X)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    g0, g1 = densities(X[::1000])
    assert peak < 80e6 and eta[::1000] == approx(g1 / (g0 + g1))


def test_a_subclass_is_judged_by_its_own_law(book):
    class Swapped(datasets.Mixture):
        def joint_density(self, X):
            return super().joint_density(X)[:, ::-1]

    risk = Swapped(book.mixture.centres).risk(book.mixture.posterior)
    assert risk == approx(1 - book.mixture.bayes_error(), abs=1e-4)


def test_each_row_of_a_person_is_a_draw_from_the_mixture():
    X, y, person = datasets.people(20_000, 3, spread=0.3, seed=1)
    assert (person == np.arange(60_000) // 3).all() and (y.reshape(-1, 3).std(axis=1) == 0).all()
    assert X.reshape(-1, 3, 2).var(axis=1, ddof=1).mean() == approx(0.09, rel=0.02)
    centres = datasets.esl_mixture().mixture.centres
    assert X.var(axis=0) == approx(centres.var(axis=0) + 0.2, rel=0.02)
    assert (datasets.people(20_000, 1, spread=0.3, seed=1)[0] == X[::3]).all()

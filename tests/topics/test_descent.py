from itertools import product

import numpy as np
import pytest
from pytest import approx
from sklearn.metrics.pairwise import rbf_kernel

from slt_helpers import descent

from ..oracles.descent import digit_fit, digits

BETA = 1 / np.arange(1, 31)


def brute_force(p, n, trials):
    rng = np.random.default_rng(p)
    X = rng.standard_normal((trials, n, len(BETA)))
    y = X @ BETA + 0.5 * rng.standard_normal((trials, n))
    fitted = (np.linalg.pinv(X[..., :p]) @ y[..., np.newaxis])[..., 0]
    return np.sum((np.pad(fitted, ((0, 0), (0, len(BETA) - p))) - BETA) ** 2, axis=1) + 0.25


@pytest.mark.parametrize("p", [1, 5, 20, 30])
def test_the_exact_risk_against_real_fits(p):
    risks = brute_force(p, 12, 4000)
    exact = descent.gaussian_risk(BETA, p, 12, noise_variance=0.25)
    assert exact == approx(risks.mean(), abs=4 * risks.std() / np.sqrt(4000))


@pytest.mark.parametrize("p", [4, 11, 12, 13, 25])
def test_the_simulation_has_the_quantiles_of_real_fits(p):
    ours = descent.simulate_gaussian_risk(BETA, p, 12, noise_variance=0.25, trials=4000)
    levels = [0.1, 0.5, 0.9]
    below = brute_force(p, 12, 4000)[:, np.newaxis] < np.quantile(ours, levels)
    assert below.mean(axis=0) == approx(levels, abs=0.04)


def test_the_threshold():
    def risks(beta, n, noise):
        return [descent.gaussian_risk(beta, p, n, noise_variance=noise) for p in range(7)]

    assert risks(np.zeros(6), 3, 1) == [1, 2, np.inf, np.inf, np.inf, 4, 2.5]
    assert risks([1, 0, 0, 0, 0, 0], 3, 0) == approx([1, 0, 0, 0, 1 / 4, 2 / 5, 1 / 2])
    assert risks(np.zeros(6), 1, 1)[:2] == [1, np.inf]
    assert descent.gaussian_risk(np.ones(10), 10, 20, noise_variance=1) == approx(2.11, abs=2e-3)


def test_fourier_features_are_nested_and_tend_to_the_gaussian_kernel():
    X = np.random.default_rng(0).standard_normal((6, 4))
    Z = descent.fourier_features(X, 50_000, length=2, seed=1)
    assert approx(rbf_kernel(X, gamma=1 / 8), abs=0.02) == Z @ Z.T / 50_000
    assert descent.fourier_features(X[:2], 7, length=2, seed=1) == approx(Z[:2, :7])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: descent.gaussian_risk(BETA, 31, 5, noise_variance=1), "p = 31.*at most 30"),
        (lambda: descent.gaussian_risk([BETA], 3, 5, noise_variance=1), "beta has shape"),
        (lambda: descent.gaussian_risk(BETA, 3, 5, noise_variance=-1), "noise_variance = -1"),
        (lambda: descent.simulate_gaussian_risk(BETA, 3, 10**6, noise_variance=1), "n = 1000000"),
        (lambda: descent.fourier_features([1], 5, length=0, seed=0), "length = 0"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_digits_experiment_against_separate_fits():
    tables = descent.DigitsExperiment().run(70, 100, [0, 0.1], [0, 0.2, 0.3])
    for (i, ridge), (j, wrong) in product(enumerate([0, 0.1]), enumerate([0, 0.2, 0.3])):
        tuning, numbers = digit_fit(70, 100, ridge, wrong)
        found = {name: table[i, j] for name, table in tables.items()}
        least = digits(70, 100, ridge, wrong)[0]["singular_value"]
        assert found == approx(numbers | {"tuning_error": tuning, "singular_value": least})
    with pytest.raises(ValueError, match=r"N = 401.*at most 400"):
        descent.DigitsExperiment().run(70, 401)

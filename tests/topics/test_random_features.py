import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.stats import norm

from slt_helpers import descent

from ..conftest import read_reference
from ..oracles.random_features import mei_montanari

risk = descent.random_features_risk


@pytest.mark.parametrize("case", read_reference("random_features")["cases"])
def test_reference_values(case):
    ratios = case["features_per_input"], case["samples_per_input"]
    ours = risk(*ratios, ridge=case["ridge"], activation=case["activation"], noise_variance=[0, 3])
    assert ours == approx(case["noiseless"] + np.array([0, 3]) * case["per_unit_noise"], rel=1e-5)


@pytest.mark.parametrize("activation", descent.ACTIVATIONS)
def test_corners_and_peaks_in_high_precision(activation):
    _, *moments = descent.activation_moments(activation)
    ratios, ridges = np.array([1e-4, 0.01, 1, 1e4, 1e6]), np.array([1e-12, 1e-8, 1e12])
    grid = np.ix_(ratios, ratios, ridges)
    for noise in 0, 5:
        ours = risk(*grid[:2], ridge=grid[2], activation=activation, noise_variance=noise)
        expected = np.vectorize(mei_montanari)(*grid, *moments, noise)
        assert ours == approx(expected, rel=1e-8, abs=0)


exponent = st.floats(-2, 4)


@given(exponent, exponent, st.floats(-8, 2), st.sampled_from(descent.ACTIVATIONS))
def test_anywhere_in_high_precision(log1, log2, log_ridge, activation):
    _, *moments = descent.activation_moments(activation)
    ours = risk(10**log1, 10**log2, ridge=10**log_ridge, activation=activation, noise_variance=1)
    assert ours == approx(mei_montanari(10**log1, 10**log2, 10**log_ridge, *moments, 1), rel=1e-8)


def test_linear_features_without_ridge_are_least_squares():
    ours = risk(5, [0.5, 3], ridge=1e-10, activation="linear", noise_variance=2)
    assert ours[1] == approx(2 / (3 - 1))
    assert risk(1e6, 0.5, ridge=1e-10, activation="linear", noise_variance=2) == approx(2.5, 1e-5)


@pytest.mark.parametrize(("activation", "peaks"), [("tanh", [1.09, 9.5]), ("relu", [9.9])])
def test_tanh_has_two_peaks_and_relu_one(activation, peaks):
    n = np.geomspace(0.1, 100, 3000)
    curve = risk(10, n, ridge=1e-4, activation=activation, noise_variance=5)
    found = n[1:-1][(curve[1:-1] > curve[:-2]) & (curve[1:-1] > curve[2:])]
    assert found == approx(peaks, rel=0.01)


def test_moments_of_kinks_and_jumps():
    moments = descent.activation_moments
    assert moments("relu") == approx([norm.pdf(0), 1 / 4, 1 / 4 - 1 / (2 * np.pi)], rel=1e-10)
    assert moments("abs") == approx([np.sqrt(2 / np.pi), 0, 1 - 2 / np.pi], rel=1e-10)
    tail, slope = norm.sf(0.3), norm.pdf(0.3)
    assert moments(lambda z: z > 0.3) == approx([tail, slope**2, tail - tail**2 - slope**2], 1e-8)
    assert moments(lambda z: z > 0.005)[0] == approx(norm.sf(0.005))
    assert moments(lambda z: (z > 1) * (z < 1.05))[0] == approx(norm.sf(1) - norm.sf(1.05))
    assert moments(np.exp) == approx([np.exp(0.5), np.e, np.e**2 - 2 * np.e])
    assert moments(lambda z: np.tanh(z.astype(np.float32))) == approx(moments("tanh"), abs=1e-6)
    assert moments(lambda z: [max(each, 0) for each in z]) == approx(moments("relu"))
    assert moments(math.tanh) == approx(moments("tanh"))
    assert moments(lambda z: 7 + 1e-3 * z) == approx([7, 1e-6, 0], rel=1e-8, abs=0)
    assert risk(2, 3, activation=lambda z: 1.0, noise_variance=4) == approx(1)


@pytest.mark.parametrize("activation", [*descent.ACTIVATIONS, np.sin])
@pytest.mark.parametrize("ratios", [(0.5, 3), (4, 2), (3, 3)])
def test_against_simulation(activation, ratios):
    model = {"ridge": 0.01, "activation": activation, "noise_variance": 1}
    fits = [descent.simulate_random_features(*ratios, **model, seed=seed) for seed in range(8)]
    assert np.mean(fits) == approx(risk(*ratios, **model), rel=0.15)


def test_a_function_of_one_number_can_be_simulated():
    simulate = descent.simulate_random_features
    assert simulate(2, 3, activation=lambda z: max(z, 0), inputs=5) == approx(
        simulate(2, 3, inputs=5)
    )


@pytest.mark.parametrize("activation", descent.ACTIVATIONS)
@pytest.mark.parametrize(("P", "N"), [(10, 4), (0.01, 3), (1e3, 2e3)])
def test_the_spectrum_has_no_mass_elsewhere(activation, P, N):
    s = np.geomspace(1e-12, 1e12, 30_000)
    mass = descent.random_features_spectrum(s, P, N, activation=activation).sum() * np.log(
        s[1] / s[0]
    )
    assert mass == approx(min(P, N, 1 if activation == "linear" else np.inf), rel=0.01)


def test_one_simulation_serves_every_ridge_and_noise():
    def simulate(ridge, noise):
        return descent.simulate_random_features(2, 3, ridge=ridge, noise_variance=noise, inputs=9)

    table = simulate([[1e-3], [1]], [0, 1, 5])
    assert table.shape == (2, 3) and table[1, 2] == approx(simulate(1, 5))


@pytest.mark.parametrize("activation", descent.ACTIVATIONS)
@pytest.mark.parametrize(("P", "N"), [(1000, 100), (1000, 400), (100, 600), (600, 1600)])
def test_the_spectrum_against_a_real_matrix(activation, P, N):
    D, rng = 200, np.random.default_rng(0)
    W, X = rng.standard_normal((D, P)), rng.standard_normal((N, D))
    G = X @ W / np.linalg.norm(W, axis=0)
    Z = {"tanh": np.tanh(G), "relu": G.clip(0), "abs": abs(G), "linear": G}[activation]
    found = np.linalg.svd(Z - Z.mean(), compute_uv=False) ** 2 * D / (N * P)
    found, s = found[found > 1e-9], np.geomspace(1e-9, 1e3, 4000)
    density = descent.random_features_spectrum(s, P / D, N / D, activation=activation)
    count = D * density.cumsum() * np.log(s[1] / s[0])
    assert count[-1] == approx(len(found), rel=5e-3)
    assert count / len(found) == approx(np.sort(found).searchsorted(s) / len(found), abs=0.06)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: risk(0, 1), "features_per_input = 0.*from 0.0001"),
        (lambda: risk(1, [1, 1e7]), r"samples_per_input = 1e\+07"),
        (lambda: risk(1, np.nan), "samples_per_input is NaN"),
        (lambda: risk(1, 1, ridge=0), "ridge = 0.*from 1e-12"),
        (lambda: risk(1, 1, noise_variance=-1), "noise_variance = -1"),
        (lambda: risk(1, 1, activation="ReLU"), "'ReLU'.*a function, or one of tanh"),
        (lambda: risk(1, 1, activation=lambda z: np.nan), "one finite number"),
        (lambda: risk([1, 2], [1, 2, 3]), r"broadcast.*samples_per_input \(3,\)"),
        (lambda: descent.simulate_random_features(1000, 1), "features_per_input = 1000.*to 100"),
        (lambda: risk(1, 1, activation=lambda z: 1 / z), "one finite number"),
        (lambda: risk(1, 1, activation=np.tan), "does not settle"),
        (lambda: risk(1, 1, activation=lambda z: np.exp(z * z)), "does not settle"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()

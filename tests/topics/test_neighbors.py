import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path
from pytest import approx
from scipy.spatial.distance import cdist
from sklearn.neighbors import KNeighborsRegressor

from slt_helpers import losses
from slt_helpers.neighbors import KNN, METRICS, voronoi_cells

WHOLE_DISTANCES = {
    "euclidean": lambda d: (d**2).sum(axis=1),
    "manhattan": lambda d: np.abs(d).sum(axis=1),
    "max": lambda d: np.abs(d).max(axis=1),
    "hamming": lambda d: (d != 0).sum(axis=1),
}


def exact_average(distance, y, k):
    """The rule for ties, in whole numbers and fractions."""
    radius = np.sort(distance)[k - 1]
    inside, tied = y[distance < radius], y[distance == radius]
    return float((int(inside.sum()) + Fraction(int(tied.sum()), len(tied)) * (k - len(inside))) / k)


@pytest.mark.parametrize("k", [1, 2, 15, 151, 200])
@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "max", "mahalanobis"])
def test_against_scikit_learn(book, metric, k):
    options = {"metric": {"max": "chebyshev"}.get(metric, metric), "algorithm": "brute"}
    if metric == "mahalanobis":
        options["metric_params"] = {"VI": np.linalg.inv(np.cov(book.X.T))}
    new = book.mixture.sample(3000, seed=5).X
    for y in book.y, book.X[:, 0] ** 2:
        expected = KNeighborsRegressor(k, **options).fit(book.X, y).predict(new)
        model = KNN(k, metric).fit(book.X, y)
        for ours in model.predict(new), model.predict_each_k(new)[:, -1], model.weights(new) @ y:
            np.testing.assert_allclose(ours, expected, atol=1e-12)


@given(
    N=st.integers(2, 120),
    p=st.integers(1, 3),
    spread=st.sampled_from([1, 2, 6, 30]),
    classes=st.sampled_from([2, 5]),
    metric=st.sampled_from(list(WHOLE_DISTANCES)),
    seed=st.integers(0, 10**6),
    choose=st.data(),
)
def test_ties_share_their_places_in_every_method(N, p, spread, classes, metric, seed, choose):
    rng, k = np.random.default_rng(seed), choose.draw(st.integers(1, N - 1))
    X, new = rng.integers(spread, size=(N, p)), rng.integers(spread, size=(6, p))
    y, distance = rng.integers(classes, size=N), WHOLE_DISTANCES[metric]
    expected = np.array(
        [[exact_average(distance(X - x), y, j) for j in range(1, k + 1)] for x in new]
    )
    # In tenths, equal distances differ by rounding. The order of the rows is shuffled too.
    order = rng.permutation(N)
    model = KNN(k, metric).fit(X[order] / 10, y[order])
    assert model.predict_each_k(new / 10) == approx(expected)
    assert model.predict(new / 10) == approx(expected[:, -1])
    assert model.weights(new / 10) @ y[order] == approx(expected[:, -1])
    assert np.array_equal(model.predict_each_k(new / 10) > 0.5, expected > 0.5)
    assert np.array_equal(model.predict(new / 10) > 0.5, expected[:, -1] > 0.5)
    left_out = [exact_average(np.delete(distance(X - X[i]), i), np.delete(y, i), k) for i in order]
    assert model.leave_one_out_each_k()[:, -1] == approx(left_out)


@pytest.mark.parametrize("spread", [3, 40, 10**6])
@pytest.mark.parametrize("classes", [2, 5])
def test_ties_and_folds_in_a_sample_large_enough_for_the_tree(spread, classes):
    rng, k = np.random.default_rng(spread), 5
    X, y = rng.integers(spread, size=(3000, 2)), rng.integers(classes, size=3000)
    model, fold = KNN(k).fit(X / 10, y), rng.integers(3, size=3000)
    one, each, folded = (
        model.predict(X / 10),
        model.predict_each_k(X / 10),
        model.leave_one_out_each_k(fold=fold),
    )
    for i in range(0, 3000, 100):
        distance, others = np.sum((X - X[i]) ** 2, axis=1), fold != fold[i]
        assert one[i] == approx(exact_average(distance, y, k))
        for j in range(k):
            assert each[i, j] == approx(exact_average(distance, y, j + 1))
            assert folded[i, j] == approx(exact_average(distance[others], y[others], j + 1))


def test_a_tied_vote_is_class_zero():
    fit = KNN(2).fit([0, 1], [1, 0]).predict([0])
    assert (fit[0], losses.classify(fit)[0]) == (0.5, 0)


def test_distances_too_close_for_single_precision_are_ranked_rightly():
    model = KNN(2).fit([1 + 1e-9, 1, 5], [0, 1, 0])
    assert model.predict_each_k([0]).tolist() == [[1, 0.5]]


@pytest.mark.parametrize("metric", METRICS)
def test_far_from_the_origin(book, metric):
    X = np.round(book.X * 1024) / 1024  # so that adding 2^35 is exact
    near, far = (KNN(5, metric).fit(X + s, book.y).predict(X[:50] + 0.25 + s) for s in (0, 2.0**35))
    assert far == approx(near)


def test_mahalanobis_ignores_units_and_redundant_columns(book):
    expected = KNN(7, "mahalanobis").fit(book.X, book.y).predict(book.X)
    X = np.column_stack([book.X @ [[1e-6, 1e6], [2e-6, 0]], book.X[:, 0], np.full(200, 0.1)])
    assert KNN(7, "mahalanobis").fit(X, book.y).predict(X) == approx(expected)


def test_mahalanobis_with_more_columns_than_rows():
    X, new = np.random.default_rng(0).normal(size=(2, 5, 9))
    expected = cdist(new, X, "mahalanobis", VI=np.linalg.pinv(np.cov(X.T), rcond=1e-12))
    assert KNN(1, "mahalanobis").fit(X, np.arange(5)).distances(new) == approx(expected)


@pytest.mark.parametrize("metric", METRICS)
def test_identical_points_all_vote(metric):
    model = KNN(1, metric).fit(np.ones((4, 2)), [1, 0, 0, 0])
    assert model.predict([[3, 3]]) == model.predict_each_k([[3, 3]]) == 0.25


def test_vector_responses_are_averaged_by_column(book):
    for k in 3, 150:  # with and without the tree
        both = KNN(k).fit(book.X, np.eye(2)[book.y]).predict(book.X)
        assert both[:, 1] == approx(KNN(k).fit(book.X, book.y).predict(book.X))


def test_trace_of_the_smoother(book):
    assert np.trace(KNN(8).fit(book.X, book.y).weights(book.X)) == approx(200 / 8)


@pytest.mark.parametrize(("p", "m"), [(2, 100_000), (12, 8_000)])  # with and without the tree
def test_memory_does_not_grow_with_the_product_of_the_sizes(p, m):
    rng = np.random.default_rng(0)
    X, y, new = rng.normal(size=(10_000, p)), rng.integers(2, size=10_000), rng.normal(size=(m, p))
    tracemalloc.start()
    fit = KNN(15).fit(X, y).predict(new)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 100e6
    assert fit[-200:] == approx(KNeighborsRegressor(15).fit(X, y).predict(new[-200:]))


@pytest.mark.parametrize("X", [np.random.default_rng(0).normal(size=(30, 2)), [[0, 0], [1, 1]]])
def test_a_point_lies_in_the_cell_of_its_nearest_neighbour(X):
    new = np.random.default_rng(1).uniform(-4, 4, (500, 2))
    inside = [Path(cell).contains_points(new) for cell in voronoi_cells(X)]
    assert np.array_equal(np.transpose(inside), np.eye(len(X))[cdist(new, X).argmin(axis=1)])


def test_cells_that_cannot_be_resolved_are_refused():
    with pytest.raises(ValueError, match="similar scale"):
        voronoi_cells([[0, 0], [0, 0.1], [0, 0.2], [1e5, 0], [1e5, 0.1]])


@pytest.mark.parametrize("labels", [[0, 1], [0, 10]])
def test_decimals_at_the_edge_of_the_tolerance_tie_in_every_method(labels):
    for i in range(1, 100):
        low, middle, high = (float(f"51.{5000 + i + j}") for j in range(3))
        model = KNN(1).fit([low, high], labels)
        fits = (
            model.predict([middle]),
            model.predict_each_k([middle])[0],
            model.weights([middle]) @ labels,
        )
        assert np.ravel(fits).tolist() == [labels[1] / 2] * 3


def test_a_small_dtype_holds_the_averages_and_not_their_sums(book):
    fits = KNN(100).fit(book.X, 1000 + book.y).predict_each_k(book.X[:3], dtype=np.float16)
    assert fits.dtype == np.float16 and fits == approx(1000.5, abs=0.5)

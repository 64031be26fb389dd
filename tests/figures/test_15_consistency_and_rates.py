"""What the figures of chapter 15 draw."""

import numpy as np
from pytest import approx
from scipy import stats
from scipy.spatial import KDTree
from sklearn.metrics import euclidean_distances

from slt_helpers import figures
from slt_helpers.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE

from ..oracles import rates as oracle
from ..oracles.datasets import BOOK, densities, lattice
from ..support.drawn import cursor_at, drawn, level, move, spanning, table, upright_bars
from ..support.written import assert_logarithmic, assert_says, axis_names, place_of


def assert_means_with_two_standard_errors(ax, sizes, samples, **tolerance):
    """The orange curve and its bars, given the results of the samples at each size."""
    means = np.array([np.mean(each) for each in samples])
    margins = np.array([2 * stats.sem(each) for each in samples])
    assert drawn(ax, ORANGE, marker="o") == approx(table(sizes, means), **tolerance)
    bars = upright_bars(drawn(ax, ORANGE, marker="None"))
    assert bars == approx(table(sizes, means - margins, means + margins), **tolerance)


def excess_risks(N, k):
    """Of k-NN on each of the figure's seeded samples, judged at 100 new inputs."""
    seeds = np.random.default_rng(0).spawn(1)[0].integers(2**62, size=(150 if N < 1000 else 40, 2))
    inputs, says_1 = [], []
    for first, second in seeds:
        data, new = BOOK.mixture.sample(N, first), BOOK.mixture.sample(100, second).X
        _, nearest = KDTree(data.X).query(new, range(1, k + 1))
        inputs.extend(new)
        says_1.extend(data.y[nearest].mean(axis=1) > 0.5)
    g0, g1 = densities(np.array(inputs))
    excess = (np.where(says_1, g0, g1) - np.minimum(g0, g1)) / (g0 + g1)
    return excess.reshape(-1, 100).mean(axis=1)


def test_consistency_draws_the_risk_of_real_fits_against_three_levels(reference):
    live, alpha, N = figures.consistency(), 0.35, 300
    move(live, alpha=alpha, N=N)
    (ax,) = live.figure.axes
    assert_logarithmic(ax.xaxis)
    bayes, (_, g0, g1) = reference["bayes"]["risk"], lattice()
    for colour, words, height in [
        (PURPLE, "Bayes {}", bayes),
        (GREEN, "E 2η(1 − η) {}", np.sum(g0 * g1 / (g0 + g1))),
        (GREY, "2R*(1 − R*) {}", 2 * bayes * (1 - bayes)),
    ]:
        assert level(ax, colour) == approx(height, abs=1e-4)
        assert_says(ax, colour, words, height, slack=1e-4)
        assert place_of(ax, words)[1] == level(ax, colour)

    risks = {
        n: bayes + excess_risks(n, round(n**alpha)) for n in (10, 30, 100, 300, 1000, 3000, 10_000)
    }
    assert_means_with_two_standard_errors(ax, list(risks), risks.values(), abs=1e-4)
    assert cursor_at(ax) == N
    assert_says(ax, ORANGE, "N = 300 and k = 7: risk {}", risks[N].mean(), slack=1e-4)
    assert axis_names(live) == [("training points, $N$", "risk")]


def excess_errors(N, p, frequency):
    """Of k-NN on a wave: a row for each of the figure's seeded samples, and a column for each k."""
    rng, rows = np.random.default_rng(0).spawn(1)[0], []
    for _ in range(10):
        X = rng.random((N + 50, p))
        f = np.cos(2 * np.pi * frequency * X[:, 0]) / frequency
        y = f[:N] + rng.normal(0, 0.5, N)
        nearest_first = euclidean_distances(X[N:], X[:N]).argsort(axis=1)
        fits = y[nearest_first].cumsum(axis=1) / np.arange(1, N + 1)
        rows.append(np.mean((fits - f[N:, np.newaxis]) ** 2, axis=0))
    return np.array(rows)


def test_rates_of_knn_draws_real_fits_beside_the_minimax_slope():
    live, sizes = figures.rates_of_knn(), np.array([32, 128, 512, 2048, 8192])
    (ax,) = live.figure.axes
    assert_logarithmic(ax.xaxis, ax.yaxis)
    for alpha, p, target in (0.3, 4, "hard at every N"), (0.7, 1, "one smooth wave"):
        move(live, alpha=alpha, p=p, target=target)
        ours, least = [], []
        for N in sizes:
            errors = excess_errors(N, p, (N / 2) ** (1 / (p + 2)) if "hard" in target else 1)
            ours.append(errors[:, round(N**alpha) - 1])
            least.append(errors.mean(axis=0).min())
        assert_means_with_two_standard_errors(ax, sizes, ours)
        assert drawn(ax, GREY) == approx(table(sizes, least))
        minimax = -2 / (p + 2)
        assert drawn(ax, PURPLE) == approx(table(sizes, least[0] / 2 * (sizes / 32) ** minimax))
        for colour, words, curve in [
            (ORANGE, "● your k: slope {}", np.mean(ours, axis=1)),
            (GREY, "■ the best k at each N: slope {}", least),
        ]:
            assert_says(ax, colour, words, stats.linregress(np.log(sizes), np.log(curve)).slope)
        assert_says(ax, PURPLE, "- - slope −2/(p + 2) = {}", minimax)
    assert axis_names(live) == [("training points, $N$", "excess squared error")]


def test_two_coins_draws_both_laws_their_overlap_and_the_least_error():
    live, N, gap = figures.two_coins(), 40, 0.08
    move(live, N=N, gap=gap)
    ax, errors = live.figure.axes
    laws = stats.binom.pmf(np.arange(N + 1), N, [[0.5 - gap], [0.5 + gap]])

    def staircase(law):
        """A step for each count of heads, all of one width, with the likeliest at height 1."""
        corners = [[0, 0]]
        for heads, height in enumerate(law / laws.max()):
            corners += [[heads / (N + 1), height], [(heads + 1) / (N + 1), height]]
        return np.array([*corners, [1, 0]])

    assert drawn(ax, BLUE) == approx(staircase(laws[0]))
    assert drawn(ax, ORANGE) == approx(staircase(laws[1]))
    (overlap,) = ax.patches
    assert overlap.get_visible() and overlap.get_xy()[:-1] == approx(staircase(laws.min(axis=0)))
    assert_says(ax, INK, "40 flips of a 0.42 or a 0.58 coin")
    assert_says(ax, GREY, "the overlap 1 − TV = {}", laws.min(axis=0).sum())

    assert_logarithmic(errors.xaxis)
    sizes, _ = spanning(drawn(errors, PURPLE), 1, 10_000)
    rows = [oracle.two_coins(n, gap)[0] for n in sizes]
    for colour, name, words in [
        (PURPLE, "least_error", "— best test {}"),
        (GREEN, "lower_bound", "- - bound {}"),
    ]:
        assert drawn(errors, colour) == approx(table(sizes, [row[name] for row in rows]))
        assert_says(errors, colour, words, oracle.two_coins(N, gap)[0][name])
    assert cursor_at(errors) == N

    move(live, N=2512)  # too many counts for a step each
    for colour, chance in (BLUE, 0.5 - gap), (ORANGE, 0.5 + gap):
        starts, heights = drawn(ax, colour)[1:-1:2].T
        law = stats.binom.pmf(np.arange(2513), 2512, chance)
        assert heights == approx(law[np.round(starts * 2513).astype(int)] / law.max(), abs=0.002)
    assert axis_names(live) == [("fraction of heads", ""), ("flips, $N$", "average error")]

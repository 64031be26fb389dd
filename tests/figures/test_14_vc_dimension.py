"""What the figures of chapter 14 draw."""

import math

import numpy as np
from matplotlib.path import Path
from pytest import approx
from scipy import stats
from scipy.optimize import linprog

from slt_helpers import figures
from slt_helpers.figures.style import BLUE, GREEN, GREY, INK, ORANGE, RED

from ..oracles import vc as oracle
from ..oracles.datasets import BOOK
from ..support.drawn import cursor_at, drawn, move, pieces, table, upright_bars
from ..support.written import UNNAMED, assert_logarithmic, assert_says, axis_names


def can_make(family, X, orange):
    """Whether a member of the class is true at just the orange points, given from left to right."""
    if family == "half-planes":
        sides = np.where(orange, 1, -1)[:, np.newaxis] * np.column_stack([np.ones(len(X)), X])
        return linprog(np.zeros(3), -sides, -np.ones(len(X)), bounds=(None, None)).success
    if family in ("rectangles", "intervals"):
        low, high = X[orange].min(axis=0, initial=np.inf), X[orange].max(axis=0, initial=-np.inf)
        return not np.all((low <= X[~orange]) & (X[~orange] <= high), axis=1).any()
    steps = np.diff(orange.astype(int))
    return {
        "one function": not orange.any(),
        "constants": not steps.any(),
        "thresholds": (steps >= 0).all(),
        "two-way thresholds": np.count_nonzero(steps) <= 1,
    }[family]


def assert_separates(family, outline, X, orange):
    if family.endswith(("planes", "thresholds")):
        dx, dy = outline[-1] - outline[0]
        assert (outline - outline[0]) @ [dy, -dx] == approx(0, abs=1e-9)
        sides = np.sign((X - outline[0]) @ [dy, -dx]) * np.where(orange, 1, -1)
        assert abs(sides.sum()) == len(X)
    else:
        assert len(set(outline[:, 0])) == len(set(outline[:, 1])) == 2
        assert list(Path(outline).contains_points(X)) == list(orange)


def test_shattering_draws_each_labelling_once_with_a_witness_or_a_cross():
    live, shapes = figures.shattering(), {}
    (ax,) = live.figure.axes
    for N, family, layout in [
        (3, "half-planes", 0),
        (4, "half-planes", 0),
        (4, "half-planes", 3),
        (4, "rectangles", 0),
        (5, "rectangles", 7),
        (4, "intervals", 0),
        (3, "thresholds", 0),
        (4, "two-way thresholds", 0),
        (2, "constants", 0),
        (1, "one function", 0),
    ]:
        move(live, N=N, family=family, layout=layout)
        (tiles,) = ax.collections
        blues, oranges = drawn(ax, BLUE), drawn(ax, ORANGE)
        points, is_orange = np.vstack([blues, oranges]), np.repeat([False, True], len(blues))
        outlines, made = pieces(drawn(ax, INK)), {}
        for tile, (red, green, *_) in zip(tiles.get_paths(), tiles.get_facecolor(), strict=True):
            inside = np.flatnonzero(tile.contains_points(points))
            inside = inside[points[inside, 0].argsort()]
            X, orange = points[inside], is_orange[inside]
            assert len(X) == N and X - X[0] == approx(
                shapes.setdefault((N, family, layout), X - X[0])
            )
            made[tuple(orange)] = possible = can_make(family, X, orange)
            assert (red > green) == (not possible)
            assert tile.contains_points(drawn(ax, RED)).sum() == (not possible)

            witnesses = [line for line in outlines if tile.contains_point(line.mean(axis=0))]
            no_line = orange.all() and family.endswith(("planes", "thresholds"))
            assert len(witnesses) == (possible and orange.any() and not no_line)
            for witness in witnesses:
                assert_separates(family, witness, X, orange)
        assert len(made) == len(tiles.get_paths()) == 2**N and tiles.get_visible()
        count = sum(made.values())
        verdict = "shattered" if count == 2**N else "not shattered"
        assert_says(
            ax, INK, f"{family.capitalize()}: {count} of the {2**N} labellings, so {verdict}"
        )
        assert layout or count == oracle.count(family, N)
    assert shapes[4, "half-planes", 3] != approx(shapes[4, "half-planes", 0])
    assert axis_names(live) == [UNNAMED]


def test_growth_draws_each_classs_count_under_sauers_bound():
    live, N, sizes = figures.growth(), 13, range(1, 21)
    (ax,) = live.figure.axes
    assert_logarithmic(ax.yaxis)
    for family, d in [
        ("one function", 0),
        ("constants", 1),
        ("thresholds", 1),
        ("two-way thresholds", 2),
        ("intervals", 2),
        ("half-planes", 3),
        ("rectangles", 4),
    ]:
        move(live, N=N, family=family)
        for colour, words, values in [
            (GREY, "— all: {}", [2**n for n in sizes]),
            (GREEN, "- - Sauer: {}", [sum(math.comb(n, j) for j in range(d + 1)) for n in sizes]),
            (ORANGE, "● counted on 13: {}", [oracle.count(family, n) for n in sizes]),
        ]:
            assert np.array_equal(drawn(ax, colour), table(sizes, values))
            assert_says(ax, colour, words, values[N - 1])
        assert cursor_at(ax) == N
        assert_says(ax, INK, f"{family.capitalize()}: dimension {d}")
    assert axis_names(live) == [("points, $N$", "labellings")]


CUTS = np.linspace(-5, 6, 2001)
ABOVE = stats.norm.sf(CUTS[:, np.newaxis], BOOK.mixture.centres[:, 1], np.sqrt(1 / 5))
RISKS = (ABOVE[:, :10].mean(axis=1) + 1 - ABOVE[:, 10:].mean(axis=1)) / 2  # of "1 above the cut"


def largest_gaps(N):
    """In the figure's 200 seeded samples: over cuts at the sample's points, and over all cuts."""
    data, at_points, anywhere = BOOK.mixture.sample(200 * N, seed=N), [], []
    for x, y in zip(data.X[:, 1].reshape(200, N), data.y.reshape(200, N), strict=True):
        zeros, ones, gaps = np.sort(x[y == 0]), np.sort(x[y == 1]), []
        for cuts, side in (np.sort(x), "left"), (np.sort(x), "right"), (CUTS, "left"):
            errors = len(zeros) - zeros.searchsorted(cuts, side) + ones.searchsorted(cuts, side)
            gaps.append(np.abs(np.interp(cuts, CUTS, RISKS) - errors / N).max())
        at_points.append(max(gaps[:2]))
        anywhere.append(max(gaps))
    return at_points, anywhere


def rademacher(N):
    """The figure's 200 seeded draws of signs, each against the best threshold either way up."""
    signs = np.random.default_rng(N).choice([-1, 1], (200, N))
    below = np.pad(signs.cumsum(axis=1), ((0, 0), (1, 0)))
    above = signs.sum(axis=1, keepdims=True) - below
    return np.maximum(above - below, below - above).max(axis=1).mean() / N


def test_real_gap_draws_the_gaps_of_real_samples_under_two_bounds():
    live, N, d, delta = figures.real_gap(), 50, 30, 0.001
    move(live, N=N, d=d, delta=delta)
    (ax,) = live.figure.axes
    assert_logarithmic(ax.xaxis, ax.yaxis)
    sizes = np.array([10, 20, 50, 100, 200, 500, 1000, 2000, 5000])
    means, bars = drawn(ax, ORANGE, marker="o"), upright_bars(drawn(ax, ORANGE, marker="None"))
    assert means[:, 0] == approx(sizes) and bars[:, 0] == approx(sizes)
    for n, mean, bar in zip(sizes, means[:, 1], bars[:, 1:], strict=True):
        least, most = (np.append(np.mean(g), np.percentile(g, [5, 95])) for g in largest_gaps(n))
        assert (least - 1e-4 < [mean, *bar]).all() and (most + 1e-4 > [mean, *bar]).all(), n
    assert_says(ax, ORANGE, "● largest gap, mean {}", dict(means)[N])

    signs, slack = (
        np.array([rademacher(n) for n in sizes]),
        np.sqrt(np.log(1 / delta) / (2 * sizes)),
    )
    capped = np.minimum(d, sizes)
    for colour, words, values in [
        (GREY, "■ its first term {}", signs),
        (BLUE, "- - Rademacher bound {}", signs + slack),
        (
            GREEN,
            "— VC bound {}",
            np.sqrt(2 * capped * np.log(np.e * sizes / capped) / sizes) + slack,
        ),
    ]:
        assert drawn(ax, colour) == approx(table(sizes, values))
        assert_says(ax, colour, words, values[list(sizes).index(N)])
    (says_nothing,) = ax.patches
    assert says_nothing.get_y() == 1 and 1 + says_nothing.get_height() >= ax.get_ylim()[1]
    assert cursor_at(ax) == N
    assert axis_names(live) == [("training points, $N$", "risk minus training error")]

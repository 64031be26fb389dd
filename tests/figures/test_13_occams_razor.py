"""What the figures of chapter 13 draw."""

import re
from functools import cache
from itertools import product

import numpy as np
from matplotlib.colors import same_color
from matplotlib.path import Path
from pytest import approx
from scipy import stats
from sklearn.tree import DecisionTreeClassifier

from slt_helpers import datasets, figures
from slt_helpers.figures.style import BLUE, GREEN, GREY, INK, ORANGE, PALE_ORANGE, PURPLE

from ..oracles.bounds import logistic_direction, pac_bayes_bound
from ..oracles.datasets import BOOK
from ..oracles.trees import QUESTIONS, occam
from ..support.drawn import (
    assert_sample_is,
    cursor_at,
    drawn,
    level,
    move,
    pieces,
    shapes,
    spanning,
    table,
)
from ..support.pictures import assert_map_shows
from ..support.written import (
    MAP,
    UNNAMED,
    assert_logarithmic,
    assert_says,
    axis_names,
    labels,
    number,
)

FAR = 9  # the edge of the plane: the mixture has no mass beyond it


@cache
def best_trees(N):
    """For 0 to 40 splits, the best cut of scikit-learn's tree: its training errors and its leaves.

    A leaf is its lower corner, its upper corner and its class.
    """
    data = datasets.esl_mixture(N)
    answers = np.transpose([data.X[:, j] > cut for j, cut in QUESTIONS])
    tree = DecisionTreeClassifier(max_leaf_nodes=61, random_state=0).fit(answers, data.y).tree_

    def cuts(node, low, high):
        counts = np.round(tree.value[node, 0] * tree.n_node_samples[node])
        best = {0: (counts.min(), [(low, high, counts.argmax())])}
        if tree.children_left[node] >= 0:
            j, cut = QUESTIONS[tree.feature[node]]
            no = cuts(tree.children_left[node], low, (*high[:j], cut, *high[j + 1 :]))
            yes = cuts(tree.children_right[node], (*low[:j], cut, *low[j + 1 :]), high)
            for a, b in product(no, yes):
                errors = no[a][0] + yes[b][0]
                if a + b + 1 not in best or errors < best[a + b + 1][0]:
                    best[a + b + 1] = errors, no[a][1] + yes[b][1]
        return best

    best = cuts(0, (-FAR, -FAR), (FAR, FAR))
    return [best[splits] for splits in range(41)]


def true_risk(leaves):
    risk = 0
    for low, high, says in leaves:
        others = BOOK.mixture.centres[:10] if says else BOOK.mixture.centres[10:]
        below, above = stats.norm.cdf([[low], [high]], others, np.sqrt(1 / 5))
        risk += (above - below).prod(axis=1).mean() / 2
    return risk


def assert_shows_the_sample(ax, N):
    data = datasets.esl_mixture(min(N, 1000))
    assert_sample_is(ax, data.X, data.y)


def assert_shows_the_boxes(live, ax, leaves):
    region, walls = ax.patches
    assert same_color(region.get_facecolor(), PALE_ORANGE) and walls.get_visible()
    for shape, wanted in (walls, leaves), (region, [leaf for leaf in leaves if leaf[2] == 1]):
        shown = []
        for corners in shapes(shape):
            (a, b), (c, d) = corners.min(axis=0), corners.max(axis=0)
            assert set(map(tuple, corners)) == set(product((a, c), (b, d)))
            assert Path(corners).contains_point(((a + 2 * c) / 3, (b + d) / 2))
            shown.append(((a, b), (c, d)))
        assert sorted(shown) == sorted(leaf[:2] for leaf in wanted)

    def says_1(X):
        return sum(says * np.all((low < X) & (high >= X), axis=1) for low, high, says in leaves)

    assert_map_shows(live, ax, says_1)


def leaves_of_the_diagram(ax):
    """Follow the branches from the top, reading the questions: no to the left, yes to the right."""
    children = {}
    for parent, _, child in pieces(drawn(ax, GREY)):
        if tuple(parent) != tuple(child):
            children.setdefault(tuple(parent), []).append(tuple(child))
    classes = {tuple(at): g for g, colour in enumerate([BLUE, ORANGE]) for at in drawn(ax, colour)}
    assert len(classes) == len(children) + 1
    questions = {}
    for text in labels(ax):
        if asked := re.fullmatch("x([₁₂]) > (.+)", text.get_text().strip()):
            node = min(children, key=lambda at: np.hypot(*np.subtract(at, text.get_position())))
            questions[node] = "₁₂".index(asked[1]), number(asked[2])[0]

    def walk(node, low, high):
        if node not in children:
            return [(low, high, classes[node])]
        (no, yes), (j, cut) = sorted(children[node]), questions[node]
        assert no[0] < node[0] < yes[0]
        on_the_left = walk(no, low, (*high[:j], cut, *high[j + 1 :]))
        return on_the_left + walk(yes, (*low[:j], cut, *low[j + 1 :]), high)

    assert ax.yaxis_inverted() and not ax.xaxis_inverted()
    return walk(min(children, key=lambda at: at[1]), (-FAR, -FAR), (FAR, FAR))


def test_the_tree_and_its_boxes_are_scikit_learns():
    live, splits, N = figures.tree(), 5, 5000
    move(live, splits=splits, N=N)
    plane, diagram = live.figure.axes
    errors, leaves = best_trees(N)[splits]
    assert_shows_the_sample(plane, N)
    assert_shows_the_boxes(live, plane, leaves)
    assert leaves_of_the_diagram(diagram) == leaves
    assert_says(diagram, GREY, "no to the left, yes to the right")
    assert_says(plane, BLUE, "training error {}", errors / N)
    assert_says(plane, PURPLE, "true risk {}", true_risk(leaves))
    assert_says(diagram, INK, "5 splits: 42 bits")
    assert_says(diagram, GREEN, "Occam's bound {}", occam(errors, splits, N, 0.5, 0.05))
    assert axis_names(live) == [MAP, UNNAMED]


def test_pruning_draws_three_curves_and_the_tree_with_the_lowest_bound():
    live, N, rho, delta = figures.pruning(), 5000, 0.8, 0.001
    move(live, N=N, rho=rho, delta=delta)
    plane, ax = live.figure.axes
    trees = best_trees(N)
    bounds = [occam(errors, splits, N, rho, delta) for splits, (errors, _) in enumerate(trees)]
    best = np.argmin(bounds)
    for colour, words, values in [
        (GREEN, "— bound {}", bounds),
        (BLUE, "— training error {}", [errors / N for errors, _ in trees]),
        (PURPLE, "- - true risk {}", [true_risk(leaves) for _, leaves in trees]),
    ]:
        # Where two questions split the sample alike, the choice moves the true risk a little.
        slack = 2e-4 if colour == PURPLE else 1e-9
        assert drawn(ax, colour) == approx(table(range(41), values), abs=slack)
        assert_says(ax, colour, words, values[best])
    assert cursor_at(ax) == best
    assert_says(plane, INK, f"N = 5,000: {best} splits")
    assert_shows_the_sample(plane, N)
    assert_shows_the_boxes(live, plane, trees[best][1])
    assert axis_names(live) == [MAP, ("splits", "error rate")]


def test_pac_bayes_draws_boundaries_from_Q_and_their_average_errors():
    live, length, N, delta = figures.pac_bayes(), 2**2.5, 500, 0.01
    move(live, length=length, N=N, delta=delta)
    plane, ax = live.figure.axes
    data, new = datasets.esl_mixture(N), BOOK.mixture.sample(10_000, seed=1000)
    direction = logistic_direction(data)
    assert_shows_the_sample(plane, N)
    draws = length * direction + np.random.default_rng(0).standard_normal((30, 3))
    for w, ends in zip(draws, pieces(drawn(plane, GREEN)), strict=True):
        assert w[0] + ends @ w[1:] == approx(0, abs=1e-4)
        assert ends[0, 0] < plane.get_xlim()[0] and ends[1, 0] > plane.get_xlim()[1]
    assert_says(plane, INK, "KL(Q‖π) = {}", 16)

    def error(sample, length):
        """At each point, the score of a boundary drawn from Q is Gaussian."""
        mean = length * (direction[0] + sample.X @ direction[1:])
        says_1 = stats.norm.sf(0, mean, np.sqrt(1 + np.sum(sample.X**2, axis=1)))
        return np.mean(np.abs(sample.y - says_1))

    for colour, words, at in [
        (BLUE, "— training error {}", lambda each: error(data, each)),
        (ORANGE, "- - test error {}", lambda each: error(new, each)),
        (GREEN, "— bound {}", lambda each: pac_bayes_bound(error(data, each), each, N, delta)),
    ]:
        lengths, curve = spanning(drawn(ax, colour), 0.25, 32)
        assert curve == approx([at(each) for each in lengths], abs=1e-5)
        assert_says(ax, colour, words, at(length), slack=1e-5)
    assert_logarithmic(ax.xaxis)
    assert level(ax, "#d0d0d0") == 0.5 and cursor_at(ax) == approx(length)
    assert axis_names(live) == [MAP, ("length of the mean of $Q$", "error rate")]

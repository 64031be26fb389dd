import itertools
import math
import pickle

import numpy as np
import pytest
from pytest import approx
from scipy.stats import beta
from sklearn.tree import DecisionTreeClassifier

from slt_helpers import datasets, trees

QUESTIONS = [(j, c) for j in (0, 1) for c in np.linspace(-2, 4, 16)]


def every_tree(splits, questions, classes):
    if splits == 0:
        return list(range(classes))
    return [
        tree
        for left in range(splits)
        for tree in itertools.product(
            range(questions),
            every_tree(left, questions, classes),
            every_tree(splits - 1 - left, questions, classes),
        )
    ]


@pytest.mark.parametrize("rho", [0.1, 0.4, 0.6, 0.8])
def test_the_priors_mass_by_enumeration(rho):
    def chance(tree):
        return (
            (1 - rho) / 2 if isinstance(tree, int) else rho / 3 * chance(tree[1]) * chance(tree[2])
        )

    for s in range(4):
        listed = every_tree(s, 3, 2)
        assert len(set(listed)) == math.comb(2 * s, s) // (s + 1) * 3**s * 2 ** (s + 1)
        assert [chance(tree) for tree in listed] == approx(
            [np.exp(trees.log_prior(s, 3, 2, rho))] * len(listed)
        )
    log_counts = [
        math.log(math.comb(2 * s, s) // (s + 1) * 3**s * 2 ** (s + 1)) for s in range(600)
    ]
    mass = np.exp(log_counts + trees.log_prior(range(600), 3, 2, rho)).sum()
    assert mass == approx(min(1, (1 - rho) / rho))


@pytest.mark.parametrize("splits", [1, 4, 12])
def test_growth_agrees_with_scikit_learn_on_the_answers(splits):
    data = datasets.esl_mixture(3000, seed=1)
    y = data.y + (data.X[:, 0] > 2.1)
    answers = np.transpose([data.X[:, j] > c for j, c in QUESTIONS])
    theirs = DecisionTreeClassifier(max_leaf_nodes=splits + 1, random_state=0).fit(answers, y)
    ours = trees.Tree(QUESTIONS, splits, classes=3).fit(data.X, y)
    assert list(ours.predict(data.X)) == list(theirs.predict(answers))
    assert (ours.root.splits, ours.root.errors) == (splits, np.sum(theirs.predict(answers) != y))


def test_pruning_beats_every_other_cut(book):
    def cuts(node):
        yield 0, sum(node.counts) - max(node.counts)
        if node.children:
            for (s, a), (t, b) in itertools.product(
                *(list(cuts(child)) for child in node.children)
            ):
                yield s + t + 1, a + b

    tree = trees.Tree(QUESTIONS, 12).fit(book.X, book.y)
    found = list(cuts(tree.root))
    for size, pruned in enumerate(tree.prunings()):
        errors = np.sum(pruned.predict(book.X) != book.y)
        assert (pruned.root.splits, errors) == min(cut for cut in found if cut[0] == size)
    every = [beta.isf(0.05 * 2.0 ** -(8 * s + 2), e + 1, 200 - e) for s, e in found]
    assert tree.prune().bound() == approx(min(every)) and tree.root.splits == 12


@pytest.mark.parametrize(("N", "expected"), [(200, 0.4), (20_000, 0.25)])
def test_the_certificate_on_the_mixture(N, expected):
    data = datasets.esl_mixture(N)
    tree = trees.Tree(QUESTIONS, 60).fit(data.X, data.y).prune()
    risk = data.mixture.box_risk(*tree.boxes())
    assert risk == approx(data.mixture.risk(tree.predict), abs=1e-3)
    assert risk < tree.bound() == approx(expected, abs=0.02)


def test_a_lopsided_tree_stays_shallow_enough_to_copy():
    x = np.arange(400)
    tree = trees.Tree([(0, cut + 0.5) for cut in x], 300).fit(x, x % 2)
    assert pickle.loads(pickle.dumps(tree)).root.splits == 40


def test_exclusive_or_repeated_points_and_pure_leaves():
    X, questions = [[0, 0], [0, 1], [1, 0], [1, 1], [1, 1]], [(0, 0.5), (1, 0.5), (1, 0.5)]
    tree = trees.Tree(questions, 9).fit(X[:4], [0, 1, 1, 0])
    assert (tree.root.splits, tree.root.errors, len(tree.questions)) == (3, 0, 2)
    assert trees.Tree(questions, 9).fit(X, [0, 1, 1, 0, 1]).root.errors == 1
    assert trees.Tree(questions, 9).fit(X, [1] * 5).root.splits == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: trees.Tree([(2, 0)], 1).fit([[0, 1]], [0]), "column 2, but X has 2"),
        (lambda: trees.Tree([(0, 0)], 1).fit([0, 1], [0, 2]), "y = 2.*from 0 to 1"),
        (
            lambda: trees.Tree([(0, c) for c in range(5001)], 1).fit(np.ones(10**5), [0] * 10**5),
            "limit is 500,000,000",
        ),
        (lambda: trees.Tree([(0.5, 0)], 1), "column = 0.5"),
        (lambda: trees.Tree([(0, 0)], 1).prune(), "not fitted"),
        (lambda: trees.log_prior(1, 32, rho=1), "rho = 1"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_code_takes_a_bit_for_each_node_five_for_a_question_and_one_for_a_class():
    assert trees._code_length(splits=3, questions=32) == approx(7 + 3 * 5 + 4)

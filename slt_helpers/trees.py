"""Decision trees over a fixed list of questions, and Occam's bound for them (chapter 13)."""

import copy
import heapq
import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from . import bounds
from ._fitting.learner import Classifier, Learner
from ._input import checks, labels, sizes
from ._input.checks import Bools, Floats, Ints
from ._input.labels import Labels

__all__ = ["Node", "Tree", "log_prior"]

_Path = tuple[bool, ...]  # the answers that lead from the root to a node

_MOST_SPLITS = 300
_MOST_DEPTH = 40
_MOST_CLASSES = 1000
_IMPURITY_DECIMALS = 9  # impurities that agree to so many decimals are tied


def log_prior(splits: ArrayLike, questions: int, classes: int = 2, rho: float = 0.5) -> Floats:
    """ln π for a tree with this many splits. Divide by −ln 2 for its code length in bits.

    Each node is a split with probability ρ and then picks one of the questions, or else is a
    leaf and picks one of the classes. A tree with s splits has s + 1 leaves.
    """
    s = checks.counts("splits", splits, 0)
    rho = checks.between("rho", rho, 0, 1)
    log_split = np.log(rho / checks.whole("questions", questions, 1))
    log_leaf = np.log((1 - rho) / checks.whole("classes", classes, 1))
    return s * log_split + (s + 1) * log_leaf


def _code_length(splits: int, questions: int) -> float:
    """Return the number of bits in the code of a tree for two classes, with ρ = 1/2."""
    return float(log_prior(splits, questions) / -np.log(2))


@dataclass(frozen=True)
class Node:
    """A leaf, or a question (j, c) that asks "is input j above c?", with a subtree for each answer.

    `counts` holds the number of training points of each class that reach it.
    """

    counts: tuple[int, ...]
    question: tuple[int, float] | None = None
    children: tuple["Node", ...] = ()  # for no, and for yes

    @property
    def label(self) -> int:
        """The commonest class here, which is what a leaf predicts."""
        return self.counts.index(max(self.counts))

    @cached_property
    def errors(self) -> int:
        """The training errors of this subtree."""
        if self.children:
            return sum(child.errors for child in self.children)
        return sum(self.counts) - max(self.counts)

    @cached_property
    def splits(self) -> int:
        """The number of questions in this subtree."""
        if not self.children:
            return 0
        return 1 + sum(child.splits for child in self.children)


class Tree(Classifier, Learner):
    """A classifier grown greedily: it always makes the split that most lowers Gini impurity.

    `questions` lists pairs (j, c), each meaning "is column j above c?", with j counted from 0.
    For the bound to hold, they and the number of `classes` must be chosen before seeing the data,
    and the whole population must have no more labels than that.
    Growth stops at `splits` splits (at most 300), or when no question separates a mixed leaf.
    No leaf is more than 40 questions deep.

    After `fit`, `root` is the top Node, and `classes_` holds the labels seen. Labels are text or
    whole numbers. A Node numbers the classes from 0: as y does if it can, and otherwise in the
    order of `classes_`. Ties go to the first question and the lowest class.
    """

    root: Node

    def __init__(
        self, questions: Sequence[tuple[int, float]], splits: int, classes: int = 2
    ) -> None:
        self.questions = _read_questions(questions)
        self.splits = splits
        self.classes = classes
        self._check_settings()

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to inputs X of shape (N, p), and labels y of at most `classes` kinds."""
        self._check_settings()
        checks.same_order(X=X, y=y)
        self._questions = _read_questions(self.questions)
        g, names = labels.numbered(y, self.classes)
        X, g = self._training_sample(X, g)
        answers = _answer_questions(self._questions, X)
        grower = _Grower(self._questions, answers, g.astype(int), self.classes)
        self.root = grower.grow(self.splits)
        self._names = names
        self.classes_ = names[np.flatnonzero(self.root.counts)]
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """The class at each row of X."""
        X = self._new_points(X)
        predicted = np.empty(len(X), np.int64)

        def predict_rows(node: Node, rows: Ints) -> None:
            if node.question is None:
                predicted[rows] = node.label
                return
            j, cut = node.question
            yes = X[rows, j] > cut
            predict_rows(node.children[0], rows[~yes])
            predict_rows(node.children[1], rows[yes])

        predict_rows(self.root, np.arange(len(X)))
        return self._names[predicted]

    def boxes(self) -> tuple[Floats, Floats, Labels]:
        """Return the lower corners, the upper corners and the classes of the leaves' boxes.

        Each has a row for each leaf. A corner may be infinite.
        """
        self._require_fit()
        lows = []
        highs = []
        classes = []

        def add_boxes(node: Node, low: Floats, high: Floats) -> None:
            if node.question is None:
                lows.append(low)
                highs.append(high)
                classes.append(node.label)
                return
            j, cut = node.question
            on_axis = np.arange(len(low)) == j
            add_boxes(node.children[0], low, np.where(on_axis, cut, high))
            add_boxes(node.children[1], np.where(on_axis, cut, low), high)

        infinite = np.full(self.n_features_in_, np.inf)
        add_boxes(self.root, -infinite, infinite)
        return np.array(lows), np.array(highs), self._names[np.array(classes)]

    def bound(self, delta: float = 0.05, rho: float = 0.5) -> float:
        """Occam's bound on this tree's risk, by Clopper-Pearson, from its own training errors."""
        self._require_fit()
        return float(self._bounds([self.root], delta, rho)[0])

    def prunings(self) -> list[Self]:
        """For 0, 1, 2, ... splits, return the pruned tree of that size with the fewest errors."""
        self._require_fit()
        trees = []
        for root in _best_of_each_size(self.root):
            pruned = copy.copy(self)
            pruned.root = root
            trees.append(pruned)
        return trees

    def prune(self, delta: float = 0.05, rho: float = 0.5) -> Self:
        """Of all the ways to cut this tree back, the one with the lowest `bound`."""
        trees = self.prunings()
        risk_bounds = self._bounds([tree.root for tree in trees], delta, rho)
        return trees[risk_bounds.argmin()]

    def __sklearn_clone__(self) -> Self:
        return type(self)(**self.get_params())  # `clone` would object that repeats are dropped

    def _check_settings(self) -> None:
        checks.whole("splits", self.splits, 0, _MOST_SPLITS)
        checks.whole("classes", self.classes, 2, _MOST_CLASSES)

    def _bounds(self, roots: list[Node], delta: float, rho: float) -> Floats:
        """Return Occam's bound for each of these prunings of the tree."""
        errors = [root.errors for root in roots]
        splits = [root.splits for root in roots]
        n = sum(self.root.counts)
        prior = log_prior(splits, len(self._questions), self.classes, rho)
        delta = checks.between("delta", delta, 0, 1)
        return bounds.occam(bounds.clopper_pearson, errors, n, delta, log_prior=prior)


class _Grower:
    """Grows one tree, by always making the split that most lowers the impurity.

    `answers` has a row for each point and a column for each question. y holds class numbers.
    """

    def __init__(
        self, questions: list[tuple[int, float]], answers: Bools, y: Ints, classes: int
    ) -> None:
        self._questions = questions
        self._answers = answers
        self._y = y
        self._classes = classes
        self._counts: dict[_Path, Ints] = {}
        self._asked: dict[_Path, tuple[int, float]] = {}
        # A heap of each leaf's best split: (change in impurity, depth, path, question, rows).
        self._candidates: list[tuple[Floats, int, _Path, int, Ints]] = []

    def grow(self, splits: int) -> Node:
        """Make up to so many splits, and return the root."""
        self._add_leaf((), np.arange(len(self._y)))
        while self._candidates and len(self._asked) < splits:
            _, _, path, question, rows = heapq.heappop(self._candidates)
            self._asked[path] = self._questions[question]
            yes = self._answers[rows, question]
            self._add_leaf((*path, False), rows[~yes])
            self._add_leaf((*path, True), rows[yes])
        return self._build_node(())

    def _add_leaf(self, path: _Path, rows: Ints) -> None:
        """Record a leaf that these rows reach, and its best split if it can be split."""
        y = self._y[rows]
        counts = np.bincount(y, minlength=self._classes)
        self._counts[path] = counts
        present = np.flatnonzero(counts)
        if len(present) == 1 or len(path) >= _MOST_DEPTH:
            return
        # For each class and question, how many of these points answer yes, and how many no.
        yes = np.array([self._answers[rows[y == g]].sum(axis=0) for g in present])
        no = counts[present, np.newaxis] - yes
        divides = yes.any(axis=0) & no.any(axis=0)
        if not divides.any():
            return
        after = np.where(divides, _impurity(yes) + _impurity(no), np.inf).round(_IMPURITY_DECIMALS)
        best = int(after.argmin())
        change = after[best] - _impurity(counts)
        heapq.heappush(self._candidates, (change, len(path), path, best, rows))

    def _build_node(self, path: _Path) -> Node:
        """Return the subtree at the end of this path."""
        counts = tuple(self._counts[path].tolist())
        if path not in self._asked:
            return Node(counts)
        no = self._build_node((*path, False))
        yes = self._build_node((*path, True))
        return Node(counts, self._asked[path], (no, yes))


def _answer_questions(questions: list[tuple[int, float]], X: Floats) -> Bools:
    """Return a table of answers, with a row for each row of X and a column for each question."""
    last_column = max(j for j, _ in questions)
    if last_column >= X.shape[1]:
        raise ValueError(
            f"a question asks about column {last_column}, but X has {X.shape[1]} feature(s)"
        )
    advice = "use fewer questions or fewer points"
    sizes.check_array("the table of answers", (len(X), len(questions)), advice)
    return np.transpose([X[:, j] > cut for j, cut in questions])


def _read_questions(questions: Sequence[tuple[int, float]]) -> list[tuple[int, float]]:
    """Check a list of pairs (column, cut), and return it in the same order without repeats."""
    columns, cuts = checks.inputs(questions, p=2, name="questions").T
    if len(columns) == 0:
        raise ValueError("questions is empty: it must have at least one pair (column, cut)")
    columns = checks.counts("a question's column", columns, 0).astype(int)
    return list(dict.fromkeys(zip(columns.tolist(), cuts.tolist(), strict=True)))


def _impurity(counts: Ints) -> Floats:
    """The Gini impurity times the number of points, from the classes' counts down each column."""
    total = counts.sum(axis=0)
    return total - np.sum(counts**2, axis=0) / np.maximum(total, 1)


def _best_of_each_size(node: Node) -> list[Node]:
    """Return the pruning of this subtree with the fewest errors, for 0, 1, 2, ... splits.

    The best pruning with s splits joins best prunings of the two children, with s − 1 in all.
    """
    best = {0: Node(node.counts)}
    if node.children:
        no_prunings = _best_of_each_size(node.children[0])
        yes_prunings = _best_of_each_size(node.children[1])
        for no, yes in itertools.product(no_prunings, yes_prunings):
            size = 1 + no.splits + yes.splits
            if size not in best or no.errors + yes.errors < best[size].errors:
                best[size] = replace(node, children=(no, yes))
    return [best[size] for size in range(len(best))]

"""Decision trees over a fixed list of questions, and Occam's bound for them (chapter 13)."""

import copy
import heapq
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from . import bounds
from ._fitting.learner import Classifier, Learner
from ._input import checks, labels
from ._input.checks import Bools, Floats, Ints
from ._input.labels import Labels

__all__ = ["Node", "Tree", "log_prior"]

_Path = tuple[bool, ...]


def log_prior(splits: ArrayLike, questions: int, classes: int = 2, rho: float = 0.5) -> Floats:
    """ln π for a tree with this many splits. Divide by −ln 2 for its code length in bits.

    Each node is a split with probability ρ and then picks one of the questions, or else is a
    leaf and picks one of the classes. A tree with s splits has s + 1 leaves.
    """
    s = checks.counts("splits", splits, 0)
    rho = checks.between("rho", rho, 0, 1)
    split = np.log(rho / checks.whole("questions", questions, 1))
    return s * split + (s + 1) * np.log((1 - rho) / checks.whole("classes", classes, 1))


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
        return sum(child.splits for child in self.children) + bool(self.children)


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
        self.questions = _distinct(questions)
        self.splits = splits
        self.classes = classes
        self._check_settings()

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit to inputs X of shape (N, p), and labels y of at most `classes` kinds."""
        self._check_settings()
        checks.same_order(X=X, y=y)
        self._questions, (g, names) = _distinct(self.questions), labels.numbered(y, self.classes)
        X, g = self._training_sample(X, g)
        if (last := max(j for j, _ in self._questions)) >= X.shape[1]:
            raise ValueError(
                f"a question asks about column {last}, but X has {X.shape[1]} feature(s)"
            )
        answers = np.transpose([X[:, j] > c for j, c in self._questions])
        self.root = self._grow(answers, g.astype(int))
        self._names, self.classes_ = names, names[np.flatnonzero(self.root.counts)]
        return self

    def predict(self, X: ArrayLike) -> Labels:
        """The class at each row of X."""
        X = self._new_points(X)

        def answer(node: Node, rows: Ints) -> None:
            if node.question is None:
                said[rows] = node.label
            else:
                yes = X[rows, node.question[0]] > node.question[1]
                answer(node.children[0], rows[~yes])
                answer(node.children[1], rows[yes])

        said = np.empty(len(X), np.int64)
        answer(self.root, np.arange(len(X)))
        return self._names[said]

    def boxes(self) -> tuple[Floats, Floats, Labels]:
        """The partition: each leaf's lower and upper corner, which may be infinite, and class."""
        self._require_fit()

        def walk(node: Node, low: Floats, high: Floats) -> Iterator[tuple[Floats, Floats, int]]:
            if node.question is None:
                yield low, high, node.label
            else:
                on_axis = np.arange(len(low)) == node.question[0]
                cut = node.question[1]
                yield from walk(node.children[0], low, np.where(on_axis, cut, high))
                yield from walk(node.children[1], np.where(on_axis, cut, low), high)

        edge = np.full(self.n_features_in_, np.inf)
        low, high, label = map(np.array, zip(*walk(self.root, -edge, edge), strict=True))
        return low, high, self._names[label]

    def bound(self, delta: float = 0.05, rho: float = 0.5) -> float:
        """Occam's bound on this tree's risk, by Clopper-Pearson, from its own training errors."""
        self._require_fit()
        return float(self._bounds([self.root], delta, rho)[0])

    def prunings(self) -> list[Self]:
        """For 0, 1, 2, ... splits, the cut of that size with the fewest training errors."""
        self._require_fit()
        trees = []
        for root in _best_of_each_size(self.root):
            trees.append(copy.copy(self))
            trees[-1].root = root
        return trees

    def prune(self, delta: float = 0.05, rho: float = 0.5) -> Self:
        """Of all the ways to cut this tree back, the one with the lowest `bound`."""
        trees = self.prunings()
        return trees[self._bounds([tree.root for tree in trees], delta, rho).argmin()]

    def __sklearn_clone__(self) -> Self:
        return type(self)(**self.get_params())  # `clone` would object that repeats are dropped

    def _check_settings(self) -> None:
        checks.whole("splits", self.splits, 0, 300)
        checks.whole("classes", self.classes, 2, 1000)

    def _bounds(self, roots: list[Node], delta: float, rho: float) -> Floats:
        errors, splits = np.transpose([(root.errors, root.splits) for root in roots])
        n = sum(self.root.counts)
        prior = log_prior(splits, len(self._questions), self.classes, rho)
        delta = checks.between("delta", delta, 0, 1)
        return bounds.occam(bounds.clopper_pearson, errors, n, delta, log_prior=prior)

    def _grow(self, answers: Bools, y: Ints) -> Node:
        """`answers` has a row for each point, and a column for each question."""
        # A node's path is the tuple of answers that leads to it from the root.
        counts: dict[_Path, Ints] = {}
        asked: dict[_Path, tuple[int, float]] = {}
        waiting: list[tuple[Floats, int, _Path, int, Ints]] = []  # a heap of each leaf's best split

        def add_leaf(path: _Path, rows: Ints) -> None:
            counts[path] = np.bincount(y[rows], minlength=self.classes)
            present = np.flatnonzero(counts[path])
            # For each class and question, how many of these points answer yes, and how many no.
            yes = np.array([answers[rows[y[rows] == g]].sum(axis=0) for g in present])
            no = counts[path][present, np.newaxis] - yes
            divides = yes.any(axis=0) & no.any(axis=0)
            if len(present) > 1 and divides.any() and len(path) < 40:
                after = np.where(divides, _impurity(yes) + _impurity(no), np.inf).round(9)
                change = after.min() - _impurity(counts[path])
                heapq.heappush(waiting, (change, len(path), path, int(after.argmin()), rows))

        def build(path: _Path) -> Node:
            children = (build((*path, False)), build((*path, True))) if path in asked else ()
            return Node(tuple(counts[path].tolist()), asked.get(path), children)

        add_leaf((), np.arange(len(y)))
        while waiting and len(asked) < self.splits:
            _, _, path, best, rows = heapq.heappop(waiting)
            asked[path] = self._questions[best]
            yes = answers[rows, best]
            add_leaf((*path, False), rows[~yes])
            add_leaf((*path, True), rows[yes])
        return build(())


def _distinct(questions: Sequence[tuple[int, float]]) -> list[tuple[int, float]]:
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
    """The best cut with s splits joins the best cuts of the children with s − 1 between them."""
    best = {0: Node(node.counts)}
    if node.children:
        sides = (enumerate(_best_of_each_size(child)) for child in node.children)
        for (i, no), (j, yes) in itertools.product(*sides):
            if i + j + 1 not in best or no.errors + yes.errors < best[i + j + 1].errors:
                best[i + j + 1] = replace(node, children=(no, yes))
    return [best[size] for size in range(len(best))]

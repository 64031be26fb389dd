"""Learners that remember earlier fits, derive settings in `__init__`, or predict amounts."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pytest
from pytest import approx
from sklearn.base import BaseEstimator
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier, StackingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from slt_helpers import datasets, figures, selection
from slt_helpers.classifiers import PlugIn
from slt_helpers.neighbors import KNN

from .learners import Vote
from .tables import tagged
from .test_dependence import CALLS

X, COINS = tagged(400)
EVERYTHING = []


class Hoards:
    def __init__(self):
        self.seen = []

    def fit(self, X, y):
        self.seen += zip(X, y, strict=True)

    def predict(self, X):
        points, labels = map(np.array, zip(*self.seen, strict=True))
        return labels[np.linalg.norm(X[:, None] - points, axis=2).argmin(axis=1)]


class InTheClass(Hoards):
    seen: ClassVar[list] = []

    def __init__(self):
        pass


class AnEstimator(InTheClass, BaseEstimator):
    def __sklearn_is_fitted__(self):
        return True


class InADefault(Hoards):
    def __init__(self, seen=[]):  # noqa: B006 (the mistake under test)
        self.seen = seen


class InAGlobal(Hoards):
    def fit(self, X, y):
        EVERYTHING.extend(zip(X, y, strict=True))
        self.seen = EVERYTHING


class FitsOnce(Hoards):
    def fit(self, X, y):
        if not self.seen:
            super().fit(X, y)


class Wraps:
    def __init__(self, model):
        self.model = model

    def fit(self, X, y):
        pass

    def predict(self, X):
        return self.model.predict(X)


class UsesTheGlobals(Wraps):
    def __init__(self):
        pass

    def fit(self, X_train, y_train):
        self.model = KNeighborsClassifier(1).fit(X, COINS)


class FitsInInit(Wraps):
    def __init__(self, X, y):
        self.model = KNeighborsClassifier(1).fit(X, y)


def fitted(learner):
    learner.fit(X, COINS)
    return learner


LEAKS = {
    "instance": lambda: fitted(Hoards()),
    "class": lambda: fitted(InTheClass()) and InTheClass(),
    "default": lambda: fitted(InADefault()) and InADefault(),
    "global": lambda: fitted(InAGlobal()) and InAGlobal(),
    "once": lambda: fitted(FitsOnce()),
    "wrapped": lambda: Wraps(fitted(KNeighborsClassifier(1))),
    "globals": UsesTheGlobals,
    "in __init__": lambda: FitsInInit(X, COINS),
    "in a pipeline": lambda: make_pipeline(fitted(AnEstimator())),
    "in a PlugIn": lambda: PlugIn(fitted(Hoards())),
    "frozen": lambda: FrozenEstimator(fitted(KNeighborsClassifier(1))),
    "frozen inside": lambda: CalibratedClassifierCV(
        FrozenEstimator(fitted(KNeighborsClassifier(1)))
    ),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("leak", LEAKS)
def test_a_learner_that_remembers_is_stopped(leak, call):
    with pytest.raises(ValueError, match="earlier fit"):
        CALLS[call](LEAKS[leak](), X, COINS)
    for memory in InTheClass.seen, InADefault().seen, EVERYTHING:
        memory.clear()


class Features(Vote):
    """It draws once with no seed, and at each fit with one."""

    def __init__(self, k=1):
        self.k = k
        self.scale = 1 + np.random.default_rng().random(3) / 100
        self.rng = np.random.default_rng(0)

    def fit(self, X, y):
        super().fit(X * self.scale + self.rng.normal(0, 0.05, X.shape), y)


def test_a_learner_that_starts_afresh_gets_a_true_certificate():
    forest = RandomForestClassifier(5, warm_start=True, random_state=0)
    for learner in Hoards(), fitted(Vote(1)), fitted(Features()), fitted(KNN(1)), fitted(forest):
        assert CALLS["certify"](learner, X, COINS).bound > 0.45


class Window:
    def __init__(self, width):
        self.width = width
        self.gamma = 1 / width**2

    def fit(self, X, y):
        self.X, self.y = X, y

    def predict(self, X):
        weights = self.weights(X - self.X.T)
        return weights @ self.y / weights.sum(axis=1)

    def weights(self, distance):
        return np.exp(-self.gamma * distance**2)


class ByAFunction(Window):
    def __init__(self, width):
        self.width = width
        self.weights = lambda distance: np.exp(-((distance / self.width) ** 2))


@dataclass
class AfterInit(Window):
    width: float

    def __post_init__(self):
        self.gamma = 1 / self.width**2


class Slotted:
    __slots__ = "X", "gamma", "width", "y"
    __init__ = Window.__init__
    fit, predict, weights = Window.fit, Window.predict, Window.weights


class Renames(Window):
    def __init__(self, h):
        self.width = h
        self.gamma = 1 / h**2


class ForgetsAnArgument(Window):
    def __init__(self, width, power):
        self.width = width
        self.gamma = 1 / width**power


@pytest.mark.parametrize("kind", [Window, ByAFunction, AfterInit, Slotted])
def test_what_init_derives_follows_the_control(kind):
    x, y = datasets.chirp(120, 0)
    live = figures.explore(kind(0.3), x, y, {"width": [0.05, 0.3]})
    wide = live.numbers["test_error"]
    live.set(width=0.05)
    assert live.numbers == approx(figures.explore(Window(0.05), x, y).numbers)
    assert live.numbers["test_error"] < wide / 2


def test_it_follows_in_a_subclass_of_ours_and_inside_another_learner():
    class Odd(KNN):
        def __init__(self, half):
            self.half = half
            super().__init__(2 * half + 1)

    expected = figures.explore(KNN(9), X, COINS).numbers
    for learner in Odd(0), PlugIn(Odd(0)):
        assert figures.explore(learner, X, COINS, {"half": [4]}).numbers == expected


@pytest.mark.parametrize("learner", [Renames(0.3), ForgetsAnArgument(0.3, 2)])
def test_a_setting_that_cannot_be_followed_is_stopped(learner):
    with pytest.raises(ValueError, match=r"__init__ computes something from width"):
        figures.explore(learner, *datasets.chirp(120, 0), {"width": [0.05, 0.3]})


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize("top", [5, 10, 19])
def test_ratings_are_not_scored_as_classes(call, top):
    ratings = np.clip(np.round(top * X[:, 0] + 0.1 * top * np.sin(range(400))), 1, top)
    with pytest.raises(ValueError, match=r'task="regression".*loss="squared"'):
        CALLS[call](Vote(1), X, ratings)


def test_a_subclass_that_does_not_keep_its_arguments_keeps_its_settings():
    class PassesOn(KNeighborsClassifier):
        def __init__(self, **settings):
            super().__init__(**settings)

    class Renamed(KNN):
        def __init__(self, neighbours):
            super().__init__(neighbours)

    expected = CALLS["certify"](KNeighborsClassifier(25), X, COINS).wrong
    for learner in PassesOn(n_neighbors=25), Renamed(25), PlugIn(Renamed(25)):
        assert (CALLS["certify"](learner, X, COINS).wrong == expected).all()
        assert (CALLS["hold_out"](learner, X, COINS)[0] == expected).all()


def test_stacking_and_documents():
    stack = StackingClassifier([("near", KNeighborsClassifier())])
    assert CALLS["certify"](stack, X, X[:, 0] > 0.5).errors < 10
    notes = [f"{'good' if coin else 'bad'} film, number {i % 40}" for i, coin in enumerate(COINS)]
    reader = make_pipeline(TfidfVectorizer(), KNeighborsClassifier(1))
    assert CALLS["certify"](reader, notes, COINS, independent=True).errors < 10


def test_a_task_settles_it():
    ratings = np.round(9 * X[:, 0])
    as_classes = selection.certify({1: Vote(1)}, X, ratings, task="classification")
    as_amounts = selection.certify({1: Vote(1)}, X, ratings, task="regression", tolerance=1)
    assert as_amounts.errors < 5 < as_classes.errors and as_amounts.by_class == {}
    with pytest.raises(ValueError, match="Give a tolerance"):
        selection.certify({1: Vote(1)}, X, ratings, task="regression")

"""What the workbench adds to the fits themselves, beside a plain loop that makes the same fits."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from slt_helpers import datasets, figures, selection

from .kernel import milliseconds


def _loop(learner: Any, X: Any, y: Any, vary: dict[str, list[Any]]) -> None:
    """Training and test error at each value."""
    ((key, values),) = vary.items()
    usable = ~selection.set_aside(len(y))
    X = X[usable]
    y = y[usable]
    test = selection.set_aside(len(y))
    parts = (X[~test], y[~test]), (X[test], y[test])
    for value in values:
        model = clone(learner).set_params(**{key: value}).fit(*parts[0])
        for inputs, labels in parts:
            np.mean(model.predict(inputs) != labels)


def _choose_and_test(candidates: dict[int, Any], X: Any, y: Any) -> None:
    test = selection.set_aside(len(y))
    X_train = X[~test]
    y_train = y[~test]
    fold = selection.assign_folds(int(np.sum(~test)), 10)
    for learner in candidates.values():
        for out in (fold == v for v in range(10)):
            clone(learner).fit(X_train[~out], y_train[~out]).predict(X_train[out])
    clone(learner).fit(X_train, y_train).predict(X[test])


def _tables() -> Iterator[tuple[str, Any, Any]]:
    """Tables of 100,000 rows, on which the checks have little and much to do."""
    data = datasets.esl_mixture(100_000, 1)
    yield "2 inputs", pd.DataFrame(data.X, columns=["length", "width"]), data.y
    rng = np.random.default_rng(0)
    mixed = np.column_stack(
        [data.X, rng.normal(size=(100_000, 8)), rng.integers(90, size=(100_000, 10))]
    )
    yield "20 inputs, half of them whole numbers", pd.DataFrame(mixed).add_prefix("x"), data.y


def _checks(X: Any, y: Any) -> None:
    """Everything that `certify` does besides fitting: it is given a learner that takes no time."""
    selection.certify({"guess": DummyClassifier()}, X, y)


def _jobs() -> Iterator[tuple[str, Callable[[], object], Callable[[], object]]]:
    large, small = (datasets.esl_mixture(N, 1) for N in (100_000, 5000))
    table = pd.DataFrame(large.X, columns=["length", "width"]), np.array(["no", "yes"])[large.y]
    forest = RandomForestClassifier(10, random_state=0)
    jobs: list[tuple[Any, ...]] = [
        ("explore: forests, 100,000 rows", forest, *table, {"max_depth": [2, 4, 8, 16]}),
        (
            "explore: k-NN, 100,000 rows",
            KNeighborsClassifier(),
            *table,
            {"n_neighbors": [1, 5, 25]},
        ),
        ("explore: SVC, 5,000 rows", SVC(), small.X, small.y, {"C": list(np.logspace(-2, 2, 9))}),
        ("explore: SVC, the digits", SVC(), *datasets.digits(), {"C": list(np.logspace(-2, 2, 9))}),
    ]
    for name, *job in jobs:
        yield name, partial(_loop, *job), partial(figures.explore, *job)
    trees = {depth: DecisionTreeClassifier(max_depth=depth) for depth in (4, 8, 12)}
    work = (partial(way, trees, *table) for way in (_choose_and_test, selection.certify))
    yield "certify: trees, 100,000 rows", next(work), next(work)


def measure() -> Iterator[tuple[str, float, float]]:
    """Seconds for the loop and for the workbench: medians of three, taking turns."""
    figures.explore(DecisionTreeClassifier())  # the first figure loads fonts
    for name, *ways in _jobs():
        plain, ours = np.median([[milliseconds(way) for way in ways] for _ in range(3)], axis=0)
        yield name, plain / 1000, ours / 1000
    trees = {depth: DecisionTreeClassifier(max_depth=depth) for depth in (4, 8, 12)}
    for name, X, y in _tables():
        fits = milliseconds(partial(_choose_and_test, trees, X, y))
        checks = np.median([milliseconds(partial(_checks, X, y)) for _ in range(5)])
        yield f"certify's checks alone: {name}", fits / 1000, float(fits + checks) / 1000

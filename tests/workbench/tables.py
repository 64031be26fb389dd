"""Tables whose rows are not independent, and a learner that writes down the rows that it meets."""

from typing import ClassVar

import numpy as np
import pandas as pd


def patients(count=200, rows=10, seed=0):
    """Each patient's rows scatter around a point of their own. Their label is a coin flip."""
    rng = np.random.default_rng(seed)
    patient = np.repeat(np.arange(count), rows)
    inputs = rng.normal(size=(count, 5))[patient] + rng.normal(0, 0.15, (len(patient), 5))
    return (
        pd.DataFrame(inputs, columns=list("abcde")),
        rng.integers(2, size=count)[patient],
        patient,
    )


def series(days=1600, seed=0):
    """Inputs that wander, and a label that changes with the season."""
    rng = np.random.default_rng(seed)
    day = np.arange(days)
    inputs = rng.normal(size=(days, 3)).cumsum(axis=0)
    return pd.DataFrame(inputs, columns=list("abc")), np.sin(day / 200) > 0, day


def survey(people=500, questions=4, seed=0):
    rng = np.random.default_rng(seed)
    return rng.integers(1, 6, (people, questions)), rng.integers(2, size=people)


def tagged(n, seed=0):
    """Noise, in which the first input tells which row it is."""
    rng = np.random.default_rng(seed)
    return rng.random((n, 3)), rng.integers(2, size=n)


class Witness:
    """`meetings` has the tags of the training rows and of the asked rows, for each `predict`."""

    meetings: ClassVar[list] = []

    def __init__(self, k=1):
        self.k = k

    def fit(self, X, y):
        self.tags = X[:, 0]

    def predict(self, X):
        self.meetings.append((self.tags, X[:, 0]))
        return np.zeros(len(X), int)


def meetings(call, X):
    """For each `predict` during the call: masks of the rows that trained it, and that it met."""
    Witness.meetings.clear()
    call()
    return [(np.isin(X[:, 0], fit), np.isin(X[:, 0], asked)) for fit, asked in Witness.meetings]

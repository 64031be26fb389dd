"""Oracles for trees."""

from functools import cache

import numpy as np
from pytest import approx

from slt_helpers import datasets, trees

from .bounds import exact
from .datasets import BOOK

QUESTIONS = [(j, round(0.4 * c - 2, 1)) for j in (0, 1) for c in range(16)]


@cache
def prunings(N):
    """tests/topics/test_trees.py checks these trees. The oracles check what is said of them."""
    data = datasets.esl_mixture(N)
    cuts = trees.Tree(QUESTIONS, 60).fit(data.X, data.y).prunings()[:41]
    return [(cut, np.sum(cut.predict(data.X) != data.y)) for cut in cuts]


def judged_tree(cut, errors, N):
    return {"training_error": errors / N, "risk": approx(BOOK.mixture.risk(cut.predict), abs=1e-3)}


def tree(splits, N):
    (cut, errors), bits = prunings(N)[splits], 8 * splits + 2
    return judged_tree(cut, errors, N) | {
        "bits": bits,
        "bound": exact(errors, N, 0.05 / 2.0**bits),
    }, None


def occam(errors, splits, N, rho, delta):
    return exact(errors, N, delta * (rho / 32) ** splits * ((1 - rho) / 2) ** (splits + 1))


def pruning(N, rho, delta):
    tops = [occam(errors, s, N, rho, delta) for s, (_, errors) in enumerate(prunings(N))]
    s = np.argmin(tops)
    return judged_tree(*prunings(N)[s], N) | {"splits": s, "bound": tops[s]}, None

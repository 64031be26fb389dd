"""Oracles for model selection."""

from functools import cache

import numpy as np
from pytest import approx
from scipy import optimize, special, stats
from sklearn.neighbors import KNeighborsClassifier

from slt_helpers import datasets, neighbors, selection

from .bounds import exact
from .datasets import lattice
from .neighbors import knn


def winners_curse(M, m, seed):
    best, j = np.random.default_rng(seed).binomial(m, 0.5, M).min(), np.arange(m + 1)
    numbers = {"winner": best / m}
    for name, delta in ("plain", 0.05), ("union", 0.05 / M):
        covers = stats.binom.pmf(j, m, 0.5) @ (exact(j, m, delta) >= 0.5)
        numbers |= {f"{name}_bound": exact(best, m, delta), f"{name}_coverage": covers**M}
    return numbers, None


def choose_k(split, V, m, seed):
    data, ks, numbers = datasets.esl_mixture(200, seed), range(1, 50, 2), {}
    held = [
        selection.hold_out(neighbors.KNN(k), data.X, data.y, fraction=m / 200, seed=split)[0].mean()
        for k in ks
    ]
    folded = folded_scores(split, V, seed)
    for name, scores in ("hold_out", held), ("v_fold", folded):
        k = ks[np.argmin(scores)]
        numbers |= {
            f"{name}_k": k,
            f"{name}_score": min(scores),
            f"{name}_risk": knn(k, seed=seed)[0]["risk"],
        }
    return numbers, None


def difference(a, b, m, delta=0.05):
    """From SciPy's own exact intervals."""
    s = stats.binomtest(a + b, m).proportion_ci(1 - delta / 2)
    theta = stats.binomtest(a, a + b).proportion_ci(1 - delta / 2) if a + b else (0, 1)
    corners = [one * (2 * other - 1) for one in s for other in theta]
    return min(corners), max(corners)


def two_classifiers(both, only_a, only_b, m):
    low, high = difference(only_a, only_b, m)
    A, B = (stats.binomtest(both + own, m).proportion_ci() for own in (only_a, only_b))
    p = stats.binomtest(only_a, only_a + only_b).pvalue if only_a + only_b else 1
    overlap = A.low <= B.high and B.low <= A.high
    return {"p_value": p, "low": low, "high": high, "overlap": int(overlap)}, None


def errors_by_k(data, out):
    """For k = 1, 3, ..., 49: the errors on the points that are `out`, of a fit to the others."""
    near = KNeighborsClassifier(49).fit(data.X[~out], data.y[~out]).kneighbors(data.X[out])[1]
    votes = data.y[~out][near].cumsum(axis=1) / np.arange(1, 50)
    return np.sum((votes > 0.5) != data.y[out, np.newaxis], axis=0)[::2]


@cache
def folded_scores(split, V, seed):
    data, fold = datasets.esl_mixture(200, seed), selection.assign_folds(200, V, split)
    return sum(errors_by_k(data, fold == held) for held in range(V)) / 200


@cache
def rows_per_person(rows, spread, seed):
    X, y, person = datasets.people(400, rows, spread, seed)
    points, class_0, class_1 = lattice()
    numbers = {}
    for name, unit in ("rows", np.arange(len(y))), ("people", person):
        test = selection.set_aside(len(y), groups=unit)
        model = KNeighborsClassifier(1).fit(X[~test], y[~test])
        wrong = model.predict(X[test]) != y[test]
        if name == "rows":
            top = exact(wrong.sum(), len(wrong), 0.05)
        else:  # The people have equally many rows, so the average over them is that over the rows.
            top = kl_bound(wrong.mean(), 100, 0.05)
        risk = np.where(model.predict(points), class_0, class_1).sum() / 2
        numbers |= {f"{name}_bound": top, f"{name}_risk": approx(risk, abs=0.004)}
    return numbers, None


def kl_bound(mean, n, delta):
    def excess(r):
        return special.rel_entr([mean, 1 - mean], [r, 1 - r]).sum() + np.log(delta) / n

    return optimize.brentq(excess, mean + 1e-12, 1 - 1e-12) if mean < 1 else 1

"""Oracles for VC dimension."""

import math

import numpy as np
from pytest import approx
from scipy import stats

from slt_helpers import vc

from .datasets import BOOK


def rectangles_on_a_circle(N):
    """A rectangle picks the points that are in both a run from the left and a run from below."""
    angle, runs = 2 * np.pi * np.arange(N) / N + 0.1, []
    for order in np.argsort([np.cos(angle), np.sin(angle)]).tolist():
        runs.append({frozenset(order[i:j]) for j in range(N + 1) for i in range(j + 1)})
    return len({across & up for across in runs[0] for up in runs[1]})


def count(family, N):
    line = {"one function": 1, "constants": 2, "thresholds": N + 1, "two-way thresholds": 2 * N}
    known = line | {"intervals": math.comb(N + 1, 2) + 1, "half-planes": N * N - N + 2}
    return known.get(family) or rectangles_on_a_circle(N)


def growth(N, family):
    d = dict(zip(vc.CLASSES, [0, 1, 1, 2, 2, 3, 4], strict=True))[family]
    return {
        "dimension": d,
        "labellings": count(family, N),
        "sauer": stats.binom.cdf(d, N, 0.5) * 2**N,
    }, None


def real_gap(N, d, delta):
    cuts = np.linspace(-3, 4, 3000)
    risks, gaps = BOOK.mixture.linear_risk([0, 0, 1], cuts), []
    for seed in range(150):
        data = BOOK.mixture.sample(N, seed)
        zeros, ones = (np.sort(data.X[data.y == g, 1]) for g in (0, 1))
        gaps.append(
            np.abs(
                risks - (len(zeros) - zeros.searchsorted(cuts) + ones.searchsorted(cuts)) / N
            ).max()
        )
    n = min(N, 400)  # beyond that it falls like 1/√N
    signs = vc.rademacher(vc.labellings("two-way thresholds", range(n)), 500) * np.sqrt(n / N)
    slack, d = np.sqrt(-np.log(delta) / (2 * N)), min(d, N)
    return {
        "vc_bound": np.sqrt(2 * d * np.log(np.e * N / d) / N) + slack,
        "rademacher_bound": approx(signs + slack, abs=0.1 * signs),
        "rademacher": approx(signs, rel=0.1),
        "largest_gap": approx(np.mean(gaps), rel=0.12),
    }, None

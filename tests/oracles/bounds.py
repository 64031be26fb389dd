"""Oracles for the bounds."""

import math

import numpy as np
from pytest import approx
from scipy import stats
from scipy.optimize import brentq, minimize_scalar
from scipy.special import rel_entr
from sklearn.linear_model import LogisticRegression

from slt_helpers import datasets

from .datasets import BOOK
from .neighbors import knn


def exact(errors, m, delta):
    return np.where(errors < m, stats.beta.isf(delta, errors + 1, np.maximum(m - errors, 1)), 1)[()]


def kl(q, r):
    return rel_entr(q, r) + rel_entr(1 - q, 1 - r)


def kl_inverse(q, allowed):
    top = 1 - 1e-15
    return (
        brentq(lambda r: kl(q, r) - allowed, q, top, xtol=1e-15)
        if q < 1 and kl(q, top) > allowed
        else 1
    )


def invert(rate, errors, m, delta):
    tail = sum(math.comb(m, j) * rate**j * (1 - rate) ** (m - j) for j in range(errors + 1))
    return {"tail": tail, "bound": exact(errors, m, delta)}, None


def every_bound(bound, m, delta):
    """The named bound after 0, 1, ..., m errors."""
    j = np.arange(m + 1)
    return {
        "Clopper-Pearson": lambda: exact(j, m, delta),
        "strict tail": lambda: np.append(0, exact(j[:-1], m, delta)),
        "Wald": lambda: j / m + stats.norm.isf(delta) * np.sqrt(j * (m - j) / m**3),
        "Chernoff": lambda: np.array([kl_inverse(q, -np.log(delta) / m) for q in j / m]),
    }[bound]()


def coverage(rate, bound, m, delta):
    j, tops = np.arange(m + 1), every_bound(bound, m, delta)
    rates = np.minimum(np.append(rate, tops + 1e-13), 1)[:, np.newaxis]
    here, *others = np.sum(stats.binom.pmf(j, m, rates) * (tops >= rates), axis=1)
    return {"coverage": here, "worst_coverage": min(others)}, None


def legendre(lam, x, rate):
    def gap(at):
        return at * x - math.log(1 - rate + rate * math.exp(at))

    best = minimize_scalar(lambda at: -gap(at)).x
    return {"gap": gap(lam), "transform": gap(best), "best_lambda": approx(best, abs=1e-6)}, None


def certify(m, delta, seed):
    test = BOOK.mixture.sample(m, 1000 + seed)
    errors = np.sum(knn(15)[1](test.X) != test.y)
    return {
        "test_error": errors / m,
        "clopper_pearson": exact(errors, m, delta),
        "chernoff": kl_inverse(errors / m, -np.log(delta) / m),
        "risk": approx(0.2499, abs=1e-3),
    }, None


def loss_law(rate, m, loss):
    """The chances that m losses add up to 0, ½, 1, ..., and the variance of one."""
    halves = {  # the chances of a loss of 0, ½ and 1
        "0 or 1": [1 - rate, 0, rate],
        "0, ½ or 1": [(1 - rate) ** 2, 2 * rate * (1 - rate), rate**2],
        "0 or ½": [1 - 2 * rate, 2 * rate, 0],
    }[loss]
    law = (
        np.polynomial.polynomial.polypow(halves, m)
        if m < 500
        else np.fft.irfft(np.fft.rfft(halves, 2 * m + 2) ** m)
    )
    return law, np.dot(halves, [0, 0.25, 1]) - rate**2


def tails_at(deviation, rate, m, loss, side):
    (law, v), sign = loss_law(rate, m, loss), 1 if side == "too high" else -1
    s, b = m * deviation, 1 - rate if sign > 0 else rate
    u, there = b * s / (m * v), rate + sign * s / m
    return {
        "exact": law[sign * (np.arange(len(law)) / 2 - m * rate) >= s - 1e-9].sum(),
        "chernoff": np.exp(-m * kl(there, rate)) if 0 <= there <= 1 else 0,
        "bennett": np.exp(-m * v / b**2 * ((1 + u) * np.log(1 + u) - u)),
        "bernstein": np.exp(-m * v / b**2 * 9 * (1 + u / 3 - np.sqrt(1 + 2 * u / 3))),
        "hoeffding": np.exp(-2 * s**2 / m),
    }


def tails(rate, m, loss, side):
    return tails_at(3 * np.sqrt(loss_law(rate, m, loss)[1] / m), rate, m, loss, side), None


def margins(m, rate, delta):
    q, u, u2 = round(rate * m) / m, -np.log(delta) / m, np.log(2 / delta) / (m - 1)

    def slack(r):
        return q + np.sqrt(2 * r * (1 - r) * u) + u / 3 - r

    tops = {
        "hoeffding": q + np.sqrt(u / 2),
        "empirical_bernstein": q + np.sqrt(2 * q * (1 - q) * u2) + 7 * u2 / 3,
        "explicit_bernstein": q + np.sqrt(2 * q * u) + 3 * u,
        "bernstein": brentq(slack, q, 1) if slack(1) < 0 else 1,
        "chernoff": kl_inverse(q, u),
        "clopper_pearson": exact(round(rate * m), m, delta),
    }
    return {name: min(top, 1) for name, top in tops.items()}, None


def misses(errors, n, rate):
    """Whether the Clopper-Pearson interval misses the rate, and whether the sequence does."""
    smaller = np.minimum(stats.binom.cdf(errors, n, rate), stats.binom.sf(errors - 1, n, rate))
    return smaller < 0.025, (n + 1) * stats.binom.pmf(errors, n, rate) < 0.05


def chances_of_a_miss(m, rate):
    """For each of those two, a row: the chance of a miss within 1, 2, ..., m points."""
    alive, lost = np.ones((2, 1)), []
    for n in range(1, m + 1):
        alive = (1 - rate) * np.pad(alive, ((0, 0), (0, 1))) + rate * np.pad(
            alive, ((0, 0), (1, 0))
        )
        alive[np.array(misses(np.arange(n + 1), n, rate))] = 0
        lost.append(1 - alive.sum(axis=1))
    return np.transpose(lost)


def peeking(m, seed, rate):
    errors = np.cumsum(np.random.default_rng(seed).random(m) < rate)
    seen, lost = misses(errors, np.arange(1, m + 1), rate)[0], chances_of_a_miss(m, rate)[:, -1]
    return {"misses": seen.sum(), "chance_of_a_miss": lost[0], "for_the_sequence": lost[1]}, None


def logistic_direction(data):
    model = LogisticRegression(C=500, tol=1e-10).fit(data.X, data.y)
    beta = np.append(model.intercept_, model.coef_)
    return beta / np.linalg.norm(beta)


def pac_bayes_bound(training, length, N, delta):
    return kl_inverse(training, (length**2 / 2 + np.log(2 * np.sqrt(N) / delta)) / N)


def pac_bayes(length, N, delta):
    data, new = datasets.esl_mixture(N), BOOK.mixture.sample(10_000, seed=1000)
    half = np.random.default_rng(1).standard_normal((2000, 3))
    w = np.float32(length * logistic_direction(data) + np.vstack([half, -half]))
    training, test = (
        np.mean((np.float32(s.X[:5000]) @ w[:, 1:].T > -w[:, 0]) != s.y[:5000, None])
        for s in (data, new)
    )
    top = pac_bayes_bound(training, length, N, delta)
    found = {"training_error": training, "test_error": test, "bound": top}
    return {name: approx(value, abs=0.01) for name, value in found.items()}, None

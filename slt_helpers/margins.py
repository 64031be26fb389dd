"""Surrogate losses, the perceptron, and a bound that sees margins but no dimension (chapter 16).

Labels are −1 and +1. A score f(x) predicts by its sign, and its margin at a point is y f(x).
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit, logit

from ._input import checks, signed_labels
from ._input.checks import Floats
from .vc import gap_bound

__all__ = [
    "SURROGATES",
    "ball_rademacher",
    "best_score",
    "conditional_risk",
    "margin_bound",
    "perceptron",
    "surrogate",
]

SURROGATES = ("hinge", "logistic", "squared", "exponential")


def surrogate(loss: str, margins: ArrayLike) -> Floats:
    """The loss φ(u) at each margin u.

    "hinge"        max(0, 1 − u)
    "logistic"     ln(1 + exp(−u))
    "squared"      (1 − u)²
    "exponential"  exp(−u), which is `inf` below u = −709
    """
    loss = checks.one_of("loss", loss, SURROGATES)
    u = checks.floats("margins", margins)
    if loss == "hinge":
        return np.maximum(0, 1 - u)
    if loss == "logistic":
        return -log_expit(u)
    if loss == "squared":
        return (1 - u) ** 2
    with np.errstate(over="ignore"):
        return np.exp(-u)


@checks.paired
def conditional_risk(loss: str, score: ArrayLike, eta: ArrayLike) -> Floats:
    """η φ(score) + (1 − η) φ(−score): the mean loss where the label is +1 with probability η."""
    f, eta = checks.broadcast(
        score=checks.floats("score", score), eta=checks.within("eta", eta, 0, 1)
    )
    # A label that never occurs costs nothing, even if its loss is infinite.
    if_plus = np.where(eta > 0, surrogate(loss, f), 0)
    if_minus = np.where(eta < 1, surrogate(loss, -f), 0)
    return eta * if_plus + (1 - eta) * if_minus


def best_score(loss: str, eta: ArrayLike) -> Floats:
    """The score with the least `conditional_risk`, for each η.

    The hinge has many at η = 0, 1/2 and 1, and we give the one nearest to zero. The logistic and
    exponential losses have none at η = 0 and 1, and we give ∓inf.
    """
    loss = checks.one_of("loss", loss, SURROGATES)
    eta = checks.within("eta", eta, 0, 1)
    if loss == "hinge":
        return np.sign(2 * eta - 1)
    if loss == "squared":
        return 2 * eta - 1
    return logit(eta) if loss == "logistic" else logit(eta) / 2


def perceptron(X: ArrayLike, y: ArrayLike, passes: int = 1000) -> Floats:
    """The perceptron's weights: a row of zeros for the start, then a row after each mistake.

    It goes round the points in order, and adds y x to w whenever y w·x ≤ 0, until a whole pass
    has no mistake. There is no intercept: for one, give X a column of ones.
    """
    X, y = signed_labels.read(X, y)
    path = [np.zeros(X.shape[1])]
    for _ in range(checks.whole("passes", passes, 1)):
        before = len(path)
        for step in y[:, np.newaxis] * X:
            if path[-1] @ step <= 0:
                path.append(path[-1] + step)
        if len(path) == before:
            return np.array(path)
    raise ValueError(
        f"the perceptron still makes mistakes in pass {passes:,}: either no plane through the "
        "origin separates the classes, or the margin is small and it needs more passes"
    )


def ball_rademacher(X: ArrayLike, B: float = 1, draws: int = 1000, seed: int = 0) -> float:
    """The Rademacher complexity of the scores w·x with ‖w‖ ≤ B, on the rows of X.

    For signs ξ, the best w points along Σ ξᵢxᵢ, and reaches B ‖Σ ξᵢxᵢ‖/N. This is the mean of
    that over `draws` random sets of signs. Its expectation is at most Bρ/√N, if every ‖xᵢ‖ ≤ ρ.
    """
    X = checks.points(X)
    B = checks.number("B", B)
    (rng,) = checks.generators(seed, 1)
    lengths = [
        np.linalg.norm(rng.choice([-1.0, 1.0], len(X)) @ X)
        for _ in range(checks.whole("draws", draws, 1, 1_000_000))
    ]
    return B * float(np.mean(lengths)) / len(X)


def margin_bound(
    margins: ArrayLike,
    gamma: ArrayLike,
    *,
    B: float,
    rho: float,
    delta: float | None = None,
    log_delta: float | None = None,
) -> Floats:
    """The share of the N training margins at or below γ, plus 2Bρ/(γ√N) + √(t/2N), for each γ.

    With probability at least 1 − δ, no score w·x with ‖w‖ ≤ B has a larger risk, provided that
    the law keeps ‖x‖ ≤ ρ. With a kernel, read ‖f‖ ≤ B and K(x, x) ≤ ρ². There is no intercept.
    Fix B, ρ and γ before seeing the data, or divide δ by the number of values on your list.
    The bound is not cut off at 1.
    """
    u = checks.floats("margins", margins)
    gamma = checks.floats("gamma", gamma)
    B = checks.number("B", B)
    rho = checks.number("rho", rho)
    if u.ndim != 1 or len(u) == 0:
        raise ValueError(f"margins has shape {u.shape}: it needs one number a training point")
    if (gamma <= 0).any():
        raise ValueError(f"gamma = {gamma.min():g}: it must be above 0")
    if np.abs(u).max() > B * rho * (1 + 1e-6):
        raise ValueError(
            f"a margin has the size {np.abs(u).max():g}, but ‖w‖ ≤ B and ‖x‖ ≤ rho allow at most "
            f"{B * rho:g}: B or rho is too small, or the score has an intercept"
        )
    N = len(u)
    share = np.searchsorted(np.sort(u), gamma, side="right") / N
    luck = gap_bound(N, 0, delta, log_delta=log_delta)  # √(t/2N)
    return share + 2 * B * rho / (gamma * np.sqrt(N)) + luck

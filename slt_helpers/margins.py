"""Surrogate losses, the perceptron, and the margin bound, which needs no dimension (chapter 16).

Labels are −1 and +1. A score f(x) predicts by its sign, and its margin at a point is y f(x).
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats
from scipy.special import log_expit, logit

from ._input import checks, signed_labels, sizes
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

_MOST_MISTAKES = 1_000_000  # of the perceptron, which keeps its weights after each
_MOST_DRAWS = 1_000_000
_MOST_PRODUCTS = 10**10  # of a random sign and an entry of X
_ROUNDING = 1e-6  # the relative amount by which a computed margin may exceed Bρ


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
    if loss == "logistic":
        return logit(eta)
    return logit(eta) / 2


def perceptron(X: ArrayLike, y: ArrayLike, passes: int = 1000) -> Floats:
    """The perceptron's weights: a row of zeros for the start, then a row after each mistake.

    It goes round the points in order, and adds y x to w whenever y w·x ≤ 0, until a whole pass
    has no mistake. There is no intercept: for one, give X a column of ones.
    """
    X, y = signed_labels.read(X, y)
    passes = checks.whole("passes", passes, 1)
    p = X.shape[1]
    most_mistakes = min(_MOST_MISTAKES, sizes.MOST_ENTRIES // p)
    signed_points = y[:, np.newaxis] * X
    w = np.zeros(p)
    path = [w]
    for _ in range(passes):
        length_before = len(path)
        for yx in signed_points:
            if w @ yx <= 0:
                if len(path) > most_mistakes:
                    raise ValueError(
                        f"the perceptron has made {most_mistakes:,} mistakes, which is the limit: "
                        "either no plane through the origin separates the classes, or the margin "
                        "is very small"
                    )
                w = w + yx
                path.append(w)
        if len(path) == length_before:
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
    draws = checks.whole("draws", draws, 1, _MOST_DRAWS)
    advice = "use fewer draws"
    sizes.check_at_most(_MOST_PRODUCTS, draws * X.size, "draws × points × inputs", advice)
    lengths = []
    for _ in range(draws):
        signs = rng.choice([-1.0, 1.0], len(X))
        lengths.append(np.linalg.norm(signs @ X))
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
    ‖x‖ ≤ ρ always holds. With a kernel, read ‖f‖ ≤ B and K(x, x) ≤ ρ². There is no intercept.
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
    if np.abs(u).max() > B * rho * (1 + _ROUNDING):
        raise ValueError(
            f"a margin has the size {np.abs(u).max():g}, but ‖w‖ ≤ B and ‖x‖ ≤ rho allow at most "
            f"{B * rho:g}: B or rho is too small, or the score has an intercept"
        )
    N = len(u)
    confidence_term = gap_bound(N, 0, delta, log_delta=log_delta)  # √(t/2N)
    return _share_at_most(u, gamma) + _complexity_term(gamma, B, rho, N) + confidence_term


def _of_scores(scores: Floats, y: ArrayLike) -> Floats:
    """Return the margins y f(x) of the scores f(x), for the labels ±1."""
    return np.asarray(y) * scores


def _share_at_most(margins: Floats, levels: ArrayLike) -> Floats:
    """Return the share of the margins that are at or below each level."""
    return np.searchsorted(np.sort(margins), levels, side="right") / len(margins)


def _share_below(margins: Floats, levels: ArrayLike) -> Floats:
    """Return the share of the margins that are strictly below each level."""
    return np.searchsorted(np.sort(margins), levels, side="left") / len(margins)


def _complexity_term(gamma: Floats, B: float, rho: float, N: int) -> Floats:
    """Return the term 2Bρ/(γ√N) of `margin_bound`, for each γ."""
    return 2 * B * rho / (gamma * np.sqrt(N))


def _vc_bound(margins: Floats, p: int) -> float:
    """Return the VC bound on the risk of a score w·x on p inputs, from its training margins."""
    return float(_share_at_most(margins, 0) + gap_bound(len(margins), p))


class _SignalInNoise:
    """Chapter 16's example of large margins in many dimensions: a sample of N points.

    The first of the p inputs holds the signal. The others are a random point on a sphere, whose
    radius each method takes. The learner's w is the unit vector along the average of y x.
    """

    LARGEST_SIGNAL = 0.8
    QUADRATURE_POINTS = 400

    def __init__(self, N: int, p: int, seed: int = 0) -> None:
        self.p = p
        self.signal_distribution = stats.beta(  # of y times the first input
            6, 1.5, loc=-self.LARGEST_SIGNAL, scale=2 * self.LARGEST_SIGNAL
        )
        rng = np.random.default_rng(seed)
        self.signal = self.signal_distribution.ppf(rng.random(N))
        self.noise = rng.standard_normal((N, p - 1))  # y times the other inputs, at radius 1
        self.noise /= np.linalg.norm(self.noise, axis=1, keepdims=True)

    def largest_norm(self, radius: float) -> float:
        """Return ρ, the largest length that an input can have."""
        return float(np.hypot(self.LARGEST_SIGNAL, radius))

    def fit_weights(self, radius: float) -> Floats:
        """Return the learner's weights w."""
        average = np.append(self.signal.mean(), radius * self.noise.mean(axis=0))
        return average / np.linalg.norm(average)

    def training_margins(self, radius: float) -> Floats:
        """Return the margin y w·x of each training point."""
        w = self.fit_weights(radius)
        return w[0] * self.signal + radius * (self.noise @ w[1:])

    def probability_at_most(self, radius: float, levels: Floats) -> Floats:
        """Return the probability that a new point's margin is at or below each level.

        At the level 0 this is the risk. We average over evenly spaced quantiles of the signal.
        """
        w = self.fit_weights(radius)
        shares = (np.arange(self.QUADRATURE_POINTS) + 0.5) / self.QUADRATURE_POINTS
        signals = self.signal_distribution.ppf(shares)
        # One coordinate of a random point on the unit sphere has a Beta distribution on [−1, 1].
        shape = self.p / 2 - 1
        coordinate = stats.beta(shape, shape, loc=-1, scale=2)
        noise_scale = radius * np.linalg.norm(w[1:])
        largest_coordinates = (levels[:, np.newaxis] - w[0] * signals) / noise_scale
        return coordinate.cdf(largest_coordinates).mean(axis=1)

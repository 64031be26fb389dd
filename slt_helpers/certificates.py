"""A PAC-Bayes certificate for a network, from its training data alone (chapter 18).

The prior and the posterior Q are Gaussian laws over the table of weights of `networks`.
What is certified is the random classifier that draws new weights from Q for each prediction.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import bounds, gradients, networks
from ._input import checks, network_weights
from ._input.checks import Floats, Ints
from ._solvers.blocks import in_blocks

__all__ = [
    "SCALES",
    "Gaussian",
    "NetworkCertificate",
    "bound",
    "certify",
    "count_errors",
    "divergence",
    "train_posterior",
]

SCALES = (0.03, 0.1, 0.3, 0.6, 1.0, 2.0)  # the priors' standard deviations


class Gaussian:
    """Independent Gaussian weights. `sd` is one number, or a table of the shape of `mean`."""

    def __init__(self, mean: ArrayLike, sd: ArrayLike) -> None:
        self.mean = checks.floats("mean", mean)
        self.sd = checks.within("sd", sd, 1e-100)
        if self.sd.ndim and self.sd.shape != self.mean.shape:
            raise ValueError(f"sd has shape {self.sd.shape}, but mean has shape {self.mean.shape}")
        self.sd = np.broadcast_to(self.sd, self.mean.shape)

    def __repr__(self) -> str:
        return f"<a Gaussian law over {self.mean.size:,} weights>"


def divergence(Q: Gaussian, prior: Gaussian) -> float:
    """KL(Q‖π), which is a sum over the weights."""
    if Q.mean.shape != prior.mean.shape:
        raise ValueError(f"Q has shape {Q.mean.shape}, but the prior has shape {prior.mean.shape}")
    shift = (Q.mean - prior.mean) / prior.sd
    ratio = Q.sd / prior.sd
    return max(float(np.sum((shift**2 + ratio**2 - 1) / 2 - np.log(ratio))), 0)


def train_posterior(
    prior: Gaussian, X: ArrayLike, y: ArrayLike, steps: int = 1500, seed: int = 0
) -> Gaussian:
    """Q, by Adam on its mean logistic loss plus √((KL + ln(2√N/0.05))/2N), from Q = prior.

    A draw from Q is prior.mean + prior.sd · (shift + ratio · noise). We move the shifts, and the
    logarithms of the ratios. Any Q may be certified, so nothing here has to be exact.
    """
    _, Z, y = network_weights.read_sample(prior.mean, X, y)
    N = len(y)
    draw = network_weights.batches(Z, y, 200, seed)
    rng = checks.generators(seed, 3)[2]

    def gradient(point: Floats) -> Floats:
        shift = point[0]
        ratio = np.exp(point[1])
        noise = ratio * rng.standard_normal(shift.shape)
        theta = prior.mean + prior.sd * (shift + noise)
        of_loss = prior.sd * networks._backpropagate(theta, *draw())
        KL = np.sum((shift**2 + ratio**2 - 1) / 2 - point[1])
        price = 1 / np.sqrt(8 * N * (KL + np.log(2 * np.sqrt(N) / 0.05)))  # of one more nat
        return np.array([of_loss + price * shift, of_loss * noise + price * (ratio**2 - 1)])

    start = np.zeros((2, *prior.mean.shape))
    steps = checks.whole("steps", steps, 0)
    shift, log_ratio = gradients.descend(gradient, start, 0.02, steps, "adam")
    return Gaussian(prior.mean + prior.sd * shift, prior.sd * np.exp(log_ratio))


def count_errors(
    Q: Gaussian, X: ArrayLike, y: ArrayLike, draws: int = 100_000, seed: int = 0
) -> int:
    """The mistakes in so many trials, each with a random row of X and a new network from Q.

    The count is binomial, and its rate is Q's mean error on (X, y). At a given point each unit's
    input is Gaussian, and so is the score once they are known. So a trial needs P + 1 draws.
    """
    mean, Z, y = network_weights.read_sample(Q.mean, X, y)
    draws = checks.whole("draws", draws, 1, 10_000_000)
    P = len(mean)
    rng = checks.generators(seed, 4)[3]  # not the streams that trained Q
    network_weights.require_room(len(y) * P, "the units' inputs")
    centre = Z @ mean[:, :-1].T
    spread = np.sqrt(Z**2 @ Q.sd[:, :-1].T ** 2)

    def wrong(i: Ints) -> Floats:
        H = np.maximum(centre[i] + spread[i] * rng.standard_normal((len(i), P)), 0)
        f = H @ mean[:, -1] + np.sqrt(H**2 @ Q.sd[:, -1] ** 2) * rng.standard_normal(len(i))
        return (f > 0) != (y[i] > 0)

    return int(in_blocks(wrong, rng.integers(len(y), size=draws), P, threads=1).sum())


@checks.paired
def bound(
    errors: ArrayLike,
    draws: ArrayLike,
    N: int,
    delta: float = 0.05,
    *,
    divergence: ArrayLike,
    priors: int = 1,
    posteriors: int = 1,
) -> Floats:
    """A bound on Q's risk, from the result of `count_errors` on the N training points.

    Four fifths of δ go to the PAC-Bayes bound, shared among the `priors` listed in advance.
    One fifth goes to the trials, shared among the `posteriors` whose errors were counted.
    """
    delta = checks.between("delta", delta, 0, 1)
    N = checks.whole("N", N, 1)
    for_trials = delta / 5 / checks.whole("posteriors", posteriors, 1)
    for_sample = delta * 4 / 5 / checks.whole("priors", priors, 1)
    training_error = bounds.clopper_pearson(errors, draws, for_trials)
    return bounds.pac_bayes(bounds.summed(N * training_error), N, for_sample, divergence=divergence)


@dataclass(frozen=True, eq=False)
class NetworkCertificate:
    """With probability at least 1 − `delta`, the risk is at most `bound`, if each prediction uses
    new weights from `Q`. One draw that is kept may do worse."""

    Q: Gaussian
    scale: float
    training_error: float
    divergence: float
    bound: float
    delta: float

    def __repr__(self) -> str:
        top = np.ceil(1000 * self.bound) / 1000
        return (
            f"A network drawn anew from Q for each prediction has risk at most {top:.3f},\nwith "
            f"confidence {100 * (1 - self.delta):.10g}%, if the points are independent draws "
            "from one law\nand the prior has not seen them."
        )


def certify(
    centre: ArrayLike,
    X: ArrayLike,
    y: ArrayLike,
    delta: float = 0.05,
    scales: Sequence[float] = SCALES,
    seed: int = 0,
) -> NetworkCertificate:
    """Train a Q for each prior N(centre, scale²), and keep the one with the least bound.

    Neither `centre` nor `scales` may depend on X and y. No code can check that for you.
    Each call spends its own δ. To keep the best of several seeds or centres, divide δ among them.
    """
    delta = checks.between("delta", delta, 0, 1)
    sds = checks.within("scales", scales, 1e-100)
    if sds.ndim != 1 or not 1 <= len(sds) <= 100:
        raise ValueError(f"scales = {scales}: it must be a list of 1 to 100 standard deviations")
    N = len(network_weights.read_sample(centre, X, y)[2])
    M = len(sds)
    draws = 100_000
    found = []
    for scale in sds.tolist():
        prior = Gaussian(centre, scale)
        Q = train_posterior(prior, X, y, seed=seed)
        errors = count_errors(Q, X, y, draws, seed)
        KL = divergence(Q, prior)
        top = bound(errors, draws, N, delta, divergence=KL, priors=M, posteriors=M)
        found.append(NetworkCertificate(Q, scale, errors / draws, KL, float(top), delta))
    return min(found, key=lambda certificate: certificate.bound)

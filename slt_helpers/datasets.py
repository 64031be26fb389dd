"""The course's data. For all but the digits and the penguins, we know the true distribution.

`read_table` reads a table of your own.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from scipy.special import expit, logit, ndtr

from . import losses
from ._input import checks, sizes, thresholds
from ._input.checks import Floats, Ints
from ._input.labels import HALF
from ._input.table_files import read_table
from ._solvers import mixture_lattice

__all__ = [
    "PENGUINS_CSV",
    "Mixture",
    "MixtureSample",
    "chirp",
    "chirp_mean",
    "digits",
    "esl_mixture",
    "hills",
    "hills_mean",
    "penguins",
    "people",
    "read_table",
    "wave",
    "wave_mean",
]

PENGUINS_CSV = Path(__file__).parent / "data/penguins.csv"
_MOST_POINTS = 100_000_000  # in one simulated sample


class Mixture:
    """Two classes in the plane, each an equal mixture of round Gaussians.

    A point is class 1 with probability `prior`. It then picks one of its class's centres
    at random, and adds Gaussian noise of covariance `variance` times the identity.
    The first half of the rows of `centres` belongs to class 0, the second half to class 1.
    """

    def __init__(self, centres: ArrayLike, variance: float = 1 / 5, prior: float = 1 / 2) -> None:
        self.centres = checks.inputs(centres, p=2, name="centres")
        if len(self.centres) == 0 or len(self.centres) % 2:
            raise ValueError(
                f"centres has {len(self.centres)} rows: it must have an even number, half a class"
            )
        self.variance = checks.between("variance", variance, 0, np.inf)
        self.prior = checks.between("prior", prior, 0, 1)

    def sample(self, n: int, seed: int) -> "MixtureSample":
        """n independent points. With the same seed, a larger n extends the same sample."""
        n = checks.whole("n", n, 0, _MOST_POINTS)
        per_class = len(self.centres) // 2
        for_class, for_centre, for_noise = checks.generators(seed, 3)
        y = (for_class.random(n) < self.prior).astype(np.int64)
        centre = self.centres[per_class * y + for_centre.integers(per_class, size=n)]
        X = centre + np.sqrt(self.variance) * for_noise.standard_normal((n, 2))
        return MixtureSample(X, y, self)

    def joint_density(self, X: ArrayLike) -> Floats:
        """Two columns: for g = 0 and 1, P(Y = g) times the density of class g at each row of X."""
        return np.exp(self._log_densities(X)) * [1 - self.prior, self.prior]

    def posterior(self, X: ArrayLike) -> Floats:
        """P(Y = 1 | x) at each row of X, by Bayes' formula."""
        log_0, log_1 = self._log_densities(X).T
        return expit(log_1 - log_0 + logit(self.prior))

    def bayes_error(self) -> float:
        """The least risk of any classifier: the integral of the smaller joint density."""
        _, joint = self._lattice()
        return losses.risk(joint, joint.argmax(axis=1))

    def bayes_risk(self, cost: float = 1) -> dict[str, float]:
        """Describe the Bayes rule when a false alarm costs 1, and a missed class 1 costs `cost`.

        Returns its `threshold` on η, its `risk`, `error_rate`, `false_alarm_rate` and `miss_rate`.
        """
        cost = checks.between("cost", cost, 0, np.inf)
        _, joint = self._lattice()
        says_1 = cost * joint[:, 1] > joint[:, 0]
        false_alarms = losses.risk(joint, says_1, cost=[[0, 1], [0, 0]])
        misses = losses.risk(joint, says_1, cost=[[0, 0], [1, 0]])
        return {
            "threshold": 1 / (1 + cost),
            "risk": false_alarms + cost * misses,
            "error_rate": false_alarms + misses,
            "false_alarm_rate": false_alarms / (1 - self.prior),
            "miss_rate": misses / self.prior,
        }

    def risk(self, fit: Callable[[Floats], ArrayLike], threshold: float = HALF) -> float:
        """The probability of a mistake on a new point, saying 1 where fit(x) > threshold.

        `fit` takes many points at once, as a learner's `predict` does. The default threshold is for
        a fit to the labels 0 and 1: for a score such as a `decision_function`, give threshold=0.
        The integral is a sum over small squares, right to about 0.0005 on the book's mixture.
        """
        points, joint = self._lattice()
        values = thresholds.evaluate(fit, points, joint, threshold)
        return losses.risk(joint, losses.classify(values, threshold))

    def linear_risk(self, coefficients: ArrayLike, threshold: ArrayLike = HALF) -> Floats:
        """`risk` in closed form for the fit β₀ + β₁x₁ + β₂x₂, at one threshold or many."""
        beta = checks.floats("coefficients", coefficients)
        if beta.shape != (3,):
            raise ValueError(f"coefficients has shape {beta.shape}: it must be (β₀, β₁, β₂)")
        # Around each centre the fit is Gaussian, with this mean and standard deviation.
        mean = beta[0] + self.centres @ beta[1:]
        sd = np.sqrt(self.variance) * np.hypot(*beta[1:])

        def above(threshold: ArrayLike) -> Floats:  # P(fit > threshold) in each class
            cuts = checks.floats("threshold", threshold)
            shape = cuts.size, len(self.centres)
            sizes.check_array("the table of margins", shape, "give fewer thresholds at a time")
            margin = mean - cuts[..., np.newaxis]
            says_1 = ndtr(margin / sd) if sd > 0 else margin > 0
            class_0, class_1 = np.split(says_1, 2, axis=-1)
            return np.array([class_0.mean(axis=-1), class_1.mean(axis=-1)])

        if threshold is HALF:  # not chosen by the caller
            thresholds.question(above, self.prior)
        false_alarms, hits = above(threshold)
        return (1 - self.prior) * false_alarms + self.prior * (1 - hits)

    @checks.paired
    def box_risk(self, low: ArrayLike, high: ArrayLike, says: ArrayLike) -> float:
        """`risk` in closed form for a partition into boxes: their corners, and their classes.

        A `says` between 0 and 1 is the chance with which a random rule says 1 in that box.
        """
        label = checks.within("says", says, 0, 1)
        class_0, class_1 = self.box_probabilities(low, high).T
        return float(class_0 @ label + class_1 @ (1 - label))

    @checks.paired
    def box_probabilities(self, low: ArrayLike, high: ArrayLike) -> Floats:
        """Two columns: for g = 0 and 1, P(X is in the box and Y = g), with a row for each box."""
        on_each_axis = self._normal_cdfs(high) - self._normal_cdfs(low)
        in_box = on_each_axis.prod(axis=2)  # a row a box, and a column a centre
        class_0, class_1 = np.split(in_box, 2, axis=1)
        joint_0 = (1 - self.prior) * class_0.mean(axis=1)
        joint_1 = self.prior * class_1.mean(axis=1)
        return np.column_stack([joint_0, joint_1])

    def nearest_neighbor_limit(self) -> float:
        """The risk of 1-NN with unlimited data: the mean of 2η(1 − η)."""
        _, joint = self._lattice()
        return float(np.sum(2 * joint.prod(axis=1) / joint.sum(axis=1)))

    def _normal_cdfs(self, corners: ArrayLike) -> Floats:
        """Return P(Xⱼ ≤ cornerⱼ) by corner, centre and input j. A corner may be infinite."""
        points = checks.inputs(np.clip(corners, -1e99, 1e99), 2, "a corner")
        shape = len(points), len(self.centres), 2
        sizes.check_array("the table of probabilities", shape, "give fewer boxes at a time")
        return ndtr((points[:, np.newaxis] - self.centres) / np.sqrt(self.variance))

    def _log_densities(self, X: ArrayLike) -> Floats:
        return mixture_lattice.log_densities(checks.inputs(X, p=2), self.centres, self.variance)

    def _lattice(self) -> tuple[Floats, Floats]:
        """The midpoints of small squares, and the probability of each square with each class."""
        points, given_class = mixture_lattice.squares(
            tuple(self.centres.flat), float(self.variance)
        )
        if (
            type(self).joint_density is not Mixture.joint_density
        ):  # a subclass with its own distribution
            area = self.variance / mixture_lattice.SQUARES_PER_SIGMA**2
            return points, self.joint_density(points) * area
        return points, given_class * [1 - self.prior, self.prior]


@dataclass(frozen=True, eq=False)
class MixtureSample:
    """Inputs X of shape (N, 2), labels y of 0 and 1, and the mixture that they came from."""

    X: Floats
    y: Ints
    mixture: Mixture


def esl_mixture(n: int | None = None, seed: int = 0) -> MixtureSample:
    """The two-class example of The Elements of Statistical Learning, Figures 2.1 to 2.5.

    With no arguments, the book's 200 points in the book's order: 100 of class 0, then 100 of
    class 1. With `n`, a sample that grows as n does. Seed 0 starts with the book's points,
    the classes taking turns, and goes on with new ones. Other seeds are new from the start.
    """
    X, y = _read_points("mixture_points.csv")
    centres, _ = _read_points("mixture_centres.csv")
    mixture = Mixture(centres)
    if n is None and seed == 0:
        return MixtureSample(X, y, mixture)
    sample = mixture.sample(len(y) if n is None else n, seed)
    if seed == 0:
        # The book's rows in the order 0, 100, 1, 101, ...
        in_turns = np.arange(len(y)).reshape(2, -1).T.ravel()[:n]
        sample.X[: len(y)] = X[in_turns]
        sample.y[: len(y)] = y[in_turns]
    return sample


def people(count: int, rows: int, spread: float = 0.01, seed: int = 0) -> tuple[Floats, Ints, Ints]:
    """X, y and the person of each row, for `count` people with so many `rows` each.

    Each row alone is a draw from the book's mixture. One person's rows share a label, and scatter
    around that person's own point with standard deviation `spread`, which is at most 0.4.
    """
    count = checks.whole("count", count, 0)
    rows = checks.whole("rows", rows, 1)
    checks.whole("count times rows", count * rows, 0, _MOST_POINTS)
    spread = checks.number("spread", spread, 0, 0.4)
    book = esl_mixture().mixture
    own_points = Mixture(book.centres, book.variance - spread**2).sample(count, seed)
    for_scatter = checks.generators(seed, 4)[3]  # The first three streams drew the people.
    scatter = for_scatter.standard_normal((rows, count, 2))  # More rows extend the same sample.
    person = np.repeat(np.arange(count), rows)
    X = own_points.X[person] + spread * scatter.swapaxes(0, 1).reshape(-1, 2)
    return X, own_points.y[person], person


def wave_mean(x: ArrayLike) -> Floats:
    """E(Y | X = x) for `wave`: sin 2πx."""
    return np.sin(2 * np.pi * checks.floats("x", x))


def wave(n: int, seed: int) -> tuple[Floats, Floats]:
    """n inputs uniform on [0, 1], and responses sin 2πx plus Gaussian noise with σ = 1/2.

    With the same seed, a larger n extends the same sample.
    """
    n = checks.whole("n", n, 0, _MOST_POINTS)
    for_input, for_noise = checks.generators(seed, 2)
    x = for_input.random(n)
    return x, wave_mean(x) + for_noise.standard_normal(n) / 2


def chirp_mean(x: ArrayLike) -> Floats:
    """E(Y | X = x) for `chirp`: sin 3πx², which is calm near 0 and lively near 1."""
    return np.sin(3 * np.pi * checks.floats("x", x) ** 2)


def chirp(n: int, seed: int, noise: float = 0.3) -> tuple[Floats, Floats]:
    """Like `wave`, around `chirp_mean`. The noise has standard deviation `noise`."""
    n = checks.whole("n", n, 0, _MOST_POINTS)
    for_input, for_noise = checks.generators(seed, 2)
    x = for_input.random(n)
    return x, chirp_mean(x) + checks.number("noise", noise) * for_noise.standard_normal(n)


def hills_mean(X: ArrayLike) -> Floats:
    """E(Y | X = x) for `hills`: a hill and a hollow on a slope, over the unit square."""
    X = checks.inputs(X, p=2)
    hill, hollow = np.exp(-12 * cdist([[0.3, 0.65], [0.75, 0.3]], X, "sqeuclidean"))
    return 1.2 * hill - 0.8 * hollow + 0.4 * (X[:, 0] - 0.5)


def hills(n: int, seed: int) -> tuple[Floats, Floats]:
    """Like `wave`, with inputs uniform on the unit square, around `hills_mean`, and σ = 1/4."""
    n = checks.whole("n", n, 0, _MOST_POINTS)
    for_input, for_noise = checks.generators(seed, 2)
    X = for_input.random((n, 2))
    return X, hills_mean(X) + for_noise.standard_normal(n) / 4


def digits() -> tuple[Floats, Ints]:
    """1,797 handwritten digits: 8 x 8 pixels from 0 to 1, a picture a row, and labels 0 to 9.

    Collected by E. Alpaydin and C. Kaynak: see slt_helpers/data/README.md.
    """
    from sklearn.datasets import load_digits  # here, since it is slow to import

    ink, y = load_digits(return_X_y=True)
    return ink / 16, y.astype(np.int64)


def penguins() -> pd.DataFrame:
    """344 penguins of three species: four measurements, and each bird's island, sex and year.

    Missing values are left as they are. Collected by K. Gorman: see slt_helpers/data/README.md.
    """
    return pd.read_csv(PENGUINS_CSV)


def _read_points(name: str) -> tuple[Floats, Ints]:
    """Return the inputs and the labels in one of the package's CSV files."""
    lines = (files("slt_helpers") / "data" / name).read_text(encoding="utf-8").splitlines()
    table = np.loadtxt(lines, delimiter=",", skiprows=1)
    return table[:, :-1].copy(), table[:, -1].astype(np.int64)

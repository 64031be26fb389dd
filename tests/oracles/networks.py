"""Oracles for the networks. They use no code of `networks`, `certificates` or `gradients`.

Each objective is written as the chapter states it, and `autodiff` finds its gradient. The oracles
share only the package's choice of random numbers, so that both train on the same draws.
"""

from functools import cache, partial

import numpy as np
from pytest import approx
from sklearn.datasets import load_digits

from .autodiff import Traced, differentiate
from .bounds import exact, kl_inverse
from .datasets import BOOK, judged, truth

SIGNS = 2 * BOOK.y - 1
TIMES = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000]


def random_stream(seed, number):
    """Stream 0 gives a network's start, 1 its batches, and 2 the noise that trains Q."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=[number]))


def random_weights(P, p, seed=0):
    return random_stream(seed, 0).normal(size=(P, p + 2))


def traced_score(theta, X):
    """f(x) = Σⱼ vⱼ relu(wⱼ·x + bⱼ) / √P. Until the sum, each unit has a row."""
    w = theta[:, :-2]
    b = theta[:, -2:-1]
    v = theta[:, -1:]
    return (v * (w @ X.T + b).relu()).sum() * len(theta) ** -0.5


def logistic_loss(scores, y):
    return (-y * scores).log_one_plus_exp().sum() * (1 / len(y))


def score(theta, X):
    """The same sum, one unit at a time, which needs little memory."""
    total = 0
    for *w, b, v in theta:
        total = total + v * np.clip(X @ w + b, 0, None)
    return total / len(theta) ** 0.5


def error(theta, X, y):
    return np.mean(np.where(score(theta, X) > 0, 1, -1) != y)


def jacobian(theta, X):
    """For each point, the gradient of its score, as one long row."""
    rows = []
    for x in X:
        rows.append(differentiate(partial(traced_score, X=x[np.newaxis]), theta).ravel())
    return np.array(rows)


def plain_descent(objective, point, step, steps):
    for _ in range(steps):
        point = point - step * differentiate(objective, point)
    return point


def adam(objective, point, step, steps):
    """Return the point after each step, starting with step 0.

    Adam's two moments are weighted averages of the gradients so far. Here the weights fall
    geometrically and are divided by their own sum, so there is no bias to correct.
    """
    points = [point]
    first = second = first_weight = second_weight = 0
    for _ in range(steps):
        slope = differentiate(objective, points[-1])
        first = slope + 0.9 * first
        first_weight = 1 + 0.9 * first_weight
        second = slope**2 + 0.999 * second
        second_weight = 1 + 0.999 * second_weight
        root_mean_square = np.sqrt(second / second_weight)
        points.append(points[-1] - step * first / first_weight / (root_mean_square + 1e-8))
    return points


def whole_loss(X, y):
    """Return the mean logistic loss on the sample, as a function of the weights."""
    return lambda theta: logistic_loss(traced_score(theta, X), y)


def batch_loss(X, y, seed=0):
    """Like `whole_loss`, but each call draws 200 of the points with replacement."""
    rng = random_stream(seed, 1)

    def loss(theta):
        rows = rng.integers(len(y), size=200)
        return whole_loss(X[rows], y[rows])(theta)

    return loss


@cache
def digits():
    X, digit = load_digits(return_X_y=True)
    rng = np.random.default_rng(0)
    order = rng.permutation(1797)
    return X[order] / 16, np.where(digit[order] > 4, 1, -1), rng.choice([-1, 1], 1797)


def relu_by_hand(pieces):
    x = np.linspace(0, 1, 20_001)
    knots = np.arange(pieces + 1) / pieces
    largest = np.abs(np.interp(x, knots, truth(knots)) - truth(x)).max()
    return {"largest_error": approx(largest, rel=2e-3), "bound": 3 * np.pi / pieces}, None


@cache
def path(P):
    points = adam(whole_loss(BOOK.X, SIGNS), random_weights(P, 2), 0.05, TIMES[-1])
    return [points[T] for T in TIMES]


def network_training(T, P):
    def rule(X):
        return score(path(P)[TIMES.index(T)], X) > 0

    return judged(rule, BOOK), rule


@cache
def noisy_fit(P, flipped):
    """The weights, the training sample and the test sample."""
    X, y, _ = digits()
    X = X - X[:400].mean(axis=0)
    given = y[:400].copy()
    given[np.random.default_rng(1).random(400) < flipped] *= -1
    theta = adam(whole_loss(X[:400], given), random_weights(P, 64, seed=1), 0.1, 400)[-1]
    return theta, (X[:400], given), (X[400:], y[400:])


def width_and_noise(P, flipped):
    theta, training, test = noisy_fit(P, flipped)
    return {"training_error": error(theta, *training), "test_error": error(theta, *test)}, None


@cache
def lazy(P):
    """The start, the trained network, and the trained linear model on the gradients."""
    start = random_weights(P, 2, seed=1)
    features = jacobian(start, BOOK.X)
    first_scores = score(start, BOOK.X)

    def linear_loss(beta):
        return logistic_loss((beta @ features.T)[0] + first_scores, SIGNS)

    theta = plain_descent(whole_loss(BOOK.X, SIGNS), start, 2, 100)
    beta = plain_descent(linear_loss, np.zeros((1, start.size)), 2, 100)
    return start, theta, beta[0]


@cache
def linearisation(P):
    start, theta, beta = lazy(P)
    before = jacobian(start, BOOK.X)
    after = jacobian(theta, BOOK.X)
    gaps = score(theta, BOOK.X) - score(start, BOOK.X) - before @ beta
    K = before @ before.T
    later = after @ after.T
    numbers = {
        "moved": np.mean(np.sum((theta - start) ** 2, axis=1)) ** 0.5,
        "score_gap": np.mean(gaps**2) ** 0.5,
        "kernel_change": (np.sum((later - K) ** 2) / np.sum(K**2)) ** 0.5,
    }
    return numbers, lambda X: score(theta, X) > 0


def gaussian_kl(mean, sd, centre, scale):
    """Cross-entropy minus entropy."""
    cross = np.log(2 * np.pi * scale**2) / 2 + (sd**2 + (mean - centre) ** 2) / (2 * scale**2)
    return np.sum(cross - np.log(2 * np.pi * np.e * sd**2) / 2)


def certificate(errors, draws, KL, N, priors, posteriors, delta=0.05):
    top = exact(errors, draws, 0.2 * delta / posteriors)
    return kl_inverse(top, (KL + np.log(2 * priors * N**0.5 / (0.8 * delta))) / N)


def mean_error(mean, sd, X, y, count=150):
    """Of whole networks, each drawn weight by weight."""
    wrong = 0
    for theta in np.random.default_rng(5).normal(mean, sd, (count, *mean.shape)):
        wrong += np.mean((traced_score(Traced(theta), X).value > 0) != (y > 0))
    return wrong / count


def trained_posterior(centre, scale, X, y, steps=1500):
    """Return Q's means and standard deviations, after Adam on the chapter's objective.

    Adam moves the means in units of the prior's scale, and the logarithms of sd/scale.
    """
    loss = batch_loss(X, y)
    rng = random_stream(0, 2)
    N = len(y)

    def objective(point):
        mean = centre + scale * point[0]
        sd = scale * point[1].exp()
        drawn = mean + sd * rng.normal(size=centre.shape)
        KL = ((sd**2 + (mean - centre) ** 2) * (0.5 / scale**2) - point[1] - 0.5).sum().sum()
        return loss(drawn) + ((KL + np.log(2 * N**0.5 / 0.05)) * (0.5 / N)) ** 0.5

    point = adam(objective, np.zeros((2, *centre.shape)), 0.02, steps)[-1]
    return centre + scale * point[0], scale * np.exp(point[1])


@cache
def posterior(prior):
    """The prior's centre and scale, Q's means and standard deviations, and the two samples."""
    X, y, coins = digits()
    centre = random_weights(32, 64)
    scale = 1
    first = 0
    if prior == "learned":
        centre = adam(batch_loss(X[:700], y[:700]), centre, 0.05, 1000)[-1]
        scale = 0.03
        first = 700
    if "coin" in prior:
        y = coins
    training = (X[first:1400], y[first:1400])
    test = (X[1400:], y[1400:])
    return centre, scale, trained_posterior(centre, scale, *training), training, test


def network_certificate(distance, spread, prior):
    centre, scale, (trained_mean, trained_sd), training, test = posterior(prior)
    mean = (1 - distance) * centre + distance * trained_mean
    sd = spread * trained_sd
    KL = gaussian_kl(mean, sd, centre, scale)
    rate = mean_error(mean, sd, *training)
    top = certificate(round(20_000 * rate), 20_000, KL, len(training[1]), 6, 36)
    found = {"training_error": rate, "test_error": mean_error(mean, sd, *test), "bound": top}
    numbers = {name: approx(value, abs=0.025) for name, value in found.items()}
    # With the learned prior, Q starts almost at a minimum. Adam then magnifies rounding errors.
    numbers["divergence"] = approx(KL, rel=5e-3) if prior == "learned" else KL
    return numbers, None

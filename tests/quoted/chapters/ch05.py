"""The numbers in the text of chapter 05."""

from functools import cache, partial

import numpy as np

from slt_helpers import curse, figures

from ..precision import Down, Near, Up
from ..sliders import reader
from ..stored import Chapter

chapter = Chapter.named("05")
weights, price = reader(figures.weights), reader(figures.price_of_an_input)
lines = cache(partial(curse.least_squares_errors, p=10, n=500, designs=400))  # as in Figure 2.9


def errors(target, p, sigma=1):
    """The prediction errors at the origin of 1-NN and of least squares."""
    line = lines(target)[p - 1]
    return (
        2 * sigma**2 + curse.nearest_neighbor_error(target, p, 500).mse,
        sigma**2 * (1 + line.noise_gain) + line.bias2 + line.variance,
    )


def ratio(target, p, sigma=1):
    return np.divide(*errors(target, p, sigma))


def last_win(target, sigma):
    return max(p for p in range(1, 11) if ratio(target, p, sigma) < 1)


def both(**setting):
    return price(**setting).exact_risk, price(**setting).approximation


@cache
def true_model():
    return chapter.run("the error is about").printed[0]


CHECKED = {
    "it falls from {} to {}": lambda: tuple(weights(N=N).least_squares_gain for N in (10, 100)),
    "stays at 1/{}": lambda: 1 / weights(N=100).knn_gain,
    "the sum grows to {}": lambda: weights(x0=2).least_squares_gain,
    r"p = 18 the risk is {}\sigma^2": lambda: price(p=18).exact_risk,
    "{} times the approximation": lambda: np.divide(*both(p=18)),
    "p = 30 it is {} against {}": lambda: both(N=60, p=30),
    "agree well: {} and {}": lambda: both(N=60, p=6),
    "About {}. The neighbour": lambda: ratio("linear", 1),
    "(1 + 1/{})": lambda: Near(1 / lines("linear")[0].noise_gain, 10),
    "squared bias of {}": lambda: lines("cubic")[0].bias2,
    "starts at {}/{} = {}": lambda: (*errors("cubic", 1), ratio("cubic", 1)),
    "by {}, against {}": lambda: tuple(ratio(f, 10) - ratio(f, 1) for f in ("cubic", "linear")),
    "wins up to p = {}": lambda: last_win("bump", 0.5),
    "more than {} to one at p = 3": lambda: Down(1 / ratio("bump", 3, 0.5)),
    "Yes, up to p = {}": lambda: last_win("cubic", 0.25),
    r"0.25^2 \approx {}": lambda: 0.25**2,
    "still pays {}": lambda: lines("cubic")[-1].bias2,
    r"\le 0.1, so N \ge {}p + 1": lambda: 1 / 0.1 + 1,
    "the error is about {}": true_model,
    "{} for the plane and {} for 1-NN": lambda: errors("cubic", 10)[::-1],
    "cost less than {}": lambda: Up(true_model() - 1 - lines("cubic")[-1].noise_gain),
    "and saved {}": lambda: lines("cubic")[-1].bias2,
}
GIVEN = ["N to 100", "N = 500", r"\sigma to 0.25", "within 10%"]

"""The numbers in the text of chapter 07."""

from itertools import count
from math import sqrt

import numpy as np

from slt_helpers import figures, selection

from ..precision import Down, Each
from ..sliders import reader
from ..stored import Chapter

chapter = Chapter.named("07")
fits, degrees = reader(figures.many_fits), reader(figures.complexity)
scatter = reader(figures.variance_helps)
penguins = reader(lambda: chapter.run("class Polynomial", "kilos =", "figures.explore(").result)


def laboratories(target, degrees):
    """The chapter's `bias_and_variance`, with only the degrees that are needed: each takes time."""
    learner = chapter.run("class Polynomial").Polynomial(degrees[0])
    return figures.bias_and_variance(learner, {"degree": degrees}, target=target)


line = reader(lambda: laboratories("line", [0, 1, 2, 7]))
step = reader(lambda: laboratories("step", [11, 12]))


def held_out_birds():
    """The number of birds on which the figure tests, after it has set a quarter aside."""
    seen = ~selection.set_aside(int(chapter.printed("{} birds")))
    return selection.set_aside(seen.sum()).sum()


def at_both_ends(name):
    return tuple(getattr(scatter(sd=sd), name) for sd in (0.02, 0.5))


CHECKED = {
    "best k goes from {} to {}": lambda: (fits().best_k, fits(sigma=1).best_k),
    "With no noise it is {}": lambda: fits(sigma=0).best_k,
    "to {} at N = 200": lambda: fits(N=200).best_k,
    "does, from degree {} on": lambda: next(
        d for d in count() if degrees(degree=d).training_error < 0.25
    ),
    "moves from degree {} to {}": lambda: (degrees().best_degree, degrees(N=200).best_degree),
    "Degree {}, the first": lambda: min(range(3), key=lambda d: line(degree=d).excess),
    r"\sigma^2/N = {}": lambda: np.diff([line(degree=d).variance for d in (1, 7)])[0] / 6,
    "still {} at degree 12": lambda: step(degree=12).bias2,
    "degree 15 the training error is still {}": lambda: penguins(degree=15).training_error,
    "line's test error is {}": lambda: penguins().test_error,
    "brings it down to {}": lambda: min(penguins(degree=d).test_error for d in range(16)),
    "only {} test birds": held_out_birds,
    "the floor of {}": lambda: chapter.printed("within them {}"),
    r"2 \times 0.25 \times 21/40 = {}": lambda: 2 * 0.25 * 21 / 40,
    "gap is over {}": lambda: Down(
        degrees(degree=20).test_error - degrees(degree=20).training_error
    ),
    "lowers it, from {} to {}": lambda: at_both_ends("risk"),
    "squared error rises from {} to {}": lambda: at_both_ends("squared_error"),
    "the bias of {} cost": lambda: sqrt(scatter(mean=1, sd=0.02).squared_error),
    "the Bayes error, {}": lambda: scatter(mean=1, sd=0.02).risk,
    "0.25 (1 - 13/40) = {}": lambda: Each(
        [0.25 * (1 - 13 / 40), degrees(degree=12).training_error]
    ),
    "f''(x_0)^2/{}": lambda: 24**2,
    "The variance is about {}": lambda: chapter.run("The variance is about").printed,
}
GIVEN = [
    "each of 100 samples",
    "2,000 samples",
    "the 100 samples",
    "with N = 200",
    "to 200 samples",
    r"\eta = 0.8",
    "mean is 0.4",
    "x_0 = 0.8",
]

"""The numbers in the text of chapter 02."""

from itertools import count
from math import sqrt

import numpy as np

from slt_helpers import datasets, figures, neighbors, selection

from ..precision import Down, Each
from ..sliders import reader
from ..stored import Chapter

chapter = Chapter.named("02")
cells, yours = reader(figures.voronoi), reader(figures.knn_on_your_points)
near, explorer = reader(figures.neighbourhoods), reader(figures.knn_explorer)
least_squares = reader(figures.least_squares_map)
penguins = reader(lambda: chapter.run("def knn", "class MyKNN", "chinstrap =", "settings =").result)


def bias(x):
    data = datasets.esl_mixture()
    (weights,) = neighbors.KNN(15).fit(data.X, data.y).weights([x])
    return abs(weights @ data.mixture.posterior(data.X) - data.mixture.posterior([x])[0])


def best_k(N=200, seed=0):
    data = datasets.esl_mixture(N, seed)
    test = datasets.esl_mixture(10_000, 1000)
    votes = neighbors.KNN(N).fit(data.X, data.y).predict_each_k(test.X) > 0.5
    return 1 + np.mean(test.y != votes.T, axis=1).argmin()


def held_out():
    """The share of Chinstraps among the test birds, and their number."""
    chinstrap = chapter.run("chinstrap =").chinstrap.to_numpy()
    seen = chinstrap[~selection.set_aside(len(chinstrap))]
    test = selection.set_aside(len(seen))
    return seen[test].mean(), test.sum()


def largest_miss():
    rows = ("1 0.000 {} {}", "7 0.145 {} {}", "15 0.155 {} {}", "151 0.305 {} {}")
    return max(abs(np.subtract(*chapter.printed(row))) for row in rows)


CHECKED = {
    "exactly {} everywhere": lambda: datasets.esl_mixture().y.mean(),
    "at least {} of the 15": lambda: next(j for j in count() if j / 15 > 0.8),
    "goes down, from {} to {}": lambda: (cells().risk, cells(k=7).risk),
    "of them, and the risk is {}": lambda: cells(N=400).risk,
    r"1/{} \approx {}": lambda: (1 / yours(k=3).training_error, yours(k=3).training_error),
    "risk rises from {} to {}": lambda: (near().risk, near(stretch=16).risk),
    "useful input, and the risk is {}": lambda: near(stretch=1 / 16).risk,
    "its risk here, {}": lambda: near(metric="mahalanobis").risk,
    "more than {} the width": lambda: Down(near(x1=-0.2, x2=-0.7).radius / near().radius),
    "grows from {} to {}": lambda: (bias([1, 0.5]), bias([-0.2, -0.7])),
    "k = {} is about as flexible": lambda: 200 / 3,
    "within about {} of the risks": lambda: Each([largest_miss(), sqrt(0.25 * 0.75 / 10_000)]),
    "the best is k = {}, with test error {}": lambda: (best_k(), explorer(k=7).test_error),
    "Seeds 1 and 2 prefer {} and {}": lambda: (best_k(seed=1), best_k(seed=2)),
    "N = 400 the best is {}": lambda: best_k(N=400),
    "the book's {} without": lambda: explorer().bayes_error,
    "The test error, {}, is": lambda: penguins().test_error,
    "the {} of always saying Adelie": lambda: held_out()[0],
    "Better, at {}": lambda: penguins(k=1).test_error,
    "nearest {} g": lambda: np.gcd.reduce(datasets.penguins()["body_mass_g"].dropna().astype(int)),
    "test error falls to {}": lambda: penguins(standardise=True).test_error,
    "only {} test birds": lambda: held_out()[1],
    "easily here, {} against {}": lambda: (explorer(k=7).risk, least_squares().risk),
}
GIVEN = [
    r"\hat f(x) > 0.5",
    "k = 151",
    "from 151",
    "k = 200",
    "threshold to 0.8",
    "N = 400",
    "(-0.2, -0.7)",
    "draw 10,000",
    "m = 10,000",
    "With 10,000",
    "With 100",
    "had 200 points",
]

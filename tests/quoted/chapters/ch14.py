"""The numbers in the text of chapter 14."""

from math import factorial

import numpy as np

from slt_helpers import figures, vc

from ..precision import Each, Near, Up
from ..sliders import reader
from ..stored import Chapter

chapter = Chapter.named("14")
tiles, yours = reader(figures.shattering), reader(figures.shatter_your_points)
growth, gap = reader(figures.growth), reader(figures.real_gap)
least_squares, grid = reader(figures.least_squares_map), reader(figures.grid_errors)
GRIDS = 1, 2, 4, 8, 16, 32


def dimension(family):
    return growth(family=family).dimension


def best_grid():
    table = np.reshape(chapter.printed("g training bound risk" + " {}" * 28), (7, 4))
    return table[table[:, 2].argmin(), 0]


def looseness():
    return gap().vc_bound / gap().largest_gap


CHECKED = {
    "at most {} labellings of the {}": lambda: (tiles(N=4).labellings, tiles(N=4).of),
    "from them. So d = {}": lambda: dimension("half-planes"),
    "One function has d = {}": lambda: dimension("one function"),
    "constants have d = {}": lambda: Each([dimension("constants"), dimension("thresholds")]),
    "intervals have d = {}": lambda: Each(
        [dimension("two-way thresholds"), dimension("intervals")]
    ),
    "Rectangles have d = {}": lambda: dimension("rectangles"),
    "Half-planes make {} of the {}": lambda: (yours().labellings, yours().of),
    "Rectangles make {}": lambda: yours(family="rectangles").labellings,
    "The count is {} both times": lambda: Each(
        [len(vc.labellings("half-planes", [(0, 0), (4, 0), (0, 4), (x, x)])) for x in (1, 3)]
    ),
    "the most is {}": lambda: chapter.run("the most is").printed,
    "5! = {}": lambda: factorial(5),
    "Only {}. Sauer allows {}": lambda: (growth(N=20).labellings, growth(N=20).sauer),
    "had training error {}": lambda: least_squares().training_error,
    "certifies only {}": lambda: Up(least_squares().training_error + vc.gap_bound(200, 3)),
    "the truth is {}": lambda: least_squares().risk,
    "largest gap averages {}": lambda: gap().largest_gap,
    "doubles that to {}": lambda: gap().rademacher,
    "bad luck makes it {}": lambda: gap().rademacher_bound,
    "lemma makes it {}": lambda: gap().vc_bound,
    "factor of {} in the gap": looseness,
    "about {} in the data": lambda: Near(looseness() ** 2, 10),
    "At about d = {}": lambda: Near(np.argmax(vc.gap_bound(5000, np.arange(5000)) > 1), 100),
    "allows a gap of {}": lambda: gap(N=5000, d=100).vc_bound,
    "falls from {} to {}": lambda: (grid(g=1).approximation, grid(g=32).approximation),
    "from nothing to {}": lambda: grid(g=32).estimation,
    "cannot fill {} cells": lambda: 32**2,
    "is least at g = {}": lambda: min(GRIDS, key=lambda g: grid(g=g).risk),
    "at most {} for all these": lambda: max(grid(g=g, N=20_000).estimation for g in GRIDS),
    "It picks g = {}": best_grid,
    "About {}, against {}": lambda: tuple(
        map(Near, chapter.run("promise a gap of").printed, (1000, 10))
    ),
}
GIVEN = ["N = 5000", "N = 200", "d = 100", "4,000 features", "400 pictures", "gap of 0.05"]
GIVEN += ["from 200 to 20,000", "since 200 points", "With 20,000", "with 200,000"]

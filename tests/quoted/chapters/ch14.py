"""The numbers in the text of chapter 14."""

from math import factorial

import numpy as np

from slt_helpers import figures, vc

from ..precision import Each, Near, Up
from ..sliders import reader
from ..stored import Chapter
from ..tables import Cell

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


CELLS = {
    "366a5373": Cell(
        {
            "at most <14> labellings of the <16>": lambda: (tiles(N=4).labellings, tiles(N=4).of),
            "from them. So d = <3>": lambda: dimension("half-planes"),
            "One function has d = <0>": lambda: dimension("one function"),
            "constants have d = <1>": lambda: Each(
                [dimension("constants"), dimension("thresholds")]
            ),
            "intervals have d = <2>": lambda: Each(
                [dimension("two-way thresholds"), dimension("intervals")]
            ),
            "Rectangles have d = <4>": lambda: dimension("rectangles"),
        },
        others="0 1 one one one one one one one 2 two two 3 four",
    ),
    "7a42fc90": Cell(
        {
            "Half-planes make <6> of the <8>": lambda: (yours().labellings, yours().of),
            "Rectangles make <7>": lambda: yours(family="rectangles").labellings,
            "The count is <14> both times": lambda: Each(
                [
                    len(vc.labellings("half-planes", [(0, 0), (4, 0), (0, 4), (x, x)]))
                    for x in (1, 3)
                ]
            ),
            "the most is <28>": lambda: chapter.run("orders =").printed,
            "5! = <120>": lambda: factorial(5),
        },
        others="1 one one one half half 2 two 3 three 3 five 5 8",
    ),
    "dcd56bfe": Cell(
        {"Only <382>. Sauer allows <1,351>": lambda: (growth(N=20).labellings, growth(N=20).sauer)}
    ),
    "401d127c": Cell(
        {
            "had training error <0.27>": lambda: least_squares().training_error,
            "certifies only <0.76>": lambda: Up(
                least_squares().training_error + vc.gap_bound(200, 3)
            ),
            "the truth is <0.28>": lambda: least_squares().risk,
        }
    ),
    "d61a741d": Cell(
        {
            "largest gap averages <0.067>": lambda: gap().largest_gap,
            "doubles that to <0.136>": lambda: gap().rademacher,
            "bad luck makes it <0.222>": lambda: gap().rademacher_bound,
            "lemma makes it <0.421>": lambda: gap().vc_bound,
            "factor of <six> in the gap": looseness,
            "about <forty> in the data": lambda: Near(looseness() ** 2, 10),
            "At about d = <900>": lambda: Near(
                np.argmax(vc.gap_bound(5000, np.arange(5000)) > 1), 100
            ),
            "allows a gap of <0.46>": lambda: gap(N=5000, d=100).vc_bound,
        },
        others="1 1 2 five six fifty 100 200",
    ),
    "e5d6ddc7": Cell(
        {
            "falls from <0.292> to <0.001>": lambda: (
                grid(g=1).approximation,
                grid(g=32).approximation,
            ),
            "from nothing to <0.205>": lambda: grid(g=32).estimation,
            "cannot fill <1,024> cells": lambda: 32**2,
            "is least at g = <8>": lambda: min(GRIDS, key=lambda g: grid(g=g).risk),
            "at most <0.006> for all these": lambda: max(
                grid(g=g, N=20_000).estimation for g in GRIDS
            ),
        },
        others="1 one 2 two 200 20,000",
    ),
    "3293eefa": Cell({"It picks g = <8>": best_grid}),
    "5540ae44": Cell(
        {
            "About <33,000>, against <600>": lambda: tuple(
                map(Near, chapter.run("gap_bound(sizes, 3)").printed, (1000, 10))
            )
        },
        others="0.05 5",
    ),
}
GIVEN = "14 15 20 32 200 400 4,000 5000 20,000 200,000"

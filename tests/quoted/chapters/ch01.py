"""The numbers in the text of chapter 01."""

from functools import cache

import numpy as np

from slt_helpers import datasets, figures

from ..precision import Each
from ..sliders import reader
from ..stored import Chapter
from ..tables import Cell

chapter = Chapter.named("01")
line, triangle = reader(figures.least_squares_map), reader(figures.projection)
twins, star = reader(figures.collinear), reader(figures.outlier)


@cache
def quadratic():
    data = datasets.esl_mixture()
    return chapter.run("def quadratic", y=data.y).printed


def within_species():
    return [
        chapter.printed(f"{n} {{}} birds, slope +{{}}")[1]
        for n in ("Adelie", "Chinstrap", "Gentoo")
    ]


CELLS = {
    "5b30fa8f": Cell({"risk fall from <0.284>": lambda: line().risk}, others="20 1000"),
    "9e2f5ecb": Cell(
        {
            "at 0.45 it is <0.274>": lambda: line(threshold=0.45).risk,
            "Hardly at all, to <0.278>": lambda: line(N=1000).risk,
        },
        others="0.45 0.5 20 1000 thousand",
    ),
    "f53cdeff": Cell(
        {
            "squared length of <6>": lambda: triangle().least_rss,
            "At intercept <1> and slope <1>": lambda: tuple(
                np.polyfit([0, 1, 2], [2, 0, 4], 1)[::-1]
            ),
        },
        others="one",
    ),
    "06c5b83c": Cell({"Its slope was <0.2496>": lambda: line().beta_2}),
    "f209c494": Cell(
        {
            "grows from <0.29> at 90°": lambda: twins(angle=90).slope_error,
            "about <18> at 1°": lambda: twins(angle=1).slope_error,
            "fitted values stays at <0.29>": lambda: Each(
                [twins(angle=a).fit_error for a in (90, 45, 1)]
            ),
            "even improve, to <0.19>": lambda: twins(angle=0).fit_error,
        },
        others="0 1 one one 1 two 2 2 3 4 90",
    ),
    "f7d521df": Cell(
        {
            r"only 1/<13> \approx <0.08>": lambda: (1 / star().leverage, star().leverage),
            "x = 12 its leverage is <0.84>": lambda: star(x=12).leverage,
            "slope falls from <0.50> to <zero>": lambda: (star().slope, star(x=12, y=1).slope),
            "residual is only about <-1>": lambda: star(x=12, y=1).residual,
        },
        others="1 1 2 4 12",
    ),
    "860e4572": Cell(
        {
            "measured <344> penguins": lambda: len(datasets.penguins()),
            "<Two> of them have no measurements": lambda: (
                datasets.penguins()["bill_length_mm"].isna().sum()
            ),
        },
        others="three",
    ),
    "395488ae": Cell({"about <0.2> mm deeper": lambda: Each(within_species())}),
    "d646003e": Cell({"slope is back at <0.2>": lambda: chapter.printed("slope +{} 5 columns")}),
    "3d5a80c5": Cell({"`fit.mean()` is <0.5>": lambda: datasets.esl_mixture().y.mean()}),
    "a64639c7": Cell({"<99%> for c = 10": lambda: 10**2 / (1 + 10**2)}),
    "c3c02fee": Cell(
        {
            "training error goes from <0.270> to <0.275>": lambda: (
                line().training_error,
                quadratic()[0],
            ),
            "the risk from <0.284> to <0.300>": lambda: (line().risk, quadratic()[1]),
        }
    ),
}
GIVEN = "-100 0.5 24 60 90 104"

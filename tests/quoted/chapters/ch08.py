"""The numbers in the text of chapter 08."""

from functools import cache
from math import sqrt

import numpy as np

from slt_helpers import datasets, descent, figures

from ..sliders import reader
from ..stored import Chapter
from ..tables import Cell

chapter = Chapter.named("08")
cosines = reader(figures.through_the_threshold)
experiment = cache(descent.DigitsExperiment)
EVEN, BEST_FIRST = np.ones(100), 1 / np.arange(1, 101)


def digits(P, N=400, ridge=0, wrong=0):
    return experiment().run(P, N, ridge, wrong)["test_error"].item()


def tuned(P, wrong):
    """As in the figure, a tie goes to the largest ridge."""
    tables = experiment().run(P, 400, (10, 1, 0.1, 0.01, 1e-3, 1e-4, 1e-6, 0), wrong)
    return tables["test_error"][tables["tuning_error"].argmin()].item()


def risk(beta, p, N=40):
    return descent.gaussian_risk(beta / np.linalg.norm(beta), p, N, noise_variance=0.2**2)


def best(beta):
    """The best p, and its risk."""
    return min(((p, risk(beta, p)) for p in range(101)), key=lambda pair: pair[1])


CELLS = {
    "c255c375": Cell(
        {
            "bottom at P = <11>": lambda: min(range(1, 15), key=lambda P: cosines(P=P).excess),
            "where the excess risk is <0.02>": lambda: cosines(P=11).excess,
            "picture, and the excess is <17>": lambda: cosines(P=15).excess,
            "dots, and the excess is <0.04>": lambda: cosines(P=500).excess,
            "The excess is <0.41>, no better": lambda: cosines(P=500, features="cos(jπx)").excess,
        },
        others="0 zero zero 1 2 2 3 third 15 500 500",
    ),
    "a141e78a": Cell(
        {"<1,797> pictures of 8": lambda: len(datasets.digits()[1])},
        others="0 0 0 1 one 2 2 2 3 3 3 8 8",
    ),
    "f9a43b4a": Cell(
        {
            "Guessing would score <0.9>": lambda: 1 - 1 / 10,
            "the <397> pictures that are in neither": lambda: (
                len(datasets.digits()[1]) - 400 - 1000
            ),
        }
    ),
    "21fa9fe3": Cell(
        {
            "improves, from <0.88> to <0.08>": lambda: (digits(400), digits(400, N=200)),
            "0.01 the error at P = 400 is <0.022>": lambda: digits(400, ridge=0.01),
            "scores <0.27>, against <0.14> at P = 70": lambda: (
                digits(4000, wrong=0.2),
                digits(70, wrong=0.2),
            ),
            "wins again, with <0.06>": lambda: tuned(4000, wrong=0.2),
        },
        others="0.01 70 400 4000",
    ),
    "4899150a": Cell(
        {
            "A test error near <0.02>": lambda: chapter.printed("P = 4000: test error {}"),
            "standard deviation of about <0.004>": lambda: sqrt(0.02 * 0.98 / 1000),
        },
        others="1,000",
    ),
    "1025994d": Cell(
        {
            "All <100>, with risk <0.67>": lambda: best(EVEN),
            "near p = <14>, where the risk is <0.12>": lambda: best(BEST_FIRST),
            "the risk is <1.03>, against <2.98>": lambda: (
                risk(EVEN, 60, N=10),
                risk(EVEN, 60, N=50),
            ),
        },
        others="1 one 2 3",
    ),
    "c74ebd76": Cell(
        {
            r"\frac5{<401>}(1, 20)": lambda: 1 + 20**2,
            "<0.012> z_1 + <2.49> z_2": lambda: tuple(
                np.linalg.pinv([[1, 20]])[:, 0] * 5 * [1, 10]
            ),
        },
        others="1 one 1 1 1 2 2 2 5 5 08 20 20",
    ),
    "e614f690": Cell(
        {
            "It is about <0.02>. The second": lambda: (
                chapter.run("train, test =", "sqeuclidean").printed
            )
        },
        others="18",
    ),
}
GIVEN = "15 40 50 60 100 400 500"

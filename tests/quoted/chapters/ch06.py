"""The numbers in the text of chapter 06."""

from functools import cache

import numpy as np

from slt_helpers import datasets, figures, penalized, smoothing

from ..sliders import reader
from ..stored import Chapter
from ..tables import Cell

chapter = Chapter.named("06")
basis, surface, kernels = map(reader, (figures.basis_fit, figures.surface, figures.kernels))
charged, logistic = reader(figures.penalties), reader(figures.logistic_map)
least_squares = reader(figures.least_squares_map)


def best_bandwidth(N):
    return min(10 ** (np.arange(-22, -11) / 10), key=lambda h: kernels(bandwidth=h, N=N).excess)


@cache
def best_penalty(method):
    """The least excess risk at the slider's stops from 1e-5 to 100, and its penalty."""
    stops = 10 ** (np.arange(-20, 9) / 4)
    return min((charged(method=method, penalty=stop).excess, stop) for stop in stops)


def cosines_used():
    x, y = datasets.chirp(40, seed=6)
    model = penalized.Lasso(best_penalty("lasso")[1]).fit(
        smoothing.expand(x, "cosine", 41)[:, 1:], y
    )
    return np.count_nonzero(model.coefficients[1:])


def all_five():
    excess = [basis(P=10, basis=name).excess for name in smoothing.BASES]
    return min(excess), max(excess)


def errors_in_two_units():
    """The lasso's errors, with the flipper's length in millimetres and in metres."""
    found = chapter.printed("off by {} g flipper in m : slopes [ {} {} 0. ], off by {} g")
    return found[0], found[-1]


CELLS = {
    "9cec578b": Cell(
        {
            "about <0.01> at P = 10": lambda: basis(P=10).excess,
            "up to <0.09> at P = 20": lambda: basis(P=20).excess,
            "no trouble: the excess is <0.003>": lambda: basis(P=20, N=400).excess,
            "lie between <0.009> and <0.04>": all_five,
            "<0.37> for a constant": lambda: basis(P=1).excess,
        },
        others="20 twenty 20 400",
    ),
    "9aec014a": Cell(
        {
            "= <49> bumps": lambda: surface(size=7).features,
            "RSS drops from <4.0> to <1.9>": lambda: (surface().rss, surface(size=7).rss),
            "risk rises from <0.01> to <0.18>": lambda: (surface().excess, surface(size=7).excess),
        },
        others="1 2 7 7 80 300",
    ),
    "0d776ed5": Cell(
        {
            "<0.025> here, and <0.016> with 600 points": lambda: (
                best_bandwidth(100),
                best_bandwidth(600),
            )
        },
        others="100 600",
    ),
    "854284a3": Cell(
        {
            "down to only <0.27>": lambda: best_penalty("ridge")[0],
            r"lasso reaches <0.08> near \lambda = <2>": lambda: best_penalty("lasso"),
            "with <16> cosines": cosines_used,
            "spline reaches <0.03>": lambda: best_penalty("smoothing spline")[0],
            r"near \lambda = 10^{<-4>}": lambda: np.log10(best_penalty("smoothing spline")[1]),
        },
        others="1 one 2 4 10",
    ),
    "d1440362": Cell({"error rises from <391> g to <583> g": errors_in_two_units}),
    "fe8debc4": Cell({"the <0.284> of least squares": lambda: least_squares().risk}),
    "8354aaf0": Cell(
        {
            r"\lambda = 0.01 the risk is <0.231>": lambda: logistic().risk,
            "creeps up to <0.242>": lambda: logistic(penalty=1e-6).risk,
            "doubles, from <0.49> to <0.92>": lambda: (
                logistic().cross_entropy,
                logistic(penalty=1e-6).cross_entropy,
            ),
        },
        others="0.01",
    ),
    "dd7f8c64": Cell(
        {
            "excess risk falls from <0.27>": lambda: best_penalty("ridge")[0],
            "to about <0.03>. Least squares": lambda: chapter.run("Ridge(0.003)").printed,
        },
        others="40",
    ),
}
GIVEN = "0.25 0.3 20 400"

"""The live figures of the course. Each function builds one: call it on a cell's last line."""

from collections.abc import Callable

from ..live import LiveFigure
from . import style
from ._00_start_here import first_slider, luck_of_the_test, with_and_without_labels
from ._01_least_squares import collinear, least_squares_map, outlier, projection
from ._02_nearest_neighbours import knn_explorer, knn_map, neighbourhoods, voronoi
from ._03_loss_and_the_bayes_classifier import bayes_and_knn, bayes_map, best_constant, two_aims
from ._04_the_curse_of_dimensionality import bump_error, cubic_error, distances, subcube
from ._05_structure_beats_dimension import error_ratio, price_of_an_input, weights
from ._06_function_approximation import basis_fit, kernels, logistic_map, penalties, surface
from ._07_bias_and_variance import complexity, many_fits, variance_helps
from ._08_double_descent import digit_descent, gaussian_descent, through_the_threshold
from ._09_triple_descent import how_linear, spectrum, triple_descent
from ._10_what_a_test_set_certifies import certify, coverage, invert_the_tail, legendre
from ._11_hoeffding_bennett_bernstein import margins, peeking, tails
from ._12_choosing_among_models import choose_k, winners_curse
from ._13_occams_razor import pac_bayes, pruning, tree
from ._14_vc_dimension import growth, real_gap, shattering
from ._15_consistency_and_rates import consistency, rates_of_knn, two_coins

__all__ = [
    "basis_fit",
    "bayes_and_knn",
    "bayes_map",
    "best_constant",
    "bump_error",
    "catalog",
    "certify",
    "choose_k",
    "collinear",
    "complexity",
    "consistency",
    "coverage",
    "cubic_error",
    "digit_descent",
    "distances",
    "error_ratio",
    "first_slider",
    "gaussian_descent",
    "growth",
    "how_linear",
    "invert_the_tail",
    "kernels",
    "knn_explorer",
    "knn_map",
    "least_squares_map",
    "legendre",
    "logistic_map",
    "luck_of_the_test",
    "many_fits",
    "margins",
    "neighbourhoods",
    "outlier",
    "pac_bayes",
    "peeking",
    "penalties",
    "price_of_an_input",
    "projection",
    "pruning",
    "rates_of_knn",
    "real_gap",
    "shattering",
    "spectrum",
    "style",
    "subcube",
    "surface",
    "tails",
    "through_the_threshold",
    "tree",
    "triple_descent",
    "two_aims",
    "two_coins",
    "variance_helps",
    "voronoi",
    "weights",
    "winners_curse",
    "with_and_without_labels",
]


def catalog() -> dict[str, Callable[[], LiveFigure]]:
    """Every live figure in reading order: its name, and a function that builds it.

    "esl-2.1" and the like open on the settings of that figure in The Elements of
    Statistical Learning.
    """
    return {
        "first-slider": first_slider,
        "with-and-without-labels": with_and_without_labels,
        "luck-of-the-test": luck_of_the_test,
        "esl-2.1": least_squares_map,
        "projection": projection,
        "collinear": collinear,
        "outlier": outlier,
        "esl-2.2": knn_map,
        "esl-2.3": voronoi,
        "neighbourhoods": neighbourhoods,
        "esl-2.4": knn_explorer,
        "best-constant": best_constant,
        "esl-2.5": bayes_map,
        "bayes-and-knn": bayes_and_knn,
        "two-aims": two_aims,
        "esl-2.6": subcube,
        "distances": distances,
        "esl-2.7": bump_error,
        "esl-2.8": cubic_error,
        "weights": weights,
        "price-of-an-input": price_of_an_input,
        "esl-2.9": error_ratio,
        "basis-fit": basis_fit,
        "esl-2.10": surface,
        "kernels": kernels,
        "penalties": penalties,
        "logistic-map": logistic_map,
        "many-fits": many_fits,
        "esl-2.11": complexity,
        "variance-helps": variance_helps,
        "through-the-threshold": through_the_threshold,
        "digit-descent": digit_descent,
        "gaussian-descent": gaussian_descent,
        "triple-descent": triple_descent,
        "spectrum": spectrum,
        "how-linear": how_linear,
        "invert-the-tail": invert_the_tail,
        "coverage": coverage,
        "legendre": legendre,
        "certify": certify,
        "tails": tails,
        "margins": margins,
        "peeking": peeking,
        "winners-curse": winners_curse,
        "choose-k": choose_k,
        "tree": tree,
        "pruning": pruning,
        "pac-bayes": pac_bayes,
        "shattering": shattering,
        "growth": growth,
        "real-gap": real_gap,
        "consistency": consistency,
        "rates-of-knn": rates_of_knn,
        "two-coins": two_coins,
    }

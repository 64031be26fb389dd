"""The numbers in the text of chapter 12."""

from itertools import count
from math import log

import numpy as np

from slt_helpers import bounds, figures, selection
from slt_helpers.figures._12_choosing_among_models import _true_risks

from ..precision import Each, Near, Up
from ..sliders import reader
from ..stored import Chapter

chapter = Chapter.named("12")
contest, choice = reader(figures.winners_curse), reader(figures.choose_k)
people = reader(figures.rows_per_person)
pair = reader(figures.two_classifiers)
means = reader(lambda: chapter.run("class NearestMean", "sizes = [2", "figures.explore(").result)


def corrected(M):
    return contest(M=M).union_bound - contest(M=M).winner


def first_six(name):
    found = [getattr(choice(split=split), name) for split in range(6)]
    return min(found), max(found)


def mean_risk(m):
    return np.mean([choice(m=m, split=split).hold_out_risk for split in range(31)])


def regret():
    """The median over seeds of how far cross-validation's pick is above the best k."""
    return np.median(
        [choice(seed=seed).v_fold_risk - _true_risks(seed).min() for seed in range(11)]
    )


def failures(name):
    """How often a shortcut fails, as a multiple of δ."""
    return (1 - chapter.printed(name + " true in {}")) / 0.05


CHECKED = {
    "about {} of the hundred fail": lambda: 100 * 0.05,
    "Far less: from {} to {}": lambda: (corrected(100), corrected(10_000)),
    "coverage is {}, against {}": lambda: (
        contest(m=1000).plain_coverage,
        contest().plain_coverage,
    ),
    "exact coverage is {}": lambda: contest().union_coverage,
    "tried only {} models": lambda: chapter.printed("after {} queries"),
    "validation set, {}, and not 200": lambda: selection.set_aside(200).sum(),
    "fitted to the other {}": lambda: np.sum(~selection.set_aside(200)),
    "anything from {} to {}": lambda: first_six("hold_out_k"),
    "winning scores from {} to {}": lambda: first_six("hold_out_score"),
    "{} with 10 and {} with 150, against {}": lambda: tuple(map(mean_risk, (10, 150, 50))),
    "fits to {}N points": lambda: 1 - 1 / 10,
    "trains on {} pictures": lambda: np.sum(selection.assign_folds(400, 10, seed=0) != 0),
    "about {} and {} times as often": lambda: (failures("best test score"), failures("CV score")),
    "level off near {}": lambda: Each(
        [means(pixels=64).training_error, means(pixels=64).test_error]
    ),
    "About {} quarters": lambda: 4 * np.divide(*chapter.printed("with {} of {} test rows")),
    "becomes {} times smaller": lambda: pair().low / pair(m=10_000).low,
    "Up to {}. At": lambda: max(a for a in range(24) if bounds.mcnemar(a, 24) <= 0.05),
    "12 against 24, p = {}": lambda: pair(only_a=12).p_value,
    "stays near {}, because": lambda: Each([people(rows=r).rows_risk for r in (1, 5, 10)]),
    "certificate falls to {}": lambda: Up(people(rows=10).rows_bound),
    "green one stays near {}": lambda: Each([people(rows=r).people_bound for r in (1, 5, 10)]),
    "rests on {} people": lambda: selection.set_aside(400).sum(),
    "counts {} test rows as {} independent": lambda: (selection.set_aside(4000).sum(),) * 2,
    "claim {}, and are allowed to claim only {}": lambda: (
        Up(bounds.clopper_pearson(500, 10_000)),
        Up(bounds.chernoff(1, 20)),
    ),
    "such person with probability {}": lambda: 0.9**20 + 20 * 0.1 * 0.9**19,
    r"({} + {})/{} \approx": lambda: (log(1e6), log(20), log(20)),
    r"/3.0 \approx {}": lambda: Near(1000 * log(20e6) / log(20), 100),
    r"long shot \delta/{}": lambda: 2 * 99,
    "from b = {} on": lambda: next(b for b in count(1) if bounds.mcnemar(0, b) <= 0.05),
}
SLOW = {"within about {} of the least": regret}
GIVEN = [
    "100 to 10,000",
    "At m = 1000",
    "2^{100}",
    "book's 200",
    "100 of each class",
    "all 200",
    "Would 150",
    "V = 200",
    "best for 200",
    "Those 200",
    "P = 400",
    "N = 400",
    "Draw 200",
    "at least 95%",
    "With 200 samples",
    "3,000 fresh",
    "Add 200",
    "10,000 test points",
    "passes 0.05",
    "above 0.95",
    "With 1,000",
    r"1000 \times",
    "5,000 inputs",
    r"\delta/100",
    r"p \le 0.05",
    "at most 0.05",
    "are 400 people",
    "rows, to 0.3",
    "holding out 150 is",
    "500 rows each",
    "500 errors in 10,000",
]

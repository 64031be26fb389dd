"""The numbers in the text of chapter 13."""

from math import log, log2

import numpy as np

from slt_helpers import datasets, figures, trees, vc

from ..precision import Near, Up
from ..sliders import reader
from ..stored import Chapter
from ..tables import Cell

chapter = Chapter.named("13")
tree, pruned, cloud = map(reader, (figures.tree, figures.pruning, figures.pac_bayes))
NATS = 100 * log(2) + log(20)  # Exercise 2


def least(name):
    """The size of the tree at which a number is least, and that number."""
    splits = min(range(41), key=lambda splits: getattr(tree(splits=splits), name))
    return splits, getattr(tree(splits=splits), name)


def best_bundle(N):
    return min((cloud(N=N, length=2 ** (j / 4)).bound, 2 ** (j / 4)) for j in range(4, 17))


def bits(splits, questions=32):
    return trees.log_prior(splits, questions) / -log(2)


CELLS = {
    "fb290ad4": Cell({r"|\mathcal A| = <32>": lambda: 2 * 16}, others="one 1 2 2 16"),
    "54fee681": Cell(
        {"= <8>s + <2> bits": lambda: (bits(1) - bits(0), bits(0))},
        others="one 1 1 1 one one 1 2 6",
    ),
    "96a7be95": Cell(
        {
            "training error falls, to <0.115>": lambda: tree(splits=40).training_error,
            "near <0.23> around <ten> splits": lambda: least("risk")[::-1],
            "least at <two> splits, <0.403>": lambda: least("bound"),
            "climbs, to <0.81>": lambda: tree(splits=40).bound,
        },
        others="2",
    ),
    "0200c1af": Cell(
        {
            "drops from <2> splits to <1>": lambda: (pruned().splits, pruned(N=500).splits),
            "it grows to <11>": lambda: pruned(N=20_000).splits,
            "bound falls from <0.403> to <0.247>": lambda: (pruned().bound, pruned(N=20_000).bound),
            "within <0.03> of the true risk": lambda: (
                pruned(N=20_000).bound - pruned(N=20_000).risk
            ),
            "<0.04> of the Bayes error": lambda: Up(
                pruned(N=20_000).bound - datasets.esl_mixture().mixture.bayes_error()
            ),
            "Almost nothing: <0.250>": lambda: pruned(N=20_000, delta=1e-6).bound,
            "own <90> bits": lambda: bits(pruned(N=20_000).splits),
            "dwarf the <20> bits": lambda: log2(1e6),
            "so <0.4> gains a": lambda: min(
                np.arange(1, 20) / 20, key=lambda rho: pruned(rho=rho).bound
            ),
        },
        others="1 1 1 1 one one 2 2 half half 3",
    ),
    "36c65b87": Cell(
        {
            "the <342> birds certify": lambda: datasets.penguins()["bill_length_mm"].count(),
            "own tree at <0.147>": lambda: chapter.printed(
                "certified {}. It first asks: is flipper"
            ),
        }
    ),
    "6d764269": Cell(
        {
            "least value, <0.477> near length <3.4>": lambda: best_bundle(200),
            "get <0.32> near length <7>": lambda: best_bundle(20_000),
        },
        others="200 20,000",
    ),
    "b1d3a2b9": Cell(
        {
            "<72.3>/0.01, about <7,200> points": lambda: (NATS, Near(NATS / 0.01, 100)),
            r"<72.3>/(2 \times 0.01^2), about <360,000>": lambda: (
                NATS,
                Near(NATS / (2 * 0.01**2), 10_000),
            ),
        },
        others="1% 0.01 0.01 2 2 2 2 2 100",
    ),
    "600dcefc": Cell({"<Twenty>, enough to name the seed": lambda: Up(log2(1e6))}),
    "9af4d97c": Cell(
        {
            "its <46> errors in 200": lambda: 200 * tree(splits=2).training_error,
            "costs <36> bits in place of <8>": lambda: (
                bits(1, 2 * 2**32) - bits(0),
                bits(1) - bits(0),
            ),
            "only <201> ways": lambda: len(vc.labellings("thresholds", np.arange(200))),
        },
        others="5 32 200 200",
    ),
}
GIVEN = "13 14 16 40 200 1,000 1001 2,000 5,000 20,000 100,000"

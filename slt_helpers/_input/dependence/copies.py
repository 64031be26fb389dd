"""Rows that were entered more than once, told apart from different cases that happen to agree."""

import numpy as np
import pandas as pd
from scipy.stats import binom

from ..checks import Ints
from .columns import Columns
from .likeness import some_of, standardised

_CHANCE = 1e-5  # A pattern must be rarer than this among independent rows.
_MOST_TIMES = 12  # The tests of the counts look for rows that were entered up to so many times.


def too_many(columns: Columns) -> str:
    """A sentence about the copies, if there are enough to matter and they are not chance."""
    pattern = pd.factorize(columns.keys)[0]
    counts = np.bincount(pattern)
    copies = columns.N - len(counts)
    if copies < 10:
        return ""
    if not (
        _is_pasted(pattern)
        or _counts_are_impossible(counts)
        or _isolated_rows_repeat(columns, pattern, counts)
    ):
        return ""
    return (
        f"{copies:,} of the {columns.N:,} rows are copies of other rows, which is more than chance "
        "explains. If cases were entered more than once, keep each case once: go back to the "
        "original table, or use table.drop_duplicates(). If the copies are rows of one person or "
        "other unit, pass groups=, with the unit of each row."
    )


def near_copies(columns: Columns) -> str:
    """A sentence if most rows lie in small, tight clusters, as copies do after rounding.

    Among independent rows, one neighbour is seldom five times as far away as the one before.
    """
    varied = [each for each in columns.measurements if each.distinct > 20]
    if len(varied) < 2:
        return ""
    points = standardised(varied, np.arange(columns.N))
    largest_cluster = min(_MOST_TIMES, columns.N // 10)
    sample = points[some_of(columns.N, 50)]
    squares = np.einsum("ij,ij->i", points, points)
    distances = np.empty((len(sample), largest_cluster + 1))
    for i, point in enumerate(sample):
        # Find the nearest rows by a quick formula, which rounds badly, and then measure them.
        nearest = np.argpartition(squares - points @ (2 * point), largest_cluster)
        offsets = points[nearest[: largest_cluster + 1]] - point
        distances[i] = np.sort(np.linalg.norm(offsets, axis=1))
    nearer = distances[:, 1:-1]
    further = distances[:, 2:]
    in_a_cluster = ((nearer > 1e-6) & (further > 5 * nearer)).any(axis=1)
    if in_a_cluster.mean() < 0.6:
        return ""
    return (
        "Most rows have a near copy: a row that is far closer to them than any other is. If cases "
        "were entered more than once, keep each case once. If these are rows of one person or "
        "other unit, pass groups=, with the unit of each row."
    )


def _is_pasted(pattern: Ints) -> bool:
    """Whether the table is one stretch of varied rows, written out several times."""
    for times in (2, 3, 5, 7):
        if len(pattern) % times == 0:
            stretches = pattern.reshape(times, -1)
            changes = np.count_nonzero(np.diff(stretches[0]))
            if changes >= 30 and (stretches == stretches[0]).all():
                return True
    return False


def _counts_are_impossible(counts: Ints) -> bool:
    """Whether the numbers of times that the rows occur could not come from independent draws.

    Under any distribution, each possible row occurs a nearly Poisson number of times. Let f(k) be
    the expected number of rows that occur k times. Two facts follow:
    1. Of the rows that occur, at most half occur an even number of times. For k from 3 to 12, the
       share that occur a multiple of k times is below 1.4/k, whatever the Poisson mean is.
    2. By the Cauchy-Schwarz inequality, f(k)² ≤ f(k − 1) f(k + 1) (k + 1)/k.
    """
    f = np.bincount(counts, minlength=_MOST_TIMES + 2).astype(float)
    for k in range(2, _MOST_TIMES + 1):
        multiples = np.sum(counts % k == 0)
        largest_share = 0.5 if k == 2 else 1.4 / k
        if binom.sf(multiples - 1, len(counts), largest_share) < _CHANCE:
            return True
        # The square root of a Poisson count has a standard deviation of 1/2. Allow three of them.
        least = max(np.sqrt(f[k]) - 1.5, 0) ** 2
        most_before = (np.sqrt(f[k - 1]) + 1.5) ** 2
        most_after = (np.sqrt(f[k + 1]) + 1.5) ** 2
        if least**2 > most_before * most_after * (k + 1) / k:
            return True
    return False


def _isolated_rows_repeat(columns: Columns, pattern: Ints, counts: Ints) -> bool:
    """Whether many rows have an exact copy, although no other row is nearly the same.

    Where different cases agree by chance, still more of them differ in only one or two columns.
    Up to √N copies among N rows change an error rate by less than its standard error.
    """
    inputs = [each.values for each in columns.inputs if not each.names_rows]
    if len(inputs) < 2 or len(counts) < 20:
        return False
    _, first_row = np.unique(pattern, return_index=True)
    table = np.column_stack([*inputs, columns.label])[first_row]
    table[np.isnan(table)] = np.inf  # Two missing values agree.
    repeated = np.flatnonzero(counts > 1)
    sample = repeated[some_of(len(repeated), 100)]
    others = some_of(len(table), 20_000)
    differences = np.zeros((len(sample), len(others)), np.uint8)
    for column in table.T:
        differences += column[sample, np.newaxis] != column[others]
    differences[differences == 0] = 255  # That is the row itself.
    isolated = differences.min(axis=1) >= min(3, len(inputs))
    if isolated.mean() < 0.5:
        return False

    # A rare class may have been copied on its own, to balance the classes.
    part = columns.label.astype(int) if columns.are_classes else np.zeros(columns.N, int)
    copies = isolated.mean() * np.bincount(part[first_row], counts - 1)
    enough = np.maximum(np.sqrt(np.bincount(part)), 10)
    return bool(copies.sum() > max(np.sqrt(columns.N), 10) or (copies > 2 * enough).any())

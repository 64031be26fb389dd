"""Rows that run in time, or that resemble the rows next to them in the file."""

import numpy as np
from scipy.stats import binom, chi2

from ..checks import Floats, Ints
from .columns import Column, Columns, is_named_like_a_time
from .likeness import closeness, is_clearly_less, nearest_neighbours, some_of, standardised

_SAMPLE = 1200  # rows, among which nearest neighbours are found
_CLOSE = 5  # lines
_FEWEST_TIMES = 20  # A column with fewer values, such as three years of a study, is a category.
_EITHER_CURE = (
    "If one person or other unit has several rows, pass groups=, with the unit of each row. If the "
    "rows run in time, pass time=, with the time of each row, or time=range(len(y))."
)


def time_column(columns: Columns) -> str:
    """A sentence about a column of dates, or a column such as "day" along which the rows run."""
    for column in columns.all:
        named = is_named_like_a_time(column.words)
        dated = column.is_date and is_named_like_a_time([*column.words, "date"])
        if not (named or dated) or column.distinct < _FEWEST_TIMES:
            continue
        counts_days = column.words in (["day"], ["date"], ["timestamp"]) and column.distinct > 31
        if dated or counts_days or column.is_sorted or column.is_counter:
            return (
                f"{column} shows that the rows run in time. To learn from the past and test on "
                f"the latest rows, pass time={column.source}."
            )
    return ""


def counter_column(columns: Columns) -> str:
    """A sentence about an input that only numbers the rows, if the label depends on it."""
    has_unsorted = any(not each.is_sorted for each in columns.inputs)
    for column in columns.inputs:
        counts = column.is_counter or (has_unsorted and _is_evenly_spaced(column))
        others = [each for each in columns.measurements if each is not column]
        if counts and _label_depends_on(column.values, others, columns):
            return (
                f"{column} numbers the rows, and the label depends on it. New rows will have new "
                "numbers, on which no model has been tested. If it is an id, leave it out of X. "
                f"If it is a time, pass time={column.source}."
            )
    return ""


def alike_in_the_file(columns: Columns) -> str:
    """A sentence about rows that resemble those near them, if no sorting explains that."""
    if not columns.are_classes and _is_sorted_in_pieces(columns.label):
        return ""
    free = _unsorted_inputs(columns)
    if free and (sign := _neighbours_are_close(columns, free, _blocks(columns.N), _CLOSE)):
        return sign
    sort_keys = [each for each in columns.inputs if each.is_sorted and not each.is_counter]
    if any(each.is_number and each.distinct >= _FEWEST_TIMES for each in sort_keys):
        return ""  # Rows that are near in that input may well be alike in the rest.
    if sign := _long_stretches(columns, free, parts=30, share=0.7):
        return sign
    if sort_keys:  # Sorting by a category makes runs of labels too.
        only_by_time = all(is_named_like_a_time(each.words) for each in sort_keys)
        return _label_drifts(columns, free) if only_by_time else ""
    if _has_a_few_pure_runs(columns) and (sign := _long_stretches(columns, free, 10, 0.85)):
        return sign
    return _labels_come_in_runs(columns, free) or _label_drifts(columns, free)


def alike_before_shuffling(columns: Columns) -> str:
    """The same, for the order of the rows that a shuffled table's index still shows."""
    for column in columns.all:
        is_shuffled = column.name is None and column.is_counter and not column.is_sorted
        if is_shuffled and (sign := alike_in_the_file(columns.only(np.argsort(column.values)))):
            return f"Put the rows in the order of the index, with X.sort_index(). {sign}"
    return ""


def _unsorted_inputs(columns: Columns) -> list[Column]:
    """The numeric inputs, without those that the table is sorted by, or that follow such a one."""
    unsorted = []
    sort_keys = []
    for column in columns.measurements:
        changes = np.count_nonzero(column.values[1:] != column.values[:-1])
        if column.distinct == 2 and changes < columns.N / 4:
            continue  # This is an indicator of a category by which the table is sorted.
        if not _is_sorted_in_pieces(column.values):
            unsorted.append(column)
        elif column.distinct >= _FEWEST_TIMES and not _is_evenly_spaced(column):
            sort_keys.append(column)
    if not unsorted or not sort_keys:
        return unsorted
    rows = some_of(columns.N, _SAMPLE)
    correlations = standardised(unsorted, rows).T @ standardised(sort_keys, rows) / len(rows)
    follows = np.abs(correlations).max(axis=1) > 0.9
    return [column for column, left_out in zip(unsorted, follows, strict=True) if not left_out]


def _long_stretches(columns: Columns, free: list[Column], parts: int, share: float) -> str:
    """`_neighbours_are_close`, within N/parts lines, for units that have many rows each."""
    lines = columns.N // parts
    if len(free) < 2 or lines <= 2 * _CLOSE:
        return ""
    return _neighbours_are_close(columns, free, some_of(columns.N, _SAMPLE), lines, share)


def _has_a_few_pure_runs(columns: Columns) -> bool:
    """Whether the labels come in long runs, but in more runs than sorting by class would make."""
    changes = np.flatnonzero(np.diff(columns.label))
    lengths = np.diff([-1, *changes, columns.N - 1])
    if not columns.are_classes or len(lengths) <= columns.label.max() + 1:
        return False
    return bool(lengths.min() >= max(10, columns.N / 30))


def _neighbours_are_close(
    columns: Columns, free: list[Column], sample: Ints, lines: int, share: float = 0.4
) -> str:
    """A sentence if this `share` of rows, beyond chance, have their nearest neighbour close by."""
    rows, neighbours = nearest_neighbours(free, sample)
    close = np.abs(rows - neighbours) <= lines
    chance = _chance_of_being_close(columns, rows, neighbours, lines)
    if close.mean() - chance <= share * (1 - chance):
        return ""
    # Rows are often each other's nearest neighbours, so count each as half an observation.
    if binom.sf(close.sum() // 2 - 1, len(rows) // 2, chance) > 1e-5:
        return ""
    return (
        f"For {close.mean():.0%} of the rows, the most similar row is within {lines:,} lines of "
        f"it in the table. By chance that would be so for {chance:.0%}. {_EITHER_CURE}"
    )


def _chance_of_being_close(columns: Columns, rows: Ints, neighbours: Ints, lines: int) -> float:
    """The share that would be close if each neighbour were a random row of its own class.

    In a table that is sorted by class, this is much more than in a shuffled one.
    """
    kind = columns.label if columns.are_classes else np.zeros(columns.N)
    gap = 3 * columns.N  # Put the classes one after another on a line, far apart.
    places = np.sort(gap * kind[rows] + rows)
    start = gap * kind[neighbours]
    itself = kind[rows] == kind[neighbours]

    def count(low: Floats, high: Floats) -> Ints:
        return np.searchsorted(places, high, "right") - np.searchsorted(places, low) - itself

    near = count(start + rows - lines, start + rows + lines)
    return float(np.mean(near / count(start, start + columns.N)))


def _labels_come_in_runs(columns: Columns, free: list[Column]) -> str:
    """A sentence if the label changes often along the table, but seldom from line to line.

    Weaker runs of labels are enough if some input comes in runs too, as a person's age would.
    """
    lag = max(columns.N // 20, 10)
    rows = some_of(columns.N - lag, 10 * _SAMPLE)
    adjacent = columns.label_gaps(rows, rows + 1)
    distant = columns.label_gaps(rows, rows + lag)
    if _is_sorted_by_class(columns) or not is_clearly_less(adjacent, distant, 0.7):
        return ""
    runs_are_weak = adjacent.mean() > 0.4 * distant.mean()
    if runs_are_weak and not (closeness(free, (rows, rows + 1), (rows, rows + lag)) < 0.3).any():
        return ""
    return (
        "The labels come in runs: rows that are next to each other in the table agree far more "
        f"than other rows do. {_EITHER_CURE}"
    )


def _is_sorted_by_class(columns: Columns) -> bool:
    """Whether there are only a few runs of labels. Stray single labels among them do not count."""
    if not columns.are_classes:
        return False
    label = columns.label
    classes = label.max() + 1
    few = 10 + 3 * classes  # The table may be sorted by class within each of a few categories.
    in_a_run = label[1:] == label[:-1]  # whether each row has the label of the one before
    if np.count_nonzero(~in_a_run) < few:
        return True
    has_a_rare_class = np.bincount(label.astype(int)).max() > 0.9 * columns.N
    if in_a_run.mean() < 0.9 or has_a_rare_class:
        return False  # The single labels are not strays.
    without_strays = label[1:][in_a_run]
    return bool(np.count_nonzero(np.diff(without_strays)) < few)


def _label_drifts(columns: Columns, free: list[Column]) -> str:
    """A sentence if the label changes along the table, although the inputs do not.

    Sorting by a category that was left out would nearly always show in the inputs too.
    """
    if not free or _is_sorted_by_class(columns):
        return ""
    tenths = np.array_split(standardised(free, some_of(columns.N, 10 * _SAMPLE)), 10)
    shifts = np.array([tenth.mean(axis=0) * np.sqrt(len(tenth)) for tenth in tenths])
    inputs_change = chi2.sf(np.sum(shifts**2, axis=0).max(), 9) < 0.001 / len(free)
    if inputs_change or not _label_depends_on(np.arange(float(columns.N)), free, columns):
        return ""
    return (
        "The label changes from the top of the table to the bottom, in a way that the inputs do "
        f"not explain. {_EITHER_CURE}"
    )


def _label_depends_on(place: Floats, others: list[Column], columns: Columns) -> bool:
    """Whether rows that are close in `place` have closer labels than other rows have."""
    ordered = np.argsort(place)
    shuffled = np.random.default_rng(0).permutation(columns.N)
    adjacent = columns.label_gaps(ordered[:-1], ordered[1:]).mean()
    random = columns.label_gaps(shuffled[:-1], shuffled[1:]).mean()
    if adjacent < random * (1 - max(0.2, 5 / np.sqrt(columns.N))):
        return True

    # The labels may look shuffled while the rule that gives them drifts. Then rows with similar
    # inputs disagree more, the further apart their places are.
    if not others:
        return False
    rows, neighbours = nearest_neighbours(others, some_of(columns.N, _SAMPLE))
    apart = np.abs(place[rows] - place[neighbours])
    gaps = columns.label_gaps(rows, neighbours)
    nearest_tenth = apart <= np.quantile(apart, 0.1)
    difference = gaps.mean() - gaps[nearest_tenth].mean()
    standard_error = gaps.std() / np.sqrt(nearest_tenth.sum())
    return bool(difference > max(0.3 * gaps.mean(), 4.5 * standard_error))


def _is_evenly_spaced(column: Column) -> bool:
    if not (column.is_number and column.is_sorted and np.isfinite(column.values).all()):
        return False
    steps = np.diff(column.values)
    return bool(np.allclose(steps, steps[0], atol=0))


def _is_sorted_in_pieces(values: Floats) -> bool:
    """Whether nearly all its steps go the same way, as when it is sorted within each class."""
    rises = np.sum(values[1:] > values[:-1])
    falls = np.sum(values[1:] < values[:-1])
    return bool(min(rises, falls) <= 0.1 * (rises + falls))


def _blocks(N: int) -> Ints:
    """All the rows, or of a long table, six stretches of consecutive rows."""
    if N <= _SAMPLE:
        return np.arange(N)
    length = _SAMPLE // 6
    starts = np.linspace(0, N - length, 6).astype(int)
    return (starts[:, np.newaxis] + np.arange(length)).ravel()

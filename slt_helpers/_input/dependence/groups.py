"""A column that names people or other units, each of which has several rows."""

import numpy as np

from ..checks import Ints
from .columns import Column, Columns, is_named_like_a_unit
from .likeness import Pairs, closeness, is_clearly_less, some_of

_FEWEST_GROUPS = 8
_MANY_GROUPS = 20  # A column with fewer values is a category, unless the evidence is very strong.
_PAIRS = 500  # of rows, which are compared


def named_column(columns: Columns) -> str:
    """A sentence about a column such as "patient" or "store_id", if its values repeat."""
    for column in columns.all:
        if is_named_like_a_unit(column.words):
            fewest = 2 if column.words[-1].endswith("id") else 5  # "student" may be yes or no.
        elif column.words in (["id"], ["pid"], ["uid"]):
            fewest = 5
        elif column.words[-1:] == ["id"]:
            fewest = _MANY_GROUPS
        else:
            continue
        known = np.sum(~np.isnan(column.values))
        repeats = known - column.distinct
        if column.distinct >= fewest and repeats > np.sqrt(columns.N):
            return f"{column} has {column.distinct:,} values in {known:,} rows. {_cure(column)}"
    return ""


def unnamed_column(columns: Columns) -> str:
    """A sentence about any column whose value marks out rows that are much alike."""
    for column in columns.all:
        if not _FEWEST_GROUPS <= column.distinct <= columns.N / 2:
            continue
        if np.isnan(column.values).mean() < 0.1 and _marks_out_groups(column, columns):
            return (
                f"{column} has {column.distinct:,} values in {columns.N:,} rows, and rows that "
                f"share a value are much alike. {_cure(column)}"
            )
    return ""


def _marks_out_groups(column: Column, columns: Columns) -> bool:
    """Whether rows with the same value are far more alike than rows with the next value.

    That is so for an id. It is not so for a measurement, however well it predicts the others.
    """
    known = np.flatnonzero(~np.isnan(column.values))
    rows = known[np.argsort(column.values[known])]
    _, starts, sizes = np.unique(column.values[rows], return_index=True, return_counts=True)
    if sizes.max() > columns.N / 4:
        return False  # One value, such as 0, fills the column.
    within, across = _matched_pairs(rows, starts, sizes)

    gaps_within = columns.label_gaps(*within)
    gaps_across = columns.label_gaps(*across)
    # A label that changes little from one value to the next is a smooth function of the column.
    any_rows = np.random.default_rng(0).integers(columns.N, size=len(gaps_across))
    label_jumps = gaps_across.mean() > 0.5 * columns.label_gaps(within[0], any_rows).mean()
    label_is_constant = not gaps_within.any()
    others = [each for each in columns.measurements if each is not column and each.distinct > 1]
    ratios = closeness(others, within, across)
    inputs_are_alike = len(others) > 1 and bool(np.mean(ratios < 0.5) > 0.5)
    if column.distinct < _MANY_GROUPS:
        return inputs_are_alike and label_is_constant and label_jumps
    if inputs_are_alike or (label_jumps and is_clearly_less(gaps_within, gaps_across, 0.2)):
        return True
    # A study that measures every unit equally often, and numbers the units class by class.
    is_whole = not (column.values % 1 > 0).any()
    if label_is_constant and is_whole and np.ptp(sizes) == 0 and sizes[0] < column.distinct:
        return bool(gaps_across.any())
    # Some input is nearly constant within a group, as a person's age is, and so is the label.
    input_is_constant = bool((ratios < 0.2).any())
    return input_is_constant and label_jumps and is_clearly_less(gaps_within, gaps_across, 0.7)


def _matched_pairs(rows: Ints, starts: Ints, sizes: Ints) -> tuple[Pairs, Pairs]:
    """Some rows, each paired with another of its own value, and with one of an adjacent value.

    `rows` are in the order of the values. `starts` and `sizes` say where each value's rows are.
    """
    rng = np.random.default_rng(0)
    value_at: Ints = np.repeat(np.arange(len(sizes)), sizes)
    places = np.flatnonzero(sizes[value_at] > 1)
    places = places[some_of(len(places), _PAIRS)]
    own = value_at[places]
    step = rng.integers(1, sizes[own])
    same = starts[own] + np.mod(places - starts[own] + step, sizes[own])

    adjacent: Ints = own + rng.choice([-1, 1], len(own))
    adjacent[adjacent < 0] = 1
    adjacent[adjacent == len(sizes)] = len(sizes) - 2
    different = starts[adjacent] + rng.integers(sizes[adjacent])
    return (rows[places], rows[same]), (rows[places], rows[different])


def _cure(column: Column) -> str:
    return (
        "So one person or other unit seems to have several rows. To keep each unit's rows "
        f"together, pass groups={column.source}."
    )

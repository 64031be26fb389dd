"""A column that names people or other units, each of which has several rows."""

import numpy as np

from .columns import Column, Columns, is_named_like_a_unit
from .likeness import closeness, is_clearly_less, some_of

_FEWEST_GROUPS = 20  # Unless its name says otherwise, a column with fewer values is a category.
_PAIRS = 500  # of rows, which are compared


def named_column(columns: Columns) -> str:
    """A sentence about a column such as "patient" or "store_id", if its values repeat."""
    for column in columns.all:
        if is_named_like_a_unit(column.words):
            fewest = 5
        elif column.words[-1:] == ["id"]:
            fewest = _FEWEST_GROUPS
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
    shuffled = np.random.default_rng(0).permutation(columns.N)
    rows = shuffled[np.argsort(column.values[shuffled])]
    steps = np.diff(column.values[rows])
    same = np.flatnonzero(steps == 0)
    different = np.flatnonzero(steps > 0)
    if np.bincount(np.cumsum(steps != 0)).max() > columns.N / 4:
        return False  # One value, such as 0, fills the column.
    same = same[some_of(len(same), _PAIRS)]
    different = different[some_of(len(different), _PAIRS)]
    within = (rows[same], rows[same + 1])
    across = (rows[different], rows[different + 1])

    gaps_within = columns.label_gaps(*within)
    gaps_across = columns.label_gaps(*across)
    # A label that changes little from one value to the next is a smooth function of the column.
    label_jumps = gaps_across.mean() > 0.05
    if label_jumps and is_clearly_less(gaps_within, gaps_across, 0.2):
        return True
    others = [each for each in columns.measurements if each is not column and each.distinct > 1]
    if not others:
        return False
    ratios = closeness(others, within, across)
    if len(others) > 1 and np.mean(ratios < 0.5) > 0.5:
        return True
    # Some input is nearly constant within a group, as a person's age is, and so is the label.
    input_is_constant = bool((ratios < 0.2).any())
    return input_is_constant and label_jumps and is_clearly_less(gaps_within, gaps_across, 0.7)


def _cure(column: Column) -> str:
    return (
        "So one person or other unit seems to have several rows. To keep each unit's rows "
        f"together, pass groups={column.source}."
    )

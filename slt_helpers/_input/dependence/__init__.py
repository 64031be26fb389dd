"""Signs in a table that its rows are not independent draws. Each stops a split at random.

copies   rows that were entered more than once
groups   a column that names people or other units, each with several rows
order    rows that run in time, or that resemble the rows next to them in the file

Those three read the table through `columns`, `hashes` and `likeness`.

No test finds every dependence. The thresholds were chosen so that ordinary tables pass, whether
or not they are sorted: docs/workbench.md states them.
"""

from typing import Any

import numpy as np
import pandas as pd

from .. import checks
from ..checks import Bools
from ..splitting import Units
from . import copies, groups, order
from .columns import Column, Columns
from .likeness import standardised

FEWEST_ROWS = 30  # In a smaller table, any pattern may be chance.


def checked_units(
    columns: Columns, X: Any, y: Any, groups: Any, time: Any, independent: bool
) -> Units:
    """The units by which to split X and y. Raises if the table shows that they are dependent."""
    if not isinstance(independent, bool | np.bool_):
        raise TypeError(f"independent = {independent!r}: it must be True or False")
    checks.same_order(X=X, y=y, groups=groups, time=time)
    units = Units(columns.N, groups, time)
    if independent or time is not None or units.count < FEWEST_ROWS:
        return units
    sign = _sign_among_groups(columns, units) if units.grouped else _sign_among_rows(columns)
    if sign:
        raise ValueError(
            f"{sign}\nA random split would put related rows on both sides, and the test error "
            f"would be too low. If you know that the {'groups' if units.grouped else 'rows'} are "
            "independent draws, pass independent=True."
        )
    return units


def require_random_test(columns: Columns, units: Units, test: Bools) -> None:
    """Raises if the user's own test units differ from the others, in the label or in an input."""
    _, rows = np.unique(units.of_row, return_index=True)
    tested = test[rows]
    if units.time is not None or min(tested.sum(), (~tested).sum()) < 10:
        return
    label = Column("y", pd.Series(columns.label), is_input=False)
    compared = [label, *columns.measurements]
    table = standardised(compared, rows)
    difference = table[tested].mean(axis=0) - table[~tested].mean(axis=0)
    standard_error = np.sqrt(1 / tested.sum() + 1 / (~tested).sum())
    if np.abs(difference).max() > 6 * standard_error:
        raise ValueError(
            "The rows that test marks do not look like a random sample: they differ from the "
            f"others in {compared[np.abs(difference).argmax()].name!r}. Make test with "
            "selection.set_aside. To test on the latest rows, pass time="
        )


def _sign_among_rows(columns: Columns) -> str:
    return (
        groups.named_column(columns)
        or order.time_column(columns)
        or copies.too_many(columns)
        or groups.unnamed_column(columns)
        or order.counter_column(columns)
        or order.alike_in_the_file(columns)
        or order.alike_before_shuffling(columns)
        or copies.near_copies(columns)
    )


def _sign_among_groups(columns: Columns, units: Units) -> str:
    """The groups are independent only if their first rows are, so test those."""
    _, first_rows = np.unique(units.of_row, return_index=True)
    firsts = columns.only(np.sort(first_rows))
    sign = copies.too_many(firsts) or groups.named_column(firsts) or order.alike_in_the_file(firsts)
    if not sign:
        return ""
    return f"The groups seem to be related. Take only the first row of each group. {sign}"

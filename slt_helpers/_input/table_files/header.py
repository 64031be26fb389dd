"""From a grid of text to named columns: leave out titles and empty margins, and find the header."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from ..sentences import counted, shortened
from .cells import Grid
from .numbers import is_number

_SAMPLE = 100  # rows, from which the header is found
_TOTALS = {"total", "totals", "grand total", "sum", "average", "mean"}


def named_columns(
    grid: Grid, header: int | None, names: Sequence[str] | None, missing: set[str]
) -> pd.DataFrame:
    """The rows of data, under the names of their columns."""
    rows = _without_empty(grid.cells.loc[header or 1 :])
    if header is not None and header not in rows.index:
        raise ValueError(f"header = {header}, but there is nothing in that row")
    if rows.empty:
        raise ValueError("the file is empty")
    titles = rows[:0]
    if header is None and names is None:
        titles = rows[: _count_titles(rows.head(_SAMPLE))]
        rows = _without_empty(rows[len(titles) :])
    top = rows.iloc[0]
    has_header = header is not None or names is None
    body = rows[1:] if has_header else rows
    if body.empty:
        raise ValueError(f"there are no rows of data below {_shown(top)}")
    _check_lengths(grid, top, body)
    if header is None and names is None:
        _check_header(titles, top, body.head(_SAMPLE), missing)
    if has_header:
        _check_rows_are_data(top, body)

    if names is None:
        names = [name or f"Unnamed: {j}" for j, name in enumerate(top)]
    if len(names) != body.shape[1]:
        raise ValueError(
            f"names has {counted(len(names), 'name')}, and the table has "
            f"{counted(body.shape[1], 'column')}: give one name for each column"
        )
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise ValueError(f"{count} columns are named {name!r}. Give each its own name")
    return body.set_axis(list(names), axis="columns").reset_index(drop=True)


def _without_empty(cells: pd.DataFrame) -> pd.DataFrame:
    filled = cells.to_numpy(object) != ""
    return cells.loc[filled.any(axis=1), filled.any(axis=0)]


def _count_titles(rows: pd.DataFrame) -> int:
    """The number of rows before the first one that reaches as far right as the table does."""
    filled = rows.to_numpy(object) != ""
    ends = np.max(filled * np.arange(1, filled.shape[1] + 1), axis=1)
    usual_end = np.sort(ends)[-2:][0]  # One row alone may be too long by mistake.
    return int(np.argmax(ends >= usual_end))


def _check_lengths(grid: Grid, top: pd.Series, body: pd.DataFrame) -> None:
    """Raises if a row stops before the last name, or has a value beyond the header's end."""
    length = grid.lengths[top.name]
    too_short = grid.lengths[body.index] <= top.index[top != ""].max()
    too_long = (body.loc[:, length:] != "").any(axis=1)
    if (too_short | too_long).any():
        number = (too_short | too_long).idxmax()
        raise ValueError(
            f"{_shown(body.loc[number])} has {counted(grid.lengths[number], 'cell')}, but "
            f"{_shown(top)} has {length}. Correct that row, or delete it if it is a note. If the "
            "header or the separator is wrong, give header= or separator="
        )


def _check_header(
    titles: pd.DataFrame, top: pd.Series, body: pd.DataFrame, missing: set[str]
) -> None:
    """Raises unless `top` is clearly the header."""
    for other in ";\t|":
        if len(top) == 1 and other in top.iloc[0]:
            raise ValueError(f"the separator is not clear. Give it, as in separator={other!r}")
    if len(top) > 1 and not any(map(is_number, top)):
        body = body[(body != top).any(axis=1)]  # A copy of the header gets its own message.
    numeric = [_holds_numbers(column[1:], missing) for column in body.to_numpy(object).T]
    names = sum(not is_number(cell) and cell not in missing for cell in top[numeric])
    if names > sum(map(is_number, top[numeric])):
        second = body.iloc[0]
        words = [cell for cell in second[numeric] if cell not in missing | {"None"}]
        if words and not any(map(_has_digit, words)) and not any(map(is_number, second)):
            raise ValueError(
                f"both {_shown(top)} and {_shown(second)} look like a header. Give the header's "
                f"row, as in header={top.name} or header={second.name}. If one holds units, "
                "delete it"
            )
        return

    comes_again = ((body == top) & (top != "")).any(axis=None)  # as the name of a class would
    skipped_names = (titles != "").sum(axis=1).max() > 1
    if any(map(is_number, top)) or comes_again or skipped_names:
        raise ValueError(
            f"there seems to be no header, since {_shown(top)} looks like data. Give a name for "
            'each column, as in names=["x1", "x2", ...]. If there is a header, give its row, as '
            'in header=1. If this is one column with decimal commas, give separator=";"'
        )


def _check_rows_are_data(top: pd.Series, body: pd.DataFrame) -> None:
    """Raises if the header comes again, as in joined files, or if the last row is a total."""
    first = body.iloc[:, 0]
    again = (body[first == top.iloc[0]] == top).all(axis=1)
    if len(top) > 1 and again.any():
        raise ValueError(f"the header comes again in row {again.idxmax():,}. Delete that row")
    last = first.iloc[-1]
    if len(top) > 1 and last.lower().rstrip(":") in _TOTALS and (first == last).sum() == 1:
        raise ValueError(
            f"{_shown(body.iloc[-1])} looks like a total. Delete it, or if it is data, rename it"
        )


def _holds_numbers(cells: Iterable[str], missing: set[str]) -> bool:
    values = set(cells) - missing
    return bool(values) and all(map(is_number, values))


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _shown(row: pd.Series) -> str:
    return f"row {row.name:,} ({shortened(' | '.join(row[row != '']), 60)})"

"""The one way in which the package splits a table: by rows, by groups, or in time."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from . import checks
from .checks import Bools, Floats, Ints

FRACTION = 0.25  # of the units, which are kept for the test by default


def shuffled(count: int, seed: int) -> Ints:
    """The numbers from 0 to count − 1, in a random order.

    This does not use `default_rng(seed)` itself. If the user has shuffled the rows with that, the
    same permutation would undo their shuffle, and the test part would be the top of the file.
    """
    return np.random.default_rng([checks.whole("seed", seed, 0), 1]).permutation(count)


class Units:
    """The things that a split keeps whole: the groups if there are any, and otherwise the rows.

    `of_row` has the number of each row's unit, and `count` is the number of units.
    `time` has the rank of each row's time, or is None if the rows are split at random.
    """

    def __init__(self, n: int, groups: Any = None, time: Any = None) -> None:
        n = checks.whole("n", n, 0)
        self.grouped = groups is not None
        self.of_row = _ranks(_column("groups", groups, n)) if self.grouped else np.arange(n)
        self.count = int(self.of_row.max(initial=-1)) + 1
        self.time = None if time is None else _ranks(_times(_column("time", time, n)))
        self.noun = "groups" if self.grouped else "points"

    def among(self, rows: Bools) -> "Units":
        """The units of a table that has only these rows."""
        groups = self.of_row[rows] if self.grouped else None
        time = None if self.time is None else self.time[rows]
        return Units(int(rows.sum()), groups, time)

    def test_rows(self, fraction: float, seed: int) -> Bools:
        """The rows of a `fraction` of the units: random ones, or with time, the latest."""
        m = round(self.count * checks.between("fraction", fraction, 0, 1))
        if not 0 < m < self.count:
            raise ValueError(
                f"fraction = {fraction} of {self.count} {self.noun} leaves one of the parts empty"
            )
        if self.time is None:
            return shuffled(self.count, seed)[self.of_row] < m
        starts = self._starts()
        (cut,) = self._cuts(starts, [self.count - m])
        return starts[self.of_row] >= cut

    def checked_test_rows(self, test: Any) -> Bools:
        """The user's own choice of test rows, if it keeps the units whole and the time in order."""
        chosen = np.array(test)
        n = len(self.of_row)
        if chosen.dtype != bool or chosen.shape != (n,):
            raise ValueError(f"test must have True or False for each of the {n:,} rows")
        if not 0 < chosen.sum() < n - 1:
            raise ValueError("test must mark at least one row, and leave at least two")
        if np.isin(self.of_row[chosen], self.of_row[~chosen]).any():
            raise ValueError(
                "test marks only some of the rows of a group: make it with "
                "selection.set_aside(len(y), groups=...)"
            )
        if self.time is not None and self._starts()[self.of_row[~chosen]].max() >= (
            self.time[chosen].min()
        ):
            raise ValueError(
                "test must mark the latest rows: make it with selection.set_aside(len(y), time=...)"
            )
        return chosen

    def training_rows(self, tested: Bools) -> Bools:
        """The rows from which a model may learn, if it is to be tested on these."""
        if self.time is None:
            return ~tested
        return self.time < self.time[tested].min()

    def fold_of_row(self, folds: int, seed: int) -> Ints:
        """The fold of each row, counted from 0.

        With time, the folds follow each other. The earliest rows have no past to learn from, so
        they are in no fold, and get −1. Equal times can leave fewer folds than were asked for.
        """
        folds = checks.whole("folds", folds, 2)
        if folds > self.count:
            raise ValueError(
                f"folds = {folds}: it must be at most {self.count:,}, the number of {self.noun}"
            )
        if self.time is None:
            return shuffled(self.count, seed)[self.of_row] % folds
        starts = self._starts()
        cuts = self._cuts(starts, np.arange(1, folds + 1) * self.count // (folds + 1))
        return np.searchsorted(cuts, starts[self.of_row], side="right") - 1

    def averages(self, losses: ArrayLike, rows: Bools) -> Floats:
        """From a loss for each of these rows, the average loss of each of their units."""
        if not self.grouped:
            return np.asarray(losses, float)
        _, unit = np.unique(self.of_row[rows], return_inverse=True)
        return np.bincount(unit, np.asarray(losses, float)) / np.bincount(unit)

    def _starts(self) -> Ints:
        """The time of each unit's first row."""
        return pd.Series(self.time).groupby(self.of_row).min().to_numpy()

    def _cuts(self, starts: Ints, places: ArrayLike) -> Ints:
        """The times at these places in the sorted starts. Each leaves some unit before it."""
        later = starts[starts > starts.min()]
        if later.size == 0 and self.grouped:
            raise ValueError(
                "every group starts at the same time, so no group is both new and later. To "
                "predict for new groups, give only groups=. To predict the future of these "
                "groups, give only time="
            )
        if later.size == 0:
            raise ValueError("time is the same in every row, so there is no past to learn from")
        return np.unique(np.maximum(np.sort(starts)[np.asarray(places)], later.min()))


def _column(name: str, values: Any, n: int) -> pd.Series:
    if isinstance(values, str):
        raise TypeError(
            f"{name} = {values!r}: give the column and not its name, as in {name}=table[{values!r}]"
        )
    if np.shape(values) not in ((n,), (n, 1)):
        raise ValueError(
            f"{name} has shape {np.shape(values)}: it needs one value for each of the {n:,} rows"
        )
    column = pd.DataFrame(values).iloc[:, 0].infer_objects()
    missing = column.isna().to_numpy()
    if missing.any():
        raise ValueError(
            f"{name} is missing in {missing.sum():,} of the rows, first in row "
            f"{column.index[missing][0]}: fill it in, or drop those rows"
        )
    return column


def _times(column: pd.Series) -> pd.Series:
    """The column, with text read as dates. Text has no order in time until it is read."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        if column.cat.ordered:
            return column
        column = column.astype(object).infer_objects()
    if pd.api.types.infer_dtype(column) not in ("string", "mixed", "mixed-integer"):
        return column
    dates = pd.to_datetime(column.astype(str), format="ISO8601", utc=True, errors="coerce")
    if dates.isna().any():
        raise ValueError(
            f"time holds {column[dates.isna()].iloc[0]!r}, which is not a date of the form "
            "2024-01-31. Convert the column first, and say how it is written, as in "
            'pd.to_datetime(column, format="%d/%m/%Y")'
        )
    return dates


def _ranks(column: pd.Series) -> Ints:
    """Each value's place among the distinct values. It does not depend on the order of the rows."""
    return pd.factorize(column, sort=True)[0].astype(np.int64)

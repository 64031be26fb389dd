"""What may be wrong with a table, in sentences that name the column and the cure."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from .checks import Bools, Floats
from .sentences import counted, shortened, some

_FEWEST = 20  # rows, below which a pattern may well be chance
_SAMPLE = 1000  # rows, on which a column is tried first
_NAME_OF_AN_ID = re.compile(
    r"(?i:(^|[\W_])(id|index|key|no|number)$|^id[\W_]|^unnamed)|[a-z]I[Dd]$"
)
_WRITTEN_AS = {
    r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}([ T][\d:.]+Z?)?": (
        "Turn the dates into numbers, as with pd.to_datetime(...).dt.year, or leave it out."
    ),
    r"-?\d[\d.,]*": 'Give read_csv decimal="," or thousands=",", as the case is.',
    r"-?[$€£] ?[\d.,]+|-?[\d.,]+ ?[$€£%]": (
        'Remove the signs, as with .str.replace("[$%,]", "", regex=True), and use pd.to_numeric.'
    ),
}
_MOST_STRAYS = 10  # different entries that are not numbers, in a column of numbers
_NO_LABEL = {"", "?", "-", ".", "na", "n/a", "nan", "missing"}


def response(y: pd.Series) -> str:
    return "y" if y.name is None else f"y (column {y.name!r})"


def numeric(frame: pd.DataFrame) -> Bools:
    """For each column, whether it holds numbers or booleans."""
    return np.array([dtype.kind in "biuf" for dtype in frame.dtypes])


def suspicions(frame: pd.DataFrame | None, y: pd.Series, are_classes: bool) -> list[str]:
    """What would let a learner run, and mislead. Refuses y itself among the inputs."""
    found = list(_odd_labels(y)) if are_classes else []
    if frame is None:
        return found
    values = pd.factorize(y)[0] if are_classes else y.to_numpy(float)
    few = np.unique(np.linspace(0, len(y) - 1, _SAMPLE).astype(int))
    ids = []
    leaks = []
    odd = np.array(frame.columns == y.name) | ~numeric(frame)
    odd[~odd] = _stand_out(
        frame.iloc[few, ~odd].to_numpy(float, na_value=np.nan), values[few], are_classes
    )
    for name, column in frame.iloc[:, odd].items():
        if name == y.name and column.tolist() == y.tolist():
            raise ValueError(
                f"column {name!r} of X is the label itself, which a new point will not have: "
                f"take it out, with X = X.drop(columns=[{name!r}])"
            )
        if len(y) < _FEWEST:
            continue
        if _tells(column, values, are_classes):
            leaks.append(name)
        elif column.dtype.kind == "O" and (stray := stray_text(column)):
            found.append(_misread(name, stray))
        elif frame.shape[1] > 1 and _is_an_id(name, column):
            ids.append(name)
    if leaks:
        found.append(
            f"{_columns(leaks)} of X gives away {response(y)}, or one of its classes. If it was "
            f"made from the label, a new point will not have it: {_drop(leaks)}."
        )
    if ids:
        found.append(
            f"{_columns(ids)} of X looks like an id, with a new value in every row. An id says "
            "nothing about a new point, yet in a sorted table it gives the label away. If it is "
            f"one, {_drop(ids)}."
        )
    return found


def gaps(frame: pd.DataFrame | None, cure: str = "Drop") -> list[str]:
    """A sentence about the missing values, if there are any."""
    if frame is None or not (missing := frame.isna().sum()).any():
        return []
    where = [f"{name!r} ({counted(count, 'row')})" for name, count in missing[missing > 0].items()]
    return [
        f"X has missing values in column {some(where)}. {cure} those rows, with table.dropna(), or "
        "fill them in, with scikit-learn's SimpleImputer at the start of a pipeline."
    ]


def infinities(frame: pd.DataFrame | None) -> list[str]:
    """A sentence about the infinite values, if there are any."""
    if frame is None:
        return []
    numbers = frame.iloc[:, numeric(frame)]
    infinite = np.isinf(numbers.to_numpy(float, na_value=0))
    if not infinite.any():
        return []
    names = numbers.columns[infinite.any(axis=0)].tolist()
    row = frame.index[infinite.any(axis=1)][0]
    return [
        f"{_columns(names)} of X holds an infinity, first in row {row}. It may come from a "
        f"division by zero. Mend or drop those rows, or {_drop(names)}."
    ]


def obstacles(frame: pd.DataFrame | None) -> list[str]:
    """What most learners cannot take. Some can, so these are said only after a learner fails."""
    if frame is None:
        return []
    frame = frame.infer_objects()
    # An imputer fills the gaps and then fails on an infinity, so the gaps are not to blame.
    if found := infinities(frame):
        return found
    found = gaps(frame)
    words = []
    dates = []
    for name, column in frame.iloc[:, ~numeric(frame)].items():
        if column.dtype.kind in "mM":
            dates.append(name)
        elif stray := stray_text(column):
            found.append(_misread(name, stray))
        else:
            words.append(name)
    for names, problem, cure in (
        (dates, "dates", "Turn them into numbers, such as days since the first"),
        (
            words,
            "text",
            "Unless your pipeline does, encode it, with OneHotEncoder or pd.get_dummies",
        ),
    ):
        if names:
            found.append(f"{_columns(names)} of X holds {problem}. {cure}, or {_drop(names)}.")
    return found


def stray_text(column: pd.Series) -> str:
    """Why a column of numbers or dates has been read as text, if it has, and the cure."""
    values = column.dropna()
    if column.dtype == "category" or pd.api.types.infer_dtype(values) not in ("string", "mixed"):
        return ""
    text = values.astype(str).str.strip()
    if text.nunique() < 5:  # such as 1, 2 and "3+", which are categories
        return ""
    strays = text[pd.to_numeric(text, errors="coerce").isna().to_numpy()]
    if strays.empty:
        return (
            "All its entries are numbers. Convert it with pd.to_numeric, or remove from the file "
            "the line that is not data, such as a line of units."
        )
    first = shortened(strays.iloc[0], 30)
    for pattern, cure in _WRITTEN_AS.items():
        if strays.str.fullmatch(pattern).all():
            return f"It has entries such as {first!r}. {cure}"
    if len(strays) >= len(text) / 2 or strays.nunique() > _MOST_STRAYS:
        return ""  # These are words, or codes such as "A/5 21171" beside "113803".
    found = f"Most of it is numbers, but row {strays.index[0]} has {first!r}."
    if re.search(r"\d", first):  # No mark for a missing value has digits in it.
        return f"{found} If that is a slip, correct it. If these are codes, encode or drop them."
    return f"{found} If that means 'missing', give read_csv na_values=[{first!r}]."


def _odd_labels(y: pd.Series) -> Iterator[str]:
    counts = y.value_counts()
    counts = counts[counts > 0]
    spellings: dict[str, list[str]] = {}
    for label in counts.index.tolist():
        spellings.setdefault(str(label).strip().casefold(), []).append(repr(label))
    if alike := [" and ".join(each) for each in spellings.values() if len(each) > 1]:
        yield (
            f"{response(y)} has labels that differ only in spaces or capitals: {some(alike)}. They "
            "count as different classes. If they are one, use y = y.str.strip().str.lower()."
        )
    if blank := [names[0] for key, names in spellings.items() if key in _NO_LABEL]:
        yield (
            f"{response(y)} has a class called {blank[0]}. If that means 'missing', give read_csv "
            f"na_values=[{blank[0]}], and drop those rows."
        )
    if len(y) >= _FEWEST and (lone := counts.index[counts == 1].tolist()):
        yield (
            f"{response(y)} has only one row of class {some(list(map(repr, lone)))}, so that class "
            "cannot be both learned and tested. Correct the label if it is a slip. Otherwise merge "
            "it with another class, or collect more of it."
        )


def _stand_out(X: Floats, y: Any, are_classes: bool) -> Bools:
    """A quick look at some rows: which columns of numbers could be an id, or give y away?"""
    with np.errstate(all="ignore"):
        like_an_id = (X % 1 == 0).all(axis=0) & np.diff(np.sort(X, axis=0), axis=0).all(axis=0)
        if are_classes:
            _, first, which = np.unique(y, return_index=True, return_inverse=True)
            differs = np.abs(X[first[which]] - X) > 0  # a gap differs from nothing
            return like_an_id | (~differs.any(axis=0) & (np.fmax.reduce(X) > np.fmin.reduce(X)))
        gappy = np.isnan(X).any(axis=0)
        X = X - X.mean(axis=0)
        y = y - y.mean()
        return like_an_id | gappy | ((y @ X) ** 2 > 0.999 * (y @ y) * np.sum(X**2, axis=0))


def _tells(column: pd.Series, y: Any, are_classes: bool) -> bool:
    """Whether it is y in other words or other units, or the indicator of one class."""
    if (known := column.notna().to_numpy()).mean() < 0.5:
        return False
    column = column[known]
    y = y[known]
    if are_classes:
        codes, values = pd.factorize(column)
        if not 2 <= len(values) <= y.max() + 1:
            return False
        together = np.zeros((len(values), y.max() + 1), int)
        np.add.at(together, (codes, y), 1)
        seen = together > 0
        alone = seen.sum(axis=1) == 1  # the values that go with a single class
        marks_a_class = len(values) == 2 and (alone & (together.sum(axis=1) > 1)).any()
        return bool((seen.sum(axis=0) <= 1).all() and (alone.all() or marks_a_class))
    if column.dtype.kind not in "iuf":
        return False
    x = column.to_numpy(float, na_value=np.nan)
    with np.errstate(all="ignore"):
        return bool(abs(np.corrcoef(x, y)[0, 1]) > 1 - 1e-9)


def _is_an_id(name: object, column: pd.Series) -> bool:
    if not column.is_unique or column.dtype.kind in "mM":
        return False
    if column.dtype.kind not in "iuf":
        return pd.api.types.infer_dtype(column) in ("string", "categorical")
    whole = not (column % 1).any()
    in_a_run = column.max() - column.min() < 1.5 * len(column)  # rows may have been dropped
    return whole and bool(in_a_run or _NAME_OF_AN_ID.search(str(name)))


def _misread(name: object, why: str) -> str:
    return f"Column {name!r} of X has been read as text. {why}"


def _columns(names: list[Any]) -> str:
    listed = some(list(map(repr, names)))
    return f"Column {listed}" if len(names) == 1 else f"Each of the columns {listed}"


def _drop(names: list[Any]) -> str:
    if len(names) > 4 or not all(isinstance(name, str) for name in names):
        return "leave it out of X"
    return f"leave it out, with X.drop(columns={names!r})"

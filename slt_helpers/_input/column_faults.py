"""What may be wrong with a table, in sentences that name the column and the cure."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from .checks import Bools, Floats
from .sentences import counted, shortened, some

_FEWEST_ROWS = 20  # In fewer rows, a pattern may well be chance.
_SCREENED_ROWS = 1000  # Each column is first checked on this many rows.
_NAME_OF_AN_ID = re.compile(
    r"(?i:(^|[\W_])(id|index|key|no|number)$|^id[\W_]|^unnamed)|[a-z]I[Dd]$"
)
# Text that pandas does not read as numbers: dates, numbers with separators, money and percentages.
_CURE_BY_PATTERN = {
    r"\d{1,4}[-/.]\d\d?[-/.]\d{2,4}([ T][\d:.]+Z?)?": (
        "Turn the dates into numbers, as with pd.to_datetime(...).dt.year, or leave it out."
    ),
    r"-?\d[\d.,]*": 'Give read_csv decimal="," or thousands=",", as the case is.',
    r"-?[$€£] ?[\d.,]+|-?[\d.,]+ ?[$€£%]": (
        'Remove the signs, as with .str.replace("[$%,]", "", regex=True), and use pd.to_numeric.'
    ),
}
_MOST_STRAYS = 10  # different entries that are not numbers, in a column of numbers
_FEWEST_DIFFERENT = (
    5  # A column with fewer different entries, such as 1, 2 and "3+", is categorical.
)
_MOST_NAMED = 4  # columns in a suggested line of code
_MARKS_FOR_MISSING = {"", "?", "-", ".", "na", "n/a", "nan", "missing"}


def response(y: pd.Series) -> str:
    """Return how a message refers to y, with its column's name if it has one."""
    return "y" if y.name is None else f"y (column {y.name!r})"


def numeric(frame: pd.DataFrame) -> Bools:
    """Return, for each column, whether it holds numbers or booleans."""
    return np.array([dtype.kind in "biuf" for dtype in frame.dtypes])


def suspicions(frame: pd.DataFrame | None, y: pd.Series, are_classes: bool) -> list[str]:
    """Return a warning for each fault that would not stop a learner, but would mislead.

    These are mistyped labels, columns that reveal y, numbers read as text, and ids. Raise an error
    if y itself is a column of X. `frame` is None for a sparse X, of which nothing is checked.
    """
    found = list(_label_faults(y)) if are_classes else []
    if frame is None:
        return found
    values = pd.factorize(y)[0] if are_classes else y.to_numpy(float)
    screened = np.unique(np.linspace(0, len(y) - 1, _SCREENED_ROWS).astype(int))
    suspect = np.array(frame.columns == y.name) | ~numeric(frame)
    other_columns = frame.iloc[screened, ~suspect].to_numpy(float, na_value=np.nan)
    suspect[~suspect] = _screen_columns(other_columns, values[screened], are_classes)
    ids = []
    leaks = []
    for name, column in frame.iloc[:, suspect].items():
        if name == y.name and column.tolist() == y.tolist():
            raise ValueError(
                f"column {name!r} of X is the label itself, which a new point will not have: "
                f"take it out, with X = X.drop(columns=[{name!r}])"
            )
        if len(y) < _FEWEST_ROWS:
            continue
        if _reveals_y(column, values, are_classes):
            leaks.append(name)
            continue
        stray = stray_text(column) if column.dtype.kind == "O" else ""
        if stray:
            found.append(_describe_misread(name, stray))
        elif frame.shape[1] > 1 and _is_an_id(name, column):
            ids.append(name)
    if leaks:
        found.append(
            f"{_name_columns(leaks)} of X gives away {response(y)}, or one of its classes. If it "
            f"was made from the label, a new point will not have it: {_advise_dropping(leaks)}."
        )
    if ids:
        found.append(
            f"{_name_columns(ids)} of X looks like an id, with a new value in every row. An id "
            "says nothing about a new point, yet in a sorted table it gives the label away. If it "
            f"is one, {_advise_dropping(ids)}."
        )
    return found


def gaps(frame: pd.DataFrame | None, cure: str = "Drop") -> list[str]:
    """Return a list of one sentence about the missing values, or an empty list."""
    if frame is None:
        return []
    missing = frame.isna().sum()
    if not missing.any():
        return []
    where = [f"{name!r} ({counted(count, 'row')})" for name, count in missing[missing > 0].items()]
    return [
        f"X has missing values in column {some(where)}. {cure} those rows, with table.dropna(), or "
        "fill them in, with scikit-learn's SimpleImputer at the start of a pipeline."
    ]


def infinities(frame: pd.DataFrame | None) -> list[str]:
    """Return a list of one sentence about the infinite values, or an empty list."""
    if frame is None:
        return []
    numbers = frame.iloc[:, numeric(frame)]
    infinite = np.isinf(numbers.to_numpy(float, na_value=0))
    if not infinite.any():
        return []
    names = numbers.columns[infinite.any(axis=0)].tolist()
    row = frame.index[infinite.any(axis=1)][0]
    return [
        f"{_name_columns(names)} of X holds an infinity, first in row {row}. It may come from a "
        f"division by zero. Mend or drop those rows, or {_advise_dropping(names)}."
    ]


def obstacles(frame: pd.DataFrame | None) -> list[str]:
    """Return a sentence for each thing in X that most learners cannot take.

    Some learners can, so show these only after a learner has failed.
    """
    if frame is None:
        return []
    frame = frame.infer_objects()
    # An imputer fills the gaps and then fails on an infinity, so the gaps are not to blame.
    found = infinities(frame)
    if found:
        return found
    found = gaps(frame)
    words = []
    dates = []
    for name, column in frame.iloc[:, ~numeric(frame)].items():
        if column.dtype.kind in "mM":
            dates.append(name)
            continue
        stray = stray_text(column)
        if stray:
            found.append(_describe_misread(name, stray))
        else:
            words.append(name)
    if dates:
        found.append(
            f"{_name_columns(dates)} of X holds dates. Turn them into numbers, such as days since "
            f"the first, or {_advise_dropping(dates)}."
        )
    if words:
        found.append(
            f"{_name_columns(words)} of X holds text. Unless your pipeline does, encode it, with "
            f"OneHotEncoder or pd.get_dummies, or {_advise_dropping(words)}."
        )
    return found


def stray_text(column: pd.Series) -> str:
    """Say why a column of numbers or dates was read as text, and the cure. Otherwise return ""."""
    values = column.dropna()
    if column.dtype == "category" or pd.api.types.infer_dtype(values) not in ("string", "mixed"):
        return ""
    text = values.astype(str).str.strip()
    if text.nunique() < _FEWEST_DIFFERENT:
        return ""
    strays = text[pd.to_numeric(text, errors="coerce").isna().to_numpy()]
    if strays.empty:
        return (
            "All its entries are numbers. Convert it with pd.to_numeric, or remove from the file "
            "the line that is not data, such as a line of units."
        )
    first = shortened(strays.iloc[0], 30)
    for pattern, cure in _CURE_BY_PATTERN.items():
        if strays.str.fullmatch(pattern).all():
            return f"It has entries such as {first!r}. {cure}"
    if len(strays) >= len(text) / 2 or strays.nunique() > _MOST_STRAYS:
        return ""  # These are words, or codes such as "A/5 21171" beside "113803".
    found = f"Most of it is numbers, but row {strays.index[0]} has {first!r}."
    if re.search(r"\d", first):  # No mark for a missing value has digits in it.
        return f"{found} If that is a slip, correct it. If these are codes, encode or drop them."
    return f"{found} If that means 'missing', give read_csv na_values=[{first!r}]."


def _label_faults(y: pd.Series) -> Iterator[str]:
    """Yield a sentence for labels that look mistyped or missing, and for classes of one row."""
    counts = y.value_counts()
    counts = counts[counts > 0]
    spellings: dict[str, list[str]] = {}
    for label in counts.index.tolist():
        spellings.setdefault(str(label).strip().casefold(), []).append(repr(label))
    alike = [" and ".join(each) for each in spellings.values() if len(each) > 1]
    if alike:
        yield (
            f"{response(y)} has labels that differ only in spaces or capitals: {some(alike)}. They "
            "count as different classes. If they are one, use y = y.str.strip().str.lower()."
        )
    blank = [names[0] for key, names in spellings.items() if key in _MARKS_FOR_MISSING]
    if blank:
        yield (
            f"{response(y)} has a class called {blank[0]}. If that means 'missing', give read_csv "
            f"na_values=[{blank[0]}], and drop those rows."
        )
    lone = counts.index[counts == 1].tolist()
    if len(y) >= _FEWEST_ROWS and lone:
        yield (
            f"{response(y)} has only one row of class {some(list(map(repr, lone)))}, so that class "
            "cannot be both learned and tested. Correct the label if it is a slip. Otherwise merge "
            "it with another class, or collect more of it."
        )


def _screen_columns(X: Floats, y: Any, are_classes: bool) -> Bools:
    """Return, for each column of numbers, whether it could be an id or reveal y.

    This is a quick first test of all columns together. `_is_an_id` and `_reveals_y` decide.
    """
    with np.errstate(all="ignore"):
        all_whole = (X % 1 == 0).all(axis=0)
        all_different = np.diff(np.sort(X, axis=0), axis=0).all(axis=0)
        like_an_id = all_whole & all_different
        if are_classes:
            _, first_row, class_of_row = np.unique(y, return_index=True, return_inverse=True)
            # A comparison with NaN is false, so a missing value never counts as a difference.
            differs_in_class = np.abs(X[first_row[class_of_row]] - X) > 0
            varies = np.fmax.reduce(X) > np.fmin.reduce(X)
            return like_an_id | (varies & ~differs_in_class.any(axis=0))
        has_missing = np.isnan(X).any(axis=0)  # Its correlation cannot be computed here.
        X = X - X.mean(axis=0)
        y = y - y.mean()
        highly_correlated = (y @ X) ** 2 > 0.999 * (y @ y) * np.sum(X**2, axis=0)
        return like_an_id | has_missing | highly_correlated


def _reveals_y(column: pd.Series, y: Any, are_classes: bool) -> bool:
    """Return whether the column is y with other labels or units, or the indicator of one class."""
    known = column.notna().to_numpy()
    if known.mean() < 0.5:
        return False
    column = column[known]
    y = y[known]
    if are_classes:
        return _reveals_classes(column, y)
    if column.dtype.kind not in "iuf":
        return False
    x = column.to_numpy(float, na_value=np.nan)
    with np.errstate(all="ignore"):
        return bool(abs(np.corrcoef(x, y)[0, 1]) > 1 - 1e-9)


def _reveals_classes(column: pd.Series, y: Any) -> bool:
    """Return whether the column renames the classes, or marks one. y numbers them from 0."""
    codes, values = pd.factorize(column)
    classes = y.max() + 1
    if not 2 <= len(values) <= classes:
        return False
    counts = np.zeros((len(values), classes), int)  # of the rows with each value and class
    np.add.at(counts, (codes, y), 1)
    occurs = counts > 0
    if (occurs.sum(axis=0) > 1).any():  # Some class has two values.
        return False
    has_one_class = occurs.sum(axis=1) == 1
    marks_a_class = len(values) == 2 and (has_one_class & (counts.sum(axis=1) > 1)).any()
    return bool(has_one_class.all() or marks_a_class)


def _is_an_id(name: object, column: pd.Series) -> bool:
    """Return whether every row has its own value, which is text or looks like a row number."""
    if not column.is_unique or column.dtype.kind in "mM":
        return False
    if column.dtype.kind not in "iuf":
        return pd.api.types.infer_dtype(column) in ("string", "categorical")
    whole = not (column % 1).any()
    in_a_run = column.max() - column.min() < 1.5 * len(column)  # rows may have been dropped
    return whole and bool(in_a_run or _NAME_OF_AN_ID.search(str(name)))


def _describe_misread(name: object, why: str) -> str:
    return f"Column {name!r} of X has been read as text. {why}"


def _name_columns(names: list[Any]) -> str:
    listed = some(list(map(repr, names)))
    return f"Column {listed}" if len(names) == 1 else f"Each of the columns {listed}"


def _advise_dropping(names: list[Any]) -> str:
    if len(names) > _MOST_NAMED or not all(isinstance(name, str) for name in names):
        return "leave it out of X"
    return f"leave it out, with X.drop(columns={names!r})"

"""From columns of text to columns of numbers, with either decimal mark."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

# "None" is not among these, since it may be a class. Among numbers it does mean a missing value.
MISSING = ("?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "NaN", "nan")

_SPACES = " \u00a0\u202f'’"  # which may stand between groups of digits
_THOUSANDS = {".": ",", ",": "."}  # for each decimal mark
_TRUTH = {"true": True, "false": False}
_MOST_DIGITS = 18  # A longer whole number may not fit in 64 bits, and is a code.


def _pattern(decimal: str) -> re.Pattern[str]:
    """The pattern of a number that is written with this decimal mark."""
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{_THOUSANDS[decimal]}{_SPACES}][0-9]{{3}})+"
    whole = rf"(?:[0-9]{{1,{_MOST_DIGITS}}}|{grouped})"
    digits = rf"{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    return re.compile(rf"[-+−]?(?:(?:{digits})(?:[eE][-+]?[0-9]+)?|[iI]nf)")


_NUMBER = {mark: _pattern(mark) for mark in _THOUSANDS}


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in _NUMBER.values())


def converted(
    table: pd.DataFrame, decimal: str | None, missing: set[str], separator: str | None
) -> pd.DataFrame:
    """The table, with a column of numbers wherever every value is a number."""
    cells = dict(zip(table.columns, table.to_numpy(object).T, strict=True))
    not_numbers = missing | {"None"}
    values = {}
    marks = {}  # for each column, the decimal marks with which all its values are numbers
    for name, column in cells.items():
        values[name] = [word for word in pd.unique(column) if word not in not_numbers]
        marks[name] = [mark for mark in _NUMBER if all(map(_NUMBER[mark].fullmatch, values[name]))]
    decimal = decimal or _decimal_mark(values, marks, separator)

    columns = {}
    for name, column in cells.items():
        places, words = pd.factorize(column)
        if decimal in marks[name] and (values[name] or missing.issuperset(words)):
            columns[name] = _as_numbers(words, set(values[name]), decimal)[places]
        else:
            columns[name] = pd.Series(_as_words(words, missing)).take(places).array
    return pd.DataFrame(columns)


def _decimal_mark(
    values: dict[str, list[str]], marks: dict[str, list[str]], separator: str | None
) -> str:
    """The one decimal mark of the file. 1.5 shows which it is, and 1.234 does not."""
    shown = {fitting[0]: name for name, fitting in marks.items() if len(fitting) == 1}
    if len(shown) == 2:
        raise ValueError(
            f"column {shown['.']!r} has decimal points, but column {shown[',']!r} has decimal "
            'commas. Use one of them in the whole file. Or give decimal="." or decimal=",", and a '
            "column that has the other stays text"
        )
    if shown:
        return next(iter(shown))
    # In a workbook, or with commas between the cells, a point is a decimal point.
    doubtful = "," if separator in (None, ",") else ",."
    for name, fitting in marks.items():
        for word in values[name] if fitting else ():
            if mark := next((mark for mark in doubtful if mark in word), None):
                raise ValueError(
                    f"{word} in column {name!r} can be read in two ways, and no other number in "
                    f'the file shows which is right. Give decimal="{mark}" if it has decimals, or '
                    f'decimal="{_THOUSANDS[mark]}" if it is the whole number '
                    f"{word.replace(mark, '')}"
                )
    return "."


def _as_numbers(words: Sequence[str], numbers: set[str], decimal: str) -> Any:
    """The words as an array of numbers. One that is not among `numbers` is a missing value."""
    to_plain = str.maketrans(decimal + "−", ".-", _THOUSANDS[decimal] + _SPACES)
    return pd.to_numeric([word.translate(to_plain) if word in numbers else "" for word in words])


def _as_words(words: Sequence[str], missing: set[str]) -> list[Any]:
    """The words as True and False if they are nothing else, and otherwise as they are."""
    if all(word in missing or word.lower() in _TRUTH for word in words):
        return [_TRUTH.get(word.lower(), np.nan) for word in words]
    return [np.nan if word in missing else word for word in words]

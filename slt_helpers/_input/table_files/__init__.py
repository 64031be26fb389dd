"""Reading a user's own table from a CSV file or an Excel workbook.

cells    from the file to a grid of text. Libraries find the encoding and the separator.
header   from that grid to named columns
numbers  from columns of text to columns of numbers
"""

import os
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from .. import checks
from .cells import read_cells
from .header import named_columns
from .numbers import MISSING, converted


def read_table(
    path: str | os.PathLike[str],
    *,
    header: int | None = None,
    names: Sequence[str] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    missing: Sequence[str] = MISSING,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read your own table from a CSV file or an .xlsx workbook, of up to 500 MB.

    The cells may be separated by commas, semicolons or tabs, and numbers may have decimal commas.
    A title above the header, empty rows and empty margins are left out. Empty cells, "NA" and "?"
    are missing values.

    Usually the path is enough. If the file can be read in two ways, a ValueError says which of
    these arguments to give:

    header     the row that holds the names of the columns. The first row of the file is 1.
    names      a name for each column, if the file has no header
    separator  the character between the cells, such as ";"
    decimal    "." if 1.234 is a little more than one, and "," if 1,234 is
    missing    the words that mean a missing value, in place of "NA", "?" and the others
    sheet      the name of the workbook's sheet to read
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f'path is a {type(path).__name__}: give a file\'s name, as in "data.csv"')
    if header is not None:
        checks.whole("header", header, least=1)
    for name, words in ("names", names), ("missing", missing):
        if isinstance(words, str):
            raise TypeError(f"{name} = {words!r}: it must be a list, such as [{words!r}]")
    if separator is not None and not (isinstance(separator, str) and len(separator) == 1):
        raise ValueError(f'separator = {separator!r}: it must be one character, such as ";"')
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal = {decimal!r}: it must be "." or ","')

    file = Path(path).expanduser()
    missing_words = {"", *map(str, missing)}
    try:
        grid = read_cells(file, separator, sheet)
        table = named_columns(grid, header, names, missing_words)
        return converted(table, decimal, missing_words, grid.separator)
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None

"""From a file to a grid of text. Libraries find the encoding and the separator."""

import csv
import datetime
import io
import re
import zipfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..sentences import some

MOST_BYTES = 500_000_000
MOST_CELLS = 100_000_000
_SAMPLE = 10_000  # characters, from which the separator is found
_SEPARATORS = ["\t", ";", ","]  # The comma comes last, since it may be a decimal mark.
_ENCODINGS = ["utf-8", "cp1252"]  # after any byte order mark
_SAVE_AGAIN = 'Open it in a spreadsheet program, and save it as "CSV UTF-8" or as .xlsx'


@dataclass(frozen=True)
class Grid:
    """The cells, without spaces around them. Their index is the row's number, counted from 1.

    `lengths` has the number of cells that each row had in the file. A workbook has no `separator`.
    """

    cells: pd.DataFrame
    lengths: pd.Series
    separator: str | None


def read_cells(path: Path, separator: str | None, sheet: str | None) -> Grid:
    if not path.exists():
        raise FileNotFoundError(
            f"There is no file {path.absolute()}. Check the name and the folder. On Colab, upload "
            "the file first"
        )
    if path.is_dir():
        raise IsADirectoryError(f"{path.absolute()} is a folder: give the name of a file in it")
    _check_size(path.stat().st_size, "the file")
    if zipfile.is_zipfile(path):
        return _read_workbook(path, sheet)
    if sheet is not None:
        raise ValueError("this is a text file, which has no sheets. Leave out sheet=")
    return _read_text(path, separator)


def _read_text(path: Path, separator: str | None) -> Grid:
    from bs4 import UnicodeDammit  # here, since it is slow to import

    content = path.read_bytes()
    text = UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup if content else ""
    if text is None or "\0" in text:
        raise ValueError(f"this is neither text nor an .xlsx workbook. {_SAVE_AGAIN}")
    if not text.strip():
        raise ValueError("the file is empty")
    file = io.StringIO(text, newline=None)
    if separator is None:
        separator = _separator("".join(file.readlines(_SAMPLE)))

    # pandas fills a short row with empty cells, so count the cells of each row first.
    file.seek(0)
    lengths: list[int] = []
    try:
        for row in csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True):
            lengths.append(len(row))
    except csv.Error as error:
        raise ValueError(
            f'row {len(lengths) + 1:,} cannot be split into cells ({error}). Look for a " that is '
            "not closed"
        ) from None
    if len(lengths) * max(lengths) > MOST_CELLS:
        raise ValueError(
            f"it has {len(lengths):,} rows of up to {max(lengths):,} cells, and the limit is "
            f"{MOST_CELLS:,} cells"
        )
    file.seek(0)
    cells = pd.read_csv(
        file,
        sep=separator,
        names=range(max(lengths)),
        dtype=object,
        na_filter=False,
        skip_blank_lines=False,
        skipinitialspace=True,
    )
    stripped = np.frompyfunc(str.strip, 1, 1)(cells.to_numpy())
    cells = pd.DataFrame(stripped, range(1, len(cells) + 1), dtype=object)
    return Grid(cells, pd.Series(lengths, cells.index), separator)


def _separator(sample: str) -> str:
    """The character between the cells. A table of one column counts as having commas."""
    # Quoted text may hold any character, and the first lines may be a title.
    lines = [line for line in re.sub('"[^"]*"|\'', "x", sample).splitlines() if line.strip()]
    sniffer = csv.Sniffer()
    sniffer.preferred = _SEPARATORS
    try:
        return sniffer.sniff("\n".join(lines[len(lines) // 2 :]), "".join(_SEPARATORS)).delimiter
    except csv.Error:
        return ","


def _read_workbook(path: Path, sheet: str | None) -> Grid:
    with zipfile.ZipFile(path) as archive:
        _check_size(sum(part.file_size for part in archive.infolist()), "when unpacked, it")
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError(f"this is a zip file, but not an .xlsx workbook. {_SAVE_AGAIN}")
    options = {"header": None, "dtype": object, "na_filter": False, "engine": "openpyxl"}
    sheets = pd.read_excel(path, sheet_name=None, **options)
    filled = [name for name, cells in sheets.items() if cells.size]
    if not filled:
        raise ValueError("the workbook is empty")
    listed = some(list(map(repr, filled)))
    if sheet is None and len(filled) > 1:
        raise ValueError(f"{len(filled)} sheets are filled: {listed}. Give one, as sheet=")
    if sheet is not None and sheet not in filled:
        raise ValueError(f"there is no sheet {sheet!r} with data. The sheets are {listed}")
    cells = sheets[sheet or filled[0]].map(_as_text)
    cells.index += 1
    return Grid(cells, pd.Series(cells.shape[1], cells.index), None)


def _as_text(value: Any) -> str:
    """A workbook's cell, as a CSV file would have it."""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    if isinstance(value, float) and str(value)[-4:-3] == ".":
        return f"{value}0"  # 1.234 could be read as 1234, and 1.2340 cannot.
    return str(value).strip()


def _check_size(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"{what} has {size / 1e6:,.1f} MB, and the limit is {MOST_BYTES / 1e6:,.0f} MB. Save "
            "fewer rows or fewer columns in a new file"
        )

"""Reading a user's own table from a CSV file or an Excel workbook.

There are three steps: find the header, read the cells below it, and turn text into numbers.
The libraries that only this file needs are imported inside its functions, since they are slow
to import.
"""

import csv
import datetime
import os
import re
import string
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import multimode
from typing import Any, TextIO

import numpy as np
import pandas as pd

from . import checks
from .sentences import counted, shortened, some

MOST_BYTES = 1_000_000_000
SAMPLE_CHARACTERS = 10_000  # the separator is found from the lines that hold these
SAMPLE_ROWS = 100  # the header is found from this many rows
WIDE_ROW = 500  # a row with more cells than this is slow to examine
SAMPLE_WIDE_ROWS = 6

SEPARATORS = (",", ";", "\t")
ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "cp1252")
BYTE_ORDER_MARK = "\ufeff"
XLSX_START = b"PK\x03\x04"
XLS_START = b"\xd0\xcf\x11\xe0"
SAVE_AGAIN = 'Open it in a spreadsheet program, and save it as "CSV UTF-8" or as .xlsx'

# These are pandas' words for a missing value, with "?" added and "None" left out.
MISSING = (
    *("?", "NA", "N/A", "n/a", "<NA>", "NULL", "null", "NaN", "nan", "-NaN", "-nan"),
    *("#N/A", "#N/A N/A", "#NA", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN"),
)
TOTALS = ("total", "totals", "grand total", "sum", "average", "mean")
TRUTH_VALUES = {"true": True, "false": False}

SPACES = " \u00a0\u202f"  # the ordinary space, and the two that stand between groups of digits
THOUSANDS = {".": ",", ",": "."}  # the mark between groups of digits, for each decimal mark
NO_DECIMAL_MARK = "\x01"  # with this as its decimal mark, pandas leaves 1.5 and 1,5 as text
MOST_DIGITS = 18  # a longer whole number may not fit in 64 bits


def _number_pattern(decimal: str) -> re.Pattern[str]:
    """Return the pattern of a number that is written with this decimal mark."""
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{THOUSANDS[decimal]}{SPACES}'’][0-9]{{3}})+"
    digits = rf"(?:{grouped}|[0-9]+)(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"
    return re.compile(rf"[-+−]?(?:(?:{digits})(?:[eE][-+]?[0-9]+)?|[iI]nf)")


NUMBER = {".": _number_pattern("."), ",": _number_pattern(",")}


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `read_table`.

    The words in `missing_numbers` mean a missing value only in a column of numbers.
    """

    header: int | None
    names: Sequence[str] | None
    separator: str | None
    decimal: str | None
    missing: frozenset[str]
    missing_numbers: frozenset[str]
    sheet: str | None


@dataclass(frozen=True)
class Row:
    """The cells of one row, as text. `line` is where it starts in the file, counted from 1."""

    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        """The number of cells that are not empty."""
        return len(self.cells) - self.cells.count("")

    @property
    def width(self) -> int:
        """The number of cells up to the last one that is not empty."""
        width = len(self.cells)
        while width and not self.cells[width - 1]:
            width -= 1
        return width

    def cell(self, position: int) -> str:
        """Return the cell at this position, or "" if the row ends before it."""
        return self.cells[position] if position < len(self.cells) else ""

    def __str__(self) -> str:
        return f"line {self.line:,} ({shortened(' | '.join(self.cells[: self.width]), 60)})"


def read_table(
    path: str | os.PathLike[str],
    *,
    header: int | None = None,
    names: Sequence[str] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    missing: Collection[str] | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read your own table from a CSV file or an .xlsx workbook, of up to 1,000 MB.

    The cells may be separated by commas, semicolons or tabs, and numbers may have decimal commas.
    A title above the header, empty rows and empty margins are left out. Empty cells, "NA" and "?"
    are missing values.

    Usually the path is enough. If the file can be read in two ways, a ValueError says which of
    these arguments to give:

    header     the line that holds the names of the columns. The first line of the file is 1.
    names      a name for each column, if the file has no header
    separator  the character between the cells, such as ";"
    decimal    "." if 1.234 is a little more than one, and "," if 1,234 is
    missing    the words that mean a missing value, in place of "NA", "?" and the others
    sheet      the name of the workbook's sheet to read
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f'path is a {type(path).__name__}: give a file\'s name, as in "data.csv"')
    if header is not None:
        header = checks.whole("header", header, least=1)
    if names is not None:
        names = _list_of_words("names", names)
    if separator is not None and not (isinstance(separator, str) and len(separator) == 1):
        raise ValueError(f'separator = {separator!r}: it must be one character, such as ";"')
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal = {decimal!r}: it must be "." or ","')
    if missing is None:
        missing_words = frozenset(["", *MISSING])
        missing_numbers = missing_words | {"None"}
    else:
        missing_words = frozenset(["", *_list_of_words("missing", missing)])
        missing_numbers = missing_words
    options = Options(header, names, separator, decimal, missing_words, missing_numbers, sheet)

    file = Path(path).expanduser()
    try:
        read = _read_workbook if _is_workbook(file) else _read_text
        table = read(file, options)
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None
    if (label := _footer_label(table)) is not None:
        warnings.warn(
            f"{file.name}: the last row ({shortened(label, 40)}) looks like a total or a note, and "
            "it was read as data. If it is not data, delete it from the file",
            stacklevel=2,
        )
    return table


def _list_of_words(name: str, words: Iterable[str]) -> list[str]:
    if isinstance(words, str) or not isinstance(words, Iterable):
        raise TypeError(f"{name} = {words!r}: it must be a list, such as [{words!r}]")
    return [str(word).strip() for word in words]


def _is_workbook(path: Path) -> bool:
    """Return whether the file is an .xlsx workbook. Raise an error if it cannot be read at all."""
    if not path.exists():
        raise FileNotFoundError(
            f"There is no file {path.absolute()}. Check the name and the folder. On Colab, upload "
            "the file first"
        )
    if path.is_dir():
        raise IsADirectoryError(f"{path.absolute()} is a folder: give the name of a file in it")
    _check_size(path.stat().st_size, "the file")
    with path.open("rb") as file:
        start = file.read(len(XLSX_START))
    if start == XLS_START:
        raise ValueError(f"this is an old .xls workbook, or it has a password. {SAVE_AGAIN}")
    return start == XLSX_START


def _check_size(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise ValueError(
            f"{what} has {size / 1e6:,.1f} MB, and the limit is {MOST_BYTES / 1e6:,.0f} MB. Save "
            "fewer rows or fewer columns in a new file"
        )


# Text files


def _read_text(path: Path, options: Options) -> pd.DataFrame:
    """Return the table in a CSV file."""
    if options.sheet is not None:
        raise ValueError("this is a text file, which has no sheets. Leave out sheet=")
    with path.open(encoding=_find_encoding(path)) as file:
        separator = options.separator or _find_separator(file)
        top, body = _find_header(_text_rows(file, separator, options), options)
        if options.separator is None:
            _check_separator(top, body)
        marks = _decimal_marks(_sample_words(top, body, options), options)
        # With commas between the cells, 1.234 has a decimal point unless the file shows otherwise.
        has_commas = separator == ","
        decimal = _one_decimal_mark(marks, options) or ("." if has_commas else NO_DECIMAL_MARK)
        cells = _read_cells(file, separator, decimal, top, body[0].line, options)
    return _convert(_name_columns(cells, top, options), marks, options, has_commas)


def _find_encoding(path: Path) -> str:
    """Return the encoding that the byte order mark names, or else UTF-8 or Windows' encoding."""
    from bs4 import UnicodeDammit

    content = path.read_bytes()
    if not content:
        raise ValueError("the file is empty")
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    encoding = decoded.original_encoding
    if encoding is None or encoding not in ENCODINGS or "\0" in (decoded.unicode_markup or ""):
        raise ValueError(f"this is not text in UTF-8, UTF-16 or Windows' encoding. {SAVE_AGAIN}")
    return encoding


def _rewind(file: TextIO, line: int = 1) -> None:
    """Go to the start of this line."""
    file.seek(0)
    if file.read(1) != BYTE_ORDER_MARK:
        file.seek(0)
    for _ in islice(file, line - 1):
        pass


def _find_separator(file: TextIO) -> str:
    """Return the character between the cells. A file with one column counts as having commas."""
    import clevercsv

    _rewind(file)
    sample = "".join(file.readlines(SAMPLE_CHARACTERS))
    dialect = clevercsv.Detector().detect(sample, delimiters=SEPARATORS)
    if dialect is None or not dialect.delimiter:
        return ","
    return dialect.delimiter


def _check_separator(top: Row, body: list[Row]) -> None:
    """Raise an error if the cells seem to have another separator than the one that was found."""
    for position, name in enumerate(top.cells):
        cells = [row.cell(position) for row in body]
        for other in ";\t|":
            if other in name and all(other in cell for cell in cells):
                raise ValueError(_other_separator(top, other))
        if top.filled == 1 and " " in name and all(map(_is_several_numbers, cells)):
            raise ValueError(_other_separator(top, " "))


def _is_several_numbers(cell: str) -> bool:
    return not _is_number(cell) and " " in cell and all(map(_is_number, cell.split()))


def _other_separator(top: Row, other: str) -> str:
    return (
        f"the separator in {top} is not clear. Give it, as in separator={other!r}, or "
        "separator=',' for commas"
    )


def _split_lines(file: TextIO, separator: str, first: int) -> Iterator[tuple[int, list[str]]]:
    """Give the line number and the cells of every row, starting at line `first`."""
    _rewind(file, first)
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=True)
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        raise ValueError(
            f'line {line:,} cannot be split into cells at {separator!r} ({error}). Look for a " '
            'that is not closed. If the separator is wrong, give it, as in separator=";"'
        ) from None


def _text_rows(file: TextIO, separator: str, options: Options) -> Iterator[Row]:
    for line, cells in _split_lines(file, separator, options.header or 1):
        yield Row(line, [cell.strip() for cell in cells])


def _has_plain_lines(file: TextIO, separator: str, length: int, first: int) -> bool:
    """Return whether every line has `length` cells, some content, and no quotes.

    Most files do, and counting separators is much faster than splitting the lines.
    """
    _rewind(file, first)
    blank = separator + string.whitespace + SPACES
    for line in file:
        if line.count(separator) != length - 1 or '"' in line or not line.lstrip(blank):
            return False
    return True


def _check_rows(file: TextIO, separator: str, top: Row, first: int) -> tuple[set[int], int]:
    """Return the positions of the empty rows, counted from line `first`, and the longest length.

    Raise an error if a row has fewer or more cells than `top`, since pandas may accept that.
    Only empty cells at the end of a row may differ.
    """
    empty: set[int] = set()
    length = len(top.cells)
    longest = length
    if _has_plain_lines(file, separator, length, first):
        return empty, longest
    for position, (line, cells) in enumerate(_split_lines(file, separator, first)):
        if len(cells) == length and cells[0].strip():
            continue
        if not "".join(cells).strip():
            empty.add(position)
        elif len(cells) < top.width or "".join(cells[length:]).strip():
            raise ValueError(
                f"{Row(line, cells)} has {counted(len(cells), 'cell')}, but {top} has {length}. "
                "Correct that line, or delete it if it is a note. A cell that holds the separator "
                f"{separator!r} needs quotes around it. If the header or the separator is wrong, "
                "give header= or separator="
            )
        else:
            longest = max(longest, len(cells))
    return empty, longest


def _read_cells(
    file: TextIO, separator: str, decimal: str, top: Row, first: int, options: Options
) -> pd.DataFrame:
    """Return the rows from line `first` on. Columns of plain numbers are already converted."""
    empty, longest = _check_rows(file, separator, top, first)

    def read(text_columns: list[int]) -> pd.DataFrame:
        _rewind(file, first)
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                file,
                sep=separator,
                decimal=decimal,
                header=None,
                names=range(longest),
                index_col=False,
                dtype=dict.fromkeys(text_columns, str) or None,
                skiprows=empty or None,
                skip_blank_lines=False,
                skipinitialspace=True,
                keep_default_na=False,
                na_values=list(options.missing),
            )

    # pandas reads a long file in parts. A code such as 007 becomes a number in a part where all
    # the codes look like numbers, so a column that has both numbers and text is read again.
    cells = read([])
    mixed = []
    for position, column in cells.items():
        if pd.api.types.infer_dtype(column) in ("mixed", "mixed-integer"):
            mixed.append(position)
    if mixed:
        del cells
        cells = read(mixed)
    return cells


# Workbooks


def _read_workbook(path: Path, options: Options) -> pd.DataFrame:
    """Return the table in an .xlsx workbook."""
    if options.separator is not None:
        raise ValueError("this is a workbook, which has no separator. Leave out separator=")
    values = _sheet_values(path, options.sheet)
    top, body = _find_header(_sheet_rows(values, options.header or 1), options)
    rows = [row for row in values[body[0].line - 1 :] if row]
    columns = {}
    for position in range(len(top.cells)):
        column = [row[position] if position < len(row) else None for row in rows]
        columns[position] = _typed_column(pd.Series(column, dtype=object))
    cells = pd.DataFrame(columns)
    return _convert(_name_columns(cells, top, options), {}, options, has_commas=False)


def _sheet_values(path: Path, sheet: str | None) -> list[list[Any]]:
    """Return the rows of the chosen sheet, or of the only sheet that is not empty."""
    with _open_workbook(path, formulas=True) as book:
        titles = [each.title for each in book.worksheets]
        if sheet is None:
            filled = [title for title in titles if any(map(_row_values, _sheet_cells(book, title)))]
            if not filled:
                raise ValueError("the workbook is empty")
            if len(filled) > 1:
                raise ValueError(
                    f"{len(filled)} sheets are filled: {some(list(map(repr, filled)), 10)}. "
                    f"Choose one, as in sheet={filled[0]!r}"
                )
            sheet = filled[0]
        elif sheet not in titles:
            raise ValueError(
                f"there is no sheet {sheet!r}. Choose one of {some(list(map(repr, titles)), 10)}"
            )
        values = []
        formulas: set[str] = set()
        for cells in _sheet_cells(book, sheet):
            values.append(_row_values(cells))
            formulas.update(cell.coordinate for cell in cells if cell.data_type == "f")
    if formulas:
        values.clear()
        values = _formula_results(path, sheet, formulas)
    return values


def _formula_results(path: Path, sheet: str, formulas: set[str]) -> list[list[Any]]:
    """Return the rows of a sheet, with the stored result in place of each formula."""
    values = []
    with _open_workbook(path, formulas=False) as book:
        for cells in _sheet_cells(book, sheet):
            values.append(_row_values(cells))
            for cell in cells:
                is_empty = cell.value is None and cell.data_type == "n"
                if is_empty and getattr(cell, "coordinate", None) in formulas:
                    raise ValueError(
                        f"cell {cell.coordinate} has a formula whose result is not stored. Open "
                        "the workbook in a spreadsheet program, and save it again"
                    )
    return values


@contextmanager
def _open_workbook(path: Path, formulas: bool) -> Iterator[Any]:
    """Open a workbook. It gives either its formulas or their results, and never both."""
    import openpyxl

    # The warnings are about styles and other things that do not change a value.
    with path.open("rb") as file, warnings.catch_warnings(action="ignore", category=UserWarning):
        try:
            with zipfile.ZipFile(file) as archive:
                size = sum(part.file_size for part in archive.infolist())
            _check_size(size, "when it is unpacked, the workbook")
            yield openpyxl.load_workbook(file, read_only=True, data_only=not formulas)
        except (zipfile.BadZipFile, zlib.error, KeyError, OSError, SyntaxError):
            raise ValueError(
                "this is not an .xlsx workbook, or it is damaged. If it is a .zip file, unpack it. "
                f"If it is another kind of workbook: {SAVE_AGAIN}"
            ) from None


def _sheet_cells(book: Any, title: str) -> Iterator[Sequence[Any]]:
    sheet = book[title]
    sheet.reset_dimensions()  # some programs store a wrong size, which would hide cells
    return sheet.iter_rows()


def _row_values(cells: Sequence[Any]) -> list[Any]:
    """Return the values up to the last cell that is not empty. An empty cell gives None."""
    values = []
    for cell in cells:
        value = cell.value
        if isinstance(value, str):
            value = value.strip() or None
        values.append(value)
    while values and values[-1] is None:
        values.pop()
    return values


def _sheet_rows(values: list[list[Any]], first: int) -> Iterator[Row]:
    """Give the rows from line `first` on as text, all with the same length."""
    length = max(map(len, values), default=0)
    for line, row in enumerate(values[first - 1 :], start=first):
        cells = ["" if value is None else _as_text(value) for value in row]
        yield Row(line, cells + [""] * (length - len(cells)))


def _as_text(value: Any) -> str:
    """Return a value as a CSV file would hold it."""
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)


def _typed_column(column: pd.Series) -> pd.Series:
    """Return a sheet's column with its numbers kept, and its dates and other values as text."""
    if pd.api.types.infer_dtype(column) == "datetime":
        return column.astype("datetime64[us]").astype(str).where(column.notna())
    values: list[Any] = []
    for value in column:
        if value is None:
            values.append(np.nan)
        elif type(value) in (int, float):
            values.append(value)
        else:
            values.append(_as_text(value))
    return pd.Series(values)


# The header


def _find_header(rows: Iterator[Row], options: Options) -> tuple[Row, list[Row]]:
    """Return the header, and the first rows of data. With `names`, the first row stands for it."""
    sample = _first_rows(rows)
    if options.header is not None and (not sample or sample[0].line != options.header):
        raise ValueError(f"header = {options.header}, but the file has nothing on that line")
    if not sample:
        raise ValueError("the file is empty")

    if options.names is not None:
        body = sample if options.header is None else sample[1:]
        top = body[0] if body else sample[0]
    else:
        position = 0 if options.header is not None else _count_title_rows(sample)
        top = sample[position]
        body = sample[position + 1 :]
        if options.header is None:
            _check_header(sample[:position], top, body, options)
    if not body:
        raise ValueError(f"there are no rows of data below {top}")
    return top, body


def _first_rows(rows: Iterator[Row]) -> list[Row]:
    """Return the first rows that are not empty. A wide table gives fewer of them."""
    sample = []
    wide_rows = 0
    for row in rows:
        if row.filled:
            sample.append(row)
        if row.filled > WIDE_ROW:
            wide_rows += 1
        if len(sample) == SAMPLE_ROWS or wide_rows == SAMPLE_WIDE_ROWS:
            break
    return sample


def _count_title_rows(sample: list[Row]) -> int:
    """Return the number of rows before the first one that has the shape of the table."""
    usual_length = max(multimode(len(row.cells) for row in sample))
    usual_width = max(multimode(row.width for row in sample))
    table = [row for row in sample[len(sample) // 2 :] if row.filled > 1]
    left = min((_first_filled(row) for row in table), default=None)
    for position, row in enumerate(sample):
        is_single_cell = row.filled == 1 and left is not None and _first_filled(row) <= left
        if usual_width <= row.width <= usual_length and not is_single_cell:
            return position
    return 0


def _first_filled(row: Row) -> int:
    return next(position for position, cell in enumerate(row.cells) if cell)


def _check_header(titles: list[Row], top: Row, body: list[Row], options: Options) -> None:
    """Raise an error unless `top` is clearly the header."""
    if top.filled > 1:  # a copy of the header gets its own message later
        body = [row for row in body if row.cells != top.cells]
    has_values = any(map(_is_value, top.cells))
    if body and not has_values and _is_second_header(body[0], body[1:], options):
        raise ValueError(
            f"both {top} and {body[0]} look like a header. Give the header's line, as in "
            f"header={top.line} or header={body[0].line}. If one holds units, delete it"
        )

    cells = _cells_above_numbers(top, body, options)
    if sum(map(_is_name, cells)) > sum(map(_is_value, cells)):
        return
    if titles and titles[-1].filled > 1:
        raise ValueError(
            f"{titles[-1]} fills {titles[-1].filled} cells and {top} fills {top.filled}, so it is "
            "not clear which is the header. Give every column a name and every row the same "
            f"number of cells, or give the header's line, as in header={titles[-1].line}. If there "
            "is no header, give names=[...]"
        )
    if has_values or _is_repeated(top, body):
        title = f", and header={titles[-1].line} to leave out the title" if titles else ""
        advice = (
            f"there seems to be no header, since {top} looks like data. Give a name for each "
            f'column, as in names=["x1", "x2", ...]{title}. If that line is the header, give '
            f"header={top.line}"
        )
        if titles and top.width == 2:
            advice += '. If this is one column with decimal commas, give separator=";"'
        raise ValueError(advice)


def _is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def _is_value(cell: str) -> bool:
    """Return whether a cell is a number, a date, or something else with digits and no letter."""
    has_digit = any(map(str.isdigit, cell))
    return _is_number(cell) or (has_digit and not any(map(str.isalpha, cell)))


def _cells_above_numbers(row: Row, below: list[Row], options: Options) -> list[str]:
    """Return the row's cells that stand above a column of numbers, without the missing ones."""
    cells = []
    for position, cell in enumerate(row.cells):
        column = {each.cell(position) for each in below} - options.missing_numbers
        if cell not in options.missing_numbers and column and all(map(_is_value, column)):
            cells.append(cell)
    return cells


def _is_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not _is_number(cell)


def _is_second_header(row: Row, below: list[Row], options: Options) -> bool:
    """Return whether the row has names or units, and no numbers, above the columns of numbers."""
    cells = _cells_above_numbers(row, below, options)
    if all(re.search("[0-9]{3}", cell) for cell in cells):  # codes, such as A/5 21171
        return False
    if any(map(_is_value, row.cells)):
        return False
    return any(map(_is_name, cells)) or len(cells) == row.filled


def _is_repeated(top: Row, body: list[Row]) -> bool:
    """Return whether a cell of `top` comes again in its own column, as the name of a class does."""
    for position, cell in enumerate(top.cells):
        if cell and any(row.cell(position) == cell for row in body):
            return True
    return False


def _name_columns(cells: pd.DataFrame, top: Row, options: Options) -> pd.DataFrame:
    """Return the columns with their names, and without those that have no name and no value."""
    kept = []
    for position, column in cells.items():
        if top.cell(position) or column.notna().any():
            kept.append(position)

    if options.names is None:
        names = [top.cell(position) or f"Unnamed: {position - kept[0]}" for position in kept]
    else:
        names = list(options.names)
        if len(names) == len(top.cells):
            kept = list(range(len(names)))
        elif len(names) != len(kept):
            raise ValueError(
                f"names has {counted(len(names), 'name')}, and the table has "
                f"{counted(len(kept), 'column')}: give one name for each column"
            )
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(
                f"{count} columns are named {name!r}. Give each its own name in the file, or give "
                f"names=[...] and header={options.header or top.line}"
            )

    if len(kept) < cells.shape[1]:
        cells = cells.reindex(columns=kept)
    cells.columns = names
    _check_one_header(cells)
    return cells


def _check_one_header(table: pd.DataFrame) -> None:
    """Raise an error if the header comes again among the rows, as it does in joined files."""
    if table.shape[1] == 1 or any(map(pd.api.types.is_numeric_dtype, table.dtypes)):
        return
    rows = table
    for name in table:
        rows = rows[rows[name] == name]
    if len(rows):
        raise ValueError(
            f"the header comes again in row {rows.index[0] + 1:,} of the data. Delete that row"
        )


def _footer_label(table: pd.DataFrame) -> str | None:
    """Return the first cell of the last row if that row seems to be a total or a note."""
    last = table.iloc[-1].dropna()
    if len(last) == 0 or table.shape[1] == 1 or not isinstance(last.iloc[0], str):
        return None
    label = last.iloc[0]
    is_total = label.lower().rstrip(":") in TOTALS
    is_note = len(last) == 1 and " " in label
    if (is_total or is_note) and (table[last.index[0]] == label).sum() == 1:
        return label
    return None


# From text to numbers

Marks = dict[
    str, str
]  # for each decimal mark that the file uses, a value and a column that show it


def _convert(table: pd.DataFrame, marks: Marks, options: Options, has_commas: bool) -> pd.DataFrame:
    """Return the table with spaces trimmed, and with text turned into numbers where it can be."""
    words = {}
    for name, column in table.items():
        if not pd.api.types.is_numeric_dtype(column):
            table[name], words[name] = _trim(column, options)

    decimal = _one_decimal_mark(_decimal_marks(words, options) | marks, options)
    for name in words:
        numbers = [word for word in words[name] if word not in options.missing_numbers]
        mark = decimal or "."
        if _are_numbers(numbers, mark) and (numbers or _has_numbers(table[name])):
            if decimal is None:
                _check_unambiguous(name, numbers, has_commas)
            table[name] = _as_numbers(table[name], numbers, mark)
        elif words[name]:
            table[name] = _as_words(table[name], words[name])
    return table


def _trim(column: pd.Series, options: Options) -> tuple[pd.Series, list[str]]:
    """Return the column without spaces around its words, and the different words in it."""
    words = []
    changes: dict[str, Any] = {}
    for value in column.unique().tolist():
        if not isinstance(value, str):
            continue
        word = value.strip()
        if word in options.missing:
            changes[value] = np.nan
            continue
        words.append(word)
        if word != value:
            changes[value] = word
    if changes:
        column = pd.Series([changes.get(value, value) for value in column.tolist()])
    return column, words


def _sample_words(top: Row, body: list[Row], options: Options) -> dict[str, list[str]]:
    """Return the cells of the first rows, column by column."""
    words = {}
    for position, name in enumerate(options.names or top.cells):
        words[name] = [row.cell(position) for row in body]
    return words


def _decimal_marks(words: dict[str, list[str]], options: Options) -> Marks:
    """Return the decimal marks that columns of numbers show. 1.5 shows one, and 1.234 does not."""
    marks: Marks = {}
    for name, column in words.items():
        if not all(word in options.missing_numbers or _is_number(word) for word in column):
            continue
        for word in column:
            if word in options.missing_numbers:
                continue
            possible = [mark for mark in NUMBER if NUMBER[mark].fullmatch(word)]
            if len(possible) == 1 and possible[0] not in marks:
                marks[possible[0]] = f"{word} in column {name!r}"
    return marks


def _one_decimal_mark(marks: Marks, options: Options) -> str | None:
    """Return the file's decimal mark, or None if nothing shows it."""
    if options.decimal is not None:
        return options.decimal
    if len(marks) > 1:
        raise ValueError(
            f"{marks['.']} needs a decimal point, but {marks[',']} needs a decimal comma. Use one "
            'of them in the whole file. Or give decimal="." or decimal=",", and a column that has '
            "the other stays text"
        )
    return next(iter(marks), None)


def _are_numbers(words: list[str], decimal: str) -> bool:
    if not all(map(NUMBER[decimal].fullmatch, words)):
        return False
    return not any(len(word) > MOST_DIGITS and word.isdigit() for word in words)


def _has_numbers(column: pd.Series) -> bool:
    """Return whether a column holds numbers beside its text, as one from a workbook can."""
    return any(type(value) in (int, float) for value in column.dropna().tolist())


def _check_unambiguous(name: str, numbers: list[str], has_commas: bool) -> None:
    """Raise an error if the value of a number depends on the decimal mark, which is not known."""
    for word in numbers:
        for mark in "," if has_commas else ",.":
            if mark in word:
                raise ValueError(
                    f"{word} in column {name!r} can be read in two ways, and no other number in "
                    f'the file shows which is right. Give decimal="{mark}" if it has decimals, or '
                    f'decimal="{THOUSANDS[mark]}" if it is the whole number '
                    f"{word.replace(mark, '')}"
                )


def _as_numbers(column: pd.Series, numbers: list[str], decimal: str) -> pd.Series:
    """Return the column as numbers. A word that is not in `numbers` is a missing value."""
    to_plain = str.maketrans(decimal + "−", ".-", THOUSANDS[decimal] + SPACES + "'’")
    plain = {word: word.translate(to_plain) for word in numbers}
    values = []
    for value in column.tolist():
        values.append(plain.get(value, np.nan) if isinstance(value, str) else value)
    return pd.to_numeric(pd.Series(values, dtype=object))


def _as_words(column: pd.Series, words: list[str]) -> pd.Series:
    """Return the column as True and False if it holds nothing else, and otherwise as text."""
    if pd.api.types.infer_dtype(column) != "string":
        return column.map(str, na_action="ignore")
    if all(word.lower() in TRUTH_VALUES for word in words):
        return column.map({word: TRUTH_VALUES[word.lower()] for word in words})
    return column

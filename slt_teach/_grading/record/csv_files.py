"""CSV files, as a spreadsheet program opens and saves them."""

import csv
import io
import itertools
import re
from collections.abc import Iterable
from pathlib import Path

from slt_helpers.course.files import write

LARGEST_SHEET = 20 * 2**20  # bytes
_DELIMITERS = ",;\t"
_LONGEST_SAMPLE = 10_000  # characters from which the delimiter is found
_HEADER = re.compile(r'^(.*[,;\t])?[ "]*student[ "]*([,;\t].*)?$', re.IGNORECASE | re.MULTILINE)


def detect_delimiter(header: str) -> str:
    """Return the comma, semicolon or tab between the headings in a file's line of headings.

    The other lines would mislead, since they may have decimal commas, or the slip to be reported.
    """
    sniffer = csv.Sniffer()
    sniffer.preferred = sorted(_DELIMITERS, key=header.count, reverse=True)  # if it has several
    try:
        return sniffer.sniff(header[:_LONGEST_SAMPLE], _DELIMITERS).delimiter
    except csv.Error:  # There is only one column.
        return ","


def read(path: Path) -> tuple[list[str], list[tuple[str, dict[str, str]]]]:
    """Return the headings, in lower case, and for each row its place and its cells by heading.

    The headings are on the first line that has the cell "student". Lines above it are skipped.
    """
    if path.stat().st_size > LARGEST_SHEET:
        raise ValueError(f"{path} is larger than the limit of {LARGEST_SHEET // 2**20} MB")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f'{path} is not in UTF-8: save it again as "CSV UTF-8"') from None
    no_header = f"{path} has no header: it needs student, lms_id and the questions"
    header_line = _HEADER.search(text)
    if header_line is None:
        raise ValueError(no_header)
    skipped = text.count("\n", 0, header_line.start())
    reader = csv.reader(
        io.StringIO(text[header_line.start() :]),
        delimiter=detect_delimiter(header_line[0]),
        skipinitialspace=True,
        strict=True,
    )
    try:
        lines = [[cell.strip() for cell in line] for line in reader]
    except csv.Error as error:
        raise ValueError(f"{path}, line {skipped + reader.line_num}: {error}") from None
    header = [name.lower() for name in lines[0]]
    if "student" not in header or len(header) == 1:
        raise ValueError(no_header)

    rows = []
    for number, line in enumerate(lines[1:], start=skipped + 2):
        place = f"{path}, row {number}"
        cells = list(itertools.zip_longest(header, line, fillvalue=""))
        is_too_long = any(line) and len(line) > len(header)
        if is_too_long or any(cell and not name for name, cell in cells):
            advice = 'If a mark has a decimal comma, put it in quotes, as in "1,5".'
            raise ValueError(f"{place} has a cell under no heading. {advice}")
        rows.append((place, dict(cells)))
    return [name for name in header if name], rows


def save(path: Path, rows: Iterable[Iterable[str | float | None]]) -> None:
    """Write the rows in UTF-8, with the byte order mark that Excel needs."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_format_cell, row) for row in rows)
    write(path, text.getvalue().encode("utf-8-sig", errors="replace"))


def _format_cell(value: str | float | None) -> str:
    """Return a cell's text. An apostrophe keeps a spreadsheet program from interpreting a name."""
    if value is None:
        return ""
    if not isinstance(value, str):
        return f"{round(value, 4):g}"
    is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
    is_number_or_date = re.fullmatch(r"0\d+|\d{12,}|\d+([-.,e]\d+)+", value, re.IGNORECASE)
    return f"'{value}" if is_formula or is_number_or_date else value

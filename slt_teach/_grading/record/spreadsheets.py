"""CSV files, as a spreadsheet opens and saves them."""

import csv
import io
import itertools
import re
from collections.abc import Iterable
from pathlib import Path

from slt_helpers.course.files import write

LARGEST_SHEET = 20 * 2**20


def read(path: Path) -> tuple[list[str], list[tuple[str, dict[str, str]]]]:
    """The headings, in lower case, and each row with its place. One heading must be "student"."""
    if path.stat().st_size > LARGEST_SHEET:
        raise ValueError(f"{path} is larger than the limit of {LARGEST_SHEET // 2**20} MB")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f'{path} is not in UTF-8: save it again as "CSV UTF-8"') from None
    lines = text.split("\n")
    headers = (
        (i, delimiter)
        for i, line in enumerate(lines)
        for delimiter in ",;\t"
        if delimiter in line and "student" in [c.strip(' "').lower() for c in line.split(delimiter)]
    )
    skipped, delimiter = next(headers, (0, ""))
    if not delimiter:
        raise ValueError(f"{path} has no header: it needs student, lms_id and the questions")
    table = io.StringIO("\n".join(lines[skipped:]))
    reader = csv.reader(table, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        header, *rows = [[cell.strip() for cell in row] for row in reader]
    except csv.Error as error:
        raise ValueError(f"{path}, line {skipped + reader.line_num}: {error}") from None
    header = [name.lower() for name in header]
    found = []
    for number, row in enumerate(rows, skipped + 2):
        cells = list(itertools.zip_longest(header, row))
        if any(row) and any(name is None or (cell and not name) for name, cell in cells):
            advice = 'If a mark has a decimal comma, put it in quotes, as in "1,5".'
            raise ValueError(f"{path}, row {number} has a cell under no heading. {advice}")
        found.append((f"{path}, row {number}", {name: cell or "" for name, cell in cells}))
    return list(filter(None, header)), found


def save(path: Path, rows: Iterable[Iterable[str | float | None]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    write(path, text.getvalue().encode("utf-8-sig", errors="replace"))  # Excel needs the mark


def _cell(value: str | float | None) -> str:
    if not isinstance(value, str):
        return "" if value is None else f"{round(value, 4):g}"
    formula = value.lstrip().startswith(("=", "+", "-", "@"))
    mangled = re.fullmatch(r"0\d+|\d{12,}|\d+([-.,e]\d+)+", value, re.I)  # as a number, or a date
    return f"'{value}" if formula or mangled else value

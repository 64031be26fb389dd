"""An LMS's export as rows of cells, which can be written back in the form that it came in."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..record.csv_files import detect_delimiter

LARGEST_EXPORT = 20 * 2**20  # bytes
_MOST_TITLE_LINES = 10
_BOM = "\ufeff"  # the byte order mark
_UTF_16 = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_WORKBOOK_SIGNATURES = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # of .xlsx and of .xls


def read_export(file: Path) -> tuple[str, str]:
    """Return the file's text, with any byte order mark, and its encoding.

    The encoding is never guessed, because the names go back into the LMS. What Blackboard calls
    .xls is text in UTF-16.
    """
    if file.stat().st_size > LARGEST_EXPORT:
        raise ValueError(f"it is larger than the limit of {LARGEST_EXPORT // 2**20} MB")
    content = file.read_bytes()
    if content.startswith(_WORKBOOK_SIGNATURES):
        raise ValueError("it is a workbook or a zip. Export the gradebook as CSV.")
    encoding = _UTF_16.get(content[:2], "utf-8")
    try:
        return content.decode(encoding), encoding
    except UnicodeDecodeError:
        advice = 'Give the file as it was downloaded, or save it again as "CSV UTF-8".'
        raise ValueError(f"it is not in UTF-8. {advice}") from None


def possible_tables(text: str) -> Iterator[str]:
    """Yield the text once for each of its first lines that could be the header.

    The lines above that one, which may be a title, are emptied. So every line keeps its number.
    """
    bom = _BOM if text.startswith(_BOM) else ""
    lines = io.StringIO(text.removeprefix(_BOM), newline="").readlines()
    for skipped, line in enumerate(lines[: _MOST_TITLE_LINES + 1]):
        has_two_cells = re.search(r"\w.*[,;\t].*\w", line)
        if has_two_cells:
            yield bom + "\n" * skipped + "".join(lines[skipped:])


@dataclass
class Table:
    """The cells of a CSV file, and the details of its form."""

    header: list[str]
    rows: list[list[str]]  # Each is as wide as the header, and none is blank.
    delimiter: str
    bom: str
    line_end: str
    quote_all: bool

    @classmethod
    def parse(cls, text: str) -> "Table":
        body = text.removeprefix(_BOM)
        first = re.match(r"(?P<line>[^\r\n]+)(?P<end>\r\n|\r|\n|$)", body.lstrip())
        if first is None or not re.search(r"\w", body):
            raise ValueError("it is empty")
        delimiter = detect_delimiter(first["line"])
        reader = csv.reader(io.StringIO(body, newline=""), delimiter=delimiter, strict=True)
        try:
            lines = [(reader.line_num, row) for row in reader if "".join(row).strip()]
        except csv.Error as error:
            raise ValueError(f"line {reader.line_num} is not CSV: {error}") from None
        header_number, header = lines[0]
        rows = []
        for number, row in lines[1:]:
            if row[0].strip() in ("", "Points Possible"):  # Canvas's own rows may be short.
                row += [""] * (len(header) - len(row))
            if len(row) != len(header):
                raise ValueError(
                    f"line {number} has {len(row)} cells, and the header on line {header_number} "
                    f"has {len(header)}. Give the file as it was downloaded."
                )
            rows.append(row)
        outside_quotes = re.sub('"[^"]*"', "", first["line"])
        return cls(
            header,
            rows,
            delimiter,
            bom=_BOM if text.startswith(_BOM) else "",
            line_end=first["end"] or "\r\n",
            quote_all=not outside_quotes.strip(delimiter),
        )

    def column(self, index: int) -> list[str]:
        """Return the cells of one column, without the spaces around them."""
        return [row[index].strip() for row in self.rows]

    def find(self, *titles: str) -> list[int]:
        """Return the indices of the columns with any of these titles, given in lower case."""
        return [i for i, title in enumerate(self.header) if title.strip().casefold() in titles]

    def text(self) -> str:
        """Return the table as the text of a file, in its original form."""
        lines = []
        for row in [self.header, *self.rows]:
            # The writer keeps its own line end, because only then does it quote both CR and LF.
            line = io.StringIO()
            csv.writer(
                line,
                delimiter=self.delimiter,
                quoting=csv.QUOTE_ALL if self.quote_all else csv.QUOTE_MINIMAL,
            ).writerow(row)
            lines.append(line.getvalue().removesuffix("\r\n") + self.line_end)
        return self.bom + "".join(lines)

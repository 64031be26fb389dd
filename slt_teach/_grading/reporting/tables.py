"""An LMS's export as rows of cells, which can be written back in the form that it came in."""

import codecs
import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

LARGEST_EXPORT = 20 * 2**20
_BOM = "\ufeff"


def read_export(file: Path) -> tuple[str, str]:
    """Its text, with any byte order mark, and its encoding. Blackboard's .xls is UTF-16 text."""
    if file.stat().st_size > LARGEST_EXPORT:
        raise ValueError(f"it is larger than the limit of {LARGEST_EXPORT // 2**20} MB")
    content = file.read_bytes()
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError("it is a workbook or a zip. Export the gradebook as CSV.")
    marks = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
    encoding = marks.get(content[:2], "utf-8")
    try:
        return content.decode(encoding), encoding
    except UnicodeDecodeError:
        advice = 'Give the file as it was downloaded, or save it again as "CSV UTF-8".'
        raise ValueError(f"it is not in UTF-8. {advice}") from None


@dataclass
class Table:
    header: list[str]
    rows: list[list[str]]  # as wide as the header, and none is blank
    delimiter: str
    bom: str
    line_end: str
    quote_all: bool

    @classmethod
    def parse(cls, text: str) -> "Table":
        body = text.removeprefix(_BOM)
        first = re.match(r"([^\r\n]+)(\r\n|\r|\n|$)", body.lstrip())
        if first is None or not re.search(r"\w", body):
            raise ValueError("it is empty")
        unquoted = re.sub('"[^"]*"', "", first[1])
        delimiter = "\t" if "\t" in unquoted else max(",;", key=unquoted.count)
        reader = csv.reader(io.StringIO(body, newline=""), delimiter=delimiter, strict=True)
        try:
            lines = [(reader.line_num, row) for row in reader if "".join(row).strip()]
        except csv.Error as error:
            raise ValueError(f"line {reader.line_num} is not CSV: {error}") from None
        header, *rows = (row for _, row in lines)
        for number, row in lines:
            if row[0].strip() in ("", "Points Possible"):  # Canvas's own may be short
                row += [""] * (len(header) - len(row))
            if len(row) != len(header):
                raise ValueError(
                    f"line {number} has {len(row)} cells, and the header on line {lines[0][0]} "
                    f"has {len(header)}. Give the file as it was downloaded."
                )
        bom = _BOM * text.startswith(_BOM)
        return cls(header, rows, delimiter, bom, first[2] or "\r\n", not unquoted.strip(delimiter))

    def column(self, index: int) -> list[str]:
        return [row[index].strip() for row in self.rows]

    def find(self, *titles: str) -> list[int]:
        """The columns with any of these titles, which are in lower case."""
        return [i for i, title in enumerate(self.header) if title.strip().casefold() in titles]

    def text(self) -> str:
        lines = []
        for row in [self.header, *self.rows]:
            line = io.StringIO()  # with its own line end, the writer quotes both CR and LF
            csv.writer(
                line,
                delimiter=self.delimiter,
                quoting=csv.QUOTE_ALL if self.quote_all else csv.QUOTE_MINIMAL,
            ).writerow(row)
            lines.append(line.getvalue().removesuffix("\r\n") + self.line_end)
        return self.bom + "".join(lines)

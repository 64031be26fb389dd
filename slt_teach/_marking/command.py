"""`slt mark`: open a graded class for marking in the browser."""

from pathlib import Path

from .._assigning.homework import build
from .._grading.record import mark_sheets, output_folder
from .._grading.record.database import opened
from .._grading.reporting import reports
from .._sources import homework_sources
from . import serve


def mark(out: Path, port: int, browser: bool) -> None:
    """Serve the page for the class in the folder `out`, and with `browser` open it."""
    name = output_folder.read_label(out).get("homework")
    if not name:
        raise ValueError(f"{out} holds no graded class: give the --out of `slt grade`")
    if not 0 <= port < 2**16:
        raise ValueError(f"--port is {port}: it must be from 1 to 65535")
    with opened(out) as record:

        def read_sheets() -> list[str]:
            """Take in the sheets of marks, in which another marker may be working."""
            with output_folder.updating(record, name, lambda: build(*homework_sources([name]))):
                found = mark_sheets.read(
                    record, record.students(removed_too=True), record.questions
                )
                return mark_sheets.take_in(record, found, record.questions, {})

        for line in read_sheets():
            print(line)
        serve(record, port, browser, lambda: read_sheets() + reports.write(record))

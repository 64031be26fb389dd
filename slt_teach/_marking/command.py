"""`slt mark`: open a graded class for marking in the browser."""

from pathlib import Path

from .._assigning.homework import build
from .._grading.batch import prepare_to_print
from .._grading.record import folder, sheets
from .._grading.record.database import opened
from .._grading.reporting import reports
from .._sources import homework_sources
from . import serve


def mark(out: Path, port: int, browser: bool) -> None:
    if not (name := folder.label(out).get("homework")):
        raise ValueError(f"{out} holds no graded class: give the --out of `slt grade`")
    if not 0 <= port < 2**16:
        raise ValueError(f"--port is {port}: it must be from 1 to 65535")
    prepare_to_print()
    with opened(out) as record:

        def read_sheets() -> list[str]:
            """Another marker may be working in one."""
            with folder.changing(record, name, lambda: build(*homework_sources([name]))):
                found = sheets.read(record, record.students(removed_too=True), record.questions)
                return sheets.take_in(record, found, record.questions, {})

        for line in read_sheets():
            print(line)
        serve(record, port, browser, lambda: read_sheets() + reports.write(record))

"""The marking page's server in a process of its own. The benchmarks use this too."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page

# Its one report lists the scores.
_PROGRAM = """
import signal, sys
from pathlib import Path
from slt_teach._grading.record.database import opened
from slt_teach._marking import serve

if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the suite may be run under nohup

def report():
    scores = [f"{grade.student.name} {grade.score}" for grade in record.grades()]
    (record.out / "scores.txt").write_text("\\n".join(scores), encoding="utf-8")
    return [f"Wrote the scores, from {scores[0]} on."]

with opened(Path(sys.argv[1])) as record:
    serve(record, int(sys.argv[2]), False, report)
"""


@contextmanager
def serving(out: Path, port: int = 0) -> Iterator[tuple[str, "subprocess.Popen[str]"]]:
    """The page's address, and the server."""
    command = [sys.executable, "-c", _PROGRAM, str(out), str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            if not (address := re.search(r"http://\S+", server.stdout.readline())):
                raise RuntimeError("the server did not start")
            yield address[0], server
        finally:
            server.kill()


def settled(page: Page) -> None:
    """Wait until the page is ready for the next key."""
    page.wait_for_selector("main[aria-busy=false], dialog[open]", state="attached")


def press(page: Page, *keys: str) -> None:
    """Press each key and wait for the page. A command such as ";n" is its two keys."""
    for key in keys:
        if key.startswith(";"):
            page.keyboard.type(key)
        else:
            page.keyboard.press(key)
        settled(page)

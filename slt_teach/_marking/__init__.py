"""`slt mark`: a page in the browser for marking a class.

server    who may ask, and what
views     what the page shows
answers   a student's cells as HTML
changes   marks, one at a time or many at once
names     students as the page knows them, with their names hidden or not
seats     which answers other markers have open
static/   the page

Nothing of the record is kept between requests, since other programs may be writing to it.
"""

import asyncio
import secrets
import signal
import socket
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager

from tornado.httpserver import HTTPServer

from .._grading.record.database import Record
from .changes import Reports, say
from .server import LARGEST_REQUEST, application

__all__ = ["serve"]


def serve(record: Record, port: int, browser: bool, write_reports: Reports) -> None:
    """Serve the page until told to stop, and then bring the reports up to date.

    Port 0 is any free one. `write_reports` is called in this thread, outside any transaction.
    """
    if not record.questions:
        raise ValueError(f"{record.out} holds no graded class: run slt grade first")
    if not 0 <= port <= 65535:
        raise ValueError(f"{port} is not a port: give one up to 65535, or 0 for any that is free")
    with _signals() as received:  # a second signal must not cut the reports short
        asyncio.run(_listen(record, port, browser, write_reports, received))
        say("Every mark is saved. Writing the reports.")
        say(*write_reports())


async def _listen(
    record: Record, port: int, browser: bool, reports: Reports, received: list[int]
) -> None:
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise OSError(f"port {port} cannot be used: {error.strerror}") from None
    token = secrets.token_hex(24)
    server = HTTPServer(application(record, token, reports), max_body_size=LARGEST_REQUEST)
    listener.setblocking(False)
    server.add_socket(listener)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/{token}/"
    say(f"Mark {record.homework} at {address}", "Each mark is saved at once. Ctrl+C stops.")
    if browser:  # some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    while not received:
        await asyncio.sleep(0.1)
    server.stop()
    await server.close_all_connections()


@contextmanager
def _signals() -> Iterator[list[int]]:
    """Collect the signals that ask us to stop. Under nohup, a closed terminal does not."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    received: list[int] = []
    before = {n: signal.signal(n, lambda number, _: received.append(number)) for n in numbers}
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)

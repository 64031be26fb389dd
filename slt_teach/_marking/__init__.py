"""`slt mark`: a page in the browser for marking a class.

command       the command, which reads the sheets of marks and then calls `serve`
server        the HTTP handlers, and the checks on each request
views         the requests that read: what the page shows
actions       the requests that write: marks, one at a time or many at once
progress      what is left to mark, and which answer comes next
notices       what the page tells the marker about a student or an answer
answers       a student's cells as HTML
names         students as the page knows them, with their names hidden or not
open_answers  which answers other markers have open
static/       the page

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
from .actions import Reports, print_lines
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
    with _collect_signals() as received:  # a second signal must not cut the reports short
        asyncio.run(_listen(record, port, browser, write_reports, received))
        print_lines("Every mark is saved. Writing the reports.")
        print_lines(*write_reports())


async def _listen(
    record: Record, port: int, browser: bool, reports: Reports, received: list[int]
) -> None:
    """Serve the page on this machine only, until a signal appears in `received`."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise OSError(f"port {port} cannot be used: {error.strerror}") from None
    token = secrets.token_hex(24)
    server = HTTPServer(application(record, token, reports), max_body_size=LARGEST_REQUEST)
    listener.setblocking(False)
    server.add_socket(listener)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}/{token}/"
    print_lines(f"Mark {record.homework} at {address}", "Each mark is saved at once. Ctrl+C stops.")
    if browser:  # some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    while not received:
        await asyncio.sleep(0.1)
    server.stop()
    await server.close_all_connections()


@contextmanager
def _collect_signals() -> Iterator[list[int]]:
    """Give a list that collects the signals to stop. One that nohup ignores stays ignored."""
    numbers = [signal.SIGINT, signal.SIGTERM]
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    received: list[int] = []
    old_handlers = {}
    for number in numbers:
        old_handlers[number] = signal.signal(number, lambda caught, _: received.append(caught))
    try:
        yield received
    finally:
        for number, handler in old_handlers.items():
            signal.signal(number, handler)

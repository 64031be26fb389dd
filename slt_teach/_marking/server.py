"""The HTTP handlers. Every path begins with a secret token, so no cookie is needed."""

import hmac
import json
import sqlite3
from functools import partial
from pathlib import Path
from typing import Any

from tornado.web import Application, Finish, RequestHandler, StaticFileHandler

from .._grading.record.database import Record
from .._grading.reporting.gradebook import canvas_rows
from .._grading.reporting.markup import mathjax_files
from . import actions, views
from .names import Names

LARGEST_REQUEST = 2_000_000  # bytes

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def application(record: Record, token: str, reports: actions.Reports) -> Application:
    """Return the web application: the page's files, the answers' pictures, and the requests."""
    static = (Path(__file__).parent / "static").iterdir()
    files = {path.name: path.read_bytes() for path in static if path.suffix in _TYPES}
    requests = {
        "start": views.show_start,
        "question": views.show_question,
        "tally": views.show_tally,
        "ahead": views.show_ahead,
        "student": views.show_student,
        "class": views.show_class,
        "leave": views.close_tab,
        "hide": actions.remember_hiding,
        "save": actions.save_mark,
        "blanks": actions.mark_blanks,
        "late": actions.penalize_late,
        "reports": partial(actions.write_reports, reports),
    }
    pictures = {"path": str(record.out / "answers_files")}
    return Application(
        [
            (r"/[^/]*/api/(\w+)", _Action, {"record": record, "requests": requests}),
            (r"/[^/]*/answers_files/(.+\.(?:png|jpe?g|gif|webp|svg))", _Picture, pictures),
            (r"/[^/]*/(.*)", _File, {"files": files | mathjax_files()}),
        ],
        default_handler_class=_Guarded,
        log_function=lambda _: None,
        token=token,
    )


class _Guarded(RequestHandler):
    """Refuses a request that lacks the token, or comes from another site."""

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        request = self.request
        token = self.settings["token"]
        given = request.path.removeprefix("/").partition("/")[0]
        ours = f"http://{request.host}"
        has_token = hmac.compare_digest(given.encode(), token.encode())
        is_local = request.host_name in ("127.0.0.1", "localhost")  # at any port, for an SSH tunnel
        is_same_origin = request.headers.get("Origin", ours) == ours
        if not (has_token and is_local and is_same_origin):
            self.refuse(403, "Open the whole address that slt mark printed when it last started.")
        if request.path == f"/{token}":
            self.redirect(f"/{token}/")

    def refuse(self, status: int, reason: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        raise Finish(reason.encode(errors="replace"))


class _Picture(_Guarded, StaticFileHandler):
    def set_extra_headers(self, path: str) -> None:
        """Let an SVG that is opened by itself show the drawing that it holds as data."""
        self.set_header("Content-Security-Policy", "default-src 'none'; img-src data:")


class _File(_Guarded):
    def initialize(self, files: dict[str, bytes]) -> None:
        self.files = files

    def get(self, name: str) -> None:
        name = name or "index.html"
        if name not in self.files:
            self.refuse(404, "There is no such page.")
        self.set_header("Content-Type", f"{_TYPES[Path(name).suffix]}; charset=utf-8")
        self.set_header("Cache-Control", "private, max-age=86400")  # each run has its own address
        self.write(self.files[name])


class _Action(_Guarded):
    def initialize(self, record: Record, requests: dict[str, Any]) -> None:
        self.record = record
        self.requests = requests

    def post(self, name: str) -> None:
        self.set_header("Cache-Control", "no-store")
        if name not in self.requests:
            self.refuse(404, "There is no such action.")
        try:
            given = json.loads(self.request.body)
            hidden = bool(given.pop("hidden", False))
            names = Names(self.record.homework, hidden, canvas_rows(self.record))
            self.write(self.requests[name](self.record, names, **given))
        except ValueError as error:
            self.refuse(400, str(error))
        except (TypeError, AttributeError, KeyError) as error:
            self.refuse(400, f"the request was not understood: {error!r}")
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorname", "") == "SQLITE_READONLY_DBMOVED":
                self.refuse(503, "the class's folder was moved or replaced. Start slt mark again.")
            self.refuse(503, f"the class's folder cannot be used: {error}")

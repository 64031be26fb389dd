"""Who may ask, and what. The token is the first part of every path, so there is no cookie."""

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
from . import changes, views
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
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_TYPES[".svg"] = "image/svg+xml"


def application(record: Record, token: str, reports: changes.Reports) -> Application:
    static = (Path(__file__).parent / "static").iterdir()
    files = {path.name: path.read_bytes() for path in static if path.suffix in _TYPES}
    actions = {
        "start": views.start,
        "question": views.question,
        "tally": views.tally,
        "ahead": views.ahead,
        "student": views.student,
        "class": views.whole_class,
        "leave": views.leave,
        "hide": changes.hide,
        "save": changes.save,
        "blanks": changes.blanks,
        "late": changes.late,
        "reports": partial(changes.report, reports),
    }
    pictures = {"path": str(record.out / "answers_files")}
    return Application(
        [
            (r"/[^/]*/api/(\w+)", _Action, {"record": record, "actions": actions}),
            (r"/[^/]*/answers_files/(.+\.(?:png|jpe?g|gif|webp))", _Picture, pictures),
            (r"/[^/]*/(.*)", _File, {"files": files | mathjax_files()}),
        ],
        default_handler_class=_Guarded,
        log_function=lambda _: None,
        token=token,
    )


class _Guarded(RequestHandler):
    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        request = self.request
        token = self.settings["token"]
        given = request.path.removeprefix("/").partition("/")[0]
        ours = f"http://{request.host}"
        if not (
            hmac.compare_digest(given.encode(), token.encode())
            and request.host_name in ("127.0.0.1", "localhost")  # at any port, for an SSH tunnel
            and request.headers.get("Origin", ours) == ours
        ):
            self.refuse(403, "Open the whole address that slt mark printed when it last started.")
        if request.path == f"/{token}":
            self.redirect(f"/{token}/")

    def refuse(self, status: int, reason: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        raise Finish(reason.encode(errors="replace"))


class _Picture(_Guarded, StaticFileHandler):
    pass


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
    def initialize(self, record: Record, actions: dict[str, Any]) -> None:
        self.record = record
        self.actions = actions

    def post(self, name: str) -> None:
        self.set_header("Cache-Control", "no-store")
        if name not in self.actions:
            self.refuse(404, "There is no such action.")
        try:
            given = json.loads(self.request.body)
            hidden = bool(given.pop("hidden", False))
            names = Names(self.record.homework, hidden, canvas_rows(self.record))
            self.write(self.actions[name](self.record, names, **given))
        except ValueError as error:
            self.refuse(400, str(error))
        except (TypeError, AttributeError, KeyError) as error:
            self.refuse(400, f"the request was not understood: {error!r}")
        except (sqlite3.Error, OSError) as error:
            self.refuse(503, f"the class's folder cannot be used: {error}")

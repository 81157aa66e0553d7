"""The server behind `clutterpy review`. It has one page, and takes decisions that name failures by their ids.

Any page in the browser can send requests to a local port. So each needs the token, which only the terminal was told;
our own Host, which a name that was rebound to this address lacks; and no Origin but ours.
"""

from __future__ import annotations

import json
import secrets
import socketserver
import sys
import threading
import time
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any, get_args
from urllib.parse import parse_qs

from renderlist import Error

from .decisions import Review
from .failure import Decision
from .page import page

MAX_REQUEST = 2**20
# The seconds without a decision after which the report is saved.
_PAUSE = 2
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Server(socketserver.ThreadingTCPServer):
    # A browser opens connections that it never uses.
    daemon_threads = True
    # On Windows this would let another program listen on the same port.
    allow_reuse_address = sys.platform != "win32"

    def __init__(self, review: Review, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.review, self.token = review, secrets.token_urlsafe(32)
        #: Held while the review is read or changed.
        self.lock = threading.Lock()
        self.decided_at: float | None = None
        port = self.server_address[1]
        self.hosts = f"127.0.0.1:{port}", f"localhost:{port}"
        self.url = f"http://{self.hosts[0]}/?token={self.token}"

    def service_actions(self) -> None:
        if self.decided_at is not None and time.monotonic() > self.decided_at + _PAUSE:
            with self.lock, suppress(Error, OSError):  # The command tries again at its end, and tells why.
                self.decided_at = None
                self.review.save()

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab was closed
            super().handle_error(request, client_address)


class _Refusal(Exception):
    """Its arguments are a status and the reason."""


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        try:
            self._guard(query)
            self._route(path)
        except _Refusal as refusal:
            self._answer(refusal.args[0], "text/plain", refusal.args[1].encode())
        except (Error, PermissionError) as error:
            self._answer(HTTPStatus.INTERNAL_SERVER_ERROR, "text/plain", str(error).encode(errors="backslashreplace"))

    do_POST = do_GET

    def log_message(self, format: str, *args: object) -> None:
        """The line of a request holds the token."""

    def _guard(self, query: str) -> None:
        hosts, origins = self.headers.get_all("Host", []), self.headers.get_all("Origin", [])
        if len(hosts) != 1 or hosts[0] not in self.server.hosts:
            raise _Refusal(HTTPStatus.FORBIDDEN, f"The Host must be {self.server.hosts[0]}.")
        if origins != [f"http://{hosts[0]}"] and (origins or self.command == "POST"):
            raise _Refusal(HTTPStatus.FORBIDDEN, "The Origin must be the review's own page.")
        token = parse_qs(query).get("token", [""])[0]
        if not secrets.compare_digest(token.encode(), self.server.token.encode()):
            raise _Refusal(HTTPStatus.FORBIDDEN, "The token is wrong. Open the address that clutterpy review printed.")

    def _route(self, path: str) -> None:
        review = self.server.review
        match self.command, path:
            case "GET", "/":
                with self.server.lock:
                    review.refresh()
                    content = page(list(review.failures.values()), live=True)
                self._answer(HTTPStatus.OK, "text/html", content)
            case "POST", "/decide":
                ids, decision = self._decision()
                with self.server.lock:
                    errors = review.decide(ids, decision)
                    self.server.decided_at = time.monotonic()
                self._answer(HTTPStatus.OK, "application/json", json.dumps({"errors": errors}).encode())
            case "POST", "/finish":
                self._answer(HTTPStatus.OK, "application/json", b"{}")
                self.server.shutdown()
            case _:
                raise _Refusal(HTTPStatus.NOT_FOUND, "There is no such page.")

    def _decision(self) -> tuple[list[str], Decision]:
        try:
            if (length := int(self.headers.get("Content-Length", ""))) > MAX_REQUEST:
                raise _Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"A request has at most {MAX_REQUEST:,} bytes.")
            match json.loads(self.rfile.read(max(length, 0))):
                case {"ids": [*ids], "decision": decision} if decision in get_args(Decision):
                    return [str(each) for each in ids], decision
        except (ValueError, RecursionError):
            pass
        raise _Refusal(HTTPStatus.BAD_REQUEST, "A decision is JSON, with ids and decision.")

    def _answer(self, status: HTTPStatus, kind: str, content: bytes) -> None:
        self.send_response(status)
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

"""HTTP on loopback. Every address starts with a secret, and other sites and host names are refused."""

import json
import re
import secrets
import traceback
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any
from urllib.parse import unquote

from pydantic import TypeAdapter, ValidationError

from manualqa.infra.progress import log
from manualqa.report.markdown import PICTURE_NAME
from manualqa.review_server.session import PAGE_PIXELS, Request, Session
from manualqa.schemas.errors import ManualQAError

MAX_REQUEST_BYTES = 2_000_000

# Any port, because a tunnel such as `ssh -L` may use another than ours.
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d{1,5})?")
_PAGE_PICTURE = re.compile(rf"pages/\w+/({'|'.join(PAGE_PIXELS)})/([0-9]{{1,6}})/(.+)", re.DOTALL)
_REQUEST = TypeAdapter(Request)
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

# A type of content, and the content.
_Response = tuple[str, bytes]


class _Refusal(Exception):
    def __init__(self, status: HTTPStatus, message: str) -> None:
        super().__init__(message)
        self.status = status


class ReviewServer(ThreadingHTTPServer):
    """The secret is in the path and not in a cookie, which a browser would send to every port."""

    # A browser asks for many pictures at once.
    request_queue_size = 64

    def __init__(self, session: Session, port: int) -> None:
        self.session, self.secret = session, secrets.token_urlsafe(24)
        try:
            super().__init__(("127.0.0.1", port), _Handler)
        except OSError as error:
            raise ManualQAError(
                f"cannot listen on port {port}: {error.strerror}; choose another --port"
            ) from None
        self.url = f"http://127.0.0.1:{self.server_address[1]}/{self.secret}/"

    def server_bind(self) -> None:
        """HTTPServer's own would ask a name server for this machine's name."""
        TCPServer.server_bind(self)


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 60

    def do_GET(self) -> None:
        self._respond(self._get)

    def do_POST(self) -> None:
        self._respond(self._post)

    def log_message(self, format: str, *args: Any) -> None:
        """The usual line would print the secret."""

    def _respond(self, handle: Callable[[str], _Response]) -> None:
        status = HTTPStatus.OK
        try:
            content_type, content = handle(self._checked_path())
        except (_Refusal, ManualQAError, OSError) as error:
            status = error.status if isinstance(error, _Refusal) else HTTPStatus.CONFLICT
            content_type, content = _json({"error": str(error)})
        except Exception:
            log.error("%s", traceback.format_exc())
            status = HTTPStatus.INTERNAL_SERVER_ERROR
            content_type, content = _json({"error": "The server failed, and its terminal says why."})
        caching = "private, max-age=86400" if content_type.startswith("image/") else "no-store"
        own = {"Content-Type": content_type, "Content-Length": str(len(content)), "Cache-Control": caching}
        # A browser drops the requests of a page that it has left.
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in (_HEADERS | own).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def _checked_path(self) -> str:
        """What follows the secret."""
        host, origin = self.headers.get("Host", ""), self.headers.get("Origin")
        if not _OWN_HOST.fullmatch(host) or origin not in (None, f"http://{host}"):
            raise _Refusal(HTTPStatus.FORBIDDEN, "only this machine's own page may use this server")
        secret, slash, rest = self.path.partition("?")[0].removeprefix("/").partition("/")
        if not slash or not secrets.compare_digest(secret.encode(), self.server.secret.encode()):
            raise _Refusal(HTTPStatus.FORBIDDEN, "open the whole link that `manualqa review` printed")
        return unquote(rest)

    def _get(self, path: str) -> _Response:
        session = self.server.session
        if not path:
            return "text/html; charset=utf-8", session.html()
        if PICTURE_NAME.fullmatch(path):
            with suppress(FileNotFoundError):
                return "image/png", session.picture(path)
        if match := _PAGE_PICTURE.fullmatch(path):
            return "image/jpeg", session.page_picture(match[1], int(match[2]), match[3])
        raise _Refusal(HTTPStatus.NOT_FOUND, "there is no such file")

    def _post(self, action: str) -> _Response:
        if action not in self.server.session.actions:
            raise _Refusal(HTTPStatus.NOT_FOUND, "there is no such action")
        if self.headers.get_content_type() != "application/json":
            raise _Refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "the request must be JSON")
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch("[0-9]{1,9}", length) or int(length) > MAX_REQUEST_BYTES:
            raise _Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "the request is too long, or has no length")
        try:
            request = _REQUEST.validate_json(self.rfile.read(int(length)))
        except ValidationError:
            raise _Refusal(HTTPStatus.BAD_REQUEST, "the request is not valid") from None
        return _json(self.server.session.act(action, request))


def _json(content: object) -> _Response:
    return "application/json", json.dumps(content).encode()

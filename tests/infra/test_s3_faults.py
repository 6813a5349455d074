"""Faults that MinIO cannot be made to show, from a scripted server on loopback."""

import base64
import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

from manualqa.infra import s3_client, s3_folder
from manualqa.infra.storage import is_file, open_folder

URL = "s3://bucket/docs"
LARGE = 9 * 1024**2


class Reply(NamedTuple):
    status: int = 200
    body: bytes = b""
    # The Content-Length, if the body is not to match it.
    promised: int | None = None
    stalls: bool = False
    etag: str = "one"
    content_range: str | None = None


def refusal(status, code):
    return Reply(status, f"<Error><Code>{code}</Code></Error>".encode())


def listing(*keys):
    items = "".join(f"<Contents><Key>{key}</Key></Contents>" for key in keys)
    return Reply(body=f"<ListBucketResult>{items}</ListBucketResult>".encode())


def in_turn(*replies):
    """Each request gets the next reply, and the last is repeated. A HEAD finds five bytes."""
    left = list(replies)
    return lambda request: (
        Reply(promised=5) if request.command == "HEAD" else left.pop(0) if len(left) > 1 else left[0]
    )


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(self)
        reply = self.server.script(self)
        self.send_response(reply.status)
        self.send_header("Content-Length", reply.promised or len(reply.body))
        self.send_header("ETag", reply.etag)
        self.send_header("Last-Modified", self.date_time_string())
        self.send_header("Connection", "close")
        if reply.content_range:
            self.send_header("Content-Range", reply.content_range)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(reply.body)
        if reply.stalls:
            # Until the client gives up and closes the connection.
            self.rfile.read()

    do_GET = do_HEAD = do_PUT = do_POST = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    """Set its `script` to a function from a request to a reply."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            monkeypatch.delenv(name)
        for name, value in {
            "ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}",
            "ACCESS_KEY_ID": "key",
            "SECRET_ACCESS_KEY": "secret",
            "DEFAULT_REGION": "us-east-1",
            "EC2_METADATA_DISABLED": "true",
            "CONFIG_FILE": os.devnull,
            "MAX_ATTEMPTS": "2",
        }.items():
            monkeypatch.setenv(f"AWS_{name}", value)
        monkeypatch.setattr(s3_folder, "FIRST_PAUSE_SECONDS", 0)
        yield server
        server.shutdown()


def test_throttling_and_a_broken_body_are_retried_but_not_for_ever(server):
    server.script = in_turn(Reply(503), Reply(body=b"wh", promised=5), Reply(body=b"whole"), Reply(503))
    assert open_folder(URL).read("m") == b"whole"
    with pytest.raises(OSError, match="503"):
        open_folder(URL).read("m")
    assert sum(request.command == "GET" for request in server.requests) == 5


def test_a_stalled_body_is_fetched_again(server, monkeypatch):
    monkeypatch.setattr(s3_client, "READ_SECONDS", 2)
    server.script = in_turn(Reply(body=b"wh", promised=5, stalls=True), Reply(body=b"whole"))
    assert open_folder(URL).read("m") == b"whole"


def test_a_body_that_always_breaks_is_an_os_error(server, tmp_path):
    server.script = in_turn(Reply(body=b"wh", promised=5))
    for fetch in (open_folder(URL).read, lambda name: open_folder(URL).download(name, tmp_path / name)):
        with pytest.raises(OSError, match=r"docs/m: S3 request failed \((ResponseStreaming|IncompleteRead)"):
            fetch("m")


@pytest.mark.parametrize("settles", [True, False])
def test_a_file_replaced_in_mid_download_comes_whole_or_not_at_all(server, tmp_path, settles):
    first_parts = []

    def script(request):
        """Each time the file's start has been sent, it is replaced; if it settles, only the first time."""
        version = min(len(first_parts), 1) if settles else len(first_parts)
        if request.command == "HEAD":
            return Reply(promised=LARGE, etag=f"v{version}")
        start, end = request.headers["Range"].removeprefix("bytes=").split("-")
        start, end = int(start), min(int(end or LARGE), LARGE - 1)
        if start == 0:
            first_parts.append(request)
        elif request.headers["If-Match"] != "v1" or not settles:
            return refusal(412, "PreconditionFailed")
        part = bytes([version]) * (end + 1 - start)
        return Reply(206, part, etag=f"v{version}", content_range=f"bytes {start}-{end}/{LARGE}")

    server.script = script
    if settles:
        open_folder(URL).download("m", tmp_path / "m")
        assert (tmp_path / "m").read_bytes() == b"\1" * LARGE
    else:
        with pytest.raises(OSError, match="changed while it was being downloaded"):
            open_folder(URL).download("m", tmp_path / "m")
        assert not list(tmp_path.iterdir())


def test_a_conflict_is_tried_again_and_is_not_taken_for_another_writers_commit(server):
    conflict = refusal(409, "ConditionalRequestConflict")
    server.script = in_turn(conflict, Reply(), conflict)
    open_folder(URL).create("commit", b"mine")
    assert [request.body for request in server.requests] == [b"mine"] * 2
    with pytest.raises(OSError, match="ConditionalRequestConflict") as failure:
        open_folder(URL).create("commit", b"mine")
    assert not isinstance(failure.value, FileExistsError)


def test_every_upload_has_the_checksum_that_object_lock_demands(server, tmp_path):
    server.script = lambda request: Reply(body=b"<Result><UploadId>1</UploadId></Result>")
    folder = open_folder(URL)
    folder.write("a", b"written")
    folder.create("b", b"created")
    for size in (5, LARGE):
        (tmp_path / "c").write_bytes(os.urandom(size))
        folder.upload("c", tmp_path / "c")
    uploads = [request for request in server.requests if request.command == "PUT"]
    assert sum(len(request.body) for request in uploads) == 7 + 7 + 5 + LARGE
    for request in uploads:
        assert base64.b64decode(request.headers["Content-MD5"]) == hashlib.md5(request.body).digest()


def test_the_users_choice_of_checksums_wins(server, monkeypatch):
    monkeypatch.setenv("AWS_REQUEST_CHECKSUM_CALCULATION", "when_supported")
    server.script = in_turn(Reply())
    open_folder(URL).write("a", b"written")
    assert "x-amz-checksum-crc32" in server.requests[0].headers


def test_a_denied_key_is_missing_only_if_a_listing_says_so(server):
    listed = listing("docs/m.pdf")
    server.script = lambda request: listed if "list-type" in request.path else refusal(403, "AccessDenied")
    folder = open_folder(URL)
    assert (folder.info("m"), folder.touch("m")) == (None, False)
    with pytest.raises(FileNotFoundError):
        folder.read("m")
    with pytest.raises(PermissionError):
        is_file(f"{URL}/m.pdf")
    listed = refusal(403, "AccessDenied")
    with pytest.raises(PermissionError):
        folder.info("m")
    assert not is_file(f"{URL}/m")

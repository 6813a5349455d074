import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from manualqa.infra.storage import open_folder


def test_a_listing_goes_past_its_first_page(bucket):
    folder, names = open_folder(bucket), [f"{number:04}" for number in range(1001)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda name: folder.write(name, b""), names))
    assert [file.name for file in folder.walk()] == names


def test_a_large_file_goes_up_in_parts(bucket, tmp_path):
    folder, data = open_folder(bucket), os.urandom(9 * 1024**2)
    (tmp_path / "large").write_bytes(data)
    folder.upload("large", tmp_path / "large")
    assert folder.info("large").version.endswith('-2"')
    assert folder.read("large") == data


def test_the_cache_drops_what_was_used_longest_ago(bucket, monkeypatch):
    monkeypatch.setenv("MANUALQA_CACHE_GB", "2.5e-6")
    folder, paths = open_folder(bucket), []
    for number in range(5):
        folder.write(str(number), bytes(1000))
        paths.append(folder.local_path(str(number)))
        os.utime(paths[-1], (number, number))
    assert [path.exists() for path in paths] == [False, False, True, True, True]
    folder.delete("4")
    assert folder.local_path("4").read_bytes() == bytes(1000)


def test_errors_name_the_cause_and_no_credential(bucket, monkeypatch):
    with pytest.raises(OSError, match="NoSuchBucket"):
        list(open_folder(f"{bucket}-missing").walk())
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "mistyped-key")
    with pytest.raises(OSError, match="InvalidAccessKeyId") as failure:
        open_folder(bucket).read("m.pdf")
    assert "mistyped" not in str(failure.value)
    assert not isinstance(failure.value, FileNotFoundError)
    monkeypatch.setenv("AWS_ENDPOINT_URL", "no url")
    with pytest.raises(OSError, match="AWS_ENDPOINT_URL"):
        open_folder(bucket)


@contextmanager
def faulty_server(monkeypatch, replies):
    """Gives each GET the next status and body, having promised five bytes."""

    class Handler(BaseHTTPRequestHandler):
        def reply(self, status, body):
            self.send_response(status)
            self.send_header("Content-Length", "5" if status == 200 else "0")
            self.end_headers()
            self.wfile.write(body)

        def do_GET(self):
            self.reply(*replies.pop(0))

        def do_HEAD(self):
            self.reply(200, b"")

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("AWS_MAX_ATTEMPTS", "2")
        try:
            yield
        finally:
            server.shutdown()


def test_throttling_and_a_broken_body_are_retried_but_not_for_ever(bucket, monkeypatch):
    replies = [(503, b""), (200, b"wh"), (200, b"whole"), *[(503, b"")] * 3]
    with faulty_server(monkeypatch, replies):
        assert open_folder(bucket).read("m") == b"whole"
        with pytest.raises(OSError, match="503"):
            open_folder(bucket).read("m")
    assert len(replies) == 1

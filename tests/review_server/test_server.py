import json
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

import manualqa
from manualqa import ManualQAError
from manualqa.schemas.fingerprints import fingerprint
from tests.decisions.folders import DESCALE, FILTER, publish, states
from tests.review_server.serving import serving


@pytest.fixture
def server(tmp_path):
    with serving(publish(tmp_path / "out", [DESCALE, FILTER])) as running:
        yield running


def request(url, path, body=None, headers=None):
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=60)) as connection:
        sent = {"Content-Type": "application/json"} | (headers or {})
        connection.request("POST" if body else "GET", path, body, sent)
        response = connection.getresponse()
        return response.status, response.read()


def approval(server):
    run = fingerprint(server.session.entries.version)
    return json.dumps({"run": run, "verdict": {"id": "k-1", "decision": "approve"}})


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/{}/decide", {}, 200),
        ("/{}/decide", {"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ("/decide", {}, 403),
        ("/{}x/decide", {}, 403),
        ("/{}/decide", {"Host": "example.com"}, 403),
        ("/{}/decide", {"Host": "localhost.example.com"}, 403),
        ("/{}/decide", {"Origin": "https://example.com"}, 403),
        ("/{}/decide", {"Origin": "http://127.0.0.1:1"}, 403),
        ("/{}/decide", {"Origin": "null"}, 403),
        ("/{}/decide", {"Content-Type": "text/plain"}, 415),
        ("/{}/decide", {"Content-Length": "99999999"}, 413),
    ],
)
def test_only_its_own_page_can_decide(server, tmp_path, path, headers, status):
    assert request(server.url, path.format(server.secret), approval(server), headers)[0] == status
    assert states(tmp_path / "out")["k-1"] == ("approved" if status == 200 else "unreviewed")


def test_only_the_page_and_pictures_are_served(server):
    picture = FILTER["regions"][1]["image"]
    statuses = {"": 200, picture: 200, "answers.jsonl": 404, "images/../answers.jsonl": 404}
    assert {name: request(server.url, f"/{server.secret}/{name}")[0] for name in statuses} == statuses
    assert [request(server.url, path)[0] for path in ("/", f"/{picture}")] == [403, 403]
    assert request(server.url, f"/{server.secret}/decide", '{"run": 5}')[0] == 400
    assert server.server_address[0] == "127.0.0.1"


def test_a_port_in_use_is_named(server, tmp_path):
    with pytest.raises(ManualQAError, match="choose another --port"):
        manualqa.review(tmp_path / "out", port=server.server_address[1])


def test_the_command_prints_its_link_and_ends_well_on_a_signal(tmp_path):
    command = [sys.executable, "-m", "manualqa", "review", publish(tmp_path / "out", [DESCALE])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = process.stdout.readline().strip()
            assert DESCALE["question"].encode() in request(url, urlsplit(url).path)[1]
        finally:
            process.send_signal(signal.SIGTERM)
        assert "1 unreviewed" in process.stdout.read()
    assert process.returncode == 0

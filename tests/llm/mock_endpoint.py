"""An OpenAI-compatible server on loopback that replies as a test tells it to."""

import json
import re
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

from manualqa.models.llm.prompts import Reply


class Raw(NamedTuple):
    status: int
    body: str = "{}"
    headers: tuple = ()


def numbers_of(message, *phrases):
    lines = re.findall(r"^\[(\d+)\] (.*)", message, re.MULTILINE)
    return [int(number) for number, text in lines if any(phrase in text for phrase in phrases)]


def choice(regions=(), partial=False, confidence=90, search=""):
    return json.dumps({"regions": regions, "partial": partial, "confidence": confidence, "search": search})


def choosing(*phrases, **fields):
    """Replies with the regions that hold any of the phrases."""
    return lambda message: choice(numbers_of(message, *phrases), **fields)


class Scripted:
    """The same without a server. Each function serves one call, and the last serves all the rest."""

    def __init__(self, *script):
        self.script, self.prompts = list(script), []

    def reply(self, prompts):
        self.prompts += prompts.values()
        respond = self.script.pop(0) if len(self.script) > 1 and prompts else self.script[0]
        return [(number, Reply(respond(prompt.message))) for number, prompt in prompts.items()]


class MockEndpoint(ThreadingHTTPServer):
    """`respond` gets the user's message, and gives the reply's text or a `Raw` response."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.respond = lambda _: choice()
        self.requests = []
        # A stalled response waits for this.
        self.closing = threading.Event()

    @property
    def messages(self):
        return [request["messages"][-1]["content"] for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"headers": self.headers, "time": time.monotonic()})
        response = self.server.respond(request["messages"][-1]["content"])
        if not isinstance(response, Raw):
            usage = {"prompt_tokens": 100, "completion_tokens": 10}
            response = Raw(200, json.dumps({"choices": [{"message": {"content": response}}], "usage": usage}))
        # The client may have given up.
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in (("Content-Type", "application/json"), *response.headers):
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(response.body.encode())

    def log_message(self, *_):
        pass


@contextmanager
def mock_endpoint():
    with MockEndpoint() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()

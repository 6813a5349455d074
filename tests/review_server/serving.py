from contextlib import closing, contextmanager
from threading import Thread

from manualqa.review_server.server import ReviewServer
from manualqa.review_server.session import Session


@contextmanager
def serving(out, editor="second"):
    session = Session(out, None, None, editor)
    with ReviewServer(session, 0) as server, closing(session.entries):
        Thread(target=server.serve_forever, args=(0.05,)).start()
        try:
            yield server
        finally:
            server.shutdown()

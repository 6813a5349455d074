"""`manualqa review`: approve, correct or reject answers, in a browser or from a table."""

import getpass
from contextlib import closing, suppress
from typing import Annotated

from manualqa.decisions.entries import Entries
from manualqa.decisions.gold import write_gold
from manualqa.decisions.recording import Outcome
from manualqa.decisions.spreadsheet import import_table
from manualqa.infra.folder import Location
from manualqa.infra.progress import log
from manualqa.runs.arguments import ResultsFolder, ReviewsFolder
from manualqa.schemas.decisions import ReviewSummary
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option, command

FAILURES_LOGGED = 20


@command
def review(
    results: ResultsFolder,
    *,
    import_: Annotated[
        Location | None, Option("Record this table's decisions, and serve no page.", "FILE")
    ] = None,
    gold: Annotated[
        Location | None, Option("Write the approvals as a gold file, and serve no page.", "FILE")
    ] = None,
    port: Annotated[int, Option("The page's port; by default a free one.", at_least=0, at_most=65535)] = 0,
    editor: Annotated[str, Option("Who decides; by default the login name.", "NAME")] = "",
    reviews: ReviewsFolder = None,
    store: Annotated[Location | None, Option("The run's store, if it has moved since.", "DIR")] = None,
) -> ReviewSummary:
    """Serve the review page until interrupted, or else record a table's decisions or write a gold file."""
    editor = editor.strip() or _login_name()
    if import_ is None and gold is None:
        return _serve(results, reviews, store, editor, port)
    with closing(Entries(results, reviews, store)) as entries:
        outcome = Outcome([], 0, []) if import_ is None else import_table(entries, import_, editor)
        for failure in outcome.failures[:FAILURES_LOGGED]:
            log.error("entry %s: %s", failure["id"], failure["error"])
        if len(outcome.failures) > FAILURES_LOGGED:
            log.error("and %d more entries, which --json names", len(outcome.failures) - FAILURES_LOGGED)
        return {
            **entries.counts(),
            "recorded": len(outcome.recorded),
            "unchanged": outcome.unchanged,
            "gold_questions": None if gold is None else write_gold(entries, gold),
            "failures": outcome.failures,
        }


def _serve(
    results: Location, reviews: Location | None, store: Location | None, editor: str, port: int
) -> ReviewSummary:
    from manualqa.review_server.server import ReviewServer
    from manualqa.review_server.session import Session

    session = Session(results, reviews, store, editor)
    # An interrupt is the usual end, and every decision is saved by then.
    with ReviewServer(session, port) as server, suppress(KeyboardInterrupt):
        log.info(
            "Deciding as %s, into %s. Ctrl-C ends it. Open this link:", editor, session.entries.log.folder.url
        )
        print(server.url, flush=True)
        server.serve_forever()
    with session.lock, closing(session.entries) as entries:
        return {
            **entries.counts(),
            "recorded": session.recorded,
            "unchanged": 0,
            "gold_questions": None,
            "failures": [],
        }


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        raise ManualQAError("this user has no login name; give --editor") from None

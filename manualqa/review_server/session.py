"""What the page can ask for. This knows nothing of HTTP."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from manualqa.decisions.entries import Entries, Entry, run_version
from manualqa.decisions.recording import record
from manualqa.infra.folder import Location
from manualqa.review_server.views import details_of, review_page, seen_mark, signature
from manualqa.schemas.decisions import Verdict
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.regions import Role

# The longer side of a page's picture. An enlarged page is about 960 CSS pixels wide, at two pixels each.
PAGE_PIXELS = {"small": 700, "large": 2600}

Reply = dict[str, Any]


@dataclass(frozen=True)
class Request:
    """The fields of every action."""

    # The run that the page shows.
    run: str
    ids: tuple[str, ...] = ()
    manual: str = ""
    page: int = 0
    regions: tuple[int, ...] = ()
    verdict: Verdict | None = None
    seen: str = ""


class Session:
    def __init__(self, out: Location, reviews: Location | None, store: Location | None, editor: str) -> None:
        self._places, self._editor = (out, reviews, store), editor
        self.entries = Entries(*self._places)
        self.recorded = 0
        # MuPDF and the entries are not safe for threads.
        self.lock = threading.Lock()
        self.actions: dict[str, Callable[[Request], Reply]] = {
            "states": self._states,
            "entries": self._details,
            "decide": self._decide,
            "approve-unreviewed": self._approve_unreviewed,
            "page": self._page,
            "quote": self._quote,
        }

    def html(self) -> bytes:
        with self.lock:
            if run_version(self.entries.out) != self.entries.version:
                self.entries = Entries(*self._places)
                vars(self).pop("_html", None)
            return self._html

    def act(self, action: str, request: Request) -> Reply:
        with self.lock:
            if request.run != fingerprint(run_version(self.entries.out)):
                raise ManualQAError("A newer run has been published. Reload this page.")
            self.entries.refresh()
            return self.actions[action](request)

    def picture(self, name: str) -> bytes:
        return self.entries.read_picture(name)

    def page_picture(self, size: str, page: int, manual: str) -> bytes:
        with self.lock:
            self._check_page(manual, page)
            return self.entries.pictures.renderer(manual, page).page_image(PAGE_PIXELS[size])

    @cached_property
    def _html(self) -> bytes:
        return review_page(self.entries, fingerprint(self.entries.version))

    def _states(self, _: Request) -> Reply:
        return {"states": [(entry.id, entry.state) for entry in self.entries if entry.state != "unreviewed"]}

    def _details(self, request: Request) -> Reply:
        described = [self._described(self.entries[entry_id]) for entry_id in request.ids]
        return {"entries": described, "warning": self.entries.store_fault}

    def _described(self, entry: Entry) -> Reply:
        hits = entry.record["regions"] if entry.record and not self.entries.store_fault else []
        pages = dict.fromkeys((hit["manual"], hit["page"]) for hit in hits)
        pictures = [(*page, self._picture_of("small", *page)) for page in pages]
        return details_of(entry, self.entries) | {"pages": pictures}

    def _decide(self, request: Request) -> Reply:
        if (verdict := request.verdict) is None:
            raise ManualQAError("the request has no verdict")

        def verdict_on(entry: Entry) -> Verdict:
            if entry.decision and seen_mark(entry) != request.seen:
                raise ManualQAError(f"not saved, since it has a newer decision: {signature(entry.decision)}")
            return verdict

        outcome = record(self.entries, [verdict.id], verdict_on, self._editor)
        self.recorded += len(outcome.recorded)
        error = next((failure["error"] for failure in outcome.failures), None)
        return {"entry": self._described(self.entries[verdict.id]), "error": error}

    def _approve_unreviewed(self, request: Request) -> Reply:
        """It gives no question, so it never publishes a customer's words."""

        def verdict_on(entry: Entry) -> Verdict:
            if entry.state != "unreviewed" or not entry.record or entry.record["status"] != "answered":
                raise ManualQAError("it is not an unreviewed answer any more")
            return Verdict(entry.id, "approve")

        outcome = record(self.entries, request.ids, verdict_on, self._editor)
        self.recorded += len(outcome.recorded)
        return {"failures": outcome.failures}

    def _page(self, request: Request) -> Reply:
        manual, page = request.manual, request.page
        page_count = self._check_page(manual, page)
        on_page = [
            (number, region)
            for number, region in self.entries.pictures.manual(manual).regions.items()
            if region.page == page and region.role is not Role.CONTENTS
        ]
        # Figures first, so that a caption inside one lies on top and can be clicked.
        on_page.sort(key=lambda pair: pair[1].role is not Role.FIGURE)
        regions = [{"number": number, "box": region.bbox, "text": region.text} for number, region in on_page]
        return {
            "page": page,
            "picture": self._picture_of("large", manual, page),
            "before": page - 1 or None,
            "after": page + 1 if page < page_count else None,
            "regions": regions,
        }

    def _quote(self, request: Request) -> Reply:
        return {"text": self.entries.anchors.quote(request.manual, request.regions).text}

    def _picture_of(self, size: str, manual: str, page: int) -> tuple[str, float, float]:
        # The run is in the address, so that a browser may keep the picture.
        path = f"pages/{fingerprint(self.entries.version)}/{size}/{page}/{manual}"
        return path, *self.entries.pictures.renderer(manual, page).size

    def _check_page(self, manual: str, page: int) -> int:
        """Returns the manual's number of pages."""
        segment = self.entries.source[1].segments.get(manual)
        if segment is None or not 1 <= page <= segment.pages:
            raise ManualQAError(f"the store has no page {page} of {manual}")
        return segment.pages

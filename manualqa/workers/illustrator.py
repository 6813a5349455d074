"""The worker that draws a batch's crops and records the batch as finished. It needs a CPU, not a GPU."""

from typing import Any

from manualqa.infra.storage import open_folder
from manualqa.layout.limits import MAX_PAGE_SECONDS
from manualqa.results.journal import write_part
from manualqa.results.pictures import draw_pictures
from manualqa.schemas.answers import Finding
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.store import Store
from manualqa.workers.engine.limits import confined
from manualqa.workers.messages import Journaled


class Illustrator:
    def __init__(self, store_url: str, snapshot_number: int, out_url: str) -> None:
        self._store, self._out = Store(store_url), open_folder(out_url)
        self._snapshot = self._store.snapshot(snapshot_number)

    def draw(self, batch: tuple[dict[str, Finding], RuntimeOptions]) -> Journaled:
        findings, runtime = batch
        regions = [region for finding in findings.values() for region in finding["regions"]]
        with confined(MAX_PAGE_SECONDS + len(regions)):
            images = draw_pictures(regions, self._store, self._snapshot, self._out)
        records: dict[str, Any] = {}
        for key, finding in findings.items():
            pages = dict.fromkeys((region["manual"], region["page"]) for region in finding["regions"])
            records[key] = {**finding, "page_images": [(*page, *images[page]) for page in pages]}
        return Journaled(write_part(self._out, records), runtime)

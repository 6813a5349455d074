"""Tasks that give each region its place on the page and its appearance, for a model that uses them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING

from manualqa.layout.limits import MAX_PAGE_SECONDS
from manualqa.schemas.models import Backbone
from manualqa.schemas.regions import RegionFeatures
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.segments import read_regions, write_regions
from manualqa.workers.caches import store_at
from manualqa.workers.engine.tasks import Remote, Task
from manualqa.workers.engine.watchdog import confined
from manualqa.workers.parsing import StoredPdf

if TYPE_CHECKING:
    from manualqa.models.ura.vision import VisionBackbone

PAGES_PER_TASK = 32


@dataclass(frozen=True)
class ExtractFeatures(Task[dict[int, RegionFeatures]]):
    stage = "look"
    store_url: str
    vision: Backbone | None
    runtime: RuntimeOptions
    pdf: StoredPdf
    regions_file: str
    pages: range = range(0)

    @property
    def uses_model(self) -> bool:
        return self.vision is not None

    def for_all_pages(self) -> list["ExtractFeatures"]:
        return [replace(self, pages=pages) for pages in self.pdf.page_ranges(PAGES_PER_TASK)]

    def run(self) -> dict[int, RegionFeatures]:
        from manualqa.layout.crops import PageRenderer
        from manualqa.store.pdfs import open_stored_pdf

        store = store_at(self.store_url)
        backbone = _load_backbone(self.vision, self.runtime) if self.vision else None
        regions = read_regions(store, self.regions_file, self.pages)
        features: dict[int, RegionFeatures] = {}
        with open_stored_pdf(store, self.pdf.sha256) as document:
            for page, group in groupby(regions, key=lambda number: regions[number].page):
                numbers = list(group)
                with confined(MAX_PAGE_SECONDS):
                    renderer = PageRenderer(document, page)
                    pixels = renderer.square(backbone.page_pixels) if backbone else None
                boxes = [renderer.shares(regions[number].bbox) for number in numbers]
                appearances = [b""] * len(boxes)
                if backbone and pixels is not None:
                    appearances = [row.tobytes() for row in backbone.appearances(pixels, boxes)]
                features.update(zip(numbers, map(RegionFeatures, boxes, appearances), strict=True))
        return features


@dataclass(frozen=True)
class StoreFeatures(Task[None]):
    stage = "record"
    store_url: str
    regions_file: str
    target_file: str
    extracted: Sequence[Remote[dict[int, RegionFeatures]]]

    def run(self) -> None:
        store = store_at(self.store_url)
        features = {number: one for pages in self.extracted for number, one in pages.get().items()}
        regions = read_regions(store, self.regions_file)
        write_regions(store, self.target_file, [replace(r, look=features[n]) for n, r in regions.items()])


@lru_cache(1)
def _load_backbone(vision: Backbone, runtime: RuntimeOptions) -> "VisionBackbone":
    from manualqa.models.ura.vision import VisionBackbone

    return VisionBackbone(vision, runtime)

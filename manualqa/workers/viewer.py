"""The worker that gives each region its place on the page and its appearance."""

from dataclasses import replace
from itertools import groupby

from manualqa.layout.crops import PageRenderer
from manualqa.layout.limits import MAX_PAGE_SECONDS
from manualqa.results.pictures import open_stored_pdf
from manualqa.schemas.models import Backbone
from manualqa.schemas.regions import RegionFeatures
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.segments import read_regions, write_regions
from manualqa.store.store import Store
from manualqa.workers.engine.limits import confined


class Viewer:
    def __init__(self, store_url: str, vision: Backbone | None, options: RuntimeOptions) -> None:
        self._store, self._backbone = Store(store_url), None
        if vision:
            from manualqa.models.ura.vision import VisionBackbone

            self._backbone = VisionBackbone(vision, options)

    def look(self, pdf: str, regions_file: str, pages: range) -> dict[int, RegionFeatures]:
        regions, features = read_regions(self._store, regions_file, pages), dict[int, RegionFeatures]()
        with open_stored_pdf(self._store, pdf) as document:
            for page, group in groupby(regions, key=lambda number: regions[number].page):
                numbers = list(group)
                with confined(MAX_PAGE_SECONDS):
                    renderer = PageRenderer(document, page)
                    pixels = renderer.square(self._backbone.page_pixels) if self._backbone else None
                boxes = [renderer.shares(regions[number].bbox) for number in numbers]
                appearances = [b""] * len(boxes)
                if self._backbone and pixels is not None:
                    appearances = [row.tobytes() for row in self._backbone.appearances(pixels, boxes)]
                features.update(zip(numbers, map(RegionFeatures, boxes, appearances), strict=True))
        return features

    def record(self, regions_file: str, target: str, *shards: dict[int, RegionFeatures]) -> None:
        features = {number: look for shard in shards for number, look in shard.items()}
        regions = read_regions(self._store, regions_file)
        write_regions(self._store, target, [replace(r, look=features[n]) for n, r in regions.items()])

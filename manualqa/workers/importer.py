"""The parser for PM209 and VisualMRC, whose pages are images with their regions given."""

from functools import cached_property
from pathlib import Path

import pymupdf

from manualqa.datasets.binding import bind_pages, bound_regions
from manualqa.datasets.records import PageLine, read_pages
from manualqa.layout.page import PageDraft
from manualqa.schemas.regions import Region
from manualqa.workers.parser import Parser


class Importer(Parser):
    def parse(self, pdf: str, pages: range) -> list[PageDraft]:
        return []

    @cached_property
    def _manuals(self) -> dict[str, list[PageLine]]:
        return read_pages(self._source)

    def _fetch(self, file_name: str, target: Path) -> None:
        lines = self._manuals[file_name]
        with self._guarded("binding its pages", len(lines)):
            bind_pages(lines, self._source, target)

    def _regions(self, document: pymupdf.Document, drafts: list[PageDraft]) -> list[Region]:
        with self._guarded("its regions", len(document)):
            return bound_regions(document)

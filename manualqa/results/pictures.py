"""Printing findings into a folder: their Markdown, and the pictures of their regions, icons and pages."""

from collections.abc import Callable
from functools import cache, lru_cache, partial

import pymupdf

from manualqa.infra.folder import Folder
from manualqa.layout.crops import PageRenderer, encode_png
from manualqa.layout.version import LAYOUT_VERSION
from manualqa.printing.cutouts import Crop, cut_out, pixel_hash
from manualqa.printing.manual import Manual
from manualqa.printing.printer import Picture, print_finding
from manualqa.schemas.answers import Finding, PrintedFinding
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.report import PageImage
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.pdfs import open_stored_pdf
from manualqa.store.segments import read_regions
from manualqa.store.store import Store

MANUALS_KEPT = 4
PAGES_KEPT = 4
HASHES_KEPT = 50_000

# A crop must be drawn to learn its name, so this process remembers the hashes, by PDF and crop.
_pixel_hashes: dict[tuple[str, Crop], str] = {}


class Pictures:
    """A picture is named by what it shows, so one that exists is right."""

    def __init__(
        self, store: Store, snapshot: Snapshot, folder_for: Callable[[str], Folder], full_paths: bool = False
    ) -> None:
        """`folder_for` gives the folder for the pictures from a PDF, by its hash."""
        self._store, self._segments = store, snapshot.segments
        self._folder_for, self._full_paths = folder_for, full_paths
        self._document = lru_cache(MANUALS_KEPT)(self._open)
        self._renderer = lru_cache(PAGES_KEPT)(self._interpret)
        self.page_image = cache(self._page_image)

    def print(self, finding: Finding) -> PrintedFinding:
        return print_finding(finding, self.manual, self._draw)

    def manual(self, name: str) -> Manual:
        return _read_manual(self._store, self._segments[name].regions_file)

    def renderer(self, manual: str, page: int) -> PageRenderer:
        return self._renderer(self._segments[manual].pdf, page)

    def close(self) -> None:
        """Lets go of the open PDFs."""
        self._renderer.cache_clear()
        self._document.cache_clear()

    def _page_image(self, manual: str, page: int) -> PageImage:
        pdf = self._segments[manual].pdf
        name, renderer = f"pages/{fingerprint(LAYOUT_VERSION, pdf, page)}.jpg", self._renderer(pdf, page)
        if not self._folder_for(pdf).info(name):
            self._folder_for(pdf).write(name, renderer.page_image())
        return PageImage(name, *renderer.size)

    def _draw(self, manual: str, crop: Crop) -> Picture:
        pdf = self._segments[manual].pdf
        folder, renderer_of = self._folder_for(pdf), partial(self._renderer, pdf)
        if (pdf, crop) not in _pixel_hashes:
            if len(_pixel_hashes) >= HASHES_KEPT:
                _pixel_hashes.clear()
            _pixel_hashes[pdf, crop] = pixel_hash(crop, renderer_of)
        pixels = _pixel_hashes[pdf, crop]
        name = f"images/{pixels}.png"
        if not folder.info(name):
            folder.write(name, encode_png(cut_out(crop, renderer_of)))
        return Picture(pixels, f"{folder.url}/{name}" if self._full_paths else name)

    def _open(self, pdf: str) -> pymupdf.Document:
        return open_stored_pdf(self._store, pdf)

    def _interpret(self, pdf: str, page: int) -> PageRenderer:
        return PageRenderer(self._document(pdf), page)


@lru_cache(MANUALS_KEPT)
def _read_manual(store: Store, regions_file: str) -> Manual:
    return Manual(read_regions(store, regions_file))


def first_place(finding: Finding) -> tuple[str, int]:
    """Findings that are printed in this order need each manual and page only once."""
    return next(((region["manual"], region["page"]) for region in finding["regions"]), ("", 0))

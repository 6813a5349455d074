"""Tasks that read PDFs. Their actor may be killed at any moment."""

import errno
import hashlib
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from manualqa.catalog.covers import cover_text
from manualqa.datasets.records import PageLine, read_pages
from manualqa.layout.drafts import PageDraft
from manualqa.schemas.errors import BadManual, TransientManualError
from manualqa.schemas.regions import Region
from manualqa.store.segments import claim_file, pdf_file, read_regions, read_title, write_regions
from manualqa.text.detection import manual_languages
from manualqa.workers.caches import SnapshotAddress, folder_at, store_at
from manualqa.workers.engine.tasks import Remote, Task
from manualqa.workers.engine.watchdog import confined

if TYPE_CHECKING:
    import pymupdf


class StoredPdf(NamedTuple):
    sha256: str
    pages: int
    seems_scanned: bool = False

    def page_ranges(self, size: int) -> list[range]:
        end = self.pages + 1
        return [range(first, min(first + size, end)) for first in range(1, end, size)]


class StoredRegions(NamedTuple):
    regions_file: str
    empty_pages: int
    cover: str
    languages: tuple[str, ...]


@dataclass(frozen=True)
class Parsing:
    """What all the parsing tasks of a run share."""

    source_url: str
    # The source is PM209 or VisualMRC, whose pages are images with their regions given.
    is_dataset: bool
    store_url: str
    page_seconds: float
    # The snapshot that the run builds on.
    base: int | None = None

    def listed_files(self) -> frozenset[str]:
        return SnapshotAddress(self.store_url, self.base).listed_files() if self.base else frozenset()

    def open(self, pdf: StoredPdf) -> "pymupdf.Document":
        from manualqa.store.pdfs import open_stored_pdf

        return open_stored_pdf(store_at(self.store_url), pdf.sha256)

    @contextmanager
    def guarded(self, what: str, pages: int = 1) -> Iterator[None]:
        """Whatever goes wrong with one PDF fails that manual, not the run."""
        try:
            with confined(self.page_seconds * pages):
                yield
        except BadManual:
            raise
        except Exception as error:
            raise TransientManualError(f"{what} failed: {type(error).__name__}: {error}") from None


@dataclass(frozen=True)
class CopyPdf(Task[StoredPdf]):
    """Copy a PDF into the store. Everything later reads that copy, whatever happens to the source."""

    stage = "admit"
    parsing: Parsing
    file_name: str

    def run(self) -> StoredPdf:
        from manualqa.layout.pdf import open_pdf, seems_scanned

        store = store_at(self.parsing.store_url)
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "manual.pdf")
            try:
                self._fetch(copy)
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                    raise
                raise TransientManualError(f"it cannot be read: {error.strerror or error}") from None
            with self.parsing.guarded("opening it"), open_pdf(copy) as document:
                pages, scanned = document.page_count, seems_scanned(document)
            with copy.open("rb") as content:
                sha256 = hashlib.file_digest(content, "sha256").hexdigest()
            name = pdf_file(sha256)
            # A new PDF is the common case, and needs no snapshot.
            if not (store.folder.info(name) and claim_file(store, name, self.parsing.listed_files())):
                store.folder.upload(name, copy)
        return StoredPdf(sha256, pages, scanned)

    def _fetch(self, target: Path) -> None:
        source = folder_at(self.parsing.source_url)
        if not self.parsing.is_dataset:
            source.download(self.file_name, target)
            return
        from manualqa.datasets.binding import bind_pages

        lines = _dataset_pages(self.parsing.source_url)[self.file_name]
        with self.parsing.guarded("binding its pages", len(lines)):
            bind_pages(lines, source, target)


@dataclass(frozen=True)
class ParsePages(Task[list[PageDraft]]):
    stage = "parse"
    parsing: Parsing
    pdf: StoredPdf
    pages: range

    def run(self) -> list[PageDraft]:
        from manualqa.layout.page import read_page

        drafts = []
        with self.parsing.open(self.pdf) as document:
            for number in self.pages:
                with self.parsing.guarded(f"page {number}"):
                    drafts.append(read_page(document, number))
        return drafts


@dataclass(frozen=True)
class DescribeRegions(Task[StoredRegions]):
    """For a PDF that has been parsed already."""

    stage = "assemble"
    parsing: Parsing
    pdf: StoredPdf
    regions_file: str

    def run(self) -> StoredRegions:
        store = store_at(self.parsing.store_url)
        regions = read_regions(store, self.regions_file).values()
        empty_pages = self.pdf.pages - len({region.page for region in regions if region.text})
        cover = cover_text(read_title(store, self.regions_file), regions)
        languages = manual_languages([r.text for r in regions], [r.language for r in regions])
        return StoredRegions(self.regions_file, empty_pages, cover, languages)


@dataclass(frozen=True)
class AssembleRegions(Task[StoredRegions]):
    stage = "assemble"
    parsing: Parsing
    pdf: StoredPdf
    regions_file: str
    # Empty for a data set.
    parsed: Sequence[Remote[list[PageDraft]]] = ()

    def run(self) -> StoredRegions:
        drafts = [draft for pages in self.parsed for draft in pages.get()]
        with self.parsing.open(self.pdf) as document:
            regions = self._regions(document, drafts)
            with self.parsing.guarded("its title"):
                title = (document.metadata or {}).get("title") or ""
        store = store_at(self.parsing.store_url)
        write_regions(store, self.regions_file, regions, title.encode(errors="ignore").decode())
        # Another run may have written the file first.
        return DescribeRegions(self.parsing, self.pdf, self.regions_file).run()

    def _regions(self, document: "pymupdf.Document", drafts: list[PageDraft]) -> list[Region]:
        from manualqa.datasets.binding import bound_regions
        from manualqa.layout.manual import assemble
        from manualqa.layout.pdf import read_outline

        if self.parsing.is_dataset:
            with self.parsing.guarded("its regions", self.pdf.pages):
                return bound_regions(document)
        with self.parsing.guarded("its outline"):
            outline = read_outline(document)
        with self.parsing.guarded("its structure", self.pdf.pages):
            return assemble(drafts, outline)


@lru_cache(1)
def _dataset_pages(source_url: str) -> dict[str, list[PageLine]]:
    return read_pages(folder_at(source_url))

"""The worker that reads PDFs. It may be killed at any moment."""

import errno
import hashlib
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pymupdf

from manualqa.infra.storage import open_folder
from manualqa.layout.manual import assemble
from manualqa.layout.page import PageDraft, read_page
from manualqa.layout.pdf import open_pdf, read_outline
from manualqa.layout.version import LAYOUT_VERSION
from manualqa.results.pictures import open_stored_pdf
from manualqa.retrieval.routing.products import cover_text
from manualqa.schemas.errors import BadManual, TransientManualError
from manualqa.schemas.regions import Region
from manualqa.store.segments import pdf_file, regions_file, write_regions
from manualqa.store.store import Store
from manualqa.workers.engine.limits import confined
from manualqa.workers.messages import Admitted, Assembled


class Parser:
    def __init__(self, source_url: str, store_url: str, page_seconds: float) -> None:
        self._source, self._store, self._page_seconds = (
            open_folder(source_url),
            Store(store_url),
            page_seconds,
        )

    def admit(self, file_name: str) -> Admitted:
        """Copy a PDF into the store. Everything later reads that copy, whatever happens to the source."""
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "manual.pdf")
            try:
                self._fetch(file_name, copy)
            except OSError as error:
                if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                    raise
                raise TransientManualError(f"it cannot be read: {error.strerror or error}") from None
            with self._guarded("opening it"), open_pdf(copy) as document:
                pages = document.page_count
            with copy.open("rb") as content:
                pdf = hashlib.file_digest(content, "sha256").hexdigest()
            if not self._store.folder.touch(pdf_file(pdf)):
                self._store.folder.upload(pdf_file(pdf), copy)
        return Admitted(pdf, pages)

    def parse(self, pdf: str, pages: range) -> list[PageDraft]:
        drafts = []
        with open_stored_pdf(self._store, pdf) as document:
            for number in pages:
                with self._guarded(f"page {number}"):
                    drafts.append(read_page(document, number))
        return drafts

    def assemble(self, pdf: str, *shards: list[PageDraft]) -> Assembled:
        with open_stored_pdf(self._store, pdf) as document:
            regions = self._regions(document, [draft for shard in shards for draft in shard])
            with self._guarded("its title"):
                pages, title = len(document), (document.metadata or {}).get("title") or ""
                cover = cover_text(title.encode(errors="ignore").decode(), regions)
        name = regions_file(pdf, LAYOUT_VERSION)
        write_regions(self._store, name, regions)
        empty_pages = pages - len({region.page for region in regions if region.text})
        return Assembled(name, empty_pages, cover)

    def _fetch(self, file_name: str, target: Path) -> None:
        self._source.download(file_name, target)

    def _regions(self, document: pymupdf.Document, drafts: list[PageDraft]) -> list[Region]:
        with self._guarded("its outline"):
            outline = read_outline(document)
        with self._guarded("its structure", pages=len(drafts)):
            return assemble(drafts, outline)

    @contextmanager
    def _guarded(self, what: str, pages: int = 1) -> Iterator[None]:
        """Whatever goes wrong with one PDF fails that manual, not the run."""
        try:
            with confined(self._page_seconds * pages):
                yield
        except BadManual:
            raise
        except Exception as error:
            raise TransientManualError(f"{what} failed: {type(error).__name__}: {error}") from None

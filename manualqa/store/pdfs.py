"""The store's own copy of each PDF."""

import hashlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import pymupdf

from manualqa.infra.cache import forget_download
from manualqa.layout.crops import PageRenderer
from manualqa.layout.pdf import reopen_pdf
from manualqa.schemas.errors import BadManual
from manualqa.schemas.regions import Region
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.segments import damage, pdf_file
from manualqa.store.store import Store


def open_stored_pdf(store: Store, pdf: str) -> pymupdf.Document:
    """MuPDF would draw a damaged file's pages blank, so its hash is checked first."""
    with suppress(BadManual, FileNotFoundError):
        path = store.folder.local_path(pdf_file(pdf))
        status = path.stat()
        if _sha256(path, status.st_size, status.st_ctime_ns) == pdf:
            return reopen_pdf(path)
    forget_download(store.url, pdf_file(pdf))
    raise damage(store, pdf_file(pdf))


def draw_region(store: Store, snapshot: Snapshot, manual: str, region: Region) -> bytes:
    with open_stored_pdf(store, snapshot.segments[manual].pdf) as document:
        return PageRenderer(document, region.page).thumbnail(region.bbox)


@lru_cache(1024)
def _sha256(path: Path, *_version: int) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()

"""The store's own copy of each PDF."""

import pymupdf

from manualqa.infra.cache import forget_download
from manualqa.layout.pdf import open_pdf
from manualqa.schemas.errors import BadManual
from manualqa.store.segments import damage, pdf_file
from manualqa.store.store import Store


def open_stored_pdf(store: Store, pdf: str) -> pymupdf.Document:
    """It opened when it was stored, so a failure now is the store's, not the manual's."""
    try:
        return open_pdf(store.folder.local_path(pdf_file(pdf)))
    except (BadManual, FileNotFoundError):
        forget_download(store.url, pdf_file(pdf))
        raise damage(store, pdf_file(pdf)) from None

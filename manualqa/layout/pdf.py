"""Opening a PDF, with a plain cause for each way in which that fails."""

import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pymupdf

from manualqa.layout.damage import MUPDF_ERRORS, check_objects, check_zeros
from manualqa.layout.limits import MAX_FILE_BYTES
from manualqa.schemas.errors import BadManual

# Viewers accept this much junk before the header, and some producers pad the end with far more.
HEADER_WINDOW_BYTES = 1024
TRAILER_WINDOW_BYTES = 65_536


@dataclass(frozen=True, slots=True)
class Bookmark:
    level: int  # 1 is outermost
    title: str
    page: int


def open_pdf(path: Path) -> pymupdf.Document:
    """Open a PDF, and read all of it to check that it is not damaged."""
    document = reopen_pdf(path)
    try:
        check_objects(document)
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            check_zeros(content)
    except BadManual:
        document.close()
        raise
    return document


def reopen_pdf(path: Path) -> pymupdf.Document:
    """Open a PDF that `open_pdf` has accepted before."""
    pymupdf.TOOLS.mupdf_display_errors(False)
    pymupdf.TOOLS.mupdf_display_warnings(False)
    pymupdf.TOOLS.reset_mupdf_warnings()  # PyMuPDF would keep every warning for the life of the process
    has_end_marker = _check_bytes(path)
    truncated = BadManual("the PDF is truncated: its end is missing")
    try:
        document = pymupdf.open(path, filetype="pdf")
        locked = document.needs_pass
        pages = 0 if locked else document.page_count
    except MUPDF_ERRORS as error:
        raise (BadManual("the PDF is corrupt") if has_end_marker else truncated) from error
    if not document.is_pdf:
        failure = BadManual("the file is not a PDF")
    elif document.is_repaired and not has_end_marker:
        # MuPDF would rebuild what is left, and the lost pages would come out blank.
        failure = truncated
    elif locked:
        failure = BadManual("the PDF needs a password")
    elif not pages:
        failure = BadManual("the PDF has no pages")
    else:
        return document
    document.close()
    raise failure


def _check_bytes(path: Path) -> bool:
    """Refuse what is plainly no PDF, and say whether the file ends as a PDF does."""
    try:
        with path.open("rb") as file:
            head = file.read(HEADER_WINDOW_BYTES)
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - TRAILER_WINDOW_BYTES))
            tail = file.read()
    except OSError as error:
        raise BadManual(f"the file cannot be read: {error.strerror}") from error
    if not size:
        raise BadManual("the file is empty")
    if size > MAX_FILE_BYTES:
        raise BadManual(f"the file is too large: {size:,} bytes, over the limit of {MAX_FILE_BYTES:,}")
    if b"%PDF-" not in head:
        raise BadManual("the file is not a PDF")
    # A linearised file has an early end marker too, which has objects after it.
    _, marker, rest = tail.rpartition(b"%%EOF")
    return bool(marker) and b" obj" not in rest


def read_outline(document: pymupdf.Document) -> list[Bookmark]:
    try:
        entries = document.get_toc()
    except (*MUPDF_ERRORS, RecursionError):
        return []  # bookmarks only refine heading levels, so broken ones cost nothing more
    return [Bookmark(level, title, page) for level, title, page in entries if page >= 1 and title.strip()]


@contextmanager
def opened_page(document: pymupdf.Document, number: int) -> Iterator[pymupdf.Page]:
    """The page, with MuPDF's failures on it turned into an error that names it."""
    if not 1 <= number <= document.page_count:
        raise BadManual(f"there is no page {number}: the manual has {document.page_count}")
    try:
        page = document.load_page(number - 1)
    except MUPDF_ERRORS as error:
        raise BadManual(f"page {number} is corrupt") from error
    try:
        yield page
    except pymupdf.mupdf.FzErrorBase as error:
        raise BadManual(f"page {number} is corrupt") from error


def display_list_of(page: pymupdf.Page) -> pymupdf.DisplayList:
    """The page as a viewer shows it: rotated and cropped, without annotations or hidden layers."""
    display_list: pymupdf.DisplayList = page.get_displaylist(annots=0)
    return display_list

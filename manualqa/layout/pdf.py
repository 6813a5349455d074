"""Opening a PDF, with a plain cause for each way in which that fails."""

import mmap
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import pymupdf

from manualqa.layout.document.damage import MUPDF_ERRORS, check_objects, check_zeros
from manualqa.layout.document.forms import flatten_fields, has_fields
from manualqa.layout.document.portfolios import append_pages, attached_files
from manualqa.layout.limits import MAX_FILE_BYTES, MAX_PORTFOLIO_DEPTH
from manualqa.schemas.errors import BadManual

# Viewers accept this much junk before the header, and some producers pad the end with far more.
HEADER_WINDOW_BYTES = 1024
TRAILER_WINDOW_BYTES = 65_536
SCAN_SAMPLE_PAGES = 8


@dataclass(frozen=True, slots=True)
class Bookmark:
    level: int  # 1 is outermost
    title: str
    page: int


def open_pdf(path: Path) -> pymupdf.Document:
    """Open a PDF, and read all of it to check that it is not damaged."""
    return _open_file(path, check=True)


def reopen_pdf(path: Path) -> pymupdf.Document:
    """Open a PDF that `open_pdf` has accepted before."""
    return _open_file(path, check=False)


def _open_file(path: Path, check: bool) -> pymupdf.Document:
    pymupdf.TOOLS.mupdf_display_errors(False)
    pymupdf.TOOLS.mupdf_display_warnings(False)
    pymupdf.TOOLS.reset_mupdf_warnings()  # PyMuPDF would keep every warning for the life of the process
    try:
        with path.open("rb") as file:
            _check_size(file.seek(0, os.SEEK_END))
            content = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except OSError as error:
        raise BadManual(f"the file cannot be read: {error.strerror}") from error
    with content:
        return _open(content, path, check, depth=0)


def _check_size(size: int) -> None:
    if not size:
        raise BadManual("the file is empty")
    if size > MAX_FILE_BYTES:
        raise BadManual(f"the file is too large: {size:,} bytes, over the limit of {MAX_FILE_BYTES:,}")


def _open(content: bytes | mmap.mmap, path: Path | None, check: bool, depth: int) -> pymupdf.Document:
    """A PDF inside a portfolio has no path."""
    if not _has_header(content):
        raise BadManual("the file is not a PDF")
    has_end_marker = _has_end_marker(content)
    truncated = BadManual("the PDF is truncated: its end is missing")
    try:
        document = pymupdf.open(path, filetype="pdf") if path else pymupdf.open("pdf", content)
        locked = document.needs_pass
        pages = 0 if locked else document.page_count
    except MUPDF_ERRORS as error:
        raise (BadManual("the PDF is corrupt") if has_end_marker else truncated) from error
    with ExitStack() as on_failure:
        on_failure.callback(document.close)
        if not document.is_pdf:
            raise BadManual("the file is not a PDF")
        if document.is_repaired and not has_end_marker:
            # MuPDF would rebuild what is left, and the lost pages would come out blank.
            raise truncated
        if locked:
            raise BadManual("the PDF needs a password")
        if check:
            check_objects(document)
            check_zeros(content)
        _append_portfolio(document, check, depth)
        if not pages and not document.page_count:
            raise BadManual("the PDF has no pages")
        on_failure.pop_all()
    return document


def _has_header(content: bytes | mmap.mmap) -> bool:
    return b"%PDF-" in content[:HEADER_WINDOW_BYTES]


def _has_end_marker(content: bytes | mmap.mmap) -> bool:
    # A linearised file has an early end marker too, which has objects after it.
    _, marker, rest = content[-TRAILER_WINDOW_BYTES:].rpartition(b"%%EOF")
    return bool(marker) and b" obj" not in rest


def _append_portfolio(document: pymupdf.Document, check: bool, depth: int) -> None:
    """The pages are added only in memory, and in the same order each time."""
    outline: list[Bookmark] = []
    size = 0
    try:
        for name, content in attached_files(document):
            if not _has_header(content) and not name.lower().endswith(".pdf"):
                continue
            if depth >= MAX_PORTFOLIO_DEPTH:
                raise BadManual(f"portfolios are nested more than {MAX_PORTFOLIO_DEPTH} deep")
            size += len(content)
            try:
                _check_size(size)
                member = _open(content, None, check, depth + 1)
            except BadManual as error:
                raise BadManual(f"in the portfolio's file {name!r}: {error}") from error
            with member:
                outline += [replace(mark, page=mark.page + len(document)) for mark in read_outline(member)]
                append_pages(document, member)
    except MUPDF_ERRORS as error:
        raise BadManual("the PDF is damaged: a file in its portfolio is unreadable") from error
    if outline:
        _write_outline(document, read_outline(document) + outline)


def _write_outline(document: pymupdf.Document, outline: list[Bookmark]) -> None:
    entries, level = [], 0
    for mark in outline:
        level = min(mark.level, level + 1)  # PyMuPDF refuses a skipped level
        entries.append([level, mark.title, mark.page])
    document.set_toc(entries)


def read_outline(document: pymupdf.Document) -> list[Bookmark]:
    try:
        entries = document.get_toc()
    except (*MUPDF_ERRORS, RecursionError):
        return []  # bookmarks only refine heading levels, so broken ones cost nothing more
    return [Bookmark(level, title, page) for level, title, page in entries if page >= 1 and title.strip()]


def seems_scanned(document: pymupdf.Document) -> bool:
    """Whether most pages have no font. This quick guess serves only to share out the work."""
    sample = range(0, document.page_count, document.page_count // SCAN_SAMPLE_PAGES + 1)
    try:
        return 2 * sum(not document.get_page_fonts(index) for index in sample) > len(sample)
    except MUPDF_ERRORS:
        return False  # reading the page will name the fault


@contextmanager
def opened_page(document: pymupdf.Document, number: int) -> Iterator[pymupdf.Page]:
    """The page, with MuPDF's failures on it turned into an error that names it."""
    if not 1 <= number <= document.page_count:
        raise BadManual(f"there is no page {number}: the manual has {document.page_count}")
    try:
        page = document.load_page(number - 1)
        if has_fields(page):
            del page  # MuPDF would hand out this stale page again
            flatten_fields(document)
            page = document.load_page(number - 1)
    except MUPDF_ERRORS as error:
        raise BadManual(f"page {number} is corrupt") from error
    try:
        yield page
    except pymupdf.mupdf.FzErrorBase as error:
        raise BadManual(f"page {number} is corrupt") from error


def display_list_of(page: pymupdf.Page) -> pymupdf.DisplayList:
    """The page as a viewer shows it: rotated and cropped, without comments or hidden layers."""
    display_list: pymupdf.DisplayList = page.get_displaylist(annots=0)
    return display_list

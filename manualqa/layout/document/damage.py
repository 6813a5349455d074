"""Finds damage in a PDF that opens. MuPDF skips what it cannot read, which leaves pages blank or partial."""

import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import pymupdf
from pymupdf import mupdf

from manualqa.layout.document.streams import ZEROED_BLOCK, is_intact
from manualqa.schemas.errors import BadManual

MUPDF_ERRORS = (RuntimeError, ValueError, mupdf.FzErrorBase)
MAX_STRAY_TOKENS = 1

# Nothing under these keys changes a page's text or picture.
_UNUSED_KEYS = {"AA", "Annots", "EmbeddedFiles", "JavaScript", "Metadata", "Parent", "PieceInfo", "Private"}
_UNUSED_KEYS |= {"SE", "StructTreeRoot", "Threads", "Thumb"}
# A reference to an object that was never written is legal, and means null. Only these cannot be null.
_REQUIRED_KEYS = {"Contents", "Kids"}
_KINDS = {"Contents": "content", "Font": "font", "FontFile": "font", "FontFile2": "font", "FontFile3": "font"}
_KINDS |= {"ToUnicode": "font", "Kids": "page tree", "Outlines": "outline"}
_SUBTYPE_KINDS = {"/Subtype/Image": "image", "/Subtype/Form": "content", "/Type/Font": "font"}
_REFERENCE = re.compile(r"(\d+) \d+ R\b")
_NAME = re.compile(r"/(\w+)")
_FILTER = re.compile(r"/Filter(\[[^\]]*\]|/\w+| \d+ \d+ R)")
_STRING = re.compile(r"\((?:[^()\\]|\\.)*\)")
_NOT_ZERO = re.compile(rb"[^\0]")
_AFTER_PADDING = re.compile(rb"\s*(?:\d+ \d+ obj|xref|%|$)")
_CONTEXT_BYTES = 32
# An unknown command, which is harmless, gets another warning.
_NOISE_WARNING = "syntax error in content stream"
_GAVE_UP_WARNING = "ignoring rest of page"


class _Reference(NamedTuple):
    number: int
    key: str  # under which it was found
    kind: str


def check_objects(document: pymupdf.Document) -> None:
    """Raise `BadManual` unless every object that the pages need is there and whole."""
    pages = [_page_object(document, index) for index in range(document.page_count)]
    walk = _Walk(document, seen=set(pages))
    for index, number in enumerate(pages):
        if cause := walk.first_fault(_Reference(number, "Kids", "page object")):
            raise BadManual(f"the PDF is damaged: {cause} on page {index + 1}")
    if cause := walk.first_fault(_Reference(document.pdf_catalog(), "Root", "object")):
        raise BadManual(f"the PDF is damaged: {cause}")


def check_zeros(content: bytes | mmap.mmap) -> None:
    """Raise `BadManual` for zeros in the middle of an object. MuPDF would read them as spaces."""
    end, in_stream = 0, False
    while (start := content.find(ZEROED_BLOCK, end)) >= 0:
        if (keyword := content.rfind(b"stream", end, start)) >= 0:
            in_stream = content[keyword - len(b"end") : keyword] != b"end"
        following = _NOT_ZERO.search(content, start)
        end = following.start() if following else len(content)
        before = content[max(0, start - _CONTEXT_BYTES) : start].rstrip()
        is_padding = before.endswith(b"%%EOF") or (
            before.endswith(b"endobj") and _AFTER_PADDING.match(content, end)
        )
        if start and not in_stream and not is_padding:
            raise BadManual(f"the PDF is damaged: {end - start:,} bytes are zeroed, from byte {start:,}")


@contextmanager
def checked_syntax(number: int) -> Iterator[None]:
    """Raise `BadManual` if MuPDF meets noise among a page's drawing commands while the block runs."""
    pymupdf.TOOLS.reset_mupdf_warnings()
    yield
    warnings = pymupdf.TOOLS.mupdf_warnings()
    if warnings.count(_NOISE_WARNING) > MAX_STRAY_TOKENS or _GAVE_UP_WARNING in warnings:
        raise BadManual(f"the PDF is damaged: broken content on page {number}")


def _page_object(document: pymupdf.Document, index: int) -> int:
    try:
        number: int = document.page_xref(index)
    except MUPDF_ERRORS as error:
        raise BadManual(f"the PDF is damaged: page {index + 1} is missing") from error
    return number


class _Walk:
    """Follows references, and looks at each object once."""

    def __init__(self, document: pymupdf.Document, seen: set[int]) -> None:
        self._document, self._seen = document, seen
        self._pdf = mupdf.pdf_document_from_fz_document(document.this).m_internal

    def first_fault(self, start: _Reference) -> str | None:
        waiting = [start]
        while waiting:
            reference = waiting.pop()
            kind = reference.kind
            try:
                source = self._source(reference.number)
                if source == "null":
                    if reference.key in _REQUIRED_KEYS or self._document.is_repaired:
                        return f"missing {kind}"
                    continue
                kind = next((named for mark, named in _SUBTYPE_KINDS.items() if mark in source), kind)
                if "/Length" in source and not self._has_intact_stream(reference.number, source, kind):
                    return f"broken {kind}"
                if packed_in := self._object_stream(reference.number):
                    waiting.append(_Reference(packed_in, "", "object stream"))
            except MUPDF_ERRORS:
                return f"unreadable {kind}"
            waiting += self._references(source, reference.key)
        return None

    def _source(self, number: int) -> str:
        if not 0 < number < mupdf.ll_pdf_xref_len(self._pdf) or not mupdf.ll_pdf_object_exists(
            self._pdf, number
        ):
            return "null"
        source: str = self._document.xref_object(number, compressed=True, ascii=True)
        return _STRING.sub("()", source) if "(" in source else source

    def _object_stream(self, number: int) -> int | None:
        """The stream that holds this object, the first time that one of its objects is met."""
        entry = mupdf.ll_pdf_get_xref_entry_no_null(self._pdf, number)
        if entry.type != "o" or entry.ofs in self._seen:
            return None
        self._seen.add(entry.ofs)
        return int(entry.ofs)

    def _has_intact_stream(self, number: int, source: str, kind: str) -> bool:
        data = self._document.xref_stream_raw(number)
        if data is None:
            return kind not in ("content", "image")
        filters = found[1] if (found := _FILTER.search(source)) else ""
        filters = _REFERENCE.sub(lambda match: self._source(int(match[1])), filters)
        return is_intact(data, _NAME.findall(filters), kind)

    def _references(self, source: str, outer_key: str) -> list[_Reference]:
        found = []
        for match in _REFERENCE.finditer(source):
            number = int(match[1])
            if number in self._seen:
                continue
            name = _NAME.match(source, max(0, source.rfind("/", 0, match.start())))
            key = name[1] if name else outer_key
            if key not in _UNUSED_KEYS:
                self._seen.add(number)
                found.append(_Reference(number, key, _KINDS.get(key, "object")))
        return found

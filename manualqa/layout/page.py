"""One page read on its own."""

from dataclasses import dataclass

import pymupdf

from manualqa.schemas.regions import Box


@dataclass(frozen=True, slots=True)
class PageDraft:
    number: int
    blocks: tuple[tuple[Box, str], ...]


def read_page(document: pymupdf.Document, number: int) -> PageDraft:
    blocks = document[number - 1].get_text("blocks")
    return PageDraft(number, tuple((b[:4], " ".join(b[4].split())) for b in blocks if b[4].strip()))

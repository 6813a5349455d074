"""Cutting a manual's regions into passages."""

import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from manualqa.models.ura.tokens import Part
from manualqa.schemas.models import UraConfig
from manualqa.schemas.passages import Passage
from manualqa.schemas.regions import Label, Region, Role
from manualqa.text.words import sentences, terms

# Raise it when the same regions would give other passages, terms or cover words.
PASSAGE_VERSION = 1
# Raise it only when a question's terms would no longer match stored ones. Older stores then need a migration.
TERMS_VERSION = 1
MAX_PASSAGE_CHARACTERS = 500
HEADING_LEVELS = 3
MAX_TITLE_CHARACTERS = 100

# They cost tokens and say nothing.
_SECTION_NUMBER = re.compile(r"^\d{1,2}(?:[.-]\d{1,2})+\.?\s+|^\d{1,2}\.\s+")
_ORNAMENT = re.compile(r"\(\s*\[icon\]\s*\)|\[icon\]|^[•●■▪] ")


def cut_passages(regions: Mapping[int, Region], model: UraConfig) -> list[Passage]:
    """A passage stays within one page and one section, and a table row stands alone."""
    passages = []
    readable = [
        (number, region)
        for number, region in regions.items()
        if (region.text or model.vision) and region.role != Role.CONTENTS
    ]
    if model.whole_pages:
        for page, on_page in groupby(readable, key=lambda item: item[1].page):
            numbers, texts = zip(*((number, region.text) for number, region in on_page), strict=True)
            passages.append(Passage(page, "", numbers, texts))
        return passages
    for (page, _), group in groupby(readable, key=lambda item: (item[1].page, item[1].section)):
        members = dict(group)
        body = {number: r for number, r in members.items() if r.role not in (Role.HEADING, Role.HEADER_ROW)}
        heading = heading_of(next(iter(members.values())).headings)
        # A heading with nothing under it may be all that a picture page says.
        for run in _runs(body or members):
            numbers, texts = zip(*run, strict=True)
            passages.append(Passage(page, heading, numbers, texts))
    return passages


def parts_of(passage: Passage, regions: Mapping[int, Region]) -> list[Part]:
    """The model's input: the heading, then each region."""
    body = (
        Part(without_ornaments(text), regions[number].label, regions[number].look)
        for number, text in zip(passage.regions, passage.texts, strict=True)
    )
    return [Part(passage.heading, Label.TITLE), *body]


def without_ornaments(text: str) -> str:
    return _ORNAMENT.sub("", text)


def terms_of(parts: Sequence[Part]) -> list[str]:
    return terms(" ".join(part.text for part in parts))


def heading_of(path: Sequence[str]) -> str:
    titles = (_SECTION_NUMBER.sub("", title)[:MAX_TITLE_CHARACTERS] for title in path[-HEADING_LEVELS:])
    return " > ".join(titles)


def _runs(regions: Mapping[int, Region]) -> Iterator[list[tuple[int, str]]]:
    run: list[tuple[int, str]] = []
    size, after_row = 0, False
    for number, region in regions.items():
        is_row = region.role == Role.ROW
        for piece in pieces_of(region.text):
            if run and (is_row or after_row or size + len(piece) > MAX_PASSAGE_CHARACTERS):
                yield run
                run, size = [], 0
            run.append((number, piece))
            size, after_row = size + len(piece), is_row
    if run:
        yield run


def pieces_of(text: str) -> list[str]:
    if len(text) <= MAX_PASSAGE_CHARACTERS:
        return [text]
    pieces: list[str] = []
    for sentence in sentences(text):
        for line in textwrap.wrap(sentence, MAX_PASSAGE_CHARACTERS, break_on_hyphens=False):
            if pieces and len(pieces[-1]) + len(line) < MAX_PASSAGE_CHARACTERS:
                pieces[-1] += f" {line}"
            else:
                pieces.append(line)
    return pieces

"""Small manuals written as lines, each opened by its role: "heading: Cleaning the filter"."""

from dataclasses import replace
from zlib import crc32

import numpy as np

from manualqa.question_writing.proposal import propose
from manualqa.schemas.faq import Draft, FaqSettings
from manualqa.schemas.regions import Label, Region, Role
from manualqa.text.words import terms

LABELS = {Role.HEADING: Label.TITLE, Role.ROW: Label.TABLE, Role.FIGURE: Label.ILLUSTRATION}
LISTED = Role.STEP, Role.ITEM, Role.ROW, Role.LEGEND


def manual(*lines: str) -> dict[int, Region]:
    """A heading is its whole path, joined by " > ". A figure illustrates the rest of its section."""
    regions: dict[int, Region] = {}
    region = Region(1, Label.TEXT, Role.PARAGRAPH, (0, 0, 1, 1), "", (), 0, 0)
    for number, line in enumerate(lines):
        name, _, text = line.partition(": ")
        role = Role(name)
        if role == Role.HEADING:
            path = tuple(text.split(" > "))
            region, text = replace(region, headings=path, section=number, figures=()), path[-1]
        if region.role == Role.FIGURE and role != Role.HEADING:
            region = replace(region, figures=(number - 1,))
        region = regions[number] = replace(
            region,
            label=LABELS.get(role, Label.TEXT),
            role=role,
            bbox=(0, 20 * number, 200, 20 * number + 15),
            text=text,
            unit=region.unit if role == region.role and role in LISTED else number,
        )
    return regions


def drafts(*lines: str, without: tuple[str, ...] = ()) -> dict[str, Draft]:
    return {draft.question: draft for draft in propose(manual(*lines), FaqSettings(without))}


def bag_of_words(texts):
    """An embedding whose cosines a test can work out: the overlap of two texts' terms."""
    vectors = np.zeros((len(texts), 4096), np.float32)
    for vector, text in zip(vectors, texts, strict=True):
        vector[[crc32(term.encode()) % len(vector) for term in terms(text)]] = 1
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

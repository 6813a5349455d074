"""What kind of answer a question asks for, and what kinds a passage offers. The cues are English."""

import re
from collections.abc import Sequence
from enum import Flag, auto

from manualqa.schemas.regions import Region, Role
from manualqa.text.languages import ENGLISH


class Intent(Flag):
    NONE = 0
    PROCEDURE = auto()
    # Where something is: best a picture, and better still one that names its parts.
    PICTURE = auto()
    NAMED_PARTS = auto()
    LOCATION = PICTURE | NAMED_PARTS
    QUANTITY = auto()
    TROUBLE = auto()


_ASKS = {
    Intent.PROCEDURE: "reading.asks_procedure",
    Intent.LOCATION: "reading.asks_location",
    Intent.QUANTITY: "reading.asks_quantity",
    Intent.TROUBLE: "reading.asks_trouble",
}
_ASK_PATTERNS = {
    intent: re.compile(rf"\b{ENGLISH.cue(key)}\b", re.IGNORECASE) for intent, key in _ASKS.items()
}
_STEP_NUMBER = re.compile(r"^\W*\d+[.)]?\s")
_AMOUNT = re.compile(r"\d\s*[^\W\d]|\d\s*[°%\"”]|\d:\d")
_TROUBLE = ENGLISH.regex("reading.offers_trouble")
_OPENING_CHARACTERS = 30


def asked_for(question: str) -> Intent:
    intent = Intent.NONE
    for kind, pattern in _ASK_PATTERNS.items():
        if pattern.search(question):
            intent |= kind
    return intent


def offered_by(regions: Sequence[Region]) -> Intent:
    offered = Intent.NONE
    if any(region.role == Role.STEP for region in regions):
        offered |= Intent.PROCEDURE
    if any(region.figures for region in regions):
        offered |= Intent.PICTURE
    if any(region.role in (Role.FIGURE, Role.LEGEND) for region in regions):
        offered |= Intent.LOCATION
    if any(_AMOUNT.search(_STEP_NUMBER.sub("", region.text)) for region in regions):
        offered |= Intent.QUANTITY
    # A row opens with its first column's header.
    if _TROUBLE.search(" ".join((*regions[0].headings, regions[0].text[:_OPENING_CHARACTERS]))):
        offered |= Intent.TROUBLE
    return offered

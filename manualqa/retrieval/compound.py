"""Splitting a question in two parts, so that each is looked up."""

import re

from manualqa.text.languages import ENGLISH
from manualqa.text.words import terms

MAX_PARTS = 3

_OPENER = ENGLISH.cue("reading.question_opener") + r"\b"
_FILLER = ENGLISH.cue("reading.question_filler")
_JOINER = ENGLISH.cue("reading.question_joiner")
_JOINT = re.compile(rf"\?\s+(?:{_FILLER},?\s+)?(?=\S)|[,;]?\s+{_JOINER},?\s+(?={_OPENER})", re.IGNORECASE)
_ASKS = re.compile(rf"\b{_OPENER}", re.IGNORECASE)
_REFERS_BACK = re.compile(rf"\b{ENGLISH.cue('reading.refers_back')}\b", re.IGNORECASE)


def split_question(question: str) -> list[str]:
    """A later part that leans on an earlier one is looked up together with it."""
    pieces = _JOINT.split(question)
    if not 1 < len(pieces) <= MAX_PARTS or not all(_ASKS.search(piece) and terms(piece) for piece in pieces):
        return [question]
    parts = [f"{pieces[0]}?"]
    for piece in pieces[1:]:
        leans = _REFERS_BACK.search(piece) or len(terms(piece)) < 2
        parts.append(f"{parts[-1]} {piece}" if leans else piece)
    return parts

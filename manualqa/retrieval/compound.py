"""Splitting a question in two parts, so that each is looked up."""

import re

from manualqa.text.words import terms

MAX_PARTS = 3

_OPENER = (
    r"(?:what|how|where|when|why|which|who|explain|(?:can|could|do|should|will|may|must) (?:i|we|you)"
    r"|(?:is|are|does|can|will) (?:it|there|they|the|my|this))\b"
)
_JOINT = re.compile(
    rf"\?\s+(?:(?:and|also),?\s+)?(?=\S)|[,;]?\s+and(?: also)?,?\s+(?={_OPENER})", re.IGNORECASE
)
_ASKS = re.compile(rf"\b{_OPENER}", re.IGNORECASE)
_REFERS_BACK = re.compile(r"\b(?:it|its|they|them|this|that|these|those|one|so)\b", re.IGNORECASE)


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

"""Answer and gold records with defaults, so that a test spells out only what it is about."""

from manualqa.schemas.questions import Gold, GoldRegion, Question
from manualqa.schemas.regions import Label


def region(bbox=(0, 0, 10, 10), **fields):
    defaults = {"manual": "dw", "page": 1, "label": "text", "text": "", "score": 0.5, "image": None}
    return defaults | {"bbox": list(bbox)} | fields


def answer(identifier, pages=(), manual="dw", **fields):
    return {
        "id": identifier,
        "question": "Why?",
        "status": "answered",
        "text": "Because.",
        "text_source": "quotation",
        "confidence": 0.5,
        "pages": [{"manual": manual, "page": page, "score": 0.5} for page in pages],
        "regions": [],
        "product": None,
        "stale": False,
        "error": None,
        "review": "unreviewed",
        "extra": {},
    } | fields


def gold(identifier, pages=(1,), manual="dw", text=None, boxes=(), facts=(), **columns):
    """`boxes` are (label, bbox) pairs on page 1."""
    regions = tuple(GoldRegion(1, Label(label), bbox) for label, bbox in boxes)
    question = Question(identifier, "Why?", manual, {})
    return Gold(question, manual, text, tuple(pages), regions, tuple(facts), columns)

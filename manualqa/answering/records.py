"""Joining a finding to the row that asked for it."""

from manualqa.schemas.answers import Answer, Finding, SearchResult
from manualqa.schemas.questions import Question
from manualqa.schemas.snapshots import Snapshot

_NOTHING: Finding = {
    "status": "error",
    "text": None,
    "text_source": None,
    "confidence": 0.0,
    "pages": [],
    "regions": [],
}


def answer_record(question: Question, outcome: Finding | str, snapshot: Snapshot) -> Answer:
    """A string in place of a finding is the reason why there is none."""
    finding, error = (_NOTHING, outcome) if isinstance(outcome, str) else (outcome, None)
    cited = [region["manual"] for region in finding["regions"]] + [p["manual"] for p in finding["pages"][:1]]
    return {
        "id": question.id,
        "question": question.text,
        **finding,
        "stale": any(snapshot.manuals[name].error for name in cited),
        "error": error,
        "extra": question.extra,
    }


def search_record(question: Question, outcome: Finding | str, _: Snapshot) -> SearchResult:
    found, error = (_NOTHING, outcome) if isinstance(outcome, str) else (outcome, None)
    return {
        "id": question.id,
        "question": question.text,
        "pages": found["pages"],
        "regions": found["regions"],
        "error": error,
        "extra": question.extra,
    }

"""Joining a finding to the row that asked for it."""

from manualqa.schemas.answers import Answer, Finding, PrintedFinding, SearchResult
from manualqa.schemas.questions import Question
from manualqa.schemas.snapshots import Snapshot
from manualqa.text.detection import question_language, sure_language
from manualqa.text.messages import clean_message

_NOTHING: PrintedFinding = {
    "status": "error",
    "text": None,
    "text_source": None,
    "confidence": 0.0,
    "pages": [],
    "regions": [],
    "quoted": [],
    "markdown": None,
    "evidence": None,
    "reason": None,
    "candidate": None,
    "partial": False,
}


def answer_record(
    question: Question, finding: PrintedFinding | None, snapshot: Snapshot, error: str | None = None
) -> Answer:
    """With both a finding and an error, the finding is the last good one."""
    # A last good finding from an earlier release may lack the newer fields.
    found = _NOTHING | finding if finding else _NOTHING
    manual = _quoted_manual(found)
    return {
        "id": question.id,
        "question": question.text,
        "status": found["status"],
        "text": found["text"],
        "text_source": found["text_source"],
        "markdown": found["markdown"],
        "evidence": found["evidence"],
        "confidence": found["confidence"],
        "pages": found["pages"],
        "regions": found["regions"],
        "product": snapshot.catalog[manual].product if manual else None,
        "language": _language(found["text"] or "", snapshot, manual) if manual else None,
        "question_language": sure_language(clean_message(question.text)) or None,
        "reason": found["reason"],
        "candidate": found["candidate"],
        "partial": found["partial"],
        "reader": found.get("reader", "default"),
        "stale": _is_stale(finding, snapshot, error),
        "error": error,
        "review": "unreviewed",
        "extra": question.extra,
    }


def search_record(
    question: Question, finding: Finding | None, snapshot: Snapshot, error: str | None
) -> SearchResult:
    return {
        "id": question.id,
        "question": question.text,
        "pages": (finding or _NOTHING)["pages"],
        "regions": (finding or _NOTHING)["regions"],
        "stale": _is_stale(finding, snapshot, error),
        "error": error,
        "extra": question.extra,
    }


def cited_manuals(finding: Finding | Answer) -> list[str]:
    hits = finding["regions"] + finding["pages"][:1]
    return sorted({hit["manual"] for hit in hits})


def _quoted_manual(finding: Finding) -> str | None:
    if finding["status"] != "answered":
        return None
    return finding["regions"][0]["manual"] if finding["regions"] else finding["pages"][0]["manual"]


def _language(text: str, snapshot: Snapshot, manual: str) -> str | None:
    """Of a manual with several, the one that is quoted. A store of release 0.2.0 has recorded none."""
    segment = snapshot.manuals[manual].segment
    return question_language(text, segment.languages if segment else ()) or sure_language(text) or None


def _is_stale(finding: Finding | None, snapshot: Snapshot, error: str | None) -> bool:
    if finding is None:
        return False
    return error is not None or any(snapshot.manuals[name].error for name in cited_manuals(finding))

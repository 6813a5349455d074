"""Answering each question as `answer` would, and checking that the answer comes back to its source."""

from collections.abc import Sequence

from manualqa.answering.findings import read, retrieve
from manualqa.answering.highlights import highlights
from manualqa.answering.profile import Profile
from manualqa.answering.quotation import quote, text_of
from manualqa.answering.selection import selection_of
from manualqa.question_writing import by_reader
from manualqa.retrieval.manual_index import PAGES_REPORTED, ManualIndex
from manualqa.retrieval.query import Request
from manualqa.schemas.answers import Finding
from manualqa.schemas.faq import Draft, Entry
from manualqa.schemas.regions import Role


def entries_of(drafts: Sequence[Draft], manual: str, profile: Profile, check: bool) -> list[Entry]:
    """An entry that passes has the reader's answer. Any other quotes its source, as a label for training."""
    index = profile.retriever.indexes[manual]
    if not check:
        return [_entry(draft, _source_of(draft, index, 0.0), draft.usefulness, None) for draft in drafts]
    retrieved = retrieve(profile, [Request(draft.question, (manual,)) for draft in drafts])
    findings = read(profile, retrieved, profile.calibration.threshold)
    entries = []
    for draft, finding in zip(drafts, findings, strict=True):
        passes, confidence = returns_to_source(draft, finding, index), finding["confidence"]
        if draft.rule == by_reader.RULE:
            # An instruct model named the source itself, and asks in words that retrieval is least sure of.
            entries.append(_entry(draft, _source_of(draft, index, confidence), draft.usefulness, None))
        else:
            kept = finding if passes else _source_of(draft, index, confidence)
            entries.append(_entry(draft, kept, round(draft.usefulness * confidence, 3), passes))
    return entries


def returns_to_source(draft: Draft, finding: Finding, index: ManualIndex) -> bool:
    """The answer quotes all of the source's steps, or some of a source that has none."""
    if finding["status"] != "answered" or finding["partial"]:
        return False
    quoted = {line["region"] for line in finding["quoted"]}
    if steps := {number for number in draft.sources if index.regions[number].role == Role.STEP}:
        return steps <= quoted
    return not quoted.isdisjoint(draft.sources)


def _entry(draft: Draft, finding: Finding, usefulness: float, round_trip: bool | None) -> Entry:
    return {
        "question": draft.question,
        "rule": draft.rule,
        "kind": draft.kind,
        "usefulness": usefulness,
        "round_trip": round_trip,
        "finding": finding,
    }


def _source_of(draft: Draft, index: ManualIndex, confidence: float) -> Finding:
    selection = selection_of(draft.sources, draft.usefulness, index.regions)
    lines, regions = quote(selection, index, draft.question), highlights(selection, index)
    pages = list(dict.fromkeys(region["page"] for region in regions))[:PAGES_REPORTED]
    return {
        "status": "answered",
        "text": text_of(lines),
        "text_source": "quotation",
        "confidence": confidence,
        "pages": [{"manual": index.name, "page": page, "score": draft.usefulness} for page in pages],
        "regions": regions,
        "quoted": lines,
        "reason": None,
        "candidate": None,
        "partial": False,
        "reader": "language_model" if draft.rule == by_reader.RULE else "default",
    }

"""From questions to findings, in two stages: retrieve, then read what is confident enough."""

from collections.abc import Sequence

from manualqa.answering.agreement import agreed, refused
from manualqa.answering.guarantees import reason_for_silence
from manualqa.answering.profile import Profile
from manualqa.answering.quotation import quote, text_of
from manualqa.answering.reader import Reading
from manualqa.answering.retrieved import Retrieved, RetrievedPart
from manualqa.models.presets import can_read
from manualqa.retrieval.hits import Ranking
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.retrieval.query import Request
from manualqa.schemas.answers import Finding, RejectedQuotation
from manualqa.text.detection import sure_language


def retrieve(profile: Profile, requests: Sequence[Request]) -> list[Retrieved]:
    retriever = profile.retriever
    routes = retriever.route(requests)
    found = []
    for route, by_manual in zip(routes, retriever.rank_by_manual(requests, routes), strict=True):
        if route.refusal:
            unasked = Retrieved([RetrievedPart(route.question, reason_for_silence(route.question))], [])
            found.append(refused(unasked, route.refusal))
        else:
            assessed = {name: _assessed(profile, name, rankings) for name, rankings in by_manual.items()}
            found.append(agreed(assessed, retriever.indexes, profile.calibration.threshold))
    return found


def _assessed(profile: Profile, manual: str, rankings: Sequence[Ranking]) -> Retrieved:
    indexes, model = profile.retriever.indexes, profile.model_for(manual)
    retrieved = Retrieved.from_rankings(rankings, indexes, model.calibration)
    asked_in = sure_language(" ".join(ranking.query.text for ranking in rankings))
    # Pages in the question's own language are still found by their words.
    reads_question = not asked_in or can_read(model, [asked_in]) or asked_in in indexes[manual].spoken
    is_readable = reads_question and can_read(model, indexes[manual].languages)
    return retrieved if is_readable else refused(retrieved, "unsupported_language")


def read(profile: Profile, retrieved: Sequence[Retrieved], threshold: float) -> list[Finding]:
    answered = [[part for part in one.parts if part.is_answered(threshold)] for one in retrieved]
    return [
        _answer(one, parts, readings) if any(r.text for r in readings) else _no_answer(one, profile)
        for one, parts, readings in zip(retrieved, answered, profile.reader.read(answered), strict=True)
    ]


def _answer(retrieved: Retrieved, answered: Sequence[RetrievedPart], readings: Sequence[Reading]) -> Finding:
    regions = {(r["manual"], r["page"], *r["bbox"]): r for reading in readings for r in reading.regions}
    return {
        "status": "answered",
        "text": "\n\n".join(dict.fromkeys(reading.text for reading in readings if reading.text)),
        "text_source": readings[0].source,
        "confidence": min(part.confidence for part in answered),
        "pages": retrieved.pages,
        "regions": list(regions.values()),
        "quoted": [line for reading in readings for line in reading.quoted],
        "reason": None,
        "candidate": None,
        "partial": len(answered) < len(retrieved.parts),
    }


def _no_answer(retrieved: Retrieved, profile: Profile) -> Finding:
    best = max(retrieved.parts, key=lambda part: part.confidence)
    return {
        "status": "no_answer",
        "text": None,
        "text_source": None,
        "confidence": best.confidence,
        "pages": retrieved.pages,
        "regions": [],
        "quoted": [],
        "reason": best.reason,
        "candidate": _rejected(best, profile.retriever.indexes),
        "partial": False,
    }


def _rejected(part: RetrievedPart, indexes: ManualIndexes) -> RejectedQuotation | None:
    if part.best is None or part.selection is None:
        return None
    index = indexes[part.best.manual]
    text = text_of(quote(part.selection, index, part.question))
    return {"text": text, "manual": index.name, "page": index.regions[part.selection.anchor].page}

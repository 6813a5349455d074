"""From questions to findings, in two stages: retrieve, then read what is confident enough."""

from collections.abc import Sequence

from manualqa.answering.profile import Profile
from manualqa.answering.reader import Reader, Reading
from manualqa.answering.retrieved import Retrieved, RetrievedPart
from manualqa.answering.rewriting import rewrite
from manualqa.models.roles import Writer
from manualqa.retrieval.query import Request
from manualqa.schemas.answers import Finding
from manualqa.text.languages import ENGLISH

[UNANSWERED_PART] = ENGLISH.entries("reading.unanswered_part")


def retrieve(profile: Profile, requests: Sequence[Request]) -> list[Retrieved]:
    return [
        Retrieved.from_rankings(rankings, profile.calibration)
        for rankings in profile.retriever.rank(requests)
    ]


def read(
    reader: Reader,
    questions: Sequence[str],
    retrieved: Sequence[Retrieved],
    threshold: float,
    writer: Writer | None = None,
) -> list[Finding]:
    confident = [[p for p in one.parts if p.candidates and p.confidence >= threshold] for one in retrieved]
    findings = list(map(_finding, retrieved, confident, reader.read(confident)))
    if writer:
        findings = rewrite(writer, questions, findings)
    return list(map(_with_unanswered_parts, findings, retrieved, confident))


def _finding(
    retrieved: Retrieved, confident: Sequence[RetrievedPart], readings: Sequence[Reading]
) -> Finding:
    text = "\n\n".join(dict.fromkeys(reading.text for reading in readings if reading.text))
    regions = {(r["manual"], r["page"], *r["bbox"]): r for reading in readings for r in reading.regions}
    highest = max(part.confidence for part in retrieved.parts)
    return {
        "status": "answered" if text else "no_answer",
        "text": text or None,
        "text_source": readings[0].source if text else None,
        "confidence": min((part.confidence for part in confident), default=highest),
        "pages": retrieved.pages,
        "regions": list(regions.values()) if text else [],
        "quoted": [line for reading in readings for line in reading.quoted] if text else [],
    }


def _with_unanswered_parts(
    finding: Finding, retrieved: Retrieved, confident: Sequence[RetrievedPart]
) -> Finding:
    if not finding["text"]:
        return finding
    asked = [part.question for part in retrieved.parts]
    answered = {part.question for part in confident}
    # A part that refers to the one before it was looked up with that one in front.
    notes = [
        UNANSWERED_PART.format(question.removeprefix(f"{before} ").strip())
        for before, question in zip(["", *asked], asked, strict=False)
        if question not in answered
    ]
    return {**finding, "text": "\n\n".join([finding["text"], *notes])}

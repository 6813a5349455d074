"""From questions to findings: rank, judge, then quote or generate."""

from collections.abc import Sequence
from itertools import chain

from manualqa.answering.confidence import confidence
from manualqa.answering.generation import read_pages
from manualqa.answering.highlights import highlights
from manualqa.answering.quotation import quote
from manualqa.answering.rewriting import Completer, rewrite, writer_of
from manualqa.answering.selection import select
from manualqa.retrieval.query import Request
from manualqa.retrieval.ranker import Ranker, Ranking, best_pages
from manualqa.schemas.answers import Finding, RegionHit
from manualqa.schemas.settings import AnswerSettings
from manualqa.text.languages import ENGLISH

# Raise it when the same store, question and settings would give another answer.
ANSWER_VERSION = 2
[UNANSWERED_PART] = ENGLISH.entries("reading.unanswered_part")


class Reader:
    def __init__(
        self, ranker: Ranker, settings: AnswerSettings, remote_writer: Completer | None = None
    ) -> None:
        self._remote_writer = remote_writer
        self._ranker, self._model, self._settings = ranker, ranker.model, settings
        self._threshold = settings.threshold(ranker.model.config)

    def answer(self, requests: Sequence[Request]) -> list[Finding]:
        findings, readable, gaps = [], [], []
        calibration = self._model.config.calibration
        for rankings in self._ranker.rank(requests):
            judged = [(round(confidence(ranking, calibration), 3), ranking) for ranking in rankings]
            sure = [(p, r) for p, r in judged if r.hits and p >= self._threshold]
            level = min(p for p, _ in sure) if sure else max(p for p, _ in judged)
            findings.append(_unanswered(level, rankings))
            readable.append([ranking for _, ranking in sure])
            gaps.append(_parts_left_out(rankings, readable[-1]))

        generates = self._model.config.writer == "decoder"
        beams = self._settings.beams
        readings = iter(read_pages(self._model, list(chain(*readable)), beams)) if generates else None
        for finding, rankings in zip(findings, readable, strict=True):
            parts = [next(readings) for _ in rankings] if readings else _quoted(rankings)
            if text := "\n\n".join(dict.fromkeys(text for text, _ in parts if text)):
                finding["status"], finding["text"] = "answered", text
                finding["text_source"] = "decoder" if generates else "quotation"
                shown = {(r["manual"], r["page"], *r["bbox"]): r for _, regions in parts for r in regions}
                finding["regions"] = list(shown.values())
        if self._settings.writer:
            writer = writer_of(self._settings.writer, self._model.requested, self._remote_writer)
            rewrite(writer, [request.question for request in requests], findings)
        for finding, parts_left_out in zip(findings, gaps, strict=True):
            if finding["text"]:
                finding["text"] = "\n\n".join([finding["text"], *map(UNANSWERED_PART.format, parts_left_out)])
        return findings


def _parts_left_out(rankings: Sequence[Ranking], answered: Sequence[Ranking]) -> list[str]:
    texts = [ranking.query.text for ranking in rankings]
    found = {ranking.query.text for ranking in answered}
    # A part that leans on the one before it was looked up with that in front.
    return [
        text.removeprefix(f"{before} ").strip()
        for before, text in zip(["", *texts], texts, strict=False)
        if text not in found
    ]


def _unanswered(level: float, rankings: Sequence[Ranking]) -> Finding:
    return {
        "status": "no_answer",
        "text": None,
        "text_source": None,
        "confidence": level,
        "pages": best_pages(rankings),
        "regions": [],
    }


def _quoted(rankings: Sequence[Ranking]) -> list[tuple[str, list[RegionHit]]]:
    parts, already = [], set[tuple[str, int]]()
    for ranking in rankings:
        selection = select(ranking)
        selection.quoted = [n for n in selection.quoted if (selection.index.name, n) not in already]
        already.update((selection.index.name, n) for n in selection.quoted)
        if selection.quoted:
            parts.append((quote(selection, ranking.query), highlights(selection, ranking.query.intent)))
    return parts

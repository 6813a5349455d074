"""Asking retrieval each question, and writing down the answer that its source gives."""

from collections.abc import Sequence

from manualqa.answering.highlights import highlights
from manualqa.answering.profile import Profile
from manualqa.answering.quotation import quote, text_of
from manualqa.answering.retrieved import assess
from manualqa.answering.selection import selection_of
from manualqa.question_writing import by_reader
from manualqa.question_writing.english.lexicon import word_set
from manualqa.retrieval.hits import Ranking
from manualqa.retrieval.manual_index import PAGES_REPORTED, ManualIndex
from manualqa.retrieval.query import Request, encode_queries
from manualqa.schemas.faq import Draft, Entry

HEADING_RULES = word_set("asked contents steps task named_steps overview table topic feature settings list")


def entries_of(drafts: Sequence[Draft], manual: str, profile: Profile, check: bool) -> list[Entry]:
    retriever = profile.retriever
    if check:
        rankings = [parts[0] for parts in retriever.rank([Request(d.question, (manual,)) for d in drafts])]
    else:
        rankings = [
            Ranking(query, []) for query in encode_queries(retriever.encoder, [d.question for d in drafts])
        ]
    index = retriever.indexes[manual]
    return [_entry(d, ranking, index, check, profile) for d, ranking in zip(drafts, rankings, strict=True)]


def returns_to_source(draft: Draft, ranking: Ranking, index: ManualIndex) -> bool:
    """The best passage holds a source. For a heading's question, anything under that heading will do."""
    if not ranking.hits:
        return False
    best = ranking.places()[0]
    source = index.regions[draft.sources[0]]
    return not set(best.passage.regions).isdisjoint(draft.sources) or (
        draft.rule in HEADING_RULES and best.section == source.section
    )


def _entry(draft: Draft, ranking: Ranking, index: ManualIndex, check: bool, profile: Profile) -> Entry:
    selection = selection_of(draft.sources, draft.usefulness, index.regions)
    lines = quote(selection, index, ranking.query.text)
    regions = highlights(selection, index)
    pages = list(dict.fromkeys(region["page"] for region in regions))[:PAGES_REPORTED]
    # A reader has named the source itself, and asks in words that retrieval is least sure of.
    check = check and draft.rule != by_reader.RULE
    return {
        "question": draft.question,
        "rule": draft.rule,
        "kind": draft.kind,
        "usefulness": draft.usefulness,
        "round_trip": returns_to_source(draft, ranking, index) if check else None,
        "finding": {
            "status": "answered",
            "text": text_of(lines),
            "text_source": "quotation",
            "confidence": assess(ranking, profile.retriever.indexes, profile.calibration).confidence,
            "pages": [{"manual": index.name, "page": page, "score": draft.usefulness} for page in pages],
            "regions": regions,
            "quoted": lines,
            "reason": None,
            "candidate": None,
            "partial": False,
        },
    }

"""Ranking a manual's questions by usefulness, and merging those that ask the same."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from manualqa.question_writing.context import Embed, with_context
from manualqa.schemas.faq import Draft, FaqSettings
from manualqa.schemas.regions import Region
from manualqa.text.words import terms

# The check costs far more than the rules, so only so many go on to it. A dense page counts as several.
QUESTIONS_PER_PAGE = 5
WORDS_PER_PAGE = 250
USUAL_WORDS = 10
COST_PER_EXTRA_WORD = 0.015
# Each further question about one section, and about one region, is worth this much less.
COST_PER_SECTION_REPEAT = 0.02
COST_PER_SOURCE_REPEAT = 0.15
# Cosines. Questions with different answers must be all but identical: "front" and "rear" differ little.
SAME_WITH_ONE_ANSWER = 0.8
SAME_ANYWHERE = 0.97


def shortlist(
    drafts: Sequence[Draft], regions: Mapping[int, Region], pages: int, settings: FaqSettings, embed: Embed
) -> list[Draft]:
    if settings.runs("context"):
        drafts = with_context(drafts, regions, settings.glossary, embed)
    drafts = ranked(drafts, regions)
    if settings.runs("merging"):
        drafts = merged(drafts, embed)
    words = sum(len(region.text.split()) for region in regions.values())
    return drafts[: QUESTIONS_PER_PAGE * max(pages, words // WORDS_PER_PAGE)]


def ranked(drafts: Sequence[Draft], regions: Mapping[int, Region]) -> list[Draft]:
    """Best first: likely to be asked, short, and about something that no better question covers."""

    def alone(draft: Draft) -> float:
        return draft.usefulness - COST_PER_EXTRA_WORD * max(0, len(draft.question.split()) - USUAL_WORDS)

    sections: Counter[int] = Counter()
    sources: Counter[int] = Counter()
    scored = []
    for draft in sorted(drafts, key=alone, reverse=True):
        first = draft.sources[0]
        cost = (
            COST_PER_SECTION_REPEAT * sections[regions[first].section]
            + COST_PER_SOURCE_REPEAT * sources[first]
        )
        scored.append(replace(draft, usefulness=round(alone(draft) - cost, 3)))
        sections[regions[first].section] += 1
        sources.update(draft.sources)
    return sorted(scored, key=lambda draft: -draft.usefulness)


def merged(drafts: Sequence[Draft], embed: Embed) -> list[Draft]:
    """Of near-duplicates, the first stays."""
    if not drafts:
        return []
    vectors = embed([draft.question for draft in drafts])
    kept: dict[int, Draft] = {}
    for place, draft in enumerate(drafts):
        cosines = vectors[:place] @ vectors[place]
        near = (i for i in (cosines >= SAME_WITH_ONE_ANSWER).nonzero()[0].tolist() if i in kept)
        if not any(_asks_the_same(draft, kept[i], cosines[i]) for i in near):
            kept[place] = draft
    return list(kept.values())


def _asks_the_same(a: Draft, b: Draft, cosine: float) -> bool:
    if not set(a.sources).isdisjoint(b.sources):
        return True
    differing = set(terms(a.question)) ^ set(terms(b.question))
    return cosine >= SAME_ANYWHERE and all(term.isalpha() and len(term) > 1 for term in differing)

"""Every question that the rules can write for one manual."""

from collections.abc import Mapping
from dataclasses import replace

from manualqa.question_writing.filters.screening import is_legible, is_vague, is_well_formed
from manualqa.question_writing.filters.topics import is_small_print, topical_terms
from manualqa.question_writing.rules.headings import heading_questions, lead_in_questions
from manualqa.question_writing.rules.labels import label_questions
from manualqa.question_writing.rules.overviews import overview_questions
from manualqa.question_writing.rules.prose import prose_questions
from manualqa.question_writing.rules.rows import row_questions
from manualqa.question_writing.sections import english_sections
from manualqa.schemas.faq import Draft, FaqSettings
from manualqa.schemas.regions import Region
from manualqa.text.words import terms

# These ask about the product, or a heading, as a whole, and in words of their own.
_ABOUT_PRODUCT = ("activity", "contents", "overview", "table")


def propose(regions: Mapping[int, Region], settings: FaqSettings) -> list[Draft]:
    sections = english_sections(regions)
    if settings.runs("topics"):
        sections = [section for section in sections if not is_small_print(section)]
    drafts: list[Draft] = []
    if settings.runs("structure"):
        rules = heading_questions, lead_in_questions, overview_questions, row_questions, label_questions
        drafts += [draft for section in sections for rule in rules for draft in rule(section)]
    if settings.runs("roles"):
        drafts += prose_questions(sections, settings)
    if settings.runs("topics"):
        topical = topical_terms(sections)
        drafts = [d for d in drafts if d.rule in _ABOUT_PRODUCT or not topical.isdisjoint(terms(d.question))]
    return [
        replace(
            draft, is_vague=draft.is_vague or (draft.rule not in _ABOUT_PRODUCT and is_vague(draft.question))
        )
        for draft in drafts
        if is_well_formed(draft.question) and is_legible(" ".join(regions[n].text for n in draft.sources))
    ]

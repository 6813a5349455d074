"""Questions from running text: choose sentences, resolve their pronouns, label roles, apply the rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from manualqa.question_writing.english.coreference import PRONOUN, resolved, with_topic
from manualqa.question_writing.english.parser import parse, with_articles, with_subject
from manualqa.question_writing.english.phrasing import unmarked
from manualqa.question_writing.english.roles import frame_of
from manualqa.question_writing.filters.screening import leans_on_heading
from manualqa.question_writing.rules.sentences import ask
from manualqa.question_writing.rules.textrank import central
from manualqa.question_writing.sections import Section
from manualqa.schemas.faq import Draft, FaqSettings, Kind
from manualqa.schemas.regions import Role
from manualqa.text.words import sentences

SENTENCE_WORDS = range(5, 45)
# Longer "paragraphs" are tables or lists that were not recognised.
MAX_PARAGRAPH_SENTENCES = 40

# A step makes sense only inside its procedure, which gets one question as a whole.
_PROSE = (Role.PARAGRAPH, Role.ITEM, Role.NOTE, Role.WARNING)
_ASIDE = re.compile(r" \([^()]*\)")
_EVENT_RULES = ("consequence", "time", "signal", "cause")


class Sentence(NamedTuple):
    text: str
    previous: str
    section: Section
    sources: tuple[int, ...]


def prose_questions(sections: Sequence[Section], settings: FaqSettings) -> Iterator[Draft]:
    chosen = [sentence for section in sections for sentence in _sentences(section, settings)]
    parses = parse(sentence.text for sentence in chosen)
    if settings.runs("coreference"):
        places = [i for i, sentence in enumerate(chosen) if PRONOUN.search(sentence.text)]
        earlier = parse(chosen[i].previous for i in places)
        texts = [resolved(parses[i], before) for i, before in zip(places, earlier, strict=True)]
        for i, again in zip(places, parse(texts), strict=True):
            parses[i] = again
    repaired = {i: text for i, doc in enumerate(parses) if (text := with_articles(doc)) != doc.text}
    for i, again in zip(repaired, parse(repaired.values()), strict=True):
        parses[i] = again
    for sentence, doc in zip(chosen, parses, strict=True):
        frame = frame_of(doc)
        if frame and (asked := ask(frame, sentence.section.phrasing)):
            question, rule = asked
            kind: Kind = "procedure" if rule.name in ("wish", "purpose", "manner") else "fact"
            draft = sentence.section.draft(question, rule.name, kind, sentence.sources, rule.usefulness)
            # "Press OK to save the list" is written for someone in the middle of a task.
            is_step = rule.name == "purpose" and frame.roles["purpose"].start > 0
            yield replace(
                draft, is_vague=leans_on_heading(draft, is_event=rule.name in _EVENT_RULES or is_step)
            )


def _sentences(section: Section, settings: FaqSettings) -> Iterator[Sentence]:
    topic = section.topic if settings.runs("coreference") else None
    for numbers, text in section.paragraphs(_PROSE):
        found = sentences(_ASIDE.sub("", unmarked(text)))[:MAX_PARAGRAPH_SENTENCES]
        for i in central(found) if settings.runs("textrank") else range(len(found)):
            sentence = re.sub(r"(?<=\w)’(?=\w)", "'", found[i])
            if len(sentence.split()) in SENTENCE_WORDS and sentence[0].isupper() and sentence[-1] in ".:!":
                previous = with_subject(found[i - 1]) if i else ""
                sources = section.with_sequel(numbers) if i == len(found) - 1 else numbers
                yield Sentence(with_subject(with_topic(sentence, topic)), previous, section, sources)

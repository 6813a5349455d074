"""Telling a vague question what it is about, from its headings or the user's glossary."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from manualqa.question_writing.english.lexicon import head_of
from manualqa.question_writing.english.phrasing import first_person
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.faq import Concept, Draft
from manualqa.schemas.regions import Region
from manualqa.text.words import terms

# Texts in, a unit vector for each out.
Embed = Callable[[Sequence[str]], NDArray[np.float32]]

# Cosines. A heading is likelier to be the subject the nearer it is; a glossary's concept must be close.
COST_PER_LEVEL = 0.15
MIN_HEADING_SIMILARITY = 0.25
MIN_GLOSSARY_SIMILARITY = 0.4
SOURCE_CHARACTERS = 300
COST_OF_CONTEXT = 0.1


def read_glossary(name: str, data: bytes) -> tuple[Concept, ...]:
    """One concept a line: its name, and optionally a colon and words that go with it."""
    try:
        lines = [line.partition(":") for line in data.decode("utf-8-sig").splitlines()]
    except UnicodeDecodeError:
        raise ManualQAError(f"--glossary {name} is not UTF-8 text") from None
    concepts = tuple(Concept(term.strip(), rest.strip()) for term, _, rest in lines if term.strip())
    if not concepts:
        raise ManualQAError(f"--glossary {name} is empty; write one concept a line, as NAME: WORDS")
    return concepts


def with_context(
    drafts: Sequence[Draft], regions: Mapping[int, Region], glossary: Sequence[Concept], embed: Embed
) -> list[Draft]:
    """A vague question for which nothing fits is dropped."""
    vague = [draft for draft in drafts if draft.is_vague]
    concepts = list(
        dict.fromkeys([*glossary, *(Concept(topic) for draft in vague for topic in draft.topics)])
    )
    clear = [draft for draft in drafts if not draft.is_vague]
    if not vague or not concepts:
        return clear
    places = {concept: place for place, concept in enumerate(concepts)}
    situations = [f"{d.question} {regions[d.sources[0]].text[:SOURCE_CHARACTERS]}" for d in vague]
    cosines = embed(situations) @ embed([f"{c.name} {c.description}" for c in concepts]).T
    for draft, row in zip(vague, cosines, strict=True):
        options = [(row[places[c]], c.name) for c in glossary if row[places[c]] >= MIN_GLOSSARY_SIMILARITY]
        options += [
            (row[places[Concept(topic)]] - COST_PER_LEVEL * level, topic)
            for level, topic in enumerate(draft.topics)
            if row[places[Concept(topic)]] >= MIN_HEADING_SIMILARITY
        ]
        said = set(terms(draft.question))
        if telling := [option for option in options if not said.issuperset(terms(option[1]))]:
            question = _in_context(draft.question, max(telling)[1])
            usefulness = draft.usefulness - COST_OF_CONTEXT
            clear.append(replace(draft, question=question, usefulness=usefulness, is_vague=False))
    return clear


def _in_context(question: str, subject: str) -> str:
    """Under "Boot lamp", "the lamp" becomes that. Otherwise the subject is appended."""
    name = subject.removeprefix("the ")
    is_activity = re.match(r"[a-z]+ing (?:the|an?|your|to|with|on) ", subject)
    mention = re.compile(rf"\bthe {re.escape(name.split()[-1])}(?=\?| (?:is|are|do|does)\b)", re.IGNORECASE)
    if not is_activity and head_of(name) == name.split()[-1] and mention.search(question):
        return mention.sub(lambda _: f"the {name}", question, count=1)
    if is_activity and not re.search(r"\b(?:when|if)\b", question) and question[:4] != "What":
        return f"{question[:-1]} when {first_person(subject)}?"
    return f"{question[:-1]} ({first_person(name)})?"

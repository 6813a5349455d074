"""Telling a vague question what it is about, from its headings or the user's glossary."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from manualqa.retrieval.words import terms
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.faq import Concept, Draft
from manualqa.schemas.regions import Region

# Texts in, a unit vector for each out.
Embed = Callable[[Sequence[str]], NDArray[np.float32]]

# Cosines. A heading is likelier to be the subject the nearer it is; a glossary's concept must be close.
COST_PER_LEVEL = 0.15
MIN_HEADING_SIMILARITY = 0.15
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
            question = f"{draft.question[:-1]} ({max(telling)[1]})?"
            clear.append(replace(draft, question=question, usefulness=draft.usefulness - COST_OF_CONTEXT))
    return clear

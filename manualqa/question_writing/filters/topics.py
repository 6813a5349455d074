"""The topic filter: a question must hold one of the manual's topical terms, and not come from small print."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from manualqa.question_writing.sections import Section
from manualqa.text.words import terms

TOPICS = 20
TERMS_PER_TOPIC = 30
MAX_TERMS = 2000
ITERATIONS = 30

_SMALL_PRINT = re.compile(
    r"(?i)copyright|trademark|licen[cs]|disclaimer|conformity|complian|\bfcc\b|federal comm|regulatory|legal"
    r"|acknowledg|\bindex\b|revision|(?:document|change) history|preface|proposition 65"
    r"|(?:this|the) (?:user |owner.s )?(?:manual|guide|document)|open source|terms (?:and|of)"
)


def is_small_print(section: Section) -> bool:
    return any(map(_SMALL_PRINT.search, section.headings[-2:]))


def topical_terms(sections: Sequence[Section]) -> set[str]:
    """The headings' terms, and the leading terms of each topic in a factorisation of sections by terms."""
    bags = [Counter(term for r in section.regions.values() for term in terms(r.text)) for section in sections]
    spread = Counter(term for bag in bags for term in bag if term.isalpha())
    vocabulary = [term for term, _ in spread.most_common(MAX_TERMS)]
    named = {term for section in sections for term in terms(" ".join(section.headings))}
    if not vocabulary:
        return named
    weights = np.log1p(np.array([[bag.get(term, 0) for term in vocabulary] for bag in bags], np.float32))
    weights *= np.log1p(len(bags) / np.array([spread[term] for term in vocabulary], np.float32))
    # Non-negative matrix factorisation by multiplicative updates (Lee and Seung, 2001).
    random = np.random.default_rng(0)
    mixtures, topics = random.random((len(bags), TOPICS)), random.random((TOPICS, len(vocabulary)))
    for _ in range(ITERATIONS):
        topics *= mixtures.T @ weights / (mixtures.T @ mixtures @ topics + 1e-9)
        mixtures *= weights @ topics.T / (mixtures @ (topics @ topics.T) + 1e-9)
    leaders = np.argsort(-topics, axis=1, kind="stable")[:, :TERMS_PER_TOPIC]
    return named | {vocabulary[place] for place in leaders.flat}

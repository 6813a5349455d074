"""What is wrong with a question on its face: broken wording, or not saying what it is about."""

import re

from manualqa.question_writing import lexicon
from manualqa.retrieval.words import terms, words

QUESTION_WORDS = range(3, 21)

_PLAIN = re.compile(r"[A-Z][A-Za-z0-9 ,'’‘\"“”/+&%°.()\[\]–-]*\?")
_QUOTED = re.compile(r'"[^"]*"')
# It leans on text or a picture that the reader of a FAQ does not see.
_LEANS = re.compile(
    r"(?i)\b(?:it|its|they|them|their|this|these|those|here|above|below|following|such|same|shown|figure|fig"
    r"|page|section|chapter|step \d|again|also|then|however|either|former|latter|others|we|our|us"
    r"|etc|desired|corresponding|respective|specified|mentioned|described|previous|do so|(?:that|one|too)\?)(?!\w)"
)
_BROKEN = re.compile(
    r"(?i)\b(?:the|an?|of|to|and|or|with|by|from|at|if|when|that|my|as|is|are|than|into|between) ?[?,]|\[icon"
    r"|\b(\w+) \1\b|\b(?:the|an?|my) (?:the|an?|my|and|or|to|of|is)\b|[,/-] ?\?|\w- | [,.]|\. |,.*,"
    r"|\bI\b.*\band are\b"
)
_BARE_NOUN = re.compile(
    r"\b(?:the|an?|my|each|all) ([a-z]+)(?=\?| (?:is|are|do|does|to|in|on|for|and|or|has)\b)"
)
_FRAME_WORDS = frozenset(terms("happen know use used work mean steps change look after set fix problem"))


def is_well_formed(question: str) -> bool:
    if len(question.split()) not in QUESTION_WORDS or not _PLAIN.fullmatch(question):
        return False
    unquoted = _QUOTED.sub("X", question)
    is_balanced = (
        all(unquoted.count(a) == unquoted.count(b) for a, b in ("()", "[]", "“”")) and '"' not in unquoted
    )
    return is_balanced and not _BROKEN.search(unquoted) and not _LEANS.search(unquoted)


def is_vague(question: str) -> bool:
    """It speaks of "the system" or the like, or of nothing in particular."""
    if any(lexicon.singular(noun) in lexicon.GENERIC_NOUNS for noun in _BARE_NOUN.findall(question)):
        return True
    dull = lexicon.GENERIC_NOUNS | lexicon.EMPTY_WORDS | lexicon.PREPOSITIONS | lexicon.PARTICLES
    telling = (
        set(terms(" ".join(w for w in words(question) if lexicon.singular(w) not in dull))) - _FRAME_WORDS
    )
    return not telling or (len(set(terms(question)) - _FRAME_WORDS) < 2 and '"' in question)

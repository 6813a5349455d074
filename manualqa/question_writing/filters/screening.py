"""What is wrong with a question on its face: broken wording, or not saying what it is about."""

import re

from manualqa.question_writing.english import lexicon
from manualqa.schemas.faq import Draft
from manualqa.text.words import terms, words

QUESTION_WORDS = range(3, 21)
MAX_FOREIGN_SHARE = 0.05
# Terms that say something specific, below which a question from a sentence cannot stand alone.
MIN_TERMS, MIN_EVENT_TERMS = 2, 4

_PLAIN = re.compile(r"[A-Z][A-Za-z0-9 ,'’‘\"“”/+&%°.()\[\]–-]*\?")
_FOREIGN = re.compile(r"[\u00a1-\u00ad\u00c0-\u00d6\u00d8-\u024f†‡]")
_QUOTED = re.compile(r'"[^"]*"')
# It leans on text or a picture that the reader of a FAQ does not see.
_LEANS = re.compile(
    r"(?i)\b(?:it|its|they|them|their|this|these|those|we|our|us|such|same|either|former|latter|others|do so"
    r"|here|above|below|following|shown|figure|fig|pages?|section|chapter|step \d|again|also|then|however|etc"
    r"|desired|corresponding|respective|relevant|specified|mentioned|described|specific|certain|necessary"
    r"|various|actual|the (?:first|second|third|other|selected|current|action|different)"
    rf"|that (?:{'|'.join(sorted(lexicon.GENERIC_NOUNS))})|(?-i:one) (?:available|is|to|in|on)"
    r"|(?:that|one|too|own|to use|other \w+)\?)(?!\w)"
)
_BROKEN = re.compile(
    # Cut short, or with stray marks.
    r"(?i)\b(?:the|an?|of|to|and|or|with|by|from|at|if|when|that|my|as|is|are|than|into|between) ?[?,]"
    r"|\[icon|[,/-] ?\?|\w- | [,.]|\. |,.*,|,(?!.* (?:and|or) )"
    # Words doubled or left out.
    r"|\b(\w+) \1\b|\b(the \w+ \w+)\b.*\b\2\b|\b(?:the|an?|my) (?:the|an?|my|and|or|to|of|is)\b"
    r"|\bI\b.*\band are\b|\bthe \w+ the\b|/.*/"
)
_BARE_NOUN = re.compile(
    r"\b(?:the|an?|my|each|all) ([a-z]+)"
    r"(?=\?| (?:is|are|do|does|has|to|in|on|for|with|from|by|and|or|I|when|that|\w+ly)\b)"
)
_FRAME_TERMS = frozenset(terms("happen know use work mean change look set fix problem press tap select"))
_DULL = lexicon.GENERIC_NOUNS | lexicon.EMPTY_WORDS | lexicon.PREPOSITIONS | lexicon.PARTICLES


def is_well_formed(question: str) -> bool:
    if len(question.split()) not in QUESTION_WORDS or not _PLAIN.fullmatch(question):
        return False
    unquoted = _QUOTED.sub("X", question)
    is_balanced = (
        all(unquoted.count(a) == unquoted.count(b) for a, b in ("()", "[]", "“”")) and '"' not in unquoted
    )
    return is_balanced and not _BROKEN.search(unquoted) and not _LEANS.search(unquoted)


def is_legible(text: str) -> bool:
    """A PDF with a broken font encoding yields accented letters and signs in place of English."""
    return len(_FOREIGN.findall(text)) <= MAX_FOREIGN_SHARE * len(text)


def is_vague(question: str) -> bool:
    """It speaks of "the system" or the like, or of nothing in particular."""
    question = question.removeprefix("What are the steps")
    if any(lexicon.singular(noun) in lexicon.GENERIC_NOUNS for noun in _BARE_NOUN.findall(question)):
        return True
    said = set(terms(question)) - _FRAME_TERMS - {"option"}
    return not _telling(question) or (len(said) < 2 and '"' in question)


def leans_on_heading(draft: Draft, is_event: bool) -> bool:
    """A sentence takes its section's subject for granted. A short one, or an event, then needs it said."""
    telling = _telling(draft.question)
    if len(telling) >= MIN_TERMS and any(telling & _telling(topic) for topic in draft.topics[:2]):
        return False
    if not is_event and not lexicon.PARTS.isdisjoint(map(lexicon.singular, words(draft.question))):
        return False
    return len(telling) < (MIN_EVENT_TERMS if is_event else MIN_TERMS)


def _telling(text: str) -> set[str]:
    return (
        set(terms(" ".join(word for word in words(text) if lexicon.singular(word) not in _DULL)))
        - _FRAME_TERMS
    )

"""Splitting a message that asks several things, so that each is looked up."""

import re

from manualqa.retrieval.hazards import reported_danger
from manualqa.text.languages import ENGLISH
from manualqa.text.words import FUNCTION_WORDS, sentences, terms

MAX_PARTS = 3
# A question with fewer terms, such as "Is that normal?", only continues the one before it.
MIN_TERMS = 2

_OPENER = ENGLISH.cue("reading.question_opener") + r"\b"
_FILLER = ENGLISH.cue("reading.question_filler")
_JOINER = ENGLISH.cue("reading.question_joiner")
# A question mark, or "and" before a question's first word. The groups hold words that announce a question.
_JOINT = re.compile(rf"(?<=\?)\s+({_FILLER}\b[,:]?\s+)?|[,;]?\s+({_JOINER}),?\s+(?={_OPENER})", re.IGNORECASE)
_ASKS = re.compile(rf"\b{_OPENER}", re.IGNORECASE)
_REFERS_BACK = re.compile(rf"\b{ENGLISH.cue('reading.refers_back')}\b", re.IGNORECASE)


def split_question(message: str) -> list[str]:
    """Each part keeps the sentences that lead up to its question.

    A report of danger is never split, since an answer to the rest alone might read as an all-clear.
    """
    parts: list[str] = []
    start = 0
    for joint in _JOINT.finditer(message):
        before, after = message[start : joint.start()], message[joint.end() :]
        if _ends_with_question(before) and _holds_another_question(after, is_announced=any(joint.groups())):
            parts.append(before if before.endswith("?") else f"{before}?")
            start = joint.end()
    parts.append(message[start:])
    if not 1 < len(parts) <= MAX_PARTS or reported_danger(message):
        return [message]
    return [parts[0], *map(_with_topic, parts, parts[1:])]


def _ends_with_question(text: str) -> bool:
    last = "".join(sentences(text)[-1:])
    return bool(_ASKS.search(last) and terms(last))


def _holds_another_question(text: str, is_announced: bool) -> bool:
    said = sentences(text)
    asked = next((one for one in said if one.endswith("?") or _ASKS.match(one)), "")
    if is_announced or re.match(rf"{_FILLER}\b", asked, re.IGNORECASE):
        return bool(terms(asked))
    return len(terms(asked)) >= MIN_TERMS and not _REFERS_BACK.search(asked)


def _with_topic(earlier: str, part: str) -> str:
    """A part such as "how often is that needed?" gets the earlier question's words as its subject line."""
    if len(terms(part)) > MIN_TERMS or (len(terms(part)) == MIN_TERMS and not _REFERS_BACK.search(part)):
        return part
    said = sentences(earlier)
    # A ticket's first line is its subject.
    words = re.findall(r"[\w-]+", f"{said[0]} {said[-1]}")
    topic = dict.fromkeys(word for word in words if word.lower() not in FUNCTION_WORDS)
    return f"{' '.join(topic)}\n{part}"

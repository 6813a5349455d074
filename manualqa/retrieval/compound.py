"""Splitting a message that asks several things, so that each is looked up."""

import re
from functools import cache
from itertools import pairwise

from manualqa.retrieval.hazards import reported_danger
from manualqa.text.cues import common_words, count_terms, cue_languages, whole_cue
from manualqa.text.languages import ENGLISH, Language
from manualqa.text.words import FUNCTION_WORDS, sentences

# Each part costs a search. The questions after these stay together, and get no answer.
MAX_PARTS = 10
# A question with more terms names its own topic. A shorter one may depend on the question before it.
MIN_TERMS = 2
_QUESTION_MARKS = ("?", "？")


def split_question(message: str) -> list[str]:
    """Each part keeps the sentences that lead up to its question.

    A report of danger is never split, since an answer to the rest alone might read as an all-clear.
    """
    language = cue_languages(message)[0]
    parts: list[str] = []
    start = 0
    for joint in _joint(language).finditer(message):
        before, after = message[start : joint.start()], message[joint.end() :]
        is_announced = any(joint.groups())
        if _ends_with_question(before, language) and _holds_another_question(after, language, is_announced):
            parts.append(before if before.endswith(_QUESTION_MARKS) else f"{before}?")
            start = joint.end()
            if len(parts) == MAX_PARTS:
                break
    parts.append(message[start:])
    if len(parts) == 1 or reported_danger(message):
        return [message]
    return [parts[0], *(_with_topic(earlier, part, language) for earlier, part in pairwise(parts))]


@cache
def _joint(language: Language) -> re.Pattern[str]:
    """A question mark, or "and" before a question's first word. The groups hold what announces one."""
    opener, filler, joiner = (
        language.cue(f"reading.question_{name}") for name in ("opener", "filler", "joiner")
    )
    if not language.edge:
        return re.compile(rf"(?:(?<=[?？])|(?<=か。))\s*({filler}[，、,]?)?")
    return re.compile(
        rf"(?<=\?)\s+({filler}\b[,:]?\s+)?|[,;]?\s+({joiner}),?\s+(?={opener}\b)", re.IGNORECASE
    )


def _ends_with_question(text: str, language: Language) -> bool:
    """A follow-up such as "Is that normal?" may stand after the question."""
    opener = whole_cue(language, "reading.question_opener")
    said = sentences(text)
    has_follow_up = len(said) > 1 and all(one.endswith(_QUESTION_MARKS) for one in said[-2:])
    has_follow_up = has_follow_up and _count_topic_terms(said[-1], language) <= MIN_TERMS
    return any(
        opener.search(one) and count_terms(one, language) for one in said[-2 if has_follow_up else -1 :]
    )


def _holds_another_question(text: str, language: Language, is_announced: bool) -> bool:
    opener = whole_cue(language, "reading.question_opener")
    # Without spaces, the word that asks may stand anywhere.
    asks = opener.match if language.edge else opener.search
    asked = next((one for one in sentences(text) if one.endswith(_QUESTION_MARKS) or asks(one)), "")
    count = _count_topic_terms(asked, language)
    if is_announced or whole_cue(language, "reading.question_filler").match(asked):
        return count > 0
    if count >= MIN_TERMS and not _refers_back(asked, language):
        return True
    # After other sentences, it more likely repeats a ticket's subject line.
    is_follow_up = count <= MIN_TERMS and text.lstrip().startswith(asked) and bool(opener.search(asked))
    return is_follow_up and _asks_something_new(asked, language)


def _asks_something_new(follow_up: str, language: Language) -> bool:
    """ "How do I change it?" does. "Is it normal?" only repeats the question before it."""
    if whole_cue(language, "reading.asks_nothing_new").search(follow_up):
        return False
    return _count_topic_terms(whole_cue(language, "reading.refers_back").sub(" ", follow_up), language) > 0


def _count_topic_terms(question: str, language: Language) -> int:
    """Words that ask, such as "combien", name no topic. In English they are function words already."""
    if language is not ENGLISH:
        question = whole_cue(language, "reading.question_opener").sub(" ", question)
    return count_terms(question, language)


def _refers_back(text: str, language: Language) -> bool:
    return bool(whole_cue(language, "reading.refers_back").search(text))


def _with_topic(earlier: str, part: str, language: Language) -> str:
    """A part such as "how often is that needed?" gets the earlier question's words as its subject line."""
    count = _count_topic_terms(part, language)
    if count > MIN_TERMS or (count == MIN_TERMS and not _refers_back(part, language)):
        return part
    said = sentences(earlier)
    # A ticket's first line is its subject.
    words = re.findall(r"[\w-]+", f"{said[0]} {said[-1]}")
    empty = FUNCTION_WORDS | common_words(language)
    topic = dict.fromkeys(word for word in words if word.lower() not in empty)
    return f"{' '.join(topic)}\n{part}"

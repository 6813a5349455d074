"""From a ticket or a mail, as it arrived, to what its writer says and asks."""

import re
from functools import lru_cache

from manualqa.text.courtesies import asks, content_lines, has_subject_prefix
from manualqa.text.languages import cue_in_any_language
from manualqa.text.markup import without_markup
from manualqa.text.scripts import count_words
from manualqa.text.threads import thread_messages
from manualqa.text.words import sentences

MAX_CLEAN_CHARACTERS = 2000
# Of a longer thread, only this much is read at each end: the newest and the oldest messages.
_END_CHARACTERS = 20_000
# A longer sentence may say more than "any update?", so it is kept.
_MAX_REMINDER_WORDS = 8

_REMINDER = re.compile(rf"\b{cue_in_any_language('messages.reminder')}\b", re.IGNORECASE)
_FROM_SUPPORT = re.compile(rf"\b{cue_in_any_language('messages.from_support')}\b", re.IGNORECASE)


@lru_cache(4096)
def clean_message(text: str) -> str:
    """The subject, story and question, in at most MAX_CLEAN_CHARACTERS.

    A text that has nothing to take out comes back unchanged. Only an empty text gives an empty result.
    """
    plain = without_markup(text)
    if len(plain) > 2 * _END_CHARACTERS:
        plain = f"{plain[:_END_CHARACTERS]}\n{plain[-_END_CHARACTERS:]}"
    cleaned = "\n".join(_thread_content(plain)) or plain.strip() or text.strip() or text
    if len(text) <= MAX_CLEAN_CHARACTERS and cleaned.split() == text.split():
        return text
    return shortened(cleaned, MAX_CLEAN_CHARACTERS)


def _thread_content(text: str) -> list[str]:
    messages = thread_messages(text)
    written = next(messages)
    newest = content_lines(written)
    said = [sentence for line in newest for sentence in sentences(line)]
    new = [sentence for sentence in said if not _REMINDER.search(sentence)]
    # The subject of a reply or a reminder repeats an older message, so it asks nothing new.
    is_reply = bool(written) and has_subject_prefix(written[0])
    repeats_subject = is_reply or (len(newest) > 1 and len(new) < len(said))
    subject = sentences(newest[0]) if newest and repeats_subject else []
    if any(asks(sentence) for sentence in new if sentence not in subject):
        return newest

    older = [content_lines(message) for message in messages]
    from_customer = [lines for lines in older if not _FROM_SUPPORT.search(" ".join(lines))]
    quoted = [lines for lines in from_customer if _asks_more_than_a_reminder(lines)]
    if not quoted and all(sentence in subject for sentence in new):
        quoted = from_customer if any(from_customer) else older
    if not any(quoted):
        return newest
    # Oldest first, which is the order of the story. A subject comes only once.
    lines = [*subject, *(line for message in reversed(quoted) for line in message), *said]
    return [line for line in dict.fromkeys(lines) if not _is_only_a_reminder(line)]


def _asks_more_than_a_reminder(lines: list[str]) -> bool:
    return any(asks(part) and not _is_only_a_reminder(part) for line in lines for part in sentences(line))


def _is_only_a_reminder(text: str) -> bool:
    return bool(_REMINDER.search(text)) and count_words(text) <= _MAX_REMINDER_WORDS


def shortened(text: str, characters: int) -> str:
    """Whole sentences in their order: the first, those that ask, and then as many others as fit."""
    if len(text) <= characters:
        return text
    half = characters // 2 - 1
    # A text without full stops is one long sentence, whose question is likely at one of its ends.
    parts = [
        part if len(part) <= half else f"{part[: half // 2]} {part[-half // 2 + 1 :]}"
        for part in dict.fromkeys(sentences(text))
    ]

    def priority(at: int) -> tuple[bool, bool, bool]:
        return at > 0, not parts[at].endswith(("?", "？")), not asks(parts[at])

    room = characters
    chosen = []
    for at in sorted(range(len(parts)), key=priority):
        if len(parts[at]) < room:
            chosen.append(at)
            room -= len(parts[at]) + 1
    return "\n".join(parts[at] for at in sorted(chosen)) or text[:characters]

"""What the ends of a piece of text say about its neighbours."""

import re

from manualqa.layout.drafts import BREAK_HYPHEN, ICON
from manualqa.text.languages import cue_in_any_language
from manualqa.text.scripts import UNSPACED

_SENTENCE_END = re.compile(r"[.!?。！？।؟][\"'”’»)\]）]*$")
_OPEN_END = re.compile(rf"(?:[,、，{BREAK_HYPHEN}]|[^\W\d_]-|\b{cue_in_any_language('layout.open_ending')})$")
_PADDED_ICON = re.compile(rf"([(\[]) (?={re.escape(ICON)})|(?<={re.escape(ICON)}) ([)\].,;:])")
_HYPHEN_END = re.compile(rf"[^\W\d_][-‐{BREAK_HYPHEN}]$")


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-6:]))


def ends_with_colon(text: str) -> bool:
    return text.endswith((":", "："))


def runs_on(before: str, after: str) -> bool:
    """Whether `after` plainly goes on with the sentence that `before` leaves open."""
    if ends_sentence(before) or ends_with_colon(before):
        return False
    return after[:1].islower() or bool(_OPEN_END.search(before[-6:]))


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, without_icons(text)))


def without_icons(text: str) -> str:
    return " ".join(text.replace(ICON, " ").split()) if ICON in text else text


def comparable(text: str) -> str:
    """Only the letters and digits, so that two settings of the same words are equal."""
    return "".join(filter(str.isalnum, text.replace(ICON, "").casefold()))


def join_lines(lines: list[str]) -> str:
    text = lines[0]
    for line in lines[1:]:
        if _HYPHEN_END.search(text[-2:]):
            broken = line[0].islower() or (line[:2].isupper() and text[-3:-1].isupper())
            text = text[:-1] + (BREAK_HYPHEN if broken or text[-1] == BREAK_HYPHEN else "-") + line
        elif UNSPACED.match(text[-1]) and UNSPACED.match(line[0]):
            text += line
        else:
            text += " " + line
    return _PADDED_ICON.sub(r"\1\2", text) if ICON in text else text

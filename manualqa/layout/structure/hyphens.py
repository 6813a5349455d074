"""Decides which line-end hyphens belong to their words, from how the manual spells them elsewhere."""

import re
from functools import partial

from manualqa.layout.drafts import BREAK_HYPHEN
from manualqa.layout.structure.entries import Entry

MIN_WORD_LETTERS = 3
BROKEN_WORD_SHARE = 0.25

_WORD = re.compile(rf"[^\W\d_]+(?:[-{BREAK_HYPHEN}][^\W\d_]+)*")
_BROKEN = re.compile(rf"(?<![^\W\d_])([^\W\d_]*){BREAK_HYPHEN}(?=([^\W\d_]*))")


def resolve_hyphens(entries: list[Entry]) -> None:
    broken = [entry for entry in entries if BREAK_HYPHEN in entry.text]
    if not broken:
        return
    tokens = {token for entry in entries for token in entry.text.lower().split()}
    words = set(_WORD.findall(" ".join(tokens)))

    # Where the typesetter broke no words, every hyphen at a line's end is the author's.
    halves = [pair for entry in broken for pair in _BROKEN.findall(entry.text.lower())]
    breaks_words = sum(head + tail in words for head, tail in halves) >= BROKEN_WORD_SHARE * len(halves)

    def mend(match: re.Match[str]) -> str:
        head, tail = match[1].lower(), match[2].lower()
        both_words = (
            min(len(head), len(tail)) >= MIN_WORD_LETTERS
            and head in words
            and (tail in words or not breaks_words)
        )
        is_compound = f"{head}-{tail}" in words or (both_words and head + tail not in words)
        return match[1] + ("-" if is_compound else "")

    for entry in broken:
        entry.edit(partial(_BROKEN.sub, mend))

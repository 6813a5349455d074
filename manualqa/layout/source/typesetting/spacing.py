"""Spaces that the text layer has in the middle of a word."""

import re
from itertools import pairwise
from statistics import median

from manualqa.layout.source.lines import Character

MAX_TRACKING_EMS = 0.75
# A gap that is this much wider than those between the letters is a word space.
WORD_GAP_EMS = 0.17
MIN_LETTERS = 3
# Letters with typed spaces between them are more often keys or labels.
MIN_TYPED_LETTERS = 5

SPACED_OUT = re.compile(r" \S \S(?: |$)|^\S \S\S? \S")
_LIGATURE_END = re.compile(r"(?:f[filtj]?|[ts]t|ti|Th)$")
_LIGATURE_START = re.compile(r"f[filtj]")


def parts_at_ligature(before: str, after: str) -> bool:
    """For two words with a space but no gap between them: some writers pad a ligature with a space."""
    at_ligature = _LIGATURE_END.search(before) or (_LIGATURE_START.match(after) and before[-1].isalpha())
    return bool(at_ligature) and after[0].islower()


def without_letter_spacing(
    characters: list[Character], text: str, size: float
) -> tuple[list[Character], str]:
    """Closes up a span such as "W A R N I N G". The text has one character for each of `characters`."""
    if not SPACED_OUT.search(text):
        return characters, text
    dropped = _tracking_spaces(characters, text, size, range(len(text)))
    if not dropped:
        # One word of a sentence may be spaced out for emphasis.
        typed = [index for index, c in enumerate(characters) if text[index] == " " and not c["synthetic"]]
        for before, after in pairwise([-1, *typed, len(text)]) if typed else ():
            dropped |= _tracking_spaces(characters, text, size, range(before + 1, after))
    kept = [index for index in range(len(text)) if index not in dropped]
    return [characters[index] for index in kept], "".join(text[index] for index in kept)


def _tracking_spaces(characters: list[Character], text: str, size: float, part: range) -> set[int]:
    inked = [index for index in part if text[index] != " "]
    spaced = [(a, b) for a, b in pairwise(inked) if b - a > 1]
    # MuPDF adds spaces of its own between letters that are tracked widely.
    added = [(a, b) for a, b in spaced if all(c["synthetic"] for c in characters[a + 1 : b])]
    touching = len(inked) - 1 - len(spaced)
    if len(added) > touching:
        pairs, min_letters = added, MIN_LETTERS
    elif not touching:
        pairs, min_letters = (
            [(a, b) for a, b in spaced if not (text[a] + text[b]).isdigit()],
            MIN_TYPED_LETTERS,
        )
    else:
        return set()
    if not pairs or not _is_word("".join(text[index] for index in inked), min_letters):
        return set()
    gaps = {(a, b): _gap(characters[a], characters[b]) / size for a, b in pairs}
    widest = min(median(gaps.values()) + WORD_GAP_EMS, MAX_TRACKING_EMS)
    return {index for (a, b), gap in gaps.items() if gap < widest for index in range(a + 1, b)}


def _gap(a: Character, b: Character) -> float:
    first, second = a["bbox"], b["bbox"]
    return float(max(second[0] - first[2], first[0] - second[2], second[1] - first[3], first[1] - second[3]))


def _is_word(text: str, min_letters: int) -> bool:
    """Labels run through the alphabet, as in A B C D, and a formula repeats its sign, as in L x W x H."""
    if len(text) > MIN_LETTERS and len(set(text[1::2])) == 1:
        return False
    letters = [character for character in text if character.isalpha()]
    steps = [abs(ord(b) - ord(a)) <= 1 for a, b in pairwise(letters)]
    return len(letters) >= min_letters and 2 * len(letters) >= len(text) and 3 * sum(steps) < 2 * len(steps)

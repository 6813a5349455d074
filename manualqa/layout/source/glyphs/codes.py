"""Mends a wrong character map without OCR, where the font's codes still follow the order of ASCII.

Many do: a simple font's codes are often ASCII itself, and a TrueType font's glyph numbers are 29 less.
"""

from collections import Counter

from manualqa.layout.source.glyphs.painted import glyph_of, with_claim
from manualqa.layout.source.glyphs.readings import Finding, FontReader

# So many clear letters and digits do not lie at one distance from their codes by chance.
MIN_AGREEING_GLYPHS = 5

_ASCII = {code: chr(code) for code in range(ord("!"), ord("~") + 1)}
# Accented letters are too much alike to be checked by their shapes, and are left to OCR.
_WINDOWS_SIGNS = {sign.encode("cp1252")[0]: sign for sign in "€…†‡‰‘’“”•–—™£§©«®°±²³·º»¼½¾×÷"}


def characters_by_code(keys: set[int], reader: FontReader) -> dict[int, str]:
    """The character of each glyph that looks as its code says. Nothing if a letter or digit does not."""
    inked = sorted(key for key in keys if reader.read(key).finding is not Finding.BLANK)
    offset = _usual_offset(inked, reader)
    if offset is None:
        return {}
    characters = _ASCII if offset else _ASCII | _WINDOWS_SIGNS
    found = {}
    for key in inked:
        if claim := characters.get(glyph_of(key).code + offset):
            finding, shown = reader.read(with_claim(key, claim))
            if finding is Finding.CLAIMED:
                found[key] = shown
            elif claim.isascii() and claim.isalnum() and finding is not Finding.DOUBTFUL:
                return {}
    return found


def _usual_offset(keys: list[int], reader: FontReader) -> int | None:
    """What to add to a code to get its character, going by the glyphs whose shapes are clear."""
    offsets: Counter[int] = Counter()
    for key in keys:
        finding, shown = reader.read(key)
        if finding is Finding.LETTER and shown.isascii():
            offsets[ord(shown) - glyph_of(key).code] += 1
    offset, count = offsets.most_common(1)[0] if offsets else (0, 0)
    return offset if count >= MIN_AGREEING_GLYPHS else None

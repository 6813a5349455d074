"""Finds the characters of a page's text layer that are not what the page shows."""

import string
from collections import Counter
from itertools import product

import pymupdf

from manualqa.layout.markers import BULLETS
from manualqa.layout.source.glyphs.codes import characters_by_code
from manualqa.layout.source.glyphs.painted import PaintedFont, claim_code, glyph_of, painted_fonts
from manualqa.layout.source.glyphs.readings import Finding, FontReader, Reading
from manualqa.layout.source.glyphs.symbol_fonts import TEXT_FONT

# Stands for a glyph that is a picture, and for one that only OCR can read.
PICTURE = "\ufffc"
GARBLED = "\ufffd"
MIN_GARBLED_LETTERS = 3
# A font of pictures has few glyphs on a page. With more than this, it is a script that has no references.
MAX_PICTURES = 40
SAMPLE_GLYPHS = 8
MAX_ALPHABET = 100
MIN_PROBES = 4
REMEMBERED_FONTS = 64
STEPS_PER_POINT = 4
ROUNDING_POINTS = 0.01

_LETTERS = frozenset(map(ord, string.ascii_letters + ".,:;()'?/"))
_PROBE_LETTERS = frozenset(map(ord, "aenrsAENRS"))
_readers: dict[tuple[int, bool], FontReader] = {}


class Corrections:
    """The right character for a claimed one, by its origin on the page."""

    def __init__(self) -> None:
        self.claims: set[str] = set()
        self._rows: set[int] = set()
        self._by_place: dict[tuple[str, int, int], str] = {}

    def add(self, claim: str, x: float, y: float, shown: str) -> None:
        self.claims.add(claim)
        self._rows.add(round(y))
        for dx, dy in product((-ROUNDING_POINTS, ROUNDING_POINTS), repeat=2):
            self._by_place[_place(claim, x + dx, y + dy)] = shown

    def may_touch(self, text: str, top: float, bottom: float) -> bool:
        if not self.claims or self.claims.isdisjoint(text):
            return False
        return any(top - 1 <= row <= bottom + 1 for row in self._rows)

    def shown(self, claim: str, x: float, y: float) -> str:
        return self._by_place.get(_place(claim, x, y), claim)


def _place(claim: str, x: float, y: float) -> tuple[str, int, int]:
    return claim, round(x * STEPS_PER_POINT), round(y * STEPS_PER_POINT)


def find_corrections(display_list: pymupdf.DisplayList) -> Corrections:
    corrections = Corrections()
    for font in painted_fonts(display_list):
        wrong = _misread(font, _reader(font))
        for key, x, y in font.places(wrong) if wrong else ():
            corrections.add(glyph_of(key).claim, x, y, wrong[key])
    return corrections


def _reader(font: PaintedFont) -> FontReader:
    """A reader keeps its font alive, so no other font can take the same address."""
    key = int(font.font.this), font.flipped
    _readers[key] = _readers.pop(key) if key in _readers else FontReader(font.font, font.flipped)
    if len(_readers) > REMEMBERED_FONTS:
        del _readers[next(iter(_readers))]
    return _readers[key]


def _believed_letters(keys: set[int], reader: FontReader) -> set[int]:
    """The letters that need no reading, which is slow.

    If a font's common letters are right, so is any letter or stop that only one of its glyphs claims.
    """
    letters = {key: claim for key in keys if (claim := claim_code(key)) in _LETTERS}
    probes = [key for key, claim in letters.items() if claim in _PROBE_LETTERS]
    if len(probes) < MIN_PROBES or any(reader.read(key).finding is not Finding.CLAIMED for key in probes):
        return set()
    if len(set(letters.values())) == len(letters):
        return set(letters)
    uses = Counter(letters.values())
    return {key for key, claim in letters.items() if uses[claim] == 1}


def _misread(font: PaintedFont, reader: FontReader) -> dict[int, str]:
    """What one font's glyphs show, where that is not their claim. Clear glyphs decide unclear ones."""
    keys = font.glyph_keys()
    unsettled = keys - reader.confirmed
    if unsettled:
        unsettled -= _believed_letters(keys, reader)
    readings = {key: reader.read(key) for key in sorted(unsettled)}
    if readings.keys() <= reader.confirmed:
        return {}
    counts = Counter(reading.finding for reading in readings.values())
    right = counts[Finding.CLAIMED] + len(keys - unsettled - reader.blanks)
    letters, unknown = counts[Finding.LETTER], counts[Finding.UNKNOWN]
    unchecked = [key for key, reading in readings.items() if reading.finding is Finding.UNCHECKED]
    sample = unchecked[:: len(unchecked) // SAMPLE_GLYPHS + 1] if len(unchecked) < MAX_ALPHABET else []
    if 2 * sum(map(reader.shows_a_latin_letter, sample)) > len(sample):
        letters += len(unchecked)
    if (letters >= MIN_GARBLED_LETTERS and 3 * letters > right) or unknown > max(MAX_PICTURES, right):
        unread = {key: " " if reader.read(key).finding is Finding.BLANK else GARBLED for key in keys}
        return unread | characters_by_code(keys, reader)
    if counts[Finding.DOUBTFUL] and (TEXT_FONT.search(reader.name) or font.spells_words()):
        right += counts[Finding.DOUBTFUL]
    is_text = right > 0 and right >= unknown + letters + counts[Finding.SIGN]
    if is_text and letters > 1:
        # Only part of the map is wrong, but none of its digits can be trusted.
        suspects = {key for key in keys if glyph_of(key).claim.isdigit()}
        suspects |= {key for key, reading in readings.items() if reading.finding is Finding.LETTER}
    else:
        suspects = set()
    shown = {key: _shown(reading, glyph_of(key).claim, is_text) for key, reading in readings.items()}
    wrong = {key: character for key, character in shown.items() if character != glyph_of(key).claim}
    return wrong | dict.fromkeys(suspects, GARBLED)


def _shown(reading: Reading, claim: str, is_text: bool) -> str:
    finding, character = reading
    if finding is Finding.LETTER:
        if is_text and claim.isalpha():
            return claim  # an odd typeface, such as that of a seven-segment display
        # Cyrillic has a letter like nearly any odd shape, so alone it proves nothing.
        return character if character.isascii() else PICTURE
    if finding is Finding.UNKNOWN:
        return claim if (is_text and (claim.isalnum() or claim in "%&@")) or claim in BULLETS else PICTURE
    # A sign with a code of its own was mapped on purpose.
    if finding is Finding.DOUBTFUL and not (is_text or claim in BULLETS or claim >= "‐"):
        return PICTURE
    return character

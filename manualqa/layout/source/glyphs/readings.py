"""Checks one glyph's shape against the character that its font claims for it."""

import re
import string
import unicodedata
from enum import Enum, auto
from typing import Any, NamedTuple

from pymupdf import mupdf

from manualqa.layout.markers import CROSS, LOWERED, RAISED
from manualqa.layout.source.glyphs.painted import Glyph, glyph_of
from manualqa.layout.source.glyphs.references import (
    closest_character,
    closest_of,
    has_reference,
    is_stand_in,
    likeness,
)
from manualqa.layout.source.glyphs.shapes import Shape, glyph_shape
from manualqa.layout.source.glyphs.signs import (
    DOT,
    INCH,
    RING,
    SQUARE,
    WARNING_SIGN,
    is_hazard_triangle,
    is_inch_sign,
    is_symmetric,
    recognise_sign,
)
from manualqa.layout.source.glyphs.symbol_fonts import (
    PICTURE_FONT,
    PRIVATE_CODES,
    character_by_code,
    character_by_name,
    is_symbol_font,
)

# Scores of likeness, which is 1 for the same shape.
IDENTICAL = 0.96
CERTAIN = 0.93
RECOGNISED = 0.9
SURE = 0.88
LIKELY = 0.8
POSSIBLE = 0.55
# Another character must fit this much better than the font's own claim.
MARGIN = 0.17
DIGIT_MARGIN = 0.05
STEM_ASPECT = 0.45
MAX_TEXT_EMS = 2.0

_NO_CLAIM = re.compile(r"[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\U000f0000-\U0010ffff]")
# Narrow characters, which typefaces draw in too many ways to tell them apart.
_STEM = re.compile(r"[1IJijltfιΙіІ!|()\[\]{}/]")
# Characters that have the shape of a sign in some typefaces.
_LOOKALIKES = {CROSS: "xX×хХχΧ*", RING: "oO0°ºоОοΟD", DOT: ".·•", SQUARE: ".·", "□": "oO0D", "✓": "vV"}


class Finding(Enum):
    CLAIMED = auto()  # it looks like its claim
    UNCHECKED = auto()  # there is nothing to compare it with
    BLANK = auto()
    DOUBTFUL = auto()  # it is a little like its claim, and no more like anything else
    SIGN = auto()  # it is some sign that is not its claim
    LETTER = auto()  # it is some letter or digit that is not its claim
    UNKNOWN = auto()


class Reading(NamedTuple):
    finding: Finding
    character: str


class FontReader:
    """Remembers its readings, since most pages of a manual use the same glyphs."""

    def __init__(self, font: Any, flipped: bool) -> None:
        self._font, self._flipped = mupdf.FzFont(mupdf.ll_fz_keep_font(font)), flipped
        self.name = str(font.name).rpartition("+")[2]
        self._is_substitute = bool(font.flags.ft_substitute) or is_stand_in(font)
        self._is_symbol = is_symbol_font(self.name)
        self._is_pictorial = bool(PICTURE_FONT.search(self.name))
        self._readings: dict[int, Reading] = {}
        self._latin: dict[int, bool] = {}
        # The keys of the glyphs that were read, and are what they claim.
        self.confirmed: set[int] = set()
        self.blanks: set[int] = set()

    def read(self, key: int) -> Reading:
        if key not in self._readings:
            glyph = glyph_of(key)
            finding, character = self._readings[key] = self._read(glyph)
            if character == glyph.claim and finding in (Finding.CLAIMED, Finding.BLANK):
                self.confirmed.add(key)
            if finding is Finding.BLANK:
                self.blanks.add(key)
        return self._readings[key]

    def shows_a_latin_letter(self, key: int) -> bool:
        """For a glyph that claims to be a letter of a script without references."""
        if key not in self._latin:
            shape = glyph_shape(self._font, glyph_of(key).number, self._flipped)
            letter, score = closest_of(shape, string.ascii_letters) if shape else ("", 0.0)
            # Every script has something like a stem or a ring.
            self._latin[key] = score >= CERTAIN and letter not in "IJijloO"
        return self._latin[key]

    def _read(self, glyph: Glyph) -> Reading:
        claim = glyph.claim
        has_claim = not _NO_CLAIM.match(claim)
        if has_claim and claim != " " and not has_reference(claim):
            return Reading(
                Finding.UNCHECKED if unicodedata.category(claim) == "Lo" else Finding.CLAIMED, claim
            )
        if known := self._by_symbol_font(glyph):
            return Reading(Finding.CLAIMED if known == claim else Finding.SIGN, known)
        if self._is_substitute and (self._is_pictorial or not (has_claim or glyph.number)):
            # The font is not in the file, so the shape would be that of a stand-in.
            return Reading(Finding.BLANK if claim == " " else Finding.UNKNOWN, claim)
        shape = glyph_shape(self._font, glyph.number, self._flipped)
        if shape is None:
            return Reading(Finding.BLANK, " " if not has_claim or claim.isalnum() else claim)
        if shape.top - shape.bottom > MAX_TEXT_EMS and self._font.m_internal.t3procs and has_claim:
            return Reading(Finding.UNCHECKED, claim)  # a Type 3 font may have any scale
        if claim == " " and not glyph.number:
            return Reading(Finding.BLANK, claim)  # the box that stands for a missing glyph
        believable = has_claim and claim != " " and not self._is_pictorial
        reading = _by_shape(shape, claim, likeness(shape, claim, SURE) if believable else 0.0)
        if reading.finding is Finding.LETTER and (
            self._is_pictorial or (reading.character in "Il" and not has_claim)
        ):
            return Reading(Finding.UNKNOWN, claim)
        return reading

    def _by_symbol_font(self, glyph: Glyph) -> str | None:
        if not self._is_symbol:
            return None
        if ord(glyph.claim) in PRIVATE_CODES:
            return character_by_code(self.name, ord(glyph.claim))
        if self._is_substitute:
            return character_by_code(self.name, glyph.code) if self._is_pictorial else None
        return character_by_name(self.name, mupdf.fz_get_glyph_name2(self._font, glyph.number))


def _by_shape(shape: Shape, claim: str, own_score: float) -> Reading:
    if is_hazard_triangle(shape):
        # An exclamation mark is symmetric. A flash or a flame is not, and stays a picture.
        return Reading(Finding.SIGN, WARNING_SIGN) if is_symmetric(shape) else Reading(Finding.UNKNOWN, claim)
    if claim in string.digits and own_score and (digit := _other_digit(shape, claim)):
        return Reading(Finding.LETTER, digit)
    # At the grid's coarseness, a ringed number is much like a round letter.
    is_round = 0.9 < shape.aspect < 1.12 and shape.top - shape.bottom > 0.62
    if own_score >= SURE and not (is_round and claim.isalnum() and _is_ringed(shape, claim)):
        return Reading(Finding.CLAIMED, _at_its_height(claim, shape))
    sign = recognise_sign(shape)
    if sign and not (own_score >= POSSIBLE and claim in _LOOKALIKES.get(sign, "")):
        return Reading(Finding.SIGN, _by_size(sign, shape))
    other, score = closest_character(shape)
    both_stems = own_score and shape.aspect < STEM_ASPECT and _STEM.match(unicodedata.normalize("NFD", claim))
    # A letter or digit in place of the font's own claim takes the most evidence.
    needed = (
        CERTAIN
        if own_score >= POSSIBLE or (own_score and other.isascii() and other.isalnum())
        else RECOGNISED
    )
    if score >= max(needed, own_score + MARGIN) and not both_stems:
        is_letter = other.isalnum() and (other.isascii() or "А" <= other <= "я")
        return Reading(Finding.LETTER if is_letter else Finding.SIGN, _ligature(other, shape))
    if own_score >= POSSIBLE or both_stems:
        finding = Finding.CLAIMED if own_score >= LIKELY else Finding.DOUBTFUL
        return Reading(finding, _at_its_height(claim, shape))
    return Reading(Finding.SIGN, INCH) if is_inch_sign(shape) else Reading(Finding.UNKNOWN, claim)


def _is_ringed(shape: Shape, claim: str) -> bool:
    return likeness(shape, claim, IDENTICAL) < IDENTICAL and (recognise_sign(shape) or "").isnumeric()


def _other_digit(shape: Shape, claim: str) -> str | None:
    """Digits are much like each other, and a wrong one matters most, so they are always compared."""
    digit, score = closest_of(shape, string.digits)
    is_other = digit != claim and score >= CERTAIN and score >= likeness(shape, claim, score) + DIGIT_MARGIN
    return digit if is_other else None


def _ligature(character: str, shape: Shape) -> str:
    """They differ only in the last stem, which is unbroken in an l."""
    for with_i, with_l in ("ﬁﬂ", "ﬃﬄ"):
        if character in (with_i, with_l):
            rows, columns = shape.ink.shape
            stem = shape.ink[rows // 10 : -rows // 10, 2 * columns // 3 :]
            return with_l if (stem > 0.6).all(0).any() else with_i
    return character


def _by_size(sign: str, shape: Shape) -> str:
    """Signs that share a shape differ in their size and their place on the line."""
    tall = shape.top - shape.bottom
    if sign == RING and tall < 0.42 and shape.bottom > 0.3:
        return "°"
    if sign in (DOT, SQUARE) and tall < 0.2:
        return "." if shape.bottom < 0.08 else "·"
    if sign == CROSS and tall < 0.6 and shape.ink.mean() < 0.42:
        return "×"
    return "•" if sign == DOT and tall < 0.5 else sign


def _at_its_height(claim: str, shape: Shape) -> str:
    """OpenType fonts have small raised and lowered digits, which most writers map to the plain ones."""
    if claim.isascii() and claim.isdigit() and shape.top - shape.bottom < 0.5:
        if shape.bottom > 0.2:
            return claim.translate(RAISED)
        if shape.bottom < -0.08 and shape.top < 0.4:
            return claim.translate(LOWERED)
    return claim

"""Compares a shape with the characters of the fonts that come with MuPDF."""

import math
import string
import unicodedata
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pymupdf
from pymupdf import mupdf

from manualqa.layout.source.glyphs.shapes import Ink, Shape, glyph_shape

# Sans and serif, each regular and bold; the same in italics; typewriter; Symbol; Zapf Dingbats.
_UPRIGHT_FACES = ("helv", "hebo", "tiro", "tibo", "symb", "zadb")
_FACES = (*_UPRIGHT_FACES, "heit", "hebi", "tiit", "tibi", "cour", "cobo")
ALPHANUMERIC = string.digits + string.ascii_letters
SIGNS = "−+±×÷=<>≤≥≈≠~•°µΩΔπ∞Ø%‰/()[]*†‡§®©™€£$½¼¾→←↑↓↔⇒.,:;!?'\"&#@ﬁﬂﬀﬃﬄ"
BULLET_SIGNS = "◆❖❑➢➔★"
_CYRILLIC = "".join(map(chr, range(ord("А"), ord("я") + 1)))

# Widths differ this much between typefaces, as the logarithm of a ratio; heights differ by so many ems.
ASPECT_SLACK = 0.45
ASPECT_WEIGHT = 0.3
HEIGHT_SLACK_EMS = 0.12
HEIGHT_WEIGHT = 0.6


class Match(NamedTuple):
    character: str
    score: float  # 1 for the same shape


class _Samples(NamedTuple):
    characters: str
    features: Ink
    log_aspects: Ink
    heights: Ink  # top and bottom

    def scores(self, shape: Shape) -> Ink:
        stretch = np.abs(self.log_aspects - math.log(shape.aspect))
        scores: Ink = self.features @ shape.features - ASPECT_WEIGHT * np.maximum(stretch - ASPECT_SLACK, 0)
        return scores


@lru_cache(maxsize=4096)
def has_reference(character: str) -> bool:
    """Whether it is a letter, digit or common sign of the Latin, Greek or Cyrillic scripts."""
    is_plain = (
        character < "\u0500" or "‐" <= character <= "™" or "∀" <= character <= "≥"
    ) and unicodedata.category(character)[0] in "LNPS"
    # A root sign has any height, and writers use it as a tick on purpose.
    return (
        is_plain
        and character != "√"
        and any(mupdf.fz_encode_character(_face(name), ord(character)) for name in _FACES)
    )


def is_stand_in(font: Any) -> bool:
    """Whether MuPDF draws this font with one of its own text faces, as it does if the file lacks it."""
    return bool(font.buffer) and (font.buffer.len, font.glyph_count) in _stand_ins()


@cache
def _stand_ins() -> set[tuple[int, int]]:
    faces = (_face(name).m_internal for name in _FACES if name not in ("symb", "zadb"))
    return {(face.buffer.len, face.glyph_count) for face in faces}


def likeness(shape: Shape, character: str, enough: float) -> float:
    """How much the shape looks like the character, wherever it stands on the line.

    The search ends at a score that is enough. A small capital counts as its lower-case letter.
    """
    best = -1.0
    for form in dict.fromkeys((character, character.upper()[0])):
        for face in _FACES:
            if sample := _sample(face, form):
                stretch = max(abs(math.log(shape.aspect / sample.aspect)) - ASPECT_SLACK, 0)
                best = max(best, float(sample.features @ shape.features) - ASPECT_WEIGHT * stretch)
                if best >= enough:
                    return best
    return best


def closest_character(shape: Shape) -> Match:
    """Its place on the line counts too, since only that tells a degree sign from an o."""
    samples = _samples(ALPHANUMERIC + SIGNS + BULLET_SIGNS + _CYRILLIC)
    offsets = np.abs(samples.heights - (shape.top, shape.bottom))
    scores = samples.scores(shape) - HEIGHT_WEIGHT * np.maximum(offsets - HEIGHT_SLACK_EMS, 0).sum(1)
    return Match(samples.characters[scores.argmax()], float(scores.max()))


def closest_of(shape: Shape, characters: str) -> Match:
    samples = _samples(characters)
    scores = samples.scores(shape)
    return Match(samples.characters[scores.argmax()], float(scores.max()))


@cache
def _samples(characters: str) -> _Samples:
    found = [(c, shape) for c in characters for face in _UPRIGHT_FACES if (shape := _sample(face, c))]
    return _Samples(
        "".join(character for character, _ in found),
        np.array([shape.features for _, shape in found]),
        np.log([shape.aspect for _, shape in found], dtype=np.float32),
        np.array([(shape.top, shape.bottom) for _, shape in found], np.float32),
    )


@cache
def _sample(face: str, character: str) -> Shape | None:
    glyph = mupdf.fz_encode_character(_face(face), ord(character))
    return glyph_shape(_face(face), glyph) if glyph else None


@cache
def _face(name: str) -> mupdf.FzFont:
    return pymupdf.Font(name).this

"""Cuts a line of MuPDF's spans into words, and into runs of words at its wide gaps."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import pairwise
from operator import itemgetter

import pymupdf

from manualqa.layout.drafts import BOLD_WEIGHT, REGULAR_WEIGHT, Style
from manualqa.layout.geometry import distance, union
from manualqa.layout.source.glyphs.corrections import PICTURE, Corrections
from manualqa.layout.source.glyphs.extraction import RawWord
from manualqa.layout.source.lines import ASCENT_EMS, DESCENT_EMS, Character, Span, Word
from manualqa.layout.source.typesetting.overprints import stutters, without_repeated_letters
from manualqa.layout.source.typesetting.spacing import SPACED_OUT, parts_at_ligature, without_letter_spacing
from manualqa.schemas.regions import Box

# Wider than any word space: such a gap parts table cells, or holds an icon.
WIDE_GAP_EMS = 1.1
MIN_LEGIBLE_POINTS = 1.5
NO_GAP_EMS = 0.06
SHIFT_EMS = 0.1

# A glyph that is a picture is a word of its own.
_WORD = re.compile(rf"[^\s\x00-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff{PICTURE}]+|{PICTURE}+")
# Anything but the letters and signs of the scripts that run from left to right.
_UNUSUAL = re.compile(r"[^\t -~\xa0-\u058f‐-‧‰-⁞⁰-⯿、-\ud7a3！-～]")
_DIGIT = re.compile(r"[0-9]")
_ORIGIN = itemgetter("origin")
_CHARACTER = itemgetter("c")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_WEIGHTS = (
    (re.compile(r"semi-?bold|demi|[-_]600"), 600),
    (re.compile(r"bold|black|heavy|[-_]bd|[-_][789]00"), 700),
    (re.compile(r"medium|[-_]md|[-_]500"), 500),
    (re.compile(r"light|thin|[-_]lt$|[-_][123]00"), 300),
)


def plain_runs(
    spans: list[Span], raw_words: list[RawWord], corrections: Corrections
) -> list[list[Word]] | None:
    """The quick way, for an upright line of ordinary words. None if it needs a look at each character."""
    whole = spans[0]["text"] if len(spans) == 1 else "".join([span["text"] for span in spans])
    if _is_odd(whole) or whole.split() != [word[4] for word in raw_words]:
        return None
    words: list[Word] = []
    runs, done, right, in_word = [words], 0, 0.0, False
    for span in spans:
        text, size, (left, top, end, bottom) = span["text"], span["size"], span["bbox"]
        # A span is taller than its font if some of it is raised or lowered.
        font_ems = span["ascender"] - span["descender"]
        is_uneven = bottom - top > size * (SHIFT_EMS + (font_ems if font_ems > 1 else 1))
        if is_uneven or size < MIN_LEGIBLE_POINTS or not span["alpha"] or not text:
            return None
        if corrections.claims and corrections.may_touch(text, top, bottom):
            return None
        style, baseline = _style(size, span["flags"], span["color"], span["font"]), span["origin"][1]
        top, bottom = baseline - ASCENT_EMS * size, baseline + DESCENT_EMS * size
        no_gap, wide_gap = NO_GAP_EMS * size, WIDE_GAP_EMS * size
        # Where the type changes inside a word, each span has its own part of it.
        goes_on = in_word and not text[0].isspace()
        done -= goes_on
        for letters in text.split():
            x0, _, x1, _, whole_word, _, _, _ = raw_words[done]
            if letters != whole_word:
                x0, x1 = left if goes_on else x0, x1 if x1 < end else end
            if words and x0 - right > wide_gap:
                runs.append(words := [])
            elif words and x0 - right <= no_gap and not goes_on:
                return None
            words.append(_new_word(((x0, top, x1, bottom), letters, style, not goes_on, None)))
            done, right, goes_on = done + 1, x1, False
        in_word = not text[-1].isspace()
    return runs if words else []


# Several times as quick as calling the class.
_new_word = partial(tuple.__new__, Word)


def _is_odd(text: str) -> bool:
    is_usual = text.isascii() and text.isprintable()
    return bool((not is_usual and _UNUSUAL.search(text)) or SPACED_OUT.search(text) or stutters(text))


def runs_of_words(spans: list[Span], turns: int | None, corrections: Corrections) -> Iterator[list[Word]]:
    words: list[Word] = []
    after_space, right = True, 0.0
    for span in spans:
        size = span["size"]
        if size < MIN_LEGIBLE_POINTS or not span["chars"]:
            continue
        style = _style(size, span["flags"], span["color"], span["font"])
        characters, text = _shown(span, corrections)
        up, down, wide_gap = ASCENT_EMS * size, DESCENT_EMS * size, WIDE_GAP_EMS * size
        is_ascii = text.isascii()
        for start, end in _word_spans(text, characters, size, turns):
            first, last = characters[start]["bbox"], characters[end - 1]["bbox"]
            if turns == 0 and first[0] <= last[0]:
                baseline = characters[start]["origin"][1]
                box = first[0], baseline - up, last[2], baseline + down
            else:
                box = _turned_box(characters[start:end], size, turns)
            letters = text[start:end] if is_ascii else text[start:end].translate(_LIGATURES)
            spaced = text[start - 1] <= " " or not _WORD.match(text[start - 1]) if start else after_space
            gap, right = box[0] - right, box[2]
            # Nearly every word follows the last by a space, which one subtraction shows.
            if words and not (turns == 0 and NO_GAP_EMS * size < gap <= wide_gap):
                apart = distance(words[-1].box, box)
                if apart > wide_gap:
                    yield words
                    words = []
                elif spaced and apart <= NO_GAP_EMS * size and parts_at_ligature(words[-1].text, letters):
                    before = words.pop()
                    box, letters, spaced = union((before.box, box)), before.text + letters, before.spaced
            words.append(Word(box, letters, style, spaced))
        after_space = not _WORD.match(text[-1:])
    if words:
        yield words


def _shown(span: Span, corrections: Corrections) -> tuple[list[Character], str]:
    """The characters as a reader sees them, and the same as a string."""
    characters = span["chars"]
    text = "".join(map(_CHARACTER, characters))
    if corrections.claims and not corrections.claims.isdisjoint(text):
        shown = (
            corrections.shown(c["c"], *c["origin"]) if c["c"] in corrections.claims else c["c"]
            for c in characters
        )
        text = "".join(shown)
    return without_letter_spacing(*without_repeated_letters(characters, text, span["size"]), span["size"])


def _word_spans(
    text: str, characters: list[Character], size: float, turns: int | None
) -> Iterator[tuple[int, int]]:
    """Where each word starts and ends. A word ends where its baseline shifts too, as in lowered text."""
    spans = map(re.Match.span, _WORD.finditer(text))
    if turns is None or not _DIGIT.search(text):
        return spans
    across = 1 - turns % 2
    levels = [origin[across] for origin in map(_ORIGIN, characters)]
    if max(levels) - min(levels) < SHIFT_EMS * size:
        return spans
    shifts = [i for i in range(1, len(levels)) if abs(levels[i] - levels[i - 1]) >= SHIFT_EMS * size]
    return (
        piece
        for start, end in spans
        for piece in pairwise([start, *(i for i in shifts if start < i < end), end])
    )


def _turned_box(characters: list[Character], size: float, turns: int | None) -> Box:
    x0, y0, x1, y1 = box = union([character["bbox"] for character in characters])
    x, y = characters[0]["origin"]
    up, down = ASCENT_EMS * size, DESCENT_EMS * size
    # Vertical writing has its origin in the middle of the column, and a box that is tight already.
    if turns is None or (turns == 1 and abs(x - (x0 + x1) / 2) < size / 10):
        return box
    return (
        (x0, y - up, x1, y + down),
        (x - down, y0, x + up, y1),
        (x0, y - down, x1, y + up),
        (x - up, y0, x + down, y1),
    )[turns]


@lru_cache(maxsize=1024)
def _style(size: float, flags: int, colour: int, font: str) -> Style:
    heavy = flags & pymupdf.TEXT_FONT_BOLD
    named = (weight for pattern, weight in _WEIGHTS if pattern.search(font.lower()))
    return Style(round(size, 1), next(named, BOLD_WEIGHT if heavy else REGULAR_WEIGHT), colour, font)

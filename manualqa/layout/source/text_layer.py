"""The text that a page's content stream draws."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from operator import itemgetter
from typing import Any

import pymupdf
from pymupdf import mupdf

from manualqa.layout.drafts import BOLD_WEIGHT, REGULAR_WEIGHT, Style
from manualqa.layout.geometry import distance, union
from manualqa.layout.source.lines import ASCENT_EMS, DESCENT_EMS, Line, Word
from manualqa.schemas.regions import Box

# Wider than any word space: such a gap parts table cells, or holds an icon.
WIDE_GAP_EMS = 1.1
MIN_LEGIBLE_POINTS = 1.5
# Copies of a line this close together imitate bold type or a shadow.
OVERPRINT_POINTS = 1.5

_WORD = re.compile(r"[^\s\x00-\x1f\x7f-\x9f\u200b\ufeff\ud800-\udfff]+")
_CHARACTER = itemgetter("c")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_TURNS = {(1.0, 0.0): 0, (0.0, 1.0): 1, (-1.0, 0.0): 2, (0.0, -1.0): 3}
_WEIGHTS = (
    (re.compile(r"semi-?bold|demi|[-_]600"), 600),
    (re.compile(r"bold|black|heavy|[-_]bd|[-_][789]00"), 700),
    (re.compile(r"medium|[-_]md|[-_]500"), 500),
    (re.compile(r"light|thin|[-_]lt$|[-_][123]00"), 300),
)


def read_text_layer(page: pymupdf.Page) -> tuple[list[Line], list[Line]]:
    """The lines that are painted, and those that are transparent, as a scan's recognised text is."""
    painted: list[Line] = []
    transparent: list[Line] = []
    raw_lines = (line for block in _text_page(page).extractRAWDICT()["blocks"] for line in block["lines"])
    for raw in raw_lines:
        # Rounding to fifths forgives the slight skew of a scan's text.
        turns = _TURNS.get((round(raw["dir"][0] * 5) / 5, round(raw["dir"][1] * 5) / 5))
        for lines, opaque in ((painted, True), (transparent, False)):
            spans = [span for span in raw["spans"] if bool(span["alpha"]) is opaque and span["chars"]]
            for words in (
                _runs_of_words(_without_echo(spans) if turns == 0 else spans, turns) if spans else ()
            ):
                lines.append(Line(words, len(lines), turns))
    return _without_overprints(painted), transparent


def _text_page(page: pymupdf.Page) -> pymupdf.TextPage:
    """`Page.get_textpage` would add the annotations, and a display list loses spaces that are drawn alone."""
    text_page = mupdf.FzStextPage(mupdf.fz_bound_page(page.this))
    device = mupdf.fz_new_stext_device(text_page, mupdf.FzStextOptions(pymupdf.TEXT_CLIP))
    mupdf.fz_run_page_contents(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return pymupdf.TextPage(text_page)


def _runs_of_words(spans: list[dict[str, Any]], turns: int | None) -> Iterator[list[Word]]:
    words: list[Word] = []
    after_space, right = True, 0.0
    for span in spans:
        size, characters = span["size"], span["chars"]
        if size < MIN_LEGIBLE_POINTS or not characters:
            continue
        heavy = bool(span["flags"] & pymupdf.TEXT_FONT_BOLD)
        style = _style(round(size, 1), heavy, span["color"], span["font"])
        text = "".join(map(_CHARACTER, characters))
        for match in _WORD.finditer(text):
            start, end = match.span()
            first, last = characters[start]["bbox"], characters[end - 1]["bbox"]
            if turns == 0 and first[0] <= last[0]:
                baseline = characters[start]["origin"][1]
                box = first[0], baseline - ASCENT_EMS * size, last[2], baseline + DESCENT_EMS * size
            else:
                box = _turned_box(characters[start:end], size, turns)
            # Nearly every word follows the last by a space, which one subtraction shows.
            is_spaced_normally = turns == 0 and 0 <= box[0] - right <= WIDE_GAP_EMS * size
            right = box[2]
            if not is_spaced_normally and words and distance(words[-1].box, box) > WIDE_GAP_EMS * size:
                yield words
                words = []
            letters = match[0] if text.isascii() else match[0].translate(_LIGATURES)
            words.append(Word(box, letters, style, after_space or start > 0))
        after_space = not _WORD.match(text[-1])
    if words:
        yield words


def _without_echo(spans: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A bullet with replacement text is reported twice, the second time to the left of the first."""
    opening = [character for span in spans[:2] for character in span["chars"][:2]]
    if (
        len(opening) > 1
        and opening[0]["c"] == opening[1]["c"]
        and opening[1]["bbox"][0] < opening[0]["bbox"][0]
        and unicodedata.bidirectional(opening[0]["c"]) not in ("R", "AL")
    ):
        return [spans[0] | {"chars": spans[0]["chars"][1:]}, *spans[1:]]
    return spans


def _turned_box(characters: list[dict[str, Any]], size: float, turns: int | None) -> Box:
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
def _style(size: float, heavy: bool, colour: int, font: str) -> Style:
    named = (weight for pattern, weight in _WEIGHTS if pattern.search(font.lower()))
    return Style(size, next(named, BOLD_WEIGHT if heavy else REGULAR_WEIGHT), colour, font)


def _without_overprints(lines: list[Line]) -> list[Line]:
    seen: dict[str, list[Line]] = {}
    kept = []
    for line in lines:
        copies = seen.setdefault(line.text, [])
        x, y = line.box[:2]
        if not any(max(abs(x - other.box[0]), abs(y - other.box[1])) < OVERPRINT_POINTS for other in copies):
            copies.append(line)
            kept.append(line)
    return kept

"""Glyphs of symbol fonts, which the text layer reports as letters or as private characters."""

import re
from collections import Counter

from manualqa.layout.drafts import ICON
from manualqa.layout.geometry import gap_x, gap_y
from manualqa.layout.markers import BULLETS, circled
from manualqa.layout.source.lines import Line, Word

FAMILY_LETTERS = 4
MAX_SYMBOL_CHARACTERS = 2
NEIGHBOUR_EMS = 3.0

_PICTURE_FONT = re.compile(r"ding|icon|sorts|picto|awesome|symbols|bullet", re.IGNORECASE)
_TEXT_FONT = re.compile(
    r"arial|helv|times|cour|calibri|cambria|myriad|minion|verdana|tahoma|frutiger|univers|futura|segoe|"
    r"noto|roboto|sans|serif|gothic|mincho|song|sim|hei|math|symbol|nimbus|liberation|^cm",
    re.IGNORECASE,
)
_PRIVATE = re.compile(r"[\ue000-\uf8ff\ufffd]")
# Word processors move a symbol font's own codes to U+F000 and up.
_PRIVATE_CODES = {
    "symbol": str.maketrans(
        "\uf0b0\uf0b1\uf057\uf06d\uf0a3\uf0b3\uf0b4\uf0ae\uf0ac\uf02d\uf044\uf070\uf0bb\uf0d2\uf0d3\uf0d4\uf020",
        "°±Ωµ≤≥×→←-Δπ≈®©™ ",
    ),
    "wing": str.maketrans("\uf0e0\uf0e8\uf0df\uf0fc\uf0fb\uf020", "→→←✓✗ "),
}


def read_symbols(lines: list[Line]) -> list[Line]:
    """Replace each such glyph with a bullet, a circled number, a real sign or the mark of an icon."""
    fonts = _symbol_fonts(lines)
    openers = Counter((line.words[0].style.font, line.words[0].text) for line in lines)
    cleaned = []
    for line in lines:
        if not _PRIVATE.search(line.text) and not (
            fonts and any(word.style.font in fonts for word in line.words)
        ):
            cleaned.append(line)
            continue
        words: list[Word] = []
        for index, word in enumerate(line.words):
            text = _decoded(word)
            pictorial = word.style.font in fonts and max(text, default="") < "\u0400" and text not in BULLETS
            if pictorial and not _PICTURE_FONT.search(word.style.font):
                # Standing alone, it is more likely a drawing's label in the illustrator's own font.
                pictorial = _has_text_beside(word, lines, fonts)
            if pictorial or (text and not _PRIVATE.sub("", text)):
                opens = index == 0 and not _has_text_beside(word, lines, fonts, left_only=True)
                text = _opening_symbol(word, openers) if opens else ICON
            elif _PRIVATE.match(text) and index == 0:
                text = "•" + _PRIVATE.sub("", text)
            if text := _PRIVATE.sub("", text):
                after_icon = bool(words) and ICON in (text, line.words[index - 1].text)
                words.append(word._replace(text=text, spaced=word.spaced or after_icon))
        if words:
            cleaned.append(line if words == line.words else line.with_words(words))
    return cleaned


def _decoded(word: Word) -> str:
    for name, codes in _PRIVATE_CODES.items():
        if name in word.style.font.lower():
            return word.text.translate(codes).strip()
    return word.text


def _symbol_fonts(lines: list[Line]) -> set[str]:
    """Fonts named for pictures, and fonts of an unknown family that never spell a word."""
    fonts = {word.style.font for line in lines for word in line.words}
    if all(_TEXT_FONT.search(font) and not _PICTURE_FONT.search(font) for font in fonts):
        return set()
    spelling = {
        word.style.font for line in lines for word in line.words if len(word.text) > MAX_SYMBOL_CHARACTERS
    }
    families = {font[:FAMILY_LETTERS] for font in spelling}
    return {
        font
        for font in fonts
        if _PICTURE_FONT.search(font)
        or (not _TEXT_FONT.search(font) and font not in spelling and _is_own_family(font, families))
    }


def _is_own_family(font: str, families: set[str]) -> bool:
    # Type 3 fonts have no names to compare.
    return font[:FAMILY_LETTERS] not in families and not font.startswith("Type3")


def _has_text_beside(word: Word, lines: list[Line], fonts: set[str], left_only: bool = False) -> bool:
    reach = word.style.size * (1.0 if left_only else NEIGHBOUR_EMS)
    return any(
        gap_y(line.box, word.box) < -word.style.size / 2
        and gap_x(line.box, word.box) < reach
        and (line.box[0] < word.box[0] or not left_only)
        and any(other.style.font not in fonts for other in line.words)
        for line in lines
    )


def _opening_symbol(word: Word, openers: Counter[tuple[str, str]]) -> str:
    """Consecutive codes at the starts of lines count something; any other code there is a bullet."""
    font, text = word.style.font, word.text
    if len(text) == 1 and text.isascii() and text.isalnum():
        neighbours = max(openers[font, chr(ord(text) + step)] for step in (-1, 1))
        if neighbours and openers[font, text] <= neighbours + 1:
            return circled(text)
    return circled(text) if len(text) > 1 and text.isdigit() else "•"

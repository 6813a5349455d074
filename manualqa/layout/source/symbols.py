"""Gives one form to the signs and pictures among a page's words."""

import re
from collections import Counter

from manualqa.layout.drafts import ICON
from manualqa.layout.geometry import gap_x, gap_y, width
from manualqa.layout.markers import BULLETS, CROSS, TICK
from manualqa.layout.source.glyphs.corrections import GARBLED, PICTURE
from manualqa.layout.source.lines import Line, Word

MAX_BULLET_EMS = 1.3
SURE_BULLET_EMS = 0.7
BULLET_REACH_EMS = 2.2

_UNREAD = re.compile(rf"[\ue000-\uf8ff{GARBLED}{PICTURE}]+")
_ORNAMENTS = "■-◿★☆✁-✒✙-❵➔-➾"
_BULLET_LIKE = re.compile(rf"{_UNREAD.pattern}|(?![{BULLETS}])[{_ORNAMENTS}]")
_FORMS = str.maketrans(dict.fromkeys("✔✅☑🗸🗹", TICK) | dict.fromkeys("✘✕✖❌❎🗴🗶🗙", CROSS) | {"\ufe0f": None})
_SPECIAL = re.compile(
    rf"[\ue000-\uf8ff{GARBLED}{PICTURE}{TICK}{CROSS}{''.join(map(chr, _FORMS))}{_ORNAMENTS}√×]"
)
_TIMES = re.compile(rf"\d ?{CROSS} ?\d")
# Alone in a cell, these are how many writers type a tick and a cross.
_STAND_INS = {"√": TICK, "×": CROSS}


def read_symbols(lines: list[Line]) -> list[Line]:
    special = {line for line in lines if not line.text.isascii() and _SPECIAL.search(line.text)}
    if not special:
        return lines
    has_ticks = any(line.text.translate(_FORMS) in (TICK, "√") for line in lines)
    bullets = _bullets(
        [line.words[0] for line in special if _BULLET_LIKE.fullmatch(line.words[0].text)], lines
    )
    cleaned = []
    for line in lines:
        if line not in special:
            cleaned.append(line)
        elif has_ticks and line.text in _STAND_INS:
            cleaned.append(line.with_words([line.words[0]._replace(text=_STAND_INS[line.text])]))
        elif words := _plain_words(line, bullets):
            cleaned.append(line.with_words(words))
    return cleaned


def _plain_words(line: Line, bullets: set[Word]) -> list[Word]:
    multiplies = _TIMES.search(line.text.translate(_FORMS))
    words: list[Word] = []
    for word in line.words:
        text = "•" if word in bullets else _UNREAD.sub(ICON, word.text).translate(_FORMS)
        text = text.replace(CROSS, "×") if multiplies else text
        after_picture = bool(words) and words[-1].text in (ICON, "•", TICK, CROSS) and text[:1].isalnum()
        if text and not (text == ICON and GARBLED in word.text and words and words[-1].text == ICON):
            words.append(word._replace(text=text, spaced=word.spaced or after_picture or text == ICON))
    return words


def _bullets(openers: list[Word], lines: list[Line]) -> set[Word]:
    """The pictures that open a list's entries: small, or alike; with text just after them and none before."""
    found = []
    for word in openers:
        size = word.style.size
        level = [line for line in lines if gap_y(line.box, word.box) < -size / 2]
        before = any(line.box[0] < word.box[0] and gap_x(line.box, word.box) < size for line in level)
        after = any(
            line.box[2] > word.box[2] and gap_x(line.box, word.box) < BULLET_REACH_EMS * size
            for line in level
        )
        if after and not before and len(word.text) == 1 and width(word.box) < MAX_BULLET_EMS * size:
            found.append(word)
    kinds = Counter((word.style, round(width(word.box), 1)) for word in found)
    return {
        word
        for word in found
        if kinds[word.style, round(width(word.box), 1)] > 1
        or width(word.box) < SURE_BULLET_EMS * word.style.size
    }

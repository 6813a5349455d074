"""Text that is printed twice in one place: to imitate bold type or a shadow, or as a doubled layer."""

import math
import re
from itertools import groupby

from manualqa.layout.geometry import width
from manualqa.layout.source.lines import Character, Line, Word

OVERPRINT_POINTS = 1.5
OVERPRINT_EMS = 0.14
SHORT_SPAN = 4

_ONE_PAIR = re.compile(r"(\w)\1")
_TWO_PAIRS = re.compile(r"(\w)\1(\w)\2")


def stutters(text: str) -> bool:
    """Whether its letters may each be printed twice. A short span cannot show two such pairs."""
    return bool(_TWO_PAIRS.search(text) if len(text) > SHORT_SPAN else _ONE_PAIR.search(text))


def without_repeated_letters(
    characters: list[Character], text: str, size: float
) -> tuple[list[Character], str]:
    """MuPDF drops only the copies that are very close. `text` matches `characters` one to one."""
    if not stutters(text):
        return characters, text
    kept = [0]
    for index in range(1, len(text)):
        first, copy = characters[kept[-1]], characters[index]
        reach = min(OVERPRINT_EMS * size, 0.6 * width(first["bbox"]))
        if text[index] != text[kept[-1]] or not 0 < math.dist(first["origin"], copy["origin"]) < reach:
            kept.append(index)
    return [characters[index] for index in kept], "".join(text[index] for index in kept)


def without_repeated_lines(lines: list[Line]) -> list[Line]:
    seen: dict[str, list[Line]] = {}
    kept = []
    for line in lines:
        copies = seen.setdefault(line.text, [])
        x, y = line.box[:2]
        if not copies or all(
            abs(y - other.box[1]) >= OVERPRINT_POINTS or abs(x - other.box[0]) >= OVERPRINT_POINTS
            for other in copies
        ):
            copies.append(line)
            kept.append(line)
    return kept


def without_overprinted_words(lines: list[Line]) -> list[Line]:
    """For copies that are cut into lines differently. The longer line stays whole."""
    doubled: dict[Line, set[int]] = {}
    upright = sorted((line for line in lines if line.turns == 0), key=lambda line: line.baseline)
    for index, line in enumerate(upright):
        reach = _reach(line.words[0])
        for other_index in range(index + 1, len(upright)):
            other = upright[other_index]
            if other.baseline - line.baseline > reach:
                break
            if other.box[0] < line.box[2] and line.box[0] < other.box[2]:
                short, long = sorted((line, other), key=lambda one: (len(one.text), one.order))
                _mark_copies(short, long, doubled)
    if not doubled:
        return lines
    return [part for line in lines for part in (_without(line, doubled[line]) if line in doubled else [line])]


def _without(line: Line, copies: set[int]) -> list[Line]:
    runs = groupby(range(len(line.words)), copies.__contains__)
    return [line.with_words([line.words[index] for index in run]) for is_copy, run in runs if not is_copy]


def _mark_copies(short: Line, long: Line, doubled: dict[Line, set[int]]) -> None:
    for index, word in enumerate(short.words):
        for other_index, other in enumerate(long.words):
            if _is_within(word, other) and other_index not in doubled.get(long, ()):
                doubled.setdefault(short, set()).add(index)
            elif _is_within(other, word) and index not in doubled.get(short, ()):
                doubled.setdefault(long, set()).add(other_index)


def _is_within(part: Word, whole: Word) -> bool:
    """A copy may lack the word's punctuation, or some of its letters."""
    reach = min(_reach(part), (part.box[2] - part.box[0]) / 2)
    if abs(part.style.size - whole.style.size) > OVERPRINT_EMS * whole.style.size:
        return False
    opens = whole.text.startswith(part.text) and abs(whole.box[0] - part.box[0]) < reach
    return opens or (whole.text.endswith(part.text) and abs(whole.box[2] - part.box[2]) < reach)


def _reach(word: Word) -> float:
    return max(OVERPRINT_POINTS, OVERPRINT_EMS * word.style.size)

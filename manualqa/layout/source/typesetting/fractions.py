"""Fractions that are built up from several pieces, and how a quotation writes them."""

import re
import unicodedata

from manualqa.layout.markers import LOWERED_DIGITS, RAISED_DIGITS
from manualqa.layout.source.lines import Word, text_of
from manualqa.layout.source.typesetting.shifts import (
    SMALLER_RATIO,
)

FRACTION_SLASH = "⁄"
_VULGAR = {unicodedata.normalize("NFKC", character): character for character in "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"}
_FRACTION = re.compile(
    rf"([{RAISED_DIGITS}]+) ?[/⁄∕] ?([{LOWERED_DIGITS}]+|[0-9]+)|([0-9]+)[/⁄∕]([{LOWERED_DIGITS}]+)"
)
# Without their sizes, only the value tells the whole number from the numerator: 11 over 2 is one and a half.
_IMPROPER = re.compile(rf"(?<![\d.,])([0-9]+){FRACTION_SLASH}([0-9]{{1,2}})(?!\d)")
_PLAIN_FRACTION = re.compile(r"([0-9]+)[/⁄∕]([0-9]+)")
FRACTION_PART = re.compile(rf"[{RAISED_DIGITS}{LOWERED_DIGITS}{FRACTION_SLASH}]")


def written_fraction(numerator: str, denominator: str, after_digit: bool) -> str:
    """One character if Unicode has it, as in 1½. Otherwise a space parts it from a whole number: 1 5/16."""
    top, bottom = (unicodedata.normalize("NFKC", part) for part in (numerator, denominator))
    return _VULGAR.get(top + FRACTION_SLASH + bottom) or f"{' ' * after_digit}{top}/{bottom}"


def small_fraction(run: list[Word], before: Word) -> Word | None:
    """A fraction that is only set in smaller type, straight after its whole number."""
    match = _PLAIN_FRACTION.fullmatch(text_of(run))
    if not match or run[0].spaced or not before.text[-1].isdecimal():
        return None
    if run[0].style.size > SMALLER_RATIO * before.style.size or int(match[1]) >= int(match[2]):
        return None
    box = run[0].box[0], before.box[1], run[-1].box[2], before.box[3]
    return Word(box, written_fraction(match[1], match[2], after_digit=True), before.style, False)


def with_fractions(words: list[Word]) -> list[Word]:
    """A fraction's parts are often several words, which become one."""
    groups: list[list[Word]] = []
    for word in words:
        is_slashed = groups and (word.text[0] in "/⁄∕" or groups[-1][-1].text[-1] in "/⁄∕")
        if groups and (
            not word.spaced or (is_slashed and FRACTION_PART.search(text_of([*groups[-1], word])))
        ):
            groups[-1].append(word)
        else:
            groups.append([word])
    written = []
    for group in groups:
        text = text_of(group)
        new = _IMPROPER.sub(_mixed_number, _FRACTION.sub(_built_up, text))
        base = max(group, key=lambda word: word.style.size)
        box = group[0].box[0], base.box[1], group[-1].box[2], base.box[3]
        written += group if new == text else [Word(box, new, base.style, group[0].spaced)]
    return written


def _built_up(match: re.Match[str]) -> str:
    before = match.string[: match.start()][-1:]
    if before.isalpha():
        return match[0]  # a unit, as in m³/24 h
    numerator, denominator = filter(None, match.groups())
    return written_fraction(numerator, denominator, before.isdecimal())


def _mixed_number(match: re.Match[str]) -> str:
    digits, denominator = match.groups()
    for cut in range(len(digits)):
        if digits[cut] != "0" and int(digits[cut:]) < int(denominator):
            return digits[:cut] + written_fraction(digits[cut:], denominator, cut > 0)
    return f"{digits}/{denominator}"

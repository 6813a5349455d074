"""Error codes and part numbers. F9 and F8 look alike to a model, so they are compared as text."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from manualqa.text.cues import cue_languages, whole_cue
from manualqa.text.languages import Language
from manualqa.text.scripts import UNSPACED

_CODE = re.compile(r"(?<![\w.#/-])([A-Z]{1,3})[-:]?(\d{1,5})([A-Z]?)(?![\w/]|[-.]\d)", re.IGNORECASE)
# A manual may also write "E 09", and "F1/F2".
_WRITTEN = re.compile(r"(?<![^\W_])([A-Z]{1,3})[-:. ]?(\d{1,5})([A-Z]?)(?![^\W_])", re.IGNORECASE)
_RANGE = re.compile(r"\b([A-Z]{1,3})-?(\d{1,3}) ?(?:[-–~…]|\.\.\.|to) ?\1-?(\d{1,3})\b")
# A Russian keyboard gives these letters for a code that is printed in Latin ones.
_CYRILLIC_CODE = re.compile(r"\b[АВЕКМНОРСТХе]{1,2}(?=-?\d)")
_AS_LATIN = str.maketrans("АВЕКМНОРСТХе", "ABEKMHOPCTXe")
_LATIN_RUN = re.compile(r"[A-Za-z0-9][A-Za-z0-9:./-]*")
# How far from a code a word such as "shows" or "error" may stand.
_CONTEXT_CHARACTERS = 20


class Code(NamedTuple):
    letters: str
    number: int
    suffix: str

    def is_sibling_of(self, other: "Code") -> bool:
        """Of the same series, as F8 and F12 are."""
        is_as_long = abs(len(str(self.number)) - len(str(other.number))) <= 1
        return self.letters == other.letters and is_as_long and self[:2] != other[:2]


def without_references(message: str) -> str:
    """An order's or an invoice's number means nothing to a manual, and would lower every score."""
    rest = message
    for language in cue_languages(message):
        rest = _reference_phrase(language).sub("", rest)
    return rest.strip() or message


def _codes_in(text: str) -> set[Code]:
    return set(map(_code, _CODE.finditer(_plain(text))))


class ManualCodes:
    def __init__(self, texts: Iterable[str]) -> None:
        text = "\n".join(map(_plain, texts))
        self._tokens = {token.lstrip("0") for token in re.findall(r"[^\W_]+", text.upper())}
        self._known = {_code(match)[:2] for match in _WRITTEN.finditer(text)}
        for letters, first, last in _RANGE.findall(text):
            self._known.update((letters, number) for number in range(int(first), int(last) + 1))

    def lacks_code_of(self, question: str, quotation: str) -> bool:
        """Whether the question asks about a code that the manual does not have.

        An order number, or another product's model, is not asked about: no word such as "error" or "shows"
        is near it, and the quotation has no code of the same series.
        """
        languages = cue_languages(question)
        question = _plain(question)
        named = (code for language in languages for code in _after_error(language).findall(question))
        if any(code.upper().lstrip("0") not in self._tokens for code in named):
            return True
        quoted = _codes_in(quotation)
        for match in _CODE.finditer(question):
            code = _code(match)
            before = question[: match.start()]
            if code[:2] in self._known or any(_reference(one).search(before) for one in languages):
                continue
            around = question[max(0, match.start() - _CONTEXT_CHARACTERS) : match.end() + _CONTEXT_CHARACTERS]
            is_asked_about = any(whole_cue(one, "reading.code_context").search(around) for one in languages)
            if is_asked_about or any(map(code.is_sibling_of, quoted)):
                return True
        return False


def rows_of_other_codes(question: str, rows: Mapping[int, str]) -> set[int]:
    """Those that have a code, but not the one asked about, when another row has that one."""
    asked = {code[:2] for code in _codes_in(question)}
    if not asked:
        return set()
    written = {number: {code[:2] for code in _codes_in(text)} for number, text in rows.items()}
    if all(map(asked.isdisjoint, written.values())):
        return set()
    return {number for number, codes in written.items() if codes and asked.isdisjoint(codes)}


def _plain(text: str) -> str:
    """With codes in Latin letters, and with spaces around them in a script that has none."""
    if text.isascii():
        return text
    if UNSPACED.search(text):
        return _LATIN_RUN.sub(r" \g<0> ", unicodedata.normalize("NFKC", text)).replace("  ", " ")
    return _CYRILLIC_CODE.sub(lambda letters: letters[0].translate(_AS_LATIN), text)


@cache
def _after_error(language: Language) -> re.Pattern[str]:
    """After "error", a code may be a plain number, begin with a digit, or be two capitals."""
    error = language.edge + language.cue("reading.error_word")
    # Without spaces, a number after the word may as well be a count, as in "failed 3 times".
    digits = r"\d{1,5}" if language.edge else r"\d{2,5}"
    return re.compile(rf"{error}[ :#\"'“‘„«「]+({digits}[A-Z]?|(?-i:[A-Z][A-Z]))(?!\w|[.,]\d)", re.IGNORECASE)


@cache
def _reference(language: Language) -> re.Pattern[str]:
    word = language.edge + language.cue("reading.reference_word")
    return re.compile(rf"{word}\W+(?:\w+\W+){{0,2}}$" if language.edge else rf"{word}\w?\W*$", re.IGNORECASE)


@cache
def _reference_phrase(language: Language) -> re.Pattern[str]:
    """ "My order number is A1234 and", "Order F20417" as a subject, or "order 448120" anywhere."""
    word = language.cue("reading.reference_word")
    number = r"[\w-]" if language.edge else "[A-Z0-9-]"
    return re.compile(
        rf"{language.edge}(?:{language.cue('products.article')} )?"
        rf"(?:{word} {language.cue('reading.reference_label')}|^{word}|{word}(?=\W+\d{{5}}))"
        rf"[ :#：]+(?={number}*\d{{4}}){number}+[.,]?(?: {language.cue('reading.question_joiner')}\b)?",
        re.IGNORECASE | re.MULTILINE,
    )


def _code(match: re.Match[str]) -> Code:
    return Code(match[1].upper(), int(match[2]), match[3].upper())

"""Error codes and part numbers. F9 and F8 look alike to a model, so they are compared as text."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from manualqa.text.languages import ENGLISH

_CODE = re.compile(r"(?<![\w.#/-])([A-Z]{1,3})[-:]?(\d{1,5})([A-Z]?)(?![\w/]|[-.]\d)", re.IGNORECASE)
# A manual may also write "E 09", and "F1/F2".
_WRITTEN = re.compile(r"(?<![^\W_])([A-Z]{1,3})[-:. ]?(\d{1,5})([A-Z]?)(?![^\W_])", re.IGNORECASE)
_RANGE = re.compile(r"\b([A-Z]{1,3})-?(\d{1,3}) ?(?:[-–~…]|\.\.\.|to) ?\1-?(\d{1,3})\b")
# After "error", a code may be a plain number, begin with a digit, or be two capitals.
_AFTER_ERROR = re.compile(
    rf"\b{ENGLISH.cue('reading.error_word')}[ :#\"'“‘]+(\d{{1,5}}[A-Z]?|(?-i:[A-Z][A-Z]))(?!\w|[.,]\d)",
    re.IGNORECASE,
)
_ASKED_ABOUT = re.compile(rf"\b{ENGLISH.cue('reading.code_context')}\b", re.IGNORECASE)
_REFERENCE_WORD = ENGLISH.cue("reading.reference_word")
_REFERENCE = re.compile(rf"\b{_REFERENCE_WORD}\W+(?:\w+\W+){{0,2}}$", re.IGNORECASE)
# "My order number is A1234 and", "Order F20417" as a subject, or "order 448120" anywhere.
_REFERENCE_PHRASE = re.compile(
    rf"\b(?:{ENGLISH.cue('products.article')} )?"
    rf"(?:{_REFERENCE_WORD} {ENGLISH.cue('reading.reference_label')}"
    rf"|^{_REFERENCE_WORD}|{_REFERENCE_WORD}(?=\W+\d{{5}}))"
    rf"[ :#]+(?=[\w-]*\d{{4}})[\w-]+[.,]?(?: {ENGLISH.cue('reading.question_joiner')}\b)?",
    re.IGNORECASE | re.MULTILINE,
)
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
    return _REFERENCE_PHRASE.sub("", message).strip() or message


def _codes_in(text: str) -> set[Code]:
    return set(map(_code, _CODE.finditer(text)))


class ManualCodes:
    def __init__(self, texts: Iterable[str]) -> None:
        text = "\n".join(texts)
        self._tokens = {token.lstrip("0") for token in re.findall(r"[^\W_]+", text.upper())}
        self._known = {_code(match)[:2] for match in _WRITTEN.finditer(text)}
        for letters, first, last in _RANGE.findall(text):
            self._known.update((letters, number) for number in range(int(first), int(last) + 1))

    def lacks_code_of(self, question: str, quotation: str) -> bool:
        """Whether the question asks about a code that the manual does not have.

        An order number, or another product's model, is not asked about: no word such as "error" or "shows"
        is near it, and the quotation has no code of the same series.
        """
        if any(match[1].upper().lstrip("0") not in self._tokens for match in _AFTER_ERROR.finditer(question)):
            return True
        quoted = _codes_in(quotation)
        for match in _CODE.finditer(question):
            code = _code(match)
            if code[:2] in self._known or _REFERENCE.search(question[: match.start()]):
                continue
            around = question[max(0, match.start() - _CONTEXT_CHARACTERS) : match.end() + _CONTEXT_CHARACTERS]
            if _ASKED_ABOUT.search(around) or any(map(code.is_sibling_of, quoted)):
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


def _code(match: re.Match[str]) -> Code:
    return Code(match[1].upper(), int(match[2]), match[3].upper())

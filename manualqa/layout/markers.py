"""The bullets and numbers that open list entries, and the words that open notes and captions."""

import re
import unicodedata
from enum import Enum, auto
from typing import NamedTuple

from manualqa.text.languages import cue_in_any_language
from manualqa.text.scripts import UNSPACED_LETTERS

TICK, CROSS = "✓", "✗"
# Alone, these are the value of a table's cell.
CELL_SIGNS = (TICK, CROSS, "●", "○")
COMPARISONS = ("≤", "≥", "<", ">")
BULLETS = "•●○◦▪▫■□◆◇♦·∙‣⁃・►▶▸➢➤➔❖❑✓✔✗»↳"
DASHES = "-–—−*>※"
CIRCLED = "①-⑳⓫-⓴❶-❿➀-➓㉑-㉟Ⓐ-ⓩ"
RAISED_DIGITS, LOWERED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
RAISED_LETTERS = "ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"
RAISED = str.maketrans(
    "0123456789abcdefghijklmnoprstuvwxyz+-−–=()", RAISED_DIGITS + RAISED_LETTERS + "⁺⁻⁻⁻⁼⁽⁾"
)
LOWERED = str.maketrans("0123456789", LOWERED_DIGITS)


class Kind(Enum):
    BULLET = auto()
    DASH = auto()
    NUMBER = auto()
    LETTER = auto()
    CIRCLED = auto()


class Marker(NamedTuple):
    kind: Kind
    ordinal: int = 0  # 0 for a bullet or dash


_OPENING = re.compile(
    rf"(?P<bullet>[{BULLETS}])|(?P<dash>[{re.escape(DASHES)}])\s|(?P<circled>[{CIRCLED}])"
    rf"|(?:(?i:{cue_in_any_language('layout.step')})\s?(?P<step>\d{{1,2}})\b(?!\.\d))"
    r"|[A-Z]?\d{1,2}-(?P<substep>\d{1,2})(?:[.)]\s|\s?—)"
    r"|[(（]?(?P<number>\d{1,2})(?:\s?[.)](?:\s|$|(?=[^\W\d_]{2}))|[）、．](?!\d))"
    r"|\(?(?P<letter>[a-z]|[A-H])[.)](?:\s|$)"
)
_AFTER_NUMBER = re.compile(r"^(?:[.:：)]| [-–—:] )(?!\d)")
_WARNING_WORDS = cue_in_any_language("layout.warning")
_NOTE_WORDS = cue_in_any_language("layout.note")
# The word stands alone, or is set off by punctuation: "Note the serial number" is no note.
_ALERT = re.compile(
    rf"(?:\[icon\]|\W)*(?:(?P<warning>{_WARNING_WORDS})|{_NOTE_WORDS})(?: \d)?"
    r"(?:(?P<alone>\W*$)|\s*[:：!]|\s+[-–—]\s)",
    re.IGNORECASE,
)
FIGURE_NAME = r"\d+(?:[-–.]\d+)*(?:[a-zA-Z](?![a-zA-Z]))?|(?<![a-zA-Z])(?-i:[A-Z])\d{0,2}(?![a-zA-Z\d])"
_NUMBERED_FIGURE = cue_in_any_language("layout.figure") + rf"\.?\s?({FIGURE_NAME})"
# In Chinese and Japanese, no space comes before the word.
FIGURE_REFERENCE = re.compile(rf"(?<![^\W{UNSPACED_LETTERS}]){_NUMBERED_FIGURE}", re.IGNORECASE)
# "Figure 3 shows ..." is a sentence about the figure, so a caption's number has no lower-case word after it.
FIGURE_CAPTION = re.compile(rf"(?i:{_NUMBERED_FIGURE})(?![-–.]?\d|,|\s*[a-z])")
TABLE_CAPTION = re.compile(
    f"(?i:{cue_in_any_language('layout.table')})" + r"\s?\d+(?:[-–.]\d+)*(?![-–.]?\d|,|\s+[a-z])"
)
# A raised number or letter, or stars and daggers with an optional number.
FOOTNOTE_MARK = rf"[*†‡]{{1,4}}[{RAISED_DIGITS}]{{0,2}}⁾?|⁽?(?:[{RAISED_DIGITS}]{{1,2}}|[{RAISED_LETTERS}])⁾?"
FOOTNOTE_OPENING = re.compile(FOOTNOTE_MARK)


class Alert(NamedTuple):
    is_warning: bool
    label_only: bool


def opening_marker(text: str) -> Marker | None:
    match = _OPENING.match(text)
    if not match:
        return None
    token = match[match.lastgroup or 0]
    match match.lastgroup:
        case "bullet":
            return Marker(Kind.BULLET)
        case "dash":
            return Marker(Kind.DASH)
        case "letter":
            return Marker(Kind.LETTER, _alphabet_position(token))
        case "circled":
            return Marker(Kind.CIRCLED, int(unicodedata.numeric(token, 0)) or _alphabet_position(token))
    return Marker(Kind.NUMBER, int(token))


def split_marker(text: str) -> tuple[Marker | None, str]:
    """The opening marker, and the text after it."""
    match = _OPENING.match(text)
    if not match:
        return None, text
    rest = text[match.end() :]
    if match["step"] or match["circled"]:
        rest = _AFTER_NUMBER.sub("", rest)
    return opening_marker(text), rest.strip()


def split_alert(text: str) -> tuple[str, str]:
    """The label that opens a note or a warning, if any, and the text after it."""
    end = match.end() if (match := _ALERT.match(text)) else 0
    return text[:end].strip(), text[end:].strip()


def opening_alert(text: str) -> Alert | None:
    match = _ALERT.match(text)
    return Alert(match["warning"] is not None, match["alone"] is not None) if match else None


def circled(token: str) -> str:
    """A digit string or letter as it looks inside a ring, if Unicode has such a character."""
    if token.isascii() and token.isdigit() and 1 <= int(token) <= 35:
        return chr(ord("①") + int(token) - 1 if int(token) <= 20 else ord("㉑") + int(token) - 21)
    if len(token) == 1 and token.isascii() and token.isalpha():
        return chr(ord("Ⓐ" if token.isupper() else "ⓐ") + _alphabet_position(token) - 1)
    return token


def _alphabet_position(letter: str) -> int:
    return ord(unicodedata.normalize("NFKC", letter).lower()) - ord("a") + 1

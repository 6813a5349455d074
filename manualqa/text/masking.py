"""Taking a customer's contact details out of text that is sent or published."""

import ipaddress
import re
from functools import cache

from manualqa.text.languages import ENGLISH, cue_in_any_language
from manualqa.text.messages import clean_message
from manualqa.text.scripts import UNSPACED_LETTERS

EMAIL_MASK, NUMBER_MASK = "[e-mail]", "[number]"
NAME_MASK, ADDRESS_MASK = "[name]", "[address]"
# The shortest phone numbers. Order, card and serial numbers of this length are masked too.
MIN_DIGITS = 7

# Scripts without spaces would make a whole sentence part of an address.
_LETTER = rf"[^\W{UNSPACED_LETTERS}]"
_AT = r"(?:[@＠]| @ | ?[\[(]at[\])] ?)"
_DOT = r"(?:\.| ?[\[(]dot[\])] ?)"
_EMAIL = (
    rf"(?:{_LETTER}|[.+'%=-]){{1,64}}{_AT}(?:(?:{_LETTER}|-){{1,63}}{_DOT}){{1,8}}(?:(?!\d){_LETTER}){{2,24}}"
)
_GAP = r"[ \u00a0\u2009\u202f./()（）\-‐‑–－]"
_DIGITS = re.compile(rf"[+＋]?[(（]?\d(?:{_GAP}{{0,3}}\d)*")
_DATE = re.compile(r"(?:\d\d?([./-])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d([./-])\d\d?\2\d\d?)(?: \d\d?)?")
_ROUND_RANGE = re.compile(r"([1-9]\d{0,3}0) ?[-–/] ?([1-9]\d{0,3}0)")
_AFTER_LABEL = re.compile(
    rf"\b{cue_in_any_language('messages.contact_label')}(?<=\w\w)\.?:? ?$", re.IGNORECASE
)
_CAPITALISED = r"(?!I\b)[A-ZÀ-ÞА-ЯЁ][^\W\d_]{1,24}(?:['’-][^\W\d_]{1,24})?\b|[A-Z]['’][^\W\d_]{2,24}"
_NAME = (
    rf"(?:{_CAPITALISED})(?: (?:(?:van|von|de|der|den|da|dos|di|del|la) ){{0,2}}(?:{_CAPITALISED})){{0,2}}"
)
_HOUSE = r"\b\d{1,5}[A-Za-z]?(?:[-/]\d{1,4})?\b"


def mask_message(text: str, public: str = "") -> str:
    """A ticket without its greeting, signature, addresses, phone numbers and its writer's name."""
    return mask_contacts(clean_message(text), public)


def mask_contacts(text: str, public: str = "") -> str:
    """A number that `public` prints too, such as a part number in the manual, stays. So does an address."""
    if re.search(_AT, text, re.IGNORECASE):
        text = re.sub(_EMAIL, EMAIL_MASK, text, flags=re.IGNORECASE)
    text = _pattern("messages.introduction").sub(_without_name, text)
    # Every kind of address has a digit, and most messages have none.
    if not re.search(r"\d", text):
        return text
    text = _pattern("messages.address").sub(
        lambda found: found[0] if found[0] in public else ADDRESS_MASK, text
    )
    printed = cache(lambda: {_digits(number) for number in _DIGITS.findall(public)})

    def masked(match: re.Match[str]) -> str:
        number, digits = match[0], _digits(match[0])
        if _AFTER_LABEL.search(match.string[max(0, match.start() - 20) : match.start()]) and len(digits) > 4:
            return NUMBER_MASK
        is_harmless = len(digits) < MIN_DIGITS or digits in printed() or _is_technical(number)
        return number if is_harmless else NUMBER_MASK

    return _DIGITS.sub(masked, text)


@cache
def _pattern(key: str) -> re.Pattern[str]:
    """Of every language, since an address need not be in the language of its message."""
    cue = cue_in_any_language(key).replace("{town}", ENGLISH.cue("messages.town"))
    return re.compile(cue.replace("{name}", _NAME).replace("{house}", _HOUSE))


def _without_name(introduction: re.Match[str]) -> str:
    start, end = introduction.span(introduction.lastindex or 0)
    text = introduction.string
    return text[introduction.start() : start] + NAME_MASK + text[end : introduction.end()]


def _digits(number: str) -> str:
    return re.sub(r"\D", "", number)


def _is_technical(number: str) -> bool:
    """A date, a range such as 800-1400, or an address in a home network."""
    number = number.lstrip("(")
    if ends := _ROUND_RANGE.fullmatch(number):
        return int(ends[1]) < int(ends[2]) <= 5 * int(ends[1]) and ends[2].endswith("00")
    try:
        return bool(_DATE.fullmatch(number)) or ipaddress.ip_address(number).is_private
    except ValueError:
        return False

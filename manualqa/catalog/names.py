"""Product names and model codes as text, and the marks of a revision."""

import re
import unicodedata

from manualqa.text.languages import cue_in_any_language
from manualqa.text.scripts import UNSPACED_LETTERS

_PIECE = rf"(?:[^\W_{UNSPACED_LETTERS}]+\+?)"
# A word of a name. Hyphens join, as in KT-200, and a plus belongs to it, as in S7+.
NAME_WORD = re.compile(rf"{_PIECE}(?:[-‐‑]{_PIECE})*|[{UNSPACED_LETTERS}]+")

# A shorter code is too often something else: an error, a key or a programme.
MIN_CODE_LENGTH = 4

_NOT_IN_KEY = re.compile(r"[^\w+]|_")
_AMOUNT = re.compile(rf"[\d-]+{cue_in_any_language('products.after_number')}", re.IGNORECASE)
_REVISION = cue_in_any_language("products.revision")
# Not every year, since 2000 is more often a series.
_DATE = r"20[1-3]\d(?:[-_./]?[01]\d(?:[-_./]?[0-3]\d)?)?"
_FILE_MARK = re.compile(
    rf"(?:[-_. ]+(?:(?:v|{_REVISION})[-_. ]?\d\d?(?:[._]\d+)*|r\d|{_REVISION}[-_. ]?[a-z]\d*|{_DATE}"
    rf"|{cue_in_any_language('products.file_state')}\d?)| ?\(\d+\))$",
    re.IGNORECASE,
)
_COVER_MARK = re.compile(
    rf"\b(?:{_REVISION}\b[.: ]*(?:v?\d[\w.]*|[a-z]\d*\b)|v\d+(?:\.\d+)+"
    r"|\d\d?[./](?:\d\d?[./])?(?:19|20)\d\d\b"
    rf"|(?:{cue_in_any_language('products.month')} (?:\d\d?,? )?)?(?<![\w-]){_DATE}\b)",
    re.IGNORECASE,
)


def name_key(text: str) -> str:
    """The same however the name is cased, spaced or hyphenated."""
    return _NOT_IN_KEY.sub("", unicodedata.normalize("NFKC", text.replace("™", "")).casefold())


def is_model_code(word: str) -> bool:
    """Letters and digits together, but not an amount such as 230V or 24-hour."""
    has_both = any(map(str.isdigit, word)) and any(map(str.isalpha, word))
    return has_both and not _AMOUNT.fullmatch(word)


def is_year(key: str) -> bool:
    return bool(re.fullmatch(_DATE, key))


def series_of(key: str) -> str:
    """The letters before a code's first digit, which sibling models share."""
    return re.split(r"\d", key, maxsplit=1)[0]


def without_file_marks(name: str) -> str:
    """ "oven_v2", "oven rev B" and "oven (1)" are all "oven"."""
    while (mark := _FILE_MARK.search(name)) and name[: mark.start()].rpartition("/")[2]:
        name = name[: mark.start()]
    return name


def without_cover_marks(cover: str) -> str:
    """Without dates and version numbers."""
    return _COVER_MARK.sub(";", cover)

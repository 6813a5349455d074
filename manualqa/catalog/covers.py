"""A product's name and model codes, guessed from its manual's title, cover and file name."""

import re
from collections.abc import Iterable
from itertools import islice, takewhile
from typing import NamedTuple

from manualqa.catalog.names import (
    MIN_CODE_LENGTH,
    NAME_WORD,
    is_model_code,
    name_key,
    series_of,
    without_cover_marks,
    without_file_marks,
)
from manualqa.schemas.regions import Region, Role
from manualqa.text.languages import words_in_any_language
from manualqa.text.words import FUNCTION_WORDS

COVER_WORDS = 40
# The product is named this early. Codes further down are mostly those of accessories, or of the print.
TITLE_WORDS = 12
MAX_NAME_WORDS = 4
MIN_WORD_LETTERS = 3

# Words that never name a product.
GENERIC_WORDS = words_in_any_language("products.cover_words") | {w for w in FUNCTION_WORDS if len(w) > 1}
VARIANT_WORDS = words_in_any_language("products.variant_words")
COMMON_NAMES = words_in_any_language("products.common_names")

_ADDRESS = re.compile(r"\S*(?:www\.|https?:|@|\.(?:pdf|docx?|indd|fm)\b)\S*|['’]s\b", re.IGNORECASE)
_VERSION = re.compile(r"v\d\d?|r\d")
# What may stand between two words of one name, or of a list of models.
_JOINT = re.compile(r"[®™]? ?[/&,]? ?")


class Guess(NamedTuple):
    title: str
    models: tuple[str, ...]


def cover_text(title: str, regions: Iterable[Region]) -> str:
    front = [region for region in regions if region.page == 1 and region.role != Role.CONTENTS]
    front.sort(key=lambda region: region.role != Role.HEADING)
    words = (word for text in (title, *(region.text for region in front)) for word in text.split())
    return " ".join(islice(words, COVER_WORDS))


def title_words(cover: str) -> list[str]:
    """The words at the top of a cover that may say what the product is."""
    words = NAME_WORD.findall(_plain(cover))[:TITLE_WORDS]
    return [word for word in words if word.casefold() not in GENERIC_WORDS]


def cover_codes(cover: str) -> list[str]:
    """Every code on it that is long enough to be a model's."""
    words = NAME_WORD.findall(_plain(cover))
    return [word for word in words if is_model_code(word) and len(name_key(word)) >= MIN_CODE_LENGTH]


def file_words(name: str) -> list[str]:
    """In a file's name a hyphen often stands for a space, so it parts words."""
    words = NAME_WORD.findall(name.rpartition("/")[2].replace("-", " "))
    return [word for word in words if word.casefold() not in GENERIC_WORDS]


def cover_key(cover: str) -> str:
    """The same for two revisions of one document."""
    words = map(name_key, NAME_WORD.findall(_plain(cover)))
    # A date that comes or goes moves the end of the stored words, so the end is left out.
    return " ".join(islice((w for w in words if not _VERSION.fullmatch(w)), COVER_WORDS - TITLE_WORDS))


def guess_product(name: str, cover: str) -> Guess:
    text = _plain(cover)
    words = list(NAME_WORD.finditer(text))
    in_file = file_words(without_file_marks(name))
    models = _models([word[0] for word in words], name_key("".join(in_file)))
    on_cover = _title(text, words, models, in_file)
    cover_keys = [name_key(word) for word in NAME_WORD.findall(on_cover)]
    has_brand_and_model = bool(models) and not is_model_code(cover_keys[0])
    # A brand is often only a logo on the cover, and then the file's name says more.
    file_says_more = _is_descriptive(in_file) and (
        len(cover_keys) < 2 or name_key(in_file[0]) not in cover_keys
    )
    if on_cover and (has_brand_and_model or not file_says_more):
        return Guess(on_cover, models)
    spellings = {name_key(word[0]): word[0] for word in words if not word[0].islower()}
    spelt = (
        spellings.get(name_key(w), w.upper() if is_model_code(w) else w[0].upper() + w[1:]) for w in in_file
    )
    return Guess(" ".join(spelt) or name.rpartition("/")[2], models)


def _is_descriptive(in_file: list[str]) -> bool:
    """Unlike "a17" or "88231"."""
    return any(word.isalpha() and len(word) >= MIN_WORD_LETTERS for word in in_file)


def _plain(cover: str) -> str:
    """Without addresses, dates and version numbers. A word such as "LA35C-Manual" is parted."""

    def parted(word: re.Match[str]) -> str:
        pieces = word[0].split("-")
        has_generic = any(len(piece) > 2 and piece.casefold() in GENERIC_WORDS for piece in pieces)
        return " ".join(pieces) if has_generic else word[0]

    return NAME_WORD.sub(parted, without_cover_marks(_ADDRESS.sub(";", cover)))


def _models(words: list[str], file_key: str) -> tuple[str, ...]:
    """The codes that the file's name confirms, or else those at the top, and the rest of their series."""
    codes = {name_key(word): word for word in reversed(words) if is_model_code(word)}
    keys = [key for key in dict.fromkeys(map(name_key, words)) if key in codes and key not in COMMON_NAMES]
    early = set(map(name_key, words[:TITLE_WORDS]))
    leading = [key for key in keys if key in file_key] or [key for key in keys if key in early]
    # "V8" is a model only if there is no other.
    leading = [key for key in leading if not _VERSION.fullmatch(key)] or leading[:1]
    series = set(map(series_of, leading))
    return tuple(codes[key] for key in keys if key in leading or series_of(key) in series)


def _title(text: str, words: list[re.Match[str]], models: tuple[str, ...], in_file: list[str]) -> str:
    """The words around the first model code, or else around the first word that the file's name has too."""
    keys = [name_key(word[0]) for word in words]
    file_keys = {name_key(word) for word in in_file}
    model_keys = set(map(name_key, models))
    places = range(len(words))
    capitalised = [
        i for i in places[:TITLE_WORDS] if words[i][0][0].isupper() and keys[i] not in GENERIC_WORDS
    ]
    if not _is_descriptive(in_file):
        file_keys.update(keys[i] for i in capitalised)
    anchors = [i for i in places if keys[i] in model_keys] or [i for i in capitalised if keys[i] in file_keys]
    if not anchors:
        return ""
    first = anchors[0]

    def are_joined(left: int) -> bool:
        return bool(_JOINT.fullmatch(text[words[left].end() : words[left + 1].start()]))

    def belongs_before(i: int) -> bool:
        return are_joined(i) and i in capitalised and keys[i] not in keys[i + 1 : first + 1]

    def belongs_after(i: int) -> bool:
        is_confirmed = keys[i] in file_keys and not models
        is_part = keys[i] in model_keys or keys[i] in VARIANT_WORDS or (keys[i].isdigit() and not models)
        return are_joined(i - 1) and (is_confirmed or is_part) and keys[i] not in keys[first:i]

    before = list(takewhile(belongs_before, reversed(places[:first])))[: MAX_NAME_WORDS // 2]
    after = list(takewhile(belongs_after, places[first + 1 : first + MAX_NAME_WORDS]))
    return text[words[first - len(before)].start() : words[first + len(after)].end()]

"""The runs of words in a question that look like a product's name, whether the product is known or not."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from manualqa.catalog.covers import COMMON_NAMES, GENERIC_WORDS, VARIANT_WORDS
from manualqa.catalog.names import NAME_WORD, is_model_code, is_year, name_key
from manualqa.catalog.vocabulary import Vocabulary
from manualqa.text.languages import ENGLISH, cue_in_any_language
from manualqa.text.words import FUNCTION_WORDS

MAX_WORDS_JOINED = 5
# If more of a sentence's words have capitals, as in a mail's subject, they say nothing about names.
MAX_CAPITALISED_SHARE = 0.8

_SENTENCE = re.compile(r"(?:[^.?!\n]|[.?!](?=\w))+")
_JOINT = re.compile(r"[®™]?(?:[ _/-]?| & )")
_JOINT_IN_ALIAS = re.compile(r"[ _./-]{1,3}")
_UNIT = re.compile(rf" ?{cue_in_any_language('products.after_number')}\b", re.IGNORECASE)
_NO_PRODUCT_BEFORE = re.compile(rf"\b{cue_in_any_language('products.not_before')}\W+$", re.IGNORECASE)
_NO_PRODUCT_AFTER = re.compile(rf" {cue_in_any_language('products.not_after')}\b", re.IGNORECASE)
_INSIDE_NAME = frozenset(ENGLISH.words("products.inside_name"))
_OWNED = re.compile(
    rf"(?<!\w)(?P<verb>{ENGLISH.cue('products.before_amount')} )?{ENGLISH.cue('products.owner')} "
    rf"(?:{ENGLISH.cue('products.modifier')} )*$",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    "|".join(ENGLISH.cue(f"products.{key}") for key in ("modifier", "not_before", "numbered"))
)
_WORD_AND_NUMBER = re.compile(
    rf"[a-z]{{3,}} ([1-9]\d{{2,4}})(?={ENGLISH.cue('products.after_model_number')})"
)
# How far before a code the word "order" or "error" is looked for.
_CONTEXT_CHARACTERS = 30


class Kind(Enum):
    # A whole SKU or alias.
    ALIAS = auto()
    # Letters and digits.
    CODE = auto()
    # "Pro", a number or a letter. It counts only after another part of a name.
    VARIANT = auto()
    # A word that the vocabulary has, or that is written with a capital.
    WORD = auto()
    # Such as "model" and "series".
    FILLER = auto()


class Part(NamedTuple):
    kind: Kind
    key: str
    start: int
    end: int
    # It has a capital that neither the start of a sentence nor a heading's style explains.
    is_capitalised: bool = False


class Phrase(NamedTuple):
    parts: list[Part]
    sentence: str
    # The rest of the sentence.
    before: str
    after: str

    @property
    def stands_alone(self) -> bool:
        return ends_noun_phrase(self.after)


def ends_noun_phrase(after: str) -> bool:
    """No word follows that the name might describe, as it does in "my Acme account"."""
    next_word = NAME_WORD.match(after, 1) if after.startswith(" ") else None
    return not after.startswith(("'", "’")) and (not next_word or next_word[0].casefold() in FUNCTION_WORDS)


def phrases_in(question: str, vocabulary: Vocabulary) -> Iterator[Phrase]:
    # In German every noun has a capital.
    is_english = sum(word in FUNCTION_WORDS for word in question.casefold().split()) > 0
    for sentence in _SENTENCE.finditer(question):
        words = list(NAME_WORD.finditer(question, *sentence.span()))
        capitals = sum(word[0][0].isupper() or word[0][0].isdigit() for word in words)
        reads_capitals = is_english and capitals <= MAX_CAPITALISED_SHARE * len(words)
        for parts in _runs(question, words, vocabulary, reads_capitals):
            before, after = (
                question[sentence.start() : parts[0].start],
                question[parts[-1].end : sentence.end()],
            )
            yield Phrase(parts, sentence[0], before, after)


def _runs(
    question: str, words: list[re.Match[str]], vocabulary: Vocabulary, reads_capitals: bool
) -> list[list[Part]]:
    runs: list[list[Part]] = []
    position = 0
    for place, word in enumerate(words):
        if word.start() < position:
            continue
        is_capitalised = reads_capitals and place > 0 and word[0][0].isupper()
        part = _joined(question, words[place : place + MAX_WORDS_JOINED], vocabulary)
        part = part or _single(word, vocabulary, is_capitalised) or _word_before_number(question, word)
        if part is None or _is_something_else(question, part):
            continue
        if part.kind is Kind.VARIANT and place and _is_no_variant(word[0], words[place - 1][0], vocabulary):
            continue
        position = part.end
        if runs and _JOINT.fullmatch(question[runs[-1][-1].end : part.start]):
            runs[-1].append(part)
        elif part.kind is not Kind.VARIANT or part.key in vocabulary.names:
            runs.append([part])
    return runs


def _joined(question: str, words: list[re.Match[str]], vocabulary: Vocabulary) -> Part | None:
    """The longest alias, or code such as "DW 45", that begins with the first word."""
    start, key, found = words[0].start(), "", None
    for place, word in enumerate(words):
        if place and not _JOINT_IN_ALIAS.fullmatch(question[words[place - 1].end() : word.start()]):
            break
        key += name_key(word[0])
        if key in vocabulary.aliases:
            found = Part(Kind.ALIAS, key, start, word.end())
        elif (place and key in vocabulary.names and is_model_code(key) and _begins_code(words[0][0])) or (
            place == 1 and word[0].isdigit() and _is_series(words[0][0], vocabulary)
        ):
            found = Part(Kind.CODE, key, start, word.end())
    return found


def _begins_code(word: str) -> bool:
    """In "a 45" the first word is no part of a code."""
    return word.isupper() or word.casefold() not in FUNCTION_WORDS


def _is_series(word: str, vocabulary: Vocabulary) -> bool:
    return len(word) > 1 and word.casefold() in vocabulary.series and word.casefold() not in FUNCTION_WORDS


def _single(word: re.Match[str], vocabulary: Vocabulary, is_capitalised: bool) -> Part | None:
    text, key = word[0], name_key(word[0])
    kind = None
    if key in _INSIDE_NAME:
        kind = Kind.FILLER
    elif is_model_code(text) and key not in COMMON_NAMES:
        # KT-200-EU is a KT-200.
        shorter = name_key(text.rpartition("-")[0])
        is_regional = key not in vocabulary.names and shorter in vocabulary.names and is_model_code(shorter)
        kind, key = Kind.CODE, shorter if is_regional else key
    elif key in VARIANT_WORDS or key.isdigit() or (len(key) == 1 and text.isupper() and text != "I"):
        kind = Kind.VARIANT
    elif key in vocabulary.names or key in vocabulary.kinds or (is_capitalised and key not in COMMON_NAMES):
        kind = None if key in GENERIC_WORDS or len(key) == 1 else Kind.WORD
    return Part(kind, key, word.start(), word.end(), is_capitalised) if kind else None


def _word_before_number(question: str, word: re.Match[str]) -> Part | None:
    """In "my latitude 5400" the number shows that the word is a name, though it has no capital."""
    name = _WORD_AND_NUMBER.match(question, word.start())
    if not name or is_year(name[1]) or _NO_NAME.fullmatch(word[0]):
        return None
    owned = _OWNED.search(question, max(0, word.start() - 2 * _CONTEXT_CHARACTERS), word.start())
    is_ordinary = any(word[0] in known for known in (FUNCTION_WORDS, GENERIC_WORDS, COMMON_NAMES))
    return Part(Kind.WORD, word[0], *word.span()) if owned and not owned["verb"] and not is_ordinary else None


def _is_no_variant(word: str, before: str, vocabulary: Vocabulary) -> bool:
    """As in "the KT200 max volume", or a year of make."""
    is_known = name_key(before + word) in vocabulary.names
    return not is_known and ((word.islower() and not before.islower()) or is_year(word))


def _is_something_else(question: str, part: Part) -> bool:
    """An error code, an order's number, an amount, or the name of a shop."""
    ends_in_number = question[part.start : part.end].split()[-1].isdigit()
    unit = _UNIT.match(question, part.end)
    if ends_in_number and unit and unit[0].strip() not in FUNCTION_WORDS:
        return True
    before = question[max(0, part.start - _CONTEXT_CHARACTERS) : part.start]
    has_digit = any(map(str.isdigit, part.key))
    is_referred_to = has_digit and _NO_PRODUCT_BEFORE.search(before)
    is_short = part.kind is Kind.CODE and len(part.key) <= 3
    return bool(is_referred_to or (is_short and _NO_PRODUCT_AFTER.match(question, part.end)))

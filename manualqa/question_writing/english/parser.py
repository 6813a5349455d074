"""spaCy's English model: its parser, helped over imperatives, and its dictionary."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from manualqa.question_writing.english.lexicon import (
    DETERMINERS,
    INSTRUCTION_VERBS,
    PARTS,
    PLAIN_VERBS,
    PREPOSITIONS,
    PRODUCTS,
)
from manualqa.schemas.errors import ManualQAError
from manualqa.text.words import FUNCTION_WORDS

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MODEL = "en_core_web_sm"
# Put before an imperative, which the model would often take for a noun: "Tap Settings > Display".
ADDRESS = "you should"

_COUNTABLE = PARTS | PRODUCTS
_FRONTED = re.compile(
    r"(?:To|In order to|If|When|Before|After|Once|While|For|In|On|From|With|Using)\b[^,]*, "
)
_OPENER = re.compile(
    r"(?:(?:please|always|simply|just|then|first|only) )*(do not |don't |never )?(\w+) (.*)", re.I
)
_FINITE_SOON = re.compile(
    r"(?:(?!that|if|when|wh\w+|until|to\b|sure)[\w-]+ ){0,3}(?:is|are|will|can|may|has)\b"
)


def require_model() -> None:
    if find_spec(MODEL) is None:
        raise ManualQAError(f"faq needs spaCy's English model; install it: python -m spacy download {MODEL}")


@cache
def _pipeline() -> "Language":
    require_model()
    import spacy

    return spacy.load(MODEL, exclude=["ner"])


def parse(sentences: Iterable[str]) -> list["Doc"]:
    return list(_pipeline().pipe(sentences, batch_size=128))


def with_subject(sentence: str) -> str:
    """The sentence, with `ADDRESS` before its main verb if that is an imperative."""
    fronted = _FRONTED.match(sentence)
    start = fronted.end() if fronted else 0
    if not (opener := _OPENER.match(sentence, start)):
        return sentence
    negation, verb, rest = opener[1], opener[2].lower(), opener[3]
    is_plain = verb in PLAIN_VERBS or is_order(verb, rest)
    if not negation and not is_plain and (verb not in INSTRUCTION_VERBS or _FINITE_SOON.match(rest)):
        return sentence
    address = ADDRESS if start else ADDRESS.capitalize()
    return f"{sentence[:start]}{address} {'not ' if negation else ''}{verb} {rest}"


def is_order(word: str, rest: str) -> bool:
    """Any verb in its base form is one if a noun phrase follows at once, as in "Grease the chain"."""
    if rest.partition(" ")[0].lower() not in DETERMINERS:
        return False
    is_other_kind = word in FUNCTION_WORDS or word in PREPOSITIONS or word in dictionary("adv")
    return word in INSTRUCTION_VERBS or (word in dictionary("verb") and not is_other_kind)


def with_articles(sentence: "Doc") -> str:
    """Puts back the "the" that terse manuals leave out: "Release parking brake"."""
    starts = {
        noun.left_edge.i
        for noun in sentence
        if noun.tag_ == "NN"
        and noun.text in _COUNTABLE
        and noun.dep_ in ("dobj", "pobj", "nsubj", "nsubjpass")
        and noun.head.lower_ not in ("of", "by", "per", "via")
        and all(
            token.tag_ in ("NN", "JJ", "VBG", "HYPH") and token.is_lower
            for token in sentence[noun.left_edge.i : noun.i]
        )
        and noun.left_edge.i
        and sentence[noun.left_edge.i - 1].pos_ in ("VERB", "ADP", "SCONJ")
    }
    return "".join(
        f"the {token.text_with_ws}" if token.i in starts else token.text_with_ws for token in sentence
    )


@cache
def dictionary(part_of_speech: str) -> frozenset[str]:
    """Base forms of "noun", "verb", "adj" or "adv"."""
    lookups = _pipeline().get_pipe("lemmatizer").lookups  # type: ignore[attr-defined]
    return frozenset(lookups.get_table("lemma_index")[part_of_speech])


def is_word(word: str) -> bool:
    word = word.lower()
    stems = word, word[:-1], word[:-2], word[:-3], f"{word[:-3]}e", f"{word[:-3]}y", word[:-4]
    forms = stems if word.endswith("ing") else stems[:-1] if word.endswith(("s", "ed")) else stems[:1]
    return any(form in dictionary(kind) for form in forms for kind in ("noun", "verb", "adj", "adv"))


def verb_of_gerund(word: str) -> str | None:
    if not word.lower().endswith("ing"):
        return None
    stem = word.lower()[:-3]
    forms = [stem, f"{stem}e", *([stem[:-1]] if stem[-1:] == stem[-2:-1] else [])]
    known = [form for form in forms if form in INSTRUCTION_VERBS]
    # "Taping" is of "tape" even though "tap" is a verb, whose last letter would have doubled.
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", stem):
        known, forms = [form for form in known if form != stem], forms[1:]
    return next(iter(known or [form for form in forms if len(form) > 2 and form in dictionary("verb")]), None)

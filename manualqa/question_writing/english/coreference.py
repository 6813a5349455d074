"""Replacing pronouns by what they refer to. A doubtful one is left, and its question is then dropped."""

import re

from spacy.tokens import Doc, Token

from manualqa.question_writing.english.lexicon import FEATURES, PRODUCTS, is_among

MAX_ANTECEDENT_TOKENS = 7
SUBJECTS = ("nsubj", "nsubjpass")

PRONOUN = re.compile(r"\b(?:it|they|them)\b", re.IGNORECASE)
_THIS_PRODUCT = re.compile(
    rf"\b(th)is(?= (?:\w+ )?(?:{'|'.join(sorted(PRODUCTS))}|package)\b)", re.IGNORECASE
)
_THIS_FEATURE = re.compile(
    r"\b[Tt]his (feature|function|mode|option|setting|app|system)\b(?! [a-z]+ (?:is|are)\b)"
)


def with_topic(sentence: str, topic: str | None) -> str:
    """Reads "this appliance" as the product, and "this feature" as the one that the heading names."""
    sentence = _THIS_PRODUCT.sub(r"\1e", sentence)

    def named(match: re.Match[str]) -> str:
        name = (topic or "").removeprefix("the ")
        return f"the {name}" if is_among(name, FEATURES | {match[1]}) else f"the {name} {match[1]}"

    return _THIS_FEATURE.sub(named, sentence) if topic else sentence


def resolved(sentence: Doc, previous: Doc | None) -> str:
    return "".join((_antecedent(token, previous) or token.text) + token.whitespace_ for token in sentence)


def _antecedent(pronoun: Token, previous: Doc | None) -> str | None:
    if not PRONOUN.fullmatch(pronoun.text) or _is_empty_subject(pronoun):
        return None
    # A subject tends to take up a subject, and an object an object.
    functions = SUBJECTS if pronoun.dep_ in SUBJECTS else ("dobj",)
    for earlier in (list(pronoun.doc[: pronoun.i]), list(previous or ())):
        nouns = [token for token in earlier if token.pos_ in ("NOUN", "PROPN")]
        fitting = [noun for noun in nouns if noun.tag_.endswith("S") == (pronoun.lower_ != "it")]
        parallel = [noun for noun in fitting if noun.dep_ in functions]
        if len(parallel) == 1:
            return _noun_phrase(parallel[0])
        if fitting:
            return None
    return None


def _is_empty_subject(pronoun: Token) -> bool:
    """As in "it is best to wait" and "it takes an hour"."""
    verb = pronoun.head
    has_clause = any(child.dep_ in ("xcomp", "ccomp") for child in verb.children)
    is_weather = verb.lemma_ in ("take", "rain", "snow", "seem")
    return pronoun.dep_ in SUBJECTS and (
        is_weather or (has_clause and (verb.lemma_ == "be" or verb.tag_ == "VBN"))
    )


def _noun_phrase(noun: Token) -> str | None:
    end = next((child.right_edge.i for child in noun.rights if child.lower_ == "of"), noun.i)
    phrase = noun.doc[noun.left_edge.i : end + 1]
    if len(phrase) > MAX_ANTECEDENT_TOKENS or noun.conjuncts:
        return None
    if phrase[0].lower_ in ("a", "an", "the"):
        return f"the {phrase[1:].text}"
    return phrase.text if phrase[0].lower_ == "your" or phrase[0].pos_ == "PROPN" else None

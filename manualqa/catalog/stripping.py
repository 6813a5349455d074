"""Taking a product's name out of a question. Inside its manual, the name only draws the cover."""

import re
from collections.abc import Collection, Sequence

from manualqa.catalog.mentions import Mention
from manualqa.catalog.phrases import Kind, ends_noun_phrase
from manualqa.text.languages import ENGLISH
from manualqa.text.words import terms

_DETERMINER = rf"{ENGLISH.cue('products.article')} (?:{ENGLISH.cue('products.modifier')} )?"
_BEFORE_ASIDE = re.compile(rf" ?\b{ENGLISH.cue('products.preposition')} (?:{_DETERMINER})?$", re.IGNORECASE)
_BEFORE_NOUN = re.compile(rf"\b{_DETERMINER}$", re.IGNORECASE)
_BEFORE_SUBJECT = re.compile(rf"(?:^|[.?!,\n]|\b{ENGLISH.cue('products.before_subject')}) ?$", re.IGNORECASE)
_SUFFIX = re.compile(r"/\w{1,3}\b")
_POSSESSIVE = re.compile(r"['’]s\b")
[_PRONOUN] = ENGLISH.entries("products.pronoun")


def without_names(
    question: str, mentions: Sequence[Mention], written: Collection[str], keeps_model: bool
) -> str:
    """If nothing else would be left, the names stay.

    What may pick the answer inside the manual stays too: with `keeps_model` the model's code, and after
    the brand any doubt whose key is among those `written` in the manual.
    """
    rest = question
    for mention in sorted((one for one in mentions if one.parts), key=lambda one: -one.parts[0].start):
        kept = {doubt.start for doubt in mention.doubts if doubt.key in written}
        if len(mention.parts) > 1:
            kept.discard(mention.parts[0].start)
        if keeps_model:
            kept.update(part.start for part in mention.parts if part.kind is not Kind.WORD)
        if kept:
            for part in (part for part in reversed(mention.parts) if part.start not in kept):
                rest = rest[: part.start] + rest[part.end :].removeprefix(" ")
        else:
            start, end = mention.parts[0].start, mention.parts[-1].end
            # A code may end in one for the region, as KT200/12 does.
            end = suffix.end() if (suffix := _SUFFIX.match(rest, end)) else end
            rest = _without_whole(rest, start, end, mention.kind[-1].end if mention.kind else end)
    return rest.strip() if terms(rest) else question


def _without_whole(text: str, start: int, end: int, end_of_kind: int) -> str:
    before, after = text[:start], text[end_of_kind:]
    if not before.strip() and after.startswith((":", ",", "\n", " -")):
        # "Acme X1 oven: how ..."
        return after.lstrip(":,\n -")
    ends_phrase = ends_noun_phrase(after)
    if ends_phrase and (aside := _BEFORE_ASIDE.search(before)):
        # "... on my Acme X1 oven?"
        return before[: aside.start()] + (after if aside.start() else after.lstrip(", "))
    if end_of_kind > end or _POSSESSIVE.match(after):
        # "my Acme X1 oven" becomes "my oven", and "my Acme X1's door" becomes "my door".
        return before + (text[end:] if end_of_kind > end else after[len("'s") :]).lstrip(" ")
    noun = _BEFORE_NOUN.search(before)
    # "My Acme X1 leaks" becomes "it leaks", but "clean my Acme X1 door" becomes "clean my door".
    if noun and (ends_phrase or _BEFORE_SUBJECT.search(before[: noun.start()])):
        return before[: noun.start()] + _PRONOUN + after
    return before + after.removeprefix(" ")

"""The task that a heading names, as it would follow "How do I"."""

import re
from collections.abc import Sequence

from manualqa.question_writing.english import lexicon
from manualqa.question_writing.english.lexicon import DETERMINERS, INSTRUCTION_VERBS, PARTICLES, PREPOSITIONS
from manualqa.question_writing.english.parser import is_order, verb_of_gerund
from manualqa.question_writing.english.phrasing import Phrasing, bare

# Before a bare noun these describe it, as in "Steering wheel" and "Charging dock".
_DESCRIBING = lexicon.word_set(
    """back block boot call charge control dial display drain drive dry fit flash fold lift load lock
    mark mount operate park power program read record run screw shift slide start stop stream
    track tune turn view wash wear write"""
)
_DESCRIBED = lexicon.ATTRIBUTES | lexicon.word_set(
    "condition environment method mode option precaution procedure process requirement status step system"
)
_ALWAYS_VERBS = lexicon.word_set("use set select change update")
_JOINTS = ("and", "or", "&", "/")


def task_of(heading: str, phrasing: Phrasing) -> str | None:
    words = re.sub(r"(?<=ing)/(?=\w+ing)", " or ", heading).replace(" & ", " and ").split()
    opener = re.match(r"(?i)(?:how )?to ", heading)
    verbs, rest = _verbs(words[len(opener[0].split()) :] if opener else words)
    if not verbs or not rest:
        return None if verbs else _nominalised(heading, phrasing)
    first, follower = verbs[0], rest[0].lower()
    is_gerund = words[0].lower().endswith("ing")
    is_marked = follower in DETERMINERS or follower in PARTICLES | PREPOSITIONS or follower == "on/off"
    if follower in ("of", "and", "or") or (follower in PARTICLES and len(rest) == 1):
        return _nominalised(heading, phrasing)
    if not opener and not is_marked and not _takes_object(verbs, rest, is_gerund):
        return None
    if not is_gerund and first not in lexicon.PLAIN_VERBS and follower in PREPOSITIONS - PARTICLES - {"to"}:
        return None  # "Power for the dock"
    return " ".join([*verbs, _object(rest, phrasing)])


def _takes_object(verbs: list[str], rest: list[str], is_gerund: bool) -> bool:
    """Whether the noun after a verb is its object ("Adding contacts") and not its head ("Charging dock")."""
    first, last = verbs[0], rest[-1].lower()
    if last in lexicon.DOCUMENT_WORDS:
        return False
    if len(verbs) > 1 or first in _ALWAYS_VERBS:
        return first in INSTRUCTION_VERBS and (is_gerund or lexicon.singular(last) not in _DESCRIBED)
    is_verb = first in lexicon.PLAIN_VERBS or (
        is_gerund and (first in INSTRUCTION_VERBS or lexicon.is_plural(last))
    )
    is_long = (
        len(rest) > 1 and first != "operate" and (first in lexicon.PLAIN_VERBS or lexicon.is_plural(last))
    )
    describes = first in _DESCRIBING and (not is_gerund or not lexicon.is_plural(last))
    return is_verb and (is_long or not (describes or lexicon.singular(last) in _DESCRIBED))


def inherited_task(headings: Sequence[str], phrasing: Phrasing, has_steps: bool) -> str | None:
    """For a heading that only completes the one above it: "Steps", "Via USB", or "Opening" under "Bonnet"."""
    if len(headings) < 2:
        return None
    parent, own = bare(headings[-2]), bare(headings[-1])
    first, _, rest = own.lower().partition(" ")
    if not rest and (verb := verb_of_gerund(first)) in INSTRUCTION_VERBS:
        thing = None if task_of(parent, phrasing) else phrasing.topic(parent)
        return (
            f"{verb} {phrasing.definite(thing)}"
            if thing and phrasing.is_thing(thing) and not lexicon.is_among(thing, lexicon.EMPTY_WORDS)
            else None
        )
    if parent.lower() in INSTRUCTION_VERBS and has_steps and (thing := phrasing.topic(own)):
        return f"{parent.lower()} {_object(thing.split(), phrasing)}"
    task = task_of(parent, phrasing)
    if task and rest and first in ("via", "in", "with", "from", "through", "on", "by"):
        return f"{task} {phrasing.cased(own)}"
    return task if has_steps and not phrasing.topic(own) else None


def _verbs(words: list[str]) -> tuple[list[str], list[str]]:
    """The opening verbs in their base form, with the "and" between them, and the remaining words."""
    word = words[0].lower() if words else ""
    verb = word if word in INSTRUCTION_VERBS or is_order(word, " ".join(words[1:])) else verb_of_gerund(word)
    if not verb:
        return [], words
    if len(words) > 2 and words[1].lower() in _JOINTS:
        others, rest = _verbs(words[2:])
        if others:
            return [verb, words[1].lower().replace("/", "or"), *others], rest
    return [verb], words[1:]


def _object(words: list[str], phrasing: Phrasing) -> str:
    lead = 0
    while lead < len(words) - 1 and words[lead].lower() in PARTICLES | PREPOSITIONS | {"on/off", "and", "or"}:
        lead += 1
    phrase = phrasing.cased(" ".join(words[lead:]))
    # "Adding a contact and calling it" goes on with a second verb.
    phrase = re.sub(
        r"\b(and|or) (\w+ing)(?= (?:the|an?|your|to|on|off|up) )",
        lambda match: f"{match[1]} {verb_of_gerund(match[2]) or match[2]}",
        phrase,
    )
    if not lexicon.is_plural(lexicon.head_of(phrase)) and not phrase.endswith("ly"):
        phrase = phrasing.definite(phrase)
    return " ".join([*map(str.lower, words[:lead]), phrase])


def _nominalised(heading: str, phrasing: Phrasing) -> str | None:
    """Of "Filter replacement" and "Replacement of the filter"."""
    match = re.fullmatch(r"(?i)(?P<act>\w+) of (?P<thing>.+)", heading) or re.fullmatch(
        r"(?P<thing>.+) (?P<act>\w+)", heading
    )
    verb = lexicon.NOMINALISED.get(match["act"].lower()) if match else None
    thing = phrasing.topic(match["thing"]) if match and verb else None
    if (
        not thing
        or not phrasing.is_thing(thing)
        or (match and match["thing"].lower().endswith((" and", " or", "&")))
    ):
        return None
    return f"{verb} {phrasing.definite(thing)}"

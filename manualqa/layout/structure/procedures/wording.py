"""What the words of a paragraph say about its part in a procedure."""

import re
from enum import Enum, auto
from functools import lru_cache

from manualqa.layout.markers import BULLETS, DASHES, split_marker
from manualqa.layout.sentences import without_icons
from manualqa.text.languages import cue_in_any_language, words_in_any_language
from manualqa.text.scripts import UNSPACED_LETTERS

# Only so much of a paragraph is searched for its opening.
OPENING_CHARACTERS = 200
# Words that start with the same letters count as one, in any language.
STEM_LETTERS = 5
MAX_NAME_WORDS = 5

# The edge of a word, which scripts without spaces have everywhere.
_EDGE = rf"(?:(?<![^\W{UNSPACED_LETTERS}])|(?![^\W{UNSPACED_LETTERS}]))"


def _cue(name: str) -> str:
    return cue_in_any_language(f"layout.{name}") + _EDGE


def _anywhere(name: str) -> re.Pattern[str]:
    return re.compile(_EDGE + _cue(name), re.IGNORECASE)


ANNOUNCES_PROCEDURE = _anywhere("announces_procedure")
ANNOUNCES_LIST = _anywhere("announces_list")
JOB_GOES_ON = _anywhere("job_goes_on")
OBLIGATION = _anywhere("obligation")
INTERVAL = _anywhere("interval")
LOOKS_AHEAD = _anywhere("looks_ahead")

_VERBS = words_in_any_language("layout.action_verbs")
_SEQUENCE = re.compile(rf"{_cue('sequence')}[,，]?\s*", re.IGNORECASE)
_CIRCUMSTANCE = re.compile(_cue("circumstance"), re.IGNORECASE)
_CONDITION = re.compile(_cue("condition"), re.IGNORECASE)
_OWN_AIM = re.compile(_cue("own_aim"), re.IGNORECASE)
_STANDING_RULE = re.compile(rf"(?:{_cue('before_verb')} )??{_cue('standing_rule')}", re.IGNORECASE)
_INSTRUCTION = re.compile(cue_in_any_language("layout.instruction"), re.IGNORECASE)
_VERB = re.compile(rf"(?:re-)?(\w+)(?![\w-]| {_cue('after_noun')})", re.IGNORECASE)
_AFTER_VERB = re.compile(_cue("after_verb"), re.IGNORECASE)
_BEFORE_VERB = re.compile(rf"{_cue('before_verb')},? ", re.IGNORECASE)
_NAMED_THING = re.compile(r"(?:[^\s:：.]+ ){0,3}[^\s:：.]*(?:: |：| [–—-] )\S")
_SENTENCE_BREAK = re.compile(r"[.!?] |[。！？]")
_TERM = re.compile(rf"[{UNSPACED_LETTERS}]{{2}}|\b[^\W\d_]{{{STEM_LETTERS}}}")


class Wording(Enum):
    ORDERED = auto()  # "Then rinse the jug."
    ACTION = auto()  # "Rinse the jug."
    OWN_AIM = auto()  # "To save water, ..."
    CONDITIONAL = auto()  # "If it leaks, ..."
    RULE = auto()  # "Never rinse the base."
    DEFINITION = auto()  # "Rinse: a short programme."
    STATEMENT = auto()

    @property
    def is_action(self) -> bool:
        return self in (Wording.ORDERED, Wording.ACTION)


@lru_cache(maxsize=256)  # the rules for lists ask about each entry several times
def wording_of(text: str) -> Wording:
    """Judged by the first sentence."""
    _, opening = split_marker(without_icons(text[:OPENING_CHARACTERS]))
    opening = opening.lstrip(f"{BULLETS}{DASHES}0123456789 ")
    sentence = _SENTENCE_BREAK.split(opening, maxsplit=1)[0]
    if _SEQUENCE.match(sentence):
        rest = _SEQUENCE.sub("", sentence, count=1)
        if _is_command(rest) or sentence[: -len(rest) or None].rstrip().endswith((",", "，")):
            return Wording.ORDERED
    if _STANDING_RULE.match(sentence):
        return Wording.RULE
    if _OWN_AIM.match(sentence):
        return Wording.OWN_AIM
    if _CONDITION.match(sentence):
        return Wording.CONDITIONAL
    if _NAMED_THING.match(sentence):
        return Wording.DEFINITION
    if _may_be_name(opening):
        return Wording.STATEMENT
    clauses = sentence.split(", ")
    if _is_command(sentence) or (_CIRCUMSTANCE.match(sentence) and any(map(_is_command, clauses[1:]))):
        return Wording.ACTION
    return Wording.STATEMENT


def shared_terms(a: str, b: str) -> int:
    """How many longer words two texts have in common."""
    first, second = (set(_TERM.findall(without_icons(text).casefold())) for text in (a, b))
    return len(first & second)


def _may_be_name(text: str) -> bool:
    """A few words with no full stop, as in "Drain hose", where only the second word could show a verb."""
    first, _, rest = text.partition(" ")
    if (
        first.lower() not in _VERBS
        or text.endswith((".", ";", ",", "!"))
        or rest.count(" ") >= MAX_NAME_WORDS
    ):
        return False
    return not _AFTER_VERB.match(rest) and not rest.partition(" ")[0].isupper()


def _is_command(clause: str) -> bool:
    if _STANDING_RULE.match(clause):
        return False
    if _INSTRUCTION.match(clause) or ((word := _VERB.match(clause)) and word[1].lower() in _VERBS):
        return True
    filler = _BEFORE_VERB.match(clause)
    return filler is not None and _is_command(clause[filler.end() :])

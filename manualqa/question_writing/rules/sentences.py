"""The rules that turn a sentence's semantic roles into a question. The first that fits is used."""

import re
from collections.abc import Callable
from typing import NamedTuple

from manualqa.question_writing.english.lexicon import (
    ATTRIBUTES,
    FEATURES,
    INSTRUCTION_VERBS,
    PARTS,
    PRODUCTS,
    is_among,
    word_set,
)
from manualqa.question_writing.english.phrasing import Phrasing
from manualqa.question_writing.english.roles import Frame
from manualqa.question_writing.english.slots import Slots

_SIGNALS = word_set("beep blink flash glow illuminate light sound vibrate")
_PLACED = word_set("locate situate provide find position mount house")
_SERVING = word_set("allow let enable help provide control adjust delay")
_GOALS = INSTRUCTION_VERBS - {"go", "return", "run", "see"}
_CARING = word_set("replace clean check change charge empty refill inspect service")
_DURATION = re.compile(
    r"\b(?:\d+|one|two|three|four|five|six|ten) ?(?:second|minute|hour|day|week|month|year)"
)
_MISHAP = re.compile(
    r"n't|\b(?:not|no|cannot|unable|fails?|forg[eo]t\w*|los[est]+|damaged|faulty|broken|blocked|dirty|low|too"
    r"|errors?|problems?|trouble|difficult\w*|stuck|wet|leak\w*|overheat\w*|weak|poor"
    r"|abnormal\w*|worn|remains?)\b"
)
# Circumstances that nobody wonders about.
_UNEVENTFUL = re.compile(
    r"\byou (?:\w+ )?(?:want|wish|need|have|are|use|decide)\b"
    r"|\b(?:complete|completed|finished|done|appears?|set)$"
)


class Rule(NamedTuple):
    name: str
    template: str
    # How likely a customer is to ask this, from 0 to 1.
    usefulness: float
    fits: Callable[[Slots], object]


def _offers(s: Slots) -> bool:
    return s.frame.is_about_reader and s.helpers == "can"


def _serves_goal(s: Slots) -> bool:
    """The goal is the point of the instruction, as it is not in "be careful to avoid burns"."""
    purpose = s.frame.roles.get("purpose")
    if purpose is None or s.verb in ("repeat", "follow"):
        return False
    if purpose.start == 0:
        return s.frame.is_instruction or _offers(s)
    return (s.orders or _offers(s)) and "patient" in s.frame.roles and purpose.root.lower_ in _GOALS


def _recurs(s: Slots) -> bool:
    return s.verb in _CARING and bool(re.search(r"\b(?:every|once a|twice a)\b", s.role("time")))


def _is_simple(s: Slots, *verbs: str) -> bool:
    return s.states and not s.helpers and s.verb in verbs


def _is_passive(s: Slots, *verbs: str) -> bool:
    return s.states and s.helpers in ("is", "are") and s.verb in verbs


def _names_part(s: Slots) -> bool:
    return is_among(s.subject(), PARTS | FEATURES | {"option"}) or s.subject().endswith("meter")


def _follows(s: Slots) -> bool:
    """The sentence says what comes of an event, rather than what should."""
    is_outcome = not s.frame.is_about_reader and not s.helpers.startswith(("should", "must", "can be"))
    is_cause = s.role("condition") or s.frame.subject.start
    return bool(
        is_outcome and is_cause and s.verb not in ("be", "recommend") and not _UNEVENTFUL.search(s.event())
    )


def _is_capability(s: Slots) -> bool:
    has = s.helpers in ("", "does not") and s.verb in ("support", "include", "require", "accept")
    is_product = is_among(s.subject(), PRODUCTS | PARTS | {"package"})
    return bool(
        is_product
        and s.rest
        and (has or s.helpers in ("can", "can be", "can not be"))
        and "only" not in s.rest
    )


# fmt: off
RULES = (
    Rule("wish", "How do I {wish}?", 0.7, lambda s: s.orders or _offers(s)),
    Rule("purpose", "How do I {goal}?", 0.7, _serves_goal),
    Rule("manner", "How do I {action_without_manner}?", 0.65, lambda s: _offers(s) and s.role("manner")),
    Rule("frequency", "How often should I {action_without_time}?", 0.8, lambda s: s.orders and _recurs(s)),
    Rule("frequency", "How often {inverted_without_time}?", 0.8, lambda s: s.states and _recurs(s)),
    Rule("remedy", "What should I do {event}?", 0.7,
         lambda s: s.orders and _MISHAP.search(s.role("condition"))),
    Rule("signal", "How do I know {event}?", 0.6,
         lambda s: s.states and s.verb in _SIGNALS and "you " not in s.event()),
    Rule("cause", "Why {inverted_without_cause}?", 0.55, lambda s: s.states and s.verb != "cause"),
    Rule("duration", "How long {do} {subject} {lemma}?", 0.75,
         lambda s: s.states and s.verb in ("take", "last") and _DURATION.search(s.rest)),
    Rule("location", "Where {be} {subject}?", 0.7,
         lambda s: _is_passive(s, *_PLACED) and s.role("place") and is_among(s.subject(), PARTS)),
    Rule("placement", "Where should I {action_without_place}?", 0.5,
         lambda s: s.orders and s.verb in ("store", "keep", "place", "install")
         and re.match("(?:in|on) an? ", s.role("place"))),
    Rule("consequence", "What happens {event}?", 0.5, _follows),
    Rule("time", "When {inverted_without_time}?", 0.45,
         lambda s: s.states and _names_part(s) and re.match("when|after|once", s.role("time"))),
    Rule("time", "When should I {action_without_time}?", 0.45,
         lambda s: s.orders and s.verb in _CARING and re.match("(?i)when|after|before", s.role("time"))),
    Rule("precaution", "What should I keep in mind {event}?", 0.4,
         lambda s: s.orders
         and re.match(r"when you (?:install|connect|clean|move|store|charge|drive) ", s.event())),
    Rule("permission", "Can I {forbidden}?", 0.45, lambda s: s.frame.is_instruction and s.frame.is_negated),
    Rule("ability", "Can I {action}?", 0.45,
         lambda s: s.frame.is_about_reader and s.helpers in ("can", "can not")
         and s.verb not in ("see", "hear", "notice", "feel")),
    Rule("capability", "{inverted}?", 0.45, _is_capability),
    Rule("value", "What is the {measure} of {subject}?", 0.7, lambda s: _is_simple(s, "have")),
    Rule("value", "What {be} {subject}?", 0.6,
         lambda s: _is_simple(s, "be") and is_among(s.subject(), ATTRIBUTES)
         and re.match(r"(?:about |approximately )?\d", s.rest)),
    Rule("definition", "What {be} {subject}?", 0.45,
         lambda s: _is_simple(s, "be") and re.match(r"an? \w.* (?:that|which|for|used) ", s.rest)),
    Rule("function", "What {be} {subject} used for?", 0.45,
         lambda s: _is_passive(s, "use") and re.match("to |for ", s.frame.tail) and s.be() == s.helpers),
    Rule("function", "What {do} {subject} do?", 0.45, lambda s: _is_simple(s, *_SERVING) and _names_part(s)),
    Rule("patient", "What {do} {subject} {lemma}?", 0.45,
         lambda s: _is_simple(s, "indicate", "show", "display") and _names_part(s)),
    Rule("agent", "What {predicate}?", 0.35,
         lambda s: _is_simple(s, "cause", "protect", "prevent") and s.subject() and s.do() == "does"),
)
# fmt: on


def ask(frame: Frame, phrasing: Phrasing) -> tuple[str, Rule] | None:
    slots = Slots(frame, phrasing)
    for rule in RULES:
        try:
            if rule.fits(slots):
                question = rule.template.format_map(slots)
                return question[0].upper() + question[1:], rule
        except KeyError:
            continue
    return None

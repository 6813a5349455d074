"""The rules that turn a sentence's semantic roles into a question. The first that fits is used."""

import re
from collections.abc import Callable
from typing import NamedTuple

from manualqa.question_writing.english import dictionary
from manualqa.question_writing.lexicon import ATTRIBUTES, DETERMINERS, PARTS, is_among, word_set
from manualqa.question_writing.phrasing import Phrasing, be, do
from manualqa.question_writing.roles import Frame, SemanticRole, is_clause

MAX_SUBJECT_TOKENS = 8

_SIGNALS = word_set("beep blink flash glow illuminate light sound vibrate")
_PLACED = word_set("locate situate provide find position mount house")
_PLACING = word_set("store keep place install mount position")
_SERVING = word_set("allow let enable help provide control adjust prevent protect")
_SHOWING = word_set("indicate mean show display")
_GUARDING = word_set("cause protect prevent")
# "How do I continue?" has no answer outside its procedure.
_NO_GOAL = word_set("be do have continue proceed confirm ensure begin finish complete help allow let achieve")
_DURATION = re.compile(
    r"\b(?:\d+|one|two|three|four|five|six|ten) ?(?:second|minute|hour|day|week|month|year)"
)


class Slots:
    """The parts of a sentence, worded for a question. A part that is missing or unfit is empty."""

    def __init__(self, frame: Frame, phrasing: Phrasing) -> None:
        self.frame, self._phrasing = frame, phrasing
        self.verb, self.helpers = frame.predicate.lemma_.lower(), frame.helpers
        self.orders = frame.is_instruction and not frame.is_negated
        self.states = not frame.is_about_reader and not frame.is_negated
        self.rest = frame.complement()

    def __getitem__(self, slot: str) -> str:
        """For `str.format_map`: a slot that is empty means that the rule does not fit."""
        name, _, role = slot.partition("_without_")
        if not (text := getattr(self, name)(*filter(None, [role]))):
            raise KeyError(slot)
        return str(text)

    def role(self, role: SemanticRole) -> str:
        return self.frame.roles[role].text if role in self.frame.roles else ""

    def subject(self) -> str:
        span = self.frame.subject
        if len(span) > MAX_SUBJECT_TOKENS or span.root.pos_ not in ("NOUN", "PROPN") or "," in span.text:
            return ""
        if span[0].lower_ in ("the", "your", "a", "an"):
            return self._phrasing.lowered(span.text)
        is_plain = span[0].pos_ in ("NOUN", "PROPN", "ADJ") and span[0].lower_ not in DETERMINERS | {
            "many",
            "most",
        }
        return self._phrasing.definite(span.text) if is_plain and self._phrasing.name(span.text) else ""

    def be(self) -> str:
        return be(self.frame.subject.text)

    def do(self) -> str:
        return do(self.frame.subject.text)

    def lemma(self) -> str:
        return self.verb

    def predicate(self) -> str:
        return f"{self.frame.predicate.text} {self.rest}" if "patient" in self.frame.roles else ""

    def action(self, without: SemanticRole | None = None) -> str:
        action = self.frame.action(without)
        patient = self.role("patient")
        return action if patient and patient in action and self.verb not in _NO_GOAL else ""

    def inverted(self, without: SemanticRole) -> str:
        """The statement in the order of a question: "does the fan stop"."""
        frame, subject = self.frame, self.subject()
        if not subject or without not in frame.roles or frame.predicate.conjuncts or self.verb == "be":
            return ""
        first, *others = self.helpers.split() or [{"VBZ": "does", "VBP": "do"}.get(frame.predicate.tag_, "")]
        verb = frame.predicate.text if self.helpers else self.verb
        words = [first.replace("may", "might"), subject, *others, verb, frame.complement(without)]
        return " ".join(filter(None, words)) if first else ""

    def goal(self) -> str:
        goal = re.sub(r"(?i)^(?:in order )?to ", "", self.role("purpose"))
        verb, _, rest = goal.partition(" ")
        return goal if rest and verb in dictionary("verb") and verb not in _NO_GOAL else ""

    def wish(self) -> str:
        wish = re.fullmatch(r"(?i)(?:if|when) you (?:want|wish|need|would like) to (\w+ .*)", self.event())
        return wish[1] if wish else ""

    def event(self) -> str:
        """The condition or time, if it is a whole clause: "if the door is open"."""
        span = self.frame.roles.get("condition") or self.frame.roles.get("time")
        if span is None or span[0].lower_ not in ("if", "when") or not is_clause(span.root):
            return ""
        clause = span[1:].text
        if span[1].pos_ in ("NOUN", "ADJ") and any(
            t.tag_ == "NN" and t.dep_[:5] == "nsubj" for t in span.root.lefts
        ):
            clause = clause if span[1].lower_ in ("water", "power", "more", "less") else f"the {clause}"
        return f"{span[0].lower_} {clause}"


class Rule(NamedTuple):
    name: str
    template: str
    # How likely a customer is to ask this, from 0 to 1.
    usefulness: float
    fits: Callable[[Slots], object]


def _offers(s: Slots) -> bool:
    return s.frame.is_about_reader and s.helpers == "can"


def _operates(s: Slots) -> bool:
    """The goal is the point of the instruction, as it is not in "be careful to avoid burns"."""
    purpose = s.frame.roles.get("purpose")
    return purpose is not None and (purpose.start == 0 or "patient" in s.frame.roles)


RULES = (
    Rule("wish", "How do I {wish}?", 0.7, lambda s: s.orders or _offers(s)),
    Rule("purpose", "How do I {goal}?", 0.7, lambda s: (s.orders or _offers(s)) and _operates(s)),
    Rule("manner", "How do I {action_without_manner}?", 0.65, lambda s: _offers(s) and s.role("manner")),
    Rule(
        "frequency",
        "How often should I {action_without_time}?",
        0.8,
        lambda s: s.orders and re.search(r"\b(?:every|once a|twice a)\b", s.role("time")),
    ),
    Rule("remedy", "What should I do {event}?", 0.6, lambda s: s.orders and s.role("condition")),
    Rule("signal", "How do I know {event}?", 0.6, lambda s: s.states and s.verb in _SIGNALS),
    Rule("cause", "Why {inverted_without_cause}?", 0.55, lambda s: not s.frame.is_about_reader),
    Rule(
        "duration",
        "How long {do} {subject} {lemma}?",
        0.75,
        lambda s: s.states and s.verb in ("take", "last") and _DURATION.search(s.rest),
    ),
    Rule(
        "location",
        "Where {be} {subject}?",
        0.7,
        lambda s: (
            s.states
            and s.helpers in ("is", "are")
            and s.verb in _PLACED
            and s.role("place")
            and is_among(s.subject(), PARTS)
        ),
    ),
    Rule(
        "placement",
        "Where should I {action_without_place}?",
        0.5,
        lambda s: s.orders and s.verb in _PLACING and re.match(r"(?:in|on) an? ", s.role("place")),
    ),
    Rule(
        "consequence",
        "What happens {event}?",
        0.5,
        lambda s: (
            not s.frame.is_about_reader
            and s.helpers.split()[:1] not in (["should"], ["must"], ["can"])
            and s.verb not in ("be", "recommend")
            and (s.role("condition") or s.frame.subject.start)
        ),
    ),
    Rule(
        "time",
        "When {inverted_without_time}?",
        0.45,
        lambda s: s.states and re.match("when|after|once", s.role("time")),
    ),
    Rule(
        "occasion",
        "When should I {action_without_time}?",
        0.4,
        lambda s: (
            s.orders
            and s.verb in ("replace", "clean", "check", "change", "charge", "empty", "refill")
            and re.match("(?i)when|after|before", s.role("time"))
        ),
    ),
    Rule(
        "permission",
        "Can I {action}?",
        0.4,
        lambda s: (
            s.frame.is_instruction
            and s.frame.is_negated
            and not any(role in s.frame.roles for role in ("condition", "time"))
        ),
    ),
    Rule(
        "ability",
        "Can I {action}?",
        0.45,
        lambda s: s.frame.is_about_reader and s.helpers in ("can", "can not"),
    ),
    Rule(
        "value",
        "What {be} {subject}?",
        0.6,
        lambda s: (
            s.states
            and s.verb == "be"
            and not s.helpers
            and is_among(s.subject(), ATTRIBUTES)
            and re.match(r"(?:about |approximately )?\d", s.rest)
        ),
    ),
    Rule(
        "definition",
        "What {be} {subject}?",
        0.45,
        lambda s: (
            s.states
            and s.verb == "be"
            and not s.helpers
            and re.match(r"an? \w.* (?:that|which|for|used) ", s.rest)
        ),
    ),
    Rule(
        "use",
        "What {be} {subject} used for?",
        0.45,
        lambda s: (
            s.states
            and s.verb == "use"
            and s.helpers in ("is", "are")
            and re.match("to |for ", s.frame.predicate.doc[s.frame.predicate.i + 1 :].text)
        ),
    ),
    Rule(
        "function",
        "What {do} {subject} do?",
        0.45,
        lambda s: (
            s.states
            and not s.helpers
            and s.verb in _SERVING
            and s.frame.subject[0].lower_ not in ("a", "an")
            and s.verb not in _GUARDING
        ),
    ),
    Rule(
        "patient",
        "What {do} {subject} {lemma}?",
        0.45,
        lambda s: s.states and not s.helpers and s.verb in _SHOWING,
    ),
    Rule(
        "agent",
        "What {predicate}?",
        0.35,
        lambda s: s.states and s.verb in _GUARDING and s.frame.predicate.tag_ == "VBZ" and s.subject(),
    ),
)


def ask(frame: Frame, phrasing: Phrasing) -> tuple[str, Rule] | None:
    slots = Slots(frame, phrasing)
    for rule in RULES:
        try:
            if rule.fits(slots):
                return rule.template.format_map(slots), rule
        except KeyError:
            continue
    return None

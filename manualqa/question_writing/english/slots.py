"""The parts of a sentence, worded for a question."""

import re

from manualqa.question_writing.english.coreference import SUBJECTS
from manualqa.question_writing.english.lexicon import (
    DETERMINERS,
    MASS_NOUNS,
    PARTS,
    PRODUCTS,
    is_among,
    word_set,
)
from manualqa.question_writing.english.parser import dictionary
from manualqa.question_writing.english.phrasing import Phrasing, be, do
from manualqa.question_writing.english.roles import Frame, SemanticRole, is_clause

MAX_SUBJECT_TOKENS = 8

# "How do I continue?" has no answer outside its procedure.
_NO_GOAL = word_set("be do have continue proceed confirm ensure begin finish complete help allow let achieve")
_QUANTIFIERS = DETERMINERS | word_set("many most several various certain few different more")
# Subjects that need no introduction.
_KNOWN = PARTS | PRODUCTS | MASS_NOUNS
_NEXT_STEP = re.compile(r",? (?:and|or) (?:then )?(?:press|tap|select|click)\b|, using ")
_END_OF_PROHIBITION = re.compile(
    r"[.;:!](?: |$)|,? (?:as|because|since|otherwise|or (?:the|you|it)|to (?:avoid|prevent)) "
)


class Slots:
    """Each method is a slot of the rules' templates. One that is missing or unfit is empty."""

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
        is_plain = span[0].pos_ in ("NOUN", "PROPN", "ADJ") and span[0].lower_ not in _QUANTIFIERS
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

    def forbidden(self) -> str:
        """The whole of a prohibition, since "Do not use it if wet" does not forbid using it."""
        whole = _END_OF_PROHIBITION.split(self.frame.tail)[0]
        is_fronted = self.frame.subject.start > 0 and not self.role("purpose")
        is_open = re.search(r"\b(?:unless|until|except|other than|any|otherwise)\b", whole)
        return f"{self.verb} {whole}" if self.action() and not is_fronted and not is_open else ""

    def measure(self) -> str:
        """The "range" of "has a range of 5 km"."""
        measure = re.match(r"an? ([a-z ]+?) of (?:about |approximately |up to )?\d", self.rest)
        return measure[1] if measure else ""

    def inverted(self, without: SemanticRole | None = None) -> str:
        """The statement in the order of a question: "does the fan stop"."""
        frame, subject = self.frame, self.subject()
        if (
            not subject
            or (without and without not in frame.roles)
            or frame.predicate.conjuncts
            or self.verb == "be"
        ):
            return ""
        first, *others = self.helpers.split() or [{"VBZ": "does", "VBP": "do"}.get(frame.predicate.tag_, "")]
        affirmed = [helper for helper in others if helper != "not"]
        verb = frame.predicate.text if self.helpers else self.verb
        words = [
            first.replace("may", "might"),
            subject,
            *(others if without else affirmed),
            verb,
            frame.complement(without),
        ]
        return " ".join(filter(None, words)) if first not in ("", "has", "have", "was", "were") else ""

    def goal(self) -> str:
        goal = re.sub(r"(?i)^(?:in order )?to ", "", self.role("purpose"))
        goal = _NEXT_STEP.split(goal)[0]
        verb, _, rest = goal.partition(" ")
        is_object = (
            rest and not rest.startswith("you ") and (" " in rest or not rest.islower() or rest.endswith("s"))
        )
        return goal if is_object and verb in dictionary("verb") and verb not in _NO_GOAL else ""

    def wish(self) -> str:
        wish = re.fullmatch(r"(?i)(?:if|when) you (?:want|wish|need|would like) to (\w+ .*)", self.event())
        return wish[1] if wish else ""

    def event(self) -> str:
        """The condition or time, if it is a whole clause: "if the door is open"."""
        span = self.frame.roles.get("condition") or self.frame.roles.get("time")
        if span is None or span[0].lower_ not in ("if", "when") or not is_clause(span.root):
            return ""
        if span.root.conjuncts and not all(map(is_clause, span.root.conjuncts)) and "you" in span.text:
            return ""
        subject = next(token for token in span.root.lefts if token.dep_ in SUBJECTS)
        is_known = (
            subject.n_lefts + subject.n_rights > 1
            or subject.lower_ in ("you", "there")
            or subject.pos_ == "PROPN"
            or is_among(subject.text, _KNOWN)
        )
        return f"{span[0].lower_} {span[1:].text}" if is_known else ""

"""Semantic roles of a sentence's main predicate, read off its dependency parse."""

import re
from dataclasses import dataclass
from typing import Literal

from spacy.tokens import Doc, Span, Token

from manualqa.question_writing.english.coreference import SUBJECTS
from manualqa.question_writing.english.lexicon import INSTRUCTION_VERBS, word_set
from manualqa.question_writing.english.parser import ADDRESS

SemanticRole = Literal["agent", "patient", "time", "place", "condition", "purpose", "manner", "cause"]

_CLAUSE_OPENERS: dict[SemanticRole, frozenset[str]] = {
    "condition": word_set("if"),
    "time": word_set("when whenever while after before once until"),
    "cause": word_set("because since"),
    "manner": word_set("using by"),
}
_PHRASE_OPENERS: dict[SemanticRole, frozenset[str]] = {
    "time": word_set("during after before every once"),
    "cause": word_set("because due"),
    "manner": word_set("using via"),
    "place": word_set("in on at under behind inside near below above beneath underneath beside between next"),
}
_EXAMPLES = re.compile(r", (?:including|such as|for example|which)\b")
_TIME_NOUNS = word_set("second minute hour day week month year time interval")
# What follows one of these is another statement.
_ENDS_PREDICATE = ("cc", "conj", "advcl", "punct", "dep", "parataxis")


@dataclass(frozen=True)
class Frame:
    predicate: Token
    subject: Span
    roles: dict[SemanticRole, Span]

    @property
    def helpers(self) -> str:
        """The auxiliaries and any negation, as in "can not be"."""
        return " ".join(t.norm_ for t in self.predicate.children if t.dep_ in ("aux", "auxpass", "neg"))

    @property
    def is_negated(self) -> bool:
        return any(child.dep_ == "neg" for child in self.predicate.children)

    @property
    def is_about_reader(self) -> bool:
        return self.subject.text.lower() == "you"

    @property
    def is_instruction(self) -> bool:
        return self.is_about_reader and self.helpers.startswith((ADDRESS.split()[1], "must"))

    @property
    def tail(self) -> str:
        """Everything after the predicate."""
        return self.predicate.doc[self.predicate.i + 1 :].text

    def complement(self, without: SemanticRole | None = None) -> str:
        """What follows the predicate, up to the next clause or to the given role."""
        doc, start = self.predicate.doc, self.predicate.i + 1
        ends = [child.left_edge.i for child in self.predicate.rights if child.dep_ in _ENDS_PREDICATE]
        if without in self.roles and self.roles[without].start >= start:
            ends.append(self.roles[without].start)
        end = min(ends, default=len(doc))
        if end < len(doc) and doc[end].tag_ in ("NN", "NNS", "NNP", "VBZ"):
            return ""  # a noun was taken for the start of a clause, so the phrase would be cut short
        return _EXAMPLES.split(doc[start:end].text)[0].rstrip(" ,.")

    def action(self, without: SemanticRole | None = None) -> str:
        return f"{self.predicate.lemma_.lower()} {self.complement(without)}".strip()


def frame_of(sentence: Doc) -> Frame | None:
    """None unless the parse is one clause with its subject before a finite verb."""
    roots = [token for token in sentence if token.dep_ == "ROOT"]
    if len(roots) != 1 or not is_clause(predicate := roots[0]):
        return None
    subject = next(child for child in predicate.lefts if child.dep_ in SUBJECTS)
    if any(child.dep_ in ("ccomp", "dep", "csubj") for child in predicate.lefts):
        return None
    roles: dict[SemanticRole, Span] = {"patient" if subject.dep_ == "nsubjpass" else "agent": _span(subject)}
    for child in predicate.children:
        if role := _role(child):
            roles.setdefault(role, _span(child))
    return Frame(predicate, _span(subject), roles)


def is_clause(verb: Token) -> bool:
    has_subject = sum(child.dep_ in SUBJECTS for child in verb.lefts) == 1
    finite = (verb, *(child for child in verb.lefts if child.dep_ in ("aux", "auxpass")))
    return (
        has_subject
        and verb.pos_ in ("VERB", "AUX")
        and any(t.tag_ in ("VBZ", "VBP", "VBD", "MD") for t in finite)
    )


def _span(token: Token) -> Span:
    span = token.doc[token.left_edge.i : token.right_edge.i + 1]
    return span[:-1] if len(span) > 1 and span[-1].text in ",." else span


def _role(child: Token) -> SemanticRole | None:
    span = _span(child)
    opener = span[0].lower_
    if child.dep_ == "dobj":
        return "patient"
    if child.dep_ == "agent" and child.head.tag_ == "VBN":
        return "agent"
    if child.dep_ in ("advcl", "xcomp", "prep") and re.match(r"(?i)(?:in order )?to ", span.text):
        is_goal = child.dep_ == "advcl" or child.lower_ in INSTRUCTION_VERBS or opener == "in"
        return "purpose" if is_goal and (child.tag_ == "VB" or opener == "in") else None
    if child.dep_ == "advcl" or (opener == "by" and span[1:2].text.endswith("ing")):
        return next((role for role, openers in _CLAUSE_OPENERS.items() if opener in openers), None)
    if child.dep_ in ("prep", "npadvmod", "advmod") and len(span) > 1:
        if any(token.lemma_ in _TIME_NOUNS for token in span):
            return "time"
        return next((role for role, openers in _PHRASE_OPENERS.items() if opener in openers), None)
    return None

"""From the name of a fault, often in telegraphic English, to the question of someone who has it."""

import re

from manualqa.question_writing.english.lexicon import DETERMINERS, PARTS, is_among
from manualqa.question_writing.english.parser import parse
from manualqa.question_writing.english.phrasing import Phrasing, bare, be
from manualqa.question_writing.english.roles import frame_of
from manualqa.text.words import sentences

SYMPTOM_WORDS = range(2, 20)

_AUXILIARY = re.compile(
    r"(?P<subject>[\w' /-]+?) (?:is|are|has|have|do|does|did|will|can|cannot|won|fails?|keeps?)(?:n?'t)? "
)
_NEEDS_NO_ARTICLE = DETERMINERS | {"i", "you", "there", "it", "nothing", "water", "power"}


def symptom_question(text: str, phrasing: Phrasing, must_be_clause: bool = False) -> str | None:
    symptom = bare(next(iter(sentences(text.replace("’", "'"))), ""))
    if len(symptom.split()) not in SYMPTOM_WORDS or symptom.endswith("?") or not symptom[0].isupper():
        return None
    is_titled = symptom.isupper() or symptom.istitle()
    inside = phrasing.cased(symptom) if is_titled else phrasing.lowered(symptom)
    if clause := _clause(re.sub(r"(?i)^(?:if|when) ", "", inside)):
        return f"What should I do if {clause}?"
    return None if must_be_clause else f'How do I fix the problem "{symptom}"?'


def _clause(symptom: str) -> str | None:
    first = symptom.split()[0].lower()
    if first in ("cannot", "can't", "unable"):
        return f"I {'am ' if first == 'unable' else ''}{first}{symptom[len(first) :]}"
    if auxiliary := _AUXILIARY.match(symptom):
        subject = auxiliary["subject"]
    elif first == "no" and not re.search(r"(?:ed|ing)\b", symptom):
        return f"there {be(symptom)} no{symptom[2:]}"
    elif (frame := frame_of(parse([f"{symptom}."])[0])) and frame.predicate.tag_ in ("VBZ", "VBP"):
        subject = frame.subject.text
        if first not in _NEEDS_NO_ARTICLE and not frame.complement():
            return None  # "Filter leaks" may as well be two nouns
    else:
        return None
    if not symptom.startswith(subject) or re.search(r"\b(?:when|if|that|but|while)\b", subject):
        return None
    if be(subject) == "is" and symptom.startswith(f"{subject} do ") and first not in ("i", "you"):
        return None  # a warning, such as "Risk of shock do not open"
    is_indefinite = be(subject) == "are" and not is_among(subject, PARTS)
    return symptom if first in _NEEDS_NO_ARTICLE or is_indefinite or subject.istitle() else f"the {symptom}"

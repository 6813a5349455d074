"""The part of a FAQ's fingerprint that the code owns."""

from importlib.metadata import version

from manualqa.question_writing.by_reader import INSTRUCTIONS
from manualqa.question_writing.english.parser import MODEL
from manualqa.schemas.fingerprints import fingerprint

# Raise it when the same store and settings would give other questions.
FAQ_VERSION = 3


def faq_fingerprint(has_reader: bool) -> str:
    if has_reader:
        return fingerprint(FAQ_VERSION, INSTRUCTIONS)
    return fingerprint(FAQ_VERSION, version("spacy"), version(MODEL))

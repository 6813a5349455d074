"""The part of an answer's fingerprint that the code owns."""

from manualqa.schemas.fingerprints import fingerprint
from manualqa.text.languages import table_fingerprint

# Raise it when the same store, question and settings would give another answer.
ANSWER_VERSION = 3


def answering_fingerprint() -> str:
    return fingerprint(ANSWER_VERSION, *map(table_fingerprint, ("terms", "reading", "rewriting")))

"""The part of an answer's fingerprint that the code owns."""

from manualqa.models.presets import PRESETS, with_shipped_reader
from manualqa.schemas.fingerprints import fingerprint
from manualqa.text.languages import table_fingerprint

# Raise it when the same store, question and settings would give another answer.
ANSWER_VERSION = 5


def answering_fingerprint() -> str:
    shipped_reader = with_shipped_reader(PRESETS["mini"]).to_json()
    return fingerprint(
        ANSWER_VERSION,
        shipped_reader,
        *map(table_fingerprint, ("terms", "reading", "rewriting", "messages", "products")),
    )

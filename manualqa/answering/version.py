"""The part of an answer's fingerprint that the code owns."""

from manualqa.models.presets import SHIPPED_READERS, with_shipped_reader
from manualqa.schemas.fingerprints import fingerprint
from manualqa.text.languages import table_fingerprint

# Raise it when the same store, question and settings would give another answer, as with a new danger model.
ANSWER_VERSION = 6


def answering_fingerprint() -> str:
    shipped_readers = [with_shipped_reader(preset).to_json() for preset in SHIPPED_READERS]
    return fingerprint(
        ANSWER_VERSION,
        shipped_readers,
        *map(table_fingerprint, ("terms", "reading", "rewriting", "messages", "products")),
    )

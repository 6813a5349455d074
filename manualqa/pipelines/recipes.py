"""A recipe names what made a segment: eight hex digits for the layout, then eight for the vectors."""

from manualqa.layout.version import LAYOUT_VERSION
from manualqa.retrieval.codec import CODEC_VERSION
from manualqa.retrieval.passages import PASSAGE_VERSION
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.models import UraConfig

_HALF = 8


def recipe_of(model: UraConfig) -> str:
    vectors = fingerprint(PASSAGE_VERSION, CODEC_VERSION, model.encoder_fingerprint)
    return fingerprint(LAYOUT_VERSION)[:_HALF] + vectors[:_HALF]


def can_read(stored: str, current: str) -> bool:
    """Regions of another layout version still serve. Vectors made in another way would match nonsense."""
    return stored[_HALF:] == current[_HALF:]

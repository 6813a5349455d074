"""A recipe names what made a segment: eight hex digits for what was stored, then eight for how to read it."""

from manualqa.layout.version import LAYOUT_VERSION
from manualqa.retrieval.codec import CODEC_VERSION, TOKEN_PRUNING_VERSION
from manualqa.retrieval.passages import PASSAGE_VERSION
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.models import UraConfig

_HALF = 8


def recipe_of(model: UraConfig) -> str:
    vectors = fingerprint(PASSAGE_VERSION, CODEC_VERSION, model.encoder_fingerprint)
    return fingerprint(LAYOUT_VERSION, TOKEN_PRUNING_VERSION)[:_HALF] + vectors[:_HALF]


def can_read(stored: str, current: str) -> bool:
    """Other regions, or a choice of other tokens, still serve. Other vectors would match nonsense."""
    return stored[_HALF:] == current[_HALF:]

"""The recipe by which this release indexes."""

from importlib.metadata import version

from manualqa.layout.version import layout_fingerprint
from manualqa.models.presets import MULTILINGUAL, reads_only_english
from manualqa.retrieval.codec import CODEC_VERSION, TOKEN_PRUNING_VERSION
from manualqa.retrieval.passages import PASSAGE_VERSION, TERMS_VERSION
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.models import UraConfig
from manualqa.schemas.recipe import Recipe
from manualqa.text.languages import table_fingerprint


def current_recipe(model: UraConfig) -> Recipe:
    passages = fingerprint(
        PASSAGE_VERSION, TOKEN_PRUNING_VERSION, table_fingerprint("terms"), version("pystemmer")
    )
    return Recipe(layout_fingerprint()[:8], passages[:8], vectors_fingerprint(model))


def encoders_of(model: UraConfig) -> dict[Recipe, UraConfig]:
    """The models whose vectors a store of this model may hold, its own first."""
    others = [MULTILINGUAL] if reads_only_english(model) else []
    return {current_recipe(one): one for one in (model, *others)}


def vectors_fingerprint(model: UraConfig) -> str:
    """This release can search a store with other regions or passages, but not one where this differs."""
    return fingerprint(TERMS_VERSION, CODEC_VERSION, model.encoder_fingerprint)[:8]

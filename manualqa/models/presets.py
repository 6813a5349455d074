"""The models that `--model` knows by name, and how it finds others."""

import os
import re
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from pathlib import Path

from manualqa.infra.folder import Location
from manualqa.infra.storage import is_remote
from manualqa.models.trained_folder import read_folder, read_hub_folder
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import Backbone, UraConfig

DEFAULT_PRESET = "mini"
PAPER_PRESET = "ura-small"

_MINILM = Backbone("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41")
MINI_CROSS_ENCODER = Backbone(
    "cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a"
)
_MULTILINGUAL_BACKBONES = (
    Backbone(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ),
    Backbone("cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", "1427fd652930e4ba29e8149678df786c240d8825"),
)
VISION_BACKBONE = Backbone("facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056")

_PRESETS = (
    # A store records these without their readers, so that it gets each release's. See `with_shipped_reader`.
    UraConfig("mini", _MINILM, MINI_CROSS_ENCODER, "quotation"),
    UraConfig("mini-multilingual", *_MULTILINGUAL_BACKBONES, "quotation"),
    # Their backbones as they were published.
    UraConfig("mini-base", _MINILM, MINI_CROSS_ENCODER, "quotation"),
    UraConfig("mini-multilingual-base", *_MULTILINGUAL_BACKBONES, "quotation"),
    UraConfig("ura-mini", _MINILM, None, "quotation"),
    UraConfig(
        "ura-small",
        Backbone("google/flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab"),
        None,
        "decoder",
        joint_tokens=1024,
    ),
    UraConfig(
        "ura-base",
        Backbone("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"),
        None,
        "decoder",
        joint_tokens=1024,
    ),
)
PRESETS = {preset.name: preset for preset in _PRESETS}
# It encodes the manuals of a store that the store's own model cannot read.
MULTILINGUAL = PRESETS["mini-multilingual"]
# The presets whose trained readers come in the package, each with its folder.
SHIPPED_READERS = {
    PRESETS[name]: Path(__file__).parent / "reader" / name for name in ("mini", "mini-multilingual")
}


def with_shipped_reader(config: UraConfig) -> UraConfig:
    """A preset with the trained reader that comes in the package. Any other model stays as it is."""
    return _with_reader(config) if config in SHIPPED_READERS else config


@cache
def _with_reader(preset: UraConfig) -> UraConfig:
    return replace(read_folder(SHIPPED_READERS[preset]), name=preset.name)


def can_learn_reading(model: UraConfig) -> bool:
    return model.has_reader or any(replace(model, name=one.name) == one for one in SHIPPED_READERS)


def reads_only_english(model: UraConfig) -> bool:
    """Of an encoder that the user has chosen or trained, nothing is assumed."""
    return model.encoder_fingerprint == PRESETS["mini"].encoder_fingerprint


def can_read(model: UraConfig, languages: Collection[str]) -> bool:
    """Whether it reads one of a text's languages, which may be unknown."""
    return not languages or "en" in languages or not reads_only_english(model)


def in_this_release(stored: UraConfig) -> UraConfig:
    """A snapshot pins only its encoder, so a preset's other roles are those of this release."""
    preset = PRESETS.get(stored.name, stored)
    return preset if preset.encoder_fingerprint == stored.encoder_fingerprint else stored


def find_model(location: Location) -> UraConfig:
    """A preset, or a trained folder on a disk, S3 or the Hub, in that order."""
    name = os.fspath(location)
    if name in PRESETS and isinstance(location, str):
        return PRESETS[name]
    if is_remote(name) or (name and Path(name).expanduser().is_dir()):
        return read_folder(name)
    if re.fullmatch(r"\w[-.\w]*/\w[-.\w]*(@.+)?", name) and not Path(name).parent.is_dir():
        return read_hub_folder(name)
    raise ManualQAError(f"unknown model {name!r}: it is no folder, and the presets are {', '.join(PRESETS)}")

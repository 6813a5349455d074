"""The models that `--model` knows by name."""

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import Backbone, UraConfig

DEFAULT_PRESET = "mini"

_PRESETS = (
    UraConfig(
        "mini",
        Backbone("sentence-transformers/all-MiniLM-L6-v2", "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"),
        Backbone("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a"),
        "quotation",
    ),
    UraConfig(
        "mini-multilingual",
        Backbone(
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        ),
        Backbone("cross-encoder/mmarco-mMiniLMv2-L12-H384-v1", "1427fd652930e4ba29e8149678df786c240d8825"),
        "quotation",
    ),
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


def find_preset(name: str) -> UraConfig:
    if name not in PRESETS:
        raise ManualQAError(f"unknown model {name!r}; the presets are {', '.join(PRESETS)}")
    return PRESETS[name]

"""`--encoder` and `--reranker`: models in the sentence-transformers format, read from their files alone."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import huggingface_hub

from manualqa.infra.storage import is_remote
from manualqa.models.hub import hub_access
from manualqa.models.llm.files import pin_model
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import Backbone, Pooling, SentenceEncoder, UraConfig

# By the name in a pooling module's config, in its older form and in its newer one.
_POOLINGS: dict[str, Pooling] = {
    "cls_token": "cls",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",
    "max_tokens": "max",
    "weightedmean_tokens": "weightedmean",
    "cls": "cls",
    "mean": "mean",
    "max": "max",
    "weightedmean": "weightedmean",
    "lasttoken": "lasttoken",
}
# These models need prompts, and name them only on their model cards.
_E5 = re.compile(r"(?:.*/)?(?:multilingual-)?e5-(?:small|base|large)(?:-v2)?")
_E5_PROMPTS = {"query": "query: ", "passage": "passage: "}


def with_encoder(base: UraConfig, name: str) -> UraConfig:
    backbone, folder = _pinned("--encoder", name)
    if not (folder / "modules.json").exists():
        raise ManualQAError(f"--encoder {name} is no sentence-transformers model: it has no modules.json")
    try:
        modules = [(one["type"].rpartition(".")[2], one["path"]) for one in _json(folder / "modules.json")]
        paths = dict(modules)
        if other := paths.keys() - {"Transformer", "Pooling", "Dense", "Normalize"}:
            raise ManualQAError(f"--encoder {name} has a {min(other)} module, which cannot be run")
        prompts = _json(folder / "config_sentence_transformers.json").get("prompts") or {}
        if not any(prompts.values()) and _E5.fullmatch(backbone.repository):
            prompts = _E5_PROMPTS
        sentence = SentenceEncoder(
            _pooling(_json(folder / paths["Pooling"] / "config.json"), name),
            prompts.get("query") or "",
            prompts.get("document") or prompts.get("passage") or prompts.get("corpus") or "",
            tuple(path for kind, path in modules if kind == "Dense"),
        )
        longest = _json(folder / "sentence_bert_config.json").get("max_seq_length")
        tokens = min(UraConfig.separate_tokens, longest or UraConfig.separate_tokens)
    except (AttributeError, LookupError, TypeError, ValueError):
        raise ManualQAError(f"--encoder {name}: its sentence-transformers files cannot be read") from None
    changes: dict[str, Any] = {"encoder": backbone, "sentence": sentence, "separate_tokens": tokens}
    return replace(_uncalibrated(base, "--encoder"), name=backbone.repository, **changes)


def with_reranker(base: UraConfig, name: str) -> UraConfig:
    backbone, folder = _pinned("--reranker", name)
    try:
        config = _json(folder / "config.json")
        is_classifier = any(kind.endswith("ForSequenceClassification") for kind in config["architectures"])
        has_one_score = len(config["id2label"]) == 1
    except (LookupError, TypeError, ValueError):
        is_classifier = has_one_score = False
    if not (is_classifier and has_one_score):
        raise ManualQAError(f"--reranker {name} is no cross-encoder, which gives one score for two texts")
    name = f"{base.name} + {backbone.repository}"
    return replace(_uncalibrated(base, "--reranker"), name=name, cross_encoder=backbone)


def _uncalibrated(base: UraConfig, flag: str) -> UraConfig:
    """A trained reader and a calibration belong to the models that they were made with."""
    if base.has_markers or (base.trained and not base.has_reader):
        raise ManualQAError(f"{flag} cannot replace a part of {base.name}; use it with --model mini")
    return replace(base, trained=None, is_calibrated=False)


def _pinned(flag: str, name: str) -> tuple[Backbone, Path]:
    """With a folder that holds the model's JSON files."""
    if is_remote(name):
        raise ManualQAError(f"{flag} takes a name on the Hub or a folder on a disk")
    repository, _, revision = pin_model(name).rpartition("@")
    if Path(repository).is_absolute():
        folder = repository
        if missing := [n for n in ("model.safetensors", "tokenizer.json") if not Path(folder, n).exists()]:
            raise ManualQAError(f"{flag} {name} has no {missing[0]}")
    else:
        with hub_access(repository):
            folder = huggingface_hub.snapshot_download(
                repository,
                revision=revision,
                allow_patterns="*.json",
                ignore_patterns=["onnx/*", "openvino/*"],
            )
    return Backbone(repository, revision), Path(folder)


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else {}


def _pooling(config: dict[str, Any], name: str) -> Pooling:
    switches = [key for key, is_on in config.items() if key.startswith("pooling_mode_") and is_on]
    named = config.get("pooling_mode") or [key.removeprefix("pooling_mode_") for key in switches]
    modes = [named] if isinstance(named, str) else named
    if len(modes) != 1 or not config.get("include_prompt", True):
        raise ManualQAError(f"--encoder {name} must pool in one way, over all of its tokens")
    return _POOLINGS[modes[0]]

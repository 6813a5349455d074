"""Real architectures with a few random weights, so that a test can train them in seconds."""

import hashlib
import json
from pathlib import Path

import safetensors.torch
import torch
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from manualqa.models.trained_folder import config_record
from manualqa.schemas.models import PRESET_CALIBRATION, Backbone, Trained, UraConfig

WORDS = """what where which is the of a how do i in on it lamp part red green blue filter fuse pump hose valve
door tray knob lid sits behind under above beside panel motor tank top bottom note manual see picture . ?"""


def tiny_t5(folder: Path) -> UraConfig:
    specials = ["<pad>", "</s>", "<unk>", *(f"<extra_id_{i}>" for i in range(6))]
    vocabulary = {token: number for number, token in enumerate(specials + WORDS.split())}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    tokenizer.add_special_tokens(specials)
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Lowercase(), pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", "$A </s> $B </s>", [("</s>", 1)])
    shape = {"d_model": 64, "d_kv": 16, "d_ff": 96, "num_layers": 2, "num_heads": 4}
    config = transformers.T5Config(
        vocab_size=len(vocabulary), feed_forward_proj="gated-gelu", decoder_start_token_id=0, **shape
    )
    torch.manual_seed(0)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    return UraConfig("tiny", Backbone(str(folder), "random"), None, "decoder")


def as_folder(config: UraConfig, folder: Path) -> Path:
    """An untrained model in the form that `--model` loads."""
    weights = safetensors.torch.save({"selector.bias": torch.zeros(1)})
    trained = Trained(hashlib.sha256(weights).hexdigest(), (), "fused", PRESET_CALIBRATION)
    folder.mkdir()
    (folder / "model.safetensors").write_bytes(weights)
    (folder / "config.json").write_text(
        json.dumps(config_record(UraConfig(**vars(config) | {"trained": trained})))
    )
    return folder

"""Pretrained files from the Hugging Face Hub. Once cached, a pinned commit needs no network."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import huggingface_hub
from huggingface_hub import constants

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import Backbone, UraConfig


@contextmanager
def hub_access(repository: str) -> Iterator[None]:
    from huggingface_hub.utils.tqdm import disable_progress_bars

    disable_progress_bars()
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        yield
    except (OSError, ValueError) as error:
        raise ManualQAError(
            f"cannot get {repository} from the Hugging Face Hub ({type(error).__name__}); check the name, "
            "or on a machine with no network, copy in the caches that `manualqa fetch` fills"
        ) from None


def backbone_folder(backbone: Backbone) -> Path:
    """Holds its config and its weights, which are never a pickle."""
    backbone_file(backbone, "config.json")
    return backbone_file(backbone, "model.safetensors").parent


def backbone_file(backbone: Backbone, name: str) -> Path:
    if Path(backbone.repository).is_absolute():
        return Path(backbone.repository, name)
    # The Hub's documented layout of its cache. Importing its client would cost each process 0.15 seconds.
    folder = "--".join(["models", *backbone.repository.split("/")])
    if (cached := Path(constants.HF_HUB_CACHE, folder, "snapshots", backbone.revision, name)).is_file():
        return cached
    with hub_access(backbone.repository):
        return Path(huggingface_hub.hf_hub_download(backbone.repository, name, revision=backbone.revision))


def appearance_width(config: UraConfig) -> int:
    if config.vision is None:
        return 0
    return int(json.loads(backbone_file(config.vision, "config.json").read_bytes())["hidden_size"])

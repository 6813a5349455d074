"""Pretrained files from the Hugging Face Hub. Once cached, a pinned commit needs no network."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import huggingface_hub
from huggingface_hub.utils.tqdm import disable_progress_bars

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import Backbone

# Never a pickle.
_FILES = "config.json", "model.safetensors", "tokenizer.json"


@contextmanager
def hub_access(repository: str) -> Iterator[None]:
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
    with hub_access(backbone.repository):
        for name in _FILES:
            path = huggingface_hub.hf_hub_download(backbone.repository, name, revision=backbone.revision)
    return Path(path).parent

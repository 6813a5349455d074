"""Loading a transformers model from its files alone."""

from pathlib import Path
from typing import Any

import transformers


def is_encoder_decoder(folder: Path) -> bool:
    return bool(transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False).is_encoder_decoder)


def load_pretrained(kind: Any, folder: Path, **options: Any) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # No pickle and none of its own code; and no kernels, which transformers would fetch from the Hub and run.
    return kind.from_pretrained(
        folder, use_safetensors=True, trust_remote_code=False, use_kernels=False, **options
    )

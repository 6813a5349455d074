"""A trained model's folder, on a disk, S3 or the Hub: its config, its weights and its card."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any

import huggingface_hub

from manualqa.infra.cache import forget_download
from manualqa.infra.folder import Location
from manualqa.infra.storage import absolute, open_parent, read_file
from manualqa.models.hub import hub_access
from manualqa.schemas.errors import DamagedFile, ManualQAError
from manualqa.schemas.models import Trained, UraConfig

FOLDER_FORMAT = 1
CARD, WEIGHTS, CONFIG = "README.md", "model.safetensors", "config.json"
MAX_CONFIG_BYTES = 1_000_000


def config_record(config: UraConfig) -> dict[str, Any]:
    return {"manualqa_model_format": FOLDER_FORMAT, **config.to_json()}


def read_folder(location: Location) -> UraConfig:
    from pydantic import TypeAdapter

    url = absolute(location)
    try:
        record = json.loads(read_file(f"{url}/{CONFIG}", MAX_CONFIG_BYTES))
        if record.pop("manualqa_model_format") != FOLDER_FORMAT:
            raise ManualQAError(f"{url} was written by a later release; upgrade manualqa")
        config = TypeAdapter(UraConfig).validate_python(record)
        # It becomes a file's name in a store.
        if not config.trained or not re.fullmatch("[0-9a-f]{64}", config.trained.weights):
            raise ValueError
    except (AttributeError, KeyError, TypeError, ValueError):
        raise ManualQAError(f"{url}/{CONFIG} is not as `manualqa train` writes it") from None
    return config.with_weights_at(f"{url}/{WEIGHTS}")


def read_hub_folder(name: str) -> UraConfig:
    """`name` is OWNER/NAME or OWNER/NAME@REVISION."""
    repository, _, revision = name.partition("@")
    with hub_access(repository):
        folder = Path(huggingface_hub.hf_hub_download(repository, CONFIG, revision=revision or None)).parent
    config = read_folder(folder)
    with hub_access(repository):
        huggingface_hub.hf_hub_download(repository, WEIGHTS, revision=folder.name)
    return config


def read_weights(trained: Trained) -> bytes:
    folder, name = open_parent(trained.location)
    # A store's copy is named by its content, so this machine may keep one. A folder's may be trained anew.
    is_fixed = trained.weights in name
    try:
        data = folder.local_path(name).read_bytes() if is_fixed else folder.read(name)
    except FileNotFoundError:
        data = b""
    if hashlib.sha256(data).hexdigest() != trained.weights:
        forget_download(folder.url, name)
        advice = "; `manualqa index --repair --model FOLDER` copies it again" if is_fixed else ""
        raise DamagedFile(f"{trained.location} is missing, or is not the file that its config names{advice}")
    return data

"""Finding the files of a language model: a Hub name, NAME@REVISION, a folder, or a folder on S3."""

import json
from pathlib import Path

import huggingface_hub
from filelock import FileLock

from manualqa.infra.cache import cache_entry
from manualqa.infra.storage import absolute, is_remote, open_folder
from manualqa.models.hub import hub_access
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.fingerprints import fingerprint

# Never a pickle, and never code.
_SUFFIXES = ".json", ".safetensors", ".txt", ".model", ".jinja"


def pin_model(name: str) -> str:
    """NAME@REVISION, so that every worker loads the same weights and new ones outdate old answers."""
    if is_remote(name) or Path(name).expanduser().is_dir():
        files = sorted(open_folder(name).walk())
        if not any(file.name.endswith(".safetensors") for file in files):
            raise ManualQAError(f"{name} holds no .safetensors file")
        return f"{absolute(name)}@{fingerprint([(file.name, file.version) for file in files])}"
    repository, _, revision = name.partition("@")
    with hub_access(repository):
        config = huggingface_hub.hf_hub_download(repository, "config.json", revision=revision or None)
    return f"{repository}@{Path(config).parent.name}"


def model_folder(pinned: str) -> Path:
    name, _, revision = pinned.rpartition("@")
    if is_remote(name):
        return _copied(name, cache_entry("writers", revision))
    if Path(name).is_absolute():
        return Path(name)
    patterns = [f"*{suffix}" for suffix in _SUFFIXES]
    with hub_access(name):
        return Path(
            huggingface_hub.snapshot_download(
                name, revision=revision, allow_patterns=patterns, ignore_patterns="*/*"
            )
        )


def takes_images(pinned: str) -> bool:
    """Reads only the config, so that a driver need not download the weights."""
    name, _, revision = pinned.rpartition("@")
    if is_remote(name) or Path(name).is_absolute():
        config = open_folder(name).read("config.json")
    else:
        with hub_access(name):
            config = Path(
                huggingface_hub.hf_hub_download(name, "config.json", revision=revision)
            ).read_bytes()
    try:
        return "vision_config" in json.loads(config)
    except ValueError:
        raise ManualQAError(f"the config.json of {name} is not valid JSON") from None


def _copied(url: str, target: Path) -> Path:
    source = open_folder(url)
    with FileLock(target.with_suffix(".lock")):
        target.mkdir(exist_ok=True)
        for file in source.walk():
            if "/" not in file.name and file.name.endswith(_SUFFIXES) and not (target / file.name).exists():
                source.download(file.name, target / file.name)
    return target

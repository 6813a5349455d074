"""What identifies a model. A snapshot records it, so that a store is read by the model that made it."""

from dataclasses import dataclass
from typing import Any, Literal, Self

from manualqa.schemas.fingerprints import fingerprint


@dataclass(frozen=True)
class Backbone:
    """A pretrained model on the Hugging Face Hub, pinned to one commit."""

    repository: str
    revision: str


@dataclass(frozen=True)
class UraConfig:
    name: str
    encoder: Backbone
    # A separate model for joint encoding. Without one, the encoder does both jobs.
    cross_encoder: Backbone | None
    writer: Literal["quotation", "decoder"]
    # Longer inputs are windowed.
    separate_tokens: int = 256
    joint_tokens: int = 384

    @property
    def encoder_fingerprint(self) -> str:
        """Covers everything that the stored vectors depend on."""
        return fingerprint(self.encoder.repository, self.encoder.revision, self.separate_tokens)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        backbones: dict[str, Any] = {
            key: Backbone(**fields[key]) for key in ("encoder", "cross_encoder") if fields[key]
        }
        return cls(**fields | backbones)

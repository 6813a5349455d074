"""The URA model of Zhang et al. (AAAI 2023) as one torch module. Every runtime is made from it."""

from typing import Any

import torch
import transformers
from torch import Tensor, nn

from manualqa.models.decoding import greedy_decode
from manualqa.models.hub import backbone_folder
from manualqa.schemas.models import UraConfig


def silence_transformers() -> None:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()


class Ura(nn.Module):
    """`ids`, `segments` and `mask` are [batch, tokens]; `mask` may be None when nothing is padded."""

    def __init__(self, config: UraConfig, attention: str = "sdpa") -> None:
        super().__init__()
        silence_transformers()
        loading: dict[str, Any] = {
            "attn_implementation": attention,
            "use_safetensors": True,
            "dtype": torch.float32,
        }
        self.has_decoder = config.writer == "decoder"
        kind: Any = transformers.AutoModelForSeq2SeqLM if self.has_decoder else transformers.AutoModel
        self.backbone = kind.from_pretrained(backbone_folder(config.encoder), **loading)
        self.cross_encoder: Any = None
        if config.cross_encoder:
            self.cross_encoder = transformers.AutoModelForSequenceClassification.from_pretrained(
                backbone_folder(config.cross_encoder), **loading
            )
        width = self.backbone.config.hidden_size
        self.segment_embeddings = nn.Embedding(2, width)
        self.selector = nn.Linear(width, 1)
        # At zero, an untrained model equals its backbone.
        for parameter in (*self.segment_embeddings.parameters(), *self.selector.parameters()):
            nn.init.zeros_(parameter)
        self.eval()

    def forward(self, task: str, *inputs: Any) -> Any:
        """One entry point, because an engine wraps `forward` alone."""
        return getattr(self, task)(*inputs)

    def encode(self, ids: Tensor, segments: Tensor, mask: Tensor | None) -> Tensor:
        """Token vectors, [batch, tokens, width]."""
        embeddings = self.backbone.get_input_embeddings()(ids) + self.segment_embeddings(segments)
        encoder = self.backbone.get_encoder() if self.has_decoder else self.backbone
        hidden: Tensor = encoder(inputs_embeds=embeddings, attention_mask=mask).last_hidden_state
        return hidden

    def relevance(self, ids: Tensor, segments: Tensor, mask: Tensor | None) -> Tensor:
        """The cross-encoder's logit that each passage answers its question, [batch]."""
        # RoBERTa has one segment type.
        types = segments.clamp(max=self.cross_encoder.config.type_vocab_size - 1)
        logits: Tensor = self.cross_encoder(input_ids=ids, token_type_ids=types, attention_mask=mask).logits
        return logits[:, 0]

    def read(self, ids: Tensor, segments: Tensor, mask: Tensor) -> tuple[Tensor, list[list[int]]]:
        """From one joint encoding: the selector's logit at every token, and the decoder's answers."""
        hidden = self.encode(ids, segments, mask)
        return self.selector(hidden)[..., 0], greedy_decode(self.backbone, hidden, mask)

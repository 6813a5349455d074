"""The URA model of Zhang et al. (AAAI 2023) as one torch module. Every runtime is made from it."""

from collections.abc import Callable
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from manualqa.models.hub import backbone_folder
from manualqa.models.pretrained import is_encoder_decoder, load_pretrained
from manualqa.models.reader.module import ReaderModule
from manualqa.models.ura.decoding import decode
from manualqa.models.ura.embeddings import AddedEmbeddings, Inputs
from manualqa.models.ura.sentence_head import SentenceHead
from manualqa.models.ura.t5 import use_fused_operators
from manualqa.models.ura.weights import load_weights
from manualqa.schemas.models import UraConfig


def unit_vectors(hidden: Tensor, mask: Tensor | None) -> Tensor:
    """In fp32, and zero where padded."""
    vectors = nn.functional.normalize(hidden.float(), dim=-1)
    return vectors if mask is None else vectors * mask[..., None]


class Ura(nn.Module):
    def __init__(self, config: UraConfig, attention: str = "sdpa") -> None:
        super().__init__()
        # Not every model of a user's has fused attention. Given None, transformers takes it where it can.
        is_optional = attention == "sdpa" and not config.is_calibrated
        loading = {"attn_implementation": None if is_optional else attention, "dtype": torch.float32}
        folder = backbone_folder(config.encoder)
        self.has_decoder = is_encoder_decoder(folder)
        kind: Any = transformers.AutoModelForSeq2SeqLM if self.has_decoder else transformers.AutoModel
        self.backbone = load_pretrained(kind, folder, **loading)
        if self.has_decoder:
            use_fused_operators(self.backbone)
        self.cross_encoder: Any = None
        self.reader = ReaderModule(config, attention) if config.has_reader else None
        if config.cross_encoder and not self.reader:
            self.cross_encoder = load_pretrained(
                transformers.AutoModelForSequenceClassification,
                backbone_folder(config.cross_encoder),
                **loading,
            )
            if self.cross_encoder.config.model_type in ("bert", "roberta", "xlm-roberta"):
                # Only the first token's state is classified, so the last layer's heavy half skips the rest.
                last = self.cross_encoder.base_model.encoder.layer[-1].attention.output
                last.register_forward_pre_hook(lambda _, states: tuple(state[:, :1] for state in states))
        self.sentence_head = SentenceHead(config.encoder, config.sentence) if config.sentence else None
        self.added = AddedEmbeddings(config, self.backbone.get_input_embeddings().weight.detach())
        self.selector = nn.Linear(self.backbone.config.hidden_size, 1)
        for parameter in self.selector.parameters():
            nn.init.zeros_(parameter)
        # The parameters that are no longer as pretrained.
        self.tuned = load_weights(self, config.trained) if config.trained and not self.reader else set()
        self.eval()

    @property
    def encoder(self) -> Any:
        return self.backbone.get_encoder() if self.has_decoder else self.backbone

    def forward(self, task: Callable[..., Any], *inputs: Any) -> Any:
        """One entry point, because an engine wraps `forward` alone. `task` is a method of this class."""
        return task(self, *inputs)

    def encode(self, inputs: Inputs) -> Tensor:
        """Hidden states, [batch, tokens, width]."""
        embeddings = self.backbone.get_input_embeddings()(inputs.ids) + self.added(inputs)
        hidden: Tensor = self.encoder(inputs_embeds=embeddings, attention_mask=inputs.mask).last_hidden_state
        return hidden

    def represent(self, inputs: Inputs) -> tuple[Tensor, Tensor, Tensor]:
        """Token vectors of unit length, their signs eight to a byte, and each sequence's pooled vector."""
        hidden, pooled = self.encode(inputs), None
        if self.sentence_head:
            hidden, pooled = self.sentence_head(hidden, inputs.attended())
        vectors = unit_vectors(hidden, inputs.mask)
        bits = (vectors > 0).unflatten(-1, (-1, 8)).float()
        signs = (bits * 2.0 ** torch.arange(7, -1, -1, device=bits.device)).sum(-1).to(torch.uint8)
        return vectors, signs, vectors.sum(1) if pooled is None else unit_vectors(pooled, None)

    def represent_for_search(self, inputs: Inputs) -> Tensor:
        """A question's token vectors of unit length, from the reader's own question encoder."""
        assert self.reader is not None
        output = self.reader.question_encoder(
            inputs.ids, attention_mask=inputs.mask, token_type_ids=inputs.segments
        )
        return unit_vectors(output.last_hidden_state, inputs.mask)

    def relevance(self, inputs: Inputs) -> Tensor:
        """The cross-encoder's logit that each passage answers its question, [batch]."""
        # RoBERTa has one segment type, and many models have none.
        kinds = getattr(self.cross_encoder.config, "type_vocab_size", 0)
        types = {"token_type_ids": inputs.segments.clamp(max=kinds - 1)} if kinds else {}
        output = self.cross_encoder(input_ids=inputs.ids, attention_mask=inputs.mask, **types)
        logits: Tensor = output.logits[:, 0]
        return logits

    def select(self, inputs: Inputs) -> Tensor:
        """The selector's logit at every token of a joint encoding."""
        if self.reader:
            return self.reader.read_windows(inputs.ids, inputs.segments, inputs.mask)
        return self.selector_logits(self.encode(inputs))

    def read(self, inputs: Inputs, beams: int, tokens: range) -> tuple[Tensor, list[list[int]]]:
        """From one joint encoding: the selector's logits, and answers of a length in `tokens`."""
        hidden = self.encode(inputs)
        return self.selector_logits(hidden), decode(self.backbone, hidden, inputs.attended(), beams, tokens)

    def selector_logits(self, hidden: Tensor) -> Tensor:
        # T5's states are so small that the head would need a learning rate of its own.
        logits: Tensor = self.selector(nn.functional.rms_norm(hidden, hidden.shape[-1:]))[..., 0]
        return logits.float()

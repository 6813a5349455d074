"""The trained reader's two networks: one encodes a question for search, one reads it with a window."""

from typing import Any

import torch
import transformers
from torch import Tensor, nn

from manualqa.models.hub import backbone_folder
from manualqa.models.pretrained import load_pretrained
from manualqa.models.reader.weights import add_differences
from manualqa.models.trained_folder import read_weights
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import UraConfig

# They bring the pretrained cross-encoder's logits near to those of a chance, so that training starts well.
WINDOW_SCALE, WINDOW_SHIFT = 0.5, 2.0
# Only the top layers of each network are trained, so that the weights of a deeper one stay under 25 MB.
TUNED_LAYERS = 6


def token_types(bert: Any, segments: Tensor) -> Tensor:
    """RoBERTa has only one."""
    return segments.clamp(max=bert.config.type_vocab_size - 1)


class ReaderModule(nn.Module):
    def __init__(self, config: UraConfig, attention: str = "sdpa") -> None:
        super().__init__()
        assert config.cross_encoder is not None
        options = {
            "attn_implementation": attention,
            "dtype": torch.float32,
            # On a CPU, dropout would take a large share of the training time.
            "hidden_dropout_prob": 0.0,
            "attention_probs_dropout_prob": 0.0,
        }
        # It starts as the encoder of the stored passages, and learns to match their vectors as they are.
        self.question_encoder: Any = load_pretrained(
            transformers.BertModel, backbone_folder(config.encoder), add_pooling_layer=False, **options
        )
        self.cross_encoder: Any = load_pretrained(
            transformers.AutoModelForSequenceClassification, backbone_folder(config.cross_encoder), **options
        )
        self.region_head = nn.Linear(self.cross_encoder.config.hidden_size, 1)
        for parameter in self.region_head.parameters():
            nn.init.zeros_(parameter)
        if config.trained:
            try:
                add_differences(self, read_weights(config.trained))
            except ValueError as error:
                raise ManualQAError(
                    f"{config.trained.location} does not fit the model in its config: {error}"
                ) from None

    def tuned_for_search(self) -> list[nn.Parameter]:
        return list(self.question_encoder.encoder.layer[-TUNED_LAYERS:].parameters())

    def tuned_for_reading(self) -> list[nn.Parameter]:
        """Without the region head, which is not pretrained."""
        bert = self.cross_encoder.base_model
        parts = bert.encoder.layer[-TUNED_LAYERS:], bert.pooler, self.cross_encoder.classifier
        return [parameter for part in filter(None, parts) for parameter in part.parameters()]

    def window_logits(self, first_states: Tensor) -> Tensor:
        """From the state of each window's first token, [windows, width]: that the window answers."""
        # RoBERTa has no pooler: its classifier takes the first state itself.
        pooler = self.cross_encoder.base_model.pooler or nn.Identity()
        logits: Tensor = self.cross_encoder.classifier(pooler(first_states[:, None]))[:, 0].float()
        return logits * WINDOW_SCALE + WINDOW_SHIFT

    def token_logits(self, states: Tensor) -> Tensor:
        """Their mean over a region is the logit that it belongs to the answer, if its window answers."""
        logits: Tensor = self.region_head(states)[..., 0].float()
        return logits

    def read_windows(self, ids: Tensor, segments: Tensor, mask: Tensor | None) -> Tensor:
        """[windows, tokens]: the window's logit at the first token, and a token's own at the others."""
        bert = self.cross_encoder.base_model
        states = bert(ids, attention_mask=mask, token_type_ids=token_types(bert, segments)).last_hidden_state
        return torch.cat([self.window_logits(states[:, 0])[:, None], self.token_logits(states[:, 1:])], dim=1)

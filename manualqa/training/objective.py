"""The chosen tasks' losses on one batch. Their sum is equation 17."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn

from manualqa.models.hub import appearance_width
from manualqa.models.runtimes.batching import length_sorted_batches
from manualqa.models.ura import losses
from manualqa.models.ura.embeddings import Inputs
from manualqa.models.ura.inputs import input_arrays, padded
from manualqa.models.ura.module import Ura, unit_vectors
from manualqa.models.ura.t5 import vocabulary_logits
from manualqa.models.ura.tokens import TokenSequence
from manualqa.models.ura.weights import add_adapters
from manualqa.schemas.models import UraConfig
from manualqa.schemas.training import TrainingSettings
from manualqa.training.batches import EVERY_PART, NOBODY, Batch, JointBatch, SeparateBatch

# Sequences of like length are encoded together, so that little work goes on padding.
GROUP_TOKENS = {"cpu": 1280, "cuda": 32768}
_NO_LOGIT = -1e4


class Objective(nn.Module):
    """Every batch reaches every trained parameter, even with nothing to teach it: ZeRO's ranks would
    otherwise wait for each other's gradients for ever."""

    def __init__(self, config: UraConfig, settings: TrainingSettings) -> None:
        super().__init__()
        self.ura, self._config, self._settings = Ura(config), config, settings
        self._appearance_width = appearance_width(config)
        self._choose_parameters()

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        found: dict[str, Tensor] = {}
        teacher = None if batch.teacher is None else self._tensor(batch.teacher)
        if batch.separate:
            found |= self._separate_losses(batch.separate, teacher)
        if batch.joint:
            found |= self._joint_losses(batch.joint, teacher)
        return found

    def _choose_parameters(self) -> None:
        ura, tasks = self.ura, self._settings.tasks
        stacks = [ura.encoder, ura.backbone.decoder] if "text" in tasks else [ura.encoder]
        ura.requires_grad_(False)
        # BERT's pooler feeds nothing here.
        for part in (part for stack in stacks for name, part in stack.named_children() if name != "pooler"):
            if self._settings.lora_rank:
                add_adapters(part, self._settings.lora_rank)
            else:
                part.requires_grad_(True)
        if "text" in tasks and not self._settings.lora_rank:
            ura.backbone.lm_head.requires_grad_(True)
        ura.added.requires_grad_(True)
        ura.selector.requires_grad_("selection" in tasks)

    def _separate_losses(self, batch: SeparateBatch, teacher: Tensor | None) -> dict[str, Tensor]:
        questions, passages = self._vectors(batch.questions), self._vectors(batch.passages)
        asked, shown, answers = map(self._tensor, (batch.asked, batch.shown, batch.answers))
        found, temperature = {}, self._settings.temperature
        if "retrieval" in self._settings.tasks:
            scores = []
            if self._settings.retrieval != "pooled":
                scores.append(losses.token_scores(questions, asked, passages, shown))
            if self._settings.retrieval != "tokens":
                pooled = losses.pooled_scores(questions, questions.any(-1), passages, passages.any(-1))
                scores.append((pooled, pooled))
            found["retrieval"] = torch.stack(
                [losses.nce_loss(*pair, answers, temperature) for pair in scores]
            ).mean()
            if teacher is not None:
                negatives = self._tensor(batch.negatives)
                logits = scores[0][0].gather(1, negatives.clamp(min=0)) / temperature
                found["retrieval_teacher"] = losses.distillation_loss(logits, teacher, negatives != NOBODY)
        if "contrast" in self._settings.tasks:
            columns, wanted = self._tensor(batch.regions).unbind(-1)
            parts = self._tensor(padded([passage.parts for passage in batch.passages]))[columns]
            inside = shown[columns] & ((parts == wanted[..., None]) | (wanted[..., None] == EVERY_PART))
            by_region = losses.region_scores(questions, asked, passages[columns], inside)
            found["contrast"] = losses.contrast_loss(
                by_region, (columns != NOBODY) & inside.any(-1), temperature
            )
        return found

    def _joint_losses(self, batch: JointBatch, teacher: Tensor | None) -> dict[str, Tensor]:
        tasks, selections, states, targets = self._settings.tasks, dict[int, Tensor](), [], []
        for rows, inputs, hidden in self._encoded(batch.sequences):
            selections.update(zip(rows, self.ura.selector_logits(hidden), strict=True))
            if "text" in tasks:
                answers = self._tensor(padded([batch.answers[row] for row in rows], losses.IGNORED))
                wanted = answers != losses.IGNORED
                states.append(self._teacher_forced(answers, hidden, inputs.mask)[wanted])
                targets.append(answers[wanted])
        found = {}
        if "text" in tasks:
            found["text"] = losses.text_loss(
                vocabulary_logits(self.ura.backbone, torch.cat(states)), torch.cat(targets)
            )
        if "selection" in tasks:
            logits, selected = _stacked(selections), self._tensor(padded(batch.selected, losses.IGNORED))
            found["selection"] = losses.selection_loss(logits, selected)
            if teacher is not None and not self._config.has_decoder:
                negatives = self._tensor(batch.negatives)
                best = logits.masked_fill(~self._tensor(padded(batch.markers)), _NO_LOGIT).amax(1)
                found["selection_teacher"] = losses.distillation_loss(
                    best[negatives], teacher, negatives != NOBODY
                )
        return found

    def _teacher_forced(self, answers: Tensor, hidden: Tensor, mask: Tensor | None) -> Tensor:
        backbone = self.ura.backbone
        states: Tensor = backbone.decoder(
            input_ids=backbone.prepare_decoder_input_ids_from_labels(answers),
            encoder_hidden_states=hidden,
            encoder_attention_mask=mask,
            use_cache=False,
        ).last_hidden_state
        return states

    def _vectors(self, sequences: Sequence[TokenSequence]) -> Tensor:
        """Of unit length, and zero where padded."""
        vectors: dict[int, Tensor] = {}
        for rows, inputs, hidden in self._encoded(sequences):
            vectors.update(zip(rows, unit_vectors(hidden, inputs.mask), strict=True))
        return _stacked(vectors)

    def _encoded(self, sequences: Sequence[TokenSequence]) -> Iterator[tuple[list[int], Inputs, Tensor]]:
        device = self.ura.selector.weight.device
        for rows in length_sorted_batches(list(map(len, sequences)), GROUP_TOKENS[device.type]):
            arrays = input_arrays([sequences[row] for row in rows], self._config, self._appearance_width)
            inputs = Inputs.on(device, **arrays)
            yield rows, inputs, self.ura.encode(inputs)

    def _tensor(self, array: Any) -> Tensor:
        return torch.as_tensor(array, device=self.ura.selector.weight.device)


def _stacked(rows: dict[int, Tensor]) -> Tensor:
    return nn.utils.rnn.pad_sequence([rows[number] for number in range(len(rows))], batch_first=True)

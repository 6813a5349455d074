"""The options that change an answer after retrieval."""

from dataclasses import dataclass, replace
from typing import Annotated, Self

from manualqa.models.llm.files import pin_writer
from manualqa.models.presets import with_shipped_reader
from manualqa.schemas.models import UraConfig
from manualqa.schemas.options import Option


@dataclass(frozen=True)
class AnswerSettings:
    min_confidence: Annotated[
        float | None,
        Option("Below this, the status is no_answer; by default the model's own.", at_least=0, at_most=1),
    ] = None
    writer: Annotated[
        str | None, Option("A Hugging Face instruct model that rewords each quotation.", "MODEL")
    ] = None
    beams: Annotated[
        int, Option("Beams for a model with a decoder; 1 is greedy.", at_least=1, at_most=16)
    ] = 1

    def with_pinned_writer(self) -> Self:
        return replace(self, writer=pin_writer(self.writer) if self.writer else None)

    def threshold(self, model: UraConfig) -> float:
        own = with_shipped_reader(model).calibration.threshold
        # 0 and 0.0 must give one fingerprint.
        return float(own if self.min_confidence is None else self.min_confidence)

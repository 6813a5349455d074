"""What `train` is told, and what it reports."""

import math
from dataclasses import dataclass
from typing import Annotated, NotRequired, TypedDict

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import Retrieval, Task
from manualqa.schemas.options import Option
from manualqa.schemas.summaries import Summary

DEFAULT_EPOCHS = 3
# The paper's.
TEMPERATURE = 0.01
FULL_LEARNING_RATE, LORA_LEARNING_RATE = 1e-4, 1e-3
# How many of the passages most like a question are kept, to draw its hard negatives from.
MINED_NEGATIVES = 12


@dataclass(frozen=True)
class TrainingSettings:
    tasks: Annotated[
        tuple[Task, ...], Option("reading; or of retrieval, text, selection and contrast.", "A,B")
    ] = ()
    retrieval: Annotated[Retrieval, Option("Late interaction, one vector a side, or both.")] = "fused"
    epochs: Annotated[
        int | None, Option("By default 3, or 2 for a trained reader; no limit with --max-steps.", at_least=1)
    ] = None
    max_steps: Annotated[int | None, Option("Stop after this many steps.", "N", at_least=1)] = None
    batch_size: Annotated[int, Option("Questions in one worker's pass.", at_least=1)] = 8
    accumulation: Annotated[int, Option("Passes of every worker in a step.", at_least=1)] = 1
    learning_rate: Annotated[
        float | None,
        Option("By default 1e-4; 1e-3 with LoRA; 1.5e-5 for a trained reader.", above=0, below=math.inf),
    ] = None
    lora_rank: Annotated[int, Option("Train adapters of this rank; 0 trains every weight.", at_least=0)] = 0
    dropout: Annotated[bool, Option("Use the backbone's dropout.")] = False
    temperature: Annotated[
        float, Option("Of the retrieval and contrast losses.", above=0, below=math.inf)
    ] = TEMPERATURE
    negatives: Annotated[int, Option("Wrong regions of the same page, for contrast.", at_least=0)] = 3
    hard_negatives: Annotated[
        int, Option("Passages of other pages with the question's words.", at_least=0, at_most=MINED_NEGATIVES)
    ] = 1
    teacher: Annotated[bool, Option("Learn from mini's cross-encoder too.")] = False
    drills: Annotated[
        int, Option("Add N synthetic keyword questions for each given one.", "N", at_least=0)
    ] = 0
    validation_share: Annotated[
        float, Option("About this share of the questions is held out.", above=0, below=1)
    ] = 0.1
    validate_every: Annotated[
        int | None, Option("Validate and save this often; by default each epoch.", "STEPS", at_least=1)
    ] = None
    seed: Annotated[int, Option("Decides the split, the order and the negatives.", at_least=0)] = 0

    def __post_init__(self) -> None:
        if self.teacher and not self.hard_negatives:
            raise ManualQAError("--teacher ranks a question's hard negatives, so it needs --hard-negatives")
        if "contrast" in self.tasks and not self.negatives + self.hard_negatives:
            raise ManualQAError("the contrast task needs --negatives or --hard-negatives")

    @property
    def peak_learning_rate(self) -> float:
        return self.learning_rate or (LORA_LEARNING_RATE if self.lora_rank else FULL_LEARNING_RATE)

    def total_steps(self, steps_per_epoch: int) -> int:
        if self.max_steps and not self.epochs:
            return self.max_steps
        by_epochs = (self.epochs or DEFAULT_EPOCHS) * steps_per_epoch
        return min(by_epochs, self.max_steps or by_epochs)


def check_choices(option: str, given: tuple[str, ...], allowed: tuple[str, ...]) -> None:
    if not given or not set(given) <= set(allowed):
        raise ManualQAError(f"--{option} takes {', '.join(allowed)}; it was given {','.join(given)!r}")


class Validation(TypedDict):
    step: int
    # Means since the last validation, and over the validation questions, by task.
    training_loss: dict[str, float]
    validation_loss: dict[str, float]


class HeldOut(TypedDict):
    """The finished model on the validation questions, as shares."""

    first_page_right: float
    withheld: float
    abstains: float | None
    # Answered, and right and complete. Only for the reading task.
    right: NotRequired[float]


class TrainSummary(Summary):
    training_questions: int
    drills: int
    validation_questions: int
    # Rows without a page, or whose page has nothing to read.
    unused_questions: int
    training_manuals: list[str]
    validation_manuals: list[str]
    workers: int
    steps: int
    resumed_from: int
    best_step: int
    history: list[Validation]
    held_out: HeldOut
    threshold: float
    weights_bytes: int
    settings: dict[str, object]

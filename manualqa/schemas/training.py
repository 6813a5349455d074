"""What `train` is told, and what it reports."""

import math
from dataclasses import dataclass
from typing import TypedDict, get_args

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import Retrieval, Task
from manualqa.schemas.summaries import Summary

DEFAULT_EPOCHS = 3
# The paper's.
TEMPERATURE = 0.01
FULL_LEARNING_RATE, LORA_LEARNING_RATE = 1e-4, 1e-3
# How many of the passages most like a question are kept, to draw its hard negatives from.
MINED_NEGATIVES = 12


@dataclass(frozen=True)
class TrainingSettings:
    tasks: tuple[Task, ...]
    retrieval: Retrieval = "fused"
    # Training ends at whichever comes first.
    epochs: int | None = None
    max_steps: int | None = None
    # Questions in one worker's pass. A step is `accumulation` passes on every worker.
    batch_size: int = 8
    accumulation: int = 1
    learning_rate: float = FULL_LEARNING_RATE
    # Zero trains every weight.
    lora_rank: int = 0
    dropout: bool = False
    temperature: float = TEMPERATURE
    # For each question: regions of its own page, and passages of other pages that share its words.
    negatives: int = 3
    hard_negatives: int = 1
    teacher: bool = False
    # Made-up keyword questions, for each given one.
    drills: int = 0
    validation_share: float = 0.1
    # None for the end of each epoch.
    validate_every: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        check_choices("tasks", self.tasks, get_args(Task))
        check_choices("retrieval", (self.retrieval,), get_args(Retrieval))
        floors = dict.fromkeys(("epochs", "max_steps", "batch_size", "accumulation", "validate_every"), 1)
        floors |= dict.fromkeys(("lora_rank", "negatives", "hard_negatives", "drills", "seed"), 0)
        for name, floor in floors.items():
            if (value := getattr(self, name)) is not None and value < floor:
                raise ManualQAError(f"--{name.replace('_', '-')} must be at least {floor}")
        if self.hard_negatives > MINED_NEGATIVES:
            raise ManualQAError(f"--hard-negatives can be at most {MINED_NEGATIVES}")
        for option, value in (("learning-rate", self.learning_rate), ("temperature", self.temperature)):
            if not 0 < value < math.inf:
                raise ManualQAError(f"--{option} must be above 0")
        if not 0 < self.validation_share < 1:
            raise ManualQAError("--validation-share must lie between 0 and 1")
        if self.teacher and not self.hard_negatives:
            raise ManualQAError("--teacher ranks a question's hard negatives, so it needs --hard-negatives")
        if "contrast" in self.tasks and not self.negatives + self.hard_negatives:
            raise ManualQAError("the contrast task needs --negatives or --hard-negatives")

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

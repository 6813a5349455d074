"""What a training run is to do, as every rank is told it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args

from manualqa.models.presets import VISION_BACKBONE, can_learn_reading
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import Modality, Task, UraConfig
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.training import TrainingSettings, check_choices
from manualqa.training.order import steps_per_epoch

PASSAGE_READING_TOKENS = 256


@dataclass(frozen=True)
class TrainingPlan:
    model: UraConfig
    settings: TrainingSettings
    options: RuntimeOptions
    workers: int
    training_questions: int
    # The URL of their folder.
    checkpoints: str

    @property
    def steps(self) -> int:
        return self.settings.total_steps(self._steps_per_epoch)

    @property
    def validate_every(self) -> int:
        return self.settings.validate_every or self._steps_per_epoch

    @property
    def _steps_per_epoch(self) -> int:
        per_step = self.settings.accumulation * self.workers
        return steps_per_epoch(self.training_questions, self.settings.batch_size, per_step)


def model_to_train(start: UraConfig, modalities: Sequence[str], whole_pages: bool) -> UraConfig:
    """What is not asked for stays as in the model that training starts from."""
    model = start
    if modalities:
        check_choices("modalities", tuple(modalities), get_args(Modality))
        vision = (start.vision or VISION_BACKBONE) if "vision" in modalities else None
        model = replace(model, text="text" in modalities, layout="layout" in modalities, vision=vision)
    if start.trained and (start.layout > model.layout or (start.vision and not model.vision)):
        raise ManualQAError(f"{start.name} has learnt to use modalities that --modalities leaves out")
    if whole_pages:
        return replace(model, whole_pages=True, reads_pages=True, separate_tokens=model.joint_tokens)
    if model.has_decoder and not model.whole_pages:
        return replace(model, reads_pages=False, joint_tokens=PASSAGE_READING_TOKENS)
    return model


def tasks_to_train(model: UraConfig, asked: Sequence[Any]) -> tuple[Task, ...]:
    """By default the reader, if the model can have one; else those of the paper's three that it can learn."""
    can_read = can_learn_reading(model)
    if "reading" in asked or (can_read and not asked):
        if not can_read:
            raise ManualQAError("only mini presets, and readers trained from them, learn the reading task")
        if set(asked) - {"reading"}:
            raise ManualQAError("the reading task cannot be combined with another")
        return ("reading",)
    if model.has_reader:
        raise ManualQAError(f"{model.name} is a trained reader, and can learn only the reading task")
    lacking = {}
    if not model.has_decoder:
        lacking["text"] = "it quotes, and has no decoder"
    if model.cross_encoder:
        lacking["selection"] = "its cross-encoder does that job; ura-mini has a selector"
    if not asked:
        return tuple(task for task in get_args(Task) if task not in (*lacking, "contrast", "reading"))
    check_choices("tasks", tuple(asked), get_args(Task))
    for task in lacking.keys() & set(asked):
        raise ManualQAError(f"{model.name} cannot learn the {task} task: {lacking[task]}")
    return tuple(task for task in get_args(Task) if task in asked)

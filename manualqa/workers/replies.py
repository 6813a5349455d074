"""Running a task that may need replies from a language model. See `models/llm/recorded.py`."""

from collections.abc import Mapping
from dataclasses import dataclass

from manualqa.models.llm.opening import in_this_process
from manualqa.models.llm.prompts import LanguageModel, Prompt, Role
from manualqa.models.llm.recorded import RecordedModel, RepliesNeeded
from manualqa.schemas.settings import RuntimeOptions
from manualqa.workers.engine.tasks import ModelTask, Task, Value


@dataclass(frozen=True)
class Waiting:
    role: Role
    prompts: Mapping[int, Prompt]


@dataclass(frozen=True)
class Attempt(ModelTask[Value | Waiting]):
    task: Task[Value]

    @property
    def stage(self) -> str:  # type: ignore[override]
        return self.task.stage

    def run(self) -> Value | Waiting:
        try:
            return self.task.run()
        except RepliesNeeded as needed:
            return Waiting(needed.role, needed.prompts)


def models_in_worker(
    names: Mapping[Role, str], recorded: Mapping[Role, RecordedModel], runtime: RuntimeOptions
) -> dict[Role, LanguageModel]:
    """A model that the driver does not call, which is a writer on one device, is loaded here."""
    return {
        role: recorded[role] if role in recorded else in_this_process(name, runtime)
        for role, name in names.items()
    }

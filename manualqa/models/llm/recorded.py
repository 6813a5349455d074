"""A language model as a worker sees it: the replies that the driver has fetched so far.

A task that needs another reply ends early. The driver fetches the reply, and runs the task again.
So keys, the limit on requests and the record of what was paid for all stay in one process.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from manualqa.models.llm.prompts import Prompt, Reply, Role


class RepliesNeeded(Exception):
    def __init__(self, role: Role, prompts: Mapping[int, Prompt]) -> None:
        super().__init__(f"{len(prompts)} prompts wait for the {role}")
        self.role, self.prompts = role, prompts


@dataclass(frozen=True)
class RecordedModel:
    role: Role
    # By the key of their prompt.
    replies: dict[str, Reply] = field(default_factory=dict)

    def reply(self, prompts: Mapping[int, Prompt]) -> list[tuple[int, Reply]]:
        keys = {number: prompt.key for number, prompt in prompts.items()}
        if missing := {number: prompts[number] for number, key in keys.items() if key not in self.replies}:
            raise RepliesNeeded(self.role, missing)
        return [(number, self.replies[key]) for number, key in keys.items()]

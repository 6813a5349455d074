"""Fetching the replies that tasks need, each only once, and counting what they cost."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager

from manualqa.models.llm.opening import open_models
from manualqa.models.llm.options import LanguageModels
from manualqa.models.llm.prompts import LanguageModel, Prompt, Reply, Role
from manualqa.models.llm.recorded import RecordedModel
from manualqa.results.journal import Journal
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.summaries import Usage
from manualqa.workers.engine.executor import Executor
from manualqa.workers.engine.tasks import Job, Task, Value, result_of
from manualqa.workers.replies import Attempt, Waiting

# A task asks the reader twice at most, and the writer once. Rounding may change a second prompt, rarely.
MAX_ROUNDS = 10
_PREFIX = "reply/"


@contextmanager
def model_calls(options: LanguageModels, executor: Executor, journal: Journal) -> Iterator["ModelCalls"]:
    with open_models(options, executor.language_pools.model) as models:
        yield ModelCalls(models, options.names, journal)


class ModelCalls:
    """A reply's key in the journal is "reply/OWNER/PROMPT". The owner is the question or manual it is about.

    A reply may repeat words of either, so it is kept only as long as its owner is.
    """

    def __init__(
        self, models: Mapping[Role, LanguageModel], names: Mapping[Role, str], journal: Journal
    ) -> None:
        self._models, self._names, self._journal = models, names, journal
        self.roles = frozenset(models)
        self._keys = {key for key in journal.keys() if key.startswith(_PREFIX)}  # noqa: SIM118
        self._key_by_prompt = {key.rpartition("/")[2]: key for key in self._keys}
        self.usage: dict[str, Usage] = {
            role: {"prompts": 0, "reused": 0, "input_tokens": 0, "output_tokens": 0} for role in models
        }
        # By owner: why one of its prompts has no reply.
        self.errors: dict[str, str] = {}

    def complete(
        self, task: Callable[[Mapping[Role, RecordedModel]], Task[Value]], owner_of: Callable[[int], str]
    ) -> Job[Value]:
        """Runs the task until it has every reply. `owner_of` is given a prompt's number."""
        recorded = {role: RecordedModel(role) for role in self._models}
        for _ in range(MAX_ROUNDS):
            result = yield from result_of(Attempt(task(recorded)))
            if not isinstance(result, Waiting):
                return result
            recorded[result.role].replies.update(self._fetch(result.role, result.prompts, owner_of))
        raise RuntimeError("a task asks for new replies without end")

    def journal_keys(self, owners: Collection[str]) -> list[str]:
        return [key for key in self._keys if key.split("/")[1] in owners]

    def recorded(self, role: Role, prompt: Prompt) -> Reply | None:
        key = self._key_by_prompt.get(self._name_of(role, prompt))
        return None if key is None else Reply(self._journal[key]["text"])

    def _fetch(
        self, role: Role, prompts: Mapping[int, Prompt], owner_of: Callable[[int], str]
    ) -> dict[str, Reply]:
        # Two tickets that differ only in their signature have one prompt.
        numbers_by_key = defaultdict(list)
        for number, prompt in prompts.items():
            numbers_by_key[prompt.key].append(number)
        distinct = {numbers[0]: prompts[numbers[0]] for numbers in numbers_by_key.values()}
        replies = {}
        for number, reply in self._replies(role, distinct):
            prompt = prompts[number]
            owners = set(map(owner_of, numbers_by_key[prompt.key]))
            replies[prompt.key] = reply
            if reply.error:
                self.errors |= dict.fromkeys(owners, f"the {role} gave no usable reply: {reply.error}")
            else:
                self._record(self._name_of(role, prompt), owners, reply)
        return replies

    def _replies(self, role: Role, prompts: Mapping[int, Prompt]) -> Iterator[tuple[int, Reply]]:
        usage, new = self.usage[role], {}
        for number, prompt in prompts.items():
            if known := self.recorded(role, prompt):
                usage["reused"] += 1
                yield number, known
            else:
                new[number] = prompt
        for number, reply in self._models[role].reply(new):
            usage["prompts"] += 1
            usage["input_tokens"] += reply.input_tokens
            usage["output_tokens"] += reply.output_tokens
            yield number, reply

    def _record(self, name: str, owners: Collection[str], reply: Reply) -> None:
        if keys := sorted({f"{_PREFIX}{owner}/{name}" for owner in owners} - self._keys):
            self._journal.add({key: {"text": reply.text} for key in keys})
            self._keys.update(keys)
            self._key_by_prompt[name] = keys[0]

    def _name_of(self, role: Role, prompt: Prompt) -> str:
        return fingerprint(self._names[role], prompt.key)

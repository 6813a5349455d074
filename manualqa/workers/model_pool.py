"""A language model in actors of its own. A copy that is split has one actor a rank, under DeepSpeed."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import ray
from ray.exceptions import RayError
from ray.util.scheduling_strategies import PlacementGroupSchedulingStrategy

from manualqa.infra.progress import log
from manualqa.models.llm.prompts import Prompt, Reply, Role
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.settings import RuntimeOptions
from manualqa.workers.engine.ray_actors import await_placement

PROMPTS_PER_CALL = {"cpu": 4, "cuda": 32}
ATTEMPTS = 3
# A bundle must ask for something, and the CPUs all go to the other actors.
_TOKEN_BYTES = 1024**2


class ModelPool:
    def __init__(
        self, role: Role, pinned: str, copies: int, ranks: int, options: RuntimeOptions, wait_seconds: float
    ) -> None:
        """Reserves the devices, before other actors take them. A copy loads when it is first needed."""
        self._role, self._device, self._wait_seconds = role, options.device, wait_seconds
        self.copies = [_Copy(pinned, ranks, options) for _ in range(copies)]

    def reply(self, prompts: Mapping[int, Prompt]) -> Iterator[tuple[int, Reply]]:
        size = min(PROMPTS_PER_CALL[self._device], -(-len(prompts) // len(self.copies)))
        remaining = iter(prompts.items())
        waiting = deque((batch, 1) for batch in iter(lambda: dict(islice(remaining, size)), {}))
        idle = list(self.copies)
        running: dict[Any, tuple[_Copy, dict[int, Prompt], int]] = {}
        while waiting or running:
            while waiting and idle:
                copy, (batch, attempt) = idle.pop(), waiting.popleft()
                if not copy.actors:
                    copy.start(self._wait_seconds)
                running[copy.submit(batch)] = copy, batch, attempt
            # With a timeout, so that Ctrl-C gets through.
            for handle in ray.wait(list(running), timeout=1)[0]:
                copy, batch, attempt = running.pop(handle)
                idle.append(copy)
                try:
                    yield from ray.get(handle)
                except RayError as error:
                    # The other ranks would wait for the failed one for ever.
                    copy.stop()
                    self._raise_if_final(error, attempt)
                    waiting.appendleft((batch, attempt + 1))

    def close(self) -> None:
        for copy in self.copies:
            ray.util.remove_placement_group(copy.group)

    def _raise_if_final(self, error: RayError, attempt: int) -> None:
        cause = getattr(error, "cause", error)
        if isinstance(cause, ManualQAError):
            raise ManualQAError(str(cause)) from None
        if attempt == ATTEMPTS:
            # A library's message may quote the prompt.
            raise ManualQAError(
                f"the {self._role} failed {ATTEMPTS} times ({type(cause).__name__}); finished work is kept. "
                f"If it lacks memory, split it with --{self._role}-gpus"
            ) from None


class _Copy:
    def __init__(self, pinned: str, ranks: int, options: RuntimeOptions) -> None:
        self._pinned, self._options, self._gpus = pinned, options, int(options.device == "cuda")
        bundle: dict[str, float] = {"GPU": 1} if self._gpus else {"memory": _TOKEN_BYTES}
        self.group = ray.util.placement_group([bundle] * ranks, strategy="PACK")
        self.actors: list[Any] = []
        self._loads: list[Any] = []

    def submit(self, prompts: Mapping[int, Prompt]) -> Any:
        # As arguments, the loads make Ray wait for every rank, and pass on the error of any.
        return self.actors[0].reply.remote(prompts, *self._loads)

    def stop(self) -> None:
        for actor in self.actors:
            ray.kill(actor)
        self.actors = []

    def start(self, wait_seconds: float) -> None:
        await_placement(self.group, wait_seconds)
        size, kind = self.group.bundle_count, ray.remote(_Rank)
        log.info("loading %s on %d %s", self._pinned, size, "GPUs" if self._gpus else "CPU ranks")
        for rank in range(size):
            where = PlacementGroupSchedulingStrategy(self.group, rank)
            self.actors.append(
                kind.options(num_cpus=0, num_gpus=self._gpus, scheduling_strategy=where).remote()
            )
        address = self.actors[0].lead.remote(self.actors[1:]) if size > 1 else None
        self._loads = [
            actor.load.remote(address, rank, size, self._pinned, self._options)
            for rank, actor in enumerate(self.actors)
        ]


class _Rank:
    def __init__(self) -> None:
        from manualqa.infra.process_group import Rendezvous

        self._rendezvous = Rendezvous(ray.util.get_node_ip_address())
        self._followers: Sequence[Any] = ()

    def lead(self, followers: Sequence[Any]) -> tuple[str, int]:
        self._followers = followers
        return self._rendezvous.open()

    def load(
        self, address: tuple[str, int] | None, rank: int, size: int, pinned: str, options: RuntimeOptions
    ) -> None:
        import torch

        from manualqa.models.llm.local import LocalModel

        if options.device == "cpu":
            # The other actors mostly wait for this model, so it may use their cores.
            [own_node] = (n for n in ray.nodes() if n["NodeID"] == ray.get_runtime_context().get_node_id())
            torch.set_num_threads(max(1, int(own_node["Resources"].get("CPU", 1)) // size))
        if address is None:
            self.model = LocalModel(pinned, options)
            return
        self._rendezvous.join(address, rank, size, options.device)
        try:
            self.model = LocalModel(pinned, options, size)
        except (AssertionError, RuntimeError, ValueError) as error:
            raise ManualQAError(f"{pinned} cannot be split {size} ways: {error}") from None

    def reply(self, prompts: Mapping[int, Prompt], *_loads: None) -> list[tuple[int, Reply]]:
        """Only the leader is called from outside, so every rank takes the batches in one order."""
        others = [follower.reply.remote(prompts) for follower in self._followers]
        replies = list(self.model.reply(prompts))
        ray.get(others)
        return replies

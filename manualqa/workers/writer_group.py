"""A writer that is larger than one GPU: one actor a rank, under DeepSpeed's tensor parallelism."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import ray
from ray.util.scheduling_strategies import PlacementGroupSchedulingStrategy

from manualqa.infra.progress import log
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.settings import RuntimeOptions
from manualqa.workers.engine.ray_actors import await_placement

# A bundle must ask for something, and the CPUs all go to the other actors.
_TOKEN_BYTES = 1024**2


@dataclass(frozen=True)
class RemoteWriter:
    """What a worker holds in place of the model."""

    leader: Any

    def complete(self, prompts: Sequence[str]) -> list[str]:
        return list(ray.get(self.leader.complete.remote(prompts)))


class WriterGroup:
    def __init__(self, ranks: int, options: RuntimeOptions) -> None:
        """Reserves the devices, before other actors take them. The ranks start when first needed."""
        self._options, self._gpus = options, int(options.device == "cuda")
        bundle: dict[str, float] = {"GPU": 1} if self._gpus else {"memory": _TOKEN_BYTES}
        self._group = ray.util.placement_group([bundle] * ranks, strategy="PACK")
        self._actors: list[Any] = []

    def writer(self, pinned: str, wait_seconds: float) -> RemoteWriter:
        if not self._actors:
            await_placement(self._group, wait_seconds)
            log.info("waiting for the writer to load on its %d ranks", self._group.bundle_count)
            size, kind = self._group.bundle_count, ray.remote(_Rank)
            for rank in range(size):
                where = PlacementGroupSchedulingStrategy(self._group, rank)
                self._actors.append(
                    kind.options(num_cpus=0, num_gpus=self._gpus, scheduling_strategy=where).remote()
                )
            address = self._actors[0].lead.remote(self._actors[1:])
            loads = [
                a.load.remote(address, rank, size, pinned, self._options)
                for rank, a in enumerate(self._actors)
            ]
            try:
                ray.get(loads)
            except ray.exceptions.RayError as error:
                cause = getattr(error, "cause", error)
                raise ManualQAError(f"the writer cannot be split {size} ways: {cause}") from None
        return RemoteWriter(self._actors[0])

    def close(self) -> None:
        ray.util.remove_placement_group(self._group)


class _Rank:
    def __init__(self) -> None:
        from manualqa.infra.process_group import Rendezvous

        self._rendezvous = Rendezvous(ray.util.get_node_ip_address())
        self._followers: Sequence[Any] = ()

    def lead(self, followers: Sequence[Any]) -> tuple[str, int]:
        self._followers = followers
        return self._rendezvous.open()

    def load(
        self, address: tuple[str, int], rank: int, size: int, pinned: str, options: RuntimeOptions
    ) -> None:
        from manualqa.models.llm.local import LocalWriter

        self._rendezvous.join(address, rank, size, options.device)
        self._writer = LocalWriter(pinned, options, size)

    def complete(self, prompts: Sequence[str]) -> list[str]:
        """Only the leader is called from outside, so every rank takes the batches in one order."""
        others = [follower.complete.remote(prompts) for follower in self._followers]
        replies = self._writer.complete(prompts)
        ray.get(others)
        return replies

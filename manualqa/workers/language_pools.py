"""Which language models get actors of their own, and how many GPUs. Imports Ray only to reserve them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from manualqa.models.llm.prompts import LanguageModel, Prompt, Reply, Role
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.settings import RuntimeOptions

if TYPE_CHECKING:
    from manualqa.workers.model_pool import ModelPool


class LanguagePools:
    def __init__(self, local_models: Mapping[Role, str], ranks: Mapping[Role, int]) -> None:
        for role, count in ranks.items():
            if count > 1 and role not in local_models:
                raise ManualQAError(f"--{role}-gpus needs a --{role}, and no --{role}-url")
        self._models, self._ranks = local_models, {role: ranks[role] for role in local_models}
        # A writer that is not split is loaded beside the retrieval model.
        self.writer_is_in_workers = self._ranks.get("writer") == 1
        if self.writer_is_in_workers:
            del self._ranks["writer"]
        self._pools: dict[Role, ModelPool] = {}
        self.reserved_gpus = 0

    @property
    def least_gpus(self) -> int:
        return sum(self._ranks.values())

    def model(self, role: Role) -> LanguageModel | None:
        """None unless it has actors of its own. It can reply once `reserve` has been called."""
        return _LaterModel(self._pools, role) if role in self._ranks else None

    def copies(self, role: Role, gpus: int) -> int:
        """The reader fills all GPUs but one, which is left for retrieval unless the first copy needs it."""
        spare = max(0, gpus - 1 - self.least_gpus)
        return 1 + spare // self._ranks[role] if role == "reader" else 1

    def reserve(self, gpus: int, runtime: RuntimeOptions, wait_seconds: float) -> None:
        for role, ranks in self._ranks.items():
            from manualqa.workers.model_pool import ModelPool

            copies = self.copies(role, gpus) if runtime.device == "cuda" else 1
            self._pools[role] = ModelPool(role, self._models[role], copies, ranks, runtime, wait_seconds)
            self.reserved_gpus += copies * ranks

    def close(self) -> None:
        for pool in self._pools.values():
            pool.close()


@dataclass(frozen=True)
class _LaterModel:
    """Stands for a pool that may not exist yet, so that a run with nothing to do starts no Ray."""

    pools: Mapping[Role, LanguageModel]
    role: Role

    def reply(self, prompts: Mapping[int, Prompt]) -> Iterable[tuple[int, Reply]]:
        return self.pools[self.role].reply(prompts)

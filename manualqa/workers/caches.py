"""What an actor opens once and keeps between tasks."""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from manualqa.infra.storage import open_folder
from manualqa.schemas.models import UraConfig
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.segments import listed_files
from manualqa.store.store import Store

if TYPE_CHECKING:
    from manualqa.answering.profile import Profile

folder_at = lru_cache(4)(open_folder)
store_at = lru_cache(2)(Store)


@dataclass(frozen=True)
class SnapshotAddress:
    store_url: str
    number: int

    @property
    def store(self) -> Store:
        return store_at(self.store_url)

    @lru_cache(1)  # noqa: B019
    def load(self) -> Snapshot:
        return self.store.snapshot(self.number)

    @lru_cache(1)  # noqa: B019
    def listed_files(self) -> frozenset[str]:
        return listed_files(self.store.snapshot(self.number).segments.values())


@dataclass(frozen=True)
class ProfileAddress:
    snapshot: SnapshotAddress
    model: UraConfig
    runtime: RuntimeOptions
    beams: int = 1

    @lru_cache(1)  # noqa: B019
    def load(self) -> "Profile":
        from manualqa.answering.profile import load_profile
        from manualqa.retrieval.corpus import StoredCorpus

        corpus = StoredCorpus(self.snapshot.store, self.snapshot.load())
        return load_profile(corpus, self.model, self.runtime, self.beams)

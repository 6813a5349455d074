"""The worker that parses a manual's sentences and applies the rules. It needs a CPU, not a GPU."""

from manualqa.question_writing.proposal import propose
from manualqa.schemas.faq import Draft, FaqSettings
from manualqa.store.segments import read_regions
from manualqa.store.store import Store


class Proposer:
    def __init__(self, store_url: str) -> None:
        self._store = Store(store_url)

    def propose(self, regions_file: str, settings: FaqSettings) -> list[Draft]:
        return propose(read_regions(self._store, regions_file), settings)

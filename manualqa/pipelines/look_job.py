"""Looking at a manual's pages, for a model with layout or vision."""

from dataclasses import dataclass

from manualqa.schemas.errors import TransientManualError
from manualqa.schemas.models import UraConfig
from manualqa.schemas.regions import RegionFeatures
from manualqa.schemas.settings import RuntimeOptions
from manualqa.store.segments import featured_regions_file
from manualqa.store.store import Store
from manualqa.workers.engine.calls import Call, Job, Worker, WorkerDied
from manualqa.workers.messages import Admitted

PAGES_PER_LOOK = 32


@dataclass(frozen=True)
class LookJobs:
    store: Store
    model: UraConfig
    options: RuntimeOptions

    def record(self, pdf: Admitted, regions_file: str) -> Job[str]:
        """The name of a regions file with looks. Models with one vision backbone share it."""
        target = featured_regions_file(regions_file, self.model.features_fingerprint)
        if not self.store.folder.touch(target):
            try:
                shards = yield self._calls(pdf, regions_file, keep_remote=True)
                yield [Call(self._viewer, "record", (regions_file, target, *shards))]
            except WorkerDied:
                raise TransientManualError("drawing its pages crashed a worker or took too long") from None
        return target

    def fetch(self, pdf: Admitted, regions_file: str) -> Job[tuple[str, dict[int, RegionFeatures]]]:
        """Leaves the store as it is."""
        shards = yield self._calls(pdf, regions_file, keep_remote=False)
        return regions_file, {number: look for shard in shards for number, look in shard.items()}

    @property
    def _viewer(self) -> Worker:
        vision = self.model.vision
        return Worker("viewer", "Viewer", (self.store.url, vision, self.options), runs_model=bool(vision))

    def _calls(self, pdf: Admitted, regions_file: str, keep_remote: bool) -> list[Call]:
        return [
            Call(self._viewer, "look", (pdf.pdf, regions_file, pages), keep_remote)
            for pages in pdf.ranges(PAGES_PER_LOOK)
        ]

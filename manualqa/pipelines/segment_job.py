"""One PDF's way through the workers: parse in page ranges, assemble, encode in page ranges."""

from dataclasses import dataclass
from typing import NamedTuple

from manualqa.pipelines.look_job import LookJobs
from manualqa.schemas.errors import BadManual, DamagedFile, TransientManualError
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.snapshots import Segment
from manualqa.store.segments import claim_finished_segment, vectors_file, write_manifest
from manualqa.store.store import Store
from manualqa.workers.engine.calls import Call, Job, Worker, WorkerDied
from manualqa.workers.messages import Admitted, Assembled, Encoded

PAGES_PER_PARSE = 16
PAGES_PER_ENCODE = 48


class Built(NamedTuple):
    pdf: Admitted
    outcome: Segment | BadManual
    pages_encoded: int = 0
    runtime: RuntimeOptions | None = None


@dataclass(frozen=True)
class SegmentJobs:
    store: Store
    recipe: str
    parser: Worker
    encoder: Worker
    features: LookJobs | None
    page_seconds: float

    def admit(self, name: str, file_name: str) -> Job[tuple[str, Admitted | BadManual]]:
        try:
            [admitted] = yield [Call(self.parser, "admit", (file_name,), attempts=2)]
        except BadManual as error:
            return name, error
        except WorkerDied:
            return name, self._stopped("opening it")
        return name, admitted

    def build(self, pdf: Admitted, earlier: Segment | None) -> Job[Built]:
        if finished := claim_finished_segment(self.store, pdf.pdf, self.recipe):
            return Built(pdf, finished)
        try:
            layout = yield from self._parse(pdf)
            if self.features:
                seen = yield from self.features.record(pdf, layout.regions_file)
                layout = layout._replace(regions_file=seen)
        except BadManual as error:
            return Built(pdf, error)
        try:
            shards: list[Encoded] = yield self._encode_calls(pdf, layout, earlier)
        except DamagedFile:
            # The earlier version's vectors only save work.
            shards = yield self._encode_calls(pdf, layout, None)
        segment = Segment(
            pdf=pdf.pdf,
            recipe=self.recipe,
            pages=pdf.pages,
            tokens=sum(shard.tokens for shard in shards),
            embedding_bytes=sum(shard.embedding_bytes for shard in shards),
            vector_files=tuple(shard.vectors_file for shard in shards),
            **layout._asdict(),
        )
        write_manifest(self.store, segment)
        return Built(pdf, segment, sum(shard.pages_encoded for shard in shards), shards[0].runtime)

    def _encode_calls(self, pdf: Admitted, layout: Assembled, earlier: Segment | None) -> list[Call]:
        earlier_files = earlier.vector_files if earlier else ()
        return [
            Call(
                self.encoder,
                "encode",
                (layout.regions_file, pages, vectors_file(pdf.pdf, self.recipe, pages), earlier_files),
            )
            for pages in pdf.ranges(PAGES_PER_ENCODE)
        ]

    def _parse(self, pdf: Admitted) -> Job[Assembled]:
        for _ in range(3):
            try:
                drafts = yield [self._parse_call(pdf, pages, 1) for pages in pdf.ranges(PAGES_PER_PARSE)]
                [layout] = yield [Call(self.parser, "assemble", (pdf.pdf, *drafts), attempts=1)]
                return Assembled(*layout)
            except WorkerDied as death:
                # A page may be to blame, or only a lost node.
                suspects = death.call.arguments[1] if death.call.method == "parse" else ()
            for page in suspects:
                try:
                    yield [self._parse_call(pdf, range(page, page + 1), 2)]
                except WorkerDied:
                    raise self._stopped(f"page {page}") from None
        raise self._stopped("reading it")

    def _parse_call(self, pdf: Admitted, pages: range, attempts: int) -> Call:
        return Call(self.parser, "parse", (pdf.pdf, pages), keep_remote=True, attempts=attempts)

    def _stopped(self, what: str) -> TransientManualError:
        return TransientManualError(
            f"{what} crashed the parser or took more than {self.page_seconds:g} seconds"
        )

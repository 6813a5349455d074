"""One PDF's way through the workers: parse in page ranges, assemble, encode in page ranges."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from manualqa.models.presets import can_read
from manualqa.schemas.errors import BadManual, DamagedFile, ManualQAError, TransientManualError
from manualqa.schemas.models import UraConfig
from manualqa.schemas.recipe import Recipe
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.snapshots import Segment
from manualqa.store.segments import (
    claim_file,
    claim_finished_segment,
    featured_regions_file,
    regions_file,
    vectors_file,
    write_manifest,
)
from manualqa.store.store import Store
from manualqa.workers.encoding import EncodePages, StoredVectors
from manualqa.workers.engine.tasks import Job, WorkerDied, gather, gather_remote, result_of
from manualqa.workers.parsing import (
    AssembleRegions,
    CopyPdf,
    DescribeRegions,
    ParsePages,
    Parsing,
    StoredPdf,
    StoredRegions,
)
from manualqa.workers.region_features import ExtractFeatures, StoreFeatures

PAGES_PER_PARSE, SCANNED_PAGES_PER_PARSE = 16, 2
# A scanned page takes as long as this many others, encoding included.
SCANNED_PAGE_COST = 40
PAGES_PER_ENCODE = 48
PARSING_ROUNDS = 3


class Built(NamedTuple):
    pdf: StoredPdf
    outcome: Segment | BadManual
    pages_encoded: int = 0
    runtime: RuntimeOptions | None = None


def expected_work(pdf: StoredPdf) -> int:
    return pdf.pages * (SCANNED_PAGE_COST if pdf.seems_scanned else 1)


@dataclass(frozen=True)
class SegmentJobs:
    store: Store
    # The store's own model first, then any for the manuals that it cannot read.
    encoders: Mapping[Recipe, UraConfig]
    runtime: RuntimeOptions
    parsing: Parsing
    # The files of the snapshot that this run builds on.
    listed: frozenset[str]

    @property
    def recipe(self) -> Recipe:
        return next(iter(self.encoders))

    @property
    def model(self) -> UraConfig:
        return self.encoders[self.recipe]

    def copy(self, name: str, file_name: str) -> Job[tuple[str, StoredPdf | BadManual]]:
        try:
            return name, (yield from result_of(CopyPdf(self.parsing, file_name), attempts=2))
        except BadManual as error:
            return name, error
        except WorkerDied:
            return name, self._stopped("opening it")

    def build(self, pdf: StoredPdf, earlier: Segment | None) -> Job[Built]:
        for recipe, model in self.encoders.items():
            finished = claim_finished_segment(self.store, pdf.sha256, recipe, self.listed)
            if finished and can_read(model, finished.languages):
                return Built(pdf, finished)
        try:
            regions = yield from self._parse(pdf)
            if self.model.needs_features:
                regions = yield from self._add_features(pdf, regions)
            recipe = next(r for r, model in self.encoders.items() if can_read(model, regions.languages))
            vectors = yield from self._encode(pdf, regions, recipe, earlier.vector_files if earlier else ())
        except BadManual as error:
            return Built(pdf, error)
        segment = Segment(
            pdf=pdf.sha256,
            recipe=recipe,
            pages=pdf.pages,
            tokens=sum(part.tokens for part in vectors),
            embedding_bytes=sum(part.embedding_bytes for part in vectors),
            vector_files=tuple(part.vectors_file for part in vectors),
            **regions._asdict(),
        )
        write_manifest(self.store, segment)
        return Built(pdf, segment, sum(part.pages_encoded for part in vectors), vectors[0].runtime)

    def _parse(self, pdf: StoredPdf) -> Job[StoredRegions]:
        target = regions_file(pdf.sha256, self.recipe.layout)
        if claim_file(self.store, target, self.listed):
            try:
                return (yield from result_of(DescribeRegions(self.parsing, pdf, target)))
            except DamagedFile:
                self.store.folder.delete(target)
        size = SCANNED_PAGES_PER_PARSE if pdf.seems_scanned else PAGES_PER_PARSE
        ranges = [] if self.parsing.is_dataset else pdf.page_ranges(size)
        for _ in range(PARSING_ROUNDS):
            try:
                parsed = yield from gather_remote(
                    (ParsePages(self.parsing, pdf, r) for r in ranges), attempts=1
                )
                return (yield from result_of(AssembleRegions(self.parsing, pdf, target, parsed), attempts=1))
            except WorkerDied as death:
                # A page may be to blame, or only a lost node.
                suspects = death.task.pages if isinstance(death.task, ParsePages) else ()
            for page in suspects:
                try:
                    yield from gather_remote(
                        [ParsePages(self.parsing, pdf, range(page, page + 1))], attempts=2
                    )
                except WorkerDied:
                    raise self._stopped(f"page {page}") from None
        raise self._stopped("reading it")

    def _add_features(self, pdf: StoredPdf, regions: StoredRegions) -> Job[StoredRegions]:
        """Models with one vision backbone share the file."""
        plain = regions.regions_file
        target = featured_regions_file(plain, self.model.features_fingerprint)
        if not claim_file(self.store, target, self.listed):
            extraction = ExtractFeatures(self.store.url, self.model.vision, self.runtime, pdf, plain)
            try:
                extracted = yield from gather_remote(extraction.for_all_pages())
                yield from result_of(StoreFeatures(self.store.url, plain, target, extracted))
            except WorkerDied:
                raise TransientManualError("drawing its pages crashed a worker or took too long") from None
        return regions._replace(regions_file=target)

    def _encode(
        self, pdf: StoredPdf, regions: StoredRegions, recipe: Recipe, earlier_files: Sequence[str]
    ) -> Job[list[StoredVectors]]:
        files = {
            pages: vectors_file(pdf.sha256, recipe, pages) for pages in pdf.page_ranges(PAGES_PER_ENCODE)
        }
        try:
            return (
                yield from gather(
                    EncodePages(
                        self.store.url,
                        self.encoders[recipe],
                        self.runtime,
                        regions.regions_file,
                        pages,
                        file,
                        earlier_files,
                    )
                    for pages, file in files.items()
                )
            )
        except WorkerDied:
            raise TransientManualError("encoding it crashed a worker, perhaps for want of memory") from None
        except DamagedFile:
            if not earlier_files:
                raise
        except ManualQAError as error:
            if recipe == self.recipe or isinstance(error, BadManual):
                raise
            # The second model may be out of reach, as on a cluster with no network. The other manuals go on.
            name = self.encoders[recipe].name
            raise TransientManualError(f"its language needs the model {name}: {error}") from None
        # The earlier version's vectors only save work.
        return (yield from self._encode(pdf, regions, recipe, ()))

    def _stopped(self, what: str) -> TransientManualError:
        seconds = self.parsing.page_seconds
        return TransientManualError(f"{what} crashed the parser or took more than {seconds:g} seconds")

"""The store that `train` takes its pages from: the user's, or for a data set one of its own."""

from typing import NamedTuple

from manualqa.infra.folder import Location
from manualqa.infra.progress import progress
from manualqa.layout.limits import MAX_PAGE_SECONDS
from manualqa.layout.version import layout_fingerprint
from manualqa.results.output import Output
from manualqa.sources.gold import dataset_at
from manualqa.store.segments import regions_file
from manualqa.store.store import MARKER, Store
from manualqa.workers.engine.executor import Executor
from manualqa.workers.engine.tasks import Job, result_of
from manualqa.workers.parsing import AssembleRegions, CopyPdf, Parsing, StoredPdf


class ParsedManual(NamedTuple):
    pdf: StoredPdf
    regions_file: str


def manuals_to_train_on(
    executor: Executor, data: Location, store: Location | None, wanted: set[str], work: Output
) -> tuple[Store, int, dict[str, ParsedManual]]:
    """The store, its snapshot's number, and its manuals."""
    if store is not None:
        opened = Store.existing(store)
        executor.share(f"{opened.url}/{MARKER}")
        snapshot = opened.snapshot()
        segments = snapshot.segments.items()
        return (
            opened,
            snapshot.number,
            {n: ParsedManual(StoredPdf(s.pdf, s.pages), s.regions_file) for n, s in segments},
        )
    dataset = dataset_at(data)
    assert dataset is not None
    own, source_url = Store(f"{work.url}/pages"), dataset[0].url
    own.create_if_missing()
    executor.share(source_url, f"{own.url}/{MARKER}")
    parsing = Parsing(source_url, True, own.url, MAX_PAGE_SECONDS)

    def job(name: str) -> Job[tuple[str, ParsedManual]]:
        pdf = yield from result_of(CopyPdf(parsing, name))
        target = regions_file(pdf.sha256, layout_fingerprint())
        yield from result_of(AssembleRegions(parsing, pdf, target))
        return name, ParsedManual(pdf, target)

    manuals = {}
    with progress("reading manuals", len(wanted)) as advance:
        for name, manual in executor.run(map(job, sorted(wanted))):
            manuals[name] = manual
            advance(1)
    return own, 0, manuals

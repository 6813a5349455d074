"""The store that `train` takes its pages from: the user's, or for a data set one of its own."""

from manualqa.infra.folder import Location
from manualqa.infra.progress import progress
from manualqa.layout.limits import MAX_PAGE_SECONDS
from manualqa.pipelines.question_file import dataset_at
from manualqa.results.output import Output
from manualqa.schemas.snapshots import Segment
from manualqa.sources.listing import list_manuals
from manualqa.store.store import MARKER, Store
from manualqa.workers.engine.calls import Call, Job, Worker
from manualqa.workers.engine.cluster import Cluster


def manuals_to_train_on(
    cluster: Cluster, data: Location, store: Location | None, wanted: set[str], work: Output
) -> tuple[Store, int, dict[str, Segment]]:
    """The store, its snapshot's number, and its manuals. Only their regions and PDFs are used."""
    if store is not None:
        opened = Store.existing(store)
        cluster.share(f"{opened.url}/{MARKER}")
        snapshot = opened.snapshot()
        return opened, snapshot.number, snapshot.segments
    dataset = dataset_at(data)
    assert dataset is not None
    own, source = Store(f"{work.url}/pages"), list_manuals(dataset[0].url)
    own.create_if_missing()
    cluster.share(source.folder.url, f"{own.url}/{MARKER}")
    importer = Worker("importer", "Importer", (source.folder.url, own.url, MAX_PAGE_SECONDS))

    def job(name: str) -> Job[tuple[str, Segment]]:
        [pdf] = yield [Call(importer, "admit", (name,))]
        [layout] = yield [Call(importer, "assemble", (pdf.pdf,))]
        return name, Segment(
            pdf.pdf, "", pdf.pages, tokens=0, embedding_bytes=0, vector_files=(), **layout._asdict()
        )

    segments = {}
    with progress("reading manuals", len(wanted)) as advance:
        for name, segment in cluster.run(map(job, sorted(wanted))):
            segments[name] = segment
            advance(1)
    return own, 0, segments

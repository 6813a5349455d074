"""`manualqa inspect`: what a store holds, or one page with its regions drawn."""

from typing import Annotated

from manualqa.infra.folder import Location
from manualqa.infra.storage import open_parent
from manualqa.retrieval.routing.scope import Scopes
from manualqa.runs.arguments import ManualNames, SnapshotNumber, StoreFolder
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option, command
from manualqa.schemas.snapshots import Manual, Snapshot
from manualqa.schemas.summaries import Inspection, ManualSizes, SnapshotSizes
from manualqa.store.segments import read_regions
from manualqa.store.store import Store


@command
def inspect(
    store: StoreFolder,
    *,
    snapshot: SnapshotNumber = None,
    manual: ManualNames = "",
    page: Annotated[int | None, Option("The page to draw, counted from 1.")] = None,
    out: Annotated[Location | None, Option("Where to draw it.", "PNG")] = None,
) -> Inspection:
    """List the snapshots, and the manuals of one. With `manual`, `page` and `out`, also draw that page."""
    opened = Store.existing(store)
    pinned = opened.snapshot(snapshot)
    names = Scopes(pinned).resolve(manual) if manual else ()
    if page is not None or out is not None:
        if len(names) != 1 or page is None or out is None:
            raise ManualQAError("to draw a page, give --manual with one manual's name, --page and --out")
        _draw(opened, pinned, names[0], page, out)
    return {
        "snapshot": pinned.number,
        "store_bytes": sum(file.size for file in opened.folder.walk()),
        "snapshots": [_snapshot_sizes(opened.snapshot(number)) for number in opened.snapshot_files()],
        "manuals": [_manual_sizes(pinned.manuals[name]) for name in names or pinned.manuals],
    }


def _draw(store: Store, snapshot: Snapshot, manual: str, page: int, out: Location) -> None:
    from manualqa.layout.overlay import draw_regions
    from manualqa.store.pdfs import open_stored_pdf

    segment = snapshot.segments[manual]
    if not 1 <= page <= segment.pages:
        raise ManualQAError(f"{manual} has pages 1 to {segment.pages}")
    folder, name = open_parent(out)
    if not name.lower().endswith(".png"):
        raise ManualQAError("--out must name a .png file")
    regions = read_regions(store, segment.regions_file, range(page, page + 1))
    with open_stored_pdf(store, segment.pdf) as document:
        folder.write(name, draw_regions(document, page, list(regions.values())))


def _snapshot_sizes(snapshot: Snapshot) -> SnapshotSizes:
    segments = snapshot.segments.values()
    return {
        "snapshot": snapshot.number,
        "created": snapshot.created,
        "model": snapshot.model.name,
        "manuals": len(segments),
        "pages": sum(segment.pages for segment in segments),
        "embedding_bytes": sum(segment.embedding_bytes for segment in segments),
    }


def _manual_sizes(manual: Manual) -> ManualSizes:
    segment = manual.segment
    return {
        "manual": manual.name,
        "pages": segment.pages if segment else 0,
        "empty_pages": segment.empty_pages if segment else 0,
        "tokens": segment.tokens if segment else 0,
        "embedding_bytes": segment.embedding_bytes if segment else 0,
        "error": manual.error,
    }

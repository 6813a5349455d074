"""`manualqa inspect`: what a store holds, its catalogue as a table, or one page with its regions drawn."""

import csv
import io
from typing import Annotated

from manualqa.infra.folder import Location
from manualqa.infra.storage import open_parent
from manualqa.results.spreadsheets import as_text
from manualqa.retrieval.routing.scope import Scopes
from manualqa.runs.arguments import ManualNames, SnapshotNumber, StoreFolder
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option, command
from manualqa.schemas.snapshots import Manual, Snapshot
from manualqa.schemas.summaries import CatalogLine, Inspection, ManualSizes, SnapshotSizes
from manualqa.store.segments import read_regions
from manualqa.store.store import Store


@command
def inspect(
    store: StoreFolder,
    *,
    snapshot: SnapshotNumber = None,
    manual: ManualNames = "",
    page: Annotated[int | None, Option("The page to draw, counted from 1.")] = None,
    out: Annotated[
        Location | None, Option("A .png for the page, or a .csv for the catalogue.", "FILE")
    ] = None,
) -> Inspection:
    """List the snapshots, and the manuals and catalogue of one.

    With `manual`, `page` and `out`, also draw that page. With `out` alone, write the catalogue as CSV.
    """
    opened = Store.existing(store)
    pinned = opened.snapshot(snapshot)
    # A file's own name shows that file, even if another supersedes it.
    names = (manual,) if manual in pinned.segments else Scopes(pinned).resolve(manual) if manual else ()
    catalog = [_catalog_line(pinned, name) for name in names or pinned.manuals]
    if page is None and str(out).lower().endswith(".csv") and out is not None:
        _write_catalog(catalog, out)
    elif page is not None or out is not None:
        if len(names) != 1 or page is None or out is None:
            raise ManualQAError(
                "to draw a page, give --manual with one manual's name, --page and --out; "
                "to write the catalogue, give --out with a .csv file"
            )
        _draw(opened, pinned, names[0], page, out)
    return {
        "snapshot": pinned.number,
        "store_bytes": sum(file.size for file in opened.folder.walk()),
        "snapshots": [_snapshot_sizes(opened.snapshot(number)) for number in opened.snapshot_files()],
        "manuals": [_manual_sizes(pinned.manuals[name]) for name in names or pinned.manuals],
        "catalog": catalog,
    }


def _catalog_line(snapshot: Snapshot, name: str) -> CatalogLine:
    entry, segment = snapshot.catalog[name], snapshot.manuals[name].segment
    return {
        "manual": name,
        "product": "|".join(entry.declared.product) or entry.title,
        "sku": "|".join(entry.declared.sku),
        "aliases": "|".join(entry.declared.aliases),
        "supersedes": "|".join(entry.declared.supersedes),
        "product_id": entry.product_id,
        "models": "|".join(entry.models),
        "language": "|".join(segment.languages if segment else ()),
    }


def _write_catalog(lines: list[CatalogLine], out: Location) -> None:
    text = io.StringIO()
    table = csv.writer(text, quoting=csv.QUOTE_ALL)
    table.writerow(CatalogLine.__annotations__)
    table.writerows([as_text(str(cell)) for cell in line.values()] for line in lines)
    folder, name = open_parent(out)
    try:
        # Without the byte order mark, Excel reads the file in a legacy encoding.
        folder.create(name, text.getvalue().encode("utf-8-sig"))
    except FileExistsError:
        raise ManualQAError(f"{out} exists, and may hold corrections; name another file") from None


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

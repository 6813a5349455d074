"""The files made from one PDF. Each name starts with the PDF's hash."""

import hashlib
import json
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, fields
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from manualqa.schemas import tables
from manualqa.schemas.errors import DamagedFile
from manualqa.schemas.recipe import Recipe
from manualqa.schemas.regions import Area, Cell, Label, Region, RegionFeatures, Role
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.snapshots import Segment
from manualqa.store.parquet import from_parquet, metadata_of, to_parquet
from manualqa.store.store import Store


def pdf_file(pdf: str) -> str:
    return f"pdfs/{pdf}.pdf"


def regions_file(pdf: str, layout: str) -> str:
    return f"regions/{pdf}-{layout}.parquet"


def featured_regions_file(name: str, features_fingerprint: str) -> str:
    """The same name, if it already has those features."""
    ending = f"-{features_fingerprint}.parquet"
    return name if name.endswith(ending) else name.replace(".parquet", ending)


def vectors_file(pdf: str, recipe: Recipe, pages: range) -> str:
    return f"vectors/{pdf}-{recipe.name}-{pages[0]}-{pages[-1]}.parquet"


def manifest_file(pdf: str, recipe: Recipe) -> str:
    return f"segments/{pdf}-{recipe.name}.json"


def files_of(segment: Segment) -> list[str]:
    manifest = manifest_file(segment.pdf, segment.recipe)
    return [pdf_file(segment.pdf), segment.regions_file, *segment.vector_files, manifest]


def listed_files(segments: Iterable[Segment]) -> frozenset[str]:
    return frozenset(name for segment in segments for name in files_of(segment))


def claim_file(store: Store, name: str, listed: Container[str]) -> bool:
    """Whether the file exists. If so, gc will spare it until this run commits.

    gc spares what the latest snapshot has `listed`, and young files. Making a file young again costs a
    whole copy in a versioned bucket, so only the others are touched.
    """
    return store.folder.info(name) is not None if name in listed else store.folder.touch(name)


def write_manifest(store: Store, segment: Segment) -> None:
    """Written last, so that it marks the segment as finished."""
    store.folder.write(manifest_file(segment.pdf, segment.recipe), json.dumps(segment.to_json()).encode())


def claim_finished_segment(
    store: Store, pdf: str, recipe: Recipe, listed: Container[str] = ()
) -> Segment | None:
    try:
        segment = Segment.from_json(json.loads(store.folder.read(manifest_file(pdf, recipe))))
    except (FileNotFoundError, ValueError, TypeError):
        return None
    return segment if all(claim_file(store, name, listed) for name in files_of(segment)) else None


def broken_files(store: Store, segment: Segment) -> list[str]:
    """Those that are missing, or fail their checksums. Reads all of them."""

    def is_broken(name: str) -> bool:
        try:
            data = store.folder.read(name)
            if name == pdf_file(segment.pdf):
                return hashlib.sha256(data).hexdigest() != segment.pdf
            from_parquet(name, data, _schema_of(name))
        except (FileNotFoundError, DamagedFile):
            return True
        return False

    return list(filter(is_broken, [pdf_file(segment.pdf), segment.regions_file, *segment.vector_files]))


def damage(store: Store, name: str) -> DamagedFile:
    return DamagedFile(f"{store.url}/{name} is missing or damaged; `manualqa index --repair` rebuilds it")


def write_regions(store: Store, name: str, regions: Sequence[Region], title: str = "") -> None:
    """A file that exists stays as it is, because vectors refer to its rows by number."""
    names = [field.name for field in fields(Region)]
    rows = [{"number": i} | {key: getattr(region, key) for key in names} for i, region in enumerate(regions)]
    schema = tables.FEATURED_REGIONS if regions and regions[0].look else tables.REGIONS
    with suppress(FileExistsError):
        store.folder.create(name, to_parquet(rows, schema, title=title))


def read_title(store: Store, regions_file: str) -> str:
    """The title in the PDF's own metadata."""
    return str(metadata_of(read_table(store, regions_file, ["number"])).get("title", ""))


def read_regions(store: Store, name: str, pages: range | None = None) -> dict[int, Region]:
    """By number, in reading order."""
    table = read_table(store, name)
    if pages is not None:
        table = table.filter(pc.is_in(table["page"], pa.array(pages, pa.int32())))
    return {row.pop("number"): _region(row) for row in table.to_pylist()}


def write_vectors(
    store: Store, name: str, rows: Sequence[Mapping[str, Any]], runtime: RuntimeOptions
) -> None:
    store.folder.write(name, to_parquet(rows, tables.VECTORS, **asdict(runtime)))


def read_vectors(store: Store, names: Sequence[str], columns: list[str] | None = None) -> pa.Table:
    return pa.concat_tables(read_table(store, name, columns) for name in names)


def read_table(store: Store, name: str, columns: list[str] | None = None) -> pa.Table:
    try:
        return from_parquet(name, store.folder.read(name), _schema_of(name), columns)
    except (FileNotFoundError, DamagedFile):
        raise damage(store, name) from None


def _schema_of(name: str) -> pa.Schema:
    schemas = {"vectors": tables.VECTORS, "routing": tables.ROUTING}
    return schemas.get(name.partition("/")[0], tables.FEATURED_REGIONS)


def _region(row: dict[str, Any]) -> Region:
    row["label"], row["role"] = Label(row["label"]), Role(row["role"])
    for key in ("bbox", "headings", "figures"):
        row[key] = tuple(row[key])
    if look := row.get("look"):
        row["look"] = RegionFeatures(tuple(look["box"]), look["appearance"])
    # Stores of earlier releases lack these two columns.
    row["icons"] = _areas(row.get("icons", ()))
    row["cells"] = tuple(Cell(**cell | {"icons": _areas(cell["icons"])}) for cell in row.get("cells", ()))
    return Region(**row)


def _areas(rows: Sequence[Mapping[str, Any]]) -> tuple[Area, ...]:
    return tuple(Area(row["page"], tuple(row["box"])) for row in rows)

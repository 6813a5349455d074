"""A store: immutable files named by content, and numbered snapshots that list them."""

import json
import re
from datetime import UTC, datetime
from typing import Self

import pyarrow as pa

from manualqa.catalog.building import build_catalog, catalog_of_old_snapshot, guess_fingerprint
from manualqa.infra.folder import FileInfo, Folder, Location
from manualqa.infra.storage import check_exclusive_writes, open_folder
from manualqa.schemas import tables
from manualqa.schemas.catalog import CatalogEntry
from manualqa.schemas.errors import DamagedFile, ManualQAError
from manualqa.schemas.models import Trained, UraConfig
from manualqa.schemas.recipe import Recipe
from manualqa.schemas.snapshots import Manual, Segment, Snapshot
from manualqa.store.parquet import from_parquet, metadata_of, to_parquet

FORMAT_VERSION = 1
MARKER = "manualqa-store.json"

_ROWS_AT_ONCE = 4096
_SNAPSHOT_NAME = re.compile(r"snapshots/(\d{8})\.parquet")


class Store:
    def __init__(self, location: Location) -> None:
        self.folder: Folder = open_folder(location)
        self.url = self.folder.url
        self._is_checked = False

    @classmethod
    def existing(cls, location: Location) -> Self:
        store = cls(location)
        if not store.exists():
            raise ManualQAError(f"{store.url} is not a store; build one with `manualqa index`")
        return store

    def exists(self) -> bool:
        try:
            marker = self.folder.read(MARKER)
        except FileNotFoundError:
            if not self.snapshot_files():
                return False
            marker = b""
        try:
            version = json.loads(marker)["format_version"]
        except (ValueError, KeyError, TypeError):
            raise DamagedFile(
                f"{self.url}/{MARKER} is missing or damaged; `manualqa index --repair` writes it again"
            ) from None
        if version != FORMAT_VERSION:
            raise ManualQAError(
                f"{self.url} has store format {version}, and this release reads format {FORMAT_VERSION}; "
                "upgrade manualqa"
            )
        return True

    def has_damaged_marker(self) -> bool:
        try:
            self.exists()
        except DamagedFile:
            return True
        return False

    def write_marker(self) -> None:
        self.folder.write(MARKER, json.dumps({"format_version": FORMAT_VERSION}).encode())

    def check_exclusive_writes(self) -> None:
        if not self._is_checked:
            check_exclusive_writes(self.folder)
            self._is_checked = True

    def create_if_missing(self) -> None:
        if self.exists():
            return
        # Another writer may be drafting the marker just now.
        if any(not file.name.startswith((MARKER, ".")) for file in self.folder.walk()) and not self.exists():
            raise ManualQAError(f"{self.url} holds other files; a store needs a folder of its own")
        self.write_marker()

    def snapshot_files(self) -> dict[int, FileInfo]:
        """Oldest first."""
        matches = ((_SNAPSHOT_NAME.fullmatch(file.name), file) for file in self.folder.walk("snapshots"))
        return dict(sorted((int(match[1]), file) for match, file in matches if match))

    def has_snapshot(self, number: int) -> bool:
        return self.folder.info(_snapshot_name(number)) is not None

    def latest(self) -> Snapshot | None:
        numbers = self.snapshot_files()
        return self.snapshot(max(numbers)) if numbers else None

    def snapshot(self, number: int | None = None) -> Snapshot:
        """The latest, unless a number is given."""
        if number is None:
            if latest := self.latest():
                return latest
            raise ManualQAError(f"{self.url} has no snapshot yet; run `manualqa index` to its end")
        name = _snapshot_name(number)
        try:
            table = from_parquet(f"{self.url}/{name}", self.folder.read(name), tables.OLD_SNAPSHOT)
        except FileNotFoundError:
            raise ManualQAError(
                f"{self.url} has no snapshot {number}; `manualqa inspect` lists them"
            ) from None
        except DamagedFile as error:
            raise DamagedFile(f"{error}; delete it to go on from the snapshot before") from None
        header = metadata_of(table)
        manuals, catalog = _deserialise(table)
        model = self.with_own_weights(UraConfig.from_json(header["model"]))
        recipe = Recipe.from_name(header["recipe"])
        guessed_by, routing = header.get("guessed_by", ""), tuple(header.get("routing", ()))
        return Snapshot(number, header["created"], model, recipe, manuals, catalog, guessed_by, routing)

    def with_own_weights(self, model: UraConfig) -> UraConfig:
        """The same model, to be loaded from this store's copy of its weights."""
        return model.with_weights_at(f"{self.url}/{weights_file(model.trained)}") if model.trained else model

    def commit(
        self,
        base: Snapshot | None,
        model: UraConfig,
        recipe: Recipe,
        manuals: dict[str, Manual],
        catalog: dict[str, CatalogEntry] | None = None,
        routing: tuple[str, ...] = (),
    ) -> Snapshot:
        """Make the snapshot that follows `base`, unless another writer already has."""
        self.check_exclusive_writes()
        number = base.number + 1 if base else 1
        created = datetime.now(UTC).isoformat(timespec="seconds")
        catalog = build_catalog(manuals, base) if catalog is None else catalog
        manuals = dict(sorted(manuals.items()))
        snapshot = Snapshot(number, created, model, recipe, manuals, catalog, guess_fingerprint(), routing)
        conflict = ManualQAError(
            f"another writer changed {self.url} during this run, which committed nothing; "
            "its finished work is kept, so run it again"
        )
        # The name alone is not enough: gc may have freed it.
        if max(self.snapshot_files(), default=0) != number - 1:
            raise conflict
        try:
            self.folder.create(_snapshot_name(number), _serialise(snapshot))
        except FileExistsError:
            raise conflict from None
        return snapshot

    def rewrite(self, snapshot: Snapshot) -> None:
        """Only for purging, the one case in which history changes."""
        self.folder.write(_snapshot_name(snapshot.number), _serialise(snapshot))


def weights_file(trained: Trained) -> str:
    return f"models/{trained.weights}.safetensors"


def _snapshot_name(number: int) -> str:
    return f"snapshots/{number:08}.parquet"


def _serialise(snapshot: Snapshot) -> bytes:
    rows = [
        vars(m) | {"segment": m.segment and m.segment.to_json(), "catalog": snapshot.catalog[name].to_json()}
        for name, m in snapshot.manuals.items()
    ]
    header = {"created": snapshot.created, "model": snapshot.model.to_json(), "recipe": snapshot.recipe.name}
    return to_parquet(
        rows, tables.SNAPSHOT, **header, guessed_by=snapshot.guessed_by, routing=snapshot.routing
    )


def _deserialise(table: pa.Table) -> tuple[dict[str, Manual], dict[str, CatalogEntry]]:
    manuals, catalog = {}, {}
    for batch in table.to_batches(_ROWS_AT_ONCE):
        for row in batch.to_pylist():
            if entry := row.pop("catalog", None):
                catalog[row["name"]] = CatalogEntry.from_json(entry)
            segment = row["segment"] and Segment.from_json(row["segment"])
            manuals[row["name"]] = Manual(**row | {"segment": segment})
    return manuals, catalog or catalog_of_old_snapshot(manuals)

"""Finished work in an output folder. Workers add parts; the driver gathers them in a scratch database."""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import islice
from typing import Any

from manualqa.infra.folder import Folder
from manualqa.infra.progress import log
from manualqa.schemas import tables
from manualqa.schemas.errors import DamagedFile
from manualqa.schemas.fingerprints import fingerprint
from manualqa.store.parquet import from_parquet, to_parquet

_PARTS = ".manualqa/journal"
_RECORDS_PER_MERGED_PART = 20_000


def write_part(folder: Folder, records: Mapping[str, Any]) -> str:
    return _write_part(folder, [(key, json.dumps(record)) for key, record in records.items()])


def _part_name(rows: list[tuple[str, str]]) -> str:
    return f"{_PARTS}/{fingerprint([key for key, _ in rows])}.parquet"


def _write_part(folder: Folder, rows: list[tuple[str, str]]) -> str:
    name = _part_name(rows)
    folder.write(name, to_parquet([{"key": key, "record": record} for key, record in rows], tables.JOURNAL))
    return name


class Journal:
    """On disk, so that memory does not grow with the number of records."""

    def __init__(self, folder: Folder, database: sqlite3.Connection) -> None:
        self._folder, self._database = folder, database
        self._parts: set[str] = set()
        database.execute("CREATE TABLE records (key TEXT PRIMARY KEY, record TEXT)")
        for file in folder.walk(".manualqa"):
            # At any depth, because release 0.2.0 kept a second journal for `faq`.
            if f"{_PARTS}/" in file.name and file.name.endswith(".parquet"):
                self.add_part(file.name)

    def add(self, records: Mapping[str, Any]) -> None:
        self.add_part(write_part(self._folder, records))

    def add_part(self, name: str) -> None:
        data = self._folder.read(name)
        try:
            table = from_parquet(name, data, tables.JOURNAL)
        except DamagedFile as error:
            log.warning("%s; its records will be computed again", error)
            self._folder.delete(name)
            return
        self._parts.add(name)
        rows = zip(table["key"].to_pylist(), table["record"].to_pylist(), strict=True)
        self._database.executemany("INSERT OR REPLACE INTO records VALUES (?, ?)", rows)

    def keys(self) -> set[str]:
        return {key for (key,) in self._database.execute("SELECT key FROM records")}

    def items(self) -> Iterator[tuple[str, Any]]:
        return ((key, json.loads(record)) for key, record in self._database.execute("SELECT * FROM records"))

    def __getitem__(self, key: str) -> Any:
        (record,) = self._database.execute("SELECT record FROM records WHERE key = ?", (key,)).fetchone()
        return json.loads(record)

    def keep_only(self, keys: Iterable[str]) -> None:
        """Merge the wanted records into few parts, and delete every other part."""
        wanted, merged = set(keys), set()
        rows = (
            row for row in self._database.execute("SELECT * FROM records ORDER BY key") if row[0] in wanted
        )
        while chunk := list(islice(rows, _RECORDS_PER_MERGED_PART)):
            merged.add(name := _part_name(chunk))
            if name not in self._parts:
                _write_part(self._folder, chunk)
        for name in self._parts - merged:
            self._folder.delete(name)
        self._parts = merged


@contextmanager
def scratch_database() -> Iterator[sqlite3.Connection]:
    # An empty name means a temporary file that is already unlinked, so not even a killed run leaves it.
    with closing(sqlite3.connect("")) as database:
        database.execute("PRAGMA journal_mode = OFF")
        database.execute("PRAGMA synchronous = OFF")
        try:
            yield database
        except sqlite3.OperationalError as error:
            raise OSError(f"cannot use a scratch database under TMPDIR: {error}") from None

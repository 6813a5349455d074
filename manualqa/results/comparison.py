"""Comparing the records of two runs, on disk, so that memory does not grow with their number."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from manualqa.answering.records import cited_manuals
from manualqa.schemas.answers import Answer

# The same question under the same id pairs first. The rest pair by wording, because ids that are row
# numbers shift when a row is added.
_DIFFERENCES = """
WITH old AS NOT MATERIALIZED (SELECT * FROM {old}),
     old_rest AS (SELECT *, row_number() OVER (PARTITION BY question ORDER BY place) AS turn FROM old
                  WHERE NOT EXISTS (SELECT 1 FROM new WHERE new.id = old.id AND new.question = old.question)),
     new_rest AS (SELECT *, row_number() OVER (PARTITION BY question ORDER BY place) AS turn FROM new
                  WHERE NOT EXISTS (SELECT 1 FROM old WHERE new.id = old.id AND new.question = old.question))
SELECT id, question, earlier, later FROM (
    SELECT 0 AS gone, new.place, id, question, old.outcome AS earlier, new.outcome AS later
    FROM new JOIN old USING (id, question)
    UNION ALL
    SELECT 0, new_rest.place, new_rest.id, question, old_rest.outcome, new_rest.outcome
    FROM new_rest LEFT JOIN old_rest USING (question, turn)
    UNION ALL
    SELECT 1, old_rest.place, old_rest.id, question, old_rest.outcome, NULL
    FROM old_rest LEFT JOIN new_rest USING (question, turn) WHERE new_rest.place IS NULL
) WHERE earlier IS NOT later ORDER BY gone, place
"""


class Outcome(NamedTuple):
    status: str
    text: str | None
    manuals: list[str]


class Difference(NamedTuple):
    id: str
    question: str
    # None where that run has no such row.
    before: Outcome | None
    after: Outcome | None


class Comparison:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def load(self, table: str, records: Iterable[Answer]) -> int:
        """The table "new" is compared with any other. Returns the number of records."""
        return sum(1 for _ in self.loading(table, records))

    def loading(self, table: str, records: Iterable[Answer]) -> Iterator[Answer]:
        """Passes the records on, so that they need not be read a second time."""
        columns = "place INTEGER PRIMARY KEY, id TEXT, question TEXT, outcome TEXT"
        self._database.execute(f"CREATE TABLE {table} ({columns})")
        insert = f"INSERT INTO {table} (id, question, outcome) VALUES (?, ?, ?)"
        for record in records:
            self._database.execute(insert, (record["id"], record["question"], json.dumps(_outcome(record))))
            yield record
        self._database.execute(f"CREATE INDEX {table}_rows ON {table} (question, id)")

    def differences(self, old_table: str) -> Iterator[Difference]:
        for row_id, question, *outcomes in self._database.execute(_DIFFERENCES.format(old=old_table)):
            before, after = (Outcome(*json.loads(outcome)) if outcome else None for outcome in outcomes)
            yield Difference(row_id, question, before, after)

    def is_still_asked(self, question: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM new WHERE question = ?", (question,)).fetchone())


def _outcome(record: Answer) -> Outcome:
    failed = record["error"] and not record["stale"]
    # A search result has neither a status nor a text.
    return Outcome(
        "error" if failed else record.get("status", "found"), record.get("text"), cited_manuals(record)
    )

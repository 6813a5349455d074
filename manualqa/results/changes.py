"""Which answers differ between two runs. Only the text counts: a shifted page or score is no change."""

import sqlite3
from collections.abc import Iterable, Iterator

from manualqa.schemas.answers import Answer
from manualqa.schemas.report import Change

# The same question under the same id pairs first. The rest pair by wording, because ids that are row
# numbers shift when a row is added.
_DIFFERENCES = """
WITH old_rest AS (SELECT *, row_number() OVER (PARTITION BY question ORDER BY place) AS turn FROM old
                  WHERE NOT EXISTS (SELECT 1 FROM new WHERE new.id = old.id AND new.question = old.question)),
     new_rest AS (SELECT *, row_number() OVER (PARTITION BY question ORDER BY place) AS turn FROM new
                  WHERE NOT EXISTS (SELECT 1 FROM old WHERE new.id = old.id AND new.question = old.question))
SELECT id, question, earlier, later FROM (
    SELECT 0 AS gone, new.place, id, question, old.text AS earlier, new.text AS later
    FROM new JOIN old USING (id, question)
    UNION ALL
    SELECT 0, new_rest.place, new_rest.id, question, old_rest.text, new_rest.text
    FROM new_rest LEFT JOIN old_rest USING (question, turn)
    UNION ALL
    SELECT 1, old_rest.place, old_rest.id, question, old_rest.text, NULL
    FROM old_rest LEFT JOIN new_rest USING (question, turn) WHERE new_rest.place IS NULL
) WHERE earlier IS NOT later ORDER BY gone, place
"""


def remember(database: sqlite3.Connection, table: str, answers: Iterable[Answer]) -> None:
    """`table` is "old" or "new"."""
    database.execute(f"CREATE TABLE {table} (place INTEGER PRIMARY KEY, id TEXT, question TEXT, text TEXT)")
    rows = ((answer["id"], answer["question"], answer["text"]) for answer in answers)
    database.executemany(f"INSERT INTO {table} (id, question, text) VALUES (?, ?, ?)", rows)
    database.execute(f"CREATE INDEX {table}_ids ON {table} (id)")


def changes(database: sqlite3.Connection) -> Iterator[Change]:
    for row_id, question, before, after in database.execute(_DIFFERENCES):
        yield {
            "id": row_id,
            "question": question,
            "change": "appeared" if before is None else "vanished" if after is None else "changed",
            "before": before,
            "after": after,
        }

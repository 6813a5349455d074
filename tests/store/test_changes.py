import pytest

from manualqa.results.changes import changes, remember
from manualqa.results.journal import scratch_database


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("1Ax 2By", "1Ax 2Bz", [("2", "changed")]),
        # Ids that are row numbers shift when a row is added.
        ("1Ax 2By", "1Cz 2Ax 3By", [("1", "appeared")]),
        ("1A- 2By", "1Ax 2B-", [("1", "appeared"), ("2", "vanished")]),
        ("1Ax 2Ay", "2Ay", [("1", "vanished")]),
        ("1A-", "2B-", []),
    ],
)
def test_answers_pair_by_id_then_by_wording(old, new, expected):
    """Each row is an id, a question, and a text or "-" for none."""
    with scratch_database() as database:
        for table, rows in (("old", old), ("new", new)):
            answers = ({"id": i, "question": q, "text": t.strip("-") or None} for i, q, t in rows.split())
            remember(database, table, answers)
        assert [(change["id"], change["change"]) for change in changes(database)] == expected

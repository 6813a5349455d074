import pytest

from manualqa.results.changes import changes_of
from manualqa.results.comparison import Comparison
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
    usual = {"status": "answered", "error": None, "pages": [], "regions": []}
    with scratch_database() as database:
        comparison = Comparison(database)
        for table, rows in (("published", old), ("new", new)):
            fields = ({"id": i, "question": q, "text": t.strip("-") or None} for i, q, t in rows.split())
            comparison.load(table, (usual | one for one in fields))
        changes = changes_of(comparison.differences("published"), quotable_manuals=())
        assert [(change["id"], change["change"]) for change in changes] == expected

from manualqa.decisions.matching import Matching, RowKey
from manualqa.decisions.topics import Topics
from tests.decisions.folders import entry, refusal, table_rows

SOAK = "Soak it for 20 minutes."


def test_tickets_that_ask_the_same_share_a_row(tmp_path):
    tickets = [
        refusal("a", "The display shows error 14, what does that mean?"),
        entry("b", "Hi,\nI moved house. How do I descale the tank, please?\nThanks,\nKim", SOAK),
        entry("c", "How do I descale the tank?", SOAK),
        entry("d", "How do I descale the tank?", SOAK, manual="other"),
        entry("e", "How long is the warranty period?", SOAK),
        refusal("f", "What does error 14 on the display mean?"),
        refusal("g", "What does error 22 on the display mean?"),
        entry("h", "descaling tank", SOAK),
        refusal("i", "", status="error"),
        refusal("j", "=Can you ring +44 20 7946 0958 about spare lids?"),
    ]
    topics = Topics(Matching([], "asked", [], bool))
    for ticket in tickets:
        topics.add(RowKey.of(ticket, {}), ticket)
    topics.write(tmp_path / "topics.csv")
    rows = table_rows(tmp_path / "topics.csv")
    assert [row["ticket_ids"] for row in rows] == ["b|c|h", "a|f", "d", "e", "g", "j"]
    assert [(row["tickets"], row["status"]) for row in rows[:2]] == [("3", "answered"), ("2", "no_answer")]
    assert rows[-1]["question"] == "'=Can you ring [number] about spare lids?"

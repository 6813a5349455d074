"""Verdicts from a table, such as a copy of `faq.csv` or `topics.csv` with its `decision` column filled in."""

from collections import Counter
from collections.abc import Mapping

from manualqa.decisions.entries import Entries, Entry
from manualqa.decisions.recording import Outcome, record
from manualqa.decisions.wording import why_unpublishable
from manualqa.infra.folder import Location
from manualqa.infra.storage import read_file
from manualqa.questions.reading import read_cells
from manualqa.questions.table import MAX_FILE_BYTES, spreadsheet_error
from manualqa.results.spreadsheets import from_text
from manualqa.schemas.decisions import Action, Verdict
from manualqa.schemas.errors import ManualQAError

_ACTIONS: dict[str, Action] = {
    "approve": "approve",
    "approved": "approve",
    "reject": "reject",
    "rejected": "reject",
}


def import_table(entries: Entries, table: Location, editor: str) -> Outcome:
    """Rows with no decision are passed over. A row at fault is named, and the others are recorded."""
    cells = read_cells(str(table), read_file(table, MAX_FILE_BYTES), ("id", "decision"))
    rows = [{column: from_text(cell) for column, cell in row.items()} for row in cells if row.get("decision")]
    by_id = {row.get("id", ""): row for row in rows}
    times = Counter(row.get("id", "") for row in rows)

    def verdict_on(entry: Entry) -> Verdict:
        if times[entry.id] > 1:
            raise ManualQAError("the table has more than one decision for it")
        return _verdict(entry, by_id[entry.id])

    return record(entries, list(by_id), verdict_on, editor)


def _verdict(entry: Entry, row: Mapping[str, str]) -> Verdict:
    if (action := _ACTIONS.get(row["decision"].casefold())) is None:
        raise ManualQAError("its decision must be approve or reject")
    question, answer = row.get("question") or None, row.get("answer") or None
    if error := spreadsheet_error(question) or spreadsheet_error(answer):
        raise ManualQAError(f"a cell of its row is the spreadsheet error {error}")
    if found := entry.record:
        if "evidence" in row and row["evidence"] != (found["evidence"] or ""):
            raise ManualQAError(
                "its evidence has changed since the table was written; decide on today's answer"
            )
        # A cell that still holds what the run wrote is no correction, and undoes nobody's.
        if answer and answer.split() == (found["text"] or "").split():
            answer = None
        is_as_written = question is not None and question.split() == found["question"].split()
        has_question = entry.is_own and entry.decision is not None and entry.decision.question is not None
        if is_as_written and (has_question or why_unpublishable(found["question"], found["text"] or "")):
            question = None
    before = entry.decision.quoted.text if entry.decision and entry.state == "outdated" else None
    if answer and before and answer.split() == before.split():
        raise ManualQAError("its answer is what the manual said before it changed; decide on today's answer")
    return Verdict(entry.id, action, question, answer, row.get("category") or None)

"""The files that `faq` writes besides the answers: a gold file and a spreadsheet."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, TextIO

from manualqa.infra.folder import Folder
from manualqa.question_writing.exports import SPREADSHEET_COLUMNS, spreadsheet_row
from manualqa.results.journal import Journal
from manualqa.results.output import open_text
from manualqa.results.records import json_line
from manualqa.results.spreadsheets import write_spreadsheet
from manualqa.runs.publication import Publication
from manualqa.sources.gold import FAQ_QUESTIONS

SPREADSHEET = "faq.csv"


def published_questions(folder: Folder, manuals: Collection[str]) -> dict[str, list[dict[str, Any]]]:
    """The gold rows that the folder holds for these manuals."""
    found = defaultdict(list)
    for line in folder.read(FAQ_QUESTIONS).splitlines() if manuals and folder.info(FAQ_QUESTIONS) else ():
        row = json.loads(line)
        if row["manual"] in manuals:
            found[row["manual"]].append(row)
    return found


def write_questions(drafts: Publication, gold_rows: Iterable[dict[str, Any]], journal: Journal) -> None:
    keys = {row.question.id: row.key for row in drafts.rows}

    def spreadsheet_rows(gold: TextIO) -> Iterator[list[object]]:
        for row in gold_rows:
            gold.write(json_line(row))
            if key := keys.get(row["id"]):
                printed = journal[key]
                yield spreadsheet_row(
                    row, [hit["image"] for hit in printed["regions"]], printed.get("evidence")
                )

    with open_text(drafts.folder / FAQ_QUESTIONS) as gold:
        write_spreadsheet(drafts.folder / SPREADSHEET, SPREADSHEET_COLUMNS, spreadsheet_rows(gold))

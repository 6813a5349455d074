"""Output folders that are written without a run, and tables of decisions."""

import csv
import json
import tempfile
from pathlib import Path

import pymupdf

import manualqa
from manualqa.decisions.entries import Entries
from manualqa.infra.storage import open_folder
from manualqa.printing.escaping import escape, paragraph
from manualqa.results.output import OUTPUT_MARKER
from manualqa.results.review_notes import NOTES_FILE
from manualqa.schemas.fingerprints import fingerprint
from tests.evaluation.records import answer, region


def entry(identifier, question, text, manual="kettle", figure=None, **fields):
    """`figure` is any word; another word is another picture."""
    markdown, regions = paragraph(escape(text)), [region(manual=manual, text=text, alt=text)]
    if figure:
        picture = f"images/{fingerprint(figure)}.png"
        markdown += f"\n\n![{figure}]({picture})"
        regions.append(region(manual=manual, label="illustration", image=picture, alt=figure))
    found = {"text": text, "markdown": markdown, "evidence": fingerprint(text, figure), "regions": regions}
    return answer(identifier, [1], manual, question=question, product="Kettle K1", **found) | fields


def refusal(identifier, question, **fields):
    nothing = dict.fromkeys(("text", "text_source", "markdown", "evidence", "product"))
    refused = answer(identifier, [1], "kettle", question=question, status="no_answer", reason="not_found")
    return refused | nothing | fields


def manuals_of(records):
    """A manual's product id is its name, up to a mark such as "_v2"."""
    names = {record["pages"][0]["manual"]: record["product"] for record in records if record["product"]}
    return {
        name: {"product_id": name.partition("_")[0], "product": product, "language": "en"}
        for name, product in ({"kettle": "Kettle K1"} | names).items()
    }


def publish(out, records, command="faq"):
    """Like a run, it drops the pictures that are no longer shown."""
    folder = open_folder(out)
    for file in list(folder.walk("images")):
        folder.delete(file.name)
    for name in {hit["image"] for record in records for hit in record["regions"]} - {None}:
        picture = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 40, 30), False)
        picture.clear_with(int(name[7:9], 16))
        folder.write(name, picture.tobytes())
    notes = {"store": "../absent.store", "snapshot": 1, "snapshot_name": "1", "manuals": manuals_of(records)}
    folder.write(OUTPUT_MARKER, json.dumps({"answers.jsonl": command}).encode())
    folder.write(NOTES_FILE, json.dumps(notes).encode())
    folder.write("answers.jsonl", "".join(json.dumps(record) + "\n" for record in records).encode())
    return out


def decide(out, *rows, **options):
    """Each row is an id and a decision, and perhaps a dictionary of further cells."""
    cells = [{"id": row[0], "decision": row[1], **dict(*row[2:])} for row in rows]
    with tempfile.TemporaryDirectory() as scratch:
        with Path(scratch, "table.csv").open("w", newline="", encoding="utf-8") as file:
            table = csv.DictWriter(file, list({column: None for row in cells for column in row}))
            table.writeheader()
            table.writerows(cells)
        return manualqa.review(out, import_=file.name, **{"editor": "first"} | options)


def states(out, reviews=None):
    return {one.id: one.state for one in Entries(out, reviews)}


def table_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


DESCALE = entry("k-1", "How do I descale the kettle?", "Soak it for 20 minutes.")
FILTER = entry("k-2", "Where is the filter?", "It is in the spout.", figure="spout")
LID = entry("k-3", "How do I open the lid?", "Press the button.")

"""Inputs that tests draw, and outputs that they read."""

import json
from pathlib import Path

import pymupdf

EXAMPLES = Path(__file__).parents[2] / "examples"
DISHWASHER = "kitchen/quellmar_dw45"
FILTER_QUESTION = "How do I clean the filter?"

BATTERY = "Charging the battery", "Connect the charger to the rear socket. A full charge takes {} minutes."
DESCALING = "Descaling the tank", "Fill the tank with vinegar and water. Leave it to soak for {} minutes."
ASKED = "How long does charging the battery take?", "How do I descale the tank?"


def write_manual(path, charging=90, soaking=20):
    """Two pages, each with one number that an edit can change."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with pymupdf.open() as document:
        for (heading, body), number in ((BATTERY, charging), (DESCALING, soaking)):
            page = document.new_page()
            page.insert_text((72, 200), heading, fontsize=18, fontname="hebo")
            page.insert_text((72, 240), body.format(number), fontsize=11)
        document.save(path, no_new_id=True)
    return path


def write_hanging_manual(path):
    """Page 2 draws a form that draws another twice, forty deep: MuPDF would need years."""
    with pymupdf.open("pdf", write_manual(path).read_bytes()) as document:
        resources, content = "<<>>", b"q Q"
        for _ in range(40):
            form = document.get_new_xref()
            document.update_object(form, f"<</Subtype/Form/BBox[0 0 600 800]/Resources{resources}>>")
            document.update_stream(form, content)
            resources, content = f"<</XObject<</F {form} 0 R>>>>", b"/F Do /F Do"
        page = document[1]
        document.xref_set_key(page.xref, "Resources", resources)
        document.update_stream(page.get_contents()[0], content)
        document.save(path)


def write_questions(path, rows):
    """Each row is a question and its `manual` cell."""
    records = ({"id": f"q{n}", "question": text, "manual": manual} for n, (text, manual) in enumerate(rows))
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def numbered_questions(path, count):
    return write_questions(path, [(f"{FILTER_QUESTION} Ticket {n}", DISHWASHER) for n in range(count)])


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def published(out):
    return {name: data for name, data in contents(out).items() if "/" not in name}

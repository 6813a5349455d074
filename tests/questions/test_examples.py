import subprocess
import sys
from pathlib import Path

import pymupdf

from manualqa.questions.reading import read_gold
from manualqa.schemas.questions import Columns

EXAMPLES = Path(__file__).parents[2] / "examples"


def page_words(path):
    with pymupdf.open(path) as document:
        return [page.get_text("words") for page in document]


def test_the_script_draws_the_committed_examples(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "draw_manuals.py", tmp_path], check=True)
    assert (tmp_path / "questions.jsonl").read_bytes() == (EXAMPLES / "questions.jsonl").read_bytes()
    drawn = list(tmp_path.rglob("*.pdf"))
    assert len(drawn) == 3
    for path in drawn:
        assert page_words(path) == page_words(EXAMPLES / path.relative_to(tmp_path))


def test_every_gold_fact_is_printed_inside_its_gold_boxes():
    golds = read_gold("questions.jsonl", (EXAMPLES / "questions.jsonl").read_bytes(), Columns())
    assert {gold.columns["kind"] for gold in golds} == {
        "procedure",
        "fact",
        "table",
        "figure",
        "unanswerable",
    }
    for gold in golds:
        assert gold.answerable == (gold.columns["kind"] != "unanswerable")
        with pymupdf.open(EXAMPLES / "manuals" / f"{gold.manual}.pdf") as document:
            shown = " ".join(document[r.page - 1].get_text(clip=r.bbox) for r in gold.regions)
        assert [fact for fact in gold.facts if fact not in " ".join(shown.split())] == []

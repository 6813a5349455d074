"""The Markdown and its pictures in an output folder, from one night to the next."""

import pyarrow.parquet as pq
import pymupdf

import manualqa
from manualqa.printing.escaping import image_paths
from tests.layout.sheets import RED, Sheet
from tests.pipelines.corpus import records, write_questions
from tests.printing.test_drawn_pages import BLUE, GREEN, icon_sentence

QUESTION = "Which buttons do I hold?"


def write_manual(path, colours, pages_before=0):
    with pymupdf.open() as document:
        for _ in range(pages_before):
            Sheet(document).text(50, 300, "Recycle the packaging.")
        sheet = Sheet(document)
        sheet.heading(50, 200, "Child lock")
        icon_sentence(sheet, 230, colours)
        document.save(path)


def test_icons_are_kept_restored_and_pruned_like_crops(warm_actors, tmp_path):
    manual, out = tmp_path / "hob.pdf", tmp_path / "out"
    questions = write_questions(tmp_path / "questions.jsonl", [(QUESTION, "hob")])

    def run():
        manualqa.run(manual, questions, out=out, min_confidence=0)
        [answer] = records(out / "answers.jsonl")
        icons = image_paths(answer["markdown"])
        needed = {out / name for name in icons + [region["image"] for region in answer["regions"]]}
        assert len(icons) == 2 and set((out / "images").iterdir()) == needed
        return answer["markdown"], answer["evidence"]

    write_manual(manual, (RED, BLUE))
    first = run()
    [row] = pq.read_table(out / "answers.parquet").to_pylist()
    assert (row["markdown"], row["evidence"]) == first
    assert row["regions"][0]["alt"] == "Hold the and buttons for three seconds."

    (out / image_paths(first[0])[0]).unlink()
    assert run() == first
    write_manual(manual, (RED, BLUE), pages_before=1)
    assert run() == first
    write_manual(manual, (RED, GREEN))
    markdown, evidence = run()
    assert markdown != first[0] and evidence != first[1]

    asked = manualqa.ask(QUESTION, tmp_path / "out.store", min_confidence=0, out=tmp_path / "my crops")
    assert asked["evidence"] == evidence
    assert image_paths(asked["markdown"]) == [f"{tmp_path}/my crops/{name}" for name in image_paths(markdown)]

from concurrent.futures import ThreadPoolExecutor

import pytest

import manualqa
from manualqa import ManualQAError
from manualqa.decisions.entries import Entries
from manualqa.decisions.recording import record
from manualqa.schemas.decisions import Verdict
from tests.decisions.folders import DESCALE, FILTER, decide, entry, publish, states
from tests.pipelines.corpus import contents


@pytest.mark.parametrize("place", ["disk", "s3"])
def test_editors_who_write_at_once_lose_nothing(place, request, tmp_path):
    root = request.getfixturevalue("bucket") if place == "s3" else tmp_path
    out = publish(f"{root}/out", [entry(f"k-{n}", f"Question {n}?", "So.", figure="a") for n in range(12)])
    editors = [Entries(out, None) for _ in range(3)]

    def work(first):
        for n in range(first, 12, 3):
            record(editors[first], [f"k-{n}"], lambda one: Verdict(one.id, "approve"), f"editor {first}")

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, range(3)))
    assert [one.decision.editor for one in Entries(out, None)] == [f"editor {n % 3}" for n in range(12)]
    assert manualqa.export(out, "html", f"{root}/site")["exported"] == 12


def test_decisions_are_only_added_and_the_output_is_left_alone(tmp_path):
    out, reviews = publish(tmp_path / "out", [DESCALE, FILTER]), tmp_path / "out.reviews"
    published = contents(out)
    decide(out, ("k-1", "approve"), ("k-2", "approve"))
    first = contents(reviews)
    decide(out, ("k-1", "reject"), editor="second")
    assert first.items() < contents(reviews).items()
    assert contents(out) == published
    assert states(out) == {"k-1": "rejected", "k-2": "approved"}


@pytest.mark.parametrize("damage", [b"", b'{"subject": "cut of'])
def test_a_damaged_file_is_never_skipped(tmp_path, damage):
    out = publish(tmp_path / "out", [DESCALE])
    decide(out, ("k-1", "approve"))
    decide(out, ("k-1", "reject"))
    (tmp_path / "out.reviews/decisions/00000002.jsonl").write_bytes(damage)
    with pytest.raises(ManualQAError, match=r"00000002\.jsonl is damaged"):
        manualqa.export(out, "html", tmp_path / "site")


def test_decisions_may_lie_anywhere_but_in_the_output(tmp_path):
    out = publish(tmp_path / "out", [DESCALE])
    decide(out, ("k-1", "approve"), reviews=tmp_path / "elsewhere")
    assert (states(out), states(out, tmp_path / "elsewhere")) == ({"k-1": "unreviewed"}, {"k-1": "approved"})
    with pytest.raises(ManualQAError, match="must lie apart"):
        decide(out, ("k-1", "approve"), reviews=out / "reviews")


@pytest.mark.parametrize(
    ("name", "message"),
    [("faq", "repeat the run"), ("answer", "repeat the run"), ("search", "holds no answers.jsonl")],
)
def test_a_folder_of_release_0_2_0_is_refused_with_advice(name, message, tmp_path, request):
    out = request.config.rootpath / "tests/store/outputs/0.2.0" / name
    with pytest.raises(ManualQAError, match=message):
        manualqa.export(out, "html", tmp_path / "site", reviews=tmp_path / "reviews")

"""Each expected value is worked out by hand in the comment beside it."""

import math
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from manualqa.evaluation.regions import covered_share
from manualqa.evaluation.scoring import score
from manualqa.evaluation.text import holds_fact, normalise
from tests.evaluation.records import answer, gold, region


def metrics(golds, answers, with_meteor=False, **options):
    return score(golds, answers, page_counts={"dw": 10, "tv": 30}, with_meteor=with_meteor, **options)[
        "metrics"
    ]


def percent(fraction):
    return pytest.approx(100 * fraction, abs=0.01)


def test_page_recall_plain_and_weighted():
    found = metrics(
        [gold("a", [2]), gold("b", [3, 4]), gold("c", [5], "tv"), gold("d", [5], "tv"), gold("e", [5], "tv")],
        [
            answer("a", [2]),
            answer("b", [9, 8, 4], status="no_answer"),
            answer("c", [1, 2, 3, 4, 5], "tv"),
            answer("d", [5], "dw"),
            answer("e", [5], "tv"),
        ],
    )
    assert [found[f"page_recall@{k}"] for k in (1, 3, 5)] == [40, 60, 80]
    assert found["weighted_page_recall@1"] == percent((10 * 1 / 2 + 30 * 1 / 3) / 40)
    assert found["weighted_page_recall@5"] == percent((10 * 2 / 2 + 30 * 2 / 3) / 40)


def test_bleu_and_rouge():
    found = metrics(
        [gold("a", text="a b c d e f"), gold("b", text="g h")],
        [answer("a", text="A b - c d x"), answer("b", text="g h", status="no_answer")],
    )
    # Matching 1- to 4-grams: 4/5, 3/4, 2/3, 1/2. Five words were given for eight.
    assert found["bleu4"] == percent((1 / 5) ** 0.25 * math.exp(1 - 8 / 5))
    # The common subsequence has 4 words; the withheld answer scores 0; beta is 1.2.
    precision, recall = 4 / 5, 4 / 6
    assert found["rouge_l"] == percent(2.44 * precision * recall / (recall + 1.44 * precision) / 2)


def test_cider():
    found = metrics(
        [gold("a", text="a b c d"), gold("b", text="e f g h")],
        [answer("a", text="a b c d"), answer("b", text="e f x y")],
    )
    # All n-grams weigh the same. The first scores 10; the second has cosines 2/4, 1/3, 0, 0.
    assert found["cider"] == percent((10 + 10 * (2 / 4 + 1 / 3) / 4) / 2)


@pytest.mark.skipif(shutil.which("java") is None, reason="METEOR needs Java on PATH")
def test_meteor():
    golds = [gold("a", text="open door"), gold("b", text="clean filter basket"), gold("c", text="pump")]
    answers = [answer("a", text="open door"), answer("b", text="clean filter"), answer("c", text=None)]
    result = score(golds, answers, page_counts={"dw": 1})
    # Precision 4/4 and recall 4/6, alpha 0.85; one fragment in 4 matches, gamma 0.6, beta 0.2.
    harmonic = (4 / 6) / (0.85 + 0.15 * 4 / 6)
    assert result["metrics"]["meteor"] == percent(harmonic * (1 - 0.6 * (1 / 4) ** 0.2))
    assert result["intervals"]["meteor"] == [0, 100]
    assert result["notes"] == []


@pytest.mark.parametrize("java", [None, "#!/bin/sh\nexit 1\n"], ids=["absent", "broken"])
def test_without_java_the_other_metrics_are_given(java, tmp_path, monkeypatch):
    if java:
        (tmp_path / "java").write_text(java)
        (tmp_path / "java").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    result = score([gold("a", text="Because.")], [answer("a")], page_counts={"dw": 1})
    assert "meteor" not in result["metrics"]
    assert result["metrics"]["rouge_l"] == 100
    assert "Java" in result["notes"][0]


def test_normalisation_drops_only_punctuation_that_stands_alone():
    assert normalise("Press  OK ,\n• then Menu > Wi-Fi.") == "press ok then menu wi-fi."


@pytest.mark.parametrize(
    ("text", "fact", "held"),
    [
        ("Wait 40min.", "40 MIN", True),
        ("The ﬁlter, cup", "filter cup", True),
        ("Add 1.5 kg", "5 kg", False),
        ("Unlock it", "lock", False),
        ("Press +", "+", True),
        ("Press OK", "+", False),
    ],
)
def test_a_fact_is_matched_as_whole_terms(text, fact, held):
    assert holds_fact(text, fact) == held


def test_an_answer_must_hold_all_its_facts():
    golds = [gold("a", facts=["salt", "1 kg"]), gold("b", facts=["salt", "funnel"]), gold("c")]
    assert metrics(golds, [answer(name, text="Add 1 kg of salt.") for name in "abc"])["facts"] == 50


STEPS, PICTURE = ("text", (0, 0, 100, 100)), ("illustration", (200, 0, 300, 100))


def test_regions_match_by_area_and_are_pooled():
    shown = [
        region((0, 0, 100, 30)),
        region((0, 40, 100, 70)),
        region((200, 0, 300, 40), label="illustration"),
        region((0, 0, 100, 100), page=2),
        region((0, 0, 100, 100), manual="tv"),
    ]
    found = metrics(
        [gold("a", boxes=[STEPS, PICTURE]), gold("b", boxes=[("table", (0, 0, 9, 9))]), gold("c")],
        [answer("a", regions=shown), answer("b", status="no_answer"), answer("c", regions=shown)],
    )
    # Three of five regions lie in gold boxes. Of three gold boxes, 60%, 40% and 0% are covered.
    assert (found["region_precision"], found["region_recall"]) == (60, percent(1 / 3))
    assert found["region_f1"] == percent(3 / 7)
    assert [found[f"region_{name}.text"] for name in ("precision", "recall", "f1")] == [
        50,
        100,
        percent(2 / 3),
    ]
    assert (found["region_precision.illustration"], found["region_f1.illustration"]) == (100, 0)
    assert found["region_f1.table"] == 0
    assert "region_precision.table" not in found and "region_f1.graphic" not in found


def test_showing_the_whole_page_earns_nothing():
    found = metrics([gold("a", boxes=[STEPS])], [answer("a", regions=[region((0, 0, 600, 800))])])
    assert (found["region_recall"], found["region_f1"]) == (100, 0)


SPAN = st.lists(st.integers(0, 12), min_size=2, max_size=2, unique=True).map(sorted)
BOX = st.builds(lambda x, y: (x[0], y[0], x[1], y[1]), SPAN, SPAN)


@settings(derandomize=True, deadline=None)
@given(BOX, st.lists(BOX, max_size=5))
def test_covered_share_equals_counting_squares(box, covers):
    painted = np.zeros((12, 12))
    for x0, y0, x1, y1 in covers:
        painted[x0:x1, y0:y1] = 1
    assert covered_share(box, covers) == pytest.approx(painted[box[0] : box[2], box[1] : box[3]].mean())


def test_ranked_regions():
    ranked = [region((400, 0, 500, 9)), region((0, 0, 100, 30)), region((0, 40, 100, 70)), region(PICTURE[1])]
    golds = [gold("a", boxes=[STEPS, PICTURE]), gold("b", boxes=[STEPS]), gold("c")]
    results = [answer("a", regions=ranked), answer("b")]
    found = metrics(golds, [answer(name) for name in "abc"], ranked_regions=results)
    # The two steps merge, so the gold boxes are at ranks 2 and 3. The second question finds nothing.
    assert found["ranked_mrr@2"] == percent(1 / 2 / 2)
    assert (found["ranked_recall@2"], found["ranked_recall@5"]) == (25, 50)
    second = 1 / math.log2(3)
    assert found["ranked_ndcg@5"] == percent((second + 1 / 2) / (1 + second) / 2)


def test_abstention_and_its_curve():
    result = score(
        [gold("a"), gold("b"), gold("c"), gold("d"), gold("x", []), gold("y", [])],
        [
            answer("a", [1], confidence=0.9),
            answer("b", [2], confidence=0.6),
            answer("c", [1], confidence=0.2, status="no_answer"),
            answer("d", confidence=0.0, status="error"),
            answer("x", [1], confidence=0.1, status="no_answer"),
            answer("y", [1], confidence=0.7),
        ],
        page_counts={"dw": 2},
    )
    assert [result["metrics"][name] for name in ("abstained", "answered", "withheld")] == [50, 50, 50]
    assert (result["questions"], result["answerable"], result["errors"]) == (6, 4, 1)
    curve = {point["min_confidence"]: point["metrics"] for point in result["curve"]}
    assert curve[0.2] == {
        "abstained": 50,
        "answered": 75,
        "withheld": 25,
        "page_precision": 50,
        "trusted": 50,
    }
    assert curve[0.8] == {
        "abstained": 100,
        "answered": 25,
        "withheld": 75,
        "page_precision": 100,
        "trusted": 100,
    }


def test_the_share_that_is_right_and_how_well_confidence_predicts_it():
    rejected = {"text": "Use 5 bar.", "manual": "dw", "page": 1}
    result = score(
        [gold(name, facts=["5 bar"]) for name in "abc"] + [gold("x", [])],
        [
            answer("a", [1], confidence=0.9, text="Use 5 bar."),
            answer("b", [1], confidence=0.9, text="Use 2.5 bar."),
            answer("c", [1], confidence=0.3, status="no_answer", text=None, candidate=rejected),
            answer("x", [1], confidence=0.5),
        ],
        page_counts={"dw": 9},
    )
    assert result["metrics"]["trusted"] == percent(1 / 3)
    assert result["metrics"]["calibration_error"] == percent((abs(1.8 - 1) + 0.7 + 0.5) / 4)
    assert result["curve"][2]["metrics"]["trusted"] == 50


def test_the_recommended_threshold_withholds_a_tenth():
    levels = {str(number): number / 25 for number in range(1, 21)}
    answers = [answer(name, [1], confidence=level) for name, level in levels.items()]
    result = score([gold(name) for name in levels], answers, page_counts={"dw": 9})
    assert result["recommended_min_confidence"] == 3 / 25

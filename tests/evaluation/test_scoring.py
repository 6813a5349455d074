import json

import pytest

from manualqa.evaluation.markdown import as_markdown
from manualqa.evaluation.names import METRIC_NAMES, parse_floors, shortfalls
from manualqa.evaluation.scoring import score
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.regions import Label
from tests.evaluation.records import answer, gold, region

GOLD = [gold(str(i), kind="easy" if i < 40 else "hard|<b>") for i in range(100)]


def run(right):
    return [answer(str(i), [1 if i < right else 2]) for i in range(100)]


def evaluate(golds, answers, **options):
    return score(golds, answers, **{"page_counts": {"dw": 9, "tv": 9}, "with_meteor": False} | options)


@pytest.fixture(scope="module")
def result():
    return evaluate(GOLD, run(50), baseline=run(40), by=["Kind"])


def test_the_interval_is_the_binomial_one_and_repeats(result):
    # 50 of 100: 1.96 standard errors of 5 points.
    assert result["intervals"]["page_recall@1"] == pytest.approx([40.2, 59.8], abs=1.5)
    assert evaluate(GOLD, run(50)[::-1])["intervals"] == result["intervals"]


def test_the_comparison_is_paired(result):
    # Ten questions gained and none lost: 10 +- 6 points, though the two runs' own intervals overlap.
    paired = result["comparison"]["page_recall@1"]
    assert (paired["baseline"], paired["difference"]) == (40, 10)
    assert paired["interval"] == pytest.approx([4.5, 16], abs=1)
    assert paired["p_value"] < 0.01
    assert result["comparison"]["answered"] == {
        "baseline": 100,
        "difference": 0,
        "interval": [0, 0],
        "p_value": 1,
    }


def test_breakdown(result):
    groups = result["by"]["Kind"].values()
    assert [(g["questions"], g["metrics"]["page_recall@1"]) for g in groups] == [(40, 100), (60, 16.67)]


def test_markdown(result):
    lines = as_markdown(result).splitlines()
    assert "| answered | 100.0 | 100.0 to 100.0 | 100.0 | +0.0 | 0.0 to 0.0 | 1.000 |" in lines
    assert r"| hard\|\<b\> | 60 | 16.7 | 16.7 | 16.7 | 0.0 |" in lines
    assert "| 0.6 |  | 100.0 |  |  |" in lines


def test_full_labels_give_every_named_metric_and_settings_stay_apart():
    boxes = [(label, (20 * n, 0, 20 * n + 10, 10)) for n, label in enumerate(Label)]
    golds = [gold("x", []), gold("a", text="Turn it off first", facts=["off"], boxes=boxes)]
    regions = [region(box, label=label) for label, box in boxes]
    cascade = [answer("x"), answer("a", regions=regions)]
    perfect = [answer("a", text="turn it off first", regions=regions)]
    result = evaluate(golds, cascade, separate=perfect, ranked_regions=perfect)
    assert list(result["metrics"]) == [name for name in METRIC_NAMES if "meteor" not in name]
    assert (result["metrics"]["bleu4"], result["metrics"]["separate.bleu4"]) == (0, 100)
    assert json.loads(json.dumps(result, allow_nan=False)) == result


@pytest.mark.parametrize("name", ["dw.PDF", ""])
def test_the_gold_manual_may_have_its_suffix_or_be_the_only_one(name):
    result = evaluate([gold("a", manual=name)], [answer("a", [1])], page_counts={"dw": 1})
    assert result["metrics"]["page_recall@1"] == 100


def test_answers_to_other_questions_are_pointed_out():
    assert "1 of the answers" in evaluate([gold("1")], [answer("1", question="How?")])["notes"][0]


@pytest.mark.parametrize(
    ("golds", "answers", "options", "cause"),
    [
        (GOLD, run(0)[2:], {}, "2 of 100 gold ids are missing from the answers, starting with '0', '1'"),
        (GOLD, run(0), {"baseline": []}, "missing from the baseline"),
        (GOLD, run(0) * 2, {}, "'0' is in the answers twice"),
        (GOLD, run(0), {"by": ["topic"]}, "no column 'topic', only kind"),
        ([gold("a", manual="dw1")], [answer("a")], {}, "Did you mean 'dw'"),
        ([gold("a", manual="")], [answer("a")], {}, "gold_manual"),
        ([gold("a", [10])], [answer("a")], {}, "page 10, but 'dw' has 9"),
        ([], [], {}, "no gold questions"),
    ],
)
def test_inputs_that_do_not_belong_together_are_refused(golds, answers, options, cause):
    with pytest.raises(ManualQAError, match=cause):
        evaluate(golds, answers, **options)


def test_floors(result):
    floors = parse_floors(["page_recall@1=50", "page_recall@3 = 50.5"])
    assert shortfalls(result, floors) == ["page_recall@3 is 50, below the floor of 50.5"]
    with pytest.raises(ManualQAError, match="bleu4: not measured"):
        shortfalls(result, {"bleu4": 1})


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("rougeL=50", "nearest are rouge_l"),
        ("facts", "not NAME=VALUE"),
        ("facts=nan", "must be a number"),
        ("withheld=8", "floor on 'answered'"),
    ],
)
def test_bad_floors_are_refused(option, cause):
    with pytest.raises(ManualQAError, match=cause):
        parse_floors([option])

import json

import pytest
from PIL import Image

import manualqa
from manualqa import ManualQAError
from manualqa.datasets.records import Annotation
from manualqa.datasets.structure import regions_of
from manualqa.schemas.questions import Columns, GoldRegion
from manualqa.schemas.regions import Label
from manualqa.sources.gold import load_gold
from tests.datasets.published import add_page, box, exchange, write_pm209
from tests.pipelines.corpus import records


@pytest.fixture
def pm209(tmp_path):
    return write_pm209(tmp_path / "PM209")


def test_pm209_is_indexed_and_evaluated_as_published(shared_ray, pm209, tmp_path):
    store, out = tmp_path / "store", tmp_path / "out"
    summary = manualqa.index(pm209, store)
    assert (summary["added"], summary["pages"]) == (["acme one", "acme two", "brio", "cleo"], 16)
    assert (
        manualqa.evaluate(pm209, store, out, min_confidence=0, fail_under={"page_recall@1": 100})[
            "shortfalls"
        ]
        == []
    )
    first, *_ = answers = records(out / "answers.jsonl")
    assert [(a["id"], a["pages"][0]["page"]) for a in answers] == [(f"cleo_{n + 7}", n) for n in (1, 2, 3, 4)]
    assert "The filter sits behind the door." in first["text"]
    [picture] = [region for region in first["regions"] if region["label"] == "product_image"]
    assert picture["bbox"] == [20, 200, 220, 400]
    assert Image.open(out / picture["image"]).getpixel((99, 99)) == pytest.approx((255, 0, 0), abs=5)

    (pm209 / "data/test.jsonl").touch()
    next(pm209.glob("images/acme one/images/*")).touch()
    val = pm209 / "data/val.jsonl"
    val.write_text(val.read_text().replace('"door."', '"lid."'))
    assert manualqa.index(pm209, store)["changed"] == ["brio"]


def test_a_splits_file_gives_that_splits_questions(pm209):
    first, *others = load_gold(pm209 / "data/val.jsonl", Columns())
    assert (first.manual, first.pages, first.answer, len(others)) == ("brio", (1,), "behind the door", 3)
    assert first.regions[0] == GoldRegion(1, Label.TEXT, (20, 80.5, 320, 110.5))


def test_visualmrc_pages_stand_alone_and_an_unknown_class_is_named(shared_ray, tmp_path):
    for name, structure in (("a", "Paragraph/Body"), ("b", "Sub-Data"), ("c", "Marquee")):
        body = box(structure, 0, 50, 300, 40, "Moai stand near fresh water.")
        boxes = [body, box("Heading/Title", 0, 0, 300, 40, "Easter Island")]
        asked = [exchange("Where do moai stand?", "Near water.", body)] * 2
        split = "train" if name == "c" else "test"
        add_page(tmp_path / "v", split, f"images/x/{name}.png", boxes, asked, screenshot_filename="s.png")
    summary = manualqa.index(tmp_path / "v", tmp_path / "store")
    assert (summary["added"], summary["failed"]) == (["images/x/a", "images/x/b"], ["images/x/c"])
    assert "train.jsonl, line 1: the region class 'Marquee' is unknown" in summary["failures"][0]["error"]
    gold = load_gold(tmp_path / "v", Columns())
    assert len({row.question.id for row in gold}) == 4
    assert [row.regions[0].label for row in gold[::2]] == [Label.TEXT, Label.TABLE]


def test_a_missing_image_fails_its_manual_alone(shared_ray, pm209, tmp_path):
    (pm209 / "images/brio/images/brio_9.jpg").unlink()
    [failure] = manualqa.index(pm209, tmp_path / "store", exclude=["acme*"])["failures"]
    assert (failure["manual"], "brio_9.jpg cannot be read" in failure["error"]) == ("brio", True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"image_filename": "images/a/im', "line 5 is not a page"),
        ('{"id": 1}', "line 5: the field 'image_filename' is missing"),
        (json.dumps({"image_filename": "../../secret.png"}), "outside the data set"),
    ],
)
def test_a_bad_line_is_named(pm209, tmp_path, line, cause):
    with (pm209 / "data/val.jsonl").open("a") as lines:
        lines.write(line)
    with pytest.raises(ManualQAError, match=cause):
        manualqa.index(pm209, tmp_path / "store")


def test_regions_come_in_reading_order_with_a_tables_words_after_it():
    def text(words, x, y):
        return Annotation(Label.TEXT, (x, y, x + 80, y + 20), words)

    table, title = (
        Annotation(Label.TABLE, (0, 40, 200, 100), ""),
        Annotation(Label.TITLE, (0, 0, 400, 20), "Care"),
    )
    cells = [text("d", 100, 70), text("b", 100, 43), text("c", 5, 72), text("a", 5, 45)]
    regions = regions_of(
        [[text("right", 300, 40), *cells, text("left", 0, 110), text("end", 300, 110), table, title]]
    )
    assert [region.text for region in regions] == ["Care", "", "a", "b", "c", "d", "left", "right", "end"]
    assert [region.figures for region in regions] == [(), (), (1,), (1,), (1,), (1,), (), (), ()]
    assert {region.headings for region in regions} == {("Care",)}


def test_a_tall_picture_does_not_shuffle_the_steps_beside_it():
    steps = [Annotation(Label.TEXT, (30 - 9 * i, 20 + 40 * i, 200, 50 + 40 * i), str(i)) for i in range(3)]
    frame, picture = (0, 0, 400, 400), Annotation(Label.PRODUCT_IMAGE, (250, 10, 390, 390), "")
    regions = regions_of([[picture, *steps, Annotation(Label.ILLUSTRATION, frame, "")]])
    assert [region.text for region in regions] == ["", "0", "1", "2", ""]


def test_a_box_that_is_no_number_is_named(pm209):
    add_page(pm209, "test", "images/dora/images/1.jpg", [box("Text", 0, float("nan"), 9, 9, "a")], [])
    with pytest.raises(ManualQAError, match=r"line 5 .* not finite"):
        load_gold(pm209, Columns())

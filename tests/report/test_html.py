import pymupdf
import pytest
from playwright.sync_api import expect

from manualqa.report.html import ROWS_PER_BLOCK, render_report
from manualqa.schemas.report import PageImage
from tests.evaluation.records import answer, region

MIXED = [
    answer("a", question="Clean the filter?", text="Twist it.", confidence=0.9, regions=[region()]),
    answer("b", question="Pair it?", confidence=0.6, regions=[region(manual="tv")], stale=True),
    answer("c", question="Price?", status="no_answer", text=None, confidence=0.1, pages=[7, 2]),
    answer("d", question="", status="error", text=None, confidence=0.0, error="the question is empty"),
    answer("e", question="Descale?", confidence=0.7, text_source="rewrite", extra={"queue": "Norway"}),
]
CHANGES = [
    {
        "id": "a",
        "question": "Clean the filter?",
        "change": "changed",
        "before": "Pull it.",
        "after": "Twist it.",
    },
    {"id": "z", "question": None, "change": "vanished", "before": None, "after": None},
]


def save_picture(path):
    path.parent.mkdir(exist_ok=True)
    picture = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 40, 80), False)
    picture.clear_with(200)
    picture.save(path)


def test_each_kind_of_answer_shows_what_it_should(open_report):
    page = open_report(MIXED)
    expect(page.locator("#totals")).to_have_text("answered 3 · no answer 1 · error 1")
    a, b, c, d, e = page.locator("article").all_inner_texts()
    assert all(part in a for part in ("Twist it.", "confidence 0.90", "Source: dw, page 1"))
    assert "stale" in b and "stale" not in a
    assert "Closest pages: dw, page 7 · dw, page 2" in c
    assert "the question is empty" in d and "confidence" not in d
    assert "rewritten" in e and "queue: Norway" in e
    expect(page.locator("[name=change]")).to_be_hidden()


@pytest.mark.parametrize(
    ("choices", "questions"),
    [
        ({"search": "TWIST filter"}, ["Clean the filter?"]),
        ({"search": "norway"}, ["Descale?"]),
        ({"search": "filter, (clean)!"}, ["Clean the filter?"]),
        ({"search": "de-scale"}, ["Descale?"]),
        ({"search": "f.*r"}, []),
        ({"low": "60%", "high": "70"}, ["Pair it?", "Descale?"]),
        ({"low": "0,8"}, ["Clean the filter?"]),
        ({"manual": "dw"}, ["Clean the filter?", "Price?"]),
        ({"manual": "dw", "status": "no_answer"}, ["Price?"]),
        ({"low": "0.6", "high": "0.7"}, ["Pair it?", "Descale?"]),
        (
            {"order": "1"},
            ["Price?", "Pair it?", "Descale?", "Clean the filter?", "(empty question)", "(removed)"],
        ),
        ({"change": "any"}, ["Clean the filter?", "(removed)"]),
        ({"change": "vanished"}, ["(removed)"]),
    ],
)
def test_filters(open_report, choices, questions):
    page = open_report(MIXED, changes=CHANGES)
    for name, value in choices.items():
        field = page.locator(f"[name={name}]")
        (field.fill if name in ("search", "low", "high") else field.select_option)(value)
    expect(page.locator("h2")).to_have_text(questions)


def test_changes_show_before_and_after(open_report):
    page = open_report(MIXED, changes=CHANGES)
    expect(page.locator(".before p")).to_have_text(["Pull it."])
    expect(page.locator(".after p")).to_have_text(["Twist it."])


def test_pictures_load_and_the_highlight_covers_its_region(open_report, tmp_path):
    save_picture(tmp_path / "images" / "page #1 100%.jpg")
    save_picture(tmp_path / "images" / "crop.png")
    figure = region((100, 200, 300, 400), label="illustration", image="images/crop.png")
    pages = {("dw", 1): PageImage("images/page #1 100%.jpg", 400, 800)}
    page = open_report([answer("a", regions=[figure, figure])], pages)
    expect(page.locator(".crops img")).to_have_js_property("naturalWidth", 40)
    expect(page.locator(".page img")).to_have_js_property("naturalWidth", 40)
    sheet, box = (page.locator(selector).first.bounding_box() for selector in (".page img", ".highlight"))
    shares = [(box[at] - sheet[at]) / sheet[size] for at, size in (("x", "width"), ("y", "height"))]
    shares += [box[size] / sheet[size] for size in ("width", "height")]
    assert shares == pytest.approx([0.25, 0.25, 0.5, 0.25], abs=0.005)

    page.locator(".page").click()
    assert page.locator("dialog img").bounding_box()["width"] > 2 * sheet["width"]
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_be_hidden()
    page.locator(".crops img").click()
    assert page.locator("dialog img").bounding_box()["width"] > 600


def test_an_enlarged_page_opens_at_its_highlight_and_turns(open_report, tmp_path):
    save_picture(tmp_path / "pages" / "any.jpg")
    pages = {("dw", number): PageImage("pages/any.jpg", 400, 800) for number in (1, 2)}
    low = answer("a", regions=[region((100, 700, 300, 750))])
    page = open_report([low, answer("b", regions=[region(page=2)])], pages)
    page.locator(".page").first.click()
    expect(page.locator("dialog .highlight")).to_be_in_viewport(ratio=1)
    expect(page.locator("#page-before")).to_be_disabled()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#viewer-title")).to_have_text("dw, page 2")
    expect(page.locator("dialog .highlight")).to_have_count(0)


def test_a_refusal_shows_its_reason_and_candidate(open_report):
    candidate = {"text": "Use only salt.", "manual": "dw", "page": 4}
    refused = answer("a", status="no_answer", text=None, reason="conflict", candidate=candidate, pages=[4])
    text = open_report([refused]).locator("article").inner_text()
    assert all(part in text for part in ("Two revisions", "Use only salt.", "from dw, page 4"))


def test_views_survive_reload_and_back_and_counts_follow_them(open_report):
    page = open_report(MIXED)
    page.select_option("[name=status]", "answered")
    page.locator("[name=search]").press_sequentially("pair")
    page.reload()
    expect(page.locator("h2")).to_have_text(["Pair it?"])
    expect(page.locator("#totals")).to_have_text("answered 1")
    page.go_back()
    expect(page.locator("#totals")).to_have_text("answered 3")
    page.click("text=id e")
    page.reload()
    expect(page.locator("h2")).to_have_text(["Descale?"])
    page.go_back()
    expect(page.locator("article")).to_have_count(3)


def test_the_keyboard_reaches_every_row_and_copies(open_report):
    page = open_report(answer(f"q{i}", question=f"{i}?", text=f"Text {i}.") for i in range(27))
    seen = []
    for key in "j" * 27 + "kkk":
        page.keyboard.press(key)
        seen.append(page.locator("article:focus h2").inner_text())
    assert seen == [f"{i}?" for i in (*range(27), 25, 24, 23)]
    bar, title = (page.locator(part).bounding_box() for part in ("#filters", "article:focus h2"))
    assert title["y"] >= bar["y"] + bar["height"]
    page.locator("article:focus").get_by_text("Copy").click()
    assert page.evaluate("navigator.clipboard.readText()") == "Text 23."


def test_contact_details_are_not_in_the_file():
    ticket = answer("a", question="Why E14? Ring +44 20 7946 0958", extra={"from": "kim@example.com"})
    html = "".join(render_report([ticket], {}))
    assert "Why E14?" in html and "7946" not in html and "kim@" not in html


def test_a_signature_is_not_in_the_file():
    ticket = answer("a", question="Hello,\n\nWhy does it show E14?\n\nKind regards,\nKim Example")
    html = "".join(render_report([ticket], {}))
    assert "Why does it show E14?" in html and "Kim" not in html


def test_text_that_looks_like_markup_stays_text(open_report):
    text = "</script><!--<script><b onclick=\"document.title='x'\">&amp; {{ 7 * 7 }} \\u003c é</b>"
    records = [answer(text, question=text, text=text, regions=[region(manual=text)], extra={text: text})]
    change = {"id": text, "question": text, "change": "changed", "before": text, "after": None}
    page = open_report([*records, answer("b", text="half \ud83d a character")], changes=[change])
    for selector in ("h2", ".body > .text", ".before p", "[name=manual] option + option"):
        assert page.locator(selector).first.text_content() == text
    expect(page.locator("b")).to_have_count(0)
    expect(page.locator("article")).to_have_count(2)


def test_the_policy_lets_no_other_script_run(browser):
    page = browser.new_page()
    html = "".join(render_report(MIXED, {}))
    page.set_content(html.replace("</body>", "<script>document.title = 'ran'</script></body>"))
    expect(page.locator("article")).to_have_count(5)
    assert page.title() == "Answers · manualqa"
    page.close()


def test_no_answers(open_report):
    expect(open_report([]).locator("#range")).to_have_text("Nothing matches")


def test_a_hundred_thousand_answers_are_paged_and_searched(open_report):
    page = open_report(
        answer(f"q{i}", question=f"Question {i}?", regions=[region(manual=f"m{i % 500}")])
        for i in range(100_000)
    )
    expect(page.locator("article")).to_have_count(25)
    page.click("#next")
    expect(page.locator("#range")).to_have_text("26–50 of 100,000")
    page.select_option("[name=manual]", "m499")
    expect(page.locator("#range")).to_have_text("1–25 of 200")
    page.fill("[name=search]", "q99999")
    expect(page.locator("h2")).to_have_text(["Question 99999?"])
    expect(page.locator("#next")).to_be_disabled()


def test_answers_are_read_only_as_the_file_is_written():
    answers = (answer(f"q{i}") for i in range(3 * ROWS_PER_BLOCK))
    assert any('"q0"' in chunk for chunk in render_report(answers, {}))
    assert len(list(answers)) == 2 * ROWS_PER_BLOCK

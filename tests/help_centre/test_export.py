import json
import re

import lxml.html
import pytest
import yaml
from markdown_it import MarkdownIt
from playwright.sync_api import expect

import manualqa
from manualqa import ManualQAError
from tests.decisions.folders import DESCALE, FILTER, LID, decide, entry, publish, refusal
from tests.pipelines.corpus import contents

FORMATS = "markdown", "html", "jsonld", "zendesk"
MARKUP = '</script><b onclick="x()">*a* [b](javascript:c) ![d](//e.test/f.png) {{ 7*7 }} {% g %} &amp; é'


@pytest.fixture
def out(tmp_path):
    publish(tmp_path / "out", [DESCALE, FILTER, LID, entry("k-4", "Is it loud?", "Hardly.")])
    decide(tmp_path / "out", ("k-1", "approve"), ("k-2", "approve"), ("k-3", "reject"))
    return tmp_path / "out"


def articles_in(site, format):
    """Each article's question, its answer as an HTML element, and its folder."""
    found = []
    for path in sorted(site.glob("*/*/*")):
        if path.stem in ("index", "search"):
            continue
        text = path.read_text(encoding="utf-8")
        if format == "markdown":
            _, front, body = text.split("---\n", 2)
            pairs = [(yaml.safe_load(front)["title"], MarkdownIt().render(body))]
        elif format == "html":
            title, *body = lxml.html.fromstring(text).find(".//article")
            pairs = [(title.text, "".join(lxml.html.tostring(part, encoding="unicode") for part in body))]
        elif format == "jsonld":
            pairs = [(one["name"], one["acceptedAnswer"]["text"]) for one in json.loads(text)["mainEntity"]]
        else:
            pairs = [(json.loads(text)["article"]["title"], json.loads(text)["article"]["body"])]
        found += [(title, lxml.html.fromstring(f"<div>{body}</div>"), path.parent) for title, body in pairs]
    return found


def everything_in(site):
    files = contents(site)
    return b"".join([*map(str.encode, files), *files.values()]).decode(errors="replace")


@pytest.mark.parametrize("format", FORMATS)
def test_only_approved_entries_go_out_with_their_pictures(out, tmp_path, format):
    site = tmp_path / "site"
    assert manualqa.export(out, format, site)["exported"] == 2
    descale, spout = articles_in(site, format)
    assert (descale[0], descale[1].text_content().strip()) == (DESCALE["question"], DESCALE["text"])
    picture = spout[1].find(".//img")
    assert (spout[2] / picture.get("src")).read_bytes() == (out / FILTER["regions"][1]["image"]).read_bytes()
    assert spout[2] == site / "en/kettle-k1" and picture.get("alt") == "spout"


@pytest.mark.parametrize("format", FORMATS)
def test_what_no_longer_holds_is_withdrawn_and_listed(out, tmp_path, format):
    site = tmp_path / "site"
    decide(out, ("k-3", "approve"), ("k-4", "approve"))
    manualqa.export(out, format, site)
    publish(out, [entry("k-2", FILTER["question"], FILTER["text"], figure="other"), LID, DESCALE])
    decide(out, ("k-3", "reject"))
    summary = manualqa.export(out, format, site)
    reasons = {one["id"]: one["reason"] for one in summary["withdrawn"]}
    assert reasons == {"k-2": "outdated", "k-3": "rejected", "k-4": "missing"}
    assert [title for title, _, _ in articles_in(site, format)] == [DESCALE["question"]]
    assert not re.search("spout|filter|Hardly|the lid|images/", everything_in(site).replace(".filter(", ""))
    again = manualqa.export(out, format, site)
    assert (again["withdrawn"], {one["id"] for one in again["held_back"]}) == ([], {"k-2", "k-4"})


@pytest.mark.parametrize("format", FORMATS)
def test_text_stays_text(tmp_path, format):
    rows = [entry("k-1", MARKUP, MARKUP, product=f"../{MARKUP}"), entry("k-2", "Why?", "So.", manual="other")]
    out, site = publish(tmp_path / "out", rows), tmp_path / "site"
    edits = dict.fromkeys(("question", "answer", "category"), MARKUP)
    decide(out, ("k-1", "approve"), ("k-2", "approve", edits))
    manualqa.export(out, format, site)
    shown = [
        (title, body.text_content().strip(), len(body[0])) for title, body, _ in articles_in(site, format)
    ]
    assert shown == [(MARKUP, MARKUP, 0)] * 2
    assert "<b " not in everything_in(site)
    assert format != "markdown" or not re.search("{{|{%", everything_in(site))


def test_a_corrected_answer_has_real_lists_and_keeps_its_figure_and_address(out, tmp_path):
    site = tmp_path / "site"
    manualqa.export(out, "html", site)
    names = contents(site).keys()
    answer = "1. Open it.\n2. Look.\n5. Close it.\n- 5 °C is cold"
    decide(out, ("k-2", "approve", {"question": "Filter?", "answer": answer, "category": "Care"}))
    assert manualqa.export(out, "html", site)["withdrawn"] == [] and contents(site).keys() == names
    _, (title, body, _) = articles_in(site, "html")
    assert [(part.tag, part.get("start"), len(part)) for part in body] == [
        ("ol", None, 2),
        ("ol", "5", 1),
        ("p", None, 0),
        ("p", None, 1),
    ]
    assert title == "Filter?"


@pytest.mark.parametrize("format", FORMATS)
def test_a_customers_words_go_out_only_as_an_approved_question(tmp_path, format):
    rows = [entry("T-77", "Zebedee asks: descaling?", "Soak it."), refusal("T-78", "Zebedee asks: a timer?")]
    out, site = publish(tmp_path / "out", [*rows, LID], "answer"), tmp_path / "site"
    decide(out, ("T-77", "approve"), ("T-78", "approve", {"question": "Is there a timer?", "answer": "No."}))
    summary = manualqa.export(out, format, site, unreviewed=True)
    assert summary["held_back"] == [{"id": "T-77", "reason": "no_question"}]
    assert [title for title, _, _ in articles_in(site, format)] == ["Is there a timer?"]
    assert not re.search("zebedee|T-7|the lid", everything_in(site), re.IGNORECASE)


def test_a_renamed_product_keeps_its_addresses_and_shares_them_with_no_other(out, tmp_path):
    site = tmp_path / "site"
    manualqa.export(out, "html", site)
    renamed = [one | {"product": "Brisk K1"} for one in (DESCALE, FILTER, LID)]
    publish(out, [*renamed, entry("s-1", "Why?", "So.", manual="sibling", product="Kettle K1+")])
    decide(out, ("k-3", "approve"), ("s-1", "approve"))
    assert manualqa.export(out, "html", site)["withdrawn"] == []
    folders = {title: folder for title, _, folder in articles_in(site, "html")}
    assert folders.pop("Why?") not in set(folders.values()) == {site / "en/kettle-k1"}
    assert "Brisk K1" in (site / "en/kettle-k1/index.html").read_text(encoding="utf-8")


def test_no_other_file_is_touched(out, tmp_path):
    site = tmp_path / "site"
    (site / "images").mkdir(parents=True)
    own = {"CNAME": b"mine", f"images/{'0' * 32}.png": b"mine", "index.html": b"mine"}
    for name, data in own.items():
        (site / name).write_bytes(data)
    with pytest.raises(ManualQAError, match=r"index\.html was written by something else"):
        manualqa.export(out, "html", site)
    for format in ("markdown", "zendesk"):
        manualqa.export(out, format, site)
    assert own.items() < contents(site).items() and not list(site.rglob("*.md"))


def test_a_wrong_path_cannot_empty_a_site_or_publish_the_results(out, tmp_path):
    with pytest.raises(ManualQAError, match="holds no decisions"):
        manualqa.export(out, "html", tmp_path / "site", reviews=tmp_path / "typo")
    for site in (out, out / "site", tmp_path, tmp_path / "out.reviews"):
        with pytest.raises(ManualQAError, match="must lie apart"):
            manualqa.export(out, "html", site)


def test_a_preview_and_a_base_address(out, tmp_path):
    site = tmp_path / "site"
    manualqa.export(out, "zendesk", site, unreviewed=True, base_url="https://example.com/help/")
    _, loud, spout = articles_in(site, "zendesk")
    assert loud[0] == "Is it loud?"
    assert spout[1].find(".//img").get("src") == f"https://example.com/help/{FILTER['regions'][1]['image']}"


def test_the_site_is_searched_from_a_disk_on_a_phone(tmp_path, new_page):
    german = entry(
        "w-1",
        "Wie öffne ich die Tür?",
        "Drücken. " + "Lang" * 40,
        manual="oven",
        product="Öfen",
        language="de",
    )
    out, site = publish(tmp_path / "out", [DESCALE, FILTER, german]), tmp_path / "site"
    decide(out, ("k-1", "approve"), ("k-2", "approve"), ("w-1", "approve"))
    manualqa.export(out, "html", site)
    page = new_page((site / "index.html").as_uri())
    page.set_viewport_size({"width": 360, "height": 700})
    page.fill("#search", "SPOUT, filter?")
    page.click("#found a")
    expect(page.locator("article img")).to_have_js_property("naturalWidth", 40)
    page.click("header a")
    page.fill("#search", "tur offne")
    page.click("#found a")
    expect(page.locator("header a")).to_have_text("Hilfe")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

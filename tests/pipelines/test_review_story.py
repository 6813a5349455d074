"""From a manual to a help centre, and through a revision, with real runs and a real browser."""

import re

import pymupdf
import pytest
from playwright.sync_api import expect

import manualqa
from tests.decisions.folders import decide, states, table_rows
from tests.pipelines.corpus import contents, records, write_questions
from tests.review_server.serving import serving

pytestmark = pytest.mark.usefixtures("warm_actors")


def write_oven_manual(path, minutes=20, warning="hot", knobs=2, new_pages=0):
    """One procedure a page. Three of them have something that a revision can change."""
    procedures = {
        "Descaling the tank": ["Fill the tank with vinegar.", f"Leave it to soak for {minutes} minutes."],
        "Replacing the bulb": ["Unscrew the glass cover.", "Push a new bulb into the socket."],
        "Setting the clock": ["Hold the clock key until it beeps.", "Turn the knob to the right time."],
        "Removing the door": ["Open the door fully and lift both latches.", "Pull the door upwards."],
        "Cleaning the filter": ["Slide the filter out of its frame.", "Rinse the filter in warm water."],
    }
    figures = {"Setting the clock": knobs, "Removing the door": 4}
    path.parent.mkdir(exist_ok=True)
    with pymupdf.open() as document:
        document.new_page().insert_text((72, 300), "Brennholt SO7 Steam Oven", fontsize=30, fontname="hebo")
        for _ in range(new_pages):
            document.new_page()
        for heading, steps in procedures.items():
            page, top = document.new_page(), 120 + 37 * new_pages
            page.insert_text((72, top), heading, fontsize=18, fontname="hebo")
            if "bulb" in heading:
                page.insert_text((72, top + 30), f"WARNING: Never touch the glass while it is {warning}.")
            for number, step in enumerate(steps, 1):
                page.insert_text((72, top + 40 + 20 * number), f"{number}. {step}", fontsize=11)
            if count := figures.get(heading):
                page.draw_polyline([(80, top + 200), (100, top + 95), (300, top + 95), (320, top + 200)])
                for place in range(count):
                    page.draw_circle((130 + 45 * place, top + 150), 18, fill=(0.6, 0.7, 0.9))
        document.save(path, no_new_id=True)


def revise(manuals):
    (manuals / "oven.pdf").unlink()
    write_oven_manual(manuals / "doc88231.pdf", minutes=35, warning="hot or wet", knobs=3, new_pages=1)


def test_a_revision_outdates_exactly_what_it_changes(tmp_path, new_page):
    manuals, store, out, site = (tmp_path / name for name in ("manuals", "store", "faq", "site"))
    write_oven_manual(manuals / "oven.pdf")
    manualqa.index(manuals, store)
    manualqa.faq(store, out)
    before = {row["id"]: row for row in records(out / "answers.jsonl")}
    ids = {
        word: next(key for key, row in before.items() if word in row["question"] and "\n2. " in row["text"])
        for word in ("tank", "bulb", "clock", "door", "filter")
    }

    with serving(out) as server:
        page = new_page(f"{server.url}#id={ids['filter']}")
        page.click("article button[title=e]")
        page.fill("[name=answer]", "1. Slide the filter out.\n2. Rinse it, and let it dry.")
        page.click("text=Save and approve")
        expect(page.locator(".mark.review")).to_have_text("approved")
        for word in ("tank", "bulb", "clock", "door"):
            page.goto(f"{server.url}#id={ids[word]}")
            expect(page.locator("h2")).to_contain_text(word)
            page.click("article .approve")
            expect(page.locator(".mark.review")).to_have_text("approved")
    assert manualqa.export(out, "html", site)["exported"] == 5
    published = contents(site)

    revise(manuals)
    manualqa.index(manuals, store)
    summary = manualqa.faq(store, out)
    after = {row["id"]: row for row in records(out / "answers.jsonl")}
    changed = {ids[word] for word in ("tank", "bulb", "clock")}
    assert all(
        after[key]["regions"][0]["page"] == before[key]["regions"][0]["page"] + 1 for key in ids.values()
    )
    decided = {key: row["review"] for key, row in after.items() if row["review"] != "unreviewed"}
    assert decided == dict.fromkeys(ids.values(), "approved") | dict.fromkeys(changed, "outdated")
    assert (summary["review"]["outdated"], summary["review"]["missing"]) == (3, [])
    assert (after[ids["filter"]]["text_source"], after[ids["filter"]]["text"][-11:]) == (
        "editor",
        "let it dry.",
    )

    exported = manualqa.export(out, "html", site)
    assert {one["id"]: one["reason"] for one in exported["withdrawn"]} == dict.fromkeys(changed, "outdated")
    [figure] = [name for name in contents(site) if name.startswith("images/")]
    assert contents(site)[figure] == published[figure] and contents(site).keys() < published.keys()
    page = new_page((site / "index.html").as_uri())
    page.click(".products a")
    expect(page.locator("main .links a")).to_have_count(2)
    page.click("main .links >> text=door")
    assert (
        page.locator("article img")
        .evaluate("picture => picture.decode().then(() => picture.src)")
        .endswith(figure)
    )

    with serving(out) as server:
        page = new_page(server.url)
        expect(page.locator("article .change-detail")).to_have_count(3)
        tank = page.locator("article:nth-child(-n+3)", has_text=ids["tank"])
        expect(tank.locator(".answer")).to_have_text([re.compile("20 minutes"), re.compile("35 minutes")])
        tank.locator(".approve").click()
        expect(tank.locator(".mark.review")).to_have_text("approved")
    assert manualqa.export(out, "html", site)["added"] == 1


def test_approved_topics_answer_later_tickets_until_their_sections_change(tmp_path, new_page):
    manuals, out, site = tmp_path / "manuals", tmp_path / "out", tmp_path / "site"
    write_oven_manual(manuals / "oven.pdf")

    def night(*tickets):
        questions = write_questions(tmp_path / "tickets.jsonl", [(text, "oven") for text in tickets])
        summary = manualqa.run(manuals, questions, out, min_confidence=0)
        return summary["review"], records(out / "answers.jsonl")

    door = "My shelf is stuck. Any advice?"
    night("How do I descale the tank?", "How can I descale my tank?", door)
    topic, _ = table_rows(out / "topics.csv")
    assert (topic["ticket_ids"], topic["question"]) == ("q0|q1", "How do I descale the tank?")
    decide(
        out, (topic["id"], "approve", topic | {"decision": "approve", "answer": "Soak it for 20 minutes."})
    )
    with serving(out) as server:
        page = new_page(f"{server.url}#id=q2")
        page.click("article button[title=e]")
        page.fill("[name=question]", "How do I take the door off?")
        page.click("text=Choose regions")
        expect(page.locator(".region[aria-pressed=true]").first).to_be_visible()
        choose_only_the_door_steps(page)
        expect(page.locator("[name=answer]")).to_have_value(re.compile("^1. Open the door.*\n2. Pull[^\n]*$"))
        page.click("text=Save and approve")
        expect(page.locator(".answer")).to_contain_text("lift both latches")

    later = (
        "Descaling the tank: how is it done?",
        f"Hello,\n{door}\nBest regards,\nKim",
        "How do I set the clock?",
    )
    _, (tank, shelf, clock) = night(*later)
    assert [row["review"] for row in (tank, shelf, clock)] == ["approved", "approved", "unreviewed"]
    assert tank["text"] == "Soak it for 20 minutes." and "lift both latches" in shelf["text"]
    assert all((out / region["image"]).exists() for region in shelf["regions"])
    assert [bool(row["faq_entry"]) for row in table_rows(out / "topics.csv")] == [True, True, False]
    asked = manualqa.ask(
        door, f"{out}.store", reviews=f"{out}.reviews", min_confidence=0, out=tmp_path / "crops"
    )
    assert asked["text"] == shelf["text"] and asked["regions"][0]["image"].startswith(f"{out}.reviews/")
    assert manualqa.export(out, "markdown", site)["exported"] == 2

    (manuals / "oven.pdf").unlink()
    write_oven_manual(manuals / "oven.pdf", minutes=35, new_pages=1)
    counts, (tank, moved, _) = night(*later)
    assert (tank["review"], counts["outdated"]) == ("unreviewed", 1) and "35 minutes" in tank["text"]
    assert (moved["review"], moved["regions"][0]["page"]) == ("approved", shelf["regions"][0]["page"] + 1)
    [withdrawn] = manualqa.export(out, "markdown", site)["withdrawn"]
    decide(out, ("q0", "approve", {"question": topic["question"]}))
    assert "outdated" not in states(out).values()
    manualqa.export(out, "markdown", site)
    assert "35 minutes" in (site / withdrawn["path"]).read_text(encoding="utf-8")


def choose_only_the_door_steps(page):
    page.get_by_role("button", name="Clear").click()
    while (shown := int(page.inner_text("#viewer-title").rpartition(" ")[2])) != 5:
        page.keyboard.press("ArrowRight" if shown < 5 else "ArrowLeft")
        expect(page.locator("#viewer-title")).not_to_have_text(f"oven, page {shown}")
    for words in ("Open the door fully", "Pull the door upwards"):
        page.get_by_role("button", name=words).click()
    page.click("text=Use the chosen regions")

from playwright.sync_api import expect

from manualqa.decisions.entries import Entries
from tests.decisions.folders import DESCALE, FILTER, LID, decide, entry, publish, refusal, states
from tests.review_server.serving import serving


def opened(new_page, server):
    page = new_page(server.url)
    expect(page.locator("article:focus .approve")).to_be_visible()
    return page


def test_quick_keys_decide_every_entry_in_order_across_pages(tmp_path, new_page):
    out = publish(tmp_path / "out", [entry(f"k-{n}", f"Question {n}?", "So.") for n in range(29)])
    with serving(out) as server:
        page = opened(new_page, server)
        page.keyboard.type("aarj" * 7)
        expect(page.locator("#totals")).to_have_text("answered 29 · unreviewed 8 · approved 14 · rejected 7")
    assert list(states(out).values()) == ["approved", "approved", "rejected", "unreviewed"] * 7 + [
        "unreviewed"
    ]


def test_outdated_entries_come_first_with_old_beside_new(tmp_path, new_page):
    out = publish(tmp_path / "out", [DESCALE, FILTER])
    decide(out, ("k-1", "approve"), ("k-2", "approve"))
    publish(out, [LID, entry("k-2", FILTER["question"], "It is in the base.", figure="base")])
    with serving(out) as server:
        page = opened(new_page, server)
        expect(page.locator(".mark.review")).to_have_text(["outdated", "missing", "unreviewed"])
        first = page.locator("article").first
        expect(first.locator(".answer")).to_have_text(["It is in the spout.", "It is in the base."])
        expect(first.locator(".before img.differs")).to_have_js_property("naturalWidth", 40)
        expect(first).to_contain_text("Approved by first")


def test_bulk_approval_takes_only_unreviewed_answers_that_match(tmp_path, new_page):
    rows = [DESCALE, FILTER, LID, refusal("t", "How do I dance?"), entry("u", "How do I pour?", "Tip it.")]
    out = publish(tmp_path / "out", rows, "answer")
    decide(out, ("k-3", "reject"))
    with serving(out) as server:
        page = opened(new_page, server)
        page.on("dialog", lambda dialog: dialog.accept())
        page.fill("[name=search]", "how")
        page.click("text=Approve all 2 unreviewed")
        expect(page.locator("#totals")).to_contain_text("approved 2")
    approved = [one for one in Entries(out, None) if one.state == "approved"]
    assert [(one.id, one.decision.question) for one in approved] == [("k-1", None), ("u", None)]


def test_an_edit_stays_text_and_does_not_overwrite_a_decision_that_it_has_not_seen(tmp_path, new_page):
    out, text = publish(tmp_path / "out", [DESCALE]), "<img src=x> *ajar*"
    with serving(out) as server:
        page = opened(new_page, server)
        page.keyboard.press("e")
        page.fill("[name=answer]", text)
        decide(out, ("k-1", "reject"))
        page.keyboard.press("Control+Enter")
        expect(page.locator("#alert")).to_contain_text("newer decision: Rejected by first")
        assert states(out) == {"k-1": "rejected"}
        page.click("text=Save and approve")
        expect(page.locator(".answer")).to_have_text(text)
    assert Entries(out, None)["k-1"].decision.editor == "second"


def test_a_page_of_an_older_run_cannot_approve_the_new_evidence(tmp_path, new_page):
    out = publish(tmp_path / "out", [DESCALE])
    with serving(out) as server:
        page = opened(new_page, server)
        publish(out, [entry("k-1", DESCALE["question"], "Soak it for 30 minutes.")])
        page.keyboard.press("a")
        expect(page.locator("#alert")).to_contain_text("Reload")
        page.reload()
        expect(page.locator(".answer")).to_have_text("Soak it for 30 minutes.")
    assert states(out) == {"k-1": "unreviewed"}

"""Entries as the page's script wants them."""

import json
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from manualqa.decisions.corrections import approved_content
from manualqa.decisions.entries import Entries, Entry
from manualqa.decisions.matching import is_topic
from manualqa.decisions.topics import suggested_question
from manualqa.decisions.wording import why_unpublishable
from manualqa.report.html import Row, render_page, row_of
from manualqa.report.markdown import html_of
from manualqa.schemas.decisions import Decision
from manualqa.schemas.fingerprints import fingerprint
from manualqa.text.site_labels import category_name

_SCRIPTS = "requests.js", "differences.js", "editing.js", "review.js"


def review_page(entries: Entries, run: str) -> bytes:
    """It holds what does not change until the next run. The script asks for the rest."""
    templates = files("manualqa.review_server") / "templates"
    scripts = [(templates / name).read_text(encoding="utf-8") for name in _SCRIPTS]
    script = "\n".join([f"const RUN = {json.dumps(run)};", *scripts])
    style = (templates / "review.css").read_text(encoding="utf-8")
    return b"".join(piece.encode() for piece in render_page(_rows(entries), "Review", script, style))


def details_of(entry: Entry, entries: Entries) -> dict[str, Any]:
    found, decision = entry.record, entry.decision
    text, markdown = (found["text"], found["markdown"]) if found else (None, None)
    details: dict[str, Any] = {"state": entry.state, "seen": seen_mark(entry)}
    if decision:
        if entry.state == "approved" or (found is None and entry.state == "rejected"):
            content = approved_content(decision)
            text, markdown = content.text, content.markdown
        details |= {
            "question": decision.question,
            "category": category_name(decision.category, decision.language),
            "old": _html(decision.quoted.markdown),
            "correction": decision.correction,
            "edited": entry.state == "approved" and decision.correction is not None,
            "is_topic": is_topic(decision),
            "decided": signature(decision) + ("" if entry.is_own else ", for an entry that asks the same"),
        }
    if found and entry.key and not details.get("question"):
        if entries.origin == "faq":
            details["question"] = found["question"]
        else:
            details["suggestion"] = suggested_question(found["question"], entry.key.product, text)
            # The card shows these words in full, so one key may approve them. Other tickets need the form.
            is_bare = details["suggestion"] == found["question"] and text is not None
            if is_bare and not why_unpublishable(found["question"], text or ""):
                details["publishes"] = found["question"]
    return details | {"text": text, "html": _html(markdown)}


def seen_mark(entry: Entry) -> str:
    """The page sends it back with a verdict, to show which decision the editor saw."""
    return fingerprint(repr(entry.decision) if entry.is_own else repr(None))


def signature(decision: Decision) -> str:
    verb = "Approved" if decision.decision == "approve" else "Rejected"
    return f"{verb} by {decision.editor} on {decision.time[:16].replace('T', ' at ')} UTC"


def _rows(entries: Entries) -> Iterator[Row]:
    for entry in entries:
        if entry.record:
            yield row_of(entry.record, {})
        elif decision := entry.decision:
            manual, product = entries.manual_now(decision)
            pages = dict.fromkeys(hit["page"] for hit in entries.regions_of(decision))
            yield {
                "id": entry.id,
                "question": decision.question or "",
                "status": "answered" if is_topic(decision) else "removed",
                "product": product,
                "text": decision.text,
                "best": [(manual, page) for page in pages] or None,
            }


def _html(markdown: str | None) -> str | None:
    return html_of(markdown, lambda picture: picture) if markdown else None

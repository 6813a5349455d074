"""`report.html`: the answers as JSON inside one page, whose script draws a screenful at a time."""

import base64
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from itertools import islice

from manualqa.schemas.answers import Answer
from manualqa.schemas.report import Change, PageImage
from manualqa.text.masking import mask_contacts, mask_message

# Bounds the memory used here, and keeps each block far below a browser's longest string.
ROWS_PER_BLOCK = 1000

_SHARED_SCRIPTS = "elements.js", "viewer.js", "cards.js", "list.js"

Row = dict[str, object]


def render_report(
    answers: Iterable[Answer],
    page_images: Mapping[tuple[str, int], PageImage],
    changes: Sequence[Change] = (),
) -> Iterator[str]:
    """Yield the file in pieces, to be written as UTF-8. `answers` is read once, as the pieces are taken."""
    return render_page(_rows(answers, page_images, changes), "Answers", script=_resource("static.js"))


def render_page(rows: Iterator[Row], title: str, script: str, style: str = "") -> Iterator[str]:
    """`script` follows the shared scripts, and starts the page."""
    from jinja2 import Template

    style = _resource("report.css") + style
    script = "\n".join(['"use strict";', *map(_resource, _SHARED_SCRIPTS), script])
    yield from Template(_resource("report.html"), autoescape=True).generate(
        title=title,
        style=style,
        script=script,
        style_hash=_policy_hash(style),
        script_hash=_policy_hash(script),
        blocks=_json_blocks(rows),
    )


def _resource(name: str) -> str:
    return (files("manualqa.report") / "templates" / name).read_text(encoding="utf-8")


def _policy_hash(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _json_blocks(rows: Iterator[Row]) -> Iterator[str]:
    while block := list(islice(rows, ROWS_PER_BLOCK)):
        # Without "<", no text can close the script element or open a comment in it.
        text = json.dumps(block, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
        # Half a character from a broken PDF font cannot be written as UTF-8, but it can be escaped.
        yield text.encode(errors="backslashreplace").decode()


def _rows(
    answers: Iterable[Answer], page_images: Mapping[tuple[str, int], PageImage], changes: Sequence[Change]
) -> Iterator[Row]:
    # By question too, because a removed row's number may now be another row's id.
    unshown = {(change["id"], change["question"]): change for change in changes}
    for answer in answers:
        row = row_of(answer, page_images)
        if change := unshown.pop((answer["id"], answer["question"]), None):
            row |= _change_fields(change)
        yield row
    for change in unshown.values():
        yield {
            "id": change["id"],
            "question": change["question"] or "",
            "status": "removed",
        } | _change_fields(change)


def _change_fields(change: Change) -> Row:
    return {"change": change["change"], "before": change["before"], "after": change["after"]}


def row_of(answer: Answer, page_images: Mapping[tuple[str, int], PageImage]) -> Row:
    """Without signatures and contact details, since a report is passed around more than the records."""
    public = f"{answer['product'] or ''}\n{answer['text'] or ''}"
    regions_by_page: dict[tuple[str, int], list[object]] = {}
    for region in answer["regions"]:
        box = [round(edge) for edge in region["bbox"]]
        page = region["manual"], region["page"]
        regions_by_page.setdefault(page, []).append([region["label"], region["image"], *box])
    details: Row = {
        "text": answer["text"],
        "error": answer["error"],
        "stale": answer["stale"],
        "rewrite": answer["text_source"] == "rewrite",
        "review": answer["review"] != "unreviewed" and answer["review"],
        "edited": answer["text_source"] == "editor",
        "partial": answer.get("partial"),
        "reason": answer.get("reason"),
        "candidate": answer.get("candidate"),
        "product": answer["product"],
        "extra": {name: mask_contacts(value, public) for name, value in answer["extra"].items()},
        "cited": [[*page, page_images.get(page), regions] for page, regions in regions_by_page.items()],
        "best": [] if regions_by_page else [[hit["manual"], hit["page"]] for hit in answer["pages"]],
    }
    return {
        "id": answer["id"],
        "question": mask_message(answer["question"], public),
        "status": answer["status"],
        "confidence": round(answer["confidence"], 4),
    } | {name: value for name, value in details.items() if value}

"""A FAQ's entries as rows of a gold file and of a spreadsheet."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

from manualqa.schemas.faq import Entry
from manualqa.schemas.fingerprints import fingerprint

SPREADSHEET_COLUMNS = (
    *("id", "manual", "question", "answer", "pages", "images", "kind", "usefulness"),
    *("evidence", "decision"),
)


class Item(NamedTuple):
    manual: str
    entry: Entry
    published: bool
    product_id: str

    @property
    def id(self) -> str:
        """The same from run to run and from revision to revision, so that a new answer is a change."""
        return f"{self.product_id}-{fingerprint(self.entry['question'])[:10]}"


def items_of(manual: str, entries: list[Entry], limit: int | None, product_id: str = "") -> list[Item]:
    """`entries` are best first. At most `limit` are published, and none that failed the round trip."""
    passed = [place for place, entry in enumerate(entries) if entry["round_trip"] is not False]
    published = set(passed[:limit])
    return [
        Item(manual, entry, place in published, product_id or manual) for place, entry in enumerate(entries)
    ]


def agreed_entries(manual: str, by_revision: Mapping[str, list[Entry]]) -> list[Entry]:
    """Revisions share their ids. A question that several have is kept once, and only if they agree on it."""
    texts: dict[str, set[str | None]] = defaultdict(set)
    owners: dict[str, str] = {}
    for name, entries in sorted(by_revision.items()):
        for entry in entries:
            texts[entry["question"]].add(entry["finding"]["text"])
            owners.setdefault(entry["question"], name)
    return [
        e for e in by_revision[manual] if owners[e["question"]] == manual and len(texts[e["question"]]) == 1
    ]


def gold_row(item: Item) -> dict[str, Any]:
    entry, regions = item.entry, item.entry["finding"]["regions"]
    return {
        "id": item.id,
        "manual": item.manual,
        "kind": entry["kind"],
        "question": entry["question"],
        "answer": entry["finding"]["text"],
        "pages": sorted({region["page"] for region in regions}),
        "regions": [{"page": r["page"], "label": r["label"], "bbox": r["bbox"]} for r in regions],
        "rule": entry["rule"],
        "usefulness": entry["usefulness"],
        "round_trip": entry["round_trip"],
        "published": item.published,
    }


def spreadsheet_row(gold: dict[str, Any], images: list[str], evidence: str | None) -> list[object]:
    """The `decision` is left for an editor, who hands the table to `review --import`."""
    pages = " ".join(map(str, gold["pages"]))
    row = gold | {"pages": pages, "images": " ".join(images), "evidence": evidence, "decision": None}
    return [row[column] for column in SPREADSHEET_COLUMNS]

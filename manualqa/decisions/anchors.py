"""Answers that no row of a run vouches for: quoting an editor's regions, and finding them in a revision."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import lru_cache, partial
from typing import Any

from manualqa.answering.quotation import text_of
from manualqa.infra.folder import Folder
from manualqa.layout.geometry import union
from manualqa.printing.cutouts import Crop, Kind, pixel_hash
from manualqa.printing.framing import crop_of
from manualqa.printing.manual import Manual
from manualqa.results.pictures import Pictures
from manualqa.results.review_notes import snapshot_name
from manualqa.retrieval.results import region_hit
from manualqa.schemas.answers import OMISSION, Finding, QuotedLine
from manualqa.schemas.decisions import Anchor, Content, Decision
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.regions import Role
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.store import Store

MANUALS_KEPT = 4

Hits = list[dict[str, Any]]


class Anchors:
    """A whole section counts, so that a new warning near the quoted steps outdates them too."""

    def __init__(self, snapshot: Snapshot, pictures: Pictures) -> None:
        self._snapshot, self._pictures = snapshot, pictures
        self._sections = lru_cache(MANUALS_KEPT)(self._read_sections)
        self._by_product: dict[str, list[str]] = {}
        for name in snapshot.answering:
            self._by_product.setdefault(snapshot.catalog[name].product_id, []).append(name)

    def quote(self, name: str, numbers: Sequence[int]) -> Content:
        """The regions in reading order. Their pictures are drawn."""
        regions = self._pictures.manual(name).regions if name in self._snapshot.segments else {}
        if not set(numbers) <= regions.keys():
            raise ManualQAError(f"{name} has no such regions")
        chosen = sorted(set(numbers))
        worded = [number for number in chosen if regions[number].role is not Role.FIGURE]
        if not worded:
            raise ManualQAError("choose some text too, and not only figures")
        lines: list[QuotedLine] = []
        for previous, number in zip([worded[0], *worded], worded, strict=False):
            if any(regions[n].role not in (Role.FIGURE, Role.ROW) for n in range(previous + 1, number)):
                lines.append({"manual": name, "region": None, "text": OMISSION})
            lines.append({"manual": name, "region": number, "text": regions[number].text})
        finding: Finding = {
            "status": "answered",
            "text": text_of(lines),
            "text_source": "quotation",
            "confidence": 1.0,
            "pages": [],
            "regions": [region_hit(name, regions[number], 1.0) for number in chosen],
            "quoted": lines,
            "reason": None,
            "candidate": None,
            "partial": False,
        }
        printed = self._pictures.print(finding)
        return Content(printed["text"], "quotation", printed["markdown"], list(map(dict, printed["regions"])))

    def make(self, name: str, hits: Sequence[Any]) -> Anchor:
        if any(hit["manual"] != name for hit in hits):
            raise ManualQAError("its answer quotes several manuals; choose regions of one")
        manual, sections = self._pictures.manual(name), self._sections(name)
        shown = [manual.shown_by(hit) for hit in hits]
        used = sorted({manual.regions[number].section for numbers in shown for number in numbers})
        members = [sections[section][1] for section in used]
        place_of = {n: (at, place) for at, own in enumerate(members) for place, n in enumerate(own)}
        return Anchor(
            snapshot_name(self._snapshot),
            self._snapshot.segments[name].pdf,
            [sections[section][0] for section in used],
            self._pictures_hash(name, members),
            [[place_of[number] for number in numbers] for numbers in shown],
        )

    def locate(self, decision: Decision) -> Hits | None:
        """The decision's regions where they are now; None if their sections have changed or are gone."""
        anchor, hits = decision.anchor, decision.quoted.regions
        if anchor is None:
            return None
        found = [self._located_in(name, anchor, hits) for name in self.current_manuals(decision)]
        # While two revisions both answer, it must be in each.
        return found[0] if found and all(found) else None

    def current_manuals(self, decision: Decision) -> list[str]:
        """Those that answer for its product now. A store that was built anew may know it by another id."""
        named = [decision.manual] if decision.manual in self._snapshot.answering else []
        return self._by_product.get(decision.product_id, named)

    def _located_in(self, name: str, anchor: Anchor, hits: Hits) -> Hits | None:
        if self._snapshot.segments[name].pdf == anchor.pdf:
            return [hit | {"manual": name} for hit in hits]
        by_hash = dict(self._sections(name).values())
        members = [by_hash.get(section, []) for section in anchor.sections]
        if not all(members) or self._pictures_hash(name, members) != anchor.pictures:
            return None
        manual = self._pictures.manual(name)
        return [
            hit | {"manual": name} | _position(manual, [members[at][place] for at, place in places])
            for hit, places in zip(hits, anchor.places, strict=True)
        ]

    def _read_sections(self, name: str) -> dict[int, tuple[str, list[int]]]:
        """Each section's hash and regions."""
        manual = self._pictures.manual(name)
        members: dict[int, list[int]] = defaultdict(list)
        for number, region in manual.regions.items():
            members[region.section].append(number)

        def wording(number: int) -> list[str]:
            region = manual.regions[number]
            is_heading = region.role is Role.HEADING
            return (manual.without_section_number(region.text, region) if is_heading else region.text).split()

        return {section: (fingerprint(list(map(wording, own))), own) for section, own in members.items()}

    def _pictures_hash(self, name: str, members: Sequence[Sequence[int]]) -> str:
        manual, crops = self._pictures.manual(name), []
        for number in (number for own in members for number in own):
            region = manual.regions[number]
            if region.role is Role.FIGURE:
                crops.append(crop_of(manual, [number]))
            icons = (*region.icons, *(icon for cell in region.cells for icon in cell.icons))
            crops += [Crop(Kind.ICON, (icon,)) for icon in icons]
        return fingerprint([pixel_hash(crop, partial(self._pictures.renderer, name)) for crop in crops])


def located(decisions: Iterable[Decision], store: Store, snapshot: Snapshot, out: Folder) -> dict[str, Hits]:
    """By the name of each anchor that still holds: its regions, where they are now."""
    found = {}
    with closing(Pictures(store, snapshot, lambda _: out)) as pictures:
        anchors = Anchors(snapshot, pictures)
        for decision in sorted(decisions, key=lambda decision: decision.manual):
            if decision.anchor and (regions := anchors.locate(decision)) is not None:
                found[decision.anchor.name] = regions
    return found


def _position(manual: Manual, numbers: Sequence[int]) -> dict[str, Any]:
    """A box that a page break now cuts keeps its first part."""
    regions = [manual.regions[number] for number in numbers]
    box = union([region.bbox for region in regions if region.page == regions[0].page])
    return {"page": regions[0].page, "bbox": [round(edge, 1) for edge in box]}

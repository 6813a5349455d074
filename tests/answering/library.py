from pathlib import Path

from manualqa.answering.reader import Reader
from manualqa.models.model import load_model
from manualqa.models.presets import PRESETS
from manualqa.retrieval.query import Request
from manualqa.retrieval.ranker import Ranker
from manualqa.retrieval.routing.products import cover_text
from manualqa.schemas.regions import Label, Region, Role
from manualqa.schemas.settings import AnswerSettings, RuntimeOptions
from manualqa.schemas.snapshots import Manual, Segment, Snapshot
from manualqa.store.segments import write_regions
from manualqa.store.store import Store
from manualqa.workers.encoder import Encoder

_LABELS = {Role.HEADING: Label.TITLE, Role.ROW: Label.TABLE, Role.FIGURE: Label.GRAPHIC}
_CHORES = {
    "Unpacking": "Remove the packaging and keep it away from children.",
    "Warranty": "The warranty lasts two years from the date of purchase.",
    "Disposal": "Take the old appliance to a recycling centre.",
    "Transport": "Carry the appliance upright with two people.",
    "Storage": "Store the appliance in a dry room that is free of frost.",
    "Service": "Only an authorised technician may open the housing.",
    "Noise": "A faint hum is normal while the motor runs.",
}


class Draft:
    """Regions stacked down the page. Each `add` is one unit."""

    def __init__(self, title: str = "Appliance") -> None:
        self.regions: list[Region] = []
        self.page, self._section, self._heading = 0, 0, ""
        self.section(title)
        for heading, text in _CHORES.items():
            self.section(heading).add(Role.PARAGRAPH, text)

    def section(self, heading: str) -> "Draft":
        self._section, self._heading = self._section + 1, heading
        return self.turn_page().add(Role.HEADING, heading)

    def turn_page(self) -> "Draft":
        self.page += 1
        return self

    def add(self, role: Role, *texts: str, joined=False, figures=(), language="") -> "Draft":
        unit = self.regions[-1].unit if joined else len(self.regions)
        for text in texts:
            top = 30 * sum(region.page == self.page for region in self.regions)
            where = self.page, _LABELS.get(role, Label.TEXT), role, (50, top, 400, top + 25)
            self.regions.append(
                Region(*where, text, (self._heading,), self._section, unit, figures, language)
            )
        return self


class Library:
    def __init__(self, folder: Path) -> None:
        self.store, self.config, self._manuals = Store(folder), PRESETS["mini"], {}

    def add(self, draft: Draft, name: str = "manual") -> "Library":
        write_regions(self.store, f"regions/{name}", draft.regions)
        encoder = Encoder(self.store.url, self.config, RuntimeOptions())
        encoder.encode(f"regions/{name}", range(1, draft.page + 1), f"vectors/{name}", ())
        cover = cover_text("", draft.regions)
        segment = Segment(name, "", draft.page, 0, 0, 0, cover, f"regions/{name}", (f"vectors/{name}",))
        self._manuals[name] = Manual(name, "", segment)
        return self

    def ranker(self) -> Ranker:
        snapshot = Snapshot(1, "", self.config, "", self._manuals)
        return Ranker(self.store, snapshot, load_model(self.config, RuntimeOptions()))

    def ask(self, question: str, scope=("manual",), **settings):
        return Reader(self.ranker(), AnswerSettings(**settings)).answer([Request(question, scope)])[0]

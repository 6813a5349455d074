from manualqa.answering.findings import retrieve
from manualqa.answering.llm.stages import read_and_write
from manualqa.answering.profile import load_profile
from manualqa.answering.settings import AnswerSettings, ReaderSettings
from manualqa.models.llm.checked import CheckedModel
from manualqa.models.llm.options import LanguageModels
from manualqa.models.presets import PRESETS
from manualqa.models.ura.model import load_model
from manualqa.retrieval.corpus import MemoryCorpus
from manualqa.retrieval.encoding import encode_regions
from manualqa.retrieval.query import Request
from manualqa.schemas.regions import Label, Region, Role
from manualqa.schemas.settings import RuntimeOptions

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
    def __init__(self) -> None:
        self.corpus, self.config = MemoryCorpus(), PRESETS["mini"]

    def add(self, draft: Draft, name: str = "manual") -> "Library":
        regions, encoder = dict(enumerate(draft.regions)), load_model(self.config, RuntimeOptions())
        self.corpus.add(name, regions, encode_regions(regions, self.config, encoder))
        return self

    def profile(self):
        return load_profile(self.corpus, self.config, RuntimeOptions())

    def ask(self, question: str, scope=("manual",), min_confidence=None, reader=None, writer=None, **reading):
        profile, requests = self.profile(), [Request(question, scope)]
        models = {role: CheckedModel(m) for role, m in (("reader", reader), ("writer", writer)) if m}
        settings = AnswerSettings(min_confidence, LanguageModels(reader="any"), ReaderSettings(**reading))
        return read_and_write(profile, requests, retrieve(profile, requests), settings, models, None)[0]

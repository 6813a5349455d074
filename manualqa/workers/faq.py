"""Tasks that write one manual's FAQ: propose questions, shortlist them, check them, and record them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from manualqa.models.llm.prompts import Role
from manualqa.models.llm.recorded import RecordedModel
from manualqa.question_writing.by_reader import questions_by_reader
from manualqa.question_writing.filters.round_trip import entries_of
from manualqa.question_writing.rephrasing import with_rephrasings
from manualqa.results.journal import write_part
from manualqa.retrieval.query import pooled_vectors
from manualqa.schemas.faq import Draft, Entry, FaqSettings
from manualqa.store.segments import read_regions
from manualqa.workers.answering import Journaled
from manualqa.workers.caches import ProfileAddress, folder_at
from manualqa.workers.engine.tasks import ModelTask, Remote, Task
from manualqa.workers.replies import models_in_worker


@dataclass(frozen=True)
class FaqManual:
    """What the tasks for one manual share."""

    profile: ProfileAddress
    settings: FaqSettings
    name: str
    regions_file: str
    pages: int


@dataclass(frozen=True)
class ProposeQuestions(Task[list[Draft]]):
    stage = "propose"
    manual: FaqManual

    def run(self) -> list[Draft]:
        from manualqa.question_writing.proposal import propose

        regions = read_regions(self.manual.profile.snapshot.store, self.manual.regions_file)
        return propose(regions, self.manual.settings)


@dataclass(frozen=True)
class ProposeByReader(ModelTask[list[Draft]]):
    stage = "propose"
    manual: FaqManual
    recorded: Mapping[Role, RecordedModel]

    def run(self) -> list[Draft]:
        indexes = self.manual.profile.load().retriever.indexes
        return questions_by_reader(self.recorded["reader"], indexes[self.manual.name])


@dataclass(frozen=True)
class ShortlistQuestions(ModelTask[list[Draft]]):
    stage = "shortlist"
    manual: FaqManual
    proposed: Remote[list[Draft]]

    def run(self) -> list[Draft]:
        from manualqa.question_writing.filters.shortlist import shortlist

        manual, retriever = self.manual, self.manual.profile.load().retriever
        embed = partial(pooled_vectors, retriever.encoder)
        retriever.indexes.trim()
        regions = retriever.indexes[manual.name].regions
        return shortlist(self.proposed.get(), regions, manual.pages, manual.settings, embed)


@dataclass(frozen=True)
class CheckQuestions(ModelTask[list[Entry]]):
    stage = "check"
    manual: FaqManual
    shortlisted: Remote[list[Draft]]
    # This task's share of them.
    share: slice
    recorded: Mapping[Role, RecordedModel] = field(default_factory=dict)

    def run(self) -> list[Entry]:
        manual, drafts = self.manual, self.shortlisted.get()[self.share]

        def entries(of: Sequence[Draft]) -> list[Entry]:
            return (
                entries_of(of, manual.name, manual.profile.load(), manual.settings.runs("check"))
                if of
                else []
            )

        if not manual.settings.writer:
            return entries(drafts)
        models = models_in_worker({"writer": manual.settings.writer}, self.recorded, manual.profile.runtime)
        return with_rephrasings(drafts, models["writer"], entries)


@dataclass(frozen=True)
class RecordEntries(ModelTask[Journaled]):
    stage = "record"
    manual: FaqManual
    out_url: str
    key: str
    checked: Sequence[Remote[list[Entry]]]
    # Why a language model left out a part of the manual.
    shortfall: str | None = None

    def run(self) -> Journaled:
        entries = [entry for share in self.checked for entry in share.get()]
        entries.sort(
            key=lambda entry: (entry["round_trip"] is False, -entry["usefulness"], entry["question"])
        )
        # A question's wording is its id, so it must occur once.
        unique: dict[str, Entry] = {}
        for entry in entries:
            unique.setdefault(entry["question"], entry)
        record = {"entries": list(unique.values()), "shortfall": self.shortfall}
        part = write_part(folder_at(self.out_url), {self.key: record})
        return Journaled(part, self.manual.profile.load().runtime)

"""Tasks that answer or search a batch of questions. Each request comes under its key in the journal."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from manualqa.answering.findings import retrieve
from manualqa.answering.llm.stages import read_and_write
from manualqa.answering.profile import Profile
from manualqa.answering.retrieved import Retrieved
from manualqa.answering.settings import AnswerSettings
from manualqa.layout.limits import MAX_PAGE_SECONDS
from manualqa.models.llm.prompts import Role
from manualqa.models.llm.recorded import RecordedModel
from manualqa.results.journal import write_part
from manualqa.retrieval.query import Request
from manualqa.retrieval.results import best_pages, ranked_regions
from manualqa.schemas.answers import Finding
from manualqa.schemas.regions import Region
from manualqa.schemas.settings import RuntimeOptions
from manualqa.workers.caches import ProfileAddress, SnapshotAddress, folder_at
from manualqa.workers.engine.tasks import ModelTask, Remote, Task
from manualqa.workers.engine.watchdog import confined
from manualqa.workers.replies import models_in_worker


class Journaled(NamedTuple):
    """A new part of the journal, and how the model ran, if it did."""

    part: str
    runtime: RuntimeOptions | None


class Findings(NamedTuple):
    by_key: Mapping[str, Finding]
    retrieved: Mapping[str, Retrieved]
    runtime: RuntimeOptions | None

    def renamed(self, new_key: Callable[[str], str]) -> "Findings":
        by_key = {new_key(key): finding for key, finding in self.by_key.items()}
        return Findings(by_key, {new_key(key): one for key, one in self.retrieved.items()}, self.runtime)


@dataclass(frozen=True)
class RetrieveQuestions(ModelTask[dict[str, Retrieved]]):
    stage = "answer"
    profile: ProfileAddress
    requests: Mapping[str, Request]
    # What an earlier task, or a run with other settings, retrieved.
    retrieved: Mapping[str, Retrieved]

    def run(self) -> dict[str, Retrieved]:
        return _retrieve_missing(self.profile.load(), self.requests, self.retrieved)


@dataclass(frozen=True)
class RouteQuestions(ModelTask[Journaled]):
    stage = "route"
    profile: ProfileAddress
    out_url: str
    requests: Mapping[str, Request]

    def run(self) -> Journaled:
        profile = self.profile.load()
        routes = profile.retriever.route(list(self.requests.values()))
        records = {key: {"route": route} for key, route in zip(self.requests, routes, strict=True)}
        return Journaled(write_part(folder_at(self.out_url), records), profile.runtime)


@dataclass(frozen=True)
class AnswerQuestions(ModelTask[Findings]):
    stage = "answer"
    profile: ProfileAddress
    settings: AnswerSettings
    requests: Mapping[str, Request]
    retrieved: Mapping[str, Retrieved]
    recorded: Mapping[Role, RecordedModel] = field(default_factory=dict)

    def run(self) -> Findings:
        profile = self.profile.load()
        retrieved = _retrieve_missing(profile, self.requests, self.retrieved)
        findings = read_and_write(
            profile,
            list(self.requests.values()),
            [retrieved[key] for key in self.requests],
            self.settings,
            models_in_worker(self.settings.models.names, self.recorded, self.profile.runtime),
            self._draw,
        )
        return Findings(dict(zip(self.requests, findings, strict=True)), retrieved, profile.runtime)

    def _draw(self, manual: str, region: Region) -> bytes:
        from manualqa.store.pdfs import draw_region

        with confined(MAX_PAGE_SECONDS):
            return draw_region(self.profile.snapshot.store, self.profile.snapshot.load(), manual, region)


@dataclass(frozen=True)
class DrawFindings(Task[Journaled]):
    """Draw the crops and write the Markdown, then record the batch as finished."""

    stage = "draw"
    snapshot: SnapshotAddress
    out_url: str
    findings: Remote[Findings]

    def run(self) -> Journaled:
        from manualqa.results.pictures import Pictures, first_place

        findings, retrieved, runtime = self.findings.get()
        out = folder_at(self.out_url)
        records: dict[str, Any] = {}
        with (
            confined(MAX_PAGE_SECONDS + sum(len(finding["regions"]) for finding in findings.values())),
            closing(Pictures(self.snapshot.store, self.snapshot.load(), lambda _: out)) as pictures,
        ):
            for key in sorted(findings, key=lambda key: first_place(findings[key])):
                printed = pictures.print(findings[key])
                pages = dict.fromkeys((region["manual"], region["page"]) for region in printed["regions"])
                page_images = [(*page, *pictures.page_image(*page)) for page in pages]
                records[key] = {**printed, "page_images": page_images, "retrieved": retrieved.get(key)}
        return Journaled(write_part(out, records), runtime)


@dataclass(frozen=True)
class SearchQuestions(ModelTask[Journaled]):
    stage = "search"
    profile: ProfileAddress
    out_url: str
    requests: Mapping[str, Request]
    with_regions: bool

    def run(self) -> Journaled:
        profile = self.profile.load()
        retriever = profile.retriever
        results = {
            key: {
                "pages": best_pages(rankings),
                "regions": ranked_regions(rankings, retriever.indexes) if self.with_regions else [],
            }
            for key, rankings in zip(self.requests, retriever.rank(list(self.requests.values())), strict=True)
        }
        return Journaled(write_part(folder_at(self.out_url), results), profile.runtime)


def _retrieve_missing(
    profile: Profile, requests: Mapping[str, Request], known: Mapping[str, Retrieved]
) -> dict[str, Retrieved]:
    new = {key: request for key, request in requests.items() if key not in known}
    return {**known, **dict(zip(new, retrieve(profile, list(new.values())), strict=True))}

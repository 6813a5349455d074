"""A FAQ's entries. They are journaled by manual, apart from their crops, so that a new limit is cheap."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import lru_cache, partial
from itertools import groupby

from manualqa.answering.version import answering_fingerprint
from manualqa.catalog.lookup import Catalog
from manualqa.question_writing.exports import Item, agreed_entries, items_of
from manualqa.question_writing.version import faq_fingerprint
from manualqa.runs.incremental import IncrementalRun
from manualqa.runs.model_calls import ModelCalls
from manualqa.schemas.faq import Draft, Entry, FaqSettings
from manualqa.schemas.fingerprints import fingerprint
from manualqa.workers.answering import DrawFindings, Findings, Journaled
from manualqa.workers.engine.tasks import AtHand, Job, Remote, gather_remote, result_of
from manualqa.workers.faq import (
    CheckQuestions,
    FaqManual,
    ProposeByReader,
    ProposeQuestions,
    RecordEntries,
    ShortlistQuestions,
)

PAGES_PER_CHECK = 16
ANSWERS_PER_DRAWING = 100


class FaqEntries:
    def __init__(
        self, run: IncrementalRun, settings: FaqSettings, per_manual: int | None, calls: ModelCalls
    ) -> None:
        self._calls = calls
        self._run, self._settings, self._per_manual = run, settings, per_manual
        snapshot = run.source.snapshot
        self._segments, self._catalog = snapshot.segments, Catalog(snapshot.catalog, snapshot.cover)
        code = faq_fingerprint(bool(settings.reader)), answering_fingerprint()
        self._maker = fingerprint(
            run.source.model.to_json(), asdict(settings), asdict(run.executor.requested), code
        )
        self.fingerprint = fingerprint(self._maker, per_manual)
        self.items = lru_cache(1)(self._items)
        self.manual_key = lru_cache(None)(self._manual_key)

    def with_revisions(self, manuals: Sequence[str]) -> list[str]:
        """Revisions are written together, because their entries are compared."""
        revisions = {other for name in manuals for other in self._catalog.revisions(name)}
        return sorted(revisions & self._segments.keys())

    def answer_key(self, item: Item) -> str:
        return fingerprint(self.manual_key(item.manual), item.id)

    def published(self, manuals: Sequence[str]) -> Iterator[Item]:
        return (item for name in manuals for item in self.items(name) if item.published)

    def journal_keys(self, manuals: Sequence[str]) -> Iterator[str]:
        """All that is worth keeping for these manuals."""
        finished = [name for name in manuals if self.manual_key(name) in self._run.finished]
        yield from map(self.manual_key, finished)
        yield from map(self.answer_key, self.published(finished))
        yield from self._calls.journal_keys(set(map(self._contents_key, manuals)))

    def shortfall(self, name: str) -> str | None:
        """Why a part of a finished manual is left out. The next run tries that part again."""
        key = self.manual_key(name)
        is_at_risk = self._calls.roles and key in self._run.finished
        return self._run.journal[key].get("shortfall") if is_at_risk else None

    def write(self, manuals: Sequence[str]) -> None:
        # The shortest finished manual serves as the canary.
        names = {
            self.manual_key(name): name for name in sorted(manuals, key=lambda n: self._segments[n].pages)
        }
        self._run.finished -= {key for key, name in names.items() if self.shortfall(name)}
        # Longest first, so that none is left to finish alone.
        self._run.compute(
            "manuals",
            names,
            lambda keys: [[key] for key in reversed(keys)],
            lambda keys: self._write(names[keys[0]]),
        )

    def draw(self, manuals: Sequence[str]) -> None:
        # By page, so that each is interpreted once.
        places = {
            self.answer_key(i): (i.manual, i.entry["finding"]["regions"][0]["page"])
            for i in self.published(manuals)
        }

        def in_batches(keys: list[str]) -> list[list[str]]:
            batches = []
            for _, group in groupby(sorted(keys, key=places.__getitem__), key=lambda key: places[key][0]):
                own = list(group)
                batches += [own[i : i + ANSWERS_PER_DRAWING] for i in range(0, len(own), ANSWERS_PER_DRAWING)]
            return batches

        def job(keys: list[str]) -> Job[Journaled]:
            findings = {
                self.answer_key(item): item.entry["finding"] for item in self.items(places[keys[0]][0])
            }
            batch = AtHand(Findings({key: findings[key] for key in keys}, {}, None))
            return result_of(DrawFindings(self._run.snapshot_address, self._run.output.url, batch))

        self._run.compute("answers", places, in_batches, job)

    def _manual_key(self, name: str) -> str:
        return fingerprint(self._maker, name, self._segments[name].pdf, self._segments[name].recipe)

    def _contents_key(self, name: str) -> str:
        return fingerprint(self._segments[name].pdf, self._segments[name].recipe)

    def _items(self, name: str) -> list[Item]:
        keys = {other: self.manual_key(other) for other in self.with_revisions([name])}
        finished = {
            n: self._run.journal[key]["entries"] for n, key in keys.items() if key in self._run.finished
        }
        product_id = self._catalog.entries[name].product_id
        return items_of(name, agreed_entries(name, finished), self._per_manual, product_id)

    def _write(self, name: str) -> Job[Journaled]:
        segment, owner = self._segments[name], self._contents_key(name)
        manual = FaqManual(
            self._run.start_workers(), self._settings, name, segment.regions_file, segment.pages
        )
        proposed = yield from self._propose(manual, owner)
        [shortlisted] = yield from gather_remote([ShortlistQuestions(manual, proposed)])
        checked = yield from self._check(manual, shortlisted, owner)
        url, key, shortfall = self._run.output.url, self.manual_key(name), self._calls.errors.get(owner)
        return (yield from result_of(RecordEntries(manual, url, key, checked, shortfall)))

    def _propose(self, manual: FaqManual, owner: str) -> Job[Remote[list[Draft]]]:
        if self._settings.reader:
            return AtHand(
                (yield from self._calls.complete(partial(ProposeByReader, manual), lambda _: owner))
            )
        [proposed] = yield from gather_remote([ProposeQuestions(manual)])
        return proposed

    def _check(
        self, manual: FaqManual, drafts: Remote[list[Draft]], owner: str
    ) -> Job[Sequence[Remote[list[Entry]]]]:
        if "writer" in self._calls.roles:
            task = partial(CheckQuestions, manual, drafts, slice(None))
            return [AtHand((yield from self._calls.complete(task, lambda _: owner)))]
        shares = math.ceil(manual.pages / PAGES_PER_CHECK)
        tasks = (CheckQuestions(manual, drafts, slice(first, None, shares)) for first in range(shares))
        return (yield from gather_remote(tasks))

"""A language model as the reader. It only chooses among numbered regions, so it can add no word."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

from manualqa.answering.findings import read, retrieve
from manualqa.answering.llm.choice import Choice, choice_prompt, read_choice
from manualqa.answering.llm.excerpt import DrawFigure, NumberedExcerpt, numbered_excerpt
from manualqa.answering.llm.safeguards import with_choice
from manualqa.answering.profile import Profile
from manualqa.answering.reader import QuotingReader
from manualqa.answering.retrieved import Retrieved
from manualqa.answering.settings import ReaderSettings
from manualqa.models.llm.prompts import LanguageModel, Prompt
from manualqa.retrieval.query import Request
from manualqa.schemas.answers import Finding

# The default of --min-confidence for this reader's answers.
THRESHOLD = 0.5


@dataclass(frozen=True)
class LanguageModelReader:
    """Questions are known by their place in the batch."""

    model: LanguageModel
    profile: Profile
    settings: ReaderSettings
    draw: DrawFigure

    def revise(
        self,
        requests: Sequence[Request],
        retrieved: Sequence[Retrieved],
        findings: Sequence[Finding],
        threshold: float | None,
    ) -> list[Finding]:
        """The default reader's findings, with this one's in their place where it is asked and replies."""
        excerpts = _first_excerpts(self.profile, requests, retrieved, self.settings)
        choices = self._choose(requests, excerpts)
        further = self._search_again(requests, excerpts, choices)
        choices |= self._choose(requests, further)

        revised, indexes = list(findings), self.profile.retriever.indexes
        quoting = replace(self.profile, reader=QuotingReader(indexes))
        bar = THRESHOLD if threshold is None else threshold
        for place, choice in choices.items():
            if choice is None:
                revised[place] = {**findings[place], "reader": "fallback"}
                continue
            chosen = with_choice(retrieved[place], choice, indexes[excerpts[place].manual])
            [finding] = read(quoting, [chosen], bar)
            is_partial = choice.is_partial and finding["status"] == "answered"
            revised[place] = {**finding, "partial": is_partial, "reader": "language_model"}
        return revised

    def _choose(
        self, requests: Sequence[Request], excerpts: Mapping[int, NumberedExcerpt]
    ) -> dict[int, Choice | None]:
        """None where there is no usable reply."""
        prompts = {place: self._prompt(requests[place], excerpt) for place, excerpt in excerpts.items()}
        return {
            place: None if reply.error else read_choice(reply.text, excerpts[place])
            for place, reply in self.model.reply(prompts)
        }

    def _prompt(self, request: Request, excerpt: NumberedExcerpt) -> Prompt:
        regions = self.profile.retriever.indexes[excerpt.manual].regions
        figures = sorted(excerpt.figures[: self.settings.figures or 0])
        images = {number: self.draw(excerpt.manual, regions[number]) for number in figures}
        return choice_prompt(request.question, excerpt, images)

    def _search_again(
        self,
        requests: Sequence[Request],
        excerpts: Mapping[int, NumberedExcerpt],
        choices: Mapping[int, Choice | None],
    ) -> dict[int, NumberedExcerpt]:
        """What the model's own words find in the same manual, less what it has seen."""
        searches = {
            place: Request(choice.search, (excerpts[place].manual,), requests[place].pages)
            for place, choice in sorted(choices.items())
            if choice and choice.search and not choice.lines
        }
        found = retrieve(self.profile, list(searches.values())) if searches else []
        return {
            place: excerpt
            for place, one in zip(searches, found, strict=True)
            if (
                excerpt := _excerpt(
                    self.profile, searches[place], one, self.settings, excerpts[place].regions
                )
            )
        }


def first_prompts(
    profile: Profile, requests: Sequence[Request], retrieved: Sequence[Retrieved], settings: ReaderSettings
) -> dict[int, Prompt]:
    """Without pictures, for the questions that would be sent."""
    excerpts = _first_excerpts(profile, requests, retrieved, settings)
    return {place: choice_prompt(requests[place].question, one, {}) for place, one in excerpts.items()}


def _first_excerpts(
    profile: Profile, requests: Sequence[Request], retrieved: Sequence[Retrieved], settings: ReaderSettings
) -> dict[int, NumberedExcerpt]:
    return {
        place: excerpt
        for place, (request, one) in enumerate(zip(requests, retrieved, strict=True))
        if settings.below is None or any(part.confidence < settings.below for part in one.parts)
        if (excerpt := _excerpt(profile, request, one, settings))
    }


def _excerpt(
    profile: Profile,
    request: Request,
    retrieved: Retrieved,
    settings: ReaderSettings,
    seen: Collection[int] = (),
) -> NumberedExcerpt | None:
    """From one manual only, so that an answer never mixes two products."""
    likeliest = max(retrieved.parts, key=lambda part: (part.best is not None, part.confidence))
    if likeliest.best is None:
        return None
    manual = likeliest.best.manual
    regions = profile.retriever.indexes[manual].regions
    # The parts of the question take turns.
    in_turns = filter(None, chain(*zip_longest(*(part.shortlist for part in retrieved.parts))))
    runs = [
        [number for number in run.regions if not request.pages or regions[number].page in request.pages]
        for run in in_turns
        if run.manual == manual
    ]
    unseen = [run for run in runs if any(number not in seen for number in run)]
    return numbered_excerpt(manual, unseen, regions, settings.words) if unseen else None

"""A manual's English sections, as the rules see them."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile

from manualqa.layout.sentences import ends_sentence, ends_with_colon, runs_on
from manualqa.question_writing.english.lexicon import ATTRIBUTES, FEATURES, PARTS, is_among
from manualqa.question_writing.english.parser import verb_of_gerund
from manualqa.question_writing.english.phrasing import Phrasing, bare, first_person
from manualqa.question_writing.english.tasks import task_of
from manualqa.schemas.faq import Draft, Kind
from manualqa.schemas.regions import Region, Role
from manualqa.text.words import FUNCTION_WORDS, words

# Of an English manual's words, about a third are function words; of another language's, a few in a hundred.
MIN_FUNCTION_WORD_SHARE = 0.12
MIN_SAMPLE_WORDS = 30

_TROUBLE = re.compile(r"troublesh|problem|\bfaults?\b|\berrors?\b|symptom|\bissues?\b|faq", re.IGNORECASE)


@dataclass(frozen=True)
class Section:
    regions: dict[int, Region]
    phrasing: Phrasing

    @property
    def headings(self) -> tuple[str, ...]:
        return next(iter(self.regions.values())).headings

    @property
    def is_troubleshooting(self) -> bool:
        return any(map(_TROUBLE.search, self.headings))

    @cached_property
    def topic(self) -> str | None:
        """What its own heading names, if that is a thing."""
        heading = bare(self.headings[-1]) if self.headings else ""
        heading = re.sub(r"(?i)^using ", "", heading)
        names_thing = is_among(heading, PARTS | FEATURES | ATTRIBUTES) and not task_of(heading, self.phrasing)
        is_activity = verb_of_gerund(heading.partition(" ")[0]) and not names_thing
        return None if is_activity else self.phrasing.topic(heading)

    @cached_property
    def topics(self) -> tuple[str, ...]:
        """What each heading on its path names, be it a thing or an activity; nearest first."""
        return tuple(filter(None, map(self.phrasing.topic, reversed(self.headings))))

    def numbers(self, *roles: Role) -> list[int]:
        return [number for number, region in self.regions.items() if region.role in roles]

    def units(self, role: Role) -> list[list[int]]:
        """Each procedure, list or table that has a region of this role, whole."""
        units: dict[int, list[int]] = {self.regions[number].unit: [] for number in self.numbers(role)}
        for number, region in self.regions.items():
            units.get(region.unit, []).append(number)
        return list(units.values())

    def paragraphs(self, roles: Collection[Role]) -> Iterator[tuple[tuple[int, ...], str]]:
        """Each with the parts that a column or page break cut off."""
        runs: list[list[int]] = []
        for number, region in self.regions.items():
            if region.role in (Role.FIGURE, Role.HEADING) or not region.text:
                continue
            last = self.regions[runs[-1][-1]] if runs else None
            continues = last and last.unit == region.unit and region.role == Role.PARAGRAPH
            if last and continues and (runs_on(last.text, region.text) or not _is_closed(last.text)):
                runs[-1].append(number)
            else:
                runs.append([number])
        for run in runs:
            if self.regions[run[0]].role in roles:
                yield tuple(run), " ".join(self.regions[number].text for number in run)

    def with_sequel(self, numbers: tuple[int, ...]) -> tuple[int, ...]:
        """With the list or steps that its closing colon, or a "follow these steps", announces."""
        text = self.regions[numbers[-1]].text
        later = [n for n, r in self.regions.items() if n > numbers[-1] and r.role != Role.FIGURE]
        if not later or not (ends_with_colon(text) or re.search(r"\b(?:follow\w*|below)\b[^.]*\.$", text)):
            return numbers
        return (*numbers, *(n for n in later if self.regions[n].unit == self.regions[later[0]].unit))

    def draft(self, question: str, rule: str, kind: Kind, sources: Sequence[int], usefulness: float) -> Draft:
        worded = " ".join(first_person(question).split())
        return Draft(worded, rule, kind, self._with_warnings(sources), usefulness, topics=self.topics)

    def _with_warnings(self, sources: Sequence[int]) -> tuple[int, ...]:
        """Steps are never given without the warnings before and right after them."""
        steps = [number for number in sources if self.regions[number].role == Role.STEP]
        if not steps:
            return tuple(sources)
        earlier_steps = [number for number in self.numbers(Role.STEP) if number < steps[0]]
        warnings = [n for n in self.numbers(Role.WARNING) if max(earlier_steps, default=-1) < n < steps[0]]
        later = (n for n, region in self.regions.items() if n > max(sources) and region.role != Role.FIGURE)
        warnings += takewhile(lambda number: self.regions[number].role == Role.WARNING, later)
        return tuple(sorted({*sources, *warnings}))


def english_sections(regions: Mapping[int, Region]) -> list[Section]:
    english = {n: r for n, r in regions.items() if r.language in ("", "en") and r.role != Role.CONTENTS}
    prose = [r.text for r in english.values() if r.role != Role.HEADING and ends_sentence(r.text)]
    spoken = words(" ".join(prose))
    function_words = sum(len(word) > 1 and word in FUNCTION_WORDS for word in spoken)
    if len(spoken) >= MIN_SAMPLE_WORDS and function_words < MIN_FUNCTION_WORD_SHARE * len(spoken):
        return []
    phrasing = Phrasing(prose)
    return [
        Section(dict(group), phrasing) for _, group in groupby(english.items(), lambda item: item[1].section)
    ]


def _is_closed(text: str) -> bool:
    return ends_sentence(text) or ends_with_colon(text)

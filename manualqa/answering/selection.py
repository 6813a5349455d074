"""Choosing the regions to quote: those that most likely hold the whole answer, in the fewest words."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from manualqa.answering.candidates import Candidate
from manualqa.answering.units import companions
from manualqa.retrieval.manual_index import ManualIndex
from manualqa.schemas.regions import Region, Role
from manualqa.text.scripts import count_words

# Nothing is added to a quotation beyond this length. Only what must be quoted whole makes it longer.
MAX_WORDS = 150
# What a word must add to the chance that the quotation is complete, and what a further section must add.
WORD_COST = 1 / 450
SECTION_COST = 0.08
# A figure is shown from this chance on.
FIGURE_CHANCE = 0.25
MAX_FIGURES = 3
# Less likely candidates could never pay for their words.
_MIN_CHANCE = 0.02
_HAS_WORDS = re.compile(r"[^\W\d_]{3}|[^\x00-\u2e7f]")


class Selection(NamedTuple):
    # The likeliest region.
    anchor: int
    # Section by section, the anchor's first.
    quoted: Sequence[int]
    score: float
    figures: Sequence[int] = ()
    # The chance that the quotation holds the whole answer, given that one of the candidates does.
    completeness: float = 1.0
    # The likeliest text. A very long paragraph is cut down to the part that is most like it.
    focus: str = ""


def select(candidates: Sequence[Candidate], index: ManualIndex) -> Selection:
    """Adds the best option again and again, while that is worth its words."""
    regions = index.regions
    likely = [candidate for candidate in candidates if candidate.chance >= _MIN_CHANCE] or candidates[:1]
    chances = [_quotable(candidate, regions) for candidate in likely]
    if not any(chances):
        return _only_a_figure(likely[0])
    options = _options(chances, index)
    table = _Table([candidate.chance for candidate in likely], chances, options, regions)

    chosen = table.options[np.argmax(table.values(table.options))]
    while True:
        grown = table.options | chosen
        values = np.where(table.words(grown) <= MAX_WORDS, table.values(grown), -np.inf)
        if values.max() <= table.values(chosen[None])[0] + 1e-9:
            break
        chosen = grown[np.argmax(values)]

    quoted = table.numbers[chosen].tolist()
    _, anchor, focus = max(
        (candidate.chance * chance, number, text)
        for candidate in likely
        for number, text, chance in zip(
            candidate.regions, candidate.texts, candidate.region_chances, strict=True
        )
        if number in quoted
    )
    quoted.sort(key=lambda number: regions[number].section != regions[anchor].section)
    completeness = float(table.completeness(chosen[None])[0])
    figures = _figures(likely, anchor, quoted, regions)
    return Selection(anchor, quoted, likely[0].score, figures, completeness, focus)


def selection_of(numbers: Sequence[int], score: float, regions: Mapping[int, Region]) -> Selection:
    """For regions that are chosen already. Their figures come with them."""
    figures = dict.fromkeys(figure for number in numbers for figure in regions[number].figures)
    return Selection(numbers[0], numbers, score, sorted(list(figures)[:MAX_FIGURES]))


class _Table:
    """Scores sets of regions. A set is a row of booleans, one for each of `numbers`."""

    def __init__(
        self,
        candidate_chances: Sequence[float],
        region_chances: Sequence[Mapping[int, float]],
        options: Sequence[frozenset[int]],
        regions: Mapping[int, Region],
    ) -> None:
        numbers = sorted(frozenset[int]().union(*options))
        self.numbers = np.array(numbers)
        self.options = np.array([[number in option for number in numbers] for option in options])
        self._candidate_chances = np.array(candidate_chances)
        chances = np.array([[own.get(number, 0.0) for number in numbers] for own in region_chances])
        self._log_not_needed = np.log1p(-chances.clip(max=0.99)).T
        self._words = np.array([count_words(regions[number].text) for number in numbers])
        sections = np.array([regions[number].section for number in numbers])
        self._in_section = sections[:, None] == sorted(set(sections.tolist()))

    def words(self, sets: NDArray[np.bool_]) -> NDArray[Any]:
        return np.asarray(sets @ self._words)

    def completeness(self, sets: NDArray[np.bool_]) -> NDArray[Any]:
        """A set is complete if the answer needs a region in it and none outside. It needs one at least."""
        none_inside = np.exp(sets @ self._log_not_needed)
        none_outside = np.exp(~sets @ self._log_not_needed)
        any_needed = (1 - none_inside * none_outside).clip(min=1e-9)
        return np.asarray((1 - none_inside) * none_outside / any_needed @ self._candidate_chances)

    def values(self, sets: NDArray[np.bool_]) -> NDArray[Any]:
        # A long procedure must not lose to a worse answer only because it is long.
        cost = WORD_COST * self.words(sets).clip(max=MAX_WORDS)
        sections = (sets @ self._in_section).sum(axis=1)
        return np.asarray(self.completeness(sets) - cost - SECTION_COST * sections)


def _quotable(candidate: Candidate, regions: Mapping[int, Region]) -> dict[int, float]:
    """A figure's call-outs are quoted only if they are words."""
    return {
        number: chance
        for number, chance in candidate.chances_by_region().items()
        if regions[number].role != Role.FIGURE or _HAS_WORDS.search(regions[number].text)
    }


def _options(chances: Sequence[Mapping[int, float]], index: ManualIndex) -> list[frozenset[int]]:
    """Each candidate's likeliest region, its two likeliest, and so on, with all that they need."""
    needed: dict[int, frozenset[int]] = {}
    options = []
    for own in chances:
        option = frozenset[int]()
        for number in sorted(own, key=lambda number: -own[number]):
            if number not in needed:
                needed |= companions(index.section_of(number))
            is_too_long = sum(count_words(index.regions[n].text) for n in option | needed[number]) > MAX_WORDS
            # A procedure is an option by itself too, however long it is.
            options.append(needed[number])
            if not option or not is_too_long:
                option |= needed[number]
                options.append(option)
    return list(dict.fromkeys(options))


def _only_a_figure(candidate: Candidate) -> Selection:
    chances = candidate.chances_by_region()
    figure = max(chances, key=chances.__getitem__)
    return Selection(figure, [figure], candidate.score, [figure], candidate.chance)


def _figures(
    candidates: Sequence[Candidate], anchor: int, quoted: Sequence[int], regions: Mapping[int, Region]
) -> list[int]:
    """The anchor's own, then those that the reader chose in the quoted sections."""
    sections = {regions[number].section for number in quoted}
    chosen = [
        (-chance, number)
        for candidate in candidates
        for number, chance in candidate.chances_by_region().items()
        if regions[number].role == Role.FIGURE and regions[number].section in sections
        if chance * candidate.chance >= FIGURE_CHANCE * candidates[0].chance
    ]
    steps = [number for number in quoted if regions[number].role == Role.STEP]
    of_steps = [figure for number in steps for figure in regions[number].figures]
    found = [*regions[anchor].figures, *(number for _, number in sorted(chosen)), *of_steps]
    return sorted(list(dict.fromkeys(found))[:MAX_FIGURES])

"""Labelled questions as the reader learns from them: each with its regions, and with windows to compare."""

from collections.abc import Mapping, Sequence
from itertools import groupby, islice
from random import Random
from typing import NamedTuple

from manualqa.evaluation.regions import regions_at
from manualqa.evaluation.text import holds_fact
from manualqa.models.roles import Encoder
from manualqa.retrieval.hits import Fusion
from manualqa.retrieval.manual_index import ManualIndexes, Search
from manualqa.retrieval.query import encode_queries
from manualqa.retrieval.reading import windows_of
from manualqa.schemas.passages import Passage
from manualqa.schemas.questions import Gold, GoldRegion
from manualqa.schemas.regions import Region, Role

# In a step, a question is shown this many wrong windows, drawn from the best ones that search finds.
WRONG_WINDOWS, MINED_WINDOWS = 2, 12
# A wrong window is drawn with a weight of its rank to the power of minus this.
RANK_DECAY = 1.3
_NEVER_READ = (Role.HEADING, Role.HEADER_ROW, Role.CONTENTS)


class ReaderExample(NamedTuple):
    question: str
    manual: str
    # Empty if the manual has no answer.
    regions: frozenset[int]
    # Regions that look like an answer and are none.
    near_miss: frozenset[int] = frozenset()
    # False if only the pages are known. Then `regions` are all of those pages', and some of them answer.
    is_exact: bool = True


class MinedExample(NamedTuple):
    example: ReaderExample
    # Each list is in the order of search.
    right: list[Passage]
    wrong: list[Passage]
    near_miss: list[Passage]

    def draw(self, random: Random) -> tuple[list[Passage], list[Passage]]:
        """The right and the wrong windows for one training step."""
        others = self.right[1:]
        right = self.right[:1] + random.sample(others, min(1, len(others)))
        keys = [random.expovariate(1) * rank**RANK_DECAY for rank in range(1, len(self.wrong) + 1)]
        drawn = [self.wrong[place] for place in sorted(range(len(keys)), key=keys.__getitem__)]
        first = random.sample(self.near_miss, min(1, len(self.near_miss)))
        return right, list(dict.fromkeys(first + drawn))[:WRONG_WINDOWS]


def example_of(row: Gold, regions: Mapping[int, Region]) -> ReaderExample | None:
    """By the row's boxes, or else its facts, or else its pages. None if these lead to nothing readable."""
    readable = {number: region for number, region in regions.items() if region.role not in _NEVER_READ}
    question = row.question.text
    if not row.answerable:
        return ReaderExample(question, row.manual, frozenset(), _inside(row.near_miss, readable))
    on_pages = {number: region for number, region in readable.items() if region.page in row.pages}
    if boxed := _inside(row.regions, on_pages):
        return ReaderExample(question, row.manual, boxed)
    holders = [[n for n, region in on_pages.items() if holds_fact(region.text, fact)] for fact in row.facts]
    if holders and all(holders):
        return ReaderExample(question, row.manual, frozenset(found[0] for found in holders))
    if on_pages and not row.regions:
        return ReaderExample(question, row.manual, frozenset(on_pages), is_exact=False)
    return None


def mine(
    examples: Sequence[ReaderExample], encoder: Encoder, fusion: Fusion, indexes: ManualIndexes
) -> list[MinedExample]:
    """Searches for each question, as answering would, to find the windows that it may be confused with."""
    mined = []
    for manual, group in groupby(sorted(examples, key=lambda one: one.manual), lambda one: one.manual):
        index, own = indexes[manual], list(group)
        queries = encode_queries(encoder, [example.question for example in own], in_manual=True)
        for example, query in zip(own, queries, strict=True):
            [hits] = index.search([Search(query)], fusion)
            hits.sort(key=lambda hit: -hit.score)
            found = [window for _, window in islice(windows_of(hits, indexes), MINED_WINDOWS)]
            right, near_miss = (
                [w for n in sorted(numbers) for w in index.windows_of_section(n) if n in w.regions]
                for numbers in (example.regions, example.near_miss)
            )
            right = list(dict.fromkeys([window for window in found if window in right] + right))
            wrong = [window for window in found if window not in right]
            if right or (wrong and not example.regions):
                mined.append(MinedExample(example, right, wrong, near_miss))
    return mined


def _inside(boxes: Sequence[GoldRegion], regions: Mapping[int, Region]) -> frozenset[int]:
    return frozenset(number for box in boxes for number in regions_at(box, regions))

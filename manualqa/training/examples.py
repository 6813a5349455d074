"""Gold rows as training examples, each with the passage and regions that answer it, and hard negatives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from manualqa.evaluation.regions import regions_at
from manualqa.models.ura.tokens import Part
from manualqa.retrieval.lexical import LexicalIndex
from manualqa.retrieval.passages import cut_passages, parts_of, terms_of
from manualqa.schemas.models import UraConfig
from manualqa.schemas.passages import Passage
from manualqa.schemas.questions import Gold
from manualqa.schemas.regions import Region
from manualqa.schemas.training import MINED_NEGATIVES
from manualqa.text.words import terms


class Example(NamedTuple):
    question: str
    manual: str
    # Empty if the row has none.
    answer: str
    # Every page that answers.
    pages: tuple[int, ...]
    passage: int
    # None if the row has no boxes.
    regions: tuple[int, ...]
    # The passages of other pages that are most like the question, best first.
    negatives: tuple[int, ...]
    # A teacher's logits for the passage and then for its negatives.
    teacher: tuple[float, ...] = ()


class TrainingManual:
    def __init__(self, regions: Mapping[int, Region], model: UraConfig) -> None:
        self.regions: Mapping[int, Region] = regions
        self.passages: list[Passage] = cut_passages(regions, model)
        self.passages_on: dict[int, list[int]] = {}
        for number, passage in enumerate(self.passages):
            self.passages_on.setdefault(passage.page, []).append(number)

    def parts(self, passage: int) -> list[Part]:
        return parts_of(self.passages[passage], self.regions)


@dataclass
class TrainingSet:
    manuals: dict[str, TrainingManual]
    training: list[Example]
    validation: list[Example]
    # Questions, each with a validation manual that does not answer it.
    unanswerable: list[tuple[str, str]]
    # How many of `training` are drills.
    drills: int = 0


def examples_of(rows: Sequence[Gold], manual: TrainingManual) -> Iterator[Example]:
    """A row whose pages have nothing to read gives none."""
    words = [terms_of(manual.parts(number)) for number in range(len(manual.passages))]
    lexical = LexicalIndex(pa.array(words, pa.list_(pa.string())))
    pages = np.array([passage.page for passage in manual.passages], int)
    for row in rows:
        right = {number for box in row.regions for number in regions_at(box, manual.regions)}
        on_pages = [number for page in row.pages for number in manual.passages_on.get(page, ())]
        holders = [number for number in on_pages if right.intersection(manual.passages[number].regions)]
        if not on_pages:
            continue
        likeness = lexical.scores(terms(row.question.text))
        fit = likeness if holders else lexical.scores(terms(f"{row.question.text} {row.answer or ''}"))
        passage = max(holders or on_pages, key=lambda number: fit[number])
        order = np.argsort(-likeness, kind="stable")
        yield Example(
            row.question.text,
            row.manual,
            row.answer or "",
            row.pages,
            passage,
            tuple(sorted(right)),
            tuple(order[~np.isin(pages[order], row.pages)][:MINED_NEGATIVES].tolist()),
        )

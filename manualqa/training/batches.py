"""A batch of examples as token sequences and targets, with its negatives drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from manualqa.answering.decoder_input import parts_to_read
from manualqa.models.ura.inputs import padded
from manualqa.models.ura.losses import IGNORED
from manualqa.models.ura.model import ANSWER_TOKENS
from manualqa.models.ura.tokens import Part, TokenSequence, UraTokenizer
from manualqa.retrieval.codec import stored_tokens
from manualqa.retrieval.query import meaningful_tokens
from manualqa.schemas.models import UraConfig
from manualqa.schemas.training import TrainingSettings
from manualqa.training.examples import Example, TrainingManual

# In a table of candidates, where a question has fewer than another.
NOBODY = -1
# A candidate that is a whole passage rather than one of its parts.
EVERY_PART = -2
# How often a decoder starts from the passage before the right one, so that it learns to look for the answer.
EARLY_START_SHARE = 0.25


@dataclass
class SeparateBatch:
    questions: list[TokenSequence]
    # Each question's own, in order, then the negatives.
    passages: list[TokenSequence]
    # [rows, tokens]: those that late interaction compares once the model is in use.
    asked: NDArray[np.bool_]
    shown: NDArray[np.bool_]
    # [questions, passages]: the passage is on a page that answers the question.
    answers: NDArray[np.bool_]
    # [questions, candidates, (passage, part)]: a right region, then wrong ones.
    regions: NDArray[np.int64]
    # [questions, candidates]: its own passage, then its hard negatives.
    negatives: NDArray[np.int64]


@dataclass
class JointBatch:
    sequences: list[TokenSequence]
    # For each sequence: its regions' markers, 1 or 0 at them if it has labels, and its answer's tokens.
    markers: list[NDArray[np.bool_]]
    selected: list[NDArray[np.int64]]
    answers: list[NDArray[np.int64]]
    # As in `SeparateBatch`. Only a model that quotes reads its hard negatives.
    negatives: NDArray[np.int64]


@dataclass
class Batch:
    separate: SeparateBatch | None
    joint: JointBatch | None
    # The teacher's logits for `negatives`.
    teacher: NDArray[np.float32] | None


class Batcher:
    def __init__(
        self, manuals: Mapping[str, TrainingManual], model: UraConfig, settings: TrainingSettings
    ) -> None:
        self._manuals, self._model, self._settings = manuals, model, settings
        self._tokenizer, self._tasks = UraTokenizer.of(model), set(settings.tasks)

    def build(self, examples: Sequence[Example], random: Random) -> Batch:
        wanted = self._settings.hard_negatives
        drawn = [random.sample(range(len(e.negatives)), min(wanted, len(e.negatives))) for e in examples]
        negatives = [
            [e.negatives[place] for place in places] for e, places in zip(examples, drawn, strict=True)
        ]
        teacher = None
        if self._settings.teacher:
            pairs = zip(examples, drawn, strict=True)
            teacher = padded(
                [np.array(e.teacher, np.float32)[[0, *(p + 1 for p in places)]] for e, places in pairs]
            )
        return Batch(
            self._separate(examples, negatives, random) if self._tasks & {"retrieval", "contrast"} else None,
            self._joint(examples, negatives, random) if self._tasks & {"text", "selection"} else None,
            teacher,
        )

    def _separate(
        self, examples: Sequence[Example], negatives: list[list[int]], random: Random
    ) -> SeparateBatch:
        chosen = [(example.manual, example.passage) for example in examples]

        def column(manual: str, passage: int) -> int:
            if (manual, passage) not in chosen:
                chosen.append((manual, passage))
            return chosen.index((manual, passage))

        candidates, rival_columns = [], []
        for own, (example, hard) in enumerate(zip(examples, negatives, strict=True)):
            rival_columns.append(np.array([own, *(column(example.manual, passage) for passage in hard)]))
            near = self._region_candidates(example, random) if "contrast" in self._tasks else []
            regions = [(column(example.manual, passage), part) for passage, part in near]
            regions += [(rival, EVERY_PART) for rival in rival_columns[-1][1:]] if regions else [(NOBODY, 0)]
            candidates.append(np.array(regions))

        limit, tokenizer = self._model.separate_tokens, self._tokenizer
        questions = [tokenizer.question(example.question, limit)[0] for example in examples]
        focuses = [self._focus(example) for example in examples] + [1] * (len(chosen) - len(examples))
        passages = [
            tokenizer.window(self._manuals[manual].parts(passage), limit, None, focus)
            for (manual, passage), focus in zip(chosen, focuses, strict=True)
        ]
        pages = [(manual, self._manuals[manual].passages[passage].page) for manual, passage in chosen]
        return SeparateBatch(
            questions,
            passages,
            padded([self._asked(e.question, tokens) for e, tokens in zip(examples, questions, strict=True)]),
            padded([stored_tokens(tokens.ids, tokens.parts, tokenizer) for tokens in passages]),
            np.array([[name == e.manual and page in e.pages for name, page in pages] for e in examples]),
            padded(candidates, NOBODY),
            padded(rival_columns, NOBODY),
        )

    def _asked(self, question: str, tokens: TokenSequence) -> NDArray[np.bool_]:
        places, _ = meaningful_tokens(self._tokenizer, question, tokens.parts)
        return np.isin(np.arange(len(tokens)), places)

    def _focus(self, example: Example) -> int:
        """The first right part of its passage. Part 0 is the heading."""
        numbers = self._manuals[example.manual].passages[example.passage].regions
        return next((part for part, number in enumerate(numbers, 1) if number in example.regions), 1)

    def _region_candidates(self, example: Example, random: Random) -> list[tuple[int, int]]:
        """A right region and wrong ones of the same page, each as a passage and a part of it."""
        manual = self._manuals[example.manual]
        right, wrong = list[tuple[int, int]](), list[tuple[int, int]]()
        for passage in manual.passages_on[manual.passages[example.passage].page]:
            for part, number in enumerate(manual.passages[passage].regions, 1):
                (right if number in example.regions else wrong).append((passage, part))
        if not right:
            return []
        return [random.choice(right), *random.sample(wrong, min(self._settings.negatives, len(wrong)))]

    def _joint(self, examples: Sequence[Example], negatives: list[list[int]], random: Random) -> JointBatch:
        batch, rows = JointBatch([], [], [], [], np.empty(0, np.int64)), []
        for example, hard in zip(examples, negatives, strict=True):
            regions, readings = self._manuals[example.manual].regions, self._readings(example, hard, random)
            rows.append(len(batch.sequences) + np.arange(len(readings)))
            for parts, numbers, focus in readings:
                window = self._tokenizer.window(parts, self._model.joint_tokens, example.question, focus)
                marked = np.full(len(window), NOBODY)
                for part, place in window.openings().items():
                    marked[place] = numbers[part]
                labelled = (marked != NOBODY) & bool(example.regions)
                # An answer that draws on what is not read would teach the decoder to invent.
                is_read = all(number in marked for number in example.regions if regions[number].text)
                batch.sequences.append(window)
                batch.markers.append(marked != NOBODY)
                batch.selected.append(np.where(labelled, np.isin(marked, example.regions), IGNORED))
                batch.answers.append(self._answer_tokens(example.answer if is_read else ""))
        batch.negatives = padded(rows, NOBODY)
        return batch

    def _readings(
        self, example: Example, hard: list[int], random: Random
    ) -> list[tuple[list[Part], list[int], int]]:
        """What the model will read once in use: parts, their regions' numbers, and the part to centre on."""
        manual, focus = self._manuals[example.manual], self._focus(example)
        if not self._model.has_decoder:
            focuses = dict.fromkeys(hard, 1)
            return [
                (
                    manual.parts(passage),
                    [NOBODY, *manual.passages[passage].regions],
                    focuses.get(passage, focus),
                )
                for passage in (example.passage, *hard)
            ]
        own = manual.passages[example.passage]
        parts = parts_to_read(manual.regions, own.regions, self._model)
        if example.passage and (
            random.random() < EARLY_START_SHARE or not parts.keys() >= set(example.regions)
        ):
            wider = parts_to_read(manual.regions, manual.passages[example.passage - 1].regions, self._model)
            parts = wider if own.regions[focus - 1] in wider else parts
        return [(list(parts.values()), list(parts), list(parts).index(own.regions[focus - 1]))]

    def _answer_tokens(self, answer: str) -> NDArray[np.int64]:
        if not answer:
            return np.array([IGNORED])
        # A longer answer is cut and has no end, so that the decoder does not learn to stop in mid-sentence.
        return np.array((self._tokenizer.ids(answer) + self._tokenizer.closing)[: ANSWER_TOKENS[-1]])

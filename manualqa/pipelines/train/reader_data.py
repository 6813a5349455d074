"""From a gold file, a store and text manuals to the reader's examples and the corpus that they are about."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from manualqa.datasets.text_manuals import TextManual, read_text_manuals
from manualqa.evaluation.pairing import checked_gold
from manualqa.infra.folder import Location
from manualqa.infra.storage import open_folder
from manualqa.models.ura.model import UraModel
from manualqa.retrieval.corpus import MemoryCorpus, StoredCorpus
from manualqa.retrieval.encoding import EncodedPassages, encode_regions
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Gold
from manualqa.schemas.snapshots import Snapshot
from manualqa.schemas.training import TrainingSettings
from manualqa.store.store import Store
from manualqa.training.reader.examples import ReaderExample, example_of


class ReaderData(NamedTuple):
    corpus: MemoryCorpus
    training: list[ReaderExample]
    validation: list[ReaderExample]
    unused: int


def reader_data(
    rows: Sequence[Gold],
    store: Store,
    snapshot: Snapshot,
    text_manuals: Location | None,
    model: UraModel,
    settings: TrainingSettings,
) -> ReaderData:
    segments, corpus = snapshot.segments, MemoryCorpus()
    usable = checked_gold(rows, {name: segment.pages for name, segment in segments.items()})
    if len(segments) == 1:
        usable = [replace(row, manual=row.manual or next(iter(segments))) for row in usable]
    usable = [row for row in usable if row.manual in segments]
    stored = StoredCorpus(store, snapshot)
    has_same_vectors = snapshot.model.encoder_fingerprint == model.config.encoder_fingerprint
    for name in sorted({row.manual for row in usable}):
        regions = stored.regions(name)
        if has_same_vectors and not stored.is_multilingual(name):
            corpus.add(name, regions, EncodedPassages(stored.vectors(name).to_pylist(), set()))
        else:
            corpus.add(name, regions, encode_regions(regions, model.config, model))

    labelled = [(row, example) for row in usable if (example := example_of(row, corpus.regions(row.manual)))]
    held_out = _held_out([row for row, _ in labelled], settings)
    training = [example for row, example in labelled if row.question.id not in held_out]
    validation = [example for row, example in labelled if row.question.id in held_out]
    for name, manual in _text_manuals(text_manuals):
        corpus.add(name, manual.regions, encode_regions(manual.regions, model.config, model))
        training += [
            ReaderExample(text, name, frozenset(regions), frozenset(near_miss))
            for text, regions, near_miss in manual.questions
        ]
    if not all(any(example.regions for example in side) for side in (training, validation)):
        raise ManualQAError(
            "training needs two questions with `pages` at least: to learn from, and to hold out"
        )
    return ReaderData(corpus, training, validation, len(rows) - len(labelled))


def _held_out(rows: Sequence[Gold], settings: TrainingSettings) -> set[str]:
    """The ids of the rows whose `split` is "validation", or else of a random share.

    Questions are held out and not manuals, since a team will ask new questions about these same manuals.
    """
    if marked := {row.question.id for row in rows if row.columns.get("split") == "validation"}:
        return marked
    texts: set[str] = set()
    for answerable in (True, False):
        asked = sorted({row.question.text for row in rows if row.answerable == answerable})
        count = min(len(asked), max(answerable, round(settings.validation_share * len(asked))))
        texts.update(Random(settings.seed).sample(asked, count))
    return {row.question.id for row in rows if row.question.text in texts}


def _text_manuals(location: Location | None) -> Iterator[tuple[str, TextManual]]:
    if location is None:
        return
    folder = open_folder(location)
    names = sorted(file.name for file in folder.walk() if file.name.endswith(".txt"))
    if not names:
        raise ManualQAError(f"--text-manuals: {folder.url} holds no .txt file")
    for name in names:
        text = folder.read(name).decode("utf-8-sig", errors="replace")
        for number, manual in enumerate(read_text_manuals(f"{folder.url}/{name}", text), 1):
            yield f"{name}#{number}", manual

"""From the DATA of `train` to a training set: labels from a file or folder, and regions from a store."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from manualqa.datasets.gold import gold_of
from manualqa.datasets.records import read_pages
from manualqa.evaluation.pairing import checked_gold
from manualqa.infra.folder import Location
from manualqa.infra.progress import progress
from manualqa.models.presets import PRESETS
from manualqa.pipelines.train.manuals import ParsedManual
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.models import UraConfig
from manualqa.schemas.questions import Columns, Gold
from manualqa.schemas.regions import Region, RegionFeatures
from manualqa.schemas.training import TrainingSettings
from manualqa.sources.gold import dataset_at, load_gold
from manualqa.store.segments import featured_regions_file, read_regions
from manualqa.store.store import Store
from manualqa.training.drills import drill_examples
from manualqa.training.examples import Example, TrainingManual, TrainingSet, examples_of
from manualqa.training.order import split_examples
from manualqa.workers.engine.executor import Executor
from manualqa.workers.engine.tasks import Job, gather, result_of
from manualqa.workers.model_fitting import AskTeacher
from manualqa.workers.region_features import ExtractFeatures

QUESTIONS_PER_TEACHER_CALL = 32


@dataclass
class Labels:
    training: list[Gold]
    # A data set's own validation split; otherwise empty, and manuals are held out.
    validation: list[Gold]
    is_dataset: bool

    @property
    def rows(self) -> list[Gold]:
        return self.training + self.validation


def read_labels(data: Location, columns: Columns) -> Labels:
    if dataset := dataset_at(data):
        pages, split = read_pages(dataset[0]), dataset[1] or "train"
        return Labels(gold_of(pages, split), [] if split == "val" else gold_of(pages, "val"), is_dataset=True)
    return Labels(load_gold(data, columns), [], is_dataset=False)


def training_set(
    executor: Executor,
    labels: Labels,
    store: Store,
    parsed: Mapping[str, ParsedManual],
    model: UraConfig,
    settings: TrainingSettings,
) -> TrainingSet:
    page_counts = {name: manual.pdf.pages for name, manual in parsed.items()}
    training, validation = (
        checked_gold(located, page_counts)
        if (located := [r for r in rows if r.pages and not r.question.error])
        else []
        for rows in (labels.training, labels.validation)
    )
    used = {row.manual: parsed[row.manual] for row in training + validation}
    manuals = {
        name: TrainingManual(regions, model) for name, regions in _regions(executor, store, used, model)
    }
    learnt, held_out = _examples(training, manuals), _examples(validation, manuals)
    _check_enough(learnt, settings)
    if not held_out:
        learnt, held_out = split_examples(learnt, settings.validation_share, settings.seed)
    drills = list(drill_examples(learnt, manuals, settings.drills, settings.seed, spared=held_out))
    learnt += drills
    if settings.teacher:
        learnt, held_out = _taught(executor, learnt, manuals), _taught(executor, held_out, manuals)
    checked = {example.manual for example in held_out}
    unanswerable = [
        (row.question.text, row.manual) for row in labels.rows if not row.answerable and row.manual in checked
    ]
    return TrainingSet(manuals, learnt, held_out, unanswerable, len(drills))


def _regions(
    executor: Executor, store: Store, manuals: Mapping[str, ParsedManual], model: UraConfig
) -> Iterator[tuple[str, dict[int, Region]]]:
    """With the features that the model needs. Those that the store lacks are extracted, and not stored."""

    def job(manual: ParsedManual) -> Job[tuple[ParsedManual, dict[int, RegionFeatures]]]:
        extraction = ExtractFeatures(store.url, model.vision, executor.start(None), *manual)
        extracted = yield from gather(extraction.for_all_pages())
        return manual, {number: one for pages in extracted for number, one in pages.items()}

    lacking = {
        manual
        for manual in manuals.values()
        if model.needs_features
        and manual.regions_file != featured_regions_file(manual.regions_file, model.features_fingerprint)
    }
    features = {}
    with progress("extracting features", len(lacking)) as advance:
        for manual, found in executor.run(map(job, lacking)) if lacking else ():
            features[manual] = found
            advance(1)
    for name, manual in manuals.items():
        regions = read_regions(store, manual.regions_file)
        if found := features.get(manual, {}):
            regions = {number: replace(region, look=found[number]) for number, region in regions.items()}
        yield name, regions


def _examples(rows: Sequence[Gold], manuals: Mapping[str, TrainingManual]) -> list[Example]:
    by_manual: dict[str, list[Gold]] = defaultdict(list)
    for row in rows:
        by_manual[row.manual].append(row)
    return [example for name, own in by_manual.items() for example in examples_of(own, manuals[name])]


def _check_enough(examples: Sequence[Example], settings: TrainingSettings) -> None:
    if not examples:
        raise ManualQAError("no question has `pages` with anything to read, so there is nothing to learn")
    for task, label in (("text", "answer"), ("selection", "regions"), ("contrast", "regions")):
        if task in settings.tasks and not any(getattr(example, label) for example in examples):
            raise ManualQAError(
                f"no question has `{label}`, which the {task} task needs; choose --tasks without it"
            )


def _taught(
    executor: Executor, examples: list[Example], manuals: Mapping[str, TrainingManual]
) -> list[Example]:
    teacher = PRESETS["mini-base"]
    runtime = executor.start(teacher)
    taught = list(examples)

    def job(places: range) -> Job[int]:
        candidates = {place: (examples[place].passage, *examples[place].negatives) for place in places}
        pairs = [
            (examples[place].question, manuals[examples[place].manual].parts(passage))
            for place, passages in candidates.items()
            for passage in passages
        ]
        logits = iter((yield from result_of(AskTeacher(teacher, runtime, pairs))))
        for place, passages in candidates.items():
            taught[place] = examples[place]._replace(teacher=tuple(next(logits) for _ in passages))
        return len(places)

    size, everyone = QUESTIONS_PER_TEACHER_CALL, range(len(examples))
    with progress("asking the teacher", len(examples)) as advance:
        for done in executor.run(job(everyone[start : start + size]) for start in everyone[::size]):
            advance(done)
    return taught

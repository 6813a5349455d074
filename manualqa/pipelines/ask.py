"""`manualqa ask`: one answer, in this process."""

from typing import Annotated

from manualqa.answering.findings import read, retrieve
from manualqa.answering.profile import load_profile
from manualqa.answering.records import answer_record, cited_manuals
from manualqa.answering.rewriting import writer_of
from manualqa.answering.settings import AnswerSettings
from manualqa.infra.cache import asked_crops_folder
from manualqa.infra.folder import Location
from manualqa.infra.storage import open_folder
from manualqa.questions.reading import question_error
from manualqa.results.pictures import draw_pictures
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.retrieval.query import Request
from manualqa.retrieval.routing.scope import Scopes
from manualqa.runs.arguments import ManualNames, StoreFolder
from manualqa.runs.model_choice import SnapshotChoice
from manualqa.schemas.answers import Answer
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option, command
from manualqa.schemas.questions import Question
from manualqa.schemas.settings import RuntimeOptions


@command
def ask(
    question: Annotated[str, Option("The question, in quotes.", is_argument=True)],
    store: StoreFolder,
    *,
    manual: ManualNames = "",
    out: Annotated[Location | None, Option("Where crops go; by default the cache.", "DIR")] = None,
    choice: SnapshotChoice,
    settings: AnswerSettings,
    runtime: RuntimeOptions,
) -> Answer:
    """Answer one question without Ray. Each region's `image` is a full path, in `out` or the cache."""
    question = question.strip()
    if error := question_error(question):
        raise ManualQAError(error)
    settings, source = settings.with_pinned_writer(), choice.open(store)
    request = Request(question, Scopes(source.snapshot).resolve(manual))
    corpus = StoredCorpus(source.store, source.snapshot.segments)
    profile = load_profile(corpus, source.model, runtime, settings.beams)
    threshold, writer = settings.threshold(source.model), writer_of(settings.writer, runtime)
    [finding] = read(profile.reader, [question], retrieve(profile, [request]), threshold, writer)

    for name in cited_manuals(finding):
        pictures = open_folder(asked_crops_folder(source.snapshot.segments[name].pdf) if out is None else out)
        regions = [region for region in finding["regions"] if region["manual"] == name]
        draw_pictures(regions, source.store, source.snapshot, pictures, with_pages=False)
        for region in regions:
            region["image"] = f"{pictures.url}/{region['image']}"
    return answer_record(Question("1", question, manual, {}), finding, source.snapshot)

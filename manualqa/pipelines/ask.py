"""`manualqa ask`: one answer, in this process."""

from contextlib import closing
from functools import cache
from typing import Annotated

from manualqa.answering.findings import read, retrieve
from manualqa.answering.profile import load_profile
from manualqa.answering.records import answer_record
from manualqa.answering.rewriting import writer_of
from manualqa.answering.settings import AnswerSettings
from manualqa.decisions.applying import reviewed_answer
from manualqa.decisions.log import DecisionLog
from manualqa.infra.cache import asked_crops_folder
from manualqa.infra.folder import Folder, Location
from manualqa.infra.storage import open_folder
from manualqa.questions.reading import question_error
from manualqa.results.pictures import Pictures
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
    reviews: Annotated[Location | None, Option("Apply the decisions in this folder.", "DIR")] = None,
    choice: SnapshotChoice,
    settings: AnswerSettings,
    runtime: RuntimeOptions,
) -> Answer:
    """Answer one question without Ray. Pictures are given by full paths, in `out` or the cache."""
    question = question.strip()
    if error := question_error(question):
        raise ManualQAError(error)
    settings, source = settings.with_pinned_writer(), choice.open(store)
    request = Request(question, Scopes(source.snapshot).resolve(manual))
    corpus = StoredCorpus(source.store, source.snapshot)
    profile = load_profile(corpus, source.model, runtime, settings.beams)
    threshold, writer = settings.threshold(source.model), writer_of(settings.writer, runtime)
    [finding] = read(profile, [question], retrieve(profile, [request]), threshold, writer)

    def folder_for(pdf: str) -> Folder:
        return open_folder(asked_crops_folder(pdf) if out is None else out)

    with closing(Pictures(source.store, source.snapshot, cache(folder_for), full_paths=True)) as pictures:
        printed = pictures.print(finding)
    record = answer_record(Question("1", question, manual, {}), printed, source.snapshot)
    if reviews is None:
        return record
    return reviewed_answer(record, DecisionLog(reviews), source.store, source.snapshot)

"""`manualqa ask`: one answer, in this process."""

from manualqa.answering.findings import read, retrieve
from manualqa.answering.profile import load_profile
from manualqa.answering.records import answer_record
from manualqa.answering.rewriting import writer_of
from manualqa.infra.cache import cache_folder
from manualqa.infra.folder import Location
from manualqa.infra.storage import open_folder
from manualqa.pipelines.model_choice import answer_settings, open_snapshot
from manualqa.questions.reading import question_error
from manualqa.results.pictures import draw_pictures
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.retrieval.query import Request
from manualqa.retrieval.routing.scope import Scopes
from manualqa.schemas.answers import Answer
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Question
from manualqa.schemas.settings import (
    Device,
    Engine,
    Precision,
    RuntimeOptions,
)


def ask(
    question: str,
    store: Location,
    *,
    manual: str = "",
    out: Location | None = None,
    model: Location | None = None,
    snapshot: int | None = None,
    min_confidence: float | None = None,
    writer: str | None = None,
    beams: int = 1,
    device: Device = "auto",
    engine: Engine = "auto",
    precision: Precision = "auto",
) -> Answer:
    """Answer one question without Ray. Each region's `image` is a full path, in `out` or the cache."""
    question = question.strip()
    if error := question_error(question):
        raise ManualQAError(error)
    settings, options = (
        answer_settings(min_confidence, writer, beams),
        RuntimeOptions(device, engine, precision),
    )
    opened, pinned = open_snapshot(store, snapshot, model)
    request = Request(question, Scopes(pinned).resolve(manual))
    profile = load_profile(StoredCorpus(opened, pinned.segments), pinned.model, options, beams)
    rewriter = writer_of(settings.writer, options, None) if settings.writer else None
    [finding] = read(
        profile.reader, [question], retrieve(profile, [request]), settings.threshold(pinned.model), rewriter
    )

    pictures = open_folder(cache_folder("asked") if out is None else out)
    draw_pictures(finding["regions"], opened, pinned, pictures, with_pages=False)
    for region in finding["regions"]:
        region["image"] = f"{pictures.url}/{region['image']}"
    return answer_record(Question("1", question, manual, {}), finding, pinned)

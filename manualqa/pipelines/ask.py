"""`manualqa ask`: one answer, in this process."""

from typing import Annotated, cast

from manualqa.answering.settings import AnswerSettings
from manualqa.questions.reading import question_error
from manualqa.runs.arguments import AppliedReviews, CropsFolder, ManualNames, StoreFolder
from manualqa.runs.in_process import OpenStore
from manualqa.runs.model_choice import SnapshotChoice
from manualqa.schemas.answers import Answer
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option, command
from manualqa.schemas.questions import Columns
from manualqa.schemas.settings import RuntimeOptions


@command
def ask(
    question: Annotated[str, Option("The question, in quotes.", is_argument=True)],
    store: StoreFolder,
    *,
    manual: ManualNames = "",
    out: CropsFolder = None,
    reviews: AppliedReviews = None,
    choice: SnapshotChoice,
    settings: AnswerSettings,
    runtime: RuntimeOptions,
) -> Answer:
    """Answer one question without Ray. Pictures are given by full paths, in `out` or the cache."""
    if error := question_error(question):
        raise ManualQAError(error)
    opened = OpenStore(choice.open(store), settings.pinned(), Columns(), runtime, out, reviews)
    return cast(Answer, opened.ask(question, manual))

"""`manualqa.open`: a store as an object that answers in this process. It has no command line."""

from manualqa.answering.settings import AnswerSettings
from manualqa.runs.arguments import AppliedReviews, CropsFolder, StoreFolder
from manualqa.runs.in_process import OpenStore
from manualqa.runs.model_choice import SnapshotChoice
from manualqa.schemas.options import command
from manualqa.schemas.questions import Columns
from manualqa.schemas.settings import RuntimeOptions


@command
def open(
    store: StoreFolder,
    *,
    out: CropsFolder = None,
    reviews: AppliedReviews = None,
    choice: SnapshotChoice,
    settings: AnswerSettings,
    columns: Columns,
    runtime: RuntimeOptions,
) -> OpenStore:
    """Load the model once, for many calls of `ask`, `answer` and `search` on one snapshot."""
    return OpenStore(choice.open(store), settings.pinned(), columns, runtime, out, reviews)

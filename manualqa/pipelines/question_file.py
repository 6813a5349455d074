"""Loading a question file, before any work."""

from manualqa.infra.folder import Location
from manualqa.infra.storage import read_file
from manualqa.pipelines.guards import refuse_large_loss
from manualqa.questions.reading import MAX_FILE_BYTES, read_questions
from manualqa.schemas.questions import Columns, Question
from manualqa.store.output import Output


def load_questions(location: Location, columns: Columns, out: Output, allow_removal: bool) -> list[Question]:
    questions = read_questions(str(location), read_file(location, MAX_FILE_BYTES), columns)
    refuse_shrinking(len(questions), out, allow_removal)
    return questions


def refuse_shrinking(count: int, out: Output, allow_removal: bool) -> None:
    if not allow_removal:
        had = (out.read_json("run.json") or {}).get("questions", 0)
        refuse_large_loss(had - count, had, f"questions in {out.url}")

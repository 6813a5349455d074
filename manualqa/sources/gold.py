"""Gold labels, from wherever they lie."""

from manualqa.datasets.gold import gold_of
from manualqa.datasets.records import SPLITS, is_dataset, read_pages, split_file
from manualqa.infra.folder import Folder, Location
from manualqa.infra.storage import absolute, is_file, open_folder
from manualqa.questions import loading
from manualqa.results.formats import ANSWERS
from manualqa.results.records import records_in
from manualqa.schemas.questions import Columns, Gold
from manualqa.sources.reader_answers import gold_from_answers

FAQ_QUESTIONS = "questions.jsonl"


def load_gold(location: Location, columns: Columns) -> list[Gold]:
    """From a gold file, a `faq` or `answer` folder, a data set's file, or a data set's test split."""
    if dataset := dataset_at(location):
        rows = gold_of(read_pages(dataset[0]), dataset[1] or "test")
        return [row for row in rows if not row.question.error]
    if not is_file(location) and open_folder(location).info(FAQ_QUESTIONS):
        location = f"{absolute(location)}/{FAQ_QUESTIONS}"
    elif is_answer_folder(location):
        return gold_from_answers(records_in(open_folder(location), ANSWERS.records_file), str(location))
    return loading.load_gold(location, columns)


def is_answer_folder(location: Location) -> bool:
    """Written by `run`, `answer` or `evaluate`."""
    if is_file(location):
        return False
    folder = open_folder(location)
    return bool(folder.info(ANSWERS.records_file)) and not folder.info(FAQ_QUESTIONS)


def dataset_at(location: Location) -> tuple[Folder, str | None] | None:
    """The folder of PM209 or VisualMRC, and the split if the location is one split's file."""
    url = absolute(location)
    split = next((split for split in SPLITS if url.endswith(f"/{split_file(split)}")), None)
    if split is None and is_file(url):
        return None
    folder = open_folder(url.removesuffix(f"/{split_file(split)}") if split else url)
    return (folder, split) if is_dataset(folder) else None

"""A data set's questions as gold rows."""

from collections import Counter
from collections.abc import Mapping, Sequence

from manualqa.datasets.records import PageLine
from manualqa.questions.reading import question_error
from manualqa.schemas.questions import Gold, GoldRegion, Question


def gold_of(manuals: Mapping[str, Sequence[PageLine]], split: str) -> list[Gold]:
    rows, uses = [], Counter[str]()
    for manual, lines in manuals.items():
        for page, line in enumerate(lines, 1):
            for number, exchange in enumerate(line.exchanges() if line.split == split else (), 1):
                name = exchange.id or f"{manual}-{page}-{number}"
                uses[name] += 1
                unique = name if uses[name] == 1 else f"{name}#{uses[name]}"
                question = Question(unique, exchange.question, manual, {}, question_error(exchange.question))
                regions = tuple(GoldRegion(page, found.label, found.bbox) for found in exchange.relevant)
                columns = {"id": unique, "manual": manual}
                rows.append(Gold(question, manual, exchange.answer or None, (page,), regions, (), columns))
    return rows

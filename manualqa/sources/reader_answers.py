"""The answers of a `--reader` as gold labels, so that a small model can learn from a large one."""

from collections.abc import Iterable

from manualqa.schemas.answers import Answer
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Gold, GoldRegion, Question
from manualqa.schemas.regions import Label


def gold_from_answers(answers: Iterable[Answer], where: str) -> list[Gold]:
    """The default reader's own answers would teach it nothing, and are left out."""
    if rows := [_gold(answer) for answer in answers if _is_label(answer)]:
        return rows
    raise ManualQAError(f"{where} holds no answer by a --reader, so it has no labels")


def _is_label(answer: Answer) -> bool:
    if answer["reader"] != "language_model" or answer["stale"] or not answer["pages"]:
        return False
    # A reader that chose regions and was unsure has not said that the manual lacks the answer.
    return answer["status"] == "answered" or (answer["reason"] == "not_found" and not answer["confidence"])


def _gold(answer: Answer) -> Gold:
    manual = answer["pages"][0]["manual"]
    regions = []
    for region in answer["regions"]:
        x0, y0, x1, y1 = region["bbox"]
        regions.append(GoldRegion(region["page"], Label(region["label"]), (x0, y0, x1, y1)))
    return Gold(
        question=Question(answer["id"], answer["question"], manual, {}),
        manual=manual,
        answer=answer["text"],
        pages=tuple(sorted({region.page for region in regions})),
        regions=tuple(regions),
        facts=(),
        columns=answer["extra"],
    )

"""The label cells of a gold file. Each is JSON text by now, or a plainer spelling from a spreadsheet."""

import json
import math
import re

from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Gold, GoldRegion, Question
from manualqa.schemas.regions import Label


def gold_record(question: Question, cells: dict[str, str], place: str) -> Gold:
    if question.error:
        raise ManualQAError(f"{place} cannot be scored: {question.error}. Correct or remove it.")
    regions = _regions(cells, "regions", place)
    pages = {*_pages(cells.get("pages", ""), place), *(region.page for region in regions)}
    return Gold(
        question=question,
        manual=cells.get("gold_manual") or question.manual,
        answer=cells.get("answer") or None,
        pages=tuple(sorted(pages)),
        regions=regions,
        facts=_facts(cells.get("facts", ""), place),
        columns=cells,
        near_miss=_regions(cells, "near_miss", place),
    )


def _pages(cell: str, place: str) -> list[int]:
    numbers = [part.removesuffix(".0") for part in re.findall(r'[^\s,;|\[\]"]+', cell)]
    if not all(re.fullmatch("[1-9][0-9]{0,8}", number) for number in numbers):
        raise ManualQAError(f"{place}: 'pages' must list page numbers counted from 1, such as [3, 4].")
    return [int(number) for number in numbers]


def _facts(cell: str, place: str) -> tuple[str, ...]:
    try:
        facts = json.loads(cell) if cell.startswith("[") else cell.split("|")
    except ValueError:
        raise ManualQAError(f"{place}: 'facts' must be a JSON list, or phrases joined by '|'.") from None
    return tuple(text for fact in facts if fact is not None and (text := str(fact).strip()))


def _regions(cells: dict[str, str], column: str, place: str) -> tuple[GoldRegion, ...]:
    regions = []
    try:
        for item in json.loads(cells.get(column) or "[]"):
            x0, y0, x1, y1 = map(float, item["bbox"])
            page = float(item["page"])
            if not (x0 < x1 and y0 < y1 and math.isfinite(x1 - x0 + y1 - y0) and page >= 1 and page % 1 == 0):
                raise ValueError
            label = Label(item["label"].strip().lower().replace(" ", "_"))
            regions.append(GoldRegion(int(page), label, (x0, y0, x1, y1)))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise ManualQAError(
            f"{place}: '{column}' must be a JSON list of objects, each with a 'page' counted from 1, "
            f"a 'bbox' [x0, y0, x1, y1] that has an area, and a 'label' out of {', '.join(Label)}."
        ) from None
    return tuple(regions)

"""Step numbers that stand apart from their text, in a margin or on the far side of a picture."""

from dataclasses import replace

from manualqa.layout.drafts import Paragraph
from manualqa.layout.geometry import distance, gap_x, gap_y
from manualqa.layout.markers import Kind, Marker, opening_marker
from manualqa.layout.sentences import ends_sentence
from manualqa.schemas.regions import Box

MAX_GAP_EMS = 6.0


def attach_step_numbers(paragraphs: list[Paragraph], pictures: list[Box]) -> list[Paragraph]:
    numbers = [
        (paragraph, marker)
        for paragraph in paragraphs
        if (marker := _lone_number(paragraph.text))
        and all(distance(paragraph.box, box) > 0 for box in pictures)
    ]
    if len(numbers) < 2:
        return paragraphs
    result = list(paragraphs)
    for number, marker in numbers:
        # A picture next to the number sets the height of the step's row, and is skipped over.
        reach = MAX_GAP_EMS * number.style.size
        beside = (b for b in pictures if gap_y(b, number.box) < 0 and 0 < b[0] - number.box[2] < reach)
        row = next(beside, number.box)
        level = [
            p for p in result if gap_y(p.box, row) < 0 and p.box[0] > row[2] and gap_x(p.box, row) < reach
        ]
        text = min(level, key=lambda paragraph: paragraph.box[1], default=None)
        if text and not text.marker and any(ends_sentence(paragraph.text) for paragraph in level):
            result[result.index(text)] = replace(text, text=f"{number.text} {text.text}", marker=marker)
            result.remove(number)
    return result


def _lone_number(text: str) -> Marker | None:
    if text.isdecimal():
        return Marker(Kind.NUMBER, int(text)) if len(text) <= 2 else None
    marker = opening_marker(text) if len(text) == 1 or text[:-1].isdecimal() else None
    return marker if marker and marker.ordinal else None

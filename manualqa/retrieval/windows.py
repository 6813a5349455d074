"""What the trained reader reads at once: a run of one section's regions, under their heading."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from manualqa.models.ura.tokens import Part
from manualqa.retrieval.passages import heading_of, pieces_of, without_ornaments
from manualqa.schemas.passages import Passage
from manualqa.schemas.regions import Label, Region, Role

# The reader has learnt on windows of this size, with these markers. Train it again after any change here.
MAX_WINDOW_CHARACTERS = 750
MAX_CALL_OUT_CHARACTERS = 120
_MARKERS = {Role.ITEM: "•", Role.WARNING: "!", Role.ROW: "§", Role.FIGURE: "figure", Role.LEGEND: "label"}
_TEXT_MARKER = "¶"
# What a marker counts for, so that a window of many short lines stays small too.
_MARKER_CHARACTERS = 10
# A cut moves this far from its ideal place, to keep a list, a table or a figure's legend together.
_KEEP_TOGETHER_CHARACTERS = MAX_WINDOW_CHARACTERS / 3

Line = tuple[int, str]


def cut_windows(section: Mapping[int, Region]) -> list[Passage]:
    """Unlike a stored passage, a window may cross pages, and holds several rows and wordless figures."""
    readable = {number: region for number, region in section.items() if region.role != Role.CONTENTS}
    body = {n: region for n, region in readable.items() if region.role not in (Role.HEADING, Role.HEADER_ROW)}
    lines = [(number, text) for number, region in (body or readable).items() for text in _texts(region)]
    if not lines:
        return []
    heading = heading_of(next(iter(readable.values())).headings)
    windows = []
    for run in _runs(lines, section):
        numbers, texts = zip(*run, strict=True)
        windows.append(Passage(section[numbers[0]].page, heading, numbers, texts))
    return windows


def marked_parts(window: Passage, regions: Mapping[int, Region]) -> list[Part]:
    """The reader's input: the heading, then each line after a marker of its role."""
    parts = [Part(window.heading, Label.TITLE)]
    for number, text in zip(window.regions, window.texts, strict=True):
        marker = _MARKERS.get(regions[number].role, _TEXT_MARKER)
        parts.append(Part(f"{marker} {without_ornaments(text)}", regions[number].label))
    return parts


def _texts(region: Region) -> list[str]:
    return [region.text[:MAX_CALL_OUT_CHARACTERS]] if region.role == Role.FIGURE else pieces_of(region.text)


def _runs(lines: Sequence[Line], regions: Mapping[int, Region]) -> list[Sequence[Line]]:
    """Cuts in two, again and again, so that the windows are about equal."""
    ends = list(accumulate(len(text) + _MARKER_CHARACTERS for _, text in lines))
    if ends[-1] <= MAX_WINDOW_CHARACTERS or len(lines) == 1:
        return [lines]
    count = -(-ends[-1] // MAX_WINDOW_CHARACTERS)
    ideal = ends[-1] * (count // 2) / count

    def cost(cut: int) -> float:
        before, after = regions[lines[cut - 1][0]], regions[lines[cut][0]]
        belong_together = before.unit == after.unit or after.role in (Role.LEGEND, Role.CAPTION)
        return abs(ends[cut - 1] - ideal) + belong_together * _KEEP_TOGETHER_CHARACTERS

    cut = min(range(1, len(lines)), key=cost)
    return _runs(lines[:cut], regions) + _runs(lines[cut:], regions)

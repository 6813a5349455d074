"""Ties together what must be quoted whole: a procedure, a list, a legend, or a paragraph cut by a break."""

from itertools import groupby, pairwise

from manualqa.layout.markers import Kind, Marker
from manualqa.layout.sentences import ends_sentence, ends_with_colon, runs_on
from manualqa.layout.structure.entries import ALERT_ROLES, RUNNING_ROLES, Entry
from manualqa.schemas.regions import Role

INDENT_POINTS = 3.0
# Steps further apart than this many regions are separate topics that happen to be numbered.
MAX_REGIONS_BETWEEN_STEPS = 25
MIN_BROKEN_CHARACTERS = 30


def assign_units(entries: list[Entry]) -> None:
    """Each entry comes with a unit of its own, or with its table's or note's."""
    for _, group in groupby(entries, lambda entry: entry.section):
        texts = [entry for entry in group if entry.role in RUNNING_ROLES and entry.paragraph]
        # tied[i] says that texts[i] is in the same unit as the text before it.
        tied = [False] + [b.unit == a.unit or _is_broken(a, b) for a, b in pairwise(texts)]
        for start, end in _lists(texts):
            tied[start + 1 : end] = [True] * (end - start - 1)
            if start and texts[start - 1].role is not Role.STEP and ends_with_colon(texts[start - 1].text):
                tied[start] = True
        for index in range(1, len(texts)):
            if tied[index] or _answers_colon(texts[index - 1], texts[index]):
                texts[index].unit = texts[index - 1].unit


def _is_broken(before: Entry, after: Entry) -> bool:
    if after.role is not Role.PARAGRAPH:
        return False
    if runs_on(before.text, after.text):
        return True
    open_ended = not ends_sentence(before.text) and len(before.text) >= MIN_BROKEN_CHARACTERS
    same_type = before.paragraph and after.paragraph and before.paragraph.style == after.paragraph.style
    return bool(open_ended and same_type and after.opens_column_after(before))


def _answers_colon(before: Entry, after: Entry) -> bool:
    return before.role is Role.PARAGRAPH is after.role and ends_with_colon(before.text)


def _lists(texts: list[Entry]) -> list[tuple[int, int]]:
    """The start and end of each procedure or list, with whatever stands between or under its entries."""
    spans, start = [], 0
    while start < len(texts):
        marker = texts[start].marker
        if not marker or texts[start].role not in (Role.STEP, Role.ITEM):
            start += 1
            continue
        last = start
        while marker.ordinal and (following := _next_step(texts, last)):
            last = following
        end = last + 1
        while end < len(texts) and _hangs_under(texts[end], texts[end - 1], texts[last], marker):
            last = end if not marker.ordinal and texts[end].marker == marker else last
            end += 1
        spans.append((start, end))
        start = end
    return spans


def _next_step(texts: list[Entry], index: int) -> int | None:
    current = texts[index]
    kind, ordinal = current.marker or Marker(Kind.NUMBER)
    nested = 0  # the last number of a list inside this step
    is_restart = False  # that list is not indented, so it may be the next procedure
    for position in range(index + 1, min(len(texts), index + MAX_REGIONS_BETWEEN_STEPS)):
        entry = texts[position]
        if not entry.marker or entry.marker.kind is not kind:
            continue
        indented = (
            entry.page == current.page and current.box[0] + INDENT_POINTS < entry.box[0] < current.box[2]
        )
        number, before = entry.marker.ordinal, texts[position - 1]
        in_note = before.role in ALERT_ROLES and before.unit == entry.unit
        if number == 1:
            nested, is_restart = 1, is_restart or not (indented or in_note)
        elif nested and number == nested + 1 and (indented or is_restart or number != ordinal + 1):
            nested += 1
        elif is_restart:
            # Only a number that cannot belong to the new list shows that the old one goes on.
            return position if number == ordinal + 1 and number != nested + 2 else None
        elif number == ordinal + 1 or position == index + 1:
            return position
    return None


def _hangs_under(entry: Entry, previous: Entry, last: Entry, marker: Marker) -> bool:
    if entry.role is Role.STEP and (entry.marker and entry.marker.kind is marker.kind):
        return False
    counts_on = entry.marker and previous.marker == (entry.marker.kind, entry.marker.ordinal - 1)
    if counts_on or entry.unit == previous.unit or _is_broken(previous, entry):
        return True
    if entry.role is Role.ITEM and (not marker.ordinal or ends_with_colon(previous.text)):
        return True
    if entry.role is Role.ITEM is previous.role and entry.marker == previous.marker:
        return True
    if entry.opens_column_after(last):
        return entry.role is Role.ITEM and previous.role is Role.ITEM
    return entry.box[0] > last.box[0] + INDENT_POINTS and entry.box[0] < last.box[2]

"""Lines as Markdown blocks: paragraphs, lists, tables, and warnings that are set off."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from textwrap import indent

from manualqa.layout.drafts import ICON
from manualqa.layout.markers import Kind, opening_alert, split_alert
from manualqa.layout.sentences import ends_with_colon, runs_on
from manualqa.printing.escaping import bold, paragraph
from manualqa.printing.lines import Line, inline
from manualqa.printing.tables import table
from manualqa.schemas.regions import Role

INDENT_POINTS = 3.0


def markdown_of(lines: Sequence[Line]) -> str:
    return "\n\n".join(_blocks(_mended(lines), in_warning=False))


def _mended(lines: Sequence[Line]) -> list[Line]:
    """Joins the halves of a sentence that the end of a column or page has cut."""
    mended: list[Line] = []
    for line in lines:
        if mended and _goes_on(mended[-1], line):
            last = mended.pop()
            line = replace(
                last,
                text=f"{last.text} {line.text}",
                icons=[*last.icons, *line.icons],
                pictures=[*last.pictures, *line.pictures],
            )
        mended.append(line)
    return mended


def _goes_on(before: Line, after: Line) -> bool:
    if after.role is not Role.PARAGRAPH or after.unit is None or after.unit != before.unit or before.cells:
        return False
    icons_are_drawn = all(line.icons or ICON not in line.text for line in (before, after))
    return icons_are_drawn and before.page != after.page and runs_on(before.text, after.text)


def _blocks(lines: Sequence[Line], in_warning: bool) -> list[str]:
    blocks: list[str] = []
    delimiter = "."
    after_numbers = False
    while lines:
        first = lines[0]
        is_numbered = False
        if first.role is Role.WARNING and not in_warning:
            own = _warning(lines)
            blocks.append(_set_off(_blocks(own, in_warning=True)))
        elif first.cells:
            own = _rows(lines)
            blocks += [*table(own), *(picture for row in own for picture in row.pictures)]
        elif first.marker:
            entries = _entries(lines)
            own = [line for entry in entries for line in entry]
            is_numbered = first.marker.kind is Kind.NUMBER
            # Markdown would count on from the list before, unless the sign after the number differs.
            delimiter = ")" if after_numbers and delimiter == "." else "."
            blocks += _list(entries, delimiter, in_warning)
        else:
            own = [first]
            blocks += [_paragraph(first), *first.pictures]
        lines, after_numbers = lines[len(own) :], is_numbered
    return blocks


def _set_off(blocks: Sequence[str]) -> str:
    return "\n".join(f"> {line}".rstrip() for line in "\n\n".join(blocks).split("\n"))


def _rows(lines: Sequence[Line]) -> list[Line]:
    return list(takewhile(lambda line: line.cells and line.unit == lines[0].unit, lines))


def _paragraph(line: Line) -> str:
    if line.role is Role.HEADING:
        return bold(line.markdown)
    label, rest = split_alert(line.text) if line.role in (Role.WARNING, Role.NOTE) else ("", line.text)
    if not label:
        return paragraph(line.markdown)
    count = label.count(ICON)
    return f"{bold(inline(label, line.icons[:count]))} {inline(rest, line.icons[count:])}".rstrip()


def _warning(lines: Sequence[Line]) -> list[Line]:
    """The lines of the warning that opens `lines`. Steps that it announces are part of it."""
    own = [lines[0]]
    for line in lines[1:]:
        alert = opening_alert(own[-1].text)
        announced = (alert and alert.label_only) or ends_with_colon(own[-1].text)
        if line.role is Role.WARNING:
            belongs = line.unit == own[-1].unit and not opening_alert(line.text)
        else:
            # A bare label is never left alone.
            belongs = len(own) == 1 and bool(announced) and line.marker is None and line.unit == own[0].unit
        if not belongs:
            break
        own.append(line)
    return own


def _entries(lines: Sequence[Line]) -> list[list[Line]]:
    """The list that opens `lines`: each entry, followed by the lines that stand under it."""
    entries = [[lines[0]]]
    for place, line in enumerate(lines[1:], 1):
        entry = entries[-1]
        if _is_under(line, entry, lines[place + 1 :]):
            entry.append(line)
        elif _follows(line, entry[0]):
            entries.append([line])
        else:
            break
    return entries


def _follows(line: Line, entry: Line) -> bool:
    if not line.marker or not entry.marker or line.marker.kind is not entry.marker.kind:
        return False
    if (line.role is Role.WARNING) != (entry.role is Role.WARNING):
        return False
    return line.marker.kind is not Kind.NUMBER or line.marker.ordinal == entry.marker.ordinal + 1


def _is_under(line: Line, entry: Sequence[Line], later: Sequence[Line]) -> bool:
    head = entry[0]
    if line.unit is None or line.unit != head.unit or not head.marker:
        return False
    indented = line.page == head.page and line.left > head.left + INDENT_POINTS
    if line.marker and line.marker.kind is head.marker.kind:
        # A list inside a step counts from 1 again.
        nested = [other for other in entry[1:] if other.marker and other.marker.kind is head.marker.kind]
        restarts = line.marker.kind is Kind.NUMBER and line.marker.ordinal == 1
        return indented and (restarts or (bool(nested) and _follows(line, nested[-1])))
    if line.marker:
        return indented or head.marker.kind is Kind.NUMBER
    # A warning before a step may be about that step, so it must not look like a part of the one before.
    if line.role is Role.WARNING:
        return False
    same_unit = takewhile(lambda other: other.unit == head.unit, later)
    return indented or any(_follows(other, head) for other in same_unit)


def _list(entries: Sequence[Sequence[Line]], delimiter: str, in_warning: bool) -> list[str]:
    items = []
    for head, *under in entries:
        blocks = [_paragraph(head), *head.pictures, *_blocks(under, in_warning)]
        if head.marker and head.marker.kind is Kind.NUMBER:
            sign = f"{head.marker.ordinal}{delimiter} "
        elif len(entries) > 1:
            sign = "- "
        else:
            return blocks  # one bullet is no list
        items.append(sign + indent("\n\n".join(blocks), " " * len(sign)).lstrip(" "))
    return [("\n\n" if any("\n" in item for item in items) else "\n").join(items)]

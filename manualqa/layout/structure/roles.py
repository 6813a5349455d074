"""What each paragraph is, from its opening and from the box that it stands in."""

from manualqa.layout.drafts import Paragraph
from manualqa.layout.geometry import contains, gap_y, height
from manualqa.layout.markers import FIGURE_CAPTION, TABLE_CAPTION, opening_alert
from manualqa.layout.sentences import ends_with_colon
from manualqa.layout.structure.entries import Entry
from manualqa.schemas.regions import Role
from manualqa.text.scripts import count_words

MAX_CAPTION_WORDS = 30
# A label's own bar and the box under it may be this far apart.
PANEL_SEAM_POINTS = 4.0
OUTDENT_POINTS = 2.0
MAX_PICTOGRAM_POINTS = 100.0


def opening_role(paragraph: Paragraph) -> Role:
    text = paragraph.text
    if alert := opening_alert(text):
        return Role.WARNING if alert.is_warning else Role.NOTE
    if (FIGURE_CAPTION.match(text) or TABLE_CAPTION.match(text)) and count_words(text) <= MAX_CAPTION_WORDS:
        return Role.CAPTION
    if paragraph.marker:
        return Role.STEP if paragraph.marker.ordinal else Role.ITEM
    return Role.PARAGRAPH


def extend_notes(entries: list[Entry]) -> None:
    """A note's label claims the text under it: all of its box, or else one paragraph or list."""
    index = 0
    while index < len(entries):
        label, index = entries[index], index + 1
        if label.role not in (Role.NOTE, Role.WARNING) or not (alert := opening_alert(label.text)):
            continue
        if alert.label_only and index < len(entries) and _is_pictogram(entries[index], label):
            index += 1
        body: list[Entry] = []
        while index < len(entries) and _is_in_note(entries[index], label, body, alert.label_only):
            body.append(entries[index])
            index += 1
        for entry in body:
            # Steps inside a warning are still a procedure.
            entry.role, entry.unit = entry.role if entry.role is Role.STEP else label.role, label.unit


def _is_pictogram(entry: Entry, label: Entry) -> bool:
    """A safety label has a small picture of the hazard between its signal word and its text."""
    return (
        entry.role is Role.FIGURE
        and not entry.opens_column_after(label)
        and max(gap_y(entry.box, label.box), height(entry.box)) < MAX_PICTOGRAM_POINTS
    )


def _is_in_note(entry: Entry, label: Entry, body: list[Entry], label_only: bool) -> bool:
    previous = body[-1] if body else label
    paragraph, before = entry.paragraph, previous.paragraph
    if not paragraph or not before or entry.role not in (Role.PARAGRAPH, Role.ITEM, Role.STEP):
        return False
    same_column = not entry.opens_column_after(previous)
    if paragraph.panel and before.panel:
        if not same_column:
            return paragraph.style == before.style
        return contains(before.panel, entry.box) or gap_y(paragraph.panel, before.panel) < PANEL_SEAM_POINTS
    # A line in capitals names the hazard, and the list under it says what to do.
    leads_in = ends_with_colon(previous.text) or (len(body) == 1 and previous.text.isupper())
    listed = entry.role is Role.ITEM and (leads_in or previous.marker is not None)
    if not body:
        # A note that is itself a bullet does not claim the next bullet of its list.
        is_sibling = entry.marker == label.marker and not ends_with_colon(label.text)
        return label_only or (listed and not is_sibling)
    if before.panel or (entry.role is Role.STEP and body[0].role is not Role.STEP):
        return False
    if entry.marker and body[0].marker:
        outdented = same_column and entry.box[0] < body[0].box[0] - OUTDENT_POINTS
        return paragraph.style.size == before.style.size and not outdented
    return listed

"""Gives each figure the short labels in and around it."""

from statistics import median

from manualqa.layout.drafts import REGULAR_WEIGHT, Figure, Paragraph
from manualqa.layout.geometry import (
    contains,
    distance,
    gap_x,
    gap_y,
    height,
    holds_centre,
    touches,
    union,
    width,
)
from manualqa.layout.markers import DASHES, FIGURE_CAPTION, TABLE_CAPTION, opening_alert
from manualqa.layout.segment.figures import Picture
from manualqa.layout.sentences import ends_sentence, ends_with_colon, has_letters, without_icons
from manualqa.layout.source.lines import LETTERING_RATIO
from manualqa.layout.source.marks import Paint
from manualqa.schemas.regions import Box
from manualqa.text.scripts import count_words

# Longer text stays a region of its own, so that it can be retrieved and quoted.
MAX_INSIDE_WORDS = 9
MAX_POINTED_WORDS = 14
MAX_NEARBY_WORDS = 6
NEARBY_EMS = 1.3
LEADER_REACH_EMS = 1.0
MIN_LEADER_POINTS = 8.0
HEADING_SIZE_RATIO = 1.1
SAME_MARGIN_POINTS = 2.0
# A number this near the foot of the page is the page's.
FOOTER_SHARE = 0.09


def attach_callouts(
    pictures: list[Picture], paragraphs: list[Paragraph], body_size: float, page_height: float
) -> tuple[list[Figure], list[Paragraph]]:
    """The figures, and the paragraphs that are not call-outs."""
    margins = [
        p.box[0]
        for p in paragraphs
        if count_words(p.text) > MAX_POINTED_WORDS or (p.marker and has_letters(p.text))
    ]
    labels: list[list[Paragraph]] = [[] for _ in pictures]
    rest = []
    for paragraph in paragraphs:
        nearest = min(
            range(len(pictures)), key=lambda i: distance(pictures[i].box, paragraph.box), default=None
        )
        is_low = paragraph.box[1] > (1 - FOOTER_SHARE) * page_height
        in_footer = is_low and without_icons(paragraph.text).strip(DASHES + " ").isdecimal()
        if (
            nearest is not None
            and not in_footer
            and _labels(paragraph, pictures[nearest], body_size, margins)
        ):
            labels[nearest].append(paragraph)
        else:
            rest.append(paragraph)
    return [_figure(picture, own, rest) for picture, own in zip(pictures, labels, strict=True)], rest


def _labels(paragraph: Paragraph, picture: Picture, body_size: float, margins: list[float]) -> bool:
    text, box, size = without_icons(paragraph.text), paragraph.box, paragraph.style.size
    if distance(box, picture.box) > NEARBY_EMS * max(size, body_size):
        return False
    if FIGURE_CAPTION.match(text) or TABLE_CAPTION.match(text) or opening_alert(text):
        return False
    if picture.name and contains(picture.box, box) and len(text) <= len(picture.name) + 1:
        return True
    words, is_entry = count_words(text), paragraph.marker is not None and has_letters(text)
    at_margin = any(abs(box[0] - margin) < SAME_MARGIN_POINTS for margin in margins)
    is_large = size > HEADING_SIZE_RATIO * body_size and len(text) > len("10")
    if holds_centre(picture.box, box) and not (at_margin and size >= body_size):
        return size < LETTERING_RATIO * body_size or (
            words <= MAX_INSIDE_WORDS and not (is_entry and ends_sentence(text))
        )
    is_title = (
        box[3] < picture.box[1] + 2 * size and paragraph.style.weight > REGULAR_WEIGHT and size >= body_size
    )
    if is_entry or is_large or (is_title and at_margin):
        return False
    if _is_pointed_at(paragraph, picture):
        return words <= (MAX_NEARBY_WORDS if at_margin else MAX_POINTED_WORDS)
    if words > MAX_NEARBY_WORDS or ends_with_colon(text) or (ends_sentence(text) and size >= body_size):
        return False
    beside = gap_y(box, picture.box) < 0
    if not has_letters(text):
        return beside or gap_x(box, picture.box) < 0
    is_body = at_margin and not (beside and size < body_size) and not holds_centre(picture.box, box)
    return not (is_title or is_body or paragraph.panel)


def _is_pointed_at(paragraph: Paragraph, picture: Picture) -> bool:
    reach = LEADER_REACH_EMS * paragraph.style.size
    return any(touches(leader, paragraph.box, reach) for leader in picture.leaders)


def _ends_at(leader: Box, paragraph: Paragraph) -> bool:
    size = paragraph.style.size
    return (
        width(leader) > height(leader)
        and touches(leader, paragraph.box, LEADER_REACH_EMS * size)
        and gap_x(leader, paragraph.box) > -width(paragraph.box) / 2
    )


def _figure(picture: Picture, labels: list[Paragraph], paragraphs: list[Paragraph]) -> Figure:
    row_points = median(label.style.size for label in labels) if labels else 1.0
    labels = sorted(labels, key=lambda label: (round(label.box[1] / row_points), label.box[0]))
    # An explanation that the drawing reaches sideways into is shown with it, though it stays a region.
    drawn = union(
        mark.box for mark in picture.marks if mark.paint is not Paint.RULE or mark is picture.marks[0]
    )
    reaching = [leader for leader in picture.leaders if not contains(drawn, leader, MIN_LEADER_POINTS)]
    explanations = [
        paragraph.box
        for paragraph in paragraphs
        if gap_y(paragraph.box, picture.box) < -paragraph.style.size
        and any(_ends_at(leader, paragraph) for leader in reaching)
    ]
    return Figure(
        box=union([picture.box, *explanations, *(label.box for label in labels)]),
        callouts=tuple(text for label in labels if (text := without_icons(label.text))),
        is_photo=all(mark.paint in (Paint.IMAGE, Paint.FRAME) for mark in picture.marks),
        has_leader_lines=any(_is_pointed_at(label, picture) for label in labels),
        name=picture.name,
    )

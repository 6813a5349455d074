"""Ties each figure to its caption, its legend and the text that it illustrates."""

import re
from collections import defaultdict
from typing import TypeVar

from manualqa.layout.drafts import Figure
from manualqa.layout.geometry import distance, gap_x, gap_y, height, holds_centre
from manualqa.layout.structure.captions import link_captions, link_references
from manualqa.layout.structure.entries import Entry
from manualqa.layout.structure.legends import MIN_KEYS, citing_keys, legend_of, split_legends
from manualqa.schemas.regions import Label, Region, Role
from manualqa.text.languages import cue_in_any_language
from manualqa.text.scripts import count_words

BESIDE_POINTS = 45.0
FLOW_REGIONS = 7
OVERLAP_POINTS = 4.0
MAX_LABEL_WORDS = 6
MAX_BRIEF_REGIONS = 6
MAX_BRIEF_WORDS = 70

Member = TypeVar("Member", Entry, Region)

_POINTS_AT_FIGURE = re.compile(r"\b" + cue_in_any_language("layout.points_at_figure"), re.IGNORECASE)


def link_figures(entries: list[Entry]) -> None:
    units: dict[int, list[Entry]] = defaultdict(list)
    sections: dict[int, list[Entry]] = defaultdict(list)
    pages: dict[int, list[int]] = defaultdict(list)
    for number, entry in enumerate(entries):
        units[entry.unit].append(entry)
        sections[entry.section].append(entry)
        pages[entry.page].append(number)
    captioned = link_captions(entries, pages)
    referenced = link_references(entries, captioned)
    for number, figure in enumerate(entries):
        if figure.is_figure:
            neighbours = [entries[other] for other in pages[figure.page] if not entries[other].is_figure]
            texts = (
                legend_of(entries, number, units)
                + _overlaid(figure, neighbours)
                + citing_keys(figure, neighbours)
            )
            if number not in referenced and not any(entry.is_row for entry in texts):
                beside = _beside(figure, neighbours)
                texts += (beside or _in_flow(entries, number, units)) + whole_if_brief(
                    sections[figure.section]
                )
            for entry in texts:
                entry.figures.append(number)
    for number, entry in enumerate(entries):
        if entry.paragraph and not entry.figures and _POINTS_AT_FIGURE.search(entry.text):
            nearby = [n for page in (entry.page, entry.page + 1) for n in pages.get(page, ())]
            own = [n for n in nearby if entries[n].is_figure and entries[n].section == entry.section]
            entry.figures += sorted(own, key=lambda n: abs(n - number))[:1]
    split_legends(entries)


def figure_label(figure: Figure, linked_roles: set[Role]) -> Label:
    """A graphic names parts, an illustration shows an operation, and a product image only depicts."""
    if Role.LEGEND in linked_roles or (len(figure.callouts) >= MIN_KEYS and figure.has_leader_lines):
        return Label.GRAPHIC
    if Role.STEP in linked_roles or figure.callouts or not figure.is_photo:
        return Label.ILLUSTRATION
    return Label.PRODUCT_IMAGE


def _overlaid(figure: Entry, neighbours: list[Entry]) -> list[Entry]:
    return [
        entry
        for entry in neighbours
        if (entry.role is not Role.HEADING and distance(figure.box, entry.box) < -OVERLAP_POINTS)
        or (entry.is_row and holds_centre(entry.box, figure.box))
    ]


def _beside(figure: Entry, neighbours: list[Entry]) -> list[Entry]:
    """Text of the figure's section that is level with it, unless the figure has a page column to itself."""
    level = [
        entry
        for entry in neighbours
        if entry.section == figure.section
        and entry.role is not Role.HEADING
        and -gap_y(entry.box, figure.box) > min(height(entry.box), height(figure.box)) / 2
        and 0 < gap_x(entry.box, figure.box) < BESIDE_POINTS
    ]
    own_column = any(
        entry.role is not Role.CAPTION
        and (entry.role is Role.STEP or count_words(entry.text) > MAX_LABEL_WORDS)
        and gap_x(entry.box, figure.box) < 0
        and gap_y(entry.box, figure.box) < BESIDE_POINTS
        and all(gap_x(entry.box, other.box) > 0 for other in level)
        and not holds_centre(figure.box, entry.box)
        for entry in neighbours
    )
    return [] if own_column else level


def whole_if_brief(section: list[Member], max_words: float = MAX_BRIEF_WORDS) -> list[Member]:
    """The paragraphs of a section that has a figure, if it is so brief that all is about that figure."""
    if (
        len(section) > MAX_BRIEF_REGIONS
        or sum(entry.role in (Role.FIGURE, Role.STEP) for entry in section) > 1
    ):
        return []
    paragraphs = [entry for entry in section if entry.role is Role.PARAGRAPH]
    return paragraphs if sum(count_words(entry.text) for entry in paragraphs) <= max_words else []


def _in_flow(entries: list[Entry], number: int, units: dict[int, list[Entry]]) -> list[Entry]:
    """The text that the figure follows, or else the text after it, or else a note or its heading."""
    figure = entries[number]
    before, after = (
        entries[max(0, number - FLOW_REGIONS) : number],
        entries[number + 1 : number + 1 + FLOW_REGIONS],
    )
    nearby = [
        e
        for e in (*reversed(before), *after)
        if e.section == figure.section and abs(e.page - figure.page) <= 1
    ]
    text = next(
        (entry for entry in nearby if entry.role in (Role.PARAGRAPH, Role.ITEM, Role.STEP, Role.LEGEND)), None
    )
    if text is None:
        notes = [entry for entry in nearby if entry.role in (Role.NOTE, Role.WARNING)]
        return notes[:1] or [entry for entry in nearby if entry.role is Role.HEADING]
    if text.role is Role.LEGEND and text.figures:
        return []  # it belongs to the view before
    # A picture in a procedure shows one step; one after a list or a broken paragraph shows all of it.
    unit = units[text.unit]
    if any(member.role in (Role.STEP, Role.LEGEND) for member in unit):
        return [text]
    return [member for member in unit if abs(member.page - figure.page) <= 1]

"""Ties each figure to its caption, its legend and the text that it illustrates."""

import re
import unicodedata
from collections import defaultdict
from statistics import median

from manualqa.layout.drafts import Figure
from manualqa.layout.geometry import distance, gap_x, gap_y, height, holds_centre
from manualqa.layout.markers import FIGURE_CAPTION, FIGURE_REFERENCE, Kind
from manualqa.layout.sentences import count_words, ends_sentence
from manualqa.layout.structure.entries import Entry
from manualqa.schemas.regions import Label, Role

CAPTION_POINTS = 45.0
BESIDE_POINTS = 45.0
OVERLAP_POINTS = 4.0
MAX_LEGEND_WORDS = 6
MIN_KEYS = 3
LEGEND_PAGES = 2

_KEY = re.compile(r"\(?(\d{1,2}|[A-Za-z])[.)]?")
_CITED_KEY = re.compile(r"[(\[](\d{1,2}|[A-Za-z])[)\]]")
_POINTS_AT_FIGURE = re.compile(
    r"\b(?:as (?:shown|illustrated|pictured)|(?:figure|picture|illustration|diagram|image|drawing|photo)s? "
    r"(?:above|below|on the|at the|to the)|(?:see|in|to) the (?:following )?(?:figure|picture|illustration|diagram|drawing))",
    re.IGNORECASE,
)


def link_figures(entries: list[Entry]) -> None:
    units: dict[int, list[Entry]] = defaultdict(list)
    pages: dict[int, list[int]] = defaultdict(list)
    for number, entry in enumerate(entries):
        units[entry.unit].append(entry)
        pages[entry.page].append(number)
    captioned = _link_captions(entries, pages)
    referenced = _link_references(entries, captioned)
    for number, figure in enumerate(entries):
        if figure.is_figure:
            neighbours = [entries[other] for other in pages[figure.page] if not entries[other].is_figure]
            texts = (
                _legend(entries, number, units)
                + _overlaid(figure, neighbours)
                + _citing_keys(figure, neighbours)
            )
            if number not in referenced and not any(entry.is_row for entry in texts):
                beside = _beside(figure, neighbours)
                texts += beside or _in_flow(entries, number, units)
            for entry in texts:
                entry.figures.append(number)
    for number, entry in enumerate(entries):
        if entry.paragraph and not entry.figures and _POINTS_AT_FIGURE.search(entry.text):
            nearby = [n for page in (entry.page, entry.page + 1) for n in pages.get(page, ())]
            own = [n for n in nearby if entries[n].is_figure and entries[n].section == entry.section]
            entry.figures += sorted(own, key=lambda n: abs(n - number))[:1]


def figure_label(figure: Figure, linked_roles: set[Role]) -> Label:
    """A graphic names parts, an illustration shows an operation, and a product image only depicts."""
    if Role.LEGEND in linked_roles or (len(figure.callouts) >= MIN_KEYS and figure.has_leader_lines):
        return Label.GRAPHIC
    if Role.STEP in linked_roles or figure.callouts or not figure.is_photo:
        return Label.ILLUSTRATION
    return Label.PRODUCT_IMAGE


def _link_captions(entries: list[Entry], pages: dict[int, list[int]]) -> dict[str, list[int]]:
    captioned: dict[str, list[int]] = defaultdict(list)
    for caption in entries:
        if caption.role is Role.CAPTION and (match := FIGURE_CAPTION.match(caption.text)):
            # Captions mostly stand under their figures, which settles it when one lies between two.
            gaps = [
                (distance(entries[n].box, caption.box) * (1 if entries[n].box[1] < caption.box[1] else 3), n)
                for n in pages[caption.page]
                if entries[n].is_figure and distance(entries[n].box, caption.box) < CAPTION_POINTS
            ]
            if gaps:
                caption.figures.append(min(gaps)[1])
                captioned[_figure_name(match)].append(min(gaps)[1])
    return captioned


def _figure_name(match: re.Match[str]) -> str:
    return match[1].replace("–", "-")


def _link_references(entries: list[Entry], captioned: dict[str, list[int]]) -> set[int]:
    referenced = set()
    for number, entry in enumerate(entries if captioned else ()):
        if entry.role not in (Role.CAPTION, Role.CONTENTS, Role.FIGURE):
            for match in FIGURE_REFERENCE.finditer(entry.text):
                if figures := captioned.get(_figure_name(match)):
                    entry.figures.append(min(figures, key=lambda figure: abs(figure - number)))
                    referenced.add(entry.figures[-1])
    return referenced


def _key(text: str) -> str:
    match = _KEY.fullmatch(unicodedata.normalize("NFKC", text).strip(":;"))
    return match[1] if match else ""


def _keys(figure: Entry) -> set[str]:
    return {key for word in figure.text.split() if (key := _key(word))}


def _citing_keys(figure: Entry, neighbours: list[Entry]) -> list[Entry]:
    """Text of the same section that cites the call-outs, as in "lift the lid (2) off the jug (3)"."""
    keys = _keys(figure)
    own = (entry for entry in neighbours if keys and entry.section == figure.section)
    return [entry for entry in own if keys.intersection(_CITED_KEY.findall(entry.text, 1))]


def _opening_key(entry: Entry) -> str:
    # A row's text starts with its column's name, and its key comes second.
    return next(filter(None, map(_key, entry.text.split(None, 2)[: 2 if entry.is_row else 1])), "")


def _legend(entries: list[Entry], number: int, units: dict[int, list[Entry]]) -> list[Entry]:
    """The first list or table after the figure, if its keys are the figure's call-outs or it only names things."""
    figure = entries[number]
    keys = _keys(figure)
    for position in range(number + 1, min(len(entries), number + 2 * MIN_KEYS)):
        entry = entries[position]
        if entry.page > figure.page + LEGEND_PAGES or (entry.section != figure.section and not keys):
            break
        if entry.role not in (Role.STEP, Role.LEGEND, Role.ROW):
            continue
        members = [member for member in units[entry.unit] if _opening_key(member)]
        if len(members) < 2:
            break
        keyed = 2 * len(keys & set(map(_opening_key, members))) >= max(MIN_KEYS, min(len(keys), len(members)))
        names = median(count_words(member.text) for member in members) <= MAX_LEGEND_WORDS
        names = names and 2 * sum(ends_sentence(member.text) for member in members) < len(members)
        ringed = entry.marker is not None and entry.marker.kind is Kind.CIRCLED
        if entry.is_row:
            return members if keyed or (position <= number + 2 and len(members) >= MIN_KEYS) else []
        if (names and (keyed or position == number + 1)) or (
            ringed and (keyed or position == number + 1) and len(members) > MIN_KEYS
        ):
            for member in members:
                member.role = Role.LEGEND if member.role is Role.STEP else member.role
            return units[entry.unit]
        return members if keyed else []
    return []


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
        and (entry.role is Role.STEP or count_words(entry.text) > MAX_LEGEND_WORDS)
        and gap_x(entry.box, figure.box) < 0
        and all(gap_x(entry.box, other.box) > 0 for other in level)
        and not holds_centre(figure.box, entry.box)
        for entry in neighbours
    )
    return [] if own_column else level


def _in_flow(entries: list[Entry], number: int, units: dict[int, list[Entry]]) -> list[Entry]:
    """The text that the figure follows, or else the text that it opens the section with."""
    figure = entries[number]
    for step in (-1, 1):
        aside = []
        for position in range(number + step, min(max(-1, number + step * 8), len(entries)), step):
            entry = entries[position]
            if entry.section != figure.section or abs(entry.page - figure.page) > 1:
                break
            if entry.role in (Role.NOTE, Role.WARNING):
                aside.append(entry)
            elif entry.role in (Role.PARAGRAPH, Role.ITEM):
                return (
                    [
                        member
                        for member in units[entry.unit]
                        if member.role is not Role.STEP and abs(member.page - figure.page) <= 1
                    ]
                    if not any(m.role is Role.STEP for m in units[entry.unit])
                    else [entry]
                )
            elif entry.role in (Role.STEP, Role.LEGEND):
                return [entry]
        if aside and step == 1:
            return aside[:1]
    heading = entries[number - 1]
    return [heading] if number and heading.role is Role.HEADING else []

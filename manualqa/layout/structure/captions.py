"""Numbered captions, and the text that refers to a figure by its number."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from string import ascii_lowercase

from manualqa.layout.drafts import Figure
from manualqa.layout.geometry import centre_y, distance, gap_x
from manualqa.layout.markers import FIGURE_CAPTION, FIGURE_NAME, FIGURE_REFERENCE
from manualqa.layout.structure.entries import Entry
from manualqa.schemas.regions import Role
from manualqa.text.languages import cue_in_any_language

CAPTION_POINTS = 45.0
MAX_FIGURES_IN_RANGE = 12

_THROUGH = rf"\s?(?:[-–~]|{cue_in_any_language('layout.figure_through')})\s?"
_AND = rf",?\s?(?:[,&+/]|{cue_in_any_language('layout.figure_and')})\s?"
_FURTHER_NAME = re.compile(rf"(?:(?P<through>{_THROUGH})|{_AND})(?P<name>{FIGURE_NAME})")
_WORD_FOLLOWS = re.compile(r"\s?[a-zA-Z]")
_RANGE = re.compile(r"([A-Z]?)(\d+)-\1?(\d+)")
# "A1" is a name of its own, and no call-out of a drawing.
_LETTER_AND_NUMBER = re.compile(r"[A-Z]\d{1,2}")


def link_captions(entries: list[Entry], pages: dict[int, list[int]]) -> dict[str, list[int]]:
    """The figures by their names, which are given by captions, or else printed in the figures."""
    captioned: dict[str, list[int]] = defaultdict(list)
    for numbers in pages.values():
        names = {
            number: _plain(match[1])
            for number in numbers
            if entries[number].role is Role.CAPTION and (match := FIGURE_CAPTION.match(entries[number].text))
        }
        if not names:
            continue
        figures = [number for number in numbers if entries[number].is_figure]
        # Captions mostly stand under their figures, unless that leaves more figures without one.
        options = (_nearest_figures(entries, names, figures, under) for under in (True, False))
        found = max(options, key=lambda option: len(set(option.values())))
        for number, name in names.items():
            figure = found.get(number) if number in found else _figure_before(entries, number, found.values())
            if figure is not None:
                entries[number].figures.append(figure)
                captioned[name].append(figure)
    return _printed_names(entries) | captioned


def _nearest_figures(
    entries: list[Entry], captions: Collection[int], figures: list[int], under: bool
) -> dict[int, int]:
    found = {}
    for caption in captions:
        box, gaps = entries[caption].box, []
        for figure in figures:
            other = entries[figure].box
            if (gap := distance(other, box)) < CAPTION_POINTS:
                is_usual = gap <= 0 or (gap_x(other, box) < 0 and (centre_y(other) < box[1]) == under)
                # The side decides first: a caption may stand nearer to the next figure than to its own.
                gaps.append((not is_usual, gap, figure))
        if gaps:
            found[caption] = min(gaps)[2]
    return found


def _figure_before(entries: list[Entry], caption: int, taken: Collection[int]) -> int | None:
    """A wide gap or a page break may part a caption from its figure."""
    before = caption - 1
    if before < 0 or not entries[before].is_figure or before in taken:
        return None
    return before if entries[caption].page - entries[before].page <= 1 else None


def _printed_names(entries: list[Entry]) -> dict[str, list[int]]:
    named: dict[str, list[int]] = defaultdict(list)
    for number, entry in enumerate(entries):
        if isinstance(figure := entry.source, Figure):
            for name in (
                [figure.name] if figure.name else filter(_LETTER_AND_NUMBER.fullmatch, figure.callouts)
            ):
                named[name].append(number)
    return dict(named)


def link_references(entries: list[Entry], captioned: dict[str, list[int]]) -> set[int]:
    referenced = set()
    for number, entry in enumerate(entries if captioned else ()):
        if entry.role not in (Role.CAPTION, Role.CONTENTS, Role.FIGURE):
            for cited in _cited_names(entry.text):
                for name in _known_names(cited, captioned):
                    # Numbering may start again in each chapter or language.
                    entry.figures.append(min(captioned[name], key=lambda figure: abs(figure - number)))
                    referenced.add(entry.figures[-1])
    return referenced


def _cited_names(text: str) -> Iterator[str]:
    """For example, "Figs. 2, 4 and 6 to 8" gives "2", "4" and "6-8"."""
    for match in FIGURE_REFERENCE.finditer(text):
        names, end = [_plain(match[1])], match.end()
        while further := _FURTHER_NAME.match(text, end):
            name, end = _plain(further["name"]), further.end()
            names[-1:] = [f"{names[-1]}-{name}"] if further["through"] else [names[-1], name]
        # "See Fig. 2 and 4 screws ..." names one figure, but "Figs. 2 and 4 show ..." names two.
        is_plural = text[match.start() : match.start(1)].rstrip(". ").lower().endswith("s")
        yield from names if is_plural or not _WORD_FOLLOWS.match(text, end) else [_plain(match[1])]


def _known_names(name: str, known: Collection[str]) -> list[str]:
    """The figure of that name, or those of a range, or the whole of which it is a part, or its parts."""
    if name in known:
        return [name]
    if span := _RANGE.fullmatch(name):
        first, last = int(span[2]), int(span[3])
        # A falling range, as in "Fig. 5-1", names call-out 1 of figure 5.
        numbers = range(first, last + 1) if 0 < last - first < MAX_FIGURES_IN_RANGE else [first]
        candidates = [f"{span[1]}{number}" for number in numbers]
    else:
        candidates = [name.rstrip(ascii_lowercase), *(name + letter for letter in ascii_lowercase)]
    return [candidate for candidate in candidates if candidate in known]


def _plain(name: str) -> str:
    """One spelling for "5A" and "5a", and for both kinds of dash."""
    return name.replace("–", "-").lower() if name[0].isdigit() else name

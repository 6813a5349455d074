"""Numbered captions, and the text that refers to a figure by its number."""

import re
from collections import defaultdict

from manualqa.layout.geometry import distance
from manualqa.layout.markers import FIGURE_CAPTION, FIGURE_REFERENCE
from manualqa.layout.structure.entries import Entry
from manualqa.schemas.regions import Role

CAPTION_POINTS = 45.0


def link_captions(entries: list[Entry], pages: dict[int, list[int]]) -> dict[str, list[int]]:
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


def link_references(entries: list[Entry], captioned: dict[str, list[int]]) -> set[int]:
    referenced = set()
    for number, entry in enumerate(entries if captioned else ()):
        if entry.role not in (Role.CAPTION, Role.CONTENTS, Role.FIGURE):
            for match in FIGURE_REFERENCE.finditer(entry.text):
                if figures := captioned.get(_figure_name(match)):
                    entry.figures.append(min(figures, key=lambda figure: abs(figure - number)))
                    referenced.add(entry.figures[-1])
    return referenced
